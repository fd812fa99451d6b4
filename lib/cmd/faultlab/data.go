package main

import (
	"errors"
	"fmt"
	"path"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/data"
	"github.com/faultlab-go/faultlab/lib/dataset"
)

func dataCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "data",
		Short: "List, fetch and check the built-in data sets",
		Args:  cobra.NoArgs,
		RunE:  listData,
	}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the data sets, their licences and how many of their files " +
			"are downloaded", Args: cobra.NoArgs, RunE: listData},
		&cobra.Command{Use: "fetch [SET...]", Short: "Download missing or altered files (default: for " +
			"all data sets)", RunE: fetchData},
		&cobra.Command{Use: "check [SET...]", Short: "Compare files with their checksums (default: all " +
			"downloaded files)", RunE: checkData},
	)
	return cmd
}

func listData(cmd *cobra.Command, _ []string) error {
	w := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "set\tdownloaded\tMB\tlicence\tdescription")
	for _, set := range data.Sets() {
		files, err := dataset.Store{}.Files(set.Name)
		if err != nil {
			return err
		}
		var here, bytes int64
		for _, f := range files {
			if bytes += f.Bytes; f.Path != "" {
				here++
			}
		}
		fmt.Fprintf(w, "%s\t%d of %d\t%.0f\t%s\t%s\n", set.Name, here, len(files), float64(bytes)/1e6, set.Licence, set.About)
	}
	return w.Flush()
}

// eachSet calls do for the named sets, or once for each folder of files, and goes on after a failure.
func eachSet(names []string, do func(data.Set) error) error {
	var sets []data.Set
	for _, name := range names {
		set, err := data.Lookup(name)
		if err != nil {
			return err
		}
		sets = append(sets, set)
	}
	for _, set := range data.Sets() {
		if len(names) == 0 && set.Name == set.Folder {
			sets = append(sets, set)
		}
	}
	var errs []error
	for _, set := range sets {
		errs = append(errs, do(set))
	}
	return errors.Join(errs...)
}

func fetchData(cmd *cobra.Command, names []string) error {
	store := options(cmd, "").Store
	return eachSet(names, func(set data.Set) error {
		if cmd.Context().Err() != nil {
			return cmd.Context().Err()
		}
		if err := store.Fetch(cmd.Context(), set.Name); err != nil {
			return err
		}
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s: complete. Credit: %s. Licence: %s.\n", set.Name, set.Source, set.Licence)
		return err
	})
}

// checkData fails on an altered file, and on a missing one if its set was named.
func checkData(cmd *cobra.Command, names []string) error {
	return eachSet(names, func(set data.Set) error {
		files, err := dataset.Store{}.Check(cmd.Context(), set.Name)
		if err != nil {
			return err
		}
		var altered []error
		var missing []string
		for _, f := range files {
			if f.Err != nil {
				altered = append(altered, f.Err)
			} else if f.Path == "" {
				missing = append(missing, f.Name)
			}
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s: %d good, %d altered, %d missing\n", set.Name, len(files)-len(altered)-len(missing), len(altered), len(missing))
		if len(missing) > 0 && len(names) > 0 {
			first := path.Join(set.Folder, missing[0])
			altered = append(altered, fmt.Errorf("%s is missing; run `faultlab data fetch %s`", first, set.Name))
		}
		return errors.Join(altered...)
	})
}
