package feature

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Steps change a signal before its features are taken. They are applied to each channel
// in the order of their fields. The zero value does nothing.
type Steps struct {
	// SNR adds white Gaussian noise, this many dB below the variance of the whole recording.
	SNR *float64 `json:"snr,omitempty"`
	// NoiseOn is "all" (the default) or "test". With "test", a study trains without the noise.
	NoiseOn string `json:"noise_on,omitempty"`
	// Band keeps the frequencies from the first to the second, in Hz: see [dsp.BandPass].
	Band []float64 `json:"band,omitempty"`
	// Scale is "recording" or "window": the part that is scaled to mean 0 and standard deviation 1. The default is
	// "none".
	Scale string `json:"scale,omitempty"`

	Seed uint64 `json:"-"` // of the noise, with the recording's ID and the channel's name; a study sets it
}

// Validate checks the settings.
func (s Steps) Validate() error {
	switch {
	case s.SNR != nil && !(math.Abs(*s.SNR) <= 200):
		return fmt.Errorf("snr is %v; it must be from -200 to 200 dB", *s.SNR)
	case !slices.Contains([]string{"", "all", "test"}, s.NoiseOn):
		return fmt.Errorf("noise_on is %q; choose all or test", s.NoiseOn)
	case s.NoiseOn != "" && s.SNR == nil:
		return errors.New("noise_on needs snr")
	case len(s.Band) > 0 && (len(s.Band) != 2 || !(s.Band[0] >= 0 && s.Band[0] < s.Band[1])):
		return fmt.Errorf("band is %v; it must be a lower and a higher frequency in Hz, as in [500, 4000]", s.Band)
	case !slices.Contains([]string{"", "none", "recording", "window"}, s.Scale):
		return fmt.Errorf("scale is %q; choose none, recording or window", s.Scale)
	}
	return nil
}

// IsZero reports whether the steps do nothing.
func (s Steps) IsZero() bool { return !s.onRecording() && s.Scale != "window" }

func (s Steps) onRecording() bool { return s.SNR != nil || len(s.Band) > 0 || s.Scale == "recording" }

// Quiet returns the steps without their noise.
func (s Steps) Quiet() Steps { return Steps{Band: s.Band, Scale: s.Scale} }

// Recording applies the steps that take a whole recording.
func (s Steps) Recording(signals []dataset.Signal, id string) ([]dataset.Signal, error) {
	if s.IsZero() {
		return signals, nil
	}
	if len(signals) == 0 || slices.ContainsFunc(signals, func(c dataset.Signal) bool { return len(c.Samples) == 0 }) {
		return nil, errors.New("steps apply only to channels of samples, not to a table or an image")
	}
	signals = slices.Clone(signals)
	for i, c := range signals {
		if s.SNR != nil {
			rng, level := param.Rand(s.Seed, "noise", id, c.Name), math.Sqrt(Summarize(c.Samples).Variance/exact.Pow(10, *s.SNR/10))
			c.Samples = lists.Map(c.Samples, func(v float64) float64 { return v + float64(level*rng.NormFloat64()) })
		}
		if len(s.Band) > 0 {
			if s.Band[1] > c.Rate/2 {
				return nil, fmt.Errorf("the band reaches %g Hz, which needs a known rate of at least twice that; "+
					"channel %s has a rate of %g Hz", s.Band[1], c.Name, c.Rate)
			}
			c.Samples = dsp.BandPass(c.Samples, c.Rate, s.Band[0], s.Band[1])
		}
		if s.Scale == "recording" {
			c.Samples = standardise(c.Samples)
		}
		signals[i] = c
	}
	return signals, nil
}

// Window applies the steps that take one window.
func (s Steps) Window(signals []dataset.Signal) []dataset.Signal {
	if s.Scale != "window" {
		return signals
	}
	return lists.Map(signals, func(c dataset.Signal) dataset.Signal {
		c.Samples = standardise(c.Samples)
		return c
	})
}

func standardise(x []float64) []float64 {
	summary := Summarize(x)
	return lists.Map(x, func(v float64) float64 { return ratio(v-summary.Mean, math.Sqrt(summary.Variance)) })
}
