package trace

import (
	"math"
	"reflect"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/param"
)

// grainOf adds so much noise of its own to a signal that is made from the noise of a seed.
func grainOf(seed, own uint64, added float64, shape func(i int, v float64) float64) Grain {
	rng, more, x := param.Rand(seed), param.Rand(own, "added"), make([]float64, 5000)
	for i := range x {
		x[i] = shape(i, rng.NormFloat64()) + added*more.NormFloat64()
	}
	return GrainOf(dataset.Signal{Samples: x})
}

func TestAlteredCopies(t *testing.T) {
	var grains [][]Grain
	for own := range uint64(30) { // the second channel drives the rig, and is the same in all
		seed := own
		if own < 6 {
			seed = 0
		}
		grains = append(grains, []Grain{grainOf(seed, own, 0.05, plain), grainOf(99, own+100, 0.01, plain)})
	}
	grains[21][0] = grainOf(20, 21, 0.1, plain)
	got := AlteredCopies(grains)
	if want := [][]int{{0, 1, 2, 3, 4, 5}, {20, 21}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRepeatableSignalsAreNoAlteredCopies(t *testing.T) {
	for name, shape := range map[string]func(int, float64) float64{
		"tone":      func(i int, _ float64) float64 { return math.Sin(0.3 * float64(i)) },
		"harmonics": func(i int, _ float64) float64 { return math.Exp(-float64(i % 700)) },
		"stroke":    func(i int, _ float64) float64 { return float64(i / 1800 % 2) },
	} {
		for _, noise := range []float64{1e-6, 1e-4, 1e-2} {
			got := AlteredCopies([][]Grain{{grainOf(0, 1, noise, shape)}, {grainOf(0, 2, noise, shape)}})
			if len(got) > 0 {
				t.Errorf("%s with noise of %v: got %v", name, noise, got)
			}
		}
	}
}
