package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/report"
	"github.com/faultlab-go/faultlab/lib/work"
)

func explainCommand() *cobra.Command {
	var name, split, out string
	cmd := &cobra.Command{
		Use:   "explain MANIFEST",
		Short: "Draw a map of a model's features, and their importance on new units",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			s, err := openStudy(cmd, paths[0])
			if err != nil {
				return err
			}
			i, err := s.ModelIndex(name)
			if err != nil {
				return err
			}
			plan, err := honestSplit(s.Job.Plans, split)
			if err != nil {
				return err
			}
			found, err := s.Job.Importances(work.With(cmd.Context(), options(cmd, s.Manifest.Name).Options), i, plan)
			if err != nil {
				return err
			}
			if err := os.MkdirAll(out, 0o777); err != nil {
				return err
			}
			stem := filepath.Join(out, s.Manifest.Name)
			if err := errors.Join(
				report.MapFigure(plan.Task.WithFeaturesOf(s.Job.Features(i))).Save(stem+"-map.svg"),
				report.ImportanceFigure(plan, s.Job.Models[i].Point().Name, found).Save(stem+"-importance.svg"),
			); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "wrote %s-map.svg and %[1]s-importance.svg\n", stem)
			return report.Importances(cmd.OutOrStdout(), found)
		},
	}
	cmd.Flags().StringVar(&name, "model", "", "the `NAME` of the manifest's model (default: the first)")
	cmd.Flags().StringVar(&split, "split", "", "the `NAME` of the split (default: the first that tests new units)")
	cmd.Flags().StringVar(&out, "out", "out", "the folder in which to write the figures")
	return jobsFlag(cmd)
}

// honestSplit returns the split called name or, for "", the first that tests new units.
func honestSplit(plans []*eval.Plan, name string) (*eval.Plan, error) {
	if name != "" {
		return lists.Find("split", name, plans, func(p *eval.Plan) string { return p.Name })
	}
	honest := lists.Filter(plans, func(p *eval.Plan) bool { return !p.Leaky })
	if len(honest) == 0 {
		return nil, errors.New("no split of the manifest tests only new units; run faultlab audit to see what to change")
	}
	return honest[0], nil
}
