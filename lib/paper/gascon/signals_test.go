package gascon

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/model"
)

// These tests hold the simulator to what the paper says of its signals.

// gradeRange returns the divergences that Table 3 gives a grade, negative where the median falls.
func gradeRange(grade string) (low, high float64) {
	ranges := map[string][2]float64{"=": {-4, 4}, "LS": {4, 5}, "S": {5, 10}, "SS": {10, 15}, "SSS": {15, 30}}
	r := ranges[strings.ReplaceAll(grade, "I", "S")]
	if strings.Contains(grade, "I") {
		return -r[1], -r[0]
	}
	return r[0], r[1]
}

func TestBundleMeansAreAsThePaperDescribes(t *testing.T) {
	var draws []map[string]map[string][]float64
	for seed := range uint64(3) {
		draws = append(draws, bundleMeans(t, oneMachine(16, 10).Catalog(100+seed), "case"))
	}
	// typical is the median over the draws, since 16 bundles give a rough estimate.
	typical := func(of func(normal, faulty []float64) float64, indicator, fault string) float64 {
		var values []float64
		for _, means := range draws {
			values = append(values, of(means["0"][indicator], means[fault][indicator]))
		}
		return dsp.Median(values)
	}
	divergence := func(p, q []float64) float64 {
		d := model.Diverge(p, q)
		return math.Copysign(d.Max(), d.Shift)
	}
	shift := func(indicator, fault string) float64 {
		return typical(func(p, q []float64) float64 { return stat.Mean(q, nil) - stat.Mean(p, nil) }, indicator, fault)
	}

	t.Run("Table 4", func(t *testing.T) {
		for _, row := range Table4() {
			for i, fault := range Cases()[1:] {
				low, high := gradeRange(row.Grades[i])
				if row.Grades[i] != "=" { // within a factor of two, in the right direction
					low, high = min(low/2, low*2), max(high/2, high*2)
				}
				if got := typical(divergence, row.Indicator, fault); got < low || got > high {
					t.Errorf("%s of %s diverges by %.1f; the paper has %s", row.Indicator, fault, got, row.Grades[i])
				}
			}
		}
	})
	t.Run("figure 18: the current falls most in 5A, and more as the eccentricity grows", func(t *testing.T) {
		a, b, c := shift("I_trans.mean", "5A"), shift("I_trans.mean", "5B"), shift("I_trans.mean", "5C")
		if !(a < c && c < b && b < 0) {
			t.Errorf("it moves by %v, %v and %v mA", a, b, c)
		}
	})
	t.Run("figure 19: the height moves most in 5A, and in line with the eccentricity", func(t *testing.T) {
		a, b, c := shift("Doubles1.mean", "5A"), shift("Doubles1.mean", "5B"), shift("Doubles1.mean", "5C")
		if a < c || math.Abs(c/b-2) > 0.3 {
			t.Errorf("it moves by %v, %v and %v µm", a, b, c)
		}
	})
	t.Run("figures 19 and 20: 5C multiplies the deviation by over five, and by less in sensor 2", func(t *testing.T) {
		ratio := func(p, q []float64) float64 { return stat.Mean(q, nil) / stat.Mean(p, nil) }
		first, second := typical(ratio, "Doubles1.std", "5C"), typical(ratio, "Doubles2.std", "5C")
		if first < 5 || first > 7 || second > first/2 {
			t.Errorf("the ratios are %v and %v", first, second)
		}
	})
	t.Run("figure 21: Vint hardly moves in 5B, and rises in 5A and most in 5C", func(t *testing.T) {
		a, b, c := shift("Vint.mean", "5A"), shift("Vint.mean", "5B"), shift("Vint.mean", "5C")
		if !(math.Abs(b) < a && a < c) {
			t.Errorf("it moves by %v, %v and %v V", a, b, c)
		}
	})
	t.Run("figure 13: Vaux rises by a very small amount", func(t *testing.T) {
		if got := shift("Vaux.mean", "3B"); got <= 0 || got > 0.005 {
			t.Errorf("it moves by %v V", got)
		}
	})
}

// firstNote returns a channel over the first note's span of the gate that reads it.
func firstNote(t *testing.T, fault, channel string) []float64 {
	t.Helper()
	spans, err := Passages(counterWindow(t, oneMachine(1, 1).Catalog(1), "M1/1/"+fault+"/1"), channel)
	if err != nil || len(spans) != 1 {
		t.Fatalf("%d notes, %v", len(spans), err)
	}
	return spans[0].Samples
}

func TestFigure14CurrentsOverlapThoughTheFaultyOneIsLower(t *testing.T) {
	normal, faulty := firstNote(t, "0", "I_trans"), firstNote(t, "5A", "I_trans")
	overlap := (floats.Max(faulty) - floats.Min(normal)) / (floats.Max(normal) - floats.Min(normal))
	if overlap < 0.5 || dsp.Median(faulty) >= dsp.Median(normal) {
		t.Errorf("they overlap by %.2f, with medians of %v and %v", overlap, dsp.Median(normal), dsp.Median(faulty))
	}
}

func TestFigure15DoublesDifferClearly(t *testing.T) {
	normal, faulty := firstNote(t, "0", "Doubles1"), firstNote(t, "5A", "Doubles1")
	if floats.Min(faulty) <= floats.Max(normal) {
		t.Errorf("the faulty note reads from %v µm, and the normal one up to %v", floats.Min(faulty), floats.Max(normal))
	}
}

func TestFigure17PeaksLieInTwoBands(t *testing.T) {
	gates := Board().Gates
	bands := gates[len(gates)-1].Bands
	sounds, err := Passages(counterWindow(t, oneMachine(1, 20).Catalog(1), "M1/1/0/1"), "Mic")
	if err != nil {
		t.Fatal(err)
	}
	peaks := map[int]int{} // by band; -1 is neither
	for _, sound := range sounds {
		spectrum, err := bands.Spectrum(sound)
		if err != nil {
			t.Fatal(err)
		}
		for _, k := range dsp.Peaks(dsp.RemoveFloor(spectrum, bands.Floor), 0.5) {
			hz := float64(k) * sound.Rate / float64(bands.Frame)
			peaks[slices.IndexFunc(bands.Hz, func(b []float64) bool { return b[0] <= hz && hz < b[1] })]++
		}
	}
	if min(peaks[0], peaks[1]) <= peaks[-1] {
		t.Errorf("the peaks by band are %v", peaks)
	}
}

func TestEncoderIntervalsHaveSeveralModes(t *testing.T) {
	for _, s := range counterWindow(t, oneMachine(1, 10).Catalog(1), "M1/1/0/1", "N_pul_trans", "N_pul_feed").Channels {
		near := func(ticks float64) int {
			return floats.Count(func(v float64) bool { return math.Abs(v-ticks) < 4 }, s.Samples)
		}
		mean := stat.Mean(s.Samples, nil)
		if 2*near(mean) > min(near(mean-15), near(mean+15)) {
			t.Errorf("%s has no dip between two modes", s.Name)
		}
	}
}

func TestOneStretchOfThePathIsLongAndTwoAreShort(t *testing.T) {
	normal := bundleMeans(t, oneMachine(1, 10).Catalog(1), "case")["0"]
	long, short := normal["T_IR11"][0], max(normal["T_IR31"][0], normal["T_IR33"][0])
	if math.Abs(long-0.3/0.995) > 0.002 || short > long/5 {
		t.Errorf("300 mm at 1 m/s took %v s, and the short stretches up to %v s", long, short)
	}
}
