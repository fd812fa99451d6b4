package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset"
)

var comparisonColumns = []string{"row", "faultlab", "fastest peer", "ratio", "other peers", "our memory", "peer's memory"}

const (
	ladderManifest = "bench/cwru-ladder.toml"
	rocketManifest = "bench/cwru-rocket.toml"
)

func comparisons(pythons []string) []row {
	r := referee{pythons, map[string][]run{}}
	return []row{
		r.whole("ladder", "", scikit, intel),
		r.whole("svm", "svm", scikit),
		r.stage("svm-stage", "svm", scikit),
		r.whole("forest", "forest", scikit, intel),
		r.stage("forest-stage", "forest", scikit, intel),
		r.whole("knn", "knn", scikit),
		r.stage("knn-stage", "knn", scikit),
		r.stage("features", "features", numpy),
		{"rocket", r.rocket},
		{"rocket-transform", r.transform},
		r.training("wdcnn"),
		r.training("mlp"),
		{"sweep", r.sweep},
		{"rerun", rerun},
		{"cell", cell},
	}
}

// fetch gets the CWRU records and makes them the mirror, so that an empty cache downloads nothing.
func fetch(w *workshop) (mirror string, err error) {
	store := dataset.Store{Progress: os.Stderr}
	err = store.Fetch(w.ctx, "cwru")
	if err != nil {
		return "", err
	}
	files, err := store.Files("cwru")
	if err != nil {
		return "", err
	}
	mirror = filepath.Dir(filepath.Dir(files[0].Path))
	w.env = []string{"FAULTLAB_MIRROR=" + mirror}
	return mirror, nil
}

// prepare fetches the records, and writes the ladder to study.toml with the model of one kind, or with all for "".
func prepare(w *workshop, kind string) (mirror string, err error) {
	mirror, err = fetch(w)
	if err != nil {
		return "", err
	}
	text, err := os.ReadFile(ladderManifest)
	if err != nil {
		return "", err
	}
	parts := strings.Split(string(text), "[[model]]")
	models := slices.DeleteFunc(parts[1:], func(m string) bool { return !strings.Contains(m, `kind = "`+kind) })
	return mirror, w.write("study.toml", strings.Join(parts[:1+len(models)], "[[model]]"))
}

// whole compares whole processes that run the ladder with the model of one kind, or with all for "".
func (r referee) whole(name, kind string, peers ...peer) row {
	return row{name, func(w *workshop) ([]string, error) {
		mirror, err := prepare(w, kind)
		if err != nil {
			return nil, err
		}
		ours, err := median(func() (run, error) { return w.cold("run", w.path("study.toml")) })
		if err != nil {
			return nil, err
		}
		return r.judge(w, contest{ours: ours, peers: peers, args: append([]string{mirror}, strings.Fields(kind)...)})
	}}
}

// stage compares one part of the ladder, which each side times from within: "features", or a kind of model.
func (r referee) stage(name, part string, peers ...peer) row {
	logged := func(theirs run) (seconds float64, err error) {
		_, rest, _ := strings.Cut("\n"+theirs.stderr, "\n"+part+" ")
		_, err = fmt.Sscan(rest, &seconds)
		return seconds, err
	}
	return row{name, func(w *workshop) ([]string, error) {
		mirror, err := prepare(w, strings.TrimPrefix(part, "features"))
		if err != nil {
			return nil, err
		}
		ours, err := selfTimed(w, printedSeconds, "stage", part, w.path("study.toml"))
		if err != nil {
			return nil, err
		}
		return r.judge(w, contest{ours: ours, peers: peers, args: []string{mirror, part}, seconds: logged})
	}}
}

func printedSeconds(r run) (float64, error) {
	return strconv.ParseFloat(strings.TrimSpace(r.stdout), 64)
}

// printedRate returns the seconds of one row, for a process that prints its rows per second.
func printedRate(r run) (float64, error) {
	rate, err := printedSeconds(r)
	return 1 / rate, err
}

// selfTimed runs our side of a row in a process of its own, which prints its measurement.
func selfTimed(w *workshop, seconds func(run) (float64, error), args ...string) (run, error) {
	return median(func() (run, error) {
		err := w.forget()
		if err != nil {
			return run{}, err
		}
		r, err := w.exec(os.Args[0], args...)
		if err != nil {
			return run{}, err
		}
		r.seconds, err = seconds(r)
		return r, err
	})
}

func (r referee) rocket(w *workshop) ([]string, error) {
	mirror, err := fetch(w)
	if err != nil {
		return nil, err
	}
	ours, err := median(func() (run, error) { return w.cold("run", rocketManifest) })
	if err != nil {
		return nil, err
	}
	// This fills Numba's cache, so that the peer's timed run does not compile.
	_, err = r.runs(w, sktime, mirror, "transform")
	if err != nil {
		return nil, err
	}
	return r.judge(w, contest{ours: ours, peers: []peer{sktime}, args: []string{mirror}})
}

func (r referee) transform(w *workshop) ([]string, error) {
	mirror, err := fetch(w)
	if err != nil {
		return nil, err
	}
	ours, err := selfTimed(w, printedRate, "transform", rocketManifest)
	if err != nil {
		return nil, err
	}
	args := []string{mirror, "transform"}
	return r.judge(w, contest{ours: ours, peers: []peer{sktime}, args: args, seconds: printedRate, show: run.rate})
}

func (r referee) training(name string) row {
	return row{name, func(w *workshop) ([]string, error) {
		ours, err := selfTimed(w, printedRate, "train", name)
		if err != nil {
			return nil, err
		}
		peers := []peer{jax, pytorch}
		return r.judge(w, contest{ours: ours, peers: peers, args: []string{name}, seconds: printedRate, show: run.rate})
	}}
}

func (r referee) sweep(w *workshop) ([]string, error) {
	fits := w.path("fits.json")
	ours, err := selfTimed(w, printedSeconds, "sweep", fits)
	if err != nil {
		return nil, err
	}
	theirs, err := r.runs(w, scikitSweep, fits)
	if err != nil {
		return nil, err
	}
	if theirs != nil {
		log.Printf("sweep, ours: %ssweep, peer: %s", ours.stderr, theirs[0].stderr)
	}
	return r.judge(w, contest{ours: ours, peers: []peer{scikitSweep}, args: []string{fits}, seconds: printedSeconds})
}

func rerun(w *workshop) ([]string, error) {
	_, err := fetch(w)
	if err != nil {
		return nil, err
	}
	_, err = w.cold("run", ladderManifest)
	if err != nil {
		return nil, err
	}
	ours, err := median(func() (run, error) { return w.warm("run", ladderManifest) })
	return []string{ours.time(), "", "", "", ours.memory(), ""}, err
}
