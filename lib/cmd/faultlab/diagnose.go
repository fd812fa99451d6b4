package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/dataset/sigfile"
	"github.com/faultlab-go/faultlab/lib/report"
)

type diagnoseFlags struct {
	reading                       sigfile.Options
	rpm                           float64
	designation, geometry, orders string
	channel, plot                 string
	json                          bool
}

func diagnoseCommand() *cobra.Command {
	var f diagnoseFlags
	cmd := &cobra.Command{
		Use:   "diagnose FILE --rpm R --bearing 6205",
		Short: "Diagnose a bearing from one recording, with no training",
		Long: "Diagnose looks for the knocks of a damaged bearing in one recording of its acceleration at a steady speed.\n" +
			"The verdict is healthy, inner, outer, ball, cage or inconclusive.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.diagnose(cmd.OutOrStdout(), cmd.ErrOrStderr(), args[0])
		},
	}
	flags := cmd.Flags()
	flags.Float64Var(&f.rpm, "rpm", 0, "the shaft's speed, to within 2%")
	flags.StringVar(&f.designation, "bearing", "", "one of "+strings.Join(bearing.Designations(), ", "))
	flags.StringVar(&f.geometry, "geometry", "", "`N,BALL,PITCH,ANGLE`: balls, two diameters in one unit, and degrees of contact")
	flags.StringVar(&f.orders, "orders", "", "`BPFI,BPFO,BSF,FTF` in multiples of the shaft speed; BSF is the single spin")
	readingFlags(cmd, &f.reading)
	flags.StringVar(&f.channel, "channel", "", "the channel's `name`, where the file has several")
	flags.StringVar(&f.plot, "plot", "", "draw the envelope spectra in this .png or .svg `file`")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	cmd.MarkFlagsOneRequired("rpm")
	cmd.MarkFlagsOneRequired("bearing", "geometry", "orders")
	cmd.MarkFlagsMutuallyExclusive("bearing", "geometry", "orders")
	return cmd
}

func (f diagnoseFlags) diagnose(out, notes io.Writer, path string) error {
	format := strings.ToLower(filepath.Ext(f.plot))
	if f.plot != "" && format != ".png" && format != ".svg" {
		return usageError{fmt.Errorf("--plot %q must end in .png or .svg", f.plot)}
	}
	if !(f.rpm > 0) {
		return usageError{errors.New("--rpm must be positive")}
	}
	orders, err := bearing.Resolve(f.orders, f.geometry, f.designation)
	if err != nil {
		return usageError{err}
	}
	signal, err := f.read(notes, path)
	if err != nil {
		return err
	}
	a, err := bearing.DefaultMethod().Analyze(signal.Samples, signal.Rate, f.rpm, orders)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if f.plot != "" {
		var picture []byte
		if format == ".svg" {
			picture = report.Diagnosis(a).SVG()
		} else {
			picture = report.Diagnosis(a).PNG(150)
		}
		if err := os.WriteFile(f.plot, picture, 0o666); err != nil {
			return err
		}
	}
	d := diagnosis{Channel: signal.Name, Rate: signal.Rate, Notes: signal.Notes, Orders: orders, Analysis: a}
	d.Verdict, d.Reason = a.Verdict()
	if f.json {
		return json.NewEncoder(out).Encode(d)
	}
	return d.print(out)
}

// read returns the channel to diagnose, with its rate.
func (f diagnoseFlags) read(notes io.Writer, path string) (sigfile.Signal, error) {
	f.reading.Keep = func(length int, _ float64) int {
		if length > bearing.MaxSamples {
			return 0
		}
		return length
	}
	signals, err := f.reading.ReadChannels(path, f.channel)
	if err != nil {
		return sigfile.Signal{}, err
	}
	s := signals[0]
	printNotes(notes, path, s.Notes)
	switch {
	case s.Image != nil:
		return s, fmt.Errorf("%s is an image, not a signal", path)
	case s.Length > bearing.MaxSamples:
		return s, fmt.Errorf("%s has %d samples, and the limit is %d: take a part of it at a steady speed",
			path, s.Length, bearing.MaxSamples)
	case s.Rate == 0:
		return s, fmt.Errorf("%s does not state its sampling rate: give --rate", path)
	}
	return s, nil
}

type diagnosis struct {
	Verdict string         `json:"verdict"`
	Reason  string         `json:"reason"`
	Channel string         `json:"channel"`
	Rate    float64        `json:"rate"`
	Notes   []string       `json:"notes,omitempty"`
	Orders  bearing.Orders `json:"orders"`
	bearing.Analysis
}

func (d diagnosis) print(out io.Writer) error {
	source := "as stated"
	if d.Measured {
		source = "measured from the signal"
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s: %s\n\n", d.Verdict, d.Reason)
	fmt.Fprintf(w, "channel %s at %.8g Hz: %.0f turns at %.1f rpm, %s\n\n", printable(d.Channel), d.Rate, d.Turns, d.RPM, source)
	fmt.Fprintln(w, "fault\tscore (dB)\tdepth\texpected (Hz)\tfound (Hz)\tband (Hz)\tharmonics (dB)")
	for _, e := range d.Evidence {
		fmt.Fprintf(w, "%s\t%.1f\t%.0f%%\t%.1f\t%.1f\t%.0f-%.0f\t%s\n", e.Fault, e.Score, 100*e.Depth, e.Expected, e.Found,
			e.Spectrum.Low, e.Spectrum.High, strings.Trim(fmt.Sprintf("%2.0f", e.Lines), "[]"))
	}
	return w.Flush()
}
