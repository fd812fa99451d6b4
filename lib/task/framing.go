package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dataset/sigfile"
	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// A Framing turns a recording into windows.
type Framing struct {
	Channels   []string `toml:"channels,omitempty" json:"channels"`
	Rate       float64  `toml:"rate,omitempty" json:"rate"`     // to resample to; 0 keeps each channel's own
	Window     int      `toml:"window,omitempty" json:"window"` // 0 uses the whole recording
	Overlap    float64  `toml:"overlap,omitempty" json:"overlap"`
	MaxWindows int      `toml:"max_windows,omitempty" json:"max_windows"`
}

// Validate rejects settings that are out of range.
func (f Framing) Validate() error {
	switch {
	case f.Window < 0 || f.MaxWindows < 0:
		return errors.New("window and max_windows must be at least 1")
	case !(f.Overlap >= 0 && f.Overlap < 1):
		return errors.New("overlap is a fraction of the window, and must be at least 0 and below 1")
	case f.Window == 0 && (f.Overlap > 0 || f.MaxWindows > 0):
		return errors.New("overlap and max_windows need window to be set")
	case !(f.Rate >= 0) || math.IsInf(f.Rate, 0):
		return errors.New("rate must be a positive number of Hz")
	case len(f.Channels) == 0 && (f.Window > 0 || f.Rate > 0):
		return errors.New("window and rate need channels to be set; `faultlab inspect FILE` lists the channels of a file")
	}
	return lists.Unique("channel", f.Channels)
}

// Prepare checks and resamples the channels of a recording. It returns the
// number of samples that can be cut into windows.
func (f Framing) Prepare(signals []dataset.Signal) (ready []dataset.Signal, length int, err error) {
	ready = slices.Clone(signals)
	for c, s := range ready {
		ready[c], err = f.resample(s)
		if err != nil {
			return nil, 0, fmt.Errorf("channel %s: %w", s.Name, err)
		}
		if f.Window == 0 {
			continue
		}
		s = ready[c]
		switch {
		case s.Image != nil:
			return nil, 0, errors.New("an image cannot be cut into windows; remove the setting window")
		case len(s.Samples) < f.Window:
			return nil, 0, fmt.Errorf("channel %s has %d samples, which is shorter than a window of %d",
				s.Name, len(s.Samples), f.Window)
		case !SameRate(s.Rate, ready[0].Rate):
			return nil, 0, fmt.Errorf("channel %s is at %s and %s at %s; set rate in [data] to resample both",
				ready[0].Name, Hertz(ready[0].Rate), s.Name, Hertz(s.Rate))
		case c == 0 || len(s.Samples) < length:
			length = len(s.Samples)
		}
	}
	return ready, length, nil
}

func (f Framing) resample(s dataset.Signal) (_ dataset.Signal, err error) {
	if at := vec.Inside(s.Samples, -math.MaxFloat64, math.MaxFloat64); at < len(s.Samples) {
		return s, fmt.Errorf("sample %d is %v; repair the file, or remove it from the catalog", at+1, s.Samples[at])
	}
	switch {
	case s.Image != nil:
	case len(s.Samples) == 0:
		err = errors.New("it has no samples")
	case f.Rate == 0 || f.Rate == s.Rate:
	case s.Rate == 0:
		err = fmt.Errorf("its rate is unknown, so it cannot be resampled to %s; "+
			"give the rate in the catalog's rate column", Hertz(f.Rate))
	case float64(len(s.Samples))*f.Rate/s.Rate > MaxValues:
		err = fmt.Errorf("at %s it would exceed the limit of %d samples", Hertz(f.Rate), MaxValues)
	default:
		s.Samples, err = dsp.Resample(s.Samples, s.Rate, f.Rate)
		s.Rate = f.Rate
	}
	return s, err
}

// step returns the distance between the starts of windows.
func (f Framing) step() int { return max(1, int(math.Round(float64(f.Window)*(1-f.Overlap)))) }

// Count returns the number of windows in a prepared recording.
func (f Framing) Count(length int) int {
	n := (length-f.Window)/f.step() + 1
	if f.MaxWindows > 0 {
		return min(n, f.MaxWindows)
	}
	return n
}

// Starts returns where the windows of a prepared recording begin.
func (f Framing) Starts(length int) []int {
	starts := make([]int, f.Count(length))
	for i := range starts {
		starts[i] = i * f.step()
	}
	return starts
}

// cut returns the window that begins at start.
func (f Framing) cut(signals []dataset.Signal, start int) []dataset.Signal {
	if f.Window == 0 {
		return signals
	}
	window := slices.Clone(signals)
	for c := range window {
		window[c].Samples = slices.Clip(window[c].Samples[start : start+f.Window])
	}
	return window
}

