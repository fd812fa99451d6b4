package model

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// The paper's kernels have nine taps: three of weight 2, and six of weight −1. Here
// they are divided by 3, which changes no feature. An output is then the sum of
// three samples minus a third of the sum of all nine, which all kernels share.
const (
	rocketTaps      = 9
	rocketKernels   = 84 // the ways to choose three of nine
	rocketDilations = 32 // at most
)

// A rocketTransform turns a window into one feature per bias.
type rocketTransform struct {
	Channels int           `json:"channels"`
	Samples  int           `json:"samples"` // per channel
	Groups   []rocketGroup `json:"groups"`
}

// A rocketGroup holds the kernels that read the sum of the same channels at one dilation.
type rocketGroup struct {
	Dilation int            `json:"dilation"`
	Channels []int          `json:"channels"`
	Kernels  []rocketKernel `json:"kernels"`
}

type rocketKernel struct {
	Taps   [3]int    `json:"taps"`   // those of positive weight
	Padded bool      `json:"padded"` // whether outputs count that reach past the window's ends
	Biases []float32 `json:"biases"`
}

// dilationsOf spreads a kernel's biases over dilations that rise exponentially, from
// 1 to the largest that fits a window. It returns each with its number of biases.
func dilationsOf(samples, biases int) (dilations, counts []int) {
	steps, largest := min(biases, rocketDilations), float64(samples-1)/(rocketTaps-1)
	all := lists.Map(lists.Count(steps), func(i int) int {
		return int(math.Pow(largest, float64(i)/float64(max(steps-1, 1))))
	})
	left := biases
	for _, same := range lists.GroupBy(all, func(dilation int) int { return dilation }) {
		count := len(same) * biases / steps
		dilations, counts = append(dilations, same[0]), append(counts, count)
		left -= count
	}
	for i := range left {
		counts[i]++
	}
	return dilations, counts
}

// fit gives each of the kernels so many biases. Those at one dilation are quantiles
// of the kernel's padded output for one random row of x.
func (t *rocketTransform) fit(ctx context.Context, x [][]float64, biases int, rng *rand.Rand) {
	w, drawn := t.window(), 0
	dilations, counts := dilationsOf(t.Samples, biases)
	for d := 0; d < len(dilations) && ctx.Err() == nil; d++ {
		var singles []rocketGroup
		for k, taps := range combin.Combinations(rocketTaps, 3) {
			ranks := make([]int32, counts[d])
			for i := range ranks {
				drawn++
				_, quantile := math.Modf(float64(drawn) * math.Phi) // spreads evenly from 0 to 1
				ranks[i] = int32(quantile * float64(t.Samples))
			}
			group := rocketGroup{Dilation: dilations[d], Channels: t.drawChannels(rng)}
			w.load(x[rng.IntN(len(x))], group.Channels)
			w.dilate(group)
			kernel := rocketKernel{Taps: [3]int(taps), Padded: (d+k)%2 == 0}
			kernel.Biases = ranked(w.terms(kernel), t.Samples, ranks)
			group.Kernels = []rocketKernel{kernel}
			singles = append(singles, group)
		}
		for _, same := range lists.GroupBy(singles, func(g rocketGroup) string { return fmt.Sprint(g.Channels) }) {
			group := same[0]
			group.Kernels = lists.Map(same, func(g rocketGroup) rocketKernel { return g.Kernels[0] })
			t.Groups = append(t.Groups, group)
		}
	}
}

// drawChannels picks from one to nine channels. The logarithm of their number is uniform.
func (t *rocketTransform) drawChannels(rng *rand.Rand) []int {
	most := min(t.Channels, 9)
	count := min(int(math.Pow(float64(most+1), rng.Float64())), most)
	return slices.Sorted(slices.Values(rng.Perm(t.Channels)[:count]))
}

// ranked returns, of the first n sums of terms, those that have the given numbers
// of others above them. It finds them bit by bit, which is far quicker than sorting.
func ranked(terms *[4][]float32, n int, above []int32) []float32 {
	// number maps keys to numbers in the same order.
	number := func(key uint32) float32 {
		if key>>31 == 0 {
			return math.Float32frombits(^key)
		}
		return math.Float32frombits(key &^ (1 << 31))
	}
	keys, limits, counts := make([]uint32, len(above)), make([]float32, len(above)), make([]int32, len(above))
	for bit := uint32(1 << 31); bit > 0; bit >>= 1 {
		for i, key := range keys {
			limits[i] = number(key + bit - 1) // the largest without this bit
		}
		clear(counts)
		vec.CountAbove(counts, limits, terms, 0, n)
		for i, count := range counts {
			if count > above[i] {
				keys[i] += bit
			}
		}
	}
	return lists.Map(keys, number)
}

