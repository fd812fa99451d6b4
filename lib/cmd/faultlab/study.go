package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/experiment"
)

// jobsFlag adds --jobs, which options reads.
func jobsFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Uint("jobs", 0, "the number of folds or recordings to process in parallel (default: one per CPU core)")
	return cmd
}

// options returns the options of a study, with its progress on stderr. A stage
// that ends within half a second shows none.
func options(cmd *cobra.Command, name string) experiment.Options {
	jobs, _ := cmd.Flags().GetUint("jobs")
	stderr := cmd.ErrOrStderr()
	if f, ok := stderr.(*os.File); !ok || !term.IsTerminal(int(f.Fd())) {
		stderr = &barLog{out: stderr, every: 5 * time.Second}
	}
	var bar *progressbar.ProgressBar
	var began time.Time
	progress := func(stage string, done, total int) {
		if done == 0 {
			bar, began = nil, time.Now()
		}
		if bar == nil && done < total && time.Since(began) > time.Second/2 {
			bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(stderr), progressbar.OptionSetDescription(name+": "+stage),
				progressbar.OptionShowCount(), progressbar.OptionThrottle(time.Second), progressbar.OptionSetWidth(20),
				progressbar.OptionSetPredictTime(false), // folds differ too much in cost for a forecast
				progressbar.OptionSetElapsedTime(true),
				progressbar.OptionOnCompletion(func() { fmt.Fprintln(stderr) }))
		}
		if bar != nil {
			_ = bar.Set(done) // a bar that cannot be shown is no reason to stop
		}
	}
	var once sync.Once
	warn := func(err error) { once.Do(func() { fmt.Fprintln(cmd.ErrOrStderr(), "faultlab:", err) }) }
	return experiment.Options{Jobs: int(jobs), Store: dataset.Store{Progress: stderr}, Progress: progress, Warn: warn}
}

// A barLog turns a progress bar, which redraws its line, into a line every so
// often. A bar that ends before its first line leaves none.
type barLog struct {
	out     io.Writer
	every   time.Duration
	last    time.Time // of the last line, or of the bar's start
	shown   bool
	pending string
}

func (l *barLog) Write(p []byte) (n int, err error) {
	if text := strings.TrimSpace(string(p)); text != "" {
		l.pending = text
	}
	if l.last.IsZero() {
		l.last = time.Now()
	}
	end := bytes.HasSuffix(p, []byte("\n"))
	if l.pending != "" && (end && l.shown || time.Since(l.last) >= l.every) {
		_, err = fmt.Fprintln(l.out, l.pending)
		l.pending, l.last, l.shown = "", time.Now(), true
	}
	if end {
		*l = barLog{out: l.out, every: l.every}
	}
	return len(p), err
}

// openStudy reads the manifest at path, and its recordings.
func openStudy(cmd *cobra.Command, path string) (*experiment.Study, error) {
	m, err := experiment.Read(path)
	if err != nil {
		return nil, err
	}
	return experiment.Open(cmd.Context(), m, options(cmd, m.Name))
}
