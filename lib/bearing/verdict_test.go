package bearing_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/dsp"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// again returns a new recording of the same machine, with only noise in it.
func (t *trial) again() *trial {
	next := *t
	next.x = make([]float64, len(t.x))
	for i := range next.x {
		next.x[i] = t.rng.NormFloat64()
	}
	return &next
}

// motor is a 6205 at 1,750 rpm, recorded for 2 s at 12 kHz.
func motor(purpose ...any) *trial {
	t := newTrial(12, purpose...)
	t.orders = must(bearing.Lookup("6205"))
	t.rate, t.shaft, t.stated, t.ring, t.x = 12000, 1750.0/60, 1750, 3500, make([]float64, 24000)
	return t.again()
}

func TestNarrowRecordingIsNeverHealthy(t *testing.T) {
	for _, low := range []float64{1000, 2000, 5000} {
		tr := motor("narrow")
		tr.fault("outer", 3)
		narrow := must(dsp.Resample(tr.x, tr.rate, low))
		for rate, x := range map[float64][]float64{low: narrow, tr.rate: must(dsp.Resample(narrow, low, tr.rate))} {
			a := must(bearing.DefaultMethod().Analyze(x, rate, tr.stated, tr.orders))
			for _, baseline := range [][]bearing.Analysis{nil, {a}} {
				verdict, reason := a.Verdict(baseline...)
				if verdict != "inconclusive" || !strings.Contains(reason, "10 kHz") {
					t.Errorf("cut to %g Hz, at %g Hz: %s: %s", low, rate, verdict, reason)
				}
			}
		}
	}
}

// Whitening removes a series that rides on one tone.
func TestModulatedToneIsNotHealthy(t *testing.T) {
	tr := motor("modulated")
	for k := -4.0; k <= 4; k++ {
		for i := range tr.x {
			tr.x[i] += 5 / (1 + math.Abs(k)) * math.Cos(2*math.Pi*(tr.ring+k*2.7*tr.shaft)*float64(i)/tr.rate)
		}
	}
	verdict, reason := must(tr.analyze()).Verdict()
	if verdict != "inconclusive" {
		t.Errorf("%s: %s", verdict, reason)
	}
}

func TestSpeedIsFoundWithinTenPercent(t *testing.T) {
	named := 0
	for i := range 24 {
		tr, fault := newTrial(16, "far speed", i), []string{"inner", "outer"}[i%2]
		tr.stated = 60 * tr.shaft * []float64{0.91, 0.95, 1.05, 1.09}[i/2%4]
		tr.fault(fault, 15)
		tr.tone(tr.shaft, 3)
		a := must(tr.analyze())
		verdict, _ := a.Verdict()
		if verdict == fault && math.Abs(a.RPM/60/tr.shaft-1) < 0.005 {
			named++
		} else if verdict != "inconclusive" {
			t.Errorf("%s %d (%s at %.0f rpm) is %s at %.0f rpm", fault, i, tr.name, 60*tr.shaft, verdict, a.RPM)
		}
	}
	if named < 21 {
		t.Errorf("%d of 24 faults were named", named)
	}
}

func TestSpeedIsInferredFromAStrongComb(t *testing.T) {
	tr := motor("inferred")
	tr.stated *= 1.08
	tr.fault("outer", 15)
	a := must(tr.analyze())
	verdict, reason := a.Verdict()
	if verdict != "outer" || !a.Inferred || !strings.Contains(reason, "no line of the shaft confirms") {
		t.Errorf("%s: %s", verdict, reason)
	}
}

func TestWrongSpeedRaisesNoAlarm(t *testing.T) {
	for name, add := range soundMachines {
		for i, share := range map[int]float64{1: 0.96, 3: 1.08} {
			tr := newTrial(16, "wrong speed", name, i)
			add(tr)
			tr.tone(tr.shaft, 3)
			tr.stated = 60 * tr.shaft * share
			verdict := verdictOf(t, tr)
			if slices.Contains(bearing.Faults, verdict) {
				t.Errorf("%s %d (%s at %.0f rpm) is %s", name, i, tr.name, 60*tr.shaft, verdict)
			}
		}
	}
}

