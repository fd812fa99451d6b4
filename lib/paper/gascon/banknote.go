package gascon

import (
	"math"
	"math/rand/v2"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/sim"
)

// The counter's lengths are in mm and its times in ms, so its speeds are in m/s.
const (
	frameRate = 1000 // Hz: a frame is 1 ms
	micRate   = 4000 // Hz
	noteSlot  = 610  // frames from one note to the next

	axle2Turn  = 2 * math.Pi * 10 // the belt's travel in a turn of each part
	axle3Turn  = 2 * math.Pi * 7
	axle4Turn  = 2 * math.Pi * 12
	wheelTurn  = 2 * math.Pi * 8
	toothPitch = 2 // of an S2M belt
	pulleyTurn = 32 * toothPitch
	beltTurn   = 180

	exitAt = 300 // where the last stretch of the path, into the safe, begins
)

// infraredAt places the sensors along the path. The doubles wheels are at IR2.
var infraredAt = map[string]float64{"IR1a": 0, "IR2": 60, "IR1b": exitAt, "IR3a": 340, "IR3b": 380}

// A banknote passes long edge first, so its height lies along the path.
type banknote struct {
	euros             string
	height, thickness float64 // mm, µm
}

var (
	banknotes    = [4]banknote{{"5", 62, 104}, {"10", 67, 104}, {"20", 72, 100}, {"50", 77, 100}}
	orientations = [4]string{"front", "back", "reverse-front", "reverse-back"}
)

// denomination returns the notes of a session's bundle, counted from 0. Each four
// bundles hold every denomination and every orientation.
func denomination(bundle int) banknote { return banknotes[(bundle+bundle/4)%4] }

// A noteMachine is a counter as it stands while one bundle passes.
type noteMachine struct {
	defect
	speed          float64 // of the belt
	friction, feed float64 // mA to run empty, and to pick a note
	drag, exitDrag float64 // mA to move a note, and to push it into the safe
	pick           float64 // the spread of the moment at which a note is picked
	slip, exitSlip float64 // the share of the belt's speed that a note loses
	mesh, whine    float64 // sounds, against a rolling noise of 1
	ambient        float64 // °C
	vint, vaux     float64 // V
	cabinet        sim.Housing
	doubles        [2]doublesSensor
}

// A doublesSensor measures a note's thickness by the height of a wheel.
type doublesSensor struct {
	gain   float64
	rest   float64 // µm with no note
	relief float64 // the share of a note's hologram and raised print that the wheel follows
}

// A passingNote is one note on its way.
type passingNote struct {
	start            float64 // when it reaches IR1a
	speed, exitSpeed float64
	length           float64 // along the path, skew included
	thickness        float64 // µm
}

// reaches returns when the note's front is so far along the path.
func (n passingNote) reaches(mm float64) float64 {
	return n.start + min(mm, exitAt)/n.speed + max(mm-exitAt, 0)/n.exitSpeed
}

// covers returns the part of x, a series of frames, in which the note lies on some of a stretch of the path.
func (n passingNote) covers(x []float64, from, to float64) (part []float64, first int) {
	end := min(int(math.Ceil(n.reaches(to+n.length))), len(x))
	first = min(int(math.Ceil(n.reaches(from))), end)
	return x[first:end], first
}

// A bundleRun is what truly happens while a bundle passes.
type bundleRun struct {
	*noteMachine
	notes           []passingNote
	orientation     int
	warmth          float64   // °C above the room
	transport, pull []float64 // mA that the transport and feed motors need, a frame at a time
	wheelPhase      float64   // turns
}

// pass runs a session's bundle, counted from 0, through the machine.
func (m *noteMachine) pass(seed uint64, r dataset.Recording, bundle, notes int) *bundleRun {
	rng := param.Rand(seed, "counter run", r.ID)
	// A machine is always fed the same notes.
	paper := param.Rand(seed, "counter notes", r.Attr["machine"], r.Attr["euros"])
	kind, frames := denomination(bundle), notes*noteSlot
	b := &bundleRun{
		noteMachine: m, orientation: bundle % 4, warmth: 5 + 4*(1-exact.Exp(-float64(bundle)/8)), wheelPhase: rng.Float64(),
		transport: make([]float64, frames), pull: make([]float64, frames),
	}
	friction := m.friction * (1 - 0.002*(m.ambient+b.warmth-30)) // grease thins as it warms
	for i := range b.transport {
		b.transport[i] = friction
	}
	b.ripple(rng, pulleyTurn, 4)
	b.ripple(rng, beltTurn, 3)
	if m.turn > 0 {
		b.ripple(rng, m.turn, m.uneven)
	}
	add := func(x []float64, n passingNote, from, to, mA float64) {
		part, _ := n.covers(x, from, to)
		for i := range part {
			part[i] += mA * n.thickness / 100
		}
	}
	for i := range notes {
		n := passingNote{
			start:     float64(i*noteSlot) + 40 + min(m.pick*math.Abs(rng.NormFloat64()), 40),
			speed:     m.speed * (1 - min(m.slip*sim.Vary(rng, 0.3), 0.2)),
			exitSpeed: m.speed * (1 - min(m.exitSlip*sim.Vary(rng, 0.3), 0.2)),
			length:    kind.height + 0.2*m.pick*math.Abs(rng.NormFloat64()),
			thickness: kind.thickness * sim.Vary(paper, 0.04),
		}
		grip := sim.Vary(rng, 0.05)
		add(b.pull, n, -30, 0, m.feed*grip)
		add(b.transport, n, 20, exitAt, m.drag*grip)
		add(b.transport, n, exitAt+20, infraredAt["IR3b"], m.exitDrag*grip)
		b.notes = append(b.notes, n)
	}
	return b
}

