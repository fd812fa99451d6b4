package madani

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/sim"
)

// The SKF 6002 bearing and its rotor, in SI units.
const (
	rotorBalls     = 8
	rotorLobes     = 8 // of the outer race's waviness
	rotorBall      = 4.762e-3
	rotorInnerRace = 18.738e-3 // diameters
	rotorOuterRace = 28.262e-3
	rotorHertz     = 7.055e9 // N/m^1.5
	rotorLoad      = 6.0
	rotorDamping   = 200.0
	rotorClearance = 10e-6
	rotorWaviness  = 3e-6
	rotorSteps     = 80000 // a second, at least: 120 in a period of the contact resonance
	rotorCage      = rotorInnerRace / (rotorInnerRace + rotorOuterRace)
)

// Rotor simulates a rigid rotor on an SKF 6002 ball bearing, by integrating its
// motion under Hertzian contacts, clearance, waviness and a steady load. Each
// unit is normal, unbalanced, or has flaking on its outer race.
type Rotor struct {
	Units     int         `json:"units"`     // of each condition
	Sessions  int         `json:"sessions"`  // of each unit, at each speed
	RPM       []float64   `json:"rpm"`       // nominal speeds
	Rate      float64     `json:"rate"`      // Hz
	Samples   int         `json:"samples"`   // per recording
	Quantity  string      `json:"quantity"`  // acceleration (m/s²), velocity (mm/s) or displacement (µm)
	Mass      float64     `json:"mass"`      // kg
	Unbalance *[2]float64 `json:"unbalance"` // g·cm, spread evenly over the unbalanced units
	Flaking   *[2]float64 `json:"flaking"`   // µm wide, spread evenly over the flaked units
}

// rotorNoise is the standard deviation of the sensor's noise, for each quantity.
var rotorNoise = map[string]float64{"acceleration": 0.005, "velocity": 0.002, "displacement": 0.02}

// Defaults returns the values that are used for fields that are left zero.
func (Rotor) Defaults() any {
	return Rotor{
		Units: 12, Sessions: 2, RPM: []float64{400}, Rate: 10000, Samples: 40 * 2048, Quantity: "acceleration",
		Mass: 0.6, Unbalance: &[2]float64{10, 100}, Flaking: &[2]float64{30, 910},
	}
}

// Validate checks the settings.
func (r Rotor) Validate() error {
	r = param.Filled(r)
	span := func(s *[2]float64, most float64) bool { return s[0] >= 0 && s[0] <= s[1] && s[1] <= most }
	switch {
	case r.Units < 1 || r.Units > 1000 || r.Sessions < 1 || r.Sessions > 100:
		return errors.New("units must be 1 to 1000, and sessions 1 to 100")
	case len(r.RPM) == 0 || len(r.RPM) > 20 || slices.Min(r.RPM) < 60 || slices.Max(r.RPM) > 6000 ||
		len(lists.Distinct(r.RPM)) < len(r.RPM):
		return errors.New("rpm must list 1 to 20 different speeds from 60 to 6000")
	case r.Rate < 1000 || r.Rate > 100000 || r.Samples < 1 || float64(r.Samples) > 60*r.Rate:
		return errors.New("rate must be from 1000 to 100000 Hz, and samples must be at least 1 and cover at " +
			"most one minute")
	case rotorNoise[r.Quantity] == 0:
		return errors.New("quantity must be acceleration, velocity or displacement")
	case r.Mass < 0.1 || r.Mass > 10:
		return errors.New("mass must be 0.1 to 10 kg")
	case !span(r.Unbalance, 1000) || !span(r.Flaking, 2000):
		return errors.New("unbalance (up to 1000 g·cm) and flaking (up to 2000 µm) must each be [minimum, maximum]")
	}
	return nil
}

// Catalog lists a recording for each unit, speed and session, with the channels
// horizontal and vertical.
func (r Rotor) Catalog(seed uint64) *dataset.Catalog {
	r = param.Filled(r)
	c := &dataset.Catalog{
		Name: "sim-rotor", Simulated: true,
		Columns: []string{"condition", "severity", "rotor", "rpm", "session"},
	}
	runs := map[string]rotorRun{}
	for _, condition := range []string{"normal", "unbalance", "flaking"} {
		for u := range r.Units {
			unit := fmt.Sprintf("%s-%02d", condition, u+1)
			built, severity := r.build(seed, unit, condition, float64(u)/float64(max(r.Units-1, 1)))
			for _, rpm := range r.RPM {
				for s := range r.Sessions {
					session := fmt.Sprintf("%s/%g/%d", unit, rpm, s+1)
					runs[session] = built.start(param.Seed(seed, session), rpm)
					c.Recordings = append(c.Recordings, dataset.Recording{ID: session, Attr: map[string]string{
						"condition": condition, "severity": strconv.FormatFloat(severity, 'g', 4, 64),
						"rotor": unit, "rpm": fmt.Sprint(rpm), "session": session,
					}})
				}
			}
		}
	}
	record := func(rec dataset.Recording, channels []string) ([]dataset.Signal, error) {
		run, ok := runs[rec.ID]
		if !ok {
			return nil, fmt.Errorf("sim-rotor has no recording %q", rec.ID)
		}
		return r.record(run, channels)
	}
	c.Source = sim.Source{Channels: []string{"horizontal", "vertical"}, Record: record}
	return c
}

// A rotorRun is one rotor in one session. A point or direction is a complex
// number whose real axis points down, along the load.
type rotorRun struct {
	mass, damping, clearance, waviness float64
	lobeAngle                          float64
	unbalance                          float64 // kg·m
	flakeWidth, flakeAngle             float64
	speed                              float64 // rad/s
	shaftAngle, cageAngle              float64 // at the start
	seed                               uint64
}

