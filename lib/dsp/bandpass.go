package dsp

import (
	"math"
	"slices"
)

// BandPass keeps the band from low to high Hz, with no shift in phase. It applies a fourth-order
// Butterworth high-pass and low-pass forward and backward, as scipy.signal.sosfiltfilt does, so
// the gain is one half at each edge. If low is 0, there is no high-pass, and the mean is kept.
// If high is half the rate or more, there is no low-pass.
func BandPass(x []float64, rate, low, high float64) []float64 {
	var sections []biquad
	if low > 0 {
		sections = butterworth(low/rate, true)
	}
	if high < rate/2 {
		sections = append(sections, butterworth(high/rate, false)...)
	}
	if len(x) == 0 {
		return nil
	}

	// Each end continues as its reflection through the last sample, so that it has no jump and no corner.
	pad, last := min(3*(2*len(sections)+1), len(x)-1), len(x)-1
	y := make([]float64, len(x)+2*pad)
	copy(y[pad:], x)
	for i := 1; i <= pad; i++ {
		y[pad-i] = 2*x[0] - x[i]
		y[pad+last+i] = 2*x[last] - x[last-i]
	}
	for range 2 {
		filter(y, sections, low <= 0)
		slices.Reverse(y)
	}
	return y[pad:][:len(x)]
}

// A biquad is the filter (b0 + b1/z + b0/z²) / (1 + a1/z + a2/z²), with its two delayed sums.
type biquad struct{ b0, b1, a1, a2, first, second float64 }

// butterworth returns the two sections of a fourth-order filter, by the bilinear transform.
// The edge is in cycles per sample.
func butterworth(edge float64, highPass bool) []biquad {
	k := math.Tan(math.Pi * edge)
	var sections []biquad
	for _, angle := range []float64{math.Pi / 8, 3 * math.Pi / 8} { // of the poles
		damping := 2 * math.Cos(angle) * k
		scale := 1 / (1 + damping + k*k)
		s := biquad{b0: k * k * scale, b1: 2 * k * k * scale, a1: 2 * (k*k - 1) * scale, a2: (1 - damping + k*k) * scale}
		if highPass {
			s.b0, s.b1 = scale, -2*scale
		}
		sections = append(sections, s)
	}
	return sections
}

// filter applies the sections to x in place, as if x had always had its first value.
func filter(x []float64, sections []biquad, keepsMean bool) {
	sections = slices.Clone(sections)
	start, level := x[0], 0.0
	if keepsMean {
		level = start
	}
	for i, v := range x {
		v -= start
		for j := range sections {
			s := &sections[j]
			out := s.b0*v + s.first
			s.first = s.b1*v + s.second - s.a1*out
			s.second = s.b0*v - s.a2*out
			v = out
		}
		x[i] = v + level
	}
}
