package dsp

import (
	_ "embed"
	"encoding/json"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

//go:embed testdata/welch.json
var welchReference []byte

func TestInteriorHannHasNoZeros(t *testing.T) {
	if got := InteriorHann(3); !floats.EqualApprox(got, []float64{0.5, 1, 0.5}, tol) {
		t.Errorf("got %v", got)
	}
}

func TestWelchAndSpectrogramMatchSciPy(t *testing.T) {
	var ref struct {
		X     []float64
		Cases []struct {
			N, Hop      int
			Rate        float64
			Welch       []float64
			Spectrogram [][]float64
		}
	}
	if err := json.Unmarshal(welchReference, &ref); err != nil || len(ref.Cases) == 0 {
		t.Fatal("no reference:", err)
	}
	near := func(a, b []float64) bool { return floats.EqualApprox(a, b, tol) }
	for _, c := range ref.Cases {
		if got := Welch(ref.X, InteriorHann(c.N), c.Hop, c.Rate); !near(got, c.Welch) {
			t.Errorf("n=%d: Welch gives %v, want %v", c.N, got, c.Welch)
		}
		if got := Spectrogram(ref.X, InteriorHann(c.N), c.Hop, c.Rate); !slices.EqualFunc(got, c.Spectrogram, near) {
			t.Errorf("n=%d: Spectrogram gives %v, want %v", c.N, got, c.Spectrogram)
		}
	}
}

// With a flat window over whole segments, the density integrates to the mean square.
func TestWelchKeepsPower(t *testing.T) {
	const rate = 528
	for n := 1; n < 40; n++ {
		x := noise(3 * n)
		got := floats.Sum(Welch(x, slices.Repeat([]float64{1}, n), n, rate)) * rate / float64(n)
		if want := floats.Dot(x, x) / float64(len(x)); math.Abs(got-want) > tol {
			t.Errorf("n=%d: the power is %g, want %g", n, got, want)
		}
	}
}
