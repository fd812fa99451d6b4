package sim

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A Housing is everything between a bearing and its recording. It makes the signals of one unit differ from those
// of another.
type Housing struct {
	Modes []Mode
	Gain  float64 // of the sensor and its mounting
	Noise float64 // of the sensor, relative to a rolling noise of 1
}

// A Mode is a resonance of a [Housing].
type Mode struct{ Hz, Damping, Weight float64 }

// NewHousing returns a random housing. At a spread of 0, all housings are identical.
func NewHousing(rng *rand.Rand, spread float64) Housing {
	h := Housing{Gain: 0.02 * Vary(rng, 0.4*spread), Noise: Vary(rng, 0.4*spread)}
	for _, hz := range []float64{700, 1600, 2900, 4200, 8000, 15000, 27000} {
		h.Modes = append(h.Modes, Mode{
			Hz:      hz * Vary(rng, 0.15*spread),
			Damping: 0.04 * Vary(rng, 0.3*spread),
			Weight:  math.Sqrt(hz/2900) * Vary(rng, 0.5*spread),
		})
	}
	return h
}

// Vary returns a log-normal factor about 1.
func Vary(rng *rand.Rand, sigma float64) float64 { return exact.Exp(sigma * rng.NormFloat64()) }

// A Vibration is a recording that is being built. Add impacts and tones to it, and record it through a housing.
type Vibration struct {
	Shaft float64   // Hz
	Force []float64 // excites the housing

	rng   *rand.Rand
	rate  float64   // Hz
	tones []float64 // reach the sensor directly
}

// NewVibration starts a recording with the rolling noise of a healthy bearing, whose level is usually 1.
func NewVibration(rng *rand.Rand, rate, rpm, seconds, rolling float64) *Vibration {
	n := int(math.Round(rate * seconds))
	v := &Vibration{Shaft: rpm / 60, Force: make([]float64, n), rng: rng, rate: rate, tones: make([]float64, n)}
	sigma := rolling * math.Sqrt(12000/rate) // so that the modes ring alike at any rate
	for i := range v.Force {
		v.Force[i] = sigma * rng.NormFloat64()
	}
	return v
}

// Tone adds a sinusoid of random phase at a multiple of the shaft speed.
func (v *Vibration) Tone(order, amplitude float64) {
	AddTone(v.tones, v.rng, 2*math.Pi*order*v.Shaft/v.rate, amplitude)
}

// AddTone adds to x a sinusoid of random phase that advances by step radians per
// sample. It adds nothing at or above half of the sampling rate.
func AddTone(x []float64, rng *rand.Rand, step, amplitude float64) {
	phase := 2 * math.Pi * rng.Float64()
	if step >= math.Pi {
		return
	}
	now, last, twice := amplitude*math.Sin(phase), amplitude*math.Sin(phase-step), 2*math.Cos(step)
	for i := range x {
		x[i] += now
		now, last = twice*now-last, now
	}
}

// Knocks adds impacts at a multiple of the shaft speed. Each interval varies by a random fraction, scaled by
// jitter. The function size gives the size of an impact from the number of shaft turns so far.
func (v *Vibration) Knocks(order, jitter float64, size func(turns float64) float64) {
	interval := v.rate / (order * v.Shaft)
	for at := interval * v.rng.Float64(); at < float64(len(v.Force)-1); at += interval * Vary(v.rng, jitter) {
		i, late := math.Modf(at)
		a := size(at / v.rate * v.Shaft)
		v.Force[int(i)] += a * (1 - late)
		v.Force[int(i)+1] += a * late
	}
}

// Defect adds the impacts of an "outer", "inner", "ball" or "cage" fault, after McFadden and Smith's model with
// slip; any other fault adds nothing. Impacts of size 10 are just visible in the waveform.
func (v *Vibration) Defect(fault string, o bearing.Orders, size float64) {
	const jitter = 0.005
	o = o.Slipped(0.01 * v.rng.Float64())
	start := v.rng.Float64()
	knock := func(float64) float64 { return size * Vary(v.rng, 0.2) }
	// A defect that goes round knocks hardest as it passes through the load zone.
	loaded := func(turns float64) float64 { return 0.2 + max(0, math.Cos(2*math.Pi*(turns+start))) }
	switch fault {
	case "outer":
		v.Knocks(o.BPFO, jitter, knock)
	case "inner":
		v.Knocks(o.BPFI, jitter, func(turns float64) float64 { return knock(turns) * loaded(turns) })
	case "ball":
		// The defect meets each race in turn, the inner one further from the
		// sensor, and wanders off the rolling track as the ball's axis drifts.
		count, drift := 0, v.rng.NormFloat64()
		v.Knocks(2*o.BSF, jitter, func(turns float64) float64 {
			count++
			drift = 0.98*drift + 0.2*v.rng.NormFloat64()
			return knock(turns) * loaded(turns*o.FTF) * (1 - 0.4*float64(count%2)) * 1.5 * exact.Exp(-drift*drift/2)
		})
	case "cage":
		v.Knocks(o.FTF, jitter, func(turns float64) float64 { return 2 * knock(turns) })
	}
}

// Record returns the output of the housing's sensor. After that, v cannot be used again. Modes above the anti-alias
// filter are lost.
func (v *Vibration) Record(h Housing) []float64 {
	// A bolted housing has no steady acceleration, though its knocks all push one way.
	floats.AddConst(-lists.Mean(v.Force), v.Force)
	x := v.tones
	for _, m := range h.Modes {
		if m.Hz > 0.45*v.rate {
			continue
		}
		angle := 2 * math.Pi * m.Hz / v.rate
		decay := exact.Exp(-m.Damping * angle)
		in, a1, a2 := m.Weight*math.Sin(angle), 2*decay*math.Cos(angle), decay*decay
		var now, last float64
		for i, f := range v.Force {
			now, last = in*f-a2*last+a1*now, now
			x[i] += now
		}
	}
	for i := range x {
		x[i] = h.Gain * (x[i] + h.Noise*v.rng.NormFloat64())
	}
	return x
}
