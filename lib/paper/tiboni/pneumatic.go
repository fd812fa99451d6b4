package tiboni

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/sim"
)

// Pneumatic simulates the bench of Tiboni and Remino (2024): a double-acting cylinder that makes two cycles in a
// test of 3 s, healthy, with loose screws or with leaks. A session is a series of tests on one cylinder in one
// condition.
type Pneumatic struct {
	Cylinders int      `json:"cylinders"` // each on a separate bench
	Sessions  int      `json:"sessions"`  // for each cylinder and condition
	Tests     int      `json:"tests"`     // in a session
	Variation *float64 `json:"variation"` // scales the differences between cylinders and between sessions
}

// conditions are the paper's Table 1.
var conditions = []string{"normal", "screws-ant", "screws-post", "screws-both", "air-ant", "air-post", "air-both"}

var sensors = []string{"Mr", "Mb", "Az", "Axyz", "anterior", "posterior", "position"}

const (
	labRate     = 2000 // Hz, of the piezoelectric, pressure and position sensors
	arduinoRate = 528  // Hz
)

// Defaults returns the values that are used for fields that are left zero.
func (Pneumatic) Defaults() any {
	return Pneumatic{Cylinders: 5, Sessions: 2, Tests: 10, Variation: new(1.0)}
}

// Validate checks the ranges of the settings.
func (p Pneumatic) Validate() error {
	p = param.Filled(p)
	return errors.Join(
		param.Within("cylinders", p.Cylinders, 1, 1e5),
		param.Within("sessions", p.Sessions, 1, 1e5),
		param.Within("tests", p.Tests, 1, 1e5),
		param.Within("cylinders × sessions × tests", p.Cylinders*p.Sessions*p.Tests, 1, 1e5),
		param.Within("variation", *p.Variation, 0, 2),
	)
}

// Catalog lists the tests. The column arduino is "no" for every 25th test of a
// session, which leaves the paper's 336 Arduino recordings of its 350 tests.
func (p Pneumatic) Catalog(seed uint64) *dataset.Catalog {
	p = param.Filled(p)
	c := &dataset.Catalog{
		Name:      "sim-pneumatic",
		Simulated: true,
		Columns:   []string{"cylinder", "condition", "session", "test", "arduino"},
		Source: sim.Source{Channels: sensors, Record: func(r dataset.Recording, channels []string) ([]dataset.Signal, error) {
			return p.record(seed, r, channels)
		}},
	}
	for i := range p.Cylinders {
		cylinder := "C" + strconv.Itoa(i+1)
		for _, condition := range conditions {
			for s := range p.Sessions {
				session := fmt.Sprintf("%s/%s/%d", cylinder, condition, s+1)
				for t := 1; t <= p.Tests; t++ {
					attr := map[string]string{
						"cylinder": cylinder, "condition": condition, "session": session,
						"test": strconv.Itoa(t), "arduino": "yes",
					}
					if t%25 == 0 {
						attr["arduino"] = "no"
					}
					c.Recordings = append(c.Recordings, dataset.Recording{ID: session + "/" + attr["test"], Attr: attr})
				}
			}
		}
	}
	return c
}

// bench draws the rig of one test. Each quantity is its nominal value times three
// log-normal factors: the cylinder's, the session's and the test's.
func (p Pneumatic) bench(seed uint64, r dataset.Recording) *cylinderBench {
	unit := param.Rand(seed, "pneumatic cylinder", r.Attr["cylinder"])
	session := param.Rand(seed, "pneumatic session", r.Attr["session"])
	test := param.Rand(seed, "pneumatic test", r.ID)
	normal := func(rng *rand.Rand) float64 { return max(-3, min(3, rng.NormFloat64())) }
	vary := func(nominal, byUnit, bySession, byTest float64) float64 {
		return nominal * exact.Exp(*p.Variation*(byUnit*normal(unit)+bySession*normal(session))+byTest*normal(test))
	}
	b := &cylinderBench{
		supply:       vary(4e5, 0, 0.02, 0.005),
		feed:         vary(0.3e-8, 0.08, 0.01, 0),
		mass:         vary(3, 0.03, 0, 0),
		friction:     vary(60, 0.2, 0.05, 0.03),
		viscous:      vary(200, 0.2, 0.05, 0.02),
		buffer:       vary(5e5, 0.15, 0.03, 0),
		misalignment: vary(0.15, 0.3, 0.1, 0),
		sensorAt:     vary(0.4, 0.1, 0, 0),
		rng:          test,
	}
	// The cylinder is not in the middle of the frame, so the bending modes move its feet unequally.
	modes := [...]struct{ hz, kg, rear float64 }{alongRod: {60, 40, 1}, vertical: {13, 3, 0.3}, outward: {39, 10, 0.3}}
	for i, m := range modes {
		w := 2 * math.Pi * vary(m.hz, 0.08, 0.005, 0)
		loaded := m.kg + bodyMass/2*(1+m.rear*m.rear) // the frequency is that with the cylinder mounted
		b.frame[i] = benchMode{
			mass:      m.kg,
			stiffness: loaded * w * w,
			damping:   2 * vary(0.04, 0.2, 0.05, 0) * loaded * w,
			shape:     [2]float64{anterior: 1, posterior: m.rear},
		}
	}
	fault, where, _ := strings.Cut(r.Attr["condition"], "-")
	for end, name := range [...]string{anterior: "ant", posterior: "post"} {
		b.vent[end] = vary(1.2e-8, 0.08, 0.01, 0)
		// These are drawn in every condition, so that a cylinder's later draws do not depend on it.
		leak, play := vary(0.128e-8, 0.05, 0.05, 0), vary(0.2e-3, 0, 0.3, 0.03)
		faulty := where == name || where == "both"
		if faulty && fault == "air" {
			b.leak[end] = leak
		}
		if !faulty || fault != "screws" {
			play = 0
		}
		for i, k := range [...]float64{alongRod: 1.5e7, vertical: 4e6, outward: 1e7} {
			k = vary(k, 0.15, 0.05, 0)
			foot := &b.feet[end][i]
			*foot = benchJoint{stiffness: k, damping: 2 * 0.05 * math.Sqrt(k*bodyMass/2)}
			if i == outward { // a loose foot rests on the frame, and can lift
				foot.high = play
			} else if where == "both" { // one tight foot keeps the whole body from sliding
				foot.low, foot.high = -play/2, play/2
			}
		}
	}
	for i := range b.switches {
		b.switches[i] = 0.1 + 0.7*float64(i) + 0.01*normal(test) // timed by software on a PC
	}
	for i := range b.gain {
		b.gain[i] = vary(1, 0.03, 0.005, 0)
	}
	for _, end := range []int{anteriorPressure, posteriorPressure} {
		b.gain[end] = vary(1, 0.01, 0.001, 0)
	}
	b.gain[pistonPosition] = 1
	return b
}

