package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib/report"
)

const defaultPapers = "experiments/*.toml"

func indexCommand() *cobra.Command {
	var pattern string
	cmd := &cobra.Command{
		Use:   "index DIR",
		Short: "Summarise the studies in a folder of results, in index.html and README.md",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			papers, err := report.ReadPapers(pattern)
			if err != nil {
				return err
			}
			if err := report.WriteIndex(dirs[0], papers...); err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "wrote", filepath.Join(dirs[0], "index.html"))
			return err
		},
	}
	cmd.Flags().StringVar(&pattern, "papers", defaultPapers, "a `PATTERN` that matches TOML files; each file "+
		"describes one paper and lists its studies")
	return cmd
}
