package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/report"
	"github.com/faultlab-go/faultlab/lib/verify"
)

// A checked is a row of verify's table.
type checked struct {
	name string
	verify.Check
}

func verifyCommand() *cobra.Command {
	var results string
	var strict, tolerant bool
	cmd := &cobra.Command{
		Use:   "verify [MANIFEST...]",
		Short: "Recompute studies, and compare them with their stored results",
		Long: `Verify recomputes each study with no cache and compares it with its folder in
results, to which it writes nothing. With no manifest it takes experiments/*/*.toml,
checks the index too, and counts a folder that no manifest names as a difference.`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			bare := len(paths) == 0
			if bare {
				if paths, _ = filepath.Glob("experiments/*/*.toml"); len(paths) == 0 {
					return errors.New("there is no experiments/*/*.toml here; name a manifest, or go to the repository's root")
				}
			}
			manifests, err := readManifests(paths)
			if err != nil {
				return err
			}
			var rows []checked
			for i, m := range manifests {
				began, title := time.Now(), fmt.Sprintf("[%d/%d] %s", i+1, len(manifests), m.Name)
				check := verify.Verifier{Options: options(cmd, title), Tolerant: tolerant}.Study(cmd.Context(), m, filepath.Join(results, m.Name))
				if err := cmd.Context().Err(); err != nil {
					return err
				}
				fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s (%.1f s)\n", title, check.Outcome, time.Since(began).Seconds())
				rows = append(rows, checked{m.Name, check})
				debug.FreeOSMemory() // else the next study's heap grows to twice this one's before it is collected
			}
			if bare {
				papers, err := report.ReadPapers(defaultPapers)
				if err != nil {
					return err
				}
				rows = append(append(rows, strays(results, manifests)...), checked{"(the index)", verify.Index(results, papers...)})
			}
			return conclude(cmd.OutOrStdout(), rows, strict)
		},
	}
	cmd.Flags().StringVar(&results, "results", "results", "the folder in which each study has its own")
	cmd.Flags().BoolVar(&strict, "strict", false, "fail where a study or a model could not be run")
	cmd.Flags().BoolVar(&tolerant, "tolerant", false, "trust a run.json that names a machine other than x86-64, and compare within tolerances")
	return jobsFlag(cmd)
}

// strays lists the folders of results that no manifest accounts for.
func strays(results string, manifests []*experiment.Manifest) (rows []checked) {
	entries, _ := os.ReadDir(results) // each study has reported an error here
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() && name[0] != '.' && !slices.ContainsFunc(manifests, func(m *experiment.Manifest) bool { return m.Name == name }) {
			rows = append(rows, checked{name, verify.Check{Outcome: verify.Differs, Notes: []string{filepath.Join(results, name) + " is extra: no manifest has that name"}}})
		}
	}
	return rows
}

// conclude prints the table, and returns an error if the check failed.
func conclude(out io.Writer, rows []checked, strict bool) error {
	names := map[verify.Outcome][]string{}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "\nstudy\tresult")
	for _, row := range rows {
		names[row.Outcome] = append(names[row.Outcome], row.name)
		fmt.Fprintf(w, "%s\t%s\n", row.name, row.Outcome)
		for _, note := range row.Notes {
			fmt.Fprintf(w, "\t  %s\n", note)
		}
	}
	var counts []string
	for _, outcome := range []verify.Outcome{verify.Identical, verify.Close, verify.PartlyRun, verify.NotRun, verify.Differs} {
		if n := len(names[outcome]); n > 0 {
			counts = append(counts, fmt.Sprintf("%s: %d", outcome, n))
		}
	}
	fmt.Fprintf(w, "\n%s\n", strings.Join(counts, ", "))
	if list := names[verify.NotRun]; len(list) > 0 {
		fmt.Fprintln(w, "NOT CHECKED, for want of their data:", strings.Join(list, ", "))
	}
	if list := names[verify.PartlyRun]; len(list) > 0 {
		fmt.Fprintln(w, "NOT CHECKED: the neural models of", strings.Join(list, ", "))
	}
	switch err := w.Flush(); {
	case len(names[verify.Differs]) > 0:
		return fmt.Errorf("the stored results were not reproduced: %s", strings.Join(names[verify.Differs], ", "))
	case strict && len(names[verify.NotRun])+len(names[verify.PartlyRun]) > 0:
		return errors.New("not everything could be checked, and --strict is set")
	default:
		return err
	}
}
