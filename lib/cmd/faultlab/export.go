package main

import (
	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib/report"
)

func featuresCommand() *cobra.Command {
	var sets []string
	cmd := &cobra.Command{
		Use:   "features MANIFEST",
		Short: "Print a study's features as CSV, one row per window",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			s, err := openStudy(cmd, paths[0])
			if err != nil {
				return err
			}
			features, err := s.Features(cmd.Context(), sets...)
			if err != nil {
				return err
			}
			return report.Features(cmd.OutOrStdout(), features)
		},
	}
	cmd.Flags().StringSliceVar(&sets, "set", nil, "the feature sets to print (default: all that the models use)")
	return jobsFlag(cmd)
}

func foldsCommand() *cobra.Command {
	return jobsFlag(&cobra.Command{
		Use:   "folds MANIFEST",
		Short: "Print a study's folds as CSV, one row per window and fold",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			s, err := openStudy(cmd, paths[0])
			if err != nil {
				return err
			}
			return report.Folds(cmd.OutOrStdout(), s.Job.Plans...)
		},
	})
}
