package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/report"
)

// defaultOut is where run and score write, and where verify looks next.
const defaultOut = "out"

func runCommand() *cobra.Command {
	var out, shard string
	cmd := &cobra.Command{
		Use:   "run MANIFEST...",
		Short: "Run studies, and write their results and reports",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			var part, parts int
			if _, err := fmt.Sscanf(shard+"\n", "%d/%d\n", &part, &parts); shard != "" && (err != nil || part < 1 || part > parts) {
				return usageError{fmt.Errorf("--shard %s: expected I/N, with I from 1 to N", shard)}
			}
			manifests, err := readManifests(paths)
			if err != nil {
				return err
			}
			for _, m := range manifests {
				if shard != "" {
					err = runShard(cmd, m, part, parts)
				} else {
					err = runStudy(cmd, m, filepath.Join(out, m.Name))
				}
				if err != nil {
					return fmt.Errorf("%s: %w", m.Name, err)
				}
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", defaultOut, "the folder in which to create one folder of results per study")
	cmd.Flags().StringVar(&shard, "shard", "", "fit only part `I/N` of the folds, store it in the cache, and "+
		"write no results")
	return jobsFlag(cmd)
}

// readManifests reads all before any is run, and refuses two that would share a folder.
func readManifests(paths []string) (manifests []*experiment.Manifest, err error) {
	named := map[string]string{}
	for _, path := range paths {
		m, err := experiment.Read(path)
		if err != nil {
			return nil, err
		}
		if other, ok := named[strings.ToLower(m.Name)]; ok {
			return nil, fmt.Errorf("%s and %s are both named %s", other, path, m.Name)
		}
		manifests, named[strings.ToLower(m.Name)] = append(manifests, m), path
	}
	return manifests, nil
}

func runShard(cmd *cobra.Command, m *experiment.Manifest, part, parts int) error {
	s, err := experiment.Open(cmd.Context(), m, options(cmd, m.Name))
	if err != nil {
		return err
	}
	if err := s.RunShard(cmd.Context(), part, parts); err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s: shard %d/%d is in the cache\n", m.Name, part, parts)
	return nil
}

func runStudy(cmd *cobra.Command, m *experiment.Manifest, dir string) error {
	if err := report.CheckTarget(dir); err != nil {
		return err
	}
	r, err := experiment.Run(cmd.Context(), m, options(cmd, m.Name))
	if err != nil {
		return err
	}
	if err := report.Write(r, dir); err != nil {
		return err
	}
	return printResult(cmd.OutOrStdout(), r, dir)
}

// printResult prints the headline scores, honest ones first, then the claims and the audit.
func printResult(out io.Writer, r *eval.Result, dir string) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, r.Name)
	if r.Simulated {
		fmt.Fprint(w, " (simulated data)")
	}
	fmt.Fprintln(w)
	ordered := slices.Concat(lists.Filter(r.Cells, func(c *eval.Cell) bool { return !c.Split.Leaky }),
		lists.Filter(r.Cells, func(c *eval.Cell) bool { return c.Split.Leaky }))
	for _, cells := range lists.GroupBy(ordered, func(c *eval.Cell) string { return c.Split.Headline }) {
		printScores(w, cells)
	}
	if len(r.Claims) > 0 {
		fmt.Fprintln(w, "\nverdict\torigin\tours\tclaim")
	}
	for _, v := range r.Claims {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", v, v.Origin, figure.Number(v.Value), v.Text)
	}
	fmt.Fprintln(w)
	for _, line := range auditLines(r) {
		fmt.Fprintln(w, line)
	}
	fmt.Fprintf(w, "report: %s\n\n", filepath.Join(dir, "report.html"))
	return w.Flush()
}

// printScores prints cells that have the same headline metric.
func printScores(w io.Writer, all []*eval.Cell) {
	const most = 30
	metric := all[0].Split.Headline
	fmt.Fprintf(w, "\nsplit\tmodel\t%s\t95%% interval\tchance\ttest units\n", metric)
	for _, cells := range lists.GroupBy(all, func(c *eval.Cell) string { return testUnits(c.Split) }) {
		units := testUnits(cells[0].Split)
		for _, c := range cells[:min(len(cells), most)] {
			s, _ := c.Scores.Of(metric)
			interval := "none"
			if !math.IsNaN(s.Low) {
				interval = figure.Number(s.Low) + " to " + figure.Number(s.High)
			}
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\n", c.Split.Name, c.Model.Name, figure.Number(s.Value), interval, figure.Number(s.Chance), units)
		}
		if len(cells) > most {
			fmt.Fprintf(w, "…\t%d more in summary.csv\t\t\t\t%s\n", len(cells)-most, units)
		}
	}
}

// testUnits says what a split's score stands for.
func testUnits(p *eval.Plan) string {
	switch {
	case p.Confounded:
		return "CONFOUNDED: see below"
	case p.Leaky:
		return "seen in training: LEAKY"
	}
	return "new"
}

// auditLines lists the findings that the mark LEAKY does not already stand for, each once.
func auditLines(r *eval.Result) (lines []string) {
	const most, widest = 10, 200
	found := slices.DeleteFunc(slices.Clone(r.Audit), func(f audit.Finding) bool {
		return f.Level == audit.Leak && f.Check != audit.FalseUnitsCheck &&
			slices.ContainsFunc(r.Splits, func(p *eval.Plan) bool { return p.Name == f.Split && p.Leaky })
	})
	groups := lists.GroupBy(found, func(f audit.Finding) string { return f.Detail })
	for _, same := range groups[:min(len(groups), most)] {
		var places []string
		for _, f := range same {
			places = append(places, cmp.Or(f.Split, "the data"))
		}
		detail := same[0].Detail
		if runes := []rune(detail); len(runes) > widest {
			detail = string(runes[:widest]) + "… (see audit.csv)"
		}
		lines = append(lines, fmt.Sprintf("%s in %s: %s", same[0].Level, lists.Text(places), detail))
	}
	if len(groups) > most {
		lines = append(lines, fmt.Sprintf("… and %d more in audit.csv", len(groups)-most))
	}
	return lines
}
