package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A workshop runs the processes of one row in a scratch folder.
type workshop struct {
	ctx context.Context
	dir string
	env []string // added to each process's environment
}

// A run is what one process took and printed.
type run struct {
	seconds        float64
	megabytes      float64 // the peak resident size of its largest process; 0 where unknown
	stdout, stderr string
}

func (r run) time() string {
	switch {
	case r.seconds < 0.2:
		return fmt.Sprintf("%.3f s", r.seconds)
	case r.seconds < 10:
		return fmt.Sprintf("%.2f s", r.seconds)
	}
	return fmt.Sprintf("%.1f s", r.seconds)
}

// rate is for a run whose seconds are those of one row.
func (r run) rate() string {
	return fmt.Sprintf("%.0f rows/s", 1/r.seconds)
}

func (r run) memory() string {
	if r.megabytes == 0 {
		return ""
	}
	return fmt.Sprintf("%.0f MB", r.megabytes)
}

func (w *workshop) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workshop) write(name, text string) error {
	return os.WriteFile(w.path(name), []byte(text), 0o600)
}

// exec times one process. Its output goes to a file, so that this one stays
// small: a child's peak memory starts at its parent's.
func (w *workshop) exec(name string, args ...string) (run, error) {
	stdout, err := os.Create(w.path("stdout"))
	if err != nil {
		return run{}, err
	}
	defer stdout.Close()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(w.ctx, name, args...)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	// OpenBLAS must choose its own kernels, or the peer is held back.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	cmd.Env = append(append(cmd.Env, "FAULTLAB_CACHE="+w.path("cache")), w.env...)
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return run{}, fmt.Errorf("%s: %w\n%s", cmd, err, stderr.Bytes())
	}
	r := run{seconds: time.Since(start).Seconds(), megabytes: peakMegabytes(cmd.ProcessState), stderr: stderr.String()}
	head := make([]byte, 1024)
	n, _ := stdout.ReadAt(head, 0)
	r.stdout = string(head[:n])
	return r, nil
}

// warm runs faultlab with the cache as it is.
func (w *workshop) warm(args ...string) (run, error) {
	if slices.Contains([]string{"run", "evaluate", "explain"}, args[0]) {
		args = append(args, "--out", w.path("out"))
	}
	return w.exec(filepath.Join("bin", "faultlab"), args...)
}

// forget empties the cache, and removes the results.
func (w *workshop) forget() error {
	return cmp.Or(os.RemoveAll(w.path("cache")), os.RemoveAll(w.path("out")))
}

// cold runs faultlab with an empty cache.
func (w *workshop) cold(args ...string) (run, error) {
	if err := w.forget(); err != nil {
		return run{}, err
	}
	return w.warm(args...)
}

// repeat measures up to five times, and starts no run after fifteen seconds.
func repeat(measure func() (run, error)) (runs []run, err error) {
	for start := time.Now(); len(runs) < 5 && time.Since(start) < 15*time.Second; {
		r, err := measure()
		if err != nil {
			return nil, err
		}
		runs = append(runs, r)
	}
	return runs, nil
}

// middle returns the median run, or the quicker of the middle two.
func middle(runs []run) run {
	return slices.SortedFunc(slices.Values(runs), func(a, b run) int { return cmp.Compare(a.seconds, b.seconds) })[(len(runs)-1)/2]
}

func median(measure func() (run, error)) (run, error) {
	runs, err := repeat(measure)
	if err != nil {
		return run{}, err
	}
	return middle(runs), nil
}
