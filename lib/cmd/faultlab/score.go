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
		Short: "Run a study with predictions made elsewhere beside its own models",
		Long: "Run a study with predictions made elsewhere beside its own models.\n\n" +
			"Each file is one model, named after the file: a CSV with a line for each test row that `faultlab folds` lists.\n" +
			"Its columns are split, round, fold, row, predicted and, for AUROC, score_CLASS for each class.",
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
	cmd.Flags().StringVar(&out, "out", defaultOut, "the folder in which the study gets its own")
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
