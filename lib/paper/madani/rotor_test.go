package madani

import (
	"math"
	"math/cmplx"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/param"
)

// strongestLine returns the frequency and amplitude of the largest line of x
// between two frequencies.
func strongestLine(x []float64, rate, from, to float64) (hz, amplitude float64) {
	tapered := slices.Clone(x)
	floats.AddConst(-stat.Mean(x, nil), tapered)
	floats.Mul(tapered, dsp.Hann(len(x)))
	for i, c := range dsp.FFT(nil, tapered) {
		if f, a := float64(i)*rate/float64(len(x)), 4*cmplx.Abs(c)/float64(len(x)); f >= from && f <= to && a > amplitude {
			hz, amplitude = f, a
		}
	}
	return hz, amplitude
}

func TestRotorLinesLieWhereTheoryPutsThem(t *testing.T) {
	ballPass := bearing.Geometry{Balls: 8, Ball: 4.762, Pitch: 23.5}.Orders().BPFO
	for _, rpm := range []float64{400, 1500} {
		r := param.Filled(Rotor{})
		r.Units, r.Sessions, r.RPM, r.Samples, r.Quantity = 1, 1, []float64{rpm}, 1<<15, "displacement"
		r.Unbalance, r.Flaking = &[2]float64{30, 30}, &[2]float64{300, 300}
		c, shaft := r.Catalog(1), rpm/60
		once := map[string]float64{}
		for _, rec := range c.Recordings {
			s, _, err := c.Source.Load(t.Context(), rec, []string{"vertical", "horizontal"})
			if err != nil {
				t.Fatal(err)
			}
			slack := func(hz float64) float64 { return 0.005*hz + r.Rate/float64(r.Samples) } // the speed's tolerance, and a bin
			unbalanced := rec.Attr["condition"] == "unbalance"
			if hz, _ := strongestLine(s[0].Samples, r.Rate, 1, 1000); !unbalanced && math.Abs(hz-ballPass*shaft) > slack(hz) {
				t.Errorf("%s: the strongest line is at %g Hz, want the ball pass at %g", rec.ID, hz, ballPass*shaft)
			}
			hz, amplitude := strongestLine(s[1].Samples, r.Rate, 1, 2*shaft)
			once[rec.Attr["condition"]] = amplitude
			if unbalanced && math.Abs(hz-shaft) > slack(hz) {
				t.Errorf("%s: the low line is at %g Hz, want the shaft at %g", rec.ID, hz, shaft)
			}
		}
		if once["unbalance"] < 10*once["normal"] {
			t.Errorf("%g rpm: the shaft lines are %v", rpm, once)
		}
	}
}

func TestRotorAtRestOnOneBallFollowsHertz(t *testing.T) {
	run := rotorRun{mass: 0.6, damping: 200, clearance: 10e-6}
	y := run.integrate("displacement", 16000, 1.0/rotorSteps)["vertical"]
	squeeze := math.Pow(rotorLoad/rotorHertz, 2.0/3)
	if got, want := y[len(y)-1], 1e6*(run.clearance+squeeze); math.Abs(got-want) > 1e-6 {
		t.Errorf("it rests at %g µm, want %g", got, want)
	}
	want := math.Sqrt(1.5*rotorLoad/squeeze/run.mass) / (2 * math.Pi)
	if hz, _ := strongestLine(y[:4000], rotorSteps, 100, 5000); math.Abs(hz-want) > 20 {
		t.Errorf("it rings at %g Hz, want %g", hz, want)
	}
}

func TestRotorStepIsFineEnough(t *testing.T) {
	run, _ := param.Filled(Rotor{}).build(1, "unit", "flaking", 0.2)
	run = run.start(1, 400)
	rms := func(finer int) float64 {
		x := run.integrate("acceleration", finer*rotorSteps/2, 1/float64(finer*rotorSteps))["vertical"]
		return stat.StdDev(x[len(x)/5:], nil)
	}
	if coarse, fine := rms(1), rms(8); math.Abs(coarse/fine-1) > 0.02 {
		t.Errorf("the RMS is %g, but %g with steps an eighth as long", coarse, fine)
	}
}

func TestRotorIsRepeatableAndFiniteAtItsLimits(t *testing.T) {
	r, err := param.KindOf(Rotor{})(param.Values{"units": 2, "sessions": 1, "samples": 500, "rpm": []int{60, 6000}, "mass": 0.1,
		"unbalance": []int{0, 1000}, "flaking": []int{0, 2000}})
	if err != nil {
		t.Fatal(err)
	}
	c := r.Catalog(3)
	for _, rec := range c.Recordings {
		both, _, err := c.Source.Load(t.Context(), rec, []string{"horizontal", "vertical"})
		alone, _, _ := r.Catalog(3).Source.Load(t.Context(), rec, []string{"vertical"})
		if err != nil || !reflect.DeepEqual(both[1:], alone) || !(floats.Norm(alone[0].Samples, math.Inf(1)) < 1e6) {
			t.Errorf("%s is not repeatable, or not bounded (%v)", rec.ID, err)
		}
	}
	if _, _, err := c.Source.Load(t.Context(), c.Recordings[0], []string{"axial"}); err == nil {
		t.Error("loaded an unknown channel")
	}
	for _, bad := range []param.Values{{"rpm": []int{}}, {"rpm": []int{400, 400}}, {"quantity": "jerk"}, {"flaking": []int{900, 30}}, {"samples": 1e9}} {
		if _, err := param.KindOf(Rotor{})(bad); err == nil {
			t.Errorf("took %v", bad)
		}
	}
}
