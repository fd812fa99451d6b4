package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib/dataset/sigfile"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// readingFlags adds the flags that say how to read a signal file.
func readingFlags(cmd *cobra.Command, o *sigfile.Options) {
	flags := cmd.Flags()
	flags.Float64Var(&o.Rate, "rate", 0, "the sampling rate in `Hz`; it overrides a rate in the file")
	flags.StringVar(&o.Time, "time-column", "", "the time `column` of a text file, such as ch1 or 'Time (ms)', or none")
	flags.StringVar(&o.Encoding, "encoding", "", "the `encoding` of a text file that is not UTF-8, such as windows-1252")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if err := o.Check(); err != nil {
			return usageError{err}
		}
		return nil
	}
}

// printNotes prints the remarks on a file.
func printNotes(out io.Writer, path string, notes []string) {
	for _, note := range notes {
		fmt.Fprintf(out, "%s: %s\n", path, printable(note))
	}
}

// printable keeps a file's control characters from the terminal.
func printable(s string) string {
	quoted := strconv.Quote(s)
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}

func inspectCommand() *cobra.Command {
	var (
		reading sigfile.Options
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "inspect FILE",
		Short: "Show the channels of a signal or image file",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			d, err := reading.Describe(args[0])
			if err != nil {
				return err
			}
			printNotes(cmd.ErrOrStderr(), args[0], d.Notes)
			file := fileSummary{lists.Map(d.Channels, summarizeChannel), d.Time, d.Skipped, d.Notes}
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(file)
			}
			return file.print(cmd.OutOrStdout())
		},
	}
	readingFlags(cmd, &reading)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

type fileSummary struct {
	Channels []channelSummary `json:"channels"`
	Time     string           `json:"time_column,omitempty"`
	Skipped  []string         `json:"skipped,omitempty"`
	Notes    []string         `json:"notes,omitempty"`
}

// A channelSummary has nil for what is unknown or undefined.
type channelSummary struct {
	Name    string   `json:"name"`
	Samples int      `json:"samples"`
	Rate    *float64 `json:"rate"`
	Mean    *float64 `json:"mean"`
	RMS     *float64 `json:"rms"`
	Missing int      `json:"missing,omitempty"` // samples that are empty, NaN or infinite
	Width   int      `json:"width,omitempty"`
	Height  int      `json:"height,omitempty"`
}

func summarizeChannel(s sigfile.Channel) channelSummary {
	c := channelSummary{Name: s.Name, Samples: s.Length, Missing: s.Missing}
	if s.Image != nil {
		c.Width, c.Height = s.Image.Bounds().Dx(), s.Image.Bounds().Dy()
		c.Samples = c.Width * c.Height
		return c
	}
	if s.Rate > 0 {
		c.Rate = &s.Rate
	}
	if s.Missing < s.Length && !math.IsInf(s.RMS, 0) {
		c.Mean, c.RMS = &s.Mean, &s.RMS
	}
	return c
}

func (f fileSummary) print(out io.Writer) error {
	show := func(x *float64, digits int) string {
		if x == nil {
			return "-"
		}
		return strconv.FormatFloat(*x, 'g', digits, 64)
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "channel\tsamples\trate (Hz)\tmean\trms")
	for _, c := range f.Channels {
		size := strconv.Itoa(c.Samples)
		if c.Width > 0 {
			size = fmt.Sprintf("%d x %d", c.Width, c.Height)
		} else if c.Missing > 0 {
			size += fmt.Sprintf(" (%d missing)", c.Missing)
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", printable(c.Name), size, show(c.Rate, 10), show(c.Mean, 6), show(c.RMS, 6))
	}
	if f.Time != "" {
		fmt.Fprintf(w, "\ntime column: %s\n", printable(f.Time))
	}
	return w.Flush()
}