func TestOnlyAStrongCombMaySlipFar(t *testing.T) {
	for size, named := range map[float64]bool{15: true, 2: false} {
		tr := motor("slip")
		tr.tone(tr.shaft, 3)
		tr.knock(tr.orders.Slipped(0.045).BPFO*tr.shaft, size, 0, 0, 0)
		verdict := verdictOf(t, tr)
		if (verdict == "outer") != named {
			t.Errorf("knocks of size %g are %s", size, verdict)
		}
	}
}

func TestSurveyListsOrders(t *testing.T) {
	tr := motor("survey")
	tr.tone(tr.shaft, 3)
	tr.knock(4.37*tr.shaft, 10, 0, tr.shaft, 0.8)
	tr.ring = 1800
	tr.knock(7.21*tr.shaft, 6, 0, 0, 0)
	series := must(bearing.DefaultMethod().Survey(tr.x, tr.rate, tr.stated)).Series
	var orders []float64
	for _, s := range series[:min(2, len(series))] {
		orders = append(orders, s.Order)
	}
	slices.Sort(orders)
	if !floats.EqualApprox(orders, []float64{4.37, 7.21}, 0.005) {
		t.Errorf("found the orders %.3f", orders)
	}
}

func TestBaseline(t *testing.T) {
	// The machine has a faint outer line and a series of its own, so it cannot be cleared alone.
	record := func(i int, change func(*trial)) bearing.Analysis {
		tr := motor("baseline", i)
		tr.tone(tr.shaft, 3)
		tr.knock(tr.orders.BPFO*tr.shaft, 1.3, 0.005, 0, 0)
		tr.ring = 1500
		tr.knock(6.3*tr.shaft, 3, 0, 0, 0)
		tr.ring = 3500
		change(tr)
		return must(tr.analyze())
	}
	same := func(*trial) {}
	baseline := record(0, same)
	alone, _ := baseline.Verdict()
	if alone != "inconclusive" {
		t.Fatalf("alone, the machine is %s", alone)
	}
	for i, c := range []struct {
		change func(*trial)
		want   string
	}{
		{same, "healthy"},
		{same, "healthy"},
		{func(tr *trial) { floats.Scale(1.4, tr.x) }, "healthy"},
		{func(tr *trial) { tr.fault("outer", 8) }, "outer"},
		{func(tr *trial) { tr.fault("inner", 8) }, "inner"},
		{func(tr *trial) { tr.knock(2.6*tr.shaft, 5, 0, 0, 0) }, "inconclusive"},
		{func(tr *trial) { floats.Scale(3, tr.x) }, "inconclusive"},
		{func(tr *trial) { floats.Scale(0.2, tr.x) }, "inconclusive"},
		{func(tr *trial) { tr.x = floats.ScaleTo(tr.x, 0.02, tr.again().x) }, "stopped"},
	} {
		verdict, reason := record(i+1, c.change).Verdict(baseline)
		if verdict != c.want {
			t.Errorf("change %d: %s: %s; want %s", i, verdict, reason, c.want)
		}
	}
}

func TestHumAloneIsAStoppedMachine(t *testing.T) {
	tr := motor("stopped")
	tr.tone(60, 1)
	tr.tone(240, 1)
	for i, v := range tr.x {
		tr.x[i] = math.Round(v / 3)
	}
	verdict := verdictOf(t, tr)
	if verdict != "stopped" {
		t.Errorf("got %s", verdict)
	}
}

func TestCoarseRecordingOfAFaultIsNotStopped(t *testing.T) {
	tr := motor("coarse")
	tr.fault("outer", 4)
	for i, v := range tr.x {
		tr.x[i] = math.Round(v / 3)
	}
	verdict := verdictOf(t, tr)
	if verdict != "outer" {
		t.Errorf("got %s", verdict)
	}
}

func TestLevelsAreInTheSignalsUnit(t *testing.T) {
	tr := motor("levels")
	tr.fault("outer", 10)
	a := must(tr.analyze())
	rms := floats.Norm(tr.x, 2) / math.Sqrt(float64(len(tr.x)))
	floats.Scale(10, tr.x)
	ratio := must(tr.analyze()).Of("outer").Amplitude / a.Of("outer").Amplitude
	if math.Abs(a.RMS/rms-1) > 0.03 || math.Abs(ratio-10) > 1e-6 {
		t.Errorf("the RMS is %g, want %g; the amplitude grew %g times, want 10", a.RMS, rms, ratio)
	}
}

