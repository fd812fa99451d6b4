package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/experiment"
)

func auditCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "audit MANIFEST",
		Short: "Check a study for leaks and confounds; exit with status 1 if any is found",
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
			out, failed := cmd.OutOrStdout(), slices.ContainsFunc(found, audit.Finding.Fails)
			if asJSON {
				encoder := json.NewEncoder(out)
				encoder.SetIndent("", "  ")
				err = encoder.Encode(map[string][]audit.Finding{"findings": append([]audit.Finding{}, found...)})
			} else {
				_, err = io.WriteString(out, describeFindings(found))
			}
			if err == nil && failed {
				err = errors.New("the audit found a leak or a confound")
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return jobsFlag(cmd)
}

// describeFindings lists the findings with their fixes. The expected leaks of a split take one line.
func describeFindings(found []audit.Finding) string {
	var text strings.Builder
	for _, f := range found {
		switch {
		case !f.Expected:
			fmt.Fprintf(&text, "%s in %s: %s\n  fix: %s\n", f.Level, cmp.Or(f.Split, "the data"), f.Detail, f.Fix)
		case f.Check == audit.UnitsCheck:
			fmt.Fprintf(&text, "split %s is leaky by design, and its scores are marked as leaky: %s\n", f.Split, f.Detail)
		}
	}
	switch {
	case len(found) == 0:
		text.WriteString("no leak or confound found\n")
	case !slices.ContainsFunc(found, audit.Finding.Fails):
		text.WriteString("the audit passed\n")
	}
	return text.String()
}
