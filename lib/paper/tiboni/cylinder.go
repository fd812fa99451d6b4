package tiboni

import (
	"math"
	"math/rand/v2"
	"sync"
)

// The physics of the pneumatic bench, in SI units.
const (
	cylinderRate  = 16000 // integration steps a second
	cylinderSteps = 3 * cylinderRate

	standardGravity = 9.80665
	atmosphere      = 101325.0
	airDensity      = 1.185          // at the reference state of ISO 6358
	airRT           = 287.0 * 293.15 // gas constant times temperature
	polytropicIndex = 1.2

	pistonStroke = 0.1
	pistonArea   = math.Pi / 4 * 0.05 * 0.05
	rodArea      = math.Pi / 4 * 0.02 * 0.02
	deadVolume   = 25e-6 // of a chamber and its pipe
	bodyMass     = 2.0
	axisLever    = 0.045 / 0.3 // height of the axis over the distance between the feet
)

// The two ends of the cylinder. The rod leaves by the anterior one.
const (
	anterior = iota
	posterior
)

// The three directions. The rod is level, and the frame is an upright plate.
const (
	alongRod = iota
	vertical
	outward // at right angles to the frame
)

// The quantities that sensors read.
const (
	anteriorPressure  = iota // bar, gauge
	posteriorPressure        // bar, gauge
	pistonPosition           // mm
	rodAcceleration          // m/s²
	bodyAcceleration         // m/s²; add a direction
	benchQuantities   = bodyAcceleration + 3
)

// A cylinderTrace holds each quantity at every step of a test.
type cylinderTrace [benchQuantities][cylinderSteps]float64

var cylinderTraces = sync.Pool{New: func() any { return new(cylinderTrace) }}

// A benchMode is the frame's first mode in one direction.
type benchMode struct {
	mass, stiffness, damping float64
	shape                    [2]float64 // how far it moves each foot
}

// A benchJoint holds a foot to the frame in one direction. Between low and high
// the foot is free: that is the play of a loose screw.
type benchJoint struct{ stiffness, damping, low, high float64 }

// force returns what the joint does to a foot at offset d with speed v.
func (j *benchJoint) force(d, v float64) float64 {
	switch {
	case d <= j.low:
		return -j.stiffness*(d-j.low) - j.damping*v
	case d >= j.high:
		return -j.stiffness*(d-j.high) - j.damping*v
	}
	return -0.1 * j.damping * v // it rubs on the screw
}

// A cylinderBench is the rig as it stands for one test.
type cylinderBench struct {
	supply            float64    // the regulator's gauge pressure
	feed              float64    // sonic conductance of the supply line and the valve, m³/(s Pa)
	vent, leak        [2]float64 // the same by end, of the way out and of a hole in the pipe
	mass              float64    // of piston and rod
	friction, viscous float64    // of the seals: N, and N s/m
	buffer            float64    // stiffness of the end stops
	misalignment      float64    // the share of the axial force that acts sideways
	frame             [3]benchMode
	feet              [2][3]benchJoint
	sensorAt          float64    // 0 at the anterior foot, 1 at the posterior
	switches          [4]float64 // the times at which the valve changes over
	gain              [benchQuantities]float64
	rng               *rand.Rand // roughness of friction and flow
}

// orificeFlow returns the mass flow from one absolute pressure to another through
// a sonic conductance c, by ISO 6358: choked below the critical pressure ratio,
// elliptic above it, and laminar where the pressures nearly meet.
func orificeFlow(c, from, to float64) float64 {
	const critical, laminar = 0.35, 0.995
	if to > from {
		c, from, to = -c, to, from
	}
	flow := c * airDensity * from
	if to <= critical*from {
		return flow
	}
	ratio := to / from
	if ratio > laminar {
		flow *= (1 - ratio) * (1 / (1 - laminar))
		ratio = laminar
	}
	u := (ratio - critical) * (1 / (1 - critical))
	return flow * math.Sqrt(1-u*u)
}

