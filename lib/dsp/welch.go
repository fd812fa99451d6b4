package dsp

// Spectrogram returns the one-sided power spectral density of each segment of x,
// in the units of x squared per Hz. Segment i is len(window) samples from i*hop
// on, and its bin k is at k*rate/len(window) Hz. Samples after the last whole
// segment are dropped, and no trend is removed. It panics unless the window
// fits in x and hop is positive.
func Spectrogram(x, window []float64, hop int, rate float64) [][]float64 {
	var rows [][]float64
	periodograms(x, window, hop, rate, func() []float64 {
		rows = append(rows, make([]float64, len(window)/2+1))
		return rows[len(rows)-1]
	})
	return rows
}

// Welch returns the mean of the rows of [Spectrogram]. That is MATLAB's
// pwelch(x, window, len(window)-hop, len(window), rate), and scipy.signal.welch
// with detrend=False.
func Welch(x, window []float64, hop int, rate float64) []float64 {
	psd, segments := make([]float64, len(window)/2+1), 0.0
	periodograms(x, window, hop, rate, func() []float64 {
		segments++
		return psd
	})
	for k := range psd {
		psd[k] /= segments
	}
	return psd
}

// periodograms adds the density of each segment in turn to the row that next returns.
func periodograms(x, window []float64, hop int, rate float64, next func() []float64) {
	n := len(window)
	if n == 0 || n > len(x) || hop < 1 {
		panic("dsp: the window must not be longer than the signal, and the hop must be positive")
	}
	energy := 0.0
	for _, w := range window {
		energy += w * w
	}
	scale := 1 / (rate * energy)
	segment := make([]float64, n)
	var coeff []complex128
	for start := 0; start <= len(x)-n; start += hop {
		for i, w := range window {
			segment[i] = w * x[start+i]
		}
		coeff = FFT(coeff, segment)
		row := next()
		for k, c := range coeff {
			row[k] += Sides(k, n) * scale * (real(c)*real(c) + imag(c)*imag(c))
		}
	}
}

// Sides returns how many bins of a two-sided spectrum of n samples fold into bin
// k of the one-sided spectrum: 1 at zero and at half the sampling rate, else 2.
func Sides(k, n int) float64 {
	if k == 0 || 2*k == n {
		return 1
	}
	return 2
}
