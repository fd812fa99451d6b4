package trace

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

const (
	shortestGrain, longestGrain = 512, 4096 // samples

	bandWords   = 8  // two grains must agree in so many words in a row: 256 frequencies
	mostErrors  = 32 // of those 256; unrelated signals differ in about 128
	mostMatches = 8  // recordings that one is compared with, for each word that it shares
)

// A Grain is the fine structure of the spectrum of a signal's start: a bit for each frequency, which says
// whether the next one has more power. The bits follow the recording's own noise, so they differ between
// two recordings. A gain, a filter, a short delay or a little more noise leaves most of them as they were,
// in some band. Haitsma and Kalker (ISMIR 2002) identify music by such signs of spectral differences.
type Grain []uint32

type grainScratch struct {
	window, x []float64
	spectrum  []complex128
}

var grainScratches = sync.Pool{New: func() any { return new(grainScratch) }}

// GrainOf returns the grain of a signal, or nil for one that is short or seldom changes. Only grains at one rate can be compared.
func GrainOf(s dataset.Signal) Grain {
	if len(s.Samples) < shortestGrain {
		return nil
	}
	n := min(longestGrain, 1<<(bits.Len(uint(len(s.Samples)))-1))
	if !changes(s.Samples[:n], n/8) {
		return nil
	}
	scratch := grainScratches.Get().(*grainScratch)
	defer grainScratches.Put(scratch)
	if len(scratch.window) != n {
		scratch.window, scratch.x = dsp.PeriodicHann(n), make([]float64, n)
	}
	mean := vec.Sum(s.Samples[:n]) / float64(n)
	for i, w := range scratch.window {
		scratch.x[i] = w * (s.Samples[i] - mean)
	}
	scratch.spectrum = dsp.FFT(scratch.spectrum, scratch.x)
	sizes := scratch.x[:len(scratch.spectrum)]
	vec.Magnitudes(sizes, scratch.spectrum)
	grain := make(Grain, n/64)
	for w := range grain {
		word, band := uint32(0), sizes[32*w:32*w+33]
		for k := range 32 {
			rises := uint32(0)
			if band[k+1] > band[k] {
				rises = 1
			}
			word = word<<1 | rises
		}
		grain[w] = word
	}
	return grain
}

// noisy reports whether a word turns as often as noise does. The smooth spectrum
// of a clean tone or step does not, and may well be the same in two recordings.
func noisy(word uint32) bool {
	turns := bits.OnesCount32((word ^ word>>1) << 1)
	return turns >= 9 && turns <= 24
}

// periodic reports whether a band resembles itself at some shift. So do the harmonics of a shaft, and the ripple
// that a few steps or pulses make: these are the same in any two recordings with the same speed or timing.
func periodic(band Grain) bool {
	const firstShift, lastShift, mostBias = 3, 96, 0.17 // the window makes nearer bits alike; noise has a bias of about 0.04
	for shift := firstShift; shift <= lastShift; shift++ {
		words, rest := len(band)-shift/32-1, shift%32
		wrong := 0
		for w := range words {
			shifted := band[w+shift/32]<<rest | band[w+shift/32+1]>>(32-rest)
			wrong += bits.OnesCount32(band[w] ^ shifted)
		}
		if math.Abs(float64(wrong)/float64(32*words)-0.5) > mostBias {
			return true
		}
	}
	return false
}

// agrees reports whether two grains are nearly the same in some noisy band.
func (g Grain) agrees(other Grain) bool {
	if len(g) != len(other) {
		return false
	}
	wrong, total := make([]int, len(g)), 0
	for w, word := range g {
		wrong[w] = 16 // as by chance
		if noisy(word) {
			wrong[w] = bits.OnesCount32(word ^ other[w])
		}
		total += wrong[w]
		if w >= bandWords {
			total -= wrong[w-bandWords]
		}
		if w >= bandWords-1 && total <= mostErrors && !periodic(g[w+1-bandWords:w+1]) {
			return true
		}
	}
	return false
}

// AlteredCopies returns the groups of recordings that hold the same signal after resampling, filtering or added
// noise, given the grains of each one's channels. A large group must agree in every channel, since one
// channel may hold a signal that drives the rig. The time is that of sorting the recordings.
func AlteredCopies(grains [][]Grain) (groups [][]int) {
	for c := 0; len(grains) > 0 && c < len(grains[0]); c++ {
		everywhere := func(a, b int) bool {
			return slices.EqualFunc(grains[a], grains[b], func(g, h Grain) bool { return !slices.ContainsFunc(g, noisy) || g.agrees(h) })
		}
		channel := lists.Map(grains, func(own []Grain) Grain { return own[c] })
		for _, group := range link(channel, func(a, b int) bool { return channel[a].agrees(channel[b]) }) {
			if len(group) <= mostHolders {
				groups = append(groups, group)
				continue
			}
			for _, part := range link(lists.Pick(channel, group), func(a, b int) bool { return everywhere(group[a], group[b]) }) {
				groups = append(groups, lists.Pick(group, part))
			}
		}
	}
	slices.SortFunc(groups, slices.Compare)
	return slices.CompactFunc(groups, slices.Equal)
}

// link returns the groups of two or more grains that same joins. It compares only grains that share a whole word.
func link(grains []Grain, same func(a, b int) bool) [][]int {
	parent := lists.Count(len(grains))
	root := func(r int) int {
		for parent[r] != r {
			parent[r] = parent[parent[r]]
			r = parent[r]
		}
		return r
	}
	type holder struct {
		word      uint32
		recording int
	}
	var holders []holder
	for w := range longestGrain / 64 {
		holders = holders[:0]
		for r, g := range grains {
			if w < len(g) && noisy(g[w]) {
				holders = append(holders, holder{g[w], r})
			}
		}
		slices.SortFunc(holders, func(a, b holder) int { return cmp.Or(cmp.Compare(a.word, b.word), a.recording-b.recording) })
		for i, h := range holders {
			for j := i - 1; j >= max(0, i-mostMatches) && holders[j].word == h.word; j-- {
				if other := holders[j].recording; root(other) != root(h.recording) && same(other, h.recording) {
					parent[root(h.recording)] = root(other)
				}
			}
		}
	}
	return lists.Filter(lists.Gather(len(grains), root), func(group []int) bool { return len(group) > 1 })
}