// dentOrders are those of a small bearing of eight balls.
var dentOrders = bearing.Orders{BPFO: 3.05}

// ripple adds to the transport current a sinusoid that repeats with so much travel of the belt.
func (b *bundleRun) ripple(rng *rand.Rand, travel, amplitude float64) {
	hz := 1000 * b.speed / travel
	sim.AddTone(b.transport, rng, 2*math.Pi*hz/frameRate, amplitude)
}

// read returns what one sensor gives.
func (b *bundleRun) read(v Variable, rng *rand.Rand) []float64 {
	if v.Name == "Mic" {
		return b.sound(rng)
	}
	every := int(frameRate / v.Rate)
	x := make([]float64, len(b.transport)/every)
	// follow fills x with base + gain·load, behind a lag of so many frames.
	follow := func(base, gain float64, load []float64, lag float64) {
		state, share := load[0], 1-exact.Exp(-float64(every)/lag)
		for i := range x {
			state += share * (load[i*every] - state)
			x[i] += base + gain*state
		}
	}
	var noise, step float64
	switch v.Name {
	case "I_trans":
		follow(0, 1, b.transport, 4)
		noise, step = 8, 1
	case "I_feed":
		follow(150, 1, b.pull, 4)
		noise, step = 8, 1
	case "N_pul_trans": // the speed loop holds the mean, and gives a little under a change of load
		follow(2000/b.speed, 0.1, b.transport, 5)
		follow(0, -0.1, b.transport, 60)
		hunt(x, rng)
		noise, step = 4, 1
	case "N_pul_feed":
		follow(2500/b.speed, 0.1, b.pull, 5)
		follow(0, -0.1, b.pull, 60)
		hunt(x, rng)
		noise, step = 5, 1
	case "Vint":
		follow(b.vint, -5e-5, b.transport, 4)
		follow(0, -5e-5, b.pull, 4)
		noise, step = 0.01, 0.001
	case "Vaux":
		follow(b.vaux, -2e-6, b.transport, 4)
		noise, step = 0.003, 0.0002
	case "Temp":
		follow(b.ambient+b.warmth, 0.002, b.transport, 60000)
		noise, step = 0.05, 0.0625
	case "Doubles1":
		b.thickness(x, 0)
		noise, step = 1.5, 0.01
	case "Doubles2":
		b.thickness(x, 1)
		noise, step = 1.5, 0.01
	default:
		for _, n := range b.notes {
			part, _ := n.covers(x, infraredAt[v.Name], infraredAt[v.Name])
			for i := range part {
				part[i] = 1
			}
		}
		return x
	}
	for i, value := range x {
		x[i] = step * math.RoundToEven((value+noise*rng.NormFloat64())/step)
	}
	return x
}

// hunt adds the swings of a speed loop whose target lies between two steps of its drive.
func hunt(ticks []float64, rng *rand.Rand) {
	offset := 15.0
	for i := range ticks {
		if rng.IntN(25) == 0 {
			offset = -offset
		}
		ticks[i] += offset
	}
}

// thickness fills the frames x with the height of a doubles wheel in µm.
func (b *bundleRun) thickness(x []float64, side int) {
	sensor := b.doubles[side]
	for _, n := range b.notes {
		part, first := n.covers(x, infraredAt["IR2"], infraredAt["IR2"])
		for i := range part {
			along := (float64(first+i) - n.reaches(infraredAt["IR2"])) * n.speed / n.length
			part[i] = n.thickness
			if b.orientation >= 2 {
				along = 1 - along
			}
			if b.orientation%2 == side && along > 0.3 && along < 0.55 { // the hologram
				part[i] += 12 * sensor.relief
			} else if b.orientation%2 != side && along > 0.6 && along < 0.9 { // raised print
				part[i] += 11 * sensor.relief
			}
		}
	}
	const arc = 0.12 // of a turn, over which the wheel dips
	for i := range x {
		turns := b.wheelPhase + float64(i)*b.speed/wheelTurn
		dip := -arc / 2 * b.dip[side] // so that the mean stays as it is
		if along := (turns - math.Floor(turns)) / arc; along < 1 {
			dip += b.dip[side] * (1 - math.Cos(2*math.Pi*along)) / 2
		}
		x[i] = sensor.rest + sensor.gain*(x[i]-dip)
	}
}

// sound returns the microphone's counts: the belt's teeth, the motor's whine, and
// all that rings the cabinet.
func (b *bundleRun) sound(rng *rand.Rand) []float64 {
	const perFrame = micRate / frameRate
	rpm := 60000 * b.speed / pulleyTurn
	v := sim.NewVibration(rng, micRate, rpm, float64(len(b.transport))/frameRate, 0.5)
	v.Tone(32, b.mesh)
	v.Tone(64, 0.3*b.mesh)
	v.Tone(84, b.whine)
	for _, n := range b.notes {
		part, first := n.covers(b.transport, exitAt+20, infraredAt["IR3b"])
		for i := first * perFrame; i < (first+len(part))*perFrame; i++ {
			v.Force[i] *= 1.5 // the note rustles into the safe
		}
	}
	if b.dentTurn > 0 {
		v.Shaft = 1000 * b.speed / b.dentTurn
		v.Defect("outer", dentOrders, 4)
	}
	x := v.Record(b.cabinet)
	for i, value := range x {
		x[i] = math.RoundToEven(value)
	}
	return x
}
