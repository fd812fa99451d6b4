package main

import (
	"cmp"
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
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/report"
	"github.com/faultlab-go/faultlab/lib/verify"
)

// A checked is a row of verify's table.
type checked struct {
	name string
	verify.Check
}

func verifyCommand() *cobra.Command {
	var results, data string
	var strict, tolerant bool
	cmd := &cobra.Command{
		Use:   "verify [FOLDER | MANIFEST]...",
		Short: "Recompute studies, and compare them with their stored results",
		Long: `Verify recomputes each study without the cache, and compares it with its stored results.
It never changes the stored results.

A FOLDER of results is checked against the manifest that it contains. Use --data to say
where its recordings are. A MANIFEST is compared with results/NAME or, if that does not
exist, with out/NAME. With no argument, verify checks experiments/*/*.toml and the index,
and it reports a folder of results that has no manifest as a difference.`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			bare := len(paths) == 0
			if bare {
				paths, _ = filepath.Glob("experiments/*/*.toml")
				if len(paths) == 0 {
					return errors.New("no file here matches experiments/*/*.toml; give a manifest or a folder of " +
						"results, or run the command in the root of the repository")
				}
				results = cmp.Or(results, usualResults(""))
			}
			studies, err := findStudies(paths, results, data)
			if err != nil {
				return err
			}
			var rows []checked
			for i, s := range studies {
				began, title := time.Now(), fmt.Sprintf("[%d/%d] %s", i+1, len(studies), s.dir)
				v := verify.Verifier{Options: options(cmd, title), Tolerant: tolerant, Data: data}
				row := checked{name: s.dir}
				if s.manifest == nil {
					row.Check = v.Folder(cmd.Context(), s.dir)
				} else {
					row = checked{s.manifest.Name, v.Study(cmd.Context(), s.manifest, s.dir)}
				}
				if err := cmd.Context().Err(); err != nil {
					return err
				}
				fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s (%.1f s)\n", title, row.Outcome, time.Since(began).Seconds())
				rows = append(rows, row)
				debug.FreeOSMemory() // else the next study's heap grows to twice this one's before it is collected
			}
			if bare && results != defaultOut { // which is scratch space, with no index
				papers, err := report.ReadPapers(defaultPapers)
				if err != nil {
					return err
				}
				rows = append(rows, strays(results, studies)...)
				rows = append(rows, checked{"(the index)", verify.Index(results, papers...)})
			}
			return conclude(cmd.OutOrStdout(), rows, strict)
		},
	}
	cmd.Flags().StringVar(&data, "data", "", "the `folder` of the recordings, for a folder of results (default: the working folder)")
	cmd.Flags().StringVar(&results, "results", "", "the `folder` that contains one folder of results per manifest "+
		"(default: results, or else out)")
	cmd.Flags().BoolVar(&strict, "strict", false, "fail if a study, a split or a model could not be run")
	cmd.Flags().BoolVar(&tolerant, "tolerant", false, "trust a run.json that names a build that fuses multiplications with additions, and allow for its rounding")
	return jobsFlag(cmd)
}

// A storedStudy is a folder of results, with the manifest to check it against if one was named.
type storedStudy struct {
	dir      string
	manifest *experiment.Manifest
}

// findStudies returns the studies that the arguments name: first the manifests, then the folders.
func findStudies(paths []string, results, data string) ([]storedStudy, error) {
	var files []string
	var folders []storedStudy
	for _, path := range paths {
		if filepath.Base(path) == "manifest.toml" && holdsResults(filepath.Dir(path)) {
			path = filepath.Dir(path)
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			files = append(files, path)
			continue
		}
		dirs := []string{filepath.Clean(path)}
		if !holdsResults(path) {
			dirs = lists.Map(entries, func(e os.DirEntry) string { return filepath.Join(path, e.Name()) })
			dirs = lists.Filter(dirs, func(dir string) bool { return filepath.Base(dir)[0] != '.' && holdsResults(dir) })
		}
		if len(dirs) == 0 {
			return nil, fmt.Errorf("%s contains no results: there is no run.json in it or in its subfolders", path)
		}
		for _, dir := range dirs {
			folders = append(folders, storedStudy{dir: dir})
		}
	}
	if data != "" && len(folders) == 0 {
		return nil, usageError{errors.New("--data applies only to a folder of results; a manifest gives the location " +
			"of its own data")}
	}
	manifests, err := readManifests(files)
	studies := lists.Map(manifests, func(m *experiment.Manifest) storedStudy {
		return storedStudy{filepath.Join(cmp.Or(results, usualResults(m.Name)), m.Name), m}
	})
	return append(studies, folders...), err
}

// holdsResults reports a folder of results, even one that has lost its run.json or its scores.
func holdsResults(dir string) bool {
	return exists(filepath.Join(dir, "run.json")) || exists(filepath.Join(dir, "scores.csv"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// usualResults returns the folder that has a study's results: those that are kept, or else those that run wrote.
func usualResults(study string) string {
	if !exists(filepath.Join("results", study)) && exists(filepath.Join(defaultOut, study)) {
		return defaultOut
	}
	return "results"
}

// strays lists the folders of results that no manifest accounts for.
func strays(results string, studies []storedStudy) (rows []checked) {
	entries, _ := os.ReadDir(results) // each study has reported an error here
	for _, entry := range entries {
		name, dir := entry.Name(), filepath.Join(results, entry.Name())
		if entry.IsDir() && name[0] != '.' && !slices.ContainsFunc(studies, func(s storedStudy) bool { return s.dir == dir }) {
			note := dir + " is extra: no manifest has that name"
			rows = append(rows, checked{name, verify.Check{Outcome: verify.Differs, Notes: []string{note}}})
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
	for _, outcome := range []verify.Outcome{verify.Identical, verify.Close, verify.Agrees, verify.PartlyRun, verify.NotRun, verify.Differs} {
		if n := len(names[outcome]); n > 0 {
			counts = append(counts, fmt.Sprintf("%s: %d", outcome, n))
		}
	}
	fmt.Fprintf(w, "\n%s\n", strings.Join(counts, ", "))
	if list := names[verify.NotRun]; len(list) > 0 {
		fmt.Fprintln(w, "NOT CHECKED, because they could not be run:", strings.Join(list, ", "))
	}
	if list := names[verify.PartlyRun]; len(list) > 0 {
		fmt.Fprintln(w, "NOT CHECKED in part:", strings.Join(list, ", "))
	}
	switch err := w.Flush(); {
	case len(names[verify.Differs]) > 0:
		return fmt.Errorf("the stored results were not reproduced: %s", strings.Join(names[verify.Differs], ", "))
	case strict && len(names[verify.NotRun])+len(names[verify.PartlyRun]) > 0:
		return errors.New("some results could not be checked, and --strict is set")
	default:
		return err
	}
}
