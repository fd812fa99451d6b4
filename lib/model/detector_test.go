package model

import (
	"math/rand/v2"
	"testing"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// healthyUnits returns 20 rows of each of so many units, whose centres differ more than their rows.
func healthyUnits(rng *rand.Rand, units int, shift float64) Data {
	d := Data{Classes: []string{"faulty", "healthy"}}
	for unit := range units {
		centre := []float64{rng.NormFloat64() + shift, rng.NormFloat64(), rng.NormFloat64()}
		for range 20 {
			d.X = append(d.X, lists.Map(centre, func(v float64) float64 { return v + 0.2*rng.NormFloat64() }))
			d.Y, d.Units = append(d.Y, 1), append(d.Units, unit)
		}
	}
	return d
}

func TestDetectorKeepsItsFalseAlarmsOnNewUnits(t *testing.T) {
	const fleets = 100
	for _, units := range []int{8, 30} {
		rng, alarms := param.Rand(1), map[float64]float64{}
		for range fleets {
			fitted, err := Detector{}.Fit(t.Context(), healthyUnits(rng, units, 0), 1)
			if err != nil {
				t.Fatal(err)
			}
			for _, shift := range []float64{0, 10} {
				p, _ := fitted.Predict(healthyUnits(rng, 10, shift).X)
				alarms[shift] += float64(len(rowsOf(p.Class, 0))) / float64(len(p.Class)) / fleets
			}
		}
		t.Logf("%d units: %v", units, alarms)
		if alarms[0] < 0.02 || alarms[0] > 0.05+1/float64(units) || alarms[10] < 0.95 {
			t.Errorf("with %d units, the shares of alarms by shift are %v", units, alarms)
		}
	}
}
