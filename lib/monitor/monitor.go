// Package monitor diagnoses many recordings at once, and follows each measuring point over time.
package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/work"
)

// A Recording is the channels that were recorded together, not yet read.
type Recording struct {
	File string // recordings of one file are taken to be of one machine at one time
	Load func(context.Context) ([]Channel, error)
}

// A Channel is a signal, with the place and the machine that it comes from.
type Channel struct {
	dataset.Signal
	Point  string         // names the place of the sensor, in every recording
	RPM    float64        // as stated
	Orders bearing.Orders // zero where the bearing is unknown
}

// Failed is the verdict on a channel that could not be read or analysed.
const Failed = "error"

// A Finding is the diagnosis of one channel of one recording.
type Finding struct {
	Verdict string `json:"verdict"`
	Reason  string `json:"reason"`
	File    string `json:"file"`
	Channel string `json:"channel"`
	Point   string `json:"point"`
	// Nearest is the point at which the fault is loudest, where several hear it.
	Nearest    string         `json:"nearest,omitempty"`
	FirstAlarm bool           `json:"first_alarm"` // no earlier finding of its point names a fault
	Rate       float64        `json:"rate"`
	Notes      []string       `json:"notes,omitempty"`
	Orders     bearing.Orders `json:"orders"`
	// Analysis keeps its spectra only where there is one file.
	bearing.Analysis
}

// Alarm reports whether f names a fault.
func (f Finding) Alarm() bool { return slices.Contains(bearing.Faults, f.Verdict) }

// A Baseline says what the recordings are compared with. Its zero value compares them with nothing.
type Baseline struct {
	Recordings []Recording // earlier ones, of sound bearings
	First      int         // or so many of the first files
}

