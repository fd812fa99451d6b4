package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib/dataset/draft"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

func initCommand() *cobra.Command {
	var (
		o      draft.Options
		dryRun bool
	)
	cmd := &cobra.Command{
		Use:   "init DIR",
		Short: "Write a catalog and a manifest for a folder of recordings",
		Example: `  faultlab init recordings --pattern '{fault}_{bearing}_{load}' --unit bearing
  faultlab init recordings --regex '(?<fault>[A-Za-z]+)(?<size>\d*)_(?<rpm>\d+)' \
    --map fault:IR=inner,OR=outer --unit fault+size --rate 51200`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return initFolder(cmd, args[0], o, dryRun)
		},
	}
	f := cmd.Flags()
	f.StringVar(&o.Pattern, "pattern", "", "read columns from the file paths, as in '{fault}_{bearing}_{load}'; "+
		"* skips text")
	f.StringVar(&o.Regex, "regex", "", "read columns from the file paths with the named groups of a regular `expression`")
	f.StringArrayVar(&o.Maps, "map", nil, "convert `codes` to labels, as in fault:IR=inner,OR=outer or "+
		"fault=bearing:'KA*=outer'")
	f.StringVar(&o.Label, "label", "", "the `column` that contains the class")
	f.StringVar(&o.Unit, "unit", "", "the `column` that identifies the physical unit, or several columns, as "+
		"in fault+size")
	f.StringArrayVar(&o.Exclude, "exclude", nil, "skip files and folders with this `name`; * matches any text")
	f.StringArrayVar(&o.Include, "include", nil, "use only files and folders with this `name`, even those that "+
		"init would skip")
	f.StringSliceVar(&o.Channels, "channel", nil, "use the channels with these `names` (default: init chooses them)")
	f.StringVar(&o.EachChannel, "each-channel", "", "treat each channel as a separate recording, and put its name in "+
		"this new `column`")
	f.BoolVar(&dryRun, "dry-run", false, "show what init finds, and write nothing")
	readingFlags(cmd, &o.Reading)
	return cmd
}

func initFolder(cmd *cobra.Command, dir string, o draft.Options, dryRun bool) error {
	out := cmd.OutOrStdout()
	catalog, manifest := filepath.Join(dir, "catalog.csv"), filepath.Join(dir, "study.toml")
	for _, path := range []string{catalog, manifest} {
		if _, err := os.Lstat(path); err == nil && !dryRun {
			return fmt.Errorf("%s already exists, and init never overwrites files; to start again, delete or "+
				"move %s and %s",
				path, filepath.Base(catalog), filepath.Base(manifest))
		}
	}
	d, err := draft.Scan(cmd.Context(), dir, o)
	if err != nil {
		return err
	}
	s, err := newStarter(dir, d)
	if err != nil {
		return err
	}
	if dryRun {
		fmt.Fprintf(out, "Found %d recordings, and wrote nothing.\n", len(d.Catalog.Recordings))
		s.describe(out)
		s.listGaps(out)
		return nil
	}
	if err := createFile(manifest, s.writeManifest); err != nil {
		return err
	}
	if d.Table != "" {
		fmt.Fprintf(out, "Wrote %s. It uses %s as a feature table, with one sample per row.\n", manifest, d.Table)
	} else {
		if err := createFile(catalog, d.WriteCSV); err != nil {
			return errors.Join(err, os.Remove(manifest))
		}
		fmt.Fprintf(out, "Wrote %s (%d recordings) and %s.\n", catalog, len(d.Catalog.Recordings), manifest)
	}
	s.describe(out)
	s.listGaps(out)
	if needsQuotes.MatchString(manifest) {
		manifest = "'" + strings.ReplaceAll(manifest, "'", `'\''`) + "'"
	}
	fmt.Fprintf(out, "\nThen: faultlab run %s\n", manifest)
	return nil
}

var needsQuotes = regexp.MustCompile(`[^\pL\pN_./\\:-]`)

// createFile writes a new file whole, or leaves none.
func createFile(path string, write func(io.Writer) error) error {
	var b bytes.Buffer
	if err := write(&b); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = b.WriteTo(f)
	if err = errors.Join(err, f.Close()); err != nil {
		os.Remove(path)
	}
	return err
}

// describe says what was found and what was guessed.
func (s starter) describe(out io.Writer) {
	if s.Table == "" {
		fmt.Fprintf(out, "  channels: %s\n", printable(lists.Text(s.Channels)))
		for _, column := range s.Attributes[:min(len(s.Attributes), 8)] {
			role := map[string]string{s.Unit: " (the unit)", s.Label: " (the label)"}
			if s.Unit == s.Label {
				role[s.Unit] = " (the label and the unit)"
			}
			fmt.Fprintf(out, "  %s%s: %s\n", column, role[column], printable(s.Examples(column)))
		}
	}
	for _, note := range s.Notes {
		fmt.Fprintln(out, "Note:", printable(note))
	}
	if s.Caveat != "" {
		fmt.Fprintln(out, "Note:", printable(s.Caveat))
	}
}

// listGaps says what is left to fill in.
func (s starter) listGaps(out io.Writer) {
	var gaps []string
	if s.Unit == "" {
		gaps = append(gaps, "unit, in the manifest: the column that says which physical bearing, cylinder or "+
			"machine\n  a recording came from. Only you know this, and the honest score depends on it. To join "+
			"columns,\n  write fault+size. If a class has only one unit, start again with --unit to get suitable splits.")
	}
	if s.Label == "" {
		gaps = append(gaps, "label, in the manifest: the column that contains the class. Or start again with --label.")
	}
	if len(s.Attributes) == 0 {
		gaps = append(gaps, "columns for these keys, in the catalog. Or start again with --pattern or --regex.")
	}
	if slices.Contains(s.Rates, 0) {
		gaps = append(gaps, "rate, in the catalog, in Hz: some files do not state their sampling rate. Or start "+
			"again with --rate.")
	}
	if s.Resample > 0 {
		gaps = append(gaps, fmt.Sprintf("rate, in the manifest: the files have different rates, so choose one to "+
			"resample them to, such as %v.", s.Resample))
	}
	if s.Table != "" {
		gaps = append(gaps, "use, in the manifest: the columns to use as features. "+
			"Choose from "+lists.Text(s.Attributes)+".")
	}
	if len(gaps) > 0 {
		fmt.Fprintf(out, "\nYou still need to fill in:\n- %s\n", strings.Join(gaps, "\n- "))
	}
}