// build draws a unit's tolerances, and gives it the fault that lies the given
// share along the range of severities.
func (r Rotor) build(seed uint64, unit, condition string, share float64) (run rotorRun, severity float64) {
	rng := param.Rand(seed, unit)
	about := func(nominal float64) float64 { return nominal * (0.9 + 0.2*rng.Float64()) }
	run = rotorRun{
		mass: r.Mass, damping: about(rotorDamping), clearance: about(rotorClearance), waviness: about(rotorWaviness),
		lobeAngle: 2 * math.Pi * rng.Float64(), flakeAngle: (2*rng.Float64() - 1) * math.Pi / 18,
		unbalance: 1e-5 * rng.Float64(), // what balancing leaves
	}
	switch condition {
	case "unbalance":
		severity = r.Unbalance[0] + share*(r.Unbalance[1]-r.Unbalance[0])
		run.unbalance = 1e-5 * severity
	case "flaking":
		severity = r.Flaking[0] + share*(r.Flaking[1]-r.Flaking[0])
		run.flakeWidth = 1e-6 * severity
	}
	return run, severity
}

// start draws what changes between sessions: the speed, and with temperature
// the damping and the clearance.
func (run rotorRun) start(seed uint64, rpm float64) rotorRun {
	rng := param.Rand(seed, "session")
	run.speed = rpm * math.Pi / 30 * (0.995 + 0.01*rng.Float64())
	run.damping *= 0.95 + 0.1*rng.Float64()
	run.clearance *= 0.98 + 0.04*rng.Float64()
	run.shaftAngle, run.cageAngle, run.seed = 2*math.Pi*rng.Float64(), 2*math.Pi*rng.Float64(), seed
	return run
}

// record returns what the sensors read once the start has died away.
func (r Rotor) record(run rotorRun, channels []string) ([]dataset.Signal, error) {
	const tail = 16 // samples that the anti-alias filter looks ahead
	substeps := int(math.Ceil(rotorSteps / r.Rate))
	settle := int(20 * r.Mass / rotorDamping * r.Rate) // ten time constants
	motion := run.integrate(r.Quantity, (settle+tail+r.Samples+tail)*substeps, 1/(r.Rate*float64(substeps)))
	signals := make([]dataset.Signal, len(channels))
	for i, name := range channels {
		x, err := dsp.Resample(motion[name], r.Rate*float64(substeps), r.Rate)
		if err != nil {
			return nil, err
		}
		x = x[settle+tail:][:r.Samples]
		rng := param.Rand(run.seed, name)
		gain := 0.97 + 0.06*rng.Float64()
		for j := range x {
			x[j] = gain*x[j] + rotorNoise[r.Quantity]*rng.NormFloat64()
		}
		signals[i] = dataset.Signal{Name: name, Rate: r.Rate, Samples: x}
	}
	return signals, nil
}

// integrate solves m·z″ + c·z′ = load + unbalance − Σ K·δ^1.5 by the leapfrog
// method, where δ is how far each ball is squeezed. It returns the quantity at
// each step, by direction.
func (run rotorRun) integrate(quantity string, steps int, dt float64) map[string][]float64 {
	turn := func(angle float64) complex128 { return cmplx.Rect(1, angle) }
	shaft, shaftStep := turn(run.shaftAngle), turn(run.speed*dt)
	cage, cageStep := turn(run.cageAngle), turn(rotorCage*run.speed*dt)
	lobe, lobeStep := turn(rotorLobes*run.cageAngle+run.lobeAngle), turn(rotorLobes*rotorCage*run.speed*dt)
	var pockets [rotorBalls]complex128
	for i := range pockets {
		pockets[i] = turn(2 * math.Pi * float64(i) / rotorBalls)
	}
	toFlake, whirl := turn(-run.flakeAngle), run.unbalance*run.speed*run.speed
	response := 1 / (run.mass + run.damping*dt/2) // the damper acts on the mean of two speeds
	scale := func(k float64, z complex128) complex128 { return complex(k*real(z), k*imag(z)) }

	vertical, horizontal := make([]float64, steps), make([]float64, steps)
	position, velocity := complex(run.clearance+run.waviness*imag(lobe), 0), 0i
	for n := range steps {
		gap := run.clearance + run.waviness*imag(lobe) // the same at every ball, since there is a lobe to each
		force := rotorLoad + scale(whirl, shaft) - scale(run.damping, velocity)
		for _, pocket := range pockets {
			ball := cage * pocket
			squeeze := real(position)*real(ball) + imag(position)*imag(ball) - gap
			if squeeze > 0 {
				squeeze = max(0, squeeze-run.drop(ball*toFlake))
				force -= scale(rotorHertz*squeeze*math.Sqrt(squeeze), ball)
			}
		}
		reading := scale(response, force)
		velocity += scale(dt, reading)
		position += scale(dt, velocity)
		shaft, cage, lobe = shaft*shaftStep, cage*cageStep, lobe*lobeStep
		switch quantity {
		case "velocity":
			reading = scale(1e3, velocity)
		case "displacement":
			reading = scale(1e6, position)
		}
		vertical[n], horizontal[n] = real(reading), imag(reading)
	}
	return map[string][]float64{"vertical": vertical, "horizontal": horizontal}
}

// drop returns how far a ball sinks into the flaking, given its direction from
// the flaking's middle. It pivots on the nearer edge and never reaches the floor.
func (run *rotorRun) drop(from complex128) float64 {
	const radius = rotorBall / 2
	past := run.flakeWidth/2 - math.Abs(imag(from))*rotorOuterRace/2
	if past <= 0 || real(from) < 0 {
		return 0
	}
	return radius - math.Sqrt(radius*radius-past*past)
}
