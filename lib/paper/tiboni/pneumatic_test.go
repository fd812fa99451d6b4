package tiboni

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/param"
)

var (
	papersBench = Pneumatic{Cylinders: 1, Sessions: 1, Tests: 50, Variation: new(1.0)}
)

func benchTest(t testing.TB, c *dataset.Catalog, id string, channels ...string) []dataset.Signal {
	t.Helper()
	at := slices.IndexFunc(c.Recordings, func(r dataset.Recording) bool { return r.ID == id })
	signals, _, err := c.Source.Load(t.Context(), c.Recordings[at], channels)
	if err != nil {
		t.Fatal(err)
	}
	return signals
}

func TestPneumaticCountsEqualTables2And4(t *testing.T) {
	count := map[string]int{}
	for _, r := range papersBench.Catalog(1).Recordings {
		count[r.Attr["condition"]]++
		count[r.Attr["arduino"]]++
	}
	for _, condition := range conditions {
		if count[condition] != 50 {
			t.Errorf("%s has %d tests", condition, count[condition])
		}
	}
	if count["yes"] != 336 || count["no"] != 14 {
		t.Errorf("the Arduino has %d tests and lacks %d", count["yes"], count["no"])
	}
}

func TestPneumaticInputsEqualTable3(t *testing.T) {
	piezo := map[float64]int{100: 52, 200: 103, 400: 205, 600: 308, 800: 410, 1000: 513}
	arduino := map[float64]int{50: 25, 100: 49, 150: 73, 200: 97, 250: 122}
	for channel, table := range map[string]map[float64]int{"Mr": piezo, "Mb": piezo, "Az": arduino, "Axyz": arduino} {
		w := feature.Window{Channels: benchTest(t, papersBench.Catalog(1), "C1/normal/1/1", channel)}
		for hz, want := range table {
			if row, err := (feature.PSD{MaxHz: hz}).Extract(nil, w); err != nil || len(row) != want {
				t.Errorf("%s to %g Hz: %d inputs, error %v; want %d", channel, hz, len(row), err, want)
			}
		}
	}
}

func TestPneumaticDependsOnTheSeedAndRowAlone(t *testing.T) {
	const id = "C1/screws-both/1/2"
	all := benchTest(t, papersBench.Catalog(1), id, sensors...)
	fleet := Pneumatic{Cylinders: 2, Sessions: 2, Tests: 2, Variation: new(1.0)}
	for i, channel := range sensors {
		if !slices.Equal(benchTest(t, fleet.Catalog(1), id, channel)[0].Samples, all[i].Samples) {
			t.Errorf("%s changes with the other channels or recordings", channel)
		}
	}
	if slices.Equal(benchTest(t, fleet.Catalog(2), id, "Mb")[0].Samples, all[1].Samples) {
		t.Error("another seed gives the same test")
	}
}

func TestPneumaticMakesTwoFullCyclesOnAnyRig(t *testing.T) {
	c := Pneumatic{Cylinders: 6, Sessions: 1, Tests: 1, Variation: new(2.0)}.Catalog(3)
	for _, r := range c.Recordings {
		signals := benchTest(t, c, r.ID, sensors...)
		for _, s := range signals {
			if len(s.Samples) != int(3*s.Rate) || floats.HasNaN(s.Samples) {
				t.Fatalf("%s %s: %d samples, or not finite", r.ID, s.Name, len(s.Samples))
			}
		}
		ends, out := 0, false
		for _, mm := range signals[6].Samples {
			if out && mm < 1 || !out && mm > 99 {
				ends, out = ends+1, !out
			}
		}
		if ends != 4 {
			t.Errorf("%s: the piston reaches an end %d times", r.ID, ends)
		}
	}
}

func TestOrificeFlow(t *testing.T) {
	// A choked nozzle of 1 mm passes A·p·√(γ/RT)·(2/(γ+1))³, times its discharge coefficient.
	ideal := math.Pi / 4 * 1e-6 * 5e5 * math.Sqrt(1.4/airRT) * (2 / 2.4) * (2 / 2.4) * (2 / 2.4)
	if cd := orificeFlow(0.128e-8, 5e5, 1e5) / ideal; cd < 0.78 || cd > 0.85 {
		t.Errorf("the leak's discharge coefficient is %g, want that of a sharp hole", cd)
	}
	last := math.Inf(1)
	for to := 1e5; to <= 5e5; to += 500 {
		flow := orificeFlow(1e-8, 5e5, to)
		if flow > last || flow != -orificeFlow(1e-8, to, 5e5) {
			t.Fatalf("the flow to %g Pa is %g, after %g", to, flow, last)
		}
		last = flow
	}
	if last != 0 {
		t.Errorf("%g kg/s flows between equal pressures", last)
	}
}

// The rod's acceleration is computed from forces, the position by integration.
func TestCylinderAccelerationAgreesWithPosition(t *testing.T) {
	var trace cylinderTrace
	papersBench.bench(1, papersBench.Catalog(1).Recordings[0]).run(&trace)
	x, v := trace[pistonPosition][0], 0.0
	for i, want := range trace[pistonPosition] {
		v += 1000 * (trace[rodAcceleration][i] - trace[bodyAcceleration+alongRod][i]) / cylinderRate
		if x += v / cylinderRate; math.Abs(x-want) > 1e-6 {
			t.Fatalf("step %d: %g mm by integration, %g by the sensor", i, x, want)
		}
	}
}

func TestPneumaticVariesMostByCylinderThenSession(t *testing.T) {
	p := Pneumatic{Cylinders: 8, Sessions: 8, Tests: 8, Variation: new(1.0)}
	var tests, sessions, cylinders []float64
	for _, r := range p.Catalog(1).Recordings {
		if r.Attr["condition"] != "normal" {
			continue
		}
		friction := math.Log(p.bench(1, r).friction)
		if r.Attr["session"] == "C1/normal/1" {
			tests = append(tests, friction)
		}
		if r.Attr["cylinder"] == "C1" && r.Attr["test"] == "1" {
			sessions = append(sessions, friction)
		}
		if strings.HasSuffix(r.ID, "/1/1") {
			cylinders = append(cylinders, friction)
		}
	}
	if a, b, c := stat.StdDev(tests, nil), stat.StdDev(sessions, nil), stat.StdDev(cylinders, nil); !(0 < a && a < b && b < c) {
		t.Errorf("friction varies by %g between tests, %g between sessions and %g between cylinders", a, b, c)
	}
}

func TestPneumaticRefuses(t *testing.T) {
	for _, v := range []param.Values{{"cylinders": 0}, {"tests": -1}, {"sessions": 1 << 30, "tests": 1 << 30}, {"variation": 3}} {
		if _, err := param.KindOf(papersBench)(v); err == nil {
			t.Errorf("no error for %v", v)
		}
	}
	c := papersBench.Catalog(1)
	if _, _, err := c.Source.Load(t.Context(), c.Recordings[0], []string{"DE"}); err == nil || !strings.Contains(err.Error(), "Axyz") {
		t.Errorf("got %v, want the list of channels", err)
	}
}

func BenchmarkPneumatic(b *testing.B) {
	c := papersBench.Catalog(1)
	for b.Loop() {
		benchTest(b, c, "C1/air-ant/1/1", sensors...)
	}
}
