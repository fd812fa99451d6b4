package madani

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
)

func TestIndicatorsAgainstPyWavelets(t *testing.T) {
	text, err := os.ReadFile("testdata/indicators.json")
	if err != nil {
		t.Fatal(err)
	}
	var levels [][]float64
	if err := json.Unmarshal(text, &levels); err != nil || len(levels) == 0 {
		t.Fatal("no cases:", err)
	}
	x := make([]float64, 512)
	for i := range x {
		x[i] = math.Sin(float64(i*i)/400) + float64(i)/100
	}
	w := feature.Window{Channels: []dataset.Signal{{Name: "h", Samples: x}, {Name: "v", Samples: x}}}
	for level, want := range levels {
		in := Indicators{Level: &level}
		got, err := in.Extract(nil, w)
		if err != nil || len(in.Names(w)) != 14 || !floats.EqualApprox(got, slices.Repeat(want, 2), 1e-9) {
			t.Errorf("level %d: got %v, %v; want %v twice", level, got, err, want)
		}
		in.Count, in.Log = 2, true
		energy, peak := math.Log10(want[0]), math.Log10(want[1])
		if got, err := in.Extract([]float64{-1}, w); err != nil || !floats.EqualApprox(got, []float64{-1, energy, peak, energy, peak}, 1e-9) {
			t.Errorf("level %d, logarithms: got %v, %v", level, got, err)
		}
	}
	if _, err := (Indicators{Level: new(6)}).Extract(nil, w); err == nil {
		t.Error("took level 6 of 512 samples")
	}
}