// run integrates one test by the semi-implicit Euler method, from rest with the rod in.
func (b *cylinderBench) run(out *cylinderTrace) {
	const (
		dt         = 1.0 / cylinderRate
		spoolTime  = 0.012 // for the valve to change over
		stribeck   = 0.02  // the speed at which half of the static excess of friction is gone
		bufferLoss = 1.5   // s/m, in Hunt and Crossley's law of contact
		roughness  = 0.3   // of sliding friction at 1 m/s, as a share of it
		turbulence = 100   // N on the body for each kg/s of flow
		footMass   = bodyMass / 2
		washer     = 15 // N that press each foot on the frame, even with a loose screw
	)
	area := [2]float64{anterior: pistonArea - rodArea, posterior: pistonArea}
	supply := atmosphere + b.supply
	p := [2]float64{anterior: supply, posterior: atmosphere}
	var (
		spool          = -1.0 // -1 fills the anterior chamber, +1 the posterior
		towards        = -1.0
		switched       int
		x, v           = -b.supply * area[anterior] / b.buffer, 0.0 // the piston, in the body
		frameX, frameV [3]float64                                   // from where it rests
		footX, footV   [2][3]float64
	)
	for end := range footX {
		footX[end][outward] = -washer / b.feet[end][outward].stiffness
	}
	perMass, perFrame := 1/b.mass, [3]float64{1 / b.frame[0].mass, 1 / b.frame[1].mass, 1 / b.frame[2].mass}
	for step := range cylinderSteps {
		if switched < len(b.switches) && float64(step)*dt >= b.switches[switched] {
			switched, towards = switched+1, -towards
		}
		spool += towards * (2 * dt / spoolTime)
		if math.Abs(spool) > 1 {
			spool = towards
		}

		// Air: each chamber is filled or vented through the valve, and may leak. The supply line is the
		// narrowest part, so it sets the piston's speed, and a leak takes its air from the piston.
		var flowing float64
		length, growth := [2]float64{pistonStroke - x, x}, [2]float64{-v, v}
		for end, opening := range [2]float64{-spool, spool} {
			var flow float64
			if opening > 0 {
				flow = orificeFlow(opening*b.feed, supply, p[end])
			} else {
				flow = orificeFlow(-opening*b.vent[end], atmosphere, p[end])
			}
			if b.leak[end] > 0 {
				flow -= orificeFlow(b.leak[end], p[end], atmosphere)
			}
			flowing += math.Abs(flow)
			volume := deadVolume + area[end]*length[end]
			p[end] += dt * polytropicIndex * (airRT*flow - p[end]*area[end]*growth[end]) / volume
		}

		// Piston: pressures, end stops, and friction that holds it until it is overcome.
		force := (p[posterior]-atmosphere)*area[posterior] - (p[anterior]-atmosphere)*area[anterior]
		if x < 0 {
			force -= b.buffer * x * max(0, 1-bufferLoss*v)
		} else if x > pistonStroke {
			force -= b.buffer * (x - pistonStroke) * max(0, 1+bufferLoss*v)
		}
		bits := b.rng.Uint64() // two uniform numbers from -1 to 1
		rough, gust := float64(int32(bits))/(1<<31), float64(int32(bits>>32))/(1<<31)
		speed := math.Abs(v)
		grip := b.friction*(1+0.5*stribeck/(stribeck+speed)+roughness*speed*rough) + b.viscous*speed
		toStop := force + b.mass*v*cylinderRate
		if math.Abs(toStop) > grip {
			force -= math.Copysign(grip, toStop)
		} else {
			force -= toStop
		}

		// Body: the piston's reaction pushes it along the rod, and rocks it on its feet.
		var acc [2][3]float64
		var onFrame [3]float64
		for end, side := range [2]float64{anterior: 1, posterior: -1} {
			load := [3]float64{
				alongRod: -force / 2,
				vertical: side * b.misalignment * force,
				outward:  side*axisLever*force - washer + turbulence*flowing*gust,
			}
			for i := range load {
				shape := b.frame[i].shape[end]
				held := b.feet[end][i].force(footX[end][i]-shape*frameX[i], footV[end][i]-shape*frameV[i])
				acc[end][i] = (load[i] + held) / footMass
				onFrame[i] -= shape * held
			}
			onFrame[outward] += b.frame[outward].shape[end] * washer
		}
		acc[anterior][alongRod] = (acc[anterior][alongRod] + acc[posterior][alongRod]) / 2 // the body is rigid
		acc[posterior][alongRod] = acc[anterior][alongRod]

		v += dt * (force*perMass - acc[anterior][alongRod])
		x += dt * v
		for i := range b.frame {
			m := &b.frame[i]
			frameV[i] += dt * (onFrame[i] - m.stiffness*frameX[i] - m.damping*frameV[i]) * perFrame[i]
			frameX[i] += dt * frameV[i]
			for end := range acc {
				footV[end][i] += dt * acc[end][i]
				footX[end][i] += dt * footV[end][i]
			}
			out[bodyAcceleration+i][step] = (1-b.sensorAt)*acc[anterior][i] + b.sensorAt*acc[posterior][i]
		}
		out[anteriorPressure][step] = (p[anterior] - atmosphere) * 1e-5
		out[posteriorPressure][step] = (p[posterior] - atmosphere) * 1e-5
		out[pistonPosition][step] = x * 1000
		out[rodAcceleration][step] = force * perMass
	}
}
