package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/experiment"
)

func auditCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "audit MANIFEST",
		Short: "Look for leaks and confounds, and exit with 1 where there is one",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			m, err := experiment.Read(paths[0])
			if err != nil {
				return err
			}
			found, err := experiment.Audit(cmd.Context(), m, options(cmd, m.Name))
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			switch {
			case asJSON:
				encoder := json.NewEncoder(out)
				encoder.SetIndent("", "  ")
				err = encoder.Encode(map[string][]audit.Finding{"findings": append([]audit.Finding{}, found...)})
			case len(found) == 0:
				_, err = fmt.Fprintln(out, "no leak or confound found")
			default:
				for _, f := range found {
					_, err = fmt.Fprintf(out, "%s in %s: %s\n  fix: %s\n", f.Level, cmp.Or(f.Split, "the data"), f.Detail, f.Fix)
				}
			}
			if err == nil && slices.ContainsFunc(found, func(f audit.Finding) bool { return f.Level != audit.Warning }) {
				err = errors.New("the audit found a leak or a confound")
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return jobsFlag(cmd)
}
