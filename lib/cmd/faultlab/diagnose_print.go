package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/monitor"
	"github.com/faultlab-go/faultlab/lib/report"
)

func (f diagnoseFlags) print(out io.Writer, findings []monitor.Finding, oneFile bool) error {
	switch {
	case f.csv:
		return report.Findings(out, findings)
	case f.json && oneFile && len(findings) == 1:
		return json.NewEncoder(out).Encode(findings[0])
	case f.json && oneFile:
		return json.NewEncoder(out).Encode(struct {
			monitor.Finding
			Channels []monitor.Finding `json:"channels"`
		}{worstOf(findings), findings})
	case f.json:
		return json.NewEncoder(out).Encode(findings)
	case len(findings) == 1:
		return printFinding(out, findings[0])
	}
	return printFindingsTable(out, findings)
}

func fileOf(f monitor.Finding) string { return f.File }

// worstOf returns the finding that most needs attention: of several alarms, the loudest.
func worstOf(findings []monitor.Finding) monitor.Finding {
	mildFirst := []string{monitor.Failed, bearing.Stopped, bearing.Healthy, bearing.Inconclusive}
	return slices.MaxFunc(findings, func(p, q monitor.Finding) int {
		switch {
		case p.Alarm() && q.Alarm():
			return cmp.Compare(p.Of(p.Verdict).Amplitude, q.Of(q.Verdict).Amplitude)
		case p.Alarm():
			return 1
		case q.Alarm():
			return -1
		}
		return cmp.Compare(slices.Index(mildFirst, p.Verdict), slices.Index(mildFirst, q.Verdict))
	})
}

func printFinding(out io.Writer, f monitor.Finding) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s: %s\n", f.Verdict, f.Reason)
	if f.Verdict == bearing.Stopped {
		return w.Flush()
	}
	source := "as stated"
	if f.Measured {
		source = "measured from the signal"
	} else if f.Inferred {
		source = "inferred from the lines of a fault"
	}
	fmt.Fprintf(w, "\nchannel %s at %.8g Hz: %.0f turns at %.1f rpm, %s\n", printable(f.Channel), f.Rate, f.Turns, f.RPM, source)
	if len(f.Evidence) > 0 {
		fmt.Fprintln(w, "\nfault\tscore (dB)\tdepth\texpected (Hz)\tfound (Hz)\tband (Hz)\tharmonics (dB)")
	}
	for _, e := range f.Evidence {
		fmt.Fprintf(w, "%s\t%.1f\t%.0f%%\t%.1f\t%.1f\t%.0f-%.0f\t%s\n", e.Fault, e.Score, 100*e.Depth, e.Expected, e.Found,
			e.Spectrum.Low, e.Spectrum.High, strings.Trim(fmt.Sprintf("%2.0f", e.Lines), "[]"))
	}
	if len(f.Series) > 0 && f.Verdict == bearing.Inconclusive {
		fmt.Fprintln(w, "\nseries at order\tscore (dB)\tdepth\tfound (Hz)\tband (Hz)\tsidebands (dB)")
		for _, s := range f.Series {
			fmt.Fprintf(w, "%.3f\t%.1f\t%.0f%%\t%.1f\t%.0f-%.0f\t%.1f\n", s.Order, s.Score, 100*s.Depth, s.Hz,
				s.Spectrum.Low, s.Spectrum.High, s.Sidebands)
		}
	}
	return w.Flush()
}

func printFindingsTable(out io.Writer, findings []monitor.Finding) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "file\tchannel\tverdict\trpm\t%s\treason\n", strings.Join(bearing.Faults, "\t"))
	for _, f := range findings {
		numbers := make([]string, 1+len(bearing.Faults))
		if f.RPM > 0 {
			numbers[0] = fmt.Sprintf("%.0f", f.RPM)
		}
		for i, e := range f.Evidence {
			numbers[1+i] = fmt.Sprintf("%.1f", e.Score)
		}
		if f.Alarm() && f.Nearest != "" {
			f.Reason += "; the nearest sensor is " + f.Nearest
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", printable(f.File), printable(f.Channel), f.Verdict,
			strings.Join(numbers, "\t"), printable(f.Reason))
	}
	firsts := lists.Filter(findings, func(f monitor.Finding) bool { return f.FirstAlarm })
	if len(lists.Keys(findings, fileOf)) == 1 {
		firsts = nil
	}
	if len(firsts) > 0 {
		fmt.Fprintln(w)
	}
	for _, f := range firsts {
		fmt.Fprintf(w, "first alarm at %s: %s, in %s\n", printable(cmp.Or(f.Point, f.Channel)), f.Verdict, printable(f.File))
	}
	return w.Flush()
}

// printFindingNotes prints each remark on the files once, with the first file that has it.
func printFindingNotes(out io.Writer, findings []monitor.Finding) {
	told := map[string]bool{}
	for _, f := range findings {
		printNotes(out, f.File, lists.Filter(f.Notes, func(note string) bool { return !told[note] }))
		for _, note := range f.Notes {
			told[note] = true
		}
	}
}

// failure says why a finding failed, and where.
func failure(f monitor.Finding) string {
	if strings.Contains(f.Reason, f.File) {
		return f.Reason
	}
	return f.File + ": " + f.Reason
}

// failures returns an error if any channel could not be diagnosed.
func failures(findings []monitor.Finding) error {
	failed := lists.Filter(findings, func(f monitor.Finding) bool { return f.Verdict == monitor.Failed })
	if len(failed) == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d could not be diagnosed; the first is %s", len(failed), len(findings), printable(failure(failed[0])))
}
