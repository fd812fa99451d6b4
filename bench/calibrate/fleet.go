package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/sim"
	"github.com/faultlab-go/faultlab/lib/task"
)

// How a fleet's units hold its classes.
const (
	equal   = "equal"   // each unit has one class and 4 rows
	unequal = "unequal" // each has one class and 1 to 16 rows, and about half of the spare units are healthy
	mixed   = "mixed"   // each has 2 rows of every class
)

// A fleet is a way to draw units. A row is its class's centre, plus its unit's offset, plus noise.
// It has three views, side by side: two that are drawn alike, and one with no centres.
type fleet struct {
	units, classes int
	shape          string
	features       int     // in each view
	unitShare      float64 // of the variance within a class
	distance       float64 // between neighbouring centres, in standard deviations
	rounds         int
}

const views = 3

// classOf returns the class of a unit that has only one.
func (f fleet) classOf(unit int) int {
	unit %= f.units
	if f.shape == unequal && unit >= 2*f.classes && unit%2 == 0 {
		return 0
	}
	return unit % f.classes
}

// rowsOf returns the class of each of a unit's rows.
func (f fleet) rowsOf(unit int, rng *rand.Rand) (classes []int) {
	rows := map[string]int{equal: 4, unequal: 1 << rng.IntN(5), mixed: 2 * f.classes}[f.shape]
	for row := range rows {
		class := f.classOf(unit)
		if f.shape == mixed {
			class = row % f.classes
		}
		classes = append(classes, class)
	}
	return classes
}

// centre returns one coordinate of a class's centre. The centres lie on a circle.
func (f fleet) centre(class, coordinate int) float64 {
	if coordinate > 1 {
		return 0
	}
	radius := f.distance / 2 / math.Sin(math.Pi/float64(f.classes))
	return radius * math.Cos(2*math.Pi*float64(class)/float64(f.classes)-math.Pi/2*float64(coordinate))
}

func className(class int) string {
	if class == 0 {
		return "healthy"
	}
	return "fault-" + strconv.Itoa(class)
}

// draw returns a task of so many units, whose rows have the classes that rowsOf gives.
func (f fleet) draw(ctx context.Context, units int, rowsOf func(int, *rand.Rand) []int, rng *rand.Rand) (*task.Task, error) {
	catalog := &dataset.Catalog{Name: "fleet", Simulated: true, Columns: []string{"unit", "class"}}
	samples := map[string][]float64{}
	offset := make([]float64, views*f.features)
	for unit := range units {
		for i := range offset {
			offset[i] = math.Sqrt(f.unitShare) * rng.NormFloat64()
		}
		for _, class := range rowsOf(unit, rng) {
			id := fmt.Sprint(unit, " ", class)
			if samples[id] == nil {
				cells := map[string]string{"unit": "unit-" + strconv.Itoa(unit), "class": className(class)}
				catalog.Recordings = append(catalog.Recordings, dataset.Recording{ID: id, Attr: cells})
			}
			for i, value := range offset {
				if i/f.features < views-1 {
					value += f.centre(class, i%f.features)
				}
				samples[id] = append(samples[id], value+math.Sqrt(1-f.unitShare)*rng.NormFloat64())
			}
		}
	}
	catalog.Source = sim.Source{Channels: []string{"x"}, Record: func(r dataset.Recording, _ []string) ([]dataset.Signal, error) {
		return []dataset.Signal{{Name: "x", Samples: samples[r.ID]}}, nil
	}}
	t, err := task.New(catalog, task.Spec{Label: "class", Unit: "unit", Channels: []string{"x"}, Window: len(offset)})
	if err != nil {
		return nil, err
	}
	return t.With(ctx, feature.Raw{})
}

// fresh returns many new units with one row each, in the fleet's proportions of classes.
func (f fleet) fresh(ctx context.Context, rng *rand.Rand) (*task.Task, error) {
	return f.draw(ctx, 1200+10*f.units, func(unit int, _ *rand.Rand) []int {
		if f.shape == mixed {
			return []int{unit % f.classes}
		}
		return []int{f.classOf(unit)}
	}, rng)
}
