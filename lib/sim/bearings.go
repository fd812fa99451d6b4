package sim

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Bearings is a fleet of bearings, each in its own housing and each recorded at every size of its fault and every
// load. Healthy bearings get the same rows, so that only the bearing column reveals the fault.
type Bearings struct {
	Bearings int      `json:"bearings"` // of each fault
	Faults   []string `json:"faults"`   // of ball, cage, healthy, inner and outer
	Sizes    int      `json:"sizes"`    // numbered from 1
	Loads    int      `json:"loads"`    // numbered from 0
	Seconds  float64  `json:"seconds"`
	Rate     float64  `json:"rate"`     // Hz
	RPM      float64  `json:"rpm"`      // at no load
	Type     string   `json:"type"`     // a designation that bearing.Lookup knows
	Spread   *float64 `json:"spread"`   // how much the units differ; at 0 they are identical
	Strength *float64 `json:"strength"` // scales the impacts of every fault
	Clutter  *float64 `json:"clutter"`  // scales the impacts and tones that a healthy machine also has
	// RandomLabels makes every bearing healthy, and assigns the labels at random.
	RandomLabels bool `json:"random_labels"`
}

// Defaults returns the values that are used for fields that are left zero.
func (Bearings) Defaults() any {
	return Bearings{
		Bearings: 8, Faults: []string{"ball", "healthy", "inner", "outer"}, Sizes: 3, Loads: 4,
		Seconds: 1, Rate: 12000, RPM: 1800, Type: "6205", Spread: new(1.0), Strength: new(1.0), Clutter: new(1.0),
	}
}

// Validate checks the ranges of the settings.
func (b Bearings) Validate() error {
	b = param.Filled(b)
	known := []string{"ball", "cage", "healthy", "inner", "outer"}
	for _, fault := range b.Faults {
		if !slices.Contains(known, fault) {
			return lists.Unknown("fault", fault, known)
		}
	}
	_, err := bearing.Lookup(b.Type)
	samples := float64(b.Bearings*len(b.Faults)*b.Sizes*b.Loads) * b.Seconds * b.Rate
	return errors.Join(
		err,
		lists.Unique("fault", b.Faults),
		param.Within("the number of faults", len(b.Faults), 1, len(known)),
		param.Within("bearings", b.Bearings, 1, 1000),
		param.Within("sizes", b.Sizes, 1, 10),
		param.Within("loads", b.Loads, 1, 10),
		param.Within("seconds", b.Seconds, 0.01, 120),
		param.Within("rate", b.Rate, 2000, 200000),
		param.Within("rpm", b.RPM, 30, 12000),
		param.Within("spread", *b.Spread, 0, 4),
		param.Within("strength", *b.Strength, 0, 100),
		param.Within("clutter", *b.Clutter, 0, 100),
		param.Within("the fleet's number of samples", samples, 0, 1e9),
	)
}

// Catalog lists the fleet's recordings, whose one channel is "vibration".
func (b Bearings) Catalog(seed uint64) *dataset.Catalog {
	b = param.Filled(b)
	c := &dataset.Catalog{
		Name: "sim-bearings", Simulated: true,
		Columns: []string{"bearing", "fault", "size", "load", "rate", "rpm", "type", "recording"},
	}
	faults := slices.Repeat(b.Faults, b.Bearings)
	if b.RandomLabels {
		param.Rand(seed, "labels").Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	}
	takes := map[string]take{}
	for unit, fault := range faults {
		name := fmt.Sprintf("b%02d", unit+1)
		for size := 1; size <= b.Sizes; size++ {
			for load := range b.Loads {
				id := fmt.Sprintf("%s-size%d-load%d", name, size, load)
				rpm := math.Round(b.RPM * (1 - 0.0125*float64(load))) // an induction motor slows under load
				takes[id] = take{unit, size, load, fault, rpm}
				c.Recordings = append(c.Recordings, dataset.Recording{ID: id, Attr: map[string]string{
					"bearing": name, "fault": fault, "size": strconv.Itoa(size), "load": strconv.Itoa(load),
					"rate": fmt.Sprint(b.Rate), "rpm": fmt.Sprint(rpm), "type": b.Type, "recording": id,
				}})
			}
		}
	}
	record := func(r dataset.Recording, channels []string) ([]dataset.Signal, error) {
		t, ok := takes[r.ID]
		if !ok {
			return nil, fmt.Errorf("sim-bearings has no recording %q", r.ID)
		}
		orders, err := bearing.Lookup(b.Type)
		if err != nil {
			return nil, err
		}
		return lists.Map(channels, func(name string) dataset.Signal {
			return dataset.Signal{Name: name, Rate: b.Rate, Samples: b.record(seed, t, orders)}
		}), nil
	}
	c.Source = Source{Channels: []string{"vibration"}, Record: record}
	return c
}

// A take is what sets one recording of the fleet apart.
type take struct {
	unit, size, load int
	fault            string
	rpm              float64
}

func (b Bearings) record(seed uint64, t take, orders bearing.Orders) []float64 {
	unit, rng := param.Rand(seed, "unit", t.unit), param.Rand(seed, "take", t.unit, t.size, t.load)
	spread, strength, clutter := *b.Spread, *b.Strength, *b.Clutter
	h := NewHousing(unit, spread)
	effort := 1 + 0.05*float64(t.load)
	v := NewVibration(rng, b.Rate, t.rpm*Vary(rng, 0.001), b.Seconds, effort)
	// Sound machines have unbalance, a tone from a gear or fan, mains hum and a rub once a turn.
	for _, order := range []float64{1, 2, 3, math.Round(37 * Vary(unit, 0.3*spread))} {
		v.Tone(order, clutter*2/min(order, 3)*Vary(unit, 0.6*spread))
	}
	v.Tone(100/v.Shaft, clutter*0.5*Vary(unit, 0.6*spread))
	rub := clutter * 3 * Vary(unit, 0.6*spread)
	v.Knocks(1, 0, func(float64) float64 { return rub })
	if !b.RandomLabels {
		v.Defect(t.fault, orders, strength*8*exact.Pow(float64(t.size), 0.7)*effort*Vary(unit, 0.3*spread))
	}
	return v.Record(h)
}
