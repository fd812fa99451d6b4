package gascon

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/param"
)

func counterWindow(t testing.TB, c *dataset.Catalog, id string, channels ...string) feature.Window {
	t.Helper()
	if channels == nil {
		channels = Channels()
	}
	at := slices.IndexFunc(c.Recordings, func(r dataset.Recording) bool { return r.ID == id })
	signals, _, err := c.Source.Load(t.Context(), c.Recordings[at], channels)
	if err != nil {
		t.Fatal(err)
	}
	return feature.Window{Channels: signals}
}

// oneMachine returns one visit to one counter, whose sessions are alike.
func oneMachine(bundles, notes int) Counter {
	return Counter{Machines: 1, Visits: 1, Bundles: bundles, Notes: notes, MachineSpread: new(0.0), SessionSpread: Spreads{0}}
}

// bundleMeans returns the mean of each indicator in each bundle, by a column's value and the indicator's name.
func bundleMeans(t *testing.T, c *dataset.Catalog, column string) map[string]map[string][]float64 {
	t.Helper()
	board := Board()
	board.Bundle = []string{"mean"}
	names, means := board.IndicatorNames(), map[string]map[string][]float64{}
	for _, r := range c.Recordings {
		row, err := board.Extract(nil, counterWindow(t, c, r.ID))
		if err != nil || floats.HasNaN(row) {
			t.Fatalf("%s: %v, %v", r.ID, row, err)
		}
		group := r.Attr[column]
		if means[group] == nil {
			means[group] = map[string][]float64{}
		}
		for i, name := range names {
			means[group][name] = append(means[group][name], row[i])
		}
	}
	return means
}

func TestCounterHasThePapersDesign(t *testing.T) {
	c := param.Filled(Counter{Machines: 1})
	catalog := c.Catalog(1)
	kinds := map[[3]string]bool{}
	for _, r := range catalog.Recordings {
		kinds[[3]string{r.Attr["case"], r.Attr["euros"], r.Attr["orientation"]}] = true
	}
	if notes := len(catalog.Recordings) * c.Notes; notes != 11200 || len(kinds) != 14*4*4 {
		t.Errorf("%d notes in %d kinds of bundle", notes, len(kinds))
	}
	for _, s := range counterWindow(t, catalog, "M1/1/0/1").Channels {
		if seconds := float64(len(s.Samples)) / s.Rate; seconds != 30.5 {
			t.Errorf("%s lasts %v s, want 50 times 610 ms", s.Name, seconds)
		}
	}
	if _, _, err := catalog.Source.Load(t.Context(), catalog.Recordings[0], []string{"FFT"}); err == nil {
		t.Error("an unknown channel was loaded")
	}
}

func TestCounterChannelsDependOnTheSeedAndRowAlone(t *testing.T) {
	small, large := oneMachine(1, 3), oneMachine(16, 3)
	large.Machines, large.Visits, large.SessionSpread = 3, 2, Spreads{0, 1}
	for _, want := range counterWindow(t, large.Catalog(1), "M1/1/3A/1").Channels {
		if got := counterWindow(t, small.Catalog(1), "M1/1/3A/1", want.Name).Channels[0]; !reflect.DeepEqual(got, want) {
			t.Errorf("%s differs when it is loaded alone", want.Name)
		}
		if got := counterWindow(t, small.Catalog(2), "M1/1/3A/1", want.Name).Channels[0]; reflect.DeepEqual(got, want) {
			t.Errorf("%s is the same under another seed", want.Name)
		}
	}
}

func TestSessionSpreadIsInStandardDeviationsOfBundles(t *testing.T) {
	c := oneMachine(6, 2)
	c.Visits, c.SessionSpread = 3, Spreads{0, 2}
	catalog := c.Catalog(1)
	sessions := bundleMeans(t, catalog, "session")
	within, centres := map[string][]float64{}, map[string][]float64{}
	for _, r := range catalog.Recordings {
		if r.Attr["bundle"] == "1" {
			mean, variance := stat.MeanVariance(sessions[r.Attr["session"]]["Vaux.mean"], nil)
			spread, shift := r.Attr["session_spread"], defects[r.Attr["case"]].millivolts[1]/1000
			within[spread], centres[spread] = append(within[spread], variance), append(centres[spread], mean-shift)
		}
	}
	for spread, want := range map[string]float64{"0": 0, "2": 2} {
		ratio := stat.Variance(centres[spread], nil)/stat.Mean(within[spread], nil) - 1/float64(c.Bundles)
		if got := math.Sqrt(max(ratio, 0)); math.Abs(got-want) > 0.5 {
			t.Errorf("at a spread of %s the sessions differ by %.2f", spread, got)
		}
	}
}

func TestMachinesDifferByTheirSpread(t *testing.T) {
	deviation := func(spread float64) float64 {
		c := oneMachine(1, 2)
		c.Machines, c.MachineSpread = 6, &spread
		return stat.StdDev(bundleMeans(t, c.Catalog(1), "case")["0"]["I_trans.mean"], nil)
	}
	if alike, unlike := deviation(0), deviation(1); unlike < 3*alike {
		t.Errorf("machines differ by %v mA at a spread of 1, and %v at 0", unlike, alike)
	}
}

func TestSessionSpreadIsANumberOrAList(t *testing.T) {
	kind := param.KindOf(Counter{})
	for _, good := range []struct {
		setting any
		want    Spreads
	}{{0, Spreads{0}}, {0.5, Spreads{0.5}}, {[]any{0, 2.5}, Spreads{0, 2.5}}} {
		c, err := kind(param.Values{"session_spread": good.setting})
		if err != nil || !slices.Equal(c.SessionSpread, good.want) {
			t.Errorf("%v gave %v, %v", good.setting, c.SessionSpread, err)
		}
	}
	for _, bad := range []any{-1, 6, "wide", []any{}, []any{1, 9}, make([]float64, 200)} {
		if _, err := kind(param.Values{"session_spread": bad}); err == nil {
			t.Errorf("took %v", bad)
		}
	}
}

func BenchmarkCounter(b *testing.B) {
	catalog := Counter{}.Catalog(1)
	b.Run("simulate", func(b *testing.B) {
		for b.Loop() {
			counterWindow(b, catalog, "M1/1/3A/1")
		}
	})
	b.Run("reduce", func(b *testing.B) {
		w := counterWindow(b, catalog, "M1/1/3A/1")
		for b.Loop() {
			if _, err := Board().Extract(nil, w); err != nil {
				b.Fatal(err)
			}
		}
	})
}
