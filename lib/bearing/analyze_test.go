package bearing_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/param"
)

func verdictOf(t *testing.T, tr *trial) string {
	t.Helper()
	a, err := tr.analyze()
	if err != nil {
		t.Fatal(err)
	}
	verdict, _ := a.Verdict()
	return verdict
}

func TestSoundMachinesHaveNoFault(t *testing.T) {
	quiet := []string{"noise", "unbalance", "rub"}
	for name, add := range soundMachines {
		for i := range 4 {
			tr := newTrial(16, name, i)
			add(tr)
			if v := verdictOf(t, tr); v != "healthy" && (v != "inconclusive" || slices.Contains(quiet, name)) {
				t.Errorf("%s %d (%s at %.0f rpm) is %s", name, i, tr.name, tr.stated, v)
			}
		}
	}
}

// A fault whose order falls on a line of the shaft or the mains is inconclusive.
func TestFaultsAreNamedAtAnySpeedAndRate(t *testing.T) {
	for _, fault := range bearing.Faults {
		named := 0
		for i := range 8 {
			tr := newTrial([]float64{100, 20}[min(i, 1)], fault, i)
			tr.fault(fault, 15)
			tr.tone(tr.shaft, 3*float64(i%2))
			if v := verdictOf(t, tr); v == fault {
				named++
			} else if v != "inconclusive" {
				t.Errorf("%s %d (%s at %.0f rpm) is %s", fault, i, tr.name, tr.stated, v)
			}
		}
		if named < 7 && (fault != "cage" || named < 6) { // a cage knocks seldom, so its comb is low
			t.Errorf("%d of 8 %s faults were named", named, fault)
		}
	}
}

func TestKnocksAtAnotherOrderAreInconclusive(t *testing.T) {
	tr := newTrial(12, "other")
	tr.orders, _ = bearing.Lookup("6205")
	tr.knock(4.2*tr.shaft, 15, 0.005, 0, 0)
	if v := verdictOf(t, tr); v != "inconclusive" {
		t.Errorf("got %s", v)
	}
}

func TestCageHarmonicIsNoInnerFault(t *testing.T) {
	tr := newTrial(25, "stress", "cage 15", 17) // its twelfth harmonic lies at the inner race's order
	tr.fault("cage", 15)
	tr.tone(tr.shaft, 3)
	if v := verdictOf(t, tr); v != "cage" && v != "inconclusive" {
		t.Errorf("got %s", v)
	}
}

func TestSpeedIsMeasuredAndGainDoesNotMatter(t *testing.T) {
	tr := newTrial(12, "gain")
	tr.stated = 60 * tr.shaft * 1.02
	tr.tone(tr.shaft, 3)
	tr.fault("outer", 3)
	a, _ := tr.analyze()
	if !a.Measured || math.Abs(a.RPM/(60*tr.shaft)-1) > 0.002 {
		t.Errorf("measured %g rpm, want %g", a.RPM, 60*tr.shaft)
	}
	for i := range tr.x {
		tr.x[i] = 1e-150 * (2048 + 7*tr.x[i])
	}
	b, _ := tr.analyze()
	for i, e := range a.Evidence {
		if math.Abs(e.Score-b.Evidence[i].Score) > 1e-6 {
			t.Errorf("%s scores %g, and %g when scaled", e.Fault, e.Score, b.Evidence[i].Score)
		}
	}
}

func TestAnalyzeRefusesBadInput(t *testing.T) {
	for want, spoil := range map[string]func(tr *trial){
		"constant":        func(tr *trial) { clear(tr.x) },
		"sample 3 is NaN": func(tr *trial) { tr.x[2] = math.NaN() },
		"turns":           func(tr *trial) { tr.x = tr.x[:100] },
		"too low":         func(tr *trial) { tr.rate = 12 },
		"rpm":             func(tr *trial) { tr.stated = math.NaN() },
		"no bearing has":  func(tr *trial) { tr.orders = bearing.Orders{} },
	} {
		tr := newTrial(12, "bad")
		spoil(tr)
		if _, err := tr.analyze(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The smallest signals that are accepted, with any settings, give finite evidence and no fault.
func TestAnalyzeAtItsLimits(t *testing.T) {
	rng := param.Rand(1, "limits")
	for i := range 300 {
		o := bearing.Geometry{Balls: 4 + rng.IntN(30), Ball: 1, Pitch: 2.5 + 10*rng.Float64()}.Orders()
		m := bearing.DefaultMethod()
		m.Whiten, m.Bands, m.Harmonics, m.Slip = i%2 == 0, i%3 > 0, 1+rng.IntN(10), 0.1*float64(rng.IntN(2))
		shaft := math.Pow(10, 4*rng.Float64()-1)
		rate := shaft * max(o.BPFI, 2*o.BSF) * (6.001 + 5*rng.Float64()*float64(i%4))
		x := make([]float64, int(rate/shaft*(3+rng.Float64()))+1)
		x[rng.IntN(len(x))] = 1
		a, err := m.Analyze(x, rate, 60*shaft, o)
		if err == nil {
			_, err = json.Marshal(a) // refuses NaN and infinity
		}
		if err != nil {
			t.Fatalf("%d samples at %g Hz, shaft at %g Hz, %+v: %v", len(x), rate, shaft, m, err)
		}
		if v, _ := a.Verdict(); v != "inconclusive" && v != "stopped" {
			t.Errorf("one click in %d samples is %s", len(x), v)
		}
	}
}
