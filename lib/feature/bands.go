package feature

import (
	"errors"
	"fmt"
	"math"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Bands is the area above the noise floor in some bands of each channel's spectrum.
type Bands struct {
	Hz    [][]float64 `json:"hz"`    // the lower and upper edge of each band
	Frame int         `json:"frame"` // samples in each FFT
	Floor int         `json:"floor"` // the floor is the median of the bins within this distance
}

// Defaults returns the values that are used for fields that are left zero.
func (Bands) Defaults() any { return Bands{Frame: 256, Floor: 16} }

// Validate checks the settings.
func (b Bands) Validate() error { return param.Filled(b).check() }

func (b Bands) check() error {
	if len(b.Hz) == 0 {
		return errors.New("hz must list at least one band")
	}
	for _, band := range b.Hz {
		if len(band) != 2 || !(0 <= band[0] && band[0] < band[1]) {
			return fmt.Errorf("the band %v must be a lower frequency followed by a higher one", band)
		}
	}
	if b.Frame < 4 || b.Floor < 1 {
		return fmt.Errorf("frame and floor are %d and %d; they must be at least 4 and 1", b.Frame, b.Floor)
	}
	return nil
}

// Spectrum returns the root of the mean power spectral density of the signal's
// Hann-windowed frames, which do not overlap. Bin k is at k·Rate/Frame Hz.
func (b Bands) Spectrum(s dataset.Signal) ([]float64, error) { return param.Filled(b).spectrum(s) }

func (b Bands) spectrum(s dataset.Signal) ([]float64, error) {
	if err := b.check(); err != nil {
		return nil, err
	}
	if !(s.Rate > 0) || len(s.Samples) < b.Frame {
		return nil, fmt.Errorf("channel %s has %d samples at %v Hz; bands need a known rate, and at least one frame "+
			"of %d samples",
			s.Name, len(s.Samples), s.Rate, b.Frame)
	}
	spectrum := dsp.Welch(s.Samples, dsp.PeriodicHann(b.Frame), b.Frame, s.Rate)
	for k, power := range spectrum {
		spectrum[k] = math.Sqrt(power)
	}
	return spectrum, nil
}

// Names returns "CHANNEL.band1" and so on.
func (b Bands) Names(w Window) []string {
	names := make([]string, len(b.Hz))
	for i := range names {
		names[i] = fmt.Sprint("band", i+1)
	}
	return ChannelNames(w, names...)
}

// Extract appends the areas of each channel to dst.
func (b Bands) Extract(dst []float64, w Window) ([]float64, error) {
	b = param.Filled(b)
	for _, c := range w.Channels {
		spectrum, err := b.spectrum(c)
		if err != nil {
			return dst, err
		}
		flat := dsp.RemoveFloor(spectrum, b.Floor)
		for _, band := range b.Hz {
			if band[0] >= c.Rate/2 {
				return dst, fmt.Errorf("the band %v is above the frequency range of channel %s, which ends at %v Hz",
					band, c.Name, c.Rate/2)
			}
			dst = append(dst, dsp.BandArea(flat, c.Rate/float64(b.Frame), band[0], band[1]))
		}
	}
	return dst, nil
}
