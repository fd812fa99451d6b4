package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/report"
	"github.com/faultlab-go/faultlab/lib/work"
)

func evaluateCommand() *cobra.Command {
	var out string
	var newUnits bool
	cmd := &cobra.Command{
		Use:   "evaluate MODEL CATALOG",
		Short: "Score a saved model on a labelled catalog, and write a report",
		Args:  cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, paths []string) error {
			o := options(cmd, paths[0])
			saved, err := experiment.ReadTrained(paths[0], o)
			if err != nil {
				return err
			}
			catalog, err := dataset.ReadCatalog(paths[1])
			if err != nil {
				return err
			}
			r, err := saved.Evaluate(work.With(cmd.Context(), o.Options), catalog, newUnits)
			if err != nil {
				return err
			}
			dir := filepath.Join(out, strings.TrimSuffix(filepath.Base(paths[0]), ".json")+"-evaluated")
			if err := report.Write(r, dir); err != nil {
				return err
			}
			return printResult(cmd.OutOrStdout(), r, dir)
		},
	}
	cmd.Flags().StringVar(&out, "out", "out", "the folder in which to create the folder of results")
	cmd.Flags().BoolVar(&newUnits, "new-units", false, "confirm that no unit of the catalog was used in training, "+
		"even if the names are the same")
	return jobsFlag(cmd)
}
