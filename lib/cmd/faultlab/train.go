package main

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/trained"
)

func trainCommand() *cobra.Command {
	var (
		name, out string
		force     bool
	)
	cmd := &cobra.Command{
		Use:   "train MANIFEST",
		Short: "Tune and fit one model on all the data, and save it with its honest score",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			m, err := experiment.Read(paths[0])
			if err != nil {
				return err
			}
			out := cmp.Or(out, m.Name+".model.json")
			if info, err := os.Lstat(out); err == nil && info.IsDir() {
				return fmt.Errorf("%s is a folder; give a file name with --out", out)
			} else if err == nil && !force {
				return fmt.Errorf("%s exists; name another file with --out, or replace it with --force", out)
			}
			s, err := experiment.Open(cmd.Context(), m, options(cmd, m.Name))
			if err != nil {
				return err
			}
			if name == "" && len(s.Job.Models) > 1 {
				fmt.Fprintf(cmd.ErrOrStderr(), "training %s, the first of %d models; use --model to choose another\n",
					s.Job.Models[0].Point().Name, len(s.Job.Models))
			}
			t, err := s.Train(cmd.Context(), name)
			if err != nil {
				return err
			}
			if err := saveModel(t, out, force); err != nil {
				return err
			}
			w := cmd.OutOrStdout()
			fmt.Fprintf(w, "fitted %s to %d windows of %d units\n", strings.TrimSpace(t.Kind+" "+t.Settings.String()), t.Windows, t.Units)
			printStanding(w, t)
			_, err = fmt.Fprintln(w, "wrote", out)
			return err
		},
	}
	cmd.Flags().StringVar(&name, "model", "", "the `NAME` of the manifest's model (default: the first)")
	cmd.Flags().StringVar(&out, "out", "", "the `FILE` to write (default: STUDY.model.json)")
	cmd.Flags().BoolVar(&force, "force", false, "replace the file if it exists")
	return jobsFlag(cmd)
}

// saveModel replaces a file only with a whole one.
func saveModel(t *trained.Model, path string, replace bool) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if !replace {
		return createFile(path, t.Write)
	}
	staged := path + ".partial-" + rand.Text()
	if err := createFile(staged, t.Write); err != nil {
		return err
	}
	defer os.Remove(staged)
	return os.Rename(staged, path)
}

// printStanding says how far a model can be trusted.
func printStanding(w io.Writer, t *trained.Model) {
	if h := t.Honest; h == nil {
		fmt.Fprint(w, "NO honest score: every split is leaky, is confounded or omits some recordings")
	} else {
		fmt.Fprintf(w, "honest score: %s %s", h.Metric, figure.Number(h.Value))
		if h.Interval != nil {
			fmt.Fprintf(w, " (95%% interval %s to %s)", figure.Number(h.Interval[0]), figure.Number(h.Interval[1]))
		}
		fmt.Fprintf(w, " on the new units of split %s", h.Split)
	}
	if t.Simulated {
		fmt.Fprint(w, "; trained on simulated data")
	}
	fmt.Fprintln(w)
	for _, f := range t.Audit {
		fmt.Fprintf(w, "%s in the training data: %s\n", f.Level, f.Detail)
	}
	if t.Known == nil && t.Detect == "" {
		fmt.Fprintln(w, "note: this model is from an earlier release, so it never predicts the class unknown; train "+
			"it again to enable that")
	}
	if t.Framing.Window > 0 && slices.Contains(t.Rates, 0) {
		fmt.Fprintln(w, "warning: the training data had no sampling rate, so a recording with a different rate "+
			"cannot be detected")
	}
}
