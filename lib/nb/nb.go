// Package nb provides what every notebook needs: a context that shows progress, and functions that end a cell with
// a short message instead of returning an error.
package nb

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/janpfeifer/gonb/gonbui"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/report"
	"github.com/faultlab-go/faultlab/lib/sim"
)

// Must returns the value of a call that succeeded. It handles an error as [Check] does.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check fails the cell if err is not nil. If a data set is unavailable, it prints a message and ends the cell
// without failing it, so that the cells that need no download still run.
func Check(err error) {
	switch {
	case errors.Is(err, dataset.ErrUnavailable):
		fmt.Println("This cell was skipped, because its data is unavailable. `faultlab data fetch` downloads it.")
		exit(0)
	case err != nil:
		fmt.Fprintln(os.Stderr, err)
		exit(1)
	}
}

// exit ends the cell. Tests replace it.
var exit = func(status int) {
	gonbui.Sync()
	os.Exit(status)
}

// Open returns the catalog of a built-in data set, and downloads any files that are missing.
func Open(name string) *dataset.Catalog { return Must(open(name)) }

func open(name string) (*dataset.Catalog, error) {
	c, err := dataset.Store{Progress: os.Stderr}.Open(Ctx, name)
	if err != nil {
		return nil, err
	}
	return c, c.Fetch(Ctx)
}

// OpenOr is like [Open], but if the data set is unavailable, it prints a message and returns a simulated one. Every
// table and figure of its results then says that the data is simulated.
func OpenOr(name string, standIn sim.Simulator) *dataset.Catalog {
	c, err := open(name)
	if !errors.Is(err, dataset.ErrUnavailable) {
		return Must(c, err)
	}
	fmt.Printf("The data set %s is unavailable, so SIMULATED data is used instead.\n", name)
	return Must(sim.Open(standIn, 0))
}

// Stored returns the view of a study in the repository's results folder. Call it from a notebook in the notebooks
// folder.
func Stored(study string) *report.View {
	return Must(report.Open(filepath.Join("..", "results", study)))
}

// Agree checks that each score of a newly computed result equals the stored score of the same name, and prints the
// outcome. It does not fail the cell, because a reader may have changed the study on purpose.
func Agree(live *eval.Result, stored *report.View) {
	fmt.Println(agreement(live, stored.Result))
}

func agreement(live, stored *eval.Result) string {
	const rounding = 1e-9
	for _, c := range live.Cells {
		for _, now := range c.Scores.Summary {
			was, err := stored.Score(now.Metric, c.Split.Name, c.Model.Name)
			if _, noCell := stored.Cell(c.Split.Name, c.Model.Name); noCell != nil || err != nil && now.Metric == live.Headline {
				return fmt.Sprintf("DIFFERS from the stored study %s: %v", stored.Name, err)
			}
			if math.Abs(now.Value-was.Value) > rounding {
				return fmt.Sprintf("DIFFERS from the stored study %s: the %s of %s on %s is %.4f now, but the stored "+
					"value is %.4f",
					stored.Name, now.Metric, c.Model.Name, c.Split.Name, now.Value, was.Value)
			}
		}
	}
	return fmt.Sprintf("The scores just computed are equal to those of the stored study %s (%d compared).",
		stored.Name, len(live.Cells))
}
