package main

import (
	"math"
	"testing"
)

// The quick part of make calibrate: the small fleets on which intervals, tests and folds go wrong most easily.
func TestSmallFleets(t *testing.T) {
	all := []fleet{
		{units: 6, classes: 2, shape: equal, features: 3, unitShare: 0.9, rounds: 1},
		{units: 9, classes: 2, shape: unequal, features: 3, unitShare: 0.5, rounds: 1},
		{units: 10, classes: 2, shape: equal, features: 3, unitShare: 0.9, rounds: 10},
		{units: 12, classes: 3, shape: equal, features: 2, unitShare: 0.9, distance: 3.4, rounds: 1},
	}
	results, err := run(all, 100, 1)
	if err != nil {
		t.Fatal(err)
	}
	for i, f := range all {
		m := results[i]
		check := func(name string, least, most float64) {
			if got := m.of(name); !(got >= least && got <= most) {
				t.Errorf("%+v: %s is %.3f, want %v to %v", f, name, got, least, most)
			}
		}
		for _, metric := range append(metricNames(), "difference") {
			check(metric+" covers", 0.9, 1)
			check(metric+" flatters", 0, 0.08) // 100 studies measure 5% only to within 3 points
		}
		check("balanced_accuracy width", 0.2, 2.2/math.Sqrt(float64(f.units)))
		check("false chance", 0, 0.06)
		check("false pair", 0, 0.06)
		if f.distance == 0 {
			check("balanced_accuracy bias", -0.03, 0.03)
		} else {
			check("power chance", 0.9, 1)
			check("power pair", 0.6, 1)
		}
	}
}
