// Package tasktest makes small tasks for tests.
package tasktest

import (
	"context"
	"fmt"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// Catalog lists so many units of each of the classes a, b, c..., with the columns class, unit, size
// and load. Each unit is recorded at two loads: the channel x is noise around 100 times the class's index.
func Catalog(units []int, samples int) *dataset.Catalog {
	c := &dataset.Catalog{Name: "fleet", Columns: []string{"class", "unit", "size", "load"}, Source: noise{samples: samples}}
	for class, n := range units {
		for unit := range n {
			for load := range 2 {
				name := fmt.Sprintf("%c%02d", 'a'+class, unit)
				attr := map[string]string{"class": name[:1], "unit": name, "size": name[1:], "load": fmt.Sprint(load)}
				c.Recordings = append(c.Recordings, dataset.Recording{ID: fmt.Sprint(name, "-", load), Attr: attr})
			}
		}
	}
	return c
}

// Fleet returns the task of a Catalog in so many windows of 20 samples, whose one feature is their mean.
func Fleet(units []int, windows int, overlap float64, shared ...string) *task.Task {
	spec := task.Spec{Label: "class", Unit: "unit", Channels: []string{"x"}, Window: 20, Overlap: overlap, MaxWindows: windows, Shared: shared}
	t, err := task.New(Catalog(units, 20*windows), spec)
	if err == nil {
		t, err = t.With(context.Background(), feature.Stats{Use: []string{"mean"}})
	}
	if err != nil {
		panic(err)
	}
	return t
}

type noise struct {
	dataset.Source // nil: there is no file to digest
	samples        int
}

func (n noise) Load(_ context.Context, r dataset.Recording, _ []string) ([]dataset.Signal, []dataset.Input, error) {
	rng, x := param.Rand(0, r.ID), make([]float64, n.samples)
	for i := range x {
		x[i] = 100*float64(r.ID[0]-'a') + rng.NormFloat64()
	}
	return []dataset.Signal{{Name: "x", Rate: 1000, Samples: x}}, nil, nil
}