// A sensor of 1 kHz on a fast converter fills the rest of the band with its own noise.
func TestSlowSensorIsNeverHealthy(t *testing.T) {
	tr := motor("slow sensor")
	tr.fault("outer", 3)
	heard := must(dsp.Resample(must(dsp.Resample(tr.x, tr.rate, 2000)), 2000, tr.rate))
	floats.AddScaled(heard, 0.02, tr.again().x)
	tr.x = heard
	verdict, reason := must(tr.analyze()).Verdict()
	if verdict != "inconclusive" || !strings.Contains(reason, "10 kHz") {
		t.Errorf("%s: %s", verdict, reason)
	}
}

// lasting returns a motor with only noise in it, recorded for so many seconds.
func lasting(seconds float64, purpose ...any) *trial {
	t := motor(purpose...)
	t.x = make([]float64, int(seconds*t.rate))
	return t.again()
}

func TestFaintSignsForbidHealthy(t *testing.T) {
	for name, c := range map[string]struct {
		seconds float64
		add     func(tr *trial)
	}{
		"irregular impacts": {1, func(tr *trial) { tr.tone(tr.shaft, 3); tr.knock(20, 8, 1, 0, 0) }},
		"a tone that varies at the outer race's order": {1, func(tr *trial) {
			tr.tone(tr.shaft, 3)
			for k := -4.0; k <= 4; k++ {
				amplitude := 3 * min(1, 0.06/math.Abs(k))
				for i := range tr.x {
					tr.x[i] += amplitude * math.Cos(2*math.Pi*(tr.ring+k*tr.orders.BPFO*tr.shaft)*float64(i)/tr.rate)
				}
			}
		}},
		"a fault under noise that hides the shaft": {8, func(tr *trial) { tr.fault("outer", 0.85) }},
	} {
		cleared := 0
		for i := range 4 {
			tr := lasting(c.seconds, name, i)
			c.add(tr)
			if verdictOf(t, tr) == "healthy" {
				cleared++
			}
		}
		if cleared > 1 {
			t.Errorf("%s: %d of 4 are healthy", name, cleared)
		}
	}
}

func TestStraySeriesIsNoWorseForBeingRecordedLonger(t *testing.T) {
	var doubts []float64
	for _, seconds := range []float64{1.1, 9} {
		tr := lasting(seconds, "stray")
		tr.tone(tr.shaft, 3)
		tr.knock(6.3*tr.shaft, 2, 0, 0, 0)
		doubts = append(doubts, must(tr.analyze()).Grounds().Doubt)
	}
	if doubts[1] > doubts[0]+2 {
		t.Errorf("the doubt grows from %.1f to %.1f dB", doubts[0], doubts[1])
	}
}

func TestDriftInALongRecording(t *testing.T) {
	for want, drift := range map[string]struct{ speed, slip float64 }{"inconclusive": {0.006, 0}, "outer": {0, 0.008}} {
		for i := range 2 {
			tr := lasting(8, "drift", i)
			tr.orders = must(bearing.Lookup("6203"))
			var turns, passes, since float64 // there are three impacts per turn, give or take the slip
			for j := range tr.x {
				wave := math.Sin(1.3*float64(j)/tr.rate + float64(i))
				step := tr.shaft * (1 + drift.speed*wave) / tr.rate
				turns, passes, since = turns+step, passes+3*step*(1+drift.slip*wave), since+1/tr.rate
				if passes >= 1 {
					passes, since = passes-1, 0
				}
				tr.x[j] += 3*math.Sin(2*math.Pi*turns) + 10*math.Exp(-900*since)*math.Sin(2*math.Pi*tr.ring*since)
			}
			verdict := verdictOf(t, tr)
			if verdict != want {
				t.Errorf("a drift of %+v gives %s, want %s", drift, verdict, want)
			}
		}
	}
}