// Diagnose returns a finding for each channel of the recordings, which are in the order of time.
// It works in parallel, and holds the samples of one recording per core. A recording that
// cannot be diagnosed gives a finding of Failed, but such a baseline is an error.
func Diagnose(ctx context.Context, recordings []Recording, baseline Baseline) ([]Finding, error) {
	earlier, err := analyzeBaseline(ctx, slices.Concat(baseline.Recordings, firstFiles(recordings, baseline.First)))
	if err != nil {
		return nil, err
	}
	oneFile := !slices.ContainsFunc(recordings, func(r Recording) bool { return r.File != recordings[0].File })
	found := make([][]Finding, len(recordings))
	err = work.Each(ctx, "diagnosing", len(recordings), func(i int) error {
		channels, err := recordings[i].Load(ctx)
		if err != nil {
			found[i] = []Finding{{Verdict: Failed, Reason: err.Error(), File: recordings[i].File}}
		}
		for _, c := range channels {
			f := c.diagnose(earlier)
			f.File = recordings[i].File
			if !oneFile {
				f.Analysis = f.Brief()
			}
			found[i] = append(found[i], f)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	findings := slices.Concat(found...)
	for _, together := range lists.Gather(len(findings), func(i int) string { return findings[i].File }) {
		nameNearest(findings, together)
	}
	alarmed := map[string]bool{}
	for i, f := range findings {
		findings[i].FirstAlarm = f.Alarm() && !alarmed[f.Point]
		alarmed[f.Point] = alarmed[f.Point] || f.Alarm()
	}
	return findings, nil
}

// firstFiles returns the recordings of the first n files.
func firstFiles(recordings []Recording, n int) []Recording {
	files := lists.GroupBy(recordings, func(r Recording) string { return r.File })
	return slices.Concat(files[:min(n, len(files))]...)
}

func (c Channel) analyze() (bearing.Analysis, error) {
	switch {
	case c.Image != nil:
		return bearing.Analysis{}, errors.New("it is an image, not a signal")
	case c.Uneven != nil:
		return bearing.Analysis{}, c.Uneven
	case c.Length > bearing.MaxSamples:
		return bearing.Analysis{}, fmt.Errorf("it has %d samples, and the limit is %d: take a part of it at a steady speed",
			c.Length, bearing.MaxSamples)
	case c.Rate == 0:
		return bearing.Analysis{}, errors.New("the file does not state its sampling rate: give --rate, or a column rate in a catalog")
	case c.Orders == bearing.Orders{}:
		return bearing.DefaultMethod().Survey(c.Samples, c.Rate, c.RPM)
	}
	return bearing.DefaultMethod().Analyze(c.Samples, c.Rate, c.RPM, c.Orders)
}

func (c Channel) diagnose(baseline map[string][]bearing.Analysis) Finding {
	f := Finding{Channel: c.Name, Point: c.Point, Rate: c.Rate, Notes: c.Notes, Orders: c.Orders}
	if c.RPM == 0 {
		f.Verdict, f.Reason = bearing.Stopped, "the stated speed is 0"
		return f
	}
	var err error
	f.Analysis, err = c.analyze()
	if err == nil && len(baseline) > 0 && baseline[c.Point] == nil {
		err = fmt.Errorf("the baseline has no recording of the point %q", c.Point)
	}
	if err != nil {
		f.Verdict, f.Reason = Failed, err.Error()
		return f
	}
	f.Verdict, f.Reason = f.Analysis.Verdict(baseline[c.Point]...)
	return f
}

// analyzeBaseline returns the analyses of each point.
func analyzeBaseline(ctx context.Context, recordings []Recording) (map[string][]bearing.Analysis, error) {
	files := len(lists.Keys(recordings, func(r Recording) string { return r.File }))
	if files > bearing.MaxBaseline {
		return nil, fmt.Errorf("the baseline has %d files, and the limit is %d: a few are enough", files, bearing.MaxBaseline)
	}
	found := make([][]Finding, len(recordings))
	err := work.Each(ctx, "baseline", len(recordings), func(i int) error {
		channels, err := recordings[i].Load(ctx)
		if err != nil {
			return fmt.Errorf("the baseline: %w", err)
		}
		for _, c := range channels {
			f := c.diagnose(nil)
			if f.Verdict == Failed || f.Verdict == bearing.Stopped {
				return fmt.Errorf("%s, channel %s, cannot be a baseline: %s", recordings[i].File, c.Name, f.Reason)
			}
			found[i] = append(found[i], f)
		}
		return nil
	})
	byPoint := map[string][]bearing.Analysis{}
	for _, f := range slices.Concat(found...) {
		byPoint[f.Point] = append(byPoint[f.Point], f.Analysis)
	}
	return byPoint, err
}

// fartherBy is the dB by which a fault must be quieter at a sensor for it to be another bearing's.
const fartherBy = 6

// nameNearest compares the findings of one file, at the given places. Where several hear
// a fault that one of them names, it names the loudest, and takes the blame from those far quieter.
func nameNearest(findings []Finding, together []int) {
	before := lists.Pick(findings, together)
	alarms := lists.Filter(before, Finding.Alarm)
	slices.SortStableFunc(alarms, func(p, q Finding) int {
		return cmp.Compare(q.Of(q.Verdict).Amplitude, p.Of(p.Verdict).Amplitude)
	})
	for n, i := range together {
		at := slices.IndexFunc(alarms, before[n].hears)
		if at < 0 {
			continue
		}
		loudest, f := alarms[at], &findings[i]
		own, most := f.Of(loudest.Verdict).Amplitude, loudest.Of(loudest.Verdict).Amplitude
		quieter := 20 * math.Log10(most/max(own, most/1e5))
		hearers := lists.Filter(before, func(other Finding) bool { return other.hears(loudest) })
		if len(hearers) < 2 || !f.Alarm() && quieter < fartherBy {
			continue
		}
		f.Nearest = loudest.Point
		if quieter >= fartherBy {
			f.Verdict = bearing.Inconclusive
			f.Reason = fmt.Sprintf("this sensor picks up a fault (%s) that is %.0f dB louder at %s, the nearest sensor",
				loudest.Verdict, quieter, f.Nearest)
		}
	}
}

// hears reports whether f has the comb for which another finding raises its alarm, and names no other fault.
func (f Finding) hears(alarm Finding) bool {
	if len(f.Evidence) == 0 || f.Verdict != alarm.Verdict && f.Verdict != bearing.Inconclusive {
		return false
	}
	e := f.Of(alarm.Verdict)
	return e.Score >= bearing.Weak && math.Abs(e.Found/alarm.Of(alarm.Verdict).Found-1) <= 0.005
}
