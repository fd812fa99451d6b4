package trace

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

const (
	markLength = 32  // steps that a mark describes
	markReach  = 128 // no larger step follows a mark's first within so many samples
	mostMarks  = 8192
	// A stretch that more recordings hold is taken for a signal that drives the rig.
	mostHolders = 4
)

// A Mark is a hash of a short stretch of a signal. The signal's own shape decides where
// marks lie, so any excerpt, however rescaled, has marks of the whole.
type Mark struct {
	At   int
	Hash uint64
}

// marks returns those of x, or none where x repeats itself: a clock, a tone or a
// train of pulses may well be the same in two recordings.
func marks(x []float64) (found []Mark) {
	reach, at, largest := max(markReach, len(x)/mostMarks), 0, 0.0 // the largest step so far ends at sample at
	for from, to := 0, 0; to < len(x)-1; from = to {
		if largest == 0 {
			at = from
		}
		to = min(at+reach, len(x)-1)
		i, step := vec.LargestStep(x[from:to+1], largest)
		if i >= 0 {
			at, largest = from+i+1, step
		} else if largest > 0 && to == at+reach {
			hash, rough := hashSteps(x[at-1 : at+markLength+1])
			if rough {
				found = append(found, Mark{at, hash})
			}
			largest = 0
		}
	}
	slices.SortFunc(found, func(a, b Mark) int { return cmp.Compare(a.Hash, b.Hash) })
	if n := len(found); len(slices.CompactFunc(found, func(a, b Mark) bool { return a.Hash == b.Hash })) < n {
		return nil
	}
	return found
}

// hashSteps hashes the steps of x in 127ths of the first, which is the largest. It
// also reports whether they vary and turn enough to tell x from any other signal.
func hashSteps(x []float64) (hash uint64, rough bool) {
	var seen [4]uint64
	turns, last := 0, int8(0)
	for i := 2; i < len(x); i++ {
		step := int8(math.RoundToEven((x[i] - x[i-1]) / (x[1] - x[0]) * 127))
		hash = (hash + uint64(uint8(step)) + 1) * 0x9e3779b97f4a7c15
		seen[uint8(step)/64] |= 1 << (uint8(step) % 64)
		if step != 0 {
			last, turns = step, turns+int(uint8(step^last)>>7) // with no branch on the sign, which is noise
		}
	}
	levels := 0
	for _, word := range seen {
		levels += bits.OnesCount64(word)
	}
	return hash, levels >= markLength/2 && turns >= 4
}

// excerpts returns the pairs of recordings that hold the same stretch of a signal,
// in any of their channels: two marks, the same distance apart.
func excerpts(traces [][]Trace) [][2]int {
	type held struct {
		Mark
		recording int
	}
	total := 0
	for _, t := range slices.Concat(traces...) {
		total += len(t.Marks)
	}
	all := make([]held, 0, total)
	for r, channels := range traces {
		for _, t := range channels {
			for _, m := range t.Marks {
				all = append(all, held{m, r})
			}
		}
	}
	slices.SortFunc(all, func(a, b held) int { return cmp.Compare(a.Hash, b.Hash) })
	first, pairs := map[[3]int]uint64{}, map[[2]int]bool{}
	for n := 0; len(all) > 0; all = all[n:] {
		for n = 1; n < len(all) && all[n].Hash == all[0].Hash; {
			n++
		}
		for i := 0; n <= mostHolders && i < n*n; i++ {
			a, b := all[i/n], all[i%n]
			if a.recording >= b.recording {
				continue
			}
			aligned := [3]int{a.recording, b.recording, a.At - b.At}
			if hash, ok := first[aligned]; !ok {
				first[aligned] = a.Hash
			} else if hash != a.Hash {
				pairs[[2]int{a.recording, b.recording}] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(pairs), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
}
