package feature

import (
	"math"
	"testing"

	"github.com/faultlab-go/faultlab/lib/param"
)

func TestShockDetectorGradesShocksAndIgnoresSlowWaves(t *testing.T) {
	rng := param.Rand(1)
	window := func(wave, shock float64) []float64 {
		x := make([]float64, 1024)
		for i := range x {
			x[i] = rng.NormFloat64() + wave*math.Sin(float64(i)/150)
		}
		x[500], x[501] = x[500]+shock, x[501]-shock
		return x
	}
	d, err := NewShockDetector("sym7", 4, [][]float64{window(0, 0), window(0, 0), window(0, 0)})
	if err != nil {
		t.Fatal(err)
	}
	for want, shock := range []float64{0, 10, 25, 100} {
		s, err := d.Detect(window(5000, shock))
		if err != nil || s.Severity != want || want > 0 && (s.Level != 1 || s.Indicators.Crest() < 5) {
			t.Errorf("a shock of %g: severity %d at level %d, ratio %g, %v", shock, s.Severity, s.Level, s.Ratio, err)
		}
	}
	if _, err := d.Detect(window(0, math.NaN())); err == nil {
		t.Error("graded a window that holds NaN")
	}
	if _, err := NewShockDetector("sym7", 2, [][]float64{make([]float64, 256)}); err == nil {
		t.Error("took silence as the healthy level")
	}
}
