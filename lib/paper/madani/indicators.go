package madani

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/wavelet"
)

// indicators are the statistics of Madani et al. (2009), in their order.
var indicators = []string{"energy", "peak", "crest", "power", "rms", "shape", "kurtosis"}

// Indicators is the energy, peak, crest factor, power, RMS, shape factor and
// kurtosis of each channel's wavelet details at one level.
type Indicators struct {
	Wavelet string `json:"wavelet"`
	// Level chooses the details, which contain roughly the band from rate/2^(Level+1) to rate/2^Level. Level 0
	// takes the samples themselves.
	Level *int `json:"level"`
	Count int  `json:"count"` // keeps this many of the seven, from the first
	// Log gives base-10 logarithms, so that mild faults stay distinct next to severe ones. Silence gives -30.
	Log bool `json:"log"`
}

// Defaults returns the values that are used for fields that are left zero.
func (Indicators) Defaults() any {
	return Indicators{Wavelet: "sym7", Level: new(3), Count: len(indicators)}
}

// Validate checks the settings.
func (in Indicators) Validate() error {
	in = param.Filled(in)
	_, err := wavelet.Named(in.Wavelet)
	return errors.Join(err, param.Within("level", *in.Level, 0, 20), param.Within("count", in.Count, 1, len(indicators)))
}

// Names returns "CHANNEL.d3.energy" and so on, where 3 is the level.
func (in Indicators) Names(w feature.Window) []string {
	in = param.Filled(in)
	var names []string
	for _, name := range indicators[:in.Count] {
		names = append(names, fmt.Sprintf("d%d.%s", *in.Level, name))
	}
	return feature.ChannelNames(w, names...)
}

// Extract appends the indicators of each channel to dst.
func (in Indicators) Extract(dst []float64, w feature.Window) ([]float64, error) {
	in = param.Filled(in)
	if err := in.Validate(); err != nil {
		return dst, err
	}
	filters, _ := wavelet.Named(in.Wavelet) // Validate has checked the name
	details := feature.Window{Channels: slices.Clone(w.Channels)}
	for i, c := range w.Channels {
		if *in.Level == 0 || len(c.Samples) == 0 {
			continue
		}
		levels, err := filters.Details(c.Samples, *in.Level)
		if err != nil {
			return dst, fmt.Errorf("channel %s: %w", c.Name, err)
		}
		details.Channels[i].Samples = levels[*in.Level-1]
	}
	start := len(dst)
	dst, err := feature.Stats{Use: indicators[:in.Count]}.Extract(dst, details)
	for i := start; in.Log && i < len(dst); i++ {
		dst[i] = math.Log10(max(dst[i], 1e-30))
	}
	return dst, err
}
