package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/experiment"
)

var comparisonColumns = []string{"row", "work", "ours", "peer", "ratio", "our memory", "peer's memory"}

const ladder = "bench/cwru-ladder.toml"

// A peer runs the Python scripts, each at most once for a measurement that two rows share.
type peer struct {
	python string
	known  map[string][]run
}

func comparisons(python string) []row {
	p := peer{python, map[string][]run{}}
	rows := []row{{"ladder", func(w *workshop) ([]string, error) { return p.whole(w, "", "the study, whole process") }}}
	for _, kind := range []string{"svm", "forest", "knn"} {
		rows = append(rows,
			row{kind, func(w *workshop) ([]string, error) { return p.whole(w, kind, "that model alone, whole process") }},
			row{kind + "-stage", func(w *workshop) ([]string, error) { return p.stage(w, kind, "its fits alone") }})
	}
	return append(rows,
		row{"features", func(w *workshop) ([]string, error) {
			return p.stage(w, "features", "reading and featurising 52 records")
		}},
		row{"wdcnn", func(w *workshop) ([]string, error) { return p.training(w, "wdcnn", "WDCNN") }},
		row{"mlp", func(w *workshop) ([]string, error) { return p.training(w, "mlp", "39:128:14") }},
		row{"sweep", p.sweep},
		row{"rerun", rerun},
		row{"cell", cell})
}

func versus(work string, ours, theirs run) []string {
	return []string{work, ours.time(), theirs.time(), fmt.Sprintf("%.1fx", theirs.seconds/ours.seconds), ours.memory(), theirs.memory()}
}

// prepare fetches the CWRU records and makes them the mirror, so that an empty cache
// downloads nothing. It writes the ladder with the model of one kind, or with all for
// "", to study.toml, and returns the mirror.
func prepare(w *workshop, kind string) (string, error) {
	store := dataset.Store{Progress: os.Stderr}
	if err := store.Fetch(w.ctx, "cwru"); err != nil {
		return "", err
	}
	files, err := store.Files("cwru")
	if err != nil {
		return "", err
	}
	mirror := filepath.Dir(filepath.Dir(files[0].Path))
	w.env = []string{"FAULTLAB_MIRROR=" + mirror}
	text, err := os.ReadFile(ladder)
	if err != nil {
		return "", err
	}
	parts := strings.Split(string(text), "[[model]]")
	models := slices.DeleteFunc(parts[1:], func(m string) bool { return !strings.Contains(m, `kind = "`+kind) })
	return mirror, w.write("study.toml", strings.Join(parts[:1+len(models)], "[[model]]"))
}

// ladder runs ladder.py for one part of the study, or for all of it.
func (p peer) ladder(w *workshop, mirror, part string) (_ []run, err error) {
	if p.known[part] == nil {
		p.known[part], err = repeat(func() (run, error) {
			return w.exec(p.python, append([]string{"bench/ladder.py", mirror}, strings.Fields(part)...)...)
		})
	}
	return slices.Clone(p.known[part]), err
}

func (p peer) whole(w *workshop, kind, work string) ([]string, error) {
	mirror, err := prepare(w, kind)
	if err != nil {
		return nil, err
	}
	ours, err := median(func() (run, error) { return w.cold("run", w.path("study.toml")) })
	if err != nil {
		return nil, err
	}
	theirs, err := p.ladder(w, mirror, kind)
	if err != nil {
		return nil, err
	}
	return versus(work, ours, middle(theirs)), nil
}

// stage compares one part of the study, which each side times from within: "features", or a kind of model.
func (p peer) stage(w *workshop, part, work string) ([]string, error) {
	mirror, err := prepare(w, strings.TrimPrefix(part, "features"))
	if err != nil {
		return nil, err
	}
	ours, err := selfTimed(w, false, os.Args[0], "stage", part, w.path("study.toml"))
	if err != nil {
		return nil, err
	}
	theirs, err := p.ladder(w, mirror, part)
	for i := 0; err == nil && i < len(theirs); i++ {
		_, rest, _ := strings.Cut("\n"+theirs[i].stderr, "\n"+part+" ")
		_, err = fmt.Sscan(rest, &theirs[i].seconds)
	}
	if err != nil {
		return nil, err
	}
	return versus(work, ours, middle(theirs)), nil
}

// stage prints the seconds that it takes to open a study and join its features or,
// for any other part, to run it once it is open.
func stage(ctx context.Context, part, manifest string) error {
	m, err := experiment.Read(manifest)
	if err != nil {
		return err
	}
	start := time.Now()
	s, err := experiment.Open(ctx, m, experiment.Options{})
	if err != nil {
		return err
	}
	if part == "features" {
		_, err = s.Features(ctx)
	} else {
		start = time.Now()
		_, err = s.Run(ctx)
	}
	fmt.Println(time.Since(start).Seconds())
	return err
}

// selfTimed runs a process that times itself, and prints its seconds or, if rate
// is set, its rows a second. The result then has the seconds of one row.
func selfTimed(w *workshop, rate bool, name string, args ...string) (run, error) {
	return median(func() (run, error) {
		if err := w.forget(); err != nil {
			return run{}, err
		}
		r, err := w.exec(name, args...)
		if err == nil {
			r.seconds, err = strconv.ParseFloat(strings.TrimSpace(r.stdout), 64)
		}
		if rate {
			r.seconds = 1 / r.seconds
		}
		return r, err
	})
}

func (p peer) training(w *workshop, name, title string) ([]string, error) {
	ours, err := selfTimed(w, true, os.Args[0], "train", name)
	if err != nil {
		return nil, err
	}
	theirs, err := selfTimed(w, true, p.python, "bench/nets.py", name)
	cells := versus(title+" training, one thread", ours, theirs)
	cells[1], cells[2] = fmt.Sprintf("%.0f rows/s", 1/ours.seconds), fmt.Sprintf("%.0f rows/s", 1/theirs.seconds)
	return cells, err
}

func (p peer) sweep(w *workshop) ([]string, error) {
	ours, err := selfTimed(w, false, os.Args[0], "sweep", w.path("fits.json"))
	if err != nil {
		return nil, err
	}
	theirs, err := selfTimed(w, false, p.python, "bench/sweep.py", w.path("fits.json"))
	log.Printf("sweep, ours: %ssweep, peer: %s", ours.stderr, theirs.stderr)
	return versus("a slice of the pneumatic sweep", ours, theirs), err
}

func rerun(w *workshop) ([]string, error) {
	if _, err := prepare(w, ""); err != nil {
		return nil, err
	}
	if _, err := w.cold("run", ladder); err != nil {
		return nil, err
	}
	ours, err := median(func() (run, error) { return w.warm("run", ladder) })
	return []string{"the study again, with nothing changed", ours.time(), "", "", ours.memory(), ""}, err
}
