package madani

import (
	"slices"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/wavelet"
)

// These tests hold the simulator to what the paper says of its signals.

// trio returns a normal, an unbalanced and a flaked rotor, in both directions.
func trio(t *testing.T, rpm, unbalance, flaking float64) (rotors [3][]dataset.Signal) {
	t.Helper()
	r := Rotor{Units: 1, Sessions: 1, RPM: []float64{rpm}, Samples: 1 << 14}
	r.Unbalance, r.Flaking = &[2]float64{unbalance, unbalance}, &[2]float64{flaking, flaking}
	c := r.Catalog(2009)
	for i, recording := range c.Recordings {
		signals, _, err := c.Source.Load(t.Context(), recording, []string{"horizontal", "vertical"})
		if err != nil {
			t.Fatal(err)
		}
		rotors[i] = signals
	}
	return rotors
}

func TestSeveritiesSpanThePapersRanges(t *testing.T) {
	severities := map[string][]string{}
	for _, r := range (Rotor{}).Catalog(1).Recordings {
		severities[r.Attr["condition"]] = append(severities[r.Attr["condition"]], r.Attr["severity"])
	}
	for condition, want := range map[string][]string{"unbalance": {"10", "100"}, "flaking": {"30", "910"}} {
		all := severities[condition]
		if got := []string{all[0], all[len(all)-1]}; !slices.Equal(got, want) {
			t.Errorf("%s spans %v, want %v", condition, got, want)
		}
	}
}

func TestNoBallReachesTheFloorOfThePapersFissures(t *testing.T) {
	widest := rotorRun{flakeWidth: 910e-6}
	if got := widest.drop(1); got < 40e-6 || got > 280e-6 {
		t.Errorf("a ball sinks by %v m into a fissure that is 280 µm deep", got)
	}
}

func TestFigure2FlakingShowsAsShocksInTheDetails(t *testing.T) {
	rotors := trio(t, 1500, 10, 157)
	sym7, err := wavelet.Named("sym7")
	if err != nil {
		t.Fatal(err)
	}
	finest := func(s dataset.Signal) feature.Summary {
		details, err := sym7.Details(s.Samples, 1)
		if err != nil {
			t.Fatal(err)
		}
		return feature.Summarize(details[0])
	}
	normal, flaked := finest(rotors[0][1]), finest(rotors[2][1])
	if flaked.Peak < 2*normal.Peak || flaked.Kurtosis < 6 {
		t.Errorf("the details are %+v when flaked, and %+v when normal", flaked, normal)
	}
}

func TestEachDefectBringsNewFrequencies(t *testing.T) {
	rotors := trio(t, 400, 55, 470)
	spectrum := func(s dataset.Signal) []float64 { return dsp.Welch(s.Samples, dsp.Hann(8192), 4096, s.Rate) }
	normal := spectrum(rotors[0][0])
	for i, defect := range []string{"unbalance", "flaking"} {
		var rise float64
		for k, power := range spectrum(rotors[i+1][0]) {
			rise = max(rise, power/normal[k])
		}
		if rise < 100 {
			t.Errorf("%s raises the power at no frequency by more than %.1f times", defect, rise)
		}
	}
}

func TestFigure3EnergyAndPeakRiseWithEachDefect(t *testing.T) {
	var rows [3][]float64
	for i, signals := range trio(t, 400, 100, 470) {
		row, err := Indicators{Count: 2}.Extract(nil, feature.Window{Channels: signals})
		if err != nil {
			t.Fatal(err)
		}
		rows[i] = row
	}
	for j := range rows[0] {
		if !(rows[0][j] < rows[1][j] && rows[1][j] < rows[2][j]) {
			t.Errorf("component %d is %v when normal, %v with unbalance and %v with flaking", j, rows[0][j], rows[1][j], rows[2][j])
		}
	}
}
