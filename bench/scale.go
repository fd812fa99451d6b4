package main

import (
	"errors"
	"fmt"
	"strings"
)

var growthColumns = []string{"row", "what grows tenfold", "time", "growth", "memory"}

// growth returns a row that measures a job at a tenth of the given size, and at that size.
func growth(name, what string, size int, measure func(w *workshop, size int) (run, error)) row {
	return row{name, func(w *workshop) ([]string, error) {
		small, err := measure(w, size/10)
		if err != nil {
			return nil, err
		}
		large, err := measure(w, size)
		return []string{what, small.time() + " → " + large.time(), fmt.Sprintf("%.1fx", large.seconds/small.seconds),
			small.memory() + " → " + large.memory()}, err
	}}
}

func growths() []row {
	files := func(name, what string, size int, text string, commands ...string) row {
		return growth(name, what, size, func(w *workshop, n int) (run, error) {
			if err := writeRecordings(w, n, 100*2048); err != nil {
				return run{}, err
			}
			return study(w, windowed+text, commands...)
		})
	}
	const small = twoFolds + smallForest
	rows := []row{
		files("recordings", "to 1,000 WAV files of 100 windows: the ladder's features, as CSV", 1000, small, "features"),
		files("audit", "the same files, audited", 1000, small, "audit"),
		files("study", "the same files: two folds of two trees, with the report", 1000, small, "run"),
		files("report", "that study again, from the cache: checksums, audit, intervals and report", 1000, small, "run", "run"),
		files("train", "that model, scored and trained", 1000, small, "train"),
		files("predict", "that model, applied to the files", 1000, small, "train", "predict"),
		files("evaluate", "that model, scored on the files", 1000, small, "train", "evaluate"),
		files("explain", "that model's importances and map", 1000, small, "explain"),
		files("noise", "that study, with the step `snr`", 1000, small+"steps = { snr = 0 }\n", "run"),
		files("band", "that study, with the step `band`", 1000, small+"steps = { band = [500, 4000] }\n", "run"),
		files("resample", "that study, at another `rate`", 1000, "rate = 8000\n"+small, "run"),
		files("detector", "the same files: `detector`, trained on one class", 1000,
			"detect = 'c0'\n[[model]]\nkind = 'detector'\n"+ladderSets, "run"),
		files("units", "the same files, each a unit, with `leave_one_out`: `knn`", 1000,
			"[[split]]\nleave_one_out = true\n[[model]]\nkind = 'knn'\n"+ladderSets, "run"),
		files("cnn", "to 20,000 raw windows: two folds of one epoch", 200, twoFolds+"[[model]]\nkind = 'cnn'\nsettings = { epochs = 1 }\n"+raw, "run"),
		files("adapt", "the same, with CORAL", 200, twoFolds+"[[model]]\nkind = 'cnn'\nsettings = { epochs = 1, adapt = 'coral' }\n"+raw, "run"),
		files("rocket", "to 10,000 raw windows: two folds", 100, twoFolds+"[[model]]\nkind = 'rocket'\n"+raw, "run"),
		growth("diagnose", "to 4,000 files of one second, diagnosed", 4000, func(w *workshop, n int) (run, error) {
			err := writeRecordings(w, n, 12000)
			if err != nil {
				return run{}, err
			}
			return w.cold("diagnose", "--catalog", w.path("catalog.csv"), "--csv")
		}),
		growth("predict-rows", "to a table of 100,000 rows: `mlp-lbfgs`, applied to it", 100_000, func(w *workshop, n int) (run, error) {
			return tableStudy(w, "mlp-lbfgs", n, 29, 4, "train", "predict")
		}),
		growth("long-recording", "to one NPY file of 1 GB among short ones: the ladder's features, as CSV", 1e9, func(w *workshop, size int) (run, error) {
			if err := errors.Join(writeRecordings(w, 4, 2048), npyFormat.write(w.path("0.wav"), size)); err != nil { // its contents tell its format
				return run{}, err
			}
			return study(w, windowed+twoFolds+smallForest, "features")
		}),
	}
	for _, format := range signalFormats {
		rows = append(rows, growth("read-"+format.name, "to a file of 1 GB, inspected", 1e9, func(w *workshop, size int) (run, error) {
			if err := format.write(w.path("signal"), size); err != nil {
				return run{}, err
			}
			return w.cold("inspect", w.path("signal"))
		}))
	}
	for _, set := range strings.Fields("time spectrum wavelet-packet stats psd fft indicators bands envelope envelope-peaks") {
		rows = append(rows, growth("set-"+set, "to 1,000 windows of 20,480 samples", 20480, func(w *workshop, window int) (run, error) {
			return windowStudy(w, set, window)
		}))
	}
	for _, s := range []struct{ name, settings, data, set string }{
		{"bearings", "bearings = %d", `channels = ["vibration"]` + "\nlabel = 'fault'\nunit = 'bearing'", "time"},
		{"pneumatic", "cylinders = %d, tests = 2", `channels = ["Mr"]` + "\nlabel = 'condition'\nunit = 'cylinder'", "time"},
		{"counter", "machines = %d, bundles = 1, notes = 10", `channels = ["Mic"]` + "\nlabel = 'case'\nunit = 'machine'", "time"},
		{"rotor", "units = %d, sessions = 1", `channels = ["vertical"]` + "\nlabel = 'condition'\nunit = 'rotor'", "time"},
		{"thermal", "rigs = %d, sessions = 1, frames = 2", `channels = ["image"]` + "\nlabel = 'condition'\nunit = 'rig'", "hot-spot"},
	} {
		rows = append(rows, growth("sim-"+s.name, "to 20 units, with `"+s.set+"`", 20, func(w *workshop, n int) (run, error) {
			return study(w, fmt.Sprintf("dataset = 'sim-%s'\nsimulator = { %s }\n%s\n[[model]]\nkind = 'knn'\nfeatures = ['%s']\n",
				s.name, fmt.Sprintf(s.settings, n), s.data, s.set), "features")
		}))
	}
	for _, kind := range strings.Fields("knn svm forest rbf lvq som mlp mlp-lbfgs") {
		rows = append(rows,
			growth(kind+"-rows", "to 100,000 rows", 100_000, func(w *workshop, n int) (run, error) { return tableStudy(w, kind, n, 29, 4, "run") }),
			growth(kind+"-features", "to 500 features", 500, func(w *workshop, n int) (run, error) { return tableStudy(w, kind, 3000, n, 4, "run") }),
			growth(kind+"-classes", "to 20 classes", 20, func(w *workshop, n int) (run, error) { return tableStudy(w, kind, 3000, 29, n, "run") }))
	}
	return rows
}

