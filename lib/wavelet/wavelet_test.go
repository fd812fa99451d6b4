package wavelet

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/param"
)

func named(t *testing.T, name string) Wavelet {
	t.Helper()
	w, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestMatchesPyWavelets(t *testing.T) {
	const tolerance = 1e-10 // PyWavelets' symlets have about 12 digits
	var want struct {
		X                          []float64
		Levels                     map[string][][]float64
		Short, Components, Packets [][]float64
	}
	text, err := os.ReadFile("testdata/reference.json")
	if err == nil {
		err = json.Unmarshal(text, &want)
	}
	if err != nil {
		t.Fatal(err)
	}
	check := func(what string, got, want [][]float64) {
		if !slices.EqualFunc(got, want, func(a, b []float64) bool { return floats.EqualApprox(a, b, tolerance) }) {
			t.Errorf("%s:\n got %v\nwant %v", what, got, want)
		}
	}
	for name := range lowPass {
		check(name, named(t, name).Decompose(want.X, 2), want.Levels[name])
	}
	check("shorter than the filter", named(t, "sym7").Decompose(want.X[:3], 1), want.Short)
	check("components", named(t, "sym7").Components(want.X, 2), want.Components)
	var leaves [][]float64
	named(t, "db4").Packets(want.X, 2, func(leaf []float64) { leaves = append(leaves, slices.Clone(leaf)) })
	check("packets", leaves, want.Packets)
}

func TestReconstructsAnyLength(t *testing.T) {
	const tolerance = 1e-13
	for name := range lowPass {
		w, rng := named(t, name), param.Rand(1, name)
		for n := 1; n < 90; n++ {
			x := make([]float64, n)
			for i := range x {
				x[i] = rng.NormFloat64()
			}
			level := rng.IntN(6)
			if got := w.reconstruct(w.Decompose(x, level), n); !floats.EqualApprox(got, x, tolerance) {
				t.Fatalf("%s, %d samples, level %d:\n got %v\nwant %v", name, n, level, got, x)
			}
		}
	}
}

func TestMaxLevel(t *testing.T) {
	for n, want := range map[int]int{0: 0, 25: 0, 26: 1, 1000: 6, 2048: 7} {
		if got := named(t, "sym7").maxLevel(n); got != want {
			t.Errorf("maxLevel(%d) = %d, want %d", n, got, want)
		}
	}
}

func TestUnknownName(t *testing.T) {
	if _, err := Named("sym1"); err == nil {
		t.Error("sym1 was accepted")
	}
}
