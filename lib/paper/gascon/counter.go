package gascon

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/sim"
)

// Counter simulates the banknote counter of Gascón et al. (2022). A recording is one bundle of notes. A session is
// the series of bundles that follows the mounting of one case on one machine, and a visit contains a session of
// every case.
type Counter struct {
	Machines int `json:"machines"`
	Visits   int `json:"visits"`  // to each machine
	Bundles  int `json:"bundles"` // in a session
	Notes    int `json:"notes"`   // in a bundle
	// MachineSpread scales the differences between machines. At 0 they are identical.
	MachineSpread *float64 `json:"machine_spread"`
	// SessionSpread is the standard deviation between sessions, as a multiple of that between the bundles of one
	// session. Each value gets its own set of Visits visits.
	SessionSpread Spreads `json:"session_spread"`
}

// Spreads is a list that a manifest may also write as one number.
type Spreads []float64

// UnmarshalJSON reads a number or a list of numbers.
func (s *Spreads) UnmarshalJSON(text []byte) error {
	if !bytes.HasPrefix(text, []byte("[")) {
		text = fmt.Appendf(nil, "[%s]", text)
	}
	return json.Unmarshal(text, (*[]float64)(s))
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

// Variables returns the variables of the paper's Table 1. The table lists the FFT of the microphone, but this list
// has its sound, because the board computes the FFT.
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

// Channels returns the names of the [Variables].
func Channels() []string { return lists.Map(Variables(), func(v Variable) string { return v.Name }) }

// Defaults returns the paper's experiment, done once on each of six machines.
func (Counter) Defaults() any {
	return Counter{Machines: 6, Visits: 1, Bundles: 16, Notes: 50, MachineSpread: new(1.0), SessionSpread: Spreads{1}}
}

// Validate checks the ranges of the settings.
func (c Counter) Validate() error {
	c = param.Filled(c)
	spreads := c.SessionSpread
	if len(spreads) == 0 {
		return errors.New("session_spread must list at least one value")
	}
	size := c.Machines * c.Visits * c.Bundles * len(spreads)
	return errors.Join(
		param.Within("machines", c.Machines, 1, 1e4),
		param.Within("visits", c.Visits, 1, 1e4),
		param.Within("bundles", c.Bundles, 1, 1e4),
		param.Within("machines × visits × bundles × session spreads", size, 1, 1e4),
		param.Within("notes", c.Notes, 1, 500),
		param.Within("machine_spread", *c.MachineSpread, 0, 2),
		param.Within("the smallest session_spread", slices.Min(spreads), 0, 5),
		param.Within("the largest session_spread", slices.Max(spreads), 0, 5),
	)
}

// Catalog lists the bundles. In 16 bundles each denomination passes in each of
// the four orientations.
func (c Counter) Catalog(seed uint64) *dataset.Catalog {
	c = param.Filled(c)
	catalog := &dataset.Catalog{
		Name:      "sim-counter",
		Simulated: true,
		Columns:   []string{"machine", "visit", "session_spread", "case", "session", "bundle", "euros", "orientation"},
		Source: sim.Source{Channels: Channels(), Record: func(r dataset.Recording, channels []string) ([]dataset.Signal, error) {
			return c.record(seed, r, channels)
		}},
	}
	for m := range c.Machines {
		machine := "M" + strconv.Itoa(m+1)
		for visit := range c.Visits * len(c.SessionSpread) {
			for _, fault := range Cases() {
				session := fmt.Sprintf("%s/%d/%s", machine, visit+1, fault)
				for b := range c.Bundles {
					attr := map[string]string{
						"machine": machine, "visit": strconv.Itoa(visit + 1), "case": fault, "session": session,
						"session_spread": fmt.Sprint(c.SessionSpread[visit/c.Visits]), "bundle": strconv.Itoa(b + 1),
						"euros": denomination(b).euros, "orientation": orientations[b%4],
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
	bundle, badBundle := strconv.Atoi(r.Attr["bundle"])
	spread, badSpread := strconv.ParseFloat(r.Attr["session_spread"], 64)
	if badBundle != nil || badSpread != nil || bundle < 1 {
		return nil, fmt.Errorf("%s is not a bundle of sim-counter", r.ID)
	}
	m := c.machine(seed, r, spread)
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

// machine draws the counter of one bundle, with its case mounted. Each quantity is
// its nominal value times log-normal factors for the machine, the session and the bundle.
func (c Counter) machine(seed uint64, r dataset.Recording, sessionSpread float64) *noteMachine {
	unit := param.Rand(seed, "counter machine", r.Attr["machine"])
	session := param.Rand(seed, "counter session", r.Attr["session"])
	bundle := param.Rand(seed, "counter bundle", r.ID)
	draw := func(nominal, byMachine, byBundle float64) float64 {
		own := sessionSpread*session.NormFloat64() + bundle.NormFloat64()
		return nominal * exact.Exp(*c.MachineSpread*byMachine*unit.NormFloat64()+byBundle*own)
	}
	d := defects[r.Attr["case"]]
	m := &noteMachine{
		defect:   d,
		speed:    draw(1, 0.01, 0.001),
		friction: draw(600+d.current, 0.08, 0.008),
		drag:     draw(120, 0.08, 0.03),
		exitDrag: draw(60, 0.08, 0.03),
		feed:     draw(450, 0.08, 0.02),
		pick:     draw(4, 0.15, 0.05),
		slip:     draw(0.005, 0.2, 0.1) + d.moreSlip,
		exitSlip: draw(0.01, 0.2, 0.2),
		mesh:     draw(2*(1+d.energy[0]), 0.15, 0.04),
		whine:    draw(1.5*(1+d.energy[1]), 0.15, 0.04),
		ambient:  draw(23, 0.05, 0.02),
		vint:     draw(24+d.millivolts[0]/1000, 0.005, 0.0001),
		vaux:     draw(5+d.millivolts[1]/1000, 0.005, 0.0001),
		cabinet:  sim.Housing{Gain: draw(20, 0.15, 0.01), Noise: draw(1, 0.2, 0.05)},
	}
	for _, hz := range []float64{520, 1400} {
		ring := sim.Mode{Hz: draw(hz, 0.04, 0.002), Damping: draw(0.04, 0.15, 0.02), Weight: draw(0.3, 0.15, 0.02)}
		m.cabinet.Modes = append(m.cabinet.Modes, ring)
	}
	for i := range m.doubles {
		m.doubles[i].gain = draw(1, 0.02, 0.003)
		m.doubles[i].rest = draw(200, 0.015, 0.01) + d.height[i]
		m.doubles[i].relief = draw(1+d.relief[i], 0.05, 0.08)
	}
	return m
}