// SameRate reports whether two rates agree to within what a rounded time column allows.
func SameRate(a, b float64) bool { return math.Abs(a-b) <= sigfile.RateTolerance*max(a, b) }

// Hertz writes a rate for a message.
func Hertz(rate float64) string {
	if rate == 0 {
		return "an unknown rate"
	}
	return fmt.Sprintf("%.8g Hz", rate)
}

// SizeOf counts a signal's samples, or its pixels.
func SizeOf(s dataset.Signal) int {
	if s.Image != nil {
		return s.Image.Bounds().Dx() * s.Image.Bounds().Dy()
	}
	return len(s.Samples)
}

// Validate rejects a framing that is out of range.
func (s Spec) Validate() error {
	switch {
	case s.Seconds != 0 && s.Window != 0:
		return errors.New("set either window or window_seconds, not both")
	case !(s.Seconds >= 0 && s.Seconds <= 1e6):
		return errors.New("window_seconds must be above 0, and at most a million")
	case s.Seconds > 0:
		s.Window = 1
	}
	return cmp.Or(lists.Map(s.framings(), Framing.Validate)...)
}

// inSamples turns a length in seconds into a window. Without a rate to resample
// to, all recordings must have one rate, so it takes that of the first.
func (s *source) inSamples(ctx context.Context) error {
	if s.spec.Seconds == 0 {
		return nil
	}
	rate := s.spec.Rate
	if rate == 0 {
		one := func(int, float64) int { return 1 }
		signals, _, err := s.catalog.LoadStart(ctx, s.catalog.Recordings[0], s.spec.Channels[:1], one, nil)
		if err != nil {
			return err
		}
		rate = signals[0].Rate
	}
	window := math.Round(s.spec.Seconds * rate)
	if window < 1 || window > MaxValues {
		return fmt.Errorf("window_seconds is %v, which gives too few or too many samples at %s",
			s.spec.Seconds, Hertz(rate))
	}
	s.spec.Window, s.spec.Seconds = int(window), 0
	return nil
}

// framings lists the spec's framing at each of its overlaps.
func (s Spec) framings() []Framing {
	all := []Framing{s.Framing}
	for _, overlap := range s.Overlaps {
		s.Overlap = overlap
		all = append(all, s.Framing)
	}
	return all
}

// starts returns where the windows of every framing begin.
func (s Spec) starts(length int) []int {
	return lists.Distinct(slices.Concat(lists.Map(s.framings(), func(f Framing) []int { return f.Starts(length) })...))
}

// count returns the number of starts, or more.
func (s Spec) count(length int) (n int) {
	for _, f := range s.framings() {
		n += f.Count(length)
	}
	return n
}

// A recording of more than longRecording samples, over all its channels, is read
// only as far as its windows reach, but for at least auditedSamples.
const (
	longRecording  = 1 << 24
	auditedSamples = 1 << 22
)

// reach returns the end of the last window that max_windows allows, or 0 if there is no such end.
func (s Spec) reach() (end int) {
	if s.MaxWindows == 0 || s.MaxWindows > MaxWindows || s.Window > MaxValues {
		return 0
	}
	for _, f := range s.framings() {
		end = max(end, (f.MaxWindows-1)*f.step()+f.Window)
	}
	return end
}

// keep returns how many samples to read from a channel. One that is resampled is
// read whole, since every new sample depends on the mean of all.
func (s Spec) keep(length int, rate float64) int {
	if s.reach() == 0 || length*len(s.Channels) <= longRecording || s.Rate != 0 && s.Rate != rate {
		return length
	}
	return max(s.reach(), auditedSamples/len(s.Channels))
}

// Signals returns the whole recording that row i is part of: the task's channels, resampled as its spec says.
func (t *Task) Signals(ctx context.Context, i int) ([]dataset.Signal, error) {
	if i < 0 || i >= t.Len() {
		return nil, cmp.Or(t.err, fmt.Errorf("there is no row %d; the task has %d rows", i, t.Len()))
	}
	signals, _, err := t.source.catalog.Source.Load(ctx, t.Recording(t.Row(i)), t.source.spec.Channels)
	if err != nil {
		return nil, err
	}
	signals, _, err = t.source.spec.Prepare(signals)
	return signals, err
}

// Window returns row i as a feature set sees it.
func (t *Task) Window(ctx context.Context, i int) (feature.Window, error) {
	signals, err := t.Signals(ctx, i)
	if err != nil {
		return feature.Window{}, err
	}
	spec, row := t.source.spec, t.Row(i)
	attr, _ := Blind(t.Recording(row).Attr, spec.Label, spec.Unit) // the caller keeps it
	return feature.Window{Channels: spec.cut(signals, row.Start), Attr: t.Recording(row).Numbers.AddTo(attr)}, nil
}
