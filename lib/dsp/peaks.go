package dsp

import "slices"

// RemoveFloor returns the part of a spectrum that is above its noise floor: each bin minus the median of the bins
// within reach of it, but never below 0. Near the ends the median uses fewer bins.
func RemoveFloor(spectrum []float64, reach int) []float64 {
	reach = min(max(reach, 0), len(spectrum))
	flat := make([]float64, len(spectrum))
	near := append(make([]float64, 0, 2*reach+1), spectrum[:reach]...) // kept sorted
	slices.Sort(near)
	for i, v := range spectrum {
		if i > reach {
			at, _ := slices.BinarySearch(near, spectrum[i-reach-1])
			near = slices.Delete(near, at, at+1)
		}
		if i+reach < len(spectrum) {
			at, _ := slices.BinarySearch(near, spectrum[i+reach])
			near = slices.Insert(near, at, spectrum[i+reach])
		}
		flat[i] = max(v-(near[(len(near)-1)/2]+near[len(near)/2])/2, 0)
	}
	return flat
}

// Peaks returns the indices of the local maxima of x that reach the given fraction of its largest value. As in
// scipy.signal.find_peaks, the ends are not peaks, and a flat top counts once, at its middle.
func Peaks(x []float64, share float64) []int {
	if len(x) == 0 {
		return nil
	}
	height := share * slices.Max(x)
	var peaks []int
	rise := -1 // where the present level was reached from below
	for i := 1; i < len(x); i++ {
		if x[i] > x[i-1] {
			rise = i
		} else if x[i] < x[i-1] {
			if rise >= 0 && x[rise] >= height {
				peaks = append(peaks, (rise+i-1)/2)
			}
			rise = -1
		}
	}
	return peaks
}

// BandArea returns the area under a spectrum whose bins lie step Hz apart, over
// the bins from low Hz up to, but not including, high Hz.
func BandArea(spectrum []float64, step, low, high float64) float64 {
	var sum float64
	for i, v := range spectrum {
		if hz := float64(i) * step; low <= hz && hz < high {
			sum += v
		}
	}
	return sum * step
}
