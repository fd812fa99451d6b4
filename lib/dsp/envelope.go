package dsp

import (
	"math"
)

// Envelope returns the magnitude of the analytic signal of x within the band from low to high Hz, minus its mean.
// Over the whole band that is abs(scipy.signal.hilbert(x − mean)).
func Envelope(x []float64, rate, low, high float64) []float64 {
	coeff := FFT(nil, x)
	for k := range coeff {
		gain := 2 / float64(len(x))
		if hz := float64(k) * rate / float64(len(x)); k == 0 || hz < low || hz > high {
			gain = 0
		} else if 2*k == len(x) {
			gain /= 2
		}
		coeff[k] *= complex(gain, 0)
	}
	envelope := Demodulate(coeff, len(x))
	for i, power := range envelope {
		envelope[i] = math.Sqrt(power)
	}
	return envelope
}

// Demodulate returns the squared envelope of consecutive Fourier coefficients, |Σ band[k] exp(2πikt/n)|², at the n
// times t. A narrow band needs few points, but n must be at least len(band).
func Demodulate(band []complex128, n int) []float64 {
	if n == 0 {
		return nil
	}
	x := make([]float64, n)
	for k, c := range band {
		x[k] = real(c)
	}
	re := FFT(nil, x)
	for k, c := range band {
		x[k] = imag(c)
	}
	square := func(z complex128) float64 { return float64(real(z)*real(z)) + float64(imag(z)*imag(z)) }
	for t, im := range FFT(nil, x) {
		x[t] = square(re[t] - turned(im))
		if t > 0 {
			x[n-t] = square(re[t] + turned(im))
		}
	}
	return x
}
