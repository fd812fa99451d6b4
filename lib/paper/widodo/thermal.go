package widodo

import (
	"errors"
	"fmt"
	"strconv"

	"math/rand/v2"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/sim"
)

// Thermal simulates test rigs with a shaft on two bearings at 1,800 rpm. Each
// recording pairs a thermal camera's frame of both housings with a second of the
// right housing's vibration at 5 kHz.
type Thermal struct {
	Rigs     int      `json:"rigs"`     // of each condition
	Sessions int      `json:"sessions"` // of each rig
	Frames   int      `json:"frames"`   // per session, one second apart
	Spread   *float64 `json:"spread"`   // how much rigs and sessions differ; at 0 they are identical
}

// Defaults returns the values that are used for fields that are left zero.
func (Thermal) Defaults() any {
	return Thermal{Rigs: 4, Sessions: 3, Frames: 14, Spread: new(1.0)}
}

// Validate checks the ranges of the settings.
func (t Thermal) Validate() error {
	t = param.Filled(t)
	return errors.Join(
		param.Within("rigs", t.Rigs, 1, 100),
		param.Within("sessions", t.Sessions, 1, 20),
		param.Within("frames", t.Frames, 1, 100),
		param.Within("spread", *t.Spread, 0, 3),
	)
}

const rigRPM, rigRate = 1800, 5000

// A rig has each of its faults at a severity, where 1 is typical and 0 is none.
type rig struct {
	name                                        string
	unbalance, misalignment, looseness, bearing float64
	defect                                      string // the part of the right bearing that is damaged
}

// A shot is one frame of one session of a rig.
type shot struct {
	rig
	session, frame int
}

// Catalog lists the recordings, whose channels are "image" and "vibration".
func (t Thermal) Catalog(seed uint64) *dataset.Catalog {
	t = param.Filled(t)
	c := &dataset.Catalog{
		Name: "sim-thermal", Simulated: true,
		Columns: []string{"condition", "state", "defect", "rig", "session", "frame"},
	}
	shots := map[string]shot{}
	for _, condition := range []string{"normal", "unbalance", "misalignment", "looseness", "bearing", "bearing-unbalance"} {
		state := "faulty"
		if condition == "normal" {
			state = "normal"
		}
		for number := range t.Rigs {
			r := t.build(seed, condition, number)
			for s := range t.Sessions {
				session := fmt.Sprintf("%s/%d", r.name, s+1)
				for frame := range t.Frames {
					id := fmt.Sprintf("%s/%d", session, frame+1)
					shots[id] = shot{r, s, frame}
					c.Recordings = append(c.Recordings, dataset.Recording{ID: id, Attr: map[string]string{
						"condition": condition, "state": state, "defect": r.defect,
						"rig": r.name, "session": session, "frame": strconv.Itoa(frame + 1),
					}})
				}
			}
		}
	}
	record := func(r dataset.Recording, channels []string) ([]dataset.Signal, error) {
		s, ok := shots[r.ID]
		if !ok {
			return nil, fmt.Errorf("sim-thermal has no recording %q", r.ID)
		}
		signals := make([]dataset.Signal, len(channels))
		for i, name := range channels {
			var err error
			signals[i].Name = name
			switch name {
			case "image":
				signals[i].Image = t.photograph(seed, s)
			case "vibration":
				signals[i].Rate = rigRate
				signals[i].Samples, err = t.listen(seed, s)
			}
			if err != nil {
				return nil, err
			}
		}
		return signals, nil
	}
	c.Source = sim.Source{Channels: []string{"image", "vibration"}, Record: record}
	return c
}

func (t Thermal) build(seed uint64, condition string, number int) rig {
	r := rig{name: fmt.Sprintf("%s-%d", condition, number+1), defect: "none"}
	rng := param.Rand(seed, r.name, "faults")
	severity := t.vary(rng, 0.2)
	switch condition {
	case "unbalance":
		r.unbalance = severity
	case "misalignment":
		r.misalignment = severity
	case "looseness":
		r.looseness = severity
	case "bearing-unbalance":
		r.unbalance = t.vary(rng, 0.2)
		fallthrough
	case "bearing":
		r.bearing, r.defect = severity, []string{"outer", "inner", "ball", "cage"}[number%4]
	}
	return r
}

// listen returns the vibration. The rigs are of one make, so their housings
// differ half as much as those of a fleet.
func (t Thermal) listen(seed uint64, s shot) ([]float64, error) {
	orders, err := bearing.Lookup("ER12K")
	if err != nil {
		return nil, err
	}
	unit, session := param.Rand(seed, s.name, "housing"), param.Rand(seed, s.name, s.session, "sensor")
	h := sim.NewHousing(unit, *t.Spread/2)
	h.Gain *= t.vary(session, 0.05)
	rng := param.Rand(seed, s.name, s.session, s.frame, "vibration")
	v := sim.NewVibration(rng, rigRate, rigRPM*t.vary(session, 0.002), 1, 1)
	v.Tone(1, 2*t.vary(unit, 0.3)+12*s.unbalance+2*s.misalignment+3*s.looseness)
	v.Tone(2, t.vary(unit, 0.3)+7*s.misalignment+2*s.looseness)
	v.Tone(3, 0.5*t.vary(unit, 0.3)+3*s.misalignment+1.5*s.looseness)
	if s.looseness > 0 { // the housing lifts, and lands once a turn
		v.Tone(0.5, 1.5*s.looseness)
		v.Knocks(1, 0.002, func(float64) float64 { return 25 * s.looseness * sim.Vary(rng, 0.3) })
	}
	v.Defect(s.defect, orders, 20*s.bearing)
	return v.Record(h), nil
}

// vary returns a log-normal factor about 1, whose sigma grows with the spread.
func (t Thermal) vary(rng *rand.Rand, sigma float64) float64 { return sim.Vary(rng, sigma*(*t.Spread)) }
