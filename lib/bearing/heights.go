package bearing

import "math"

// heights are the levels of a spectrum in dB above its floor, and never below 0.
type heights struct {
	perHz float64
	db    []float64 // with a last 0, which stands for every frequency outside the spectrum
}

func newHeights(ratio []float64, step float64) heights {
	h := heights{1 / step, make([]float64, len(ratio)+1)}
	for k, r := range ratio {
		h.db[k] = decibels(r)
	}
	return h
}

// decibels converts a ratio of powers, and gives 0 for one below 1.
func decibels(ratio float64) float64 {
	if ratio > 1 {
		return 10 * math.Log10(ratio)
	}
	return 0
}

func (h heights) index(hz float64) int {
	k := int(hz*h.perHz + 0.5)
	if k < 0 || k >= len(h.db) {
		return len(h.db) - 1
	}
	return k
}

func (h heights) at(hz float64) float64 { return h.db[h.index(hz)] }

// comb returns the weighted mean height at the harmonics of hz, each moved by offset.
func (h heights) comb(hz, offset float64, weights []float64) (mean float64) {
	for i, w := range weights {
		mean += w * h.at(float64(i+1)*hz+offset)
	}
	return mean
}

// addCombs adds share times the comb at each frequency to fits, in every band of c. The fits
// are listed by band, and then by frequency. The places of the lines are the same in all bands.
func (c combs) addCombs(fits, frequencies []float64, offset, share float64) {
	var buffer [searchRun]int
	bins := buffer[:len(frequencies)]
	for n, w := range c.weights {
		for j, hz := range frequencies {
			bins[j] = c.levels[0].index(float64(n+1)*hz + offset)
		}
		weight := share * w
		for i, h := range c.levels {
			band := fits[i*len(bins):][:len(bins)]
			for j, k := range bins {
				band[j] += weight * h.db[k]
			}
		}
	}
}
