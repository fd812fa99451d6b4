package model

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// The paper's kernels have nine taps: three of weight 2, and six of weight −1. Here
// they are divided by 3, which changes no feature. An output is then the sum of three
// terms, each a tap's sample minus the mean of all nine. All kernels share these terms.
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
	Biases   []float32      `json:"biases"` // kernel after kernel, the same number for each
}

type rocketKernel struct {
	Taps   [3]int `json:"taps"`   // those of positive weight
	Padded bool   `json:"padded"` // whether outputs count that reach past the window's ends
}

// dilationsOf spreads a kernel's biases over dilations that rise exponentially, from
// 1 to the largest that fits a window. It returns each with its number of biases.
func dilationsOf(samples, biases int) (dilations, counts []int) {
	steps, largest := min(biases, rocketDilations), float64(samples-1)/(rocketTaps-1)
	all := lists.Map(lists.Count(steps), func(i int) int {
		return int(exact.Pow(largest, float64(i)/float64(max(steps-1, 1))))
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
				_, quantile := math.Modf(float64(float64(drawn) * math.Phi)) // spreads evenly from 0 to 1
				ranks[i] = int32(quantile * float64(t.Samples))
			}
			group := rocketGroup{Dilation: dilations[d], Channels: t.drawChannels(rng)}
			group.Kernels = []rocketKernel{{Taps: [3]int(taps), Padded: (d+k)%2 == 0}}
			w.load(x[rng.IntN(len(x))], group.Channels)
			group.Biases = w.ranked(group, ranks)
			singles = append(singles, group)
		}
		for _, same := range lists.GroupBy(singles, func(g rocketGroup) string { return fmt.Sprint(g.Channels) }) {
			group := same[0]
			for _, other := range same[1:] {
				group.Kernels = append(group.Kernels, other.Kernels...)
				group.Biases = append(group.Biases, other.Biases...)
			}
			t.Groups = append(t.Groups, group)
		}
	}
}

// drawChannels picks from one to nine channels. The logarithm of their number is uniform.
func (t *rocketTransform) drawChannels(rng *rand.Rand) []int {
	most := min(t.Channels, 9)
	count := min(int(exact.Pow(float64(most+1), rng.Float64())), most)
	return slices.Sorted(slices.Values(rng.Perm(t.Channels)[:count]))
}

// ranked returns those padded outputs of a group's one kernel that have the given numbers of others
// above them, rounded up. It finds them bit by bit, which is far quicker than sorting.
func (w *rocketWindow) ranked(g rocketGroup, above []int32) []float32 {
	// number maps keys to numbers in the same order.
	number := func(key uint32) float32 {
		if key>>31 == 0 {
			return math.Float32frombits(^key)
		}
		return math.Float32frombits(key &^ (1 << 31))
	}
	keys := make([]uint32, len(above))
	g.Kernels, g.Biases = []rocketKernel{{Taps: g.Kernels[0].Taps, Padded: true}}, make([]float32, len(above))
	w.dilate(g)
	for bit := uint32(1 << 31); bit > 0; bit >>= 1 {
		for i, key := range keys {
			g.Biases[i] = number(key + bit - 1) // the largest without this bit
		}
		for i, count := range w.count(g, -rocketRounding) {
			if count > above[i] {
				keys[i] += bit
			}
		}
	}
	return lists.Map(keys, number)
}

func (t *rocketTransform) features() (n int) {
	for _, group := range t.Groups {
		n += len(group.Biases)
	}
	return n
}

// apply writes the features of a row to dst. Each is a fraction, in units of 1/32767.
func (t *rocketTransform) apply(dst []int16, w *rocketWindow, row []float64) {
	w.load(row, lists.Count(t.Channels))
	for _, g := range t.Groups {
		w.dilate(g)
		counts, each := w.count(g, rocketRounding), len(g.Biases)/len(g.Kernels)
		padded := math.MaxInt16 / float64(t.Samples)
		unpadded := math.MaxInt16 / float64(t.Samples-(rocketTaps-1)*g.Dilation)
		for k := range g.Kernels {
			unit := unpadded
			if g.Kernels[k].Padded {
				unit = padded
			}
			for i := k * each; i < (k+1)*each; i++ {
				dst[i] = int16(float64(counts[i])*unit + 0.5)
			}
		}
		dst = dst[len(counts):]
	}
}

// suits reports whether a stored transform can be applied to rows of so many samples.
func (t *rocketTransform) suits(samples int) bool {
	if t.Channels < 1 || samples%t.Channels != 0 || samples/t.Channels != t.Samples {
		return false
	}
	badTaps := func(k rocketKernel) bool { return checkLabels(k.Taps[:], rocketTaps) != nil }
	return !slices.ContainsFunc(t.Groups, func(g rocketGroup) bool {
		return g.Dilation < 1 || g.Dilation > (t.Samples-1)/(rocketTaps-1) || len(g.Channels) == 0 ||
			checkLabels(g.Channels, t.Channels) != nil || slices.ContainsFunc(g.Kernels, badTaps) ||
			len(g.Kernels) == 0 || len(g.Biases)%len(g.Kernels) != 0
	})
}
