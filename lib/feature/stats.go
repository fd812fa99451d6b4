package feature

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// Stats is a chosen list of basic statistics of each channel.
type Stats struct {
	// Use lists any of mean, median, min, max, range, std, rms, peak, crest, shape,
	// energy, power, skewness and kurtosis, as [Summary] defines them.
	Use []string `json:"use"`
}

var statistics = map[string]func(s Summary, x []float64) float64{
	"mean":     func(s Summary, _ []float64) float64 { return s.Mean },
	"median":   func(_ Summary, x []float64) float64 { return dsp.Median(x) },
	"min":      func(s Summary, _ []float64) float64 { return s.Min },
	"max":      func(s Summary, _ []float64) float64 { return s.Max },
	"std":      func(s Summary, _ []float64) float64 { return math.Sqrt(s.Variance) },
	"rms":      func(s Summary, _ []float64) float64 { return s.RMS },
	"peak":     func(s Summary, _ []float64) float64 { return s.Peak },
	"range":    func(s Summary, _ []float64) float64 { return s.Max - s.Min },
	"crest":    func(s Summary, _ []float64) float64 { return s.Crest() },
	"shape":    func(s Summary, _ []float64) float64 { return s.Shape() },
	"energy":   func(s Summary, _ []float64) float64 { return s.Energy },
	"power":    func(s Summary, x []float64) float64 { return s.Energy / float64(len(x)) },
	"skewness": func(s Summary, _ []float64) float64 { return s.Skewness },
	"kurtosis": func(s Summary, _ []float64) float64 { return s.Kurtosis },
}

// Defaults returns the values that are used for fields that are left zero.
func (Stats) Defaults() any {
	return Stats{Use: []string{"mean", "rms", "skewness", "kurtosis"}}
}

// use avoids the cost of param.Filled, which would show on the short spans of a [Board].
func (s Stats) use() []string {
	if s.Use == nil {
		return s.Defaults().(Stats).Use
	}
	return s.Use
}

// Validate checks that Use lists known statistics, each once.
func (s Stats) Validate() error {
	use := s.use()
	if len(use) == 0 {
		return errors.New("use must list at least one statistic")
	}
	for i, name := range use {
		if statistics[name] == nil {
			return lists.Unknown("statistic", name, slices.Sorted(maps.Keys(statistics)))
		}
		if slices.Contains(use[:i], name) {
			return fmt.Errorf("use lists %s twice", name)
		}
	}
	return nil
}

// Names returns "CHANNEL.STATISTIC" for each channel, in the order of Use.
func (s Stats) Names(w Window) []string { return ChannelNames(w, s.use()...) }

// Extract appends the statistics of each channel to dst.
func (s Stats) Extract(dst []float64, w Window) ([]float64, error) {
	if err := s.Validate(); err != nil {
		return dst, err
	}
	use := s.use()
	return eachChannel(dst, w, func(dst, x []float64) []float64 {
		summary := Summarize(x)
		for _, name := range use {
			dst = append(dst, statistics[name](summary, x))
		}
		return dst
	})
}

// eachChannel appends the features of each channel's samples to dst.
func eachChannel(dst []float64, w Window, extract func(dst, x []float64) []float64) ([]float64, error) {
	if len(w.Channels) == 0 {
		return dst, errors.New("this feature set needs channels, but the data has none")
	}
	for _, c := range w.Channels {
		if len(c.Samples) == 0 {
			return dst, fmt.Errorf("channel %s has no samples", c.Name)
		}
		dst = extract(dst, c.Samples)
	}
	return dst, nil
}
