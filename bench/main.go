// Bench times faultlab, and prints a Markdown table. Run it from the root of the
// repository, through make bench or make bench-scale; docs/speed.md has the method.
//
//	bench compare PYTHON [ROW...]   against the Python peers
//	bench scale [ROW...]            on usual inputs, and on ones ten times as large
//
// PYTHON is one interpreter, or several that are separated as in PATH.
// A ROW is the name in a table's first column, where * stands for any text.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/param"
)

func main() {
	log.SetFlags(0)
	if err := dispatch(os.Args[1:]); err != nil {
		log.Fatal("bench: ", err)
	}
}

func dispatch(args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	switch {
	case len(args) >= 2 && args[0] == "compare":
		return printTable(ctx, comparisonColumns, comparisons(filepath.SplitList(args[1])), args[2:])
	case len(args) >= 1 && args[0] == "scale":
		return printTable(ctx, growthColumns, growths(), args[1:])
	// The other cases are our side of some rows, which runs in a process of its own.
	case len(args) == 3 && args[0] == "stage":
		return stage(ctx, args[1], args[2])
	case len(args) == 2 && args[0] == "transform":
		return transform(ctx, args[1])
	case len(args) == 2 && args[0] == "train":
		return train(ctx, args[1])
	case len(args) == 2 && args[0] == "sweep":
		return sweep(ctx, args[1])
	}
	return errors.New("usage: bench compare PYTHON [ROW...] | bench scale [ROW...]")
}

// A row of a table measures its own cells.
type row struct {
	name  string
	cells func(*workshop) ([]string, error)
}

// printTable prints each chosen row as it is measured, and goes on after one fails.
func printTable(ctx context.Context, columns []string, rows []row, patterns []string) error {
	rows, err := choose(rows, patterns)
	if err != nil {
		return err
	}
	fmt.Printf("| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
	var failures []error
	for _, r := range rows {
		dir, err := os.MkdirTemp("", "faultlab-bench")
		if err != nil {
			return err
		}
		cells, err := r.cells(&workshop{ctx: ctx, dir: dir})
		if err = errors.Join(err, os.RemoveAll(dir)); ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			cells, failures = []string{"failed"}, append(failures, fmt.Errorf("%s: %w", r.name, err))
		}
		fmt.Printf("| `%s` | %s |\n", r.name, strings.Join(cells, " | "))
	}
	return errors.Join(failures...)
}

func choose(rows []row, patterns []string) ([]row, error) {
	if len(patterns) == 0 {
		return rows, nil
	}
	var chosen []row
	for _, pattern := range patterns {
		matching := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !param.Match(pattern, r.name) })
		if len(matching) == 0 {
			return nil, fmt.Errorf("no row is called %s; docs/speed.md lists them", pattern)
		}
		chosen = append(chosen, matching...)
	}
	return chosen, nil
}
