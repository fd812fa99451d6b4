package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dataset/draft"
	"github.com/faultlab-go/faultlab/lib/dataset/sigfile"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/report"
	"github.com/faultlab-go/faultlab/lib/trained"
	"github.com/faultlab-go/faultlab/lib/work"
)

func predictCommand() *cobra.Command {
	var (
		files                      looseFiles
		catalogs, byWindow, asJSON bool
	)
	cmd := &cobra.Command{
		Use:     "predict MODEL FILE...",
		Short:   "Classify new recordings with a model that was saved by train",
		Example: "  faultlab predict rig.model.json new/*.csv --rate 12000 --attr rpm=1750",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, paths []string) error {
			o := options(cmd, paths[0])
			t, err := experiment.ReadTrained(paths[0], o)
			if err != nil {
				return err
			}
			read, err := files.catalogs(t, paths[1:], catalogs || len(t.Framing.Channels) == 0)
			if err != nil {
				return err
			}
			printStanding(cmd.ErrOrStderr(), t)
			answers, refused := []trained.Answer{}, error(nil)
			for _, c := range read {
				some, err := t.Predict(work.With(cmd.Context(), o.Options), c)
				answers, refused = append(answers, some...), errors.Join(refused, err)
			}
			if len(answers) > 0 && cmd.Context().Err() == nil {
				err = printAnswers(cmd.OutOrStdout(), t, answers, byWindow, asJSON)
			}
			return errors.Join(err, explainRefusals(refused))
		},
	}
	readingFlags(cmd, &files.reading)
	cmd.Flags().StringSliceVar(&files.names, "channel", nil, "the `NAMES` that the files use for the model's "+
		"channels, in the model's order")
	cmd.Flags().StringArrayVar(&files.attributes, "attr", nil, "an attribute that a feature reads, as `NAME=VALUE`; may be repeated")
	cmd.Flags().BoolVar(&catalogs, "catalog", false, "treat each FILE as a catalog, which gives the rates, channels "+
		"and attributes")
	cmd.Flags().BoolVar(&byWindow, "windows", false, "print one row per window, with the score of each class")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with the results for both recordings and windows")
	return jobsFlag(cmd)
}

func printAnswers(out io.Writer, t *trained.Model, answers []trained.Answer, byWindow, asJSON bool) error {
	switch {
	case asJSON:
		return json.NewEncoder(out).Encode(map[string]any{"honest_score": t.Honest, "simulated": t.Simulated, "classes": t.Classes, "recordings": answers})
	case byWindow:
		return report.WindowAnswers(out, answers, t.Classes)
	}
	return report.Answers(out, answers)
}

// explainRefusals cuts a long list of refused recordings short, and names the flags that may help.
func explainRefusals(refused error) error {
	const most = 10
	if refused == nil {
		return nil
	}
	lines := strings.Split(refused.Error(), "\n")
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d more recordings were rejected", len(lines)-most))
	}
	if errors.Is(refused, trained.ErrUnknownRate) {
		lines = append(lines, "Give the sampling rate with --rate, or in the column rate of a catalog.")
	}
	if errors.Is(refused, errChannel) {
		lines = append(lines, "Give the channel names that the files use with --channel. If the file is a catalog, "+
			"add --catalog.")
	}
	return errors.New(strings.Join(lines, "\n"))
}

// looseFiles is a [dataset.Source] of files that no catalog lists, with what the flags say of them.
type looseFiles struct {
	dataset.Source // nil: only a study calls Digest

	reading           sigfile.Options
	names, attributes []string
}

// catalogs returns the catalogs at paths or, if they are not tables, one that lists them.
func (f looseFiles) catalogs(t *trained.Model, paths []string, tables bool) (all []*dataset.Catalog, err error) {
	switch channels := t.Framing.Channels; {
	case tables && (f.reading.Rate > 0 || f.reading.Time != "" || f.reading.Encoding != "" || f.names != nil || f.attributes != nil):
		return nil, usageError{errors.New("--rate, --time-column, --encoding, --channel and --attr apply only to " +
			"signal files; for a catalog or feature table, add a column instead")}
	case tables:
		for _, path := range paths {
			c, err := dataset.ReadCatalog(path)
			if err != nil {
				return nil, err
			}
			for i := 0; len(paths) > 1 && i < len(c.Recordings); i++ {
				c.Recordings[i].ID = path + ": " + c.Recordings[i].ID
			}
			all = append(all, c)
		}
		return all, nil
	case f.names != nil && len(f.names) != len(channels):
		return nil, usageError{fmt.Errorf("--channel needs a name for each of the model's channels: %s", strings.Join(channels, ", "))}
	}
	attr := map[string]string{}
	for _, pair := range f.attributes {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "rate" {
			return nil, usageError{fmt.Errorf("--attr %s: expected NAME=VALUE, as in rpm=1750; for the sampling "+
				"rate, use --rate", pair)}
		}
		attr[name] = value
	}
	c := &dataset.Catalog{Source: f}
	for _, path := range paths {
		c.Recordings = append(c.Recordings, dataset.Recording{ID: path, Attr: attr})
	}
	return []*dataset.Catalog{c}, nil
}

func (f looseFiles) Load(_ context.Context, r dataset.Recording, channels []string) ([]dataset.Signal, []dataset.Input, error) {
	names := channels
	if f.names != nil {
		names = f.names
	}
	signals, err := readByOwnNames(f.reading, r.ID, names)
	if err != nil {
		return nil, nil, err
	}
	for c := range signals {
		signals[c].Name = channels[c]
	}
	return signals, nil, nil
}

var errChannel = errors.New("the file has no channel")

// readByOwnNames reads channels that the file names as given, or as init would match them.
func readByOwnNames(o sigfile.Options, path string, channels []string) ([]dataset.Signal, error) {
	signals, err := o.ReadChannels(path, channels...)
	if err == nil {
		return signals, nil
	}
	d, unreadable := o.Describe(path)
	if unreadable != nil {
		return nil, err
	}
	held := lists.Map(d.Channels, func(c sigfile.Channel) string { return c.Name })
	if d.Guess != "" && o.Time == "" { // the model refuses the rate, unless the guess is right
		o.Rate = cmp.Or(o.Rate, d.GuessRate)
		if errors.Is(err, sigfile.ErrNumbering) {
			return o.ReadChannels(path, channels...)
		}
		o.Time, held = d.Guess, held[1:]
	}
	own := lists.Map(channels, func(channel string) string { return draft.OwnName(channel, held) })
	for c, name := range own {
		// The only channel that can be read may not be the signal.
		if !slices.Contains(held, name) || len(held) == 1 && len(d.Skipped) > 0 {
			has := append([]string{fmt.Sprintf("%.200q", strings.Join(held, ", "))}, d.Notes...)
			return nil, fmt.Errorf("%s: %w %q; it has %s", path, errChannel, channels[c], strings.Join(has, "; "))
		}
	}
	return o.ReadChannels(path, own...)
}
