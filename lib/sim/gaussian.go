package sim

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A GaussianSet is a task with two equally likely classes in 8 dimensions: class
// a is N(0, I), and class b has independent coordinates with these moments.
type GaussianSet struct {
	Name           string
	Mean, Variance [8]float64
	BayesError     float64 // the lowest error that any classifier can have
}

// GaussianSets returns the three sets of Fukunaga's Introduction to Statistical
// Pattern Recognition (1990).
func GaussianSets() []GaussianSet {
	return []GaussianSet{
		{"I-I", [8]float64{2.56}, [8]float64{1, 1, 1, 1, 1, 1, 1, 1}, 0.100},
		{"I-4I", [8]float64{}, [8]float64{4, 4, 4, 4, 4, 4, 4, 4}, 0.090},
		{"I-L", [8]float64{3.86, 3.10, 0.84, 0.84, 1.64, 1.08, 0.26, 0.01},
			[8]float64{8.41, 12.06, 0.12, 0.22, 1.49, 1.77, 0.35, 2.73}, 0.018},
	}
}

// Gaussian draws independent points from each of the [GaussianSets]. Its unit is the batch, which contains one
// recording of each class; batches share nothing.
type Gaussian struct {
	Batches int `json:"batches"` // of each set
	Points  int `json:"points"`  // of each class in a batch
}

// Defaults returns the values that are used for fields that are left zero.
func (Gaussian) Defaults() any { return Gaussian{Batches: 500, Points: 3} }

// Validate checks the ranges of the settings.
func (g Gaussian) Validate() error {
	g = param.Filled(g)
	return errors.Join(param.Within("batches", g.Batches, 1, 10_000), param.Within("points", g.Points, 1, 100_000))
}

// Catalog lists the recordings. Their one channel, "x", contains the points one after another, so that a window of
// 8 samples is a point.
func (g Gaussian) Catalog(seed uint64) *dataset.Catalog {
	g = param.Filled(g)
	c := &dataset.Catalog{Name: "sim-gaussian", Simulated: true, Columns: []string{"set", "batch", "class"}}
	drawnFrom := map[string]GaussianSet{}
	for s, set := range GaussianSets() {
		for b := range g.Batches {
			batch := strconv.Itoa(s*g.Batches + b + 1)
			for _, class := range []string{"a", "b"} {
				drawnFrom[batch+class] = set
				attr := map[string]string{"set": set.Name, "batch": batch, "class": class}
				c.Recordings = append(c.Recordings, dataset.Recording{ID: batch + class, Attr: attr})
			}
		}
	}
	record := func(r dataset.Recording, channels []string) ([]dataset.Signal, error) {
		set, ok := drawnFrom[r.ID]
		if !ok {
			return nil, fmt.Errorf("sim-gaussian has no recording %q", r.ID)
		}
		var signals []dataset.Signal
		for _, name := range channels {
			rng, x := param.Rand(seed, "points", r.ID), make([]float64, g.Points*len(set.Mean))
			for i := range x {
				x[i] = rng.NormFloat64()
				if d := i % len(set.Mean); r.Attr["class"] == "b" {
					x[i] = set.Mean[d] + float64(math.Sqrt(set.Variance[d])*x[i])
				}
			}
			signals = append(signals, dataset.Signal{Name: name, Samples: x})
		}
		return signals, nil
	}
	c.Source = Source{Channels: []string{"x"}, Record: record}
	return c
}
