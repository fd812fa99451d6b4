package dsp

import (
	"math"
	"testing"
)

// The gain of a tone is the squared magnitude of the two Butterworth filters, in closed form.
func TestBandPassHasButterworthsGainAndNoDelay(t *testing.T) {
	const rate, low, high = 12000, 500, 2000
	for _, hz := range []float64{125, 250, 500, 1000, 2000, 4000} {
		x := make([]float64, 6001)
		for i := range x {
			x[i] = 3 + math.Sin(2*math.Pi*hz*float64(i)/rate+1)
		}
		gain := 1 / (1 + math.Pow(hz/high, 8)) / (1 + math.Pow(low/hz, 8))
		y := BandPass(x, rate, low, high)
		for i := 500; i < len(x)-500; i++ {
			if want := gain * (x[i] - 3); math.Abs(y[i]-want) > 1e-6 {
				t.Fatalf("at %v Hz, sample %d is %v, want %v", hz, i, y[i], want)
			}
		}
	}
}
