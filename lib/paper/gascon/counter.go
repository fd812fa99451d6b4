// Package gascon holds the banknote counter of Gascón et al. (2022), and the gates of its board.
package gascon

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/sim"
)

// Counter simulates the banknote counter of Gascón et al. (2022). A recording is
// one bundle of notes. A session is the run of bundles that follows the mounting
// of one case on one machine, and a visit holds a session of every case.
type Counter struct {
	Machines int `json:"machines"`
	Visits   int `json:"visits"`  // to each machine
	Bundles  int `json:"bundles"` // in a session
	Notes    int `json:"notes"`   // in a bundle
	// MachineSpread and SessionSpread scale the differences between machines and
	// between sessions. At 0 they are alike.
	MachineSpread *float64 `json:"machine_spread"`
	SessionSpread *float64 `json:"session_spread"`
}

// Cases returns the identifiers of the paper's Table 2; "0" is normal operation.
func Cases() []string {
	return []string{"0", "1A", "1B", "2A", "2B", "3A", "3B", "4A", "4B", "5A", "5B", "5C", "6A", "6B"}
}

// A Variable is a channel of [Counter].
type Variable struct {
	Name, Board string
	Rate        float64 // Hz
	Bits        int     // of a sample
}

// Variables returns the variables of the paper's Table 1. Where that has
// the FFT of the microphone, this has its sound: the FFT is the board's work.
func Variables() []Variable {
	return []Variable{
		{"I_trans", "engines", frameRate, 12}, {"I_feed", "engines", frameRate, 12},
		{"N_pul_trans", "engines", 500, 12}, {"N_pul_feed", "engines", 500, 12},
		{"IR1a", "engines", frameRate, 1}, {"IR1b", "engines", frameRate, 1}, {"IR2", "engines", frameRate, 1},
		{"IR3a", "engines", frameRate, 1}, {"IR3b", "engines", frameRate, 1},
		{"Mic", "engines", micRate, 12},
		{"Doubles1", "banknotes", frameRate, 32}, {"Doubles2", "banknotes", frameRate, 32},
		{"Temp", "energy", 50, 16}, {"Vint", "energy", 250, 16}, {"Vaux", "energy", 250, 16},
	}
}

// Defaults returns the paper's experiment, done once on each of six machines.
func (Counter) Defaults() any {
	return Counter{Machines: 6, Visits: 1, Bundles: 16, Notes: 50, MachineSpread: new(1.0), SessionSpread: new(1.0)}
}

// Validate bounds the settings.
func (c Counter) Validate() error {
	c = param.Filled(c)
	return errors.Join(
		param.Within("machines", c.Machines, 1, 1e4),
		param.Within("visits", c.Visits, 1, 1e4),
		param.Within("bundles", c.Bundles, 1, 1e4),
		param.Within("machines × visits × bundles", c.Machines*c.Visits*c.Bundles, 1, 1e4),
		param.Within("notes", c.Notes, 1, 500),
		param.Within("machine_spread", *c.MachineSpread, 0, 2),
		param.Within("session_spread", *c.SessionSpread, 0, 2),
	)
}

// Catalog lists the bundles. Within a session each denomination passes in each
// of the four orientations.
func (c Counter) Catalog(seed uint64) *dataset.Catalog {
	c = param.Filled(c)
	names := lists.Map(Variables(), func(v Variable) string { return v.Name })
	catalog := &dataset.Catalog{
		Name:      "sim-counter",
		Simulated: true,
		Columns:   []string{"machine", "visit", "case", "session", "bundle", "euros", "orientation"},
		Source: sim.Source{Channels: names, Record: func(r dataset.Recording, channels []string) ([]dataset.Signal, error) {
			return c.record(seed, r, channels)
		}},
	}
	for m := 1; m <= c.Machines; m++ {
		for visit := 1; visit <= c.Visits; visit++ {
			for _, fault := range Cases() {
				session := fmt.Sprintf("M%d/%d/%s", m, visit, fault)
				for b := range c.Bundles {
					attr := map[string]string{
						"machine": "M" + strconv.Itoa(m), "visit": strconv.Itoa(visit), "case": fault, "session": session,
						"bundle": strconv.Itoa(b + 1), "euros": banknotes[b/4%4].euros, "orientation": orientations[b%4],
					}
					id := session + "/" + attr["bundle"]
					catalog.Recordings = append(catalog.Recordings, dataset.Recording{ID: id, Attr: attr})
				}
			}
		}
	}
	return catalog
}