func (t *rocketTransform) features() (n int) {
	for _, group := range t.Groups {
		for _, kernel := range group.Kernels {
			n += len(kernel.Biases)
		}
	}
	return n
}

// apply writes the features of a row to dst.
func (t *rocketTransform) apply(dst []float64, w *rocketWindow, row []float64) {
	const stretch = 2048 // samples that stay in the first-level cache while a group's kernels pass
	w.load(row, lists.Count(t.Channels))
	counts := vec.Resize(&w.counts, len(dst))
	clear(counts)
	for _, group := range t.Groups {
		w.dilate(group)
		var at int
		for from := 0; from < t.Samples; from += stretch {
			at = 0
			for _, kernel := range group.Kernels {
				margin := kernel.margin(group.Dilation)
				start, end := max(from, margin), min(from+stretch, t.Samples-margin)
				vec.CountAbove(counts[at:], kernel.Biases, w.terms(kernel), start, end)
				at += len(kernel.Biases)
			}
		}
		for _, kernel := range group.Kernels {
			outputs, n := float64(t.Samples-2*kernel.margin(group.Dilation)), len(kernel.Biases)
			for i, count := range counts[:n] {
				dst[i] = float64(count) / outputs
			}
			dst, counts = dst[n:], counts[n:]
		}
	}
}

// margin returns the number of outputs at each end that do not count.
func (k rocketKernel) margin(dilation int) int {
	if k.Padded {
		return 0
	}
	return rocketTaps / 2 * dilation
}

// suits reports whether a stored transform can be applied to rows of so many samples.
func (t *rocketTransform) suits(samples int) bool {
	if t.Channels < 1 || samples%t.Channels != 0 || samples/t.Channels != t.Samples {
		return false
	}
	badTaps := func(k rocketKernel) bool { return checkLabels(k.Taps[:], rocketTaps) != nil }
	return !slices.ContainsFunc(t.Groups, func(g rocketGroup) bool {
		return g.Dilation < 1 || g.Dilation > (t.Samples-1)/(rocketTaps-1) || len(g.Channels) == 0 ||
			checkLabels(g.Channels, t.Channels) != nil || slices.ContainsFunc(g.Kernels, badTaps)
	})
}

// A rocketWindow holds one row in single precision, and what a group's kernels share.
type rocketWindow struct {
	channels [][]float32           // each with zeros before and after it
	padding  int                   // the number of those zeros on each side
	mixed    []float32             // the sum of the group's channels, padded alike
	taps     [rocketTaps][]float32 // that sum as each tap sees it
	shared   []float32             // minus a third of the sum of taps
	four     [4][]float32
	counts   []int32
}

func (t *rocketTransform) window() *rocketWindow {
	w := &rocketWindow{padding: t.Samples / 2, shared: make([]float32, t.Samples)}
	w.mixed = make([]float32, t.Samples+2*w.padding)
	for range t.Channels {
		w.channels = append(w.channels, slices.Clone(w.mixed))
	}
	return w
}

// load takes the given channels from a row.
func (w *rocketWindow) load(row []float64, channels []int) {
	n := len(w.shared)
	for _, c := range channels {
		dst := w.channels[c][w.padding:][:n]
		for i, v := range row[c*n:][:n] {
			dst[i] = float32(v)
		}
	}
}

// dilate prepares for the kernels of a group.
func (w *rocketWindow) dilate(g rocketGroup) {
	signal := w.channels[g.Channels[0]]
	if len(g.Channels) > 1 {
		signal = w.mixed
		vec.ScaledSum(signal, 1, lists.Pick(w.channels, g.Channels))
	}
	for j := range w.taps {
		w.taps[j] = signal[w.padding+(j-rocketTaps/2)*g.Dilation:]
	}
	vec.ScaledSum(w.shared, -1.0/3, w.taps[:])
}

// terms returns four series whose sum is the kernel's output. The next call overwrites them.
func (w *rocketWindow) terms(k rocketKernel) *[4][]float32 {
	w.four = [4][]float32{w.taps[k.Taps[0]], w.taps[k.Taps[1]], w.taps[k.Taps[2]], w.shared}
	return &w.four
}
