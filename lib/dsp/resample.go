package dsp

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/internal/exact"
)

const (
	maxRatio   = 1000    // of the two rates, either way
	maxTerm    = 1 << 16 // of the fraction that stands for the ratio
	maxSamples = 1 << 28 // that upsampling may give: 2 GB
)

// Resample converts x from one sampling rate to another, with a polyphase anti-alias filter and no delay. It gives
// what scipy.signal.resample_poly does with padtype="mean", so an offset leaves no step at the ends:
// ⌈len(x)·to/from⌉ samples. The rates may differ by a factor of up to 1,000. The ratio is rounded to a fraction
// whose terms are at most 65,536, with an error of less than 2 parts in 10⁵.
func Resample(x []float64, from, to float64) ([]float64, error) {
	if ratio := to / from; !(from > 0 && ratio >= 1.0/maxRatio && ratio <= maxRatio) {
		return nil, fmt.Errorf("cannot resample from %g Hz to %g Hz: rates must be positive and within a factor of %d",
			from, to, maxRatio)
	}
	up, down := fraction(to / from)
	if up == down || len(x) == 0 {
		return slices.Clone(x), nil
	}
	n := (len(x)*up + down - 1) / down
	if n > max(maxSamples, len(x)) {
		return nil, fmt.Errorf("cannot resample from %g Hz to %g Hz: it would give %d samples, and the limit is %d",
			from, to, n, maxSamples)
	}
	taps := lowpass(max(up, down))
	half := len(taps) / 2
	phases := make([][]float64, up) // phase p holds taps p, p+up, p+2·up, ...
	for i, tap := range taps {
		phases[i%up] = append(phases[i%up], float64(up)*tap)
	}
	mean, margin := 0.0, half/up+1
	for i, v := range x { // a running mean has the same bits at any alignment of x
		mean += (v - mean) / float64(i+1)
	}
	padded := make([]float64, len(x)+2*margin+1)
	for i, v := range x {
		padded[margin+i] = v - mean
	}
	y := make([]float64, n)
	for m := range y {
		start := m*down - half + margin*up // of the filter, on the grid of padded upsampled
		first := (start + up - 1) / up
		phase := phases[first*up-start]
		y[m] = mean + exact.Dot(phase, padded[first:first+len(phase)])
	}
	return y, nil
}

// fraction returns the last convergent of ratio whose terms are within maxTerm.
func fraction(ratio float64) (num, den int) {
	p, q, lastP, lastQ := 1.0, 0.0, 0.0, 1.0
	for rest := ratio; ; {
		whole := math.Floor(rest)
		nextP, nextQ := whole*p+lastP, whole*q+lastQ
		if !(nextP <= maxTerm && nextQ <= maxTerm) { // also once rest is infinite
			return int(p), int(q)
		}
		p, q, lastP, lastQ = nextP, nextQ, p, q
		rest = 1 / (rest - whole)
	}
}

// lowpass returns a filter of unit gain that passes 1/factor of the band: a
// sinc of 10 zeros a side under a Kaiser window with β = 5.
func lowpass(factor int) []float64 {
	half := 10 * factor
	taps := make([]float64, 2*half+1)
	taps[half] = besselI0(5)
	sum := taps[half]
	for i := 1; i <= half; i++ {
		angle, r := math.Pi*float64(i)/float64(factor), float64(i)/float64(half)
		tap := math.Sin(angle) / angle * besselI0(5*math.Sqrt(1-r*r))
		taps[half-i], taps[half+i] = tap, tap
		sum += 2 * tap
	}
	floats.Scale(1/sum, taps)
	return taps
}

// besselI0 is the modified Bessel function of order 0, by its power series.
func besselI0(x float64) float64 {
	sum, term := 1.0, 1.0
	for k := 1.0; term > 1e-17*sum; k++ {
		term *= x * x / (4 * k * k)
		sum += term
	}
	return sum
}
