package trace

import (
	"math"
	"reflect"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/param"
)

func noise(seed uint64, n int, shape func(i int, v float64) float64) Trace {
	rng, x := param.Rand(seed), make([]float64, n)
	for i := range x {
		x[i] = shape(i, rng.NormFloat64())
	}
	return Of(dataset.Signal{Samples: x})
}

func plain(_ int, v float64) float64 { return v }

func TestCopies(t *testing.T) {
	traces := [][]Trace{
		{noise(0, 9000, plain)},
		{noise(0, 9000, func(_ int, v float64) float64 { return math.Round(-800*v) + 2048 })}, // as a WAV file holds it
		{noise(0, 5000, plain)},
	}
	for seed := range uint64(300) { // the same large swing in each, under noise of its own
		traces = append(traces, []Trace{noise(seed+1, 500, func(i int, v float64) float64 { return 100*math.Sin(float64(i)/50) + v })},
			[]Trace{noise(seed, 500, func(i int, _ float64) float64 { return float64(i / 250) })})
	}
	copies := Copies(traces)
	if want := [][]int{{0, 1, 2}}; !reflect.DeepEqual(copies, want) {
		t.Fatalf("got %v, want %v", copies, want)
	}
}

func TestCleanTonesAreNoCopies(t *testing.T) {
	for _, level := range []float64{1e-2, 4e-3, 2e-3, 1e-3, 1e-4} {
		tones := func(i int, v float64) float64 {
			return math.Sin(1.3*float64(i)) + 0.5*math.Sin(0.4*float64(i)) + level*v
		}
		traces := [][]Trace{{noise(0, 2000, func(i int, v float64) float64 { return float64(float32(7 * tones(i, v))) })}}
		for seed := range uint64(30) {
			traces = append(traces, []Trace{noise(seed, 2000, tones)})
		}
		if got, want := Copies(traces), [][]int{{0, 1}}; !reflect.DeepEqual(got, want) {
			t.Errorf("with noise of %v: got %v, want %v", level, got, want)
		}
	}
}

func TestExcerpts(t *testing.T) {
	signal := func(seed uint64, from, to int, shape func(i int, v float64) float64) Trace {
		rng, x := param.Rand(seed), make([]float64, to)
		for i := range x {
			x[i] = shape(i, rng.NormFloat64())
		}
		return Of(dataset.Signal{Samples: x[from:]})
	}
	tone := func(noise float64) func(int, float64) float64 {
		return func(i int, v float64) float64 { return math.Sin(0.7*float64(i)) + noise*v }
	}
	var traces [][]Trace
	for seed := range uint64(40) { // clean tones and a drive signal that all share, which are no copies
		traces = append(traces, []Trace{signal(seed, 0, 9000, plain), signal(seed+100, 0, 9000, tone(math.Pow(0.7, float64(seed)))), signal(200, 0, 9000, plain)})
	}
	traces[1][0] = signal(0, 3001, 4025, plain)
	traces[3][1] = signal(2, 77, 12_000, func(_ int, v float64) float64 { return math.Round(-5000*v) + 2048 })
	if got, want := Copies(traces), [][]int{{0, 1}, {2, 3}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDeadAndClipped(t *testing.T) {
	for name, c := range map[string]struct {
		shape         func(int, float64) float64
		dead, clipped bool
	}{
		"noise":     {plain, false, false},
		"tone":      {func(i int, _ float64) float64 { return math.Sin(float64(i) * 0.1) }, false, false},
		"quantised": {func(_ int, v float64) float64 { return math.Round(30 * v) }, false, false},
		"switch":    {func(i int, _ float64) float64 { return float64(i / 100 % 2) }, false, false},
		"constant":  {func(int, float64) float64 { return 3 }, true, false},
		"clipped":   {func(_ int, v float64) float64 { return min(v, 2) }, false, true},
	} {
		if got := noise(1, 10_000, c.shape); got.Dead != c.dead || got.Clipped != c.clipped {
			t.Errorf("%s: dead %v, clipped %v", name, got.Dead, got.Clipped)
		}
	}
}
