package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib/experiment"
)

func scoreCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "score MANIFEST PREDICTIONS...",
		Short: "Run a study, and compare its models with predictions from other tools",
		Long: "Run a study, and compare its models with predictions from other tools.\n\nEach file contains the " +
			"predictions of one model, which takes the name of the file.\nIt is a CSV file with one line for each " +
			"test row that `faultlab folds` lists.\nIts columns are split, round, fold, row, predicted and, for " +
			"AUROC, score_CLASS for each class.",
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, paths []string) error {
			m, err := experiment.Read(paths[0])
			if err != nil {
				return err
			}
			for _, path := range paths[1:] {
				file, err := relativeTo(m.Dir, path)
				if err != nil {
					return err
				}
				m.Models = append(m.Models, experiment.Model{Predictions: filepath.ToSlash(file)})
			}
			return runStudy(cmd, m, filepath.Join(out, m.Name))
		},
	}
	cmd.Flags().StringVar(&out, "out", defaultOut, "the folder in which to create the folder of results")
	return jobsFlag(cmd)
}

// relativeTo returns path as a manifest in dir would name it, so that the results are the same from any working folder.
func relativeTo(dir, path string) (_ string, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	return filepath.Rel(dir, path)
}
