package gascon

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/param"
)

func counterWindow(t testing.TB, c *dataset.Catalog, id string, channels ...string) feature.Window {
	t.Helper()
	if channels == nil {
		for _, v := range Variables() {
			channels = append(channels, v.Name)
		}
	}
	at := slices.IndexFunc(c.Recordings, func(r dataset.Recording) bool { return r.ID == id })
	signals, _, err := c.Source.Load(t.Context(), c.Recordings[at], channels)
	if err != nil {
		t.Fatal(err)
	}
	return feature.Window{Channels: signals}
}

// counterMeans returns the mean over a bundle of each of the board's indicators.
func counterMeans(t *testing.T, c *dataset.Catalog, id string) map[string]float64 {
	t.Helper()
	board := Board()
	board.Bundle = []string{"mean"}
	row, err := board.Extract(nil, counterWindow(t, c, id))
	if err != nil {
		t.Fatal(err)
	}
	means := map[string]float64{}
	for i, name := range board.IndicatorNames() {
		if means[name] = row[i]; math.IsNaN(row[i] * 0) {
			t.Errorf("%s: %s is %v", id, name, row[i])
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
	small, large := Counter{1, 1, 1, 3, nil, nil}, Counter{3, 2, 16, 3, nil, nil}
	for _, want := range counterWindow(t, large.Catalog(1), "M1/1/3A/1").Channels {
		if got := counterWindow(t, small.Catalog(1), "M1/1/3A/1", want.Name).Channels[0]; !reflect.DeepEqual(got, want) {
			t.Errorf("%s differs when it is loaded alone", want.Name)
		}
		if got := counterWindow(t, small.Catalog(2), "M1/1/3A/1", want.Name).Channels[0]; reflect.DeepEqual(got, want) {
			t.Errorf("%s is the same under another seed", want.Name)
		}
	}
}

func TestCounterDefectsShowWhereTheyAct(t *testing.T) {
	catalog := Counter{Machines: 1, Visits: 1, Bundles: 1, MachineSpread: new(0.0), SessionSpread: new(0.0)}.Catalog(1)
	normal := counterMeans(t, catalog, "M1/1/0/1")
	if got := normal["T_IR11"]; math.Abs(got-0.3/0.995) > 0.001 {
		t.Errorf("300 mm at 1 m/s, less the slip, took %v s", got)
	}
	for fault, want := range map[string]struct {
		indicator string
		low, high float64 // times the normal value
	}{
		"1A": {"Doubles1.std", 1.05, 1.5}, "1B": {"Doubles1.std", 1.3, 2}, "2A": {"I_trans.std", 1.005, 1.2}, "2B": {"I_trans.std", 1.05, 1.3},
		"3A": {"Mic.band2", 1.1, 3}, "3B": {"Mic.band2", 1.1, 3}, "4A": {"I_feed.mean", 0.8, 0.95}, "4B": {"T_IR33", 1.02, 1.05},
		"5A": {"Doubles2.min", 0.9, 0.97}, "5B": {"Doubles1.std", 4, 7}, "5C": {"Doubles1.std", 8, 14},
		"6A": {"Mic.band1", 1.3, 2.5}, "6B": {"Mic.band1", 0.6, 0.85},
	} {
		if got := counterMeans(t, catalog, "M1/1/"+fault+"/1")[want.indicator] / normal[want.indicator]; got < want.low || got > want.high {
			t.Errorf("%s: %s is %.3f times the normal, want %v to %v", fault, want.indicator, got, want.low, want.high)
		}
	}
}

func TestCounterVariesByMachineAndSession(t *testing.T) {
	gaps := func(machine, session float64) (machines, visits float64) {
		catalog := Counter{4, 4, 1, 5, &machine, &session}.Catalog(1)
		first := counterMeans(t, catalog, "M1/1/0/1")["I_trans.mean"]
		for _, n := range []string{"2", "3", "4"} {
			machines += math.Abs(counterMeans(t, catalog, "M"+n+"/1/0/1")["I_trans.mean"] - first)
			visits += math.Abs(counterMeans(t, catalog, "M1/"+n+"/0/1")["I_trans.mean"] - first)
		}
		return machines, visits
	}
	alike, alikeVisits := gaps(0, 0)
	machines, sameVisits := gaps(2, 0)
	if _, visits := gaps(0, 2); machines < 3*alike || visits < 3*alikeVisits || sameVisits > 2*alikeVisits {
		t.Errorf("gaps in mA: machines %v against %v, visits %v and %v against %v", machines, alike, visits, sameVisits, alikeVisits)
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
