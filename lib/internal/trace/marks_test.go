package trace

import (
	"math"
	"slices"
	"testing"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// The marks lie where a plain scan of one step after another puts them, with ties and flat stretches too.
func TestMarksAgainstPlainScan(t *testing.T) {
	total := 0
	for seed := range uint64(300) {
		rng := param.Rand(seed)
		x := make([]float64, rng.IntN(3000))
		for i := range x {
			if i/300%3 != int(seed%5) {
				x[i] = float64(rng.IntN(40))
			}
		}
		var want []int
		at, largest := 0, 0.0
		for i := 1; i < len(x); i++ {
			step := math.Abs(x[i] - x[i-1])
			if step > largest {
				at, largest = i, step
			} else if i-at >= markReach && largest > 0 {
				_, rough := hashSteps(x[at-1 : at+markLength+1])
				if rough {
					want = append(want, at)
				}
				largest = 0
			}
		}
		got := lists.Map(marks(x), func(m Mark) int { return m.At })
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: marks at %v; want %v", seed, got, want)
		}
		total += len(got)
	}
	if total < 1000 {
		t.Errorf("only %d marks were compared", total)
	}
}