// Parts of manifests.
const (
	catalogData = "catalog = 'catalog.csv'\nlabel = 'class'\nunit = 'unit'\n"
	windowed    = catalogData + "channels = ['ch1']\nwindow = 2048\n"
	twoFolds    = "[[split]]\nfolds = 2\n"
	ladderSets  = "features = ['time', 'spectrum', 'wavelet-packet']\n"
	raw         = "features = ['raw']\n"
	smallForest = "[[model]]\nkind = 'forest'\nsettings = { trees = 2 }\n" + ladderSets
)

// study runs commands in turn, from an empty cache, on the manifest that goes on
// from "[data]" with the given text. It returns the last run.
func study(w *workshop, text string, commands ...string) (r run, err error) {
	err = errors.Join(w.forget(), w.write("study.toml", "name = 'scale'\n[data]\n"+text))
	for i := 0; err == nil && i < len(commands); i++ {
		switch manifest, model := w.path("study.toml"), w.path("model.json"); commands[i] {
		case "train":
			r, err = w.warm("train", manifest, "--out", model, "--force")
		case "predict":
			r, err = w.warm("predict", model, "--catalog", w.path("catalog.csv"))
		case "evaluate":
			r, err = w.warm("evaluate", model, w.path("catalog.csv"))
		default:
			r, err = w.warm(commands[i], manifest)
		}
	}
	return r, err
}

func windowStudy(w *workshop, set string, window int) (run, error) {
	if err := writeRecordings(w, 20, 50*window); err != nil {
		return run{}, err
	}
	text := fmt.Sprintf("%schannels = ['ch1']\nwindow = %d\n[[model]]\nkind = 'knn'\nfeatures = ['%s']\n", catalogData, window, set)
	if set == "bands" {
		text += "[feature.bands]\nhz = [[100, 500], [1000, 2000]]\nframe = 1024\n"
	}
	return study(w, text, "features")
}

// tableStudy fits a model with its default settings, and tests it on a fifth of the units.
func tableStudy(w *workshop, kind string, rows, features, classes int, commands ...string) (run, error) {
	if err := writeTable(w.path("catalog.csv"), rows, features, classes); err != nil {
		return run{}, err
	}
	return study(w, catalogData+`[feature.columns]
use = ['x*']
[[split]]
test_share = 0.2
[[model]]
features = ['columns']
kind = '`+kind+"'\n", commands...)
}