// record passes one bundle and reads the named sensors. Each has a random stream
// of its own, so a channel is the same whichever others are asked for.
func (c Counter) record(seed uint64, r dataset.Recording, channels []string) ([]dataset.Signal, error) {
	bundle, err := strconv.Atoi(r.Attr["bundle"])
	if err != nil || bundle < 1 {
		return nil, fmt.Errorf("%s is no bundle of sim-counter", r.ID)
	}
	m := c.machine(seed, r)
	m.mount(r.Attr["case"])
	run := m.pass(seed, r, bundle-1, c.Notes)
	variables := Variables()
	signals := make([]dataset.Signal, len(channels))
	for i, name := range channels {
		at := slices.IndexFunc(variables, func(v Variable) bool { return v.Name == name })
		samples := run.read(variables[at], param.Rand(seed, "counter sensor", r.ID, name))
		signals[i] = dataset.Signal{Name: name, Rate: variables[at].Rate, Samples: samples}
	}
	return signals, nil
}

// machine draws the sound machine of one bundle. Each quantity is its nominal
// value times log-normal factors for the machine, the session and the bundle.
func (c Counter) machine(seed uint64, r dataset.Recording) *noteMachine {
	unit := param.Rand(seed, "counter machine", r.Attr["machine"])
	session := param.Rand(seed, "counter session", r.Attr["session"])
	bundle := param.Rand(seed, "counter bundle", r.ID)
	draw := func(nominal, byMachine, bySession, byBundle float64) float64 {
		spread := *c.MachineSpread*byMachine*unit.NormFloat64() + *c.SessionSpread*bySession*session.NormFloat64()
		return nominal * math.Exp(spread+byBundle*bundle.NormFloat64())
	}
	m := &noteMachine{
		speed:    draw(1, 0.01, 0.001, 0.0005),
		friction: draw(600, 0.08, 0.03, 0.005),
		drag:     draw(120, 0.08, 0.02, 0.01),
		exitDrag: draw(60, 0.08, 0.02, 0.01),
		feed:     draw(450, 0.08, 0.02, 0.01),
		pick:     draw(4, 0.15, 0.05, 0),
		slip:     draw(0.005, 0.2, 0.1, 0.05),
		exitSlip: draw(0.01, 0.2, 0.1, 0.05),
		axle2:    draw(0.02, 0.4, 0.2, 0),
		axle4:    draw(0.02, 0.4, 0.2, 0),
		wheel:    draw(2, 0.4, 0.2, 0),
		pulley:   draw(4, 0.2, 0.1, 0),
		belt:     draw(3, 0.2, 0.1, 0),
		mesh:     draw(2, 0.15, 0.05, 0.02),
		whine:    draw(1.5, 0.15, 0.03, 0.02),
		ambient:  draw(23, 0.05, 0.06, 0),
		vint:     draw(24, 0.005, 0.0003, 0.0001),
		vaux:     draw(5, 0.005, 0.0003, 0.0001),
		severity: draw(1, 0, 0.15, 0),
		cabinet:  sim.Housing{Gain: draw(20, 0.15, 0.02, 0), Noise: draw(1, 0.2, 0.15, 0.05)},
	}
	for _, hz := range []float64{520, 1400} {
		m.cabinet.Modes = append(m.cabinet.Modes, sim.Mode{
			Hz: draw(hz, 0.04, 0.005, 0), Damping: draw(0.04, 0.15, 0.03, 0), Weight: draw(0.3, 0.15, 0.03, 0),
		})
	}
	for i := range m.doubles {
		m.doubles[i].gain, m.doubles[i].rest = draw(1, 0.02, 0.003, 0), draw(200, 0.015, 0.0075, 0.001)
	}
	return m
}
