package dsp

// BandPass keeps the band from low to high Hz, with no shift in phase. Its gain is that of a
// fourth-order analogue Butterworth high-pass and low-pass, each applied forward and backward: a half at
// each edge, and 48 dB less an octave beyond it. A low of 0 leaves the high-pass out, and keeps the mean.
func BandPass(x []float64, rate, low, high float64) []float64 {
	// The mirror image follows the signal, so that it has no jump where the transform wraps around.
	n := FastLen(2 * len(x))
	padded := make([]float64, n)
	for i := range padded {
		padded[i] = x[min(i, n-1-i, len(x)-1)]
	}
	coefficients := FFT(nil, padded)
	eighth := func(v float64) float64 { return v * v * v * v * v * v * v * v }
	for k := range coefficients {
		hz := float64(k) * rate / float64(n)
		gain := 1 / (1 + float64(eighth(hz/high)))
		if low > 0 {
			gain /= 1 + float64(eighth(low/hz))
		}
		coefficients[k] *= complex(gain, 0)
	}
	return IFFT(padded, coefficients, n)[:len(x)]
}
