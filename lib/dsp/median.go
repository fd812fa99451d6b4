package dsp

import (
	"math/bits"
	"slices"
)

// Median returns the middle value of x, or the mean of the middle two, in linear time. It does not change x, which
// must not be empty or contain a NaN.
func Median(x []float64) float64 {
	var small [512]float64
	work := append(small[:0], x...)
	middle := len(x) / 2
	place(work, middle)
	if len(x)%2 == 1 {
		return work[middle]
	}
	return (slices.Max(work[:middle]) + work[middle]) / 2
}

// place reorders x so that no item before x[k] is larger, and none after it smaller.
func place(x []float64, k int) {
	// Unlucky pivots use up the tries, and the sort then bounds the time.
	for tries := 2 * bits.Len(uint(len(x))); len(x) > 8 && tries > 0; tries-- {
		a, b, c := x[0], x[len(x)/2], x[len(x)-1]
		pivot := max(min(a, b), min(max(a, b), c))
		below := partition(x, func(v float64) bool { return v < pivot })
		if k < below {
			x = x[:below]
			continue
		}
		x, k = x[below:], k-below
		if below == 0 { // the pivot is the least item, and may have many equals
			equal := partition(x, func(v float64) bool { return v <= pivot })
			if k < equal {
				return
			}
			x, k = x[equal:], k-equal
		}
	}
	slices.Sort(x)
}

// partition moves the items that pass to the front of x, and counts them. It
// swaps every item, so that the processor has no branch to guess.
func partition(x []float64, pass func(float64) bool) (n int) {
	for i, v := range x {
		x[i], x[n] = x[n], v
		step := 0
		if pass(v) {
			step = 1
		}
		n += step
	}
	return n
}
