package feature

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/cmplx"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/param"
)

// PSD is Welch's power spectral density of each channel, with MATLAB's hanning
// window, half overlap and no detrending.
type PSD struct {
	MaxHz float64 `json:"max_hz"` // keeps the bins up to this frequency; 0 keeps all
	DB    *bool   `json:"db"`     // 10 log10 of the density
	// Segment is the number of samples per segment. If it is 0, it is one eighth of the smallest power of two that
	// is at least the length of the signal.
	Segment int `json:"segment"`
}

// Defaults returns the values that are used for fields that are left zero.
func (PSD) Defaults() any { return PSD{DB: new(true)} }

// Validate checks the ranges of the settings.
func (p PSD) Validate() error {
	if p.Segment < 0 || p.Segment == 1 {
		return fmt.Errorf("segment is %d; it must be at least 2, or 0 to choose it from the length "+
			"of the signal", p.Segment)
	}
	return checkMaxHz(p.MaxHz)
}

func (p PSD) segment(samples int) int {
	if p.Segment > 0 {
		return p.Segment
	}
	return max(2, 1<<bits.Len(uint(max(samples, 1)-1))/8)
}

// Names returns "CHANNEL.psd.K" for each bin K, which is at K·rate/segment Hz.
func (p PSD) Names(w Window) []string {
	return binNames(w, "psd", p.MaxHz, func(samples int) int { return min(samples, p.segment(samples)) })
}

// Extract appends the density of each channel to dst. Where the rate is unknown
// it is taken as 1.
func (p PSD) Extract(dst []float64, w Window) ([]float64, error) {
	p = param.Filled(p)
	if err := p.Validate(); err != nil {
		return dst, err
	}
	return eachSpectrum(dst, w, p.MaxHz, p.segment, func(c dataset.Signal, n, bins int) []float64 {
		rate := c.Rate
		if rate == 0 {
			rate = 1
		}
		psd := dsp.Welch(c.Samples, dsp.InteriorHann(n), n-n/2, rate)[:bins]
		if *p.DB {
			decibels(psd, 10)
		}
		return psd
	})
}

// FFT is the one-sided amplitude spectrum of each channel, from one transform
// with no window and no padding.
type FFT struct {
	MaxHz float64 `json:"max_hz"` // keeps the bins up to this frequency; 0 keeps all
	DB    *bool   `json:"db"`     // 20 log10 of the amplitude
}

// Defaults returns the values that are used for fields that are left zero.
func (FFT) Defaults() any { return FFT{DB: new(true)} }

// Validate checks the ranges of the settings.
func (f FFT) Validate() error {
	return checkMaxHz(f.MaxHz)
}

func (FFT) segment(samples int) int { return max(samples, 1) }

// Names returns "CHANNEL.fft.K" for each bin K, which is at K·rate/samples Hz.
func (f FFT) Names(w Window) []string { return binNames(w, "fft", f.MaxHz, f.segment) }

// Extract appends the amplitudes of each channel to dst.
func (f FFT) Extract(dst []float64, w Window) ([]float64, error) {
	f = param.Filled(f)
	if err := f.Validate(); err != nil {
		return dst, err
	}
	return eachSpectrum(dst, w, f.MaxHz, f.segment, func(c dataset.Signal, n, bins int) []float64 {
		amplitudes := make([]float64, bins)
		for k, coeff := range dsp.FFT(nil, c.Samples)[:bins] {
			amplitudes[k] = dsp.Sides(k, n) * cmplx.Abs(coeff) / float64(n)
		}
		if *f.DB {
			decibels(amplitudes, 20)
		}
		return amplitudes
	})
}

func checkMaxHz(hz float64) error {
	if !(hz >= 0) {
		return fmt.Errorf("max_hz is %v; it must be positive, or 0 for every bin", hz)
	}
	return nil
}

// binCount returns how many bins of a spectrum of n samples lie at or below maxHz.
func binCount(n int, rate, maxHz float64) int {
	if maxHz == 0 || 2*maxHz >= rate {
		return n/2 + 1
	}
	return int(maxHz*float64(n)/rate+1e-9) + 1 // a bin at maxHz is not lost to rounding
}

func binNames(w Window, kind string, maxHz float64, segment func(samples int) int) []string {
	var names []string
	for _, c := range w.Channels {
		for k := range binCount(segment(len(c.Samples)), c.Rate, maxHz) {
			names = append(names, c.Name+"."+kind+"."+strconv.Itoa(k))
		}
	}
	return names
}

// eachSpectrum appends, for each channel, the first bins of its spectrum over segments of n samples.
func eachSpectrum(dst []float64, w Window, maxHz float64, segment func(samples int) int,
	spectrum func(c dataset.Signal, n, bins int) []float64,
) ([]float64, error) {
	if len(w.Channels) == 0 {
		return dst, errors.New("a spectrum needs channels, but the data has none")
	}
	for _, c := range w.Channels {
		n := segment(len(c.Samples))
		switch {
		case len(c.Samples) < n:
			return dst, fmt.Errorf("channel %s has %d samples, but its spectrum needs %d", c.Name, len(c.Samples), n)
		case maxHz > 0 && c.Rate == 0:
			return dst, fmt.Errorf("max_hz needs the rate of channel %s: give the catalog a rate column", c.Name)
		case 2*maxHz > c.Rate:
			return dst, fmt.Errorf("max_hz is %g, but channel %s at %g Hz has no frequencies above %g Hz",
				maxHz, c.Name, c.Rate, c.Rate/2)
		}
		dst = append(dst, spectrum(c, n, binCount(n, c.Rate, maxHz))...)
	}
	return dst, nil
}

// decibels replaces each value by perDecade times its logarithm, and at least
// -300, so that a dead sensor gives finite features.
func decibels(x []float64, perDecade float64) {
	for i, v := range x {
		x[i] = max(-300, perDecade*math.Log10(v))
	}
}