// record runs one test and reads the named sensors. Each has a noise stream of
// its own, so a channel is the same whichever others are asked for.
func (p Pneumatic) record(seed uint64, r dataset.Recording, channels []string) ([]dataset.Signal, error) {
	b := p.bench(seed, r)
	truth := cylinderTraces.Get().(*cylinderTrace)
	defer cylinderTraces.Put(truth)
	b.run(truth)

	// digitise adds a sensor's noise to x, and clips and rounds it as its converter does.
	digitise := func(x []float64, quantity int, sensor string, noise, step, limit float64) []float64 {
		rng := param.Rand(seed, "pneumatic sensor", r.ID, sensor)
		for i, v := range x {
			x[i] = step * math.Round(max(-limit, min(limit, b.gain[quantity]*v+noise*rng.NormFloat64()))/step)
		}
		return x
	}
	// arduino reads one axis of the board, in steps of 0.01 g up to 4 g.
	arduino := func(axis int) []float64 {
		const g, lagHz = standardGravity, 211
		x := sampleThroughPole(truth[bodyAcceleration+axis][:], lagHz, arduinoRate)
		if axis == vertical { // the board stands off the frame, so it rises and falls as the frame bends outward
			floats.AddScaled(x, 0.3, sampleThroughPole(truth[bodyAcceleration+outward][:], lagHz, arduinoRate))
			floats.AddConst(g, x)
		}
		return digitise(x, bodyAcceleration+axis, "arduino"+strconv.Itoa(axis), 0.02*g, 0.01*g, 4*g)
	}

	signals := make([]dataset.Signal, len(channels))
	for i, name := range channels {
		s := dataset.Signal{Name: name, Rate: labRate}
		switch name {
		case "Mr", "Mb":
			quantity := rodAcceleration
			if name == "Mb" {
				quantity = bodyAcceleration + outward
			}
			x, err := dsp.Resample(truth[quantity][:], cylinderRate, labRate)
			if err != nil {
				return nil, err
			}
			s.Samples = digitise(x, quantity, name, 0.02, 0.001, 500*standardGravity)
		case "Az":
			s.Rate, s.Samples = arduinoRate, arduino(outward)
		case "Axyz":
			x, y, z := arduino(alongRod), arduino(vertical), arduino(outward)
			for j := range x {
				x[j] = math.Sqrt(x[j]*x[j] + y[j]*y[j] + z[j]*z[j])
			}
			s.Rate, s.Samples = arduinoRate, x
		case "anterior", "posterior":
			quantity := anteriorPressure
			if name == "posterior" {
				quantity = posteriorPressure
			}
			s.Samples = digitise(sampleThroughPole(truth[quantity][:], 100, labRate), quantity, name, 0.005, 0.005, 10)
		case "position":
			x := sampleThroughPole(truth[pistonPosition][:], 200, labRate)
			s.Samples = digitise(x, pistonPosition, name, 0.05, 0.1, 215)
		}
		signals[i] = s
	}
	return signals, nil
}

// sampleThroughPole reads x at the given rate behind a first-order lag, as a plain
// sensor does: what the lag passes above half that rate is aliased.
func sampleThroughPole(x []float64, cutoffHz float64, rate int) []float64 {
	out := make([]float64, len(x)*rate/cylinderRate)
	share := 1 - exact.Exp(-2*math.Pi*cutoffHz/cylinderRate)
	state, from := x[0], 0
	for i := range out {
		to := i*cylinderRate/rate + 1
		for _, v := range x[from:to] {
			state += share * (v - state)
		}
		out[i], from = state, to
	}
	return out
}
