package dsp

import (
	"slices"

	"gonum.org/v1/gonum/dsp/window"
)

// Hann returns the symmetric Hann window of n points, as numpy.hanning does.
func Hann(n int) []float64 {
	w := slices.Repeat([]float64{1}, n)
	if n < 2 {
		return w
	}
	return window.Hann(w)
}

// PeriodicHann returns the Hann window of period n, as scipy.signal.welch uses.
func PeriodicHann(n int) []float64 {
	if n < 2 {
		return Hann(n)
	}
	return Hann(n + 1)[:n]
}

// InteriorHann returns a Hann window of n+2 points without the zeros at its
// ends, as MATLAB's hanning(n) does.
func InteriorHann(n int) []float64 { return Hann(n + 2)[1 : n+1] }
