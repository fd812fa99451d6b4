package bearing

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/dsp/window"
	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
	"github.com/faultlab-go/faultlab/lib/param"
)

const (
	fade   = 0.02 // the share of a recording that fades in, and out; envelopes leave it out
	dither = 1e-3 // of the RMS: noise that hides rounding, which can be periodic, and fills empty bands
)

// transform returns the Fourier coefficients of x, scaled to a range of 1, faded
// at the ends and padded to n samples. A sine of amplitude a in x has a coefficient of a/unit.
func transform(x []float64, n int) (coeff []complex128, unit float64) {
	span := floats.Max(x) - floats.Min(x)
	mean := vec.Sum(x) / float64(len(x))
	y, rng := make([]float64, n), param.Rand(0, "dither")
	for i, v := range x {
		y[i] = (v - mean) / span
	}
	level := dither * math.Sqrt(exact.Dot(y, y)/float64(len(x)))
	for i := range x {
		y[i] += level * (2*rng.Float64() - 1)
	}
	window.Tukey{Alpha: 2 * fade}.Transform(y[:len(x)])
	return dsp.FFT(nil, y), 2 * span / float64(len(x))
}

// whiten divides coeff, whose bins lie step Hz apart, by its noise floor, so
// that no resonance drowns another. It clips tones to where the beat of two is
// lost in the noise of a band width Hz wide. But knocks that do not slip consist
// of tones, so where the tones by themselves make knocks, it leaves more of them.
func whiten(coeff []complex128, step, width float64) {
	powers, floor := lists.Map(coeff, power), make([]float64, len(coeff))
	block := max(48, int(100/step))
	fitFloor(floor, powers, block, block)
	clipped := func(k int, limit float64) complex128 {
		gain := math.Sqrt(1 / max(floor[k]/math.Ln2, powers[k]/limit, 1e-300))
		return complex(gain*real(coeff[k]), gain*imag(coeff[k]))
	}
	limit := max(6, 0.3*math.Sqrt(width/step))
	loose := max(limit, 0.1*width/step)
	tones := make([]complex128, len(coeff))
	for k, p := range powers {
		if p > max(limit, 15)*floor[k]/math.Ln2 {
			tones[k] = clipped(k, loose)
		}
	}
	n := powerOfTwo(len(tones))
	if fluctuation(dsp.Demodulate(tones, n)[n/5:n-n/5]) > 2 { // clipped tones ring at the ends
		limit = loose
	}
	for k := range coeff {
		coeff[k] = clipped(k, limit)
	}
}

// fluctuation returns the variance of a power over its squared mean: at most 1
// for noise or unrelated tones, more for knocks, and NaN for silence.
func fluctuation(power []float64) float64 {
	sum := vec.Sum(power)
	return float64(len(power))*exact.Dot(power, power)/(sum*sum) - 1
}

// powerOfTwo returns the least power of two from n on, a length that transforms fastest.
func powerOfTwo(n int) int { return 1 << bits.Len(uint(n-1)) }

func power(c complex128) float64 { return real(c)*real(c) + imag(c)*imag(c) }

// fitFloor sets floor to the medians of blocks of power, joined by straight lines. The blocks
// double in size from first to last; while they are small their medians are
// unsure, and none is taken to be below the next.
func fitFloor(floor, power []float64, first, last int) {
	var centres []int
	var medians []float64
	small := 0
	for start, size := 0, first; start < len(power); start, size = start+size, min(2*size, last) {
		if size < last {
			small++
		}
		if len(power)-start < size+size/2 {
			size = len(power) - start
		}
		centres, medians = append(centres, start+size/2), append(medians, dsp.Median(power[start:start+size]))
	}
	for i := min(small, len(medians)-1) - 1; i >= 0; i-- {
		medians[i] = max(medians[i], medians[i+1])
	}
	for k := range centres[0] {
		floor[k] = medians[0]
	}
	for i, start := range centres {
		end, slope := len(floor), 0.0
		if i+1 < len(centres) {
			end = centres[i+1]
			slope = (medians[i+1] - medians[i]) / float64(end-start)
		}
		for k := start; k < end; k++ {
			floor[k] = medians[i] + slope*float64(k-start)
		}
	}
}
