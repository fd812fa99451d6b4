package dsp

import (
	_ "embed"
	"encoding/json"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

//go:embed testdata/bandpass.json
var bandPassReference []byte

func TestBandPassAgreesWithSciPy(t *testing.T) {
	var reference struct {
		Rate  float64
		X     []float64
		Cases []struct {
			Low, High float64
			Y         []float64
		}
	}
	err := json.Unmarshal(bandPassReference, &reference)
	if err != nil || len(reference.Cases) == 0 {
		t.Fatal("no reference values:", err)
	}
	for _, c := range reference.Cases {
		got := BandPass(reference.X, reference.Rate, c.Low, c.High)
		if !floats.EqualApprox(got, c.Y, 1e-9) {
			t.Errorf("from %v to %v Hz: got %v, want %v", c.Low, c.High, got, c.Y)
		}
	}
}

func TestBandPassRemovesAConstantOfAnyLength(t *testing.T) {
	for n := range 40 {
		x := make([]float64, n)
		floats.AddConst(3, x)
		got := BandPass(x, 12000, 500, 2000)
		if !floats.Equal(got, make([]float64, n)) {
			t.Errorf("%d samples: got %v", n, got)
		}
	}
}

// The gain of a tone is the squared magnitude of the two Butterworth filters, in closed form.
func TestBandPassHasButterworthsGainAndNoDelay(t *testing.T) {
	const rate, low, high = 12000, 500, 2000
	for _, hz := range []float64{125, 250, 500, 1000, 2000, 4000} {
		x := make([]float64, 6001)
		for i := range x {
			x[i] = 3 + math.Sin(2*math.Pi*hz*float64(i)/rate+1)
		}
		warp := func(hz float64) float64 { return math.Tan(math.Pi * hz / rate) }
		gain := 1 / (1 + math.Pow(warp(hz)/warp(high), 8)) / (1 + math.Pow(warp(low)/warp(hz), 8))
		y := BandPass(x, rate, low, high)
		for i := 500; i < len(x)-500; i++ {
			if want := gain * (x[i] - 3); math.Abs(y[i]-want) > 1e-6 {
				t.Fatalf("at %v Hz, sample %d is %v, want %v", hz, i, y[i], want)
			}
		}
	}
}
