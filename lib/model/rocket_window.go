package model

import (
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

const (
	rocketStretchLength = 2048  // outputs whose terms stay in the processor's cache while a group's kernels pass
	rocketLargestTerm   = 10900 // three of them fit in an int16
	rocketNoTerm        = math.MinInt16 / 3
	// rocketRounding is the largest error of a sum of three rounded terms. An output counts only if it
	// exceeds a bias by more. So an output that equals a bias never counts, whatever the scale of its stretch.
	rocketRounding = 1.5
)

// A rocketWindow holds one row in single precision, and what a group's kernels share.
type rocketWindow struct {
	samples   int
	channels  [][]float32           // each with samples/2 zeros before and after it
	mixed     []float32             // the sum of the group's channels, padded alike
	ends      [rocketTaps][]float32 // what each tap sees for the outputs that reach the padding
	means     []float32
	stretches []rocketStretch
	counts    []int32
}

// A rocketStretch holds the terms of some outputs as 16-bit integers, of which a vector holds twice as many as
// of float32. Each stretch has its own scale. The outputs that reach the padding have stretches of their
// own, because the padding is far from a signal with an offset, and would make the scale coarse.
type rocketStretch struct {
	padded bool
	scale  float64
	terms  [rocketTaps][]int16 // filled up with rocketNoTerm to whole vectors
	limits []int16
}

func (t *rocketTransform) window() *rocketWindow {
	w := &rocketWindow{samples: t.Samples, mixed: make([]float32, 2*t.Samples)}
	for range t.Channels {
		w.channels = append(w.channels, slices.Clone(w.mixed))
	}
	return w
}

// load takes the given channels from a row.
func (w *rocketWindow) load(row []float64, channels []int) {
	n := w.samples
	for _, c := range channels {
		dst := w.channels[c][n/2:][:n]
		for i, v := range row[c*n:][:n] {
			dst[i] = float32(v)
		}
	}
}

// dilate finds the terms of all outputs of a group's kernels.
func (w *rocketWindow) dilate(g rocketGroup) {
	signal := w.channels[g.Channels[0]]
	if len(g.Channels) > 1 {
		signal = w.mixed
		copy(signal, w.channels[g.Channels[0]])
		for _, c := range g.Channels[1:] {
			vec.AddTo(signal[w.samples/2:][:w.samples], w.channels[c][w.samples/2:])
		}
	}
	var inner [rocketTaps][]float32
	n, margin := w.samples, rocketTaps/2*g.Dilation
	for j := range rocketTaps {
		seen := signal[n/2-margin+j*g.Dilation:][:n]
		inner[j] = seen[margin : n-margin]
		w.ends[j] = append(append(w.ends[j][:0], seen[:margin]...), seen[n-margin:]...)
	}
	used := 0 // a bit for each tap
	for k := range g.Kernels {
		taps := &g.Kernels[k].Taps
		used |= 1<<uint8(taps[0]) | 1<<uint8(taps[1]) | 1<<uint8(taps[2])
	}
	w.stretches = w.stretches[:0]
	w.addStretches(inner, used, false)
	w.addStretches(w.ends, used, true)
}

// addStretches rounds the terms of the taps that are used.
func (w *rocketWindow) addStretches(taps [rocketTaps][]float32, used int, padded bool) {
	for len(taps[0]) > 0 {
		n := min(len(taps[0]), rocketStretchLength)
		means := vec.Resize(&w.means, n)
		scale := rocketLargestTerm / max(vec.Centre(means, taps[:]), 1e-30) // finite for a flat signal too

		w.stretches = slices.Grow(w.stretches, 1)[:len(w.stretches)+1] // with the buffers of an earlier one
		s := &w.stretches[len(w.stretches)-1]
		s.padded, s.scale = padded, float64(scale)
		for j, tap := range taps {
			taps[j] = tap[n:]
			if used>>j&1 == 0 {
				continue
			}
			terms := vec.Resize(&s.terms[j], wholeVectors(n))
			vec.RoundGaps(terms[:n], tap, means, scale)
			for i := n; i < len(terms); i++ {
				terms[i] = rocketNoTerm
			}
		}
	}
}

// wholeVectors rounds a number of 16-bit integers up to fill vectors.
func wholeVectors(n int) int { return (n + vec.Lanes16 - 1) / vec.Lanes16 * vec.Lanes16 }

// count returns, for each bias of a group, how many of its kernel's outputs exceed it by more than slack
// steps of rounding. It follows a call of dilate for that group. The next call overwrites the counts.
func (w *rocketWindow) count(g rocketGroup, slack float64) []int32 {
	counts := vec.Resize(&w.counts, len(g.Biases)+3) // as vec.CountAbove asks
	clear(counts)
	for i := range w.stretches {
		w.stretches[i].count(counts, g, slack)
	}
	return counts[:len(g.Biases)]
}

func (s *rocketStretch) count(counts []int32, g rocketGroup, slack float64) {
	const lowest, highest = 3 * rocketNoTerm, math.MaxInt16
	limits, scale, shift := vec.Resize(&s.limits, len(g.Biases)), s.scale, slack-lowest
	for i, bias := range g.Biases {
		steps := float64(bias)*scale + shift // above the lowest limit
		if steps < 0 {
			steps = 0
		} else if steps > highest-lowest {
			steps = highest - lowest
		}
		limits[i] = int16(int(steps) + lowest)
	}
	each := len(g.Biases) / len(g.Kernels)
	for i := range g.Kernels {
		k := &g.Kernels[i]
		if k.Padded || !s.padded {
			vec.CountAbove(counts[i*each:], limits[i*each:][:each], s.terms[k.Taps[0]], s.terms[k.Taps[1]], s.terms[k.Taps[2]])
		}
	}
}
