package sim

import (
	"maps"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/param"
)

func fleetSignal(tb testing.TB, c *dataset.Catalog, row int) []float64 {
	tb.Helper()
	signals, _, err := c.Source.Load(tb.Context(), c.Recordings[row], []string{"vibration"})
	if err != nil {
		tb.Fatal(err)
	}
	return signals[0].Samples
}

func TestBearingsDependOnTheSeedAlone(t *testing.T) {
	b := Bearings{}
	first := fleetSignal(t, b.Catalog(1), 5)
	if len(first) != 12000 || !slices.Equal(first, fleetSignal(t, b.Catalog(1), 5)) || slices.Equal(first, fleetSignal(t, b.Catalog(2), 5)) {
		t.Error("want one second that is the same for one seed and differs between two")
	}
}

func TestNoColumnOfTheFleetTellsTheFault(t *testing.T) {
	b := Bearings{}
	for _, b.RandomLabels = range []bool{false, true} {
		counts := map[string]map[string]int{}
		for _, r := range b.Catalog(1).Recordings {
			rest := r.Attr["size"] + " " + r.Attr["load"] + " " + r.Attr["rpm"] + " " + r.Attr["rate"] + " " + r.Attr["type"]
			if counts[rest] == nil {
				counts[rest] = map[string]int{}
			}
			counts[rest][r.Attr["fault"]]++
		}
		for rest, count := range counts {
			if !maps.Equal(count, map[string]int{"ball": 8, "healthy": 8, "inner": 8, "outer": 8}) {
				t.Errorf("the rows with %s have the faults %v", rest, count)
			}
		}
	}
}

func TestSpreadSetsBearingsApart(t *testing.T) {
	b := Bearings{}
	b.Sizes, b.Loads, b.RandomLabels = 1, 1, true
	variation := func(spread float64) float64 {
		b.Spread = &spread
		c := b.Catalog(1)
		var levels []float64
		for row := range c.Recordings {
			levels = append(levels, stat.StdDev(fleetSignal(t, c, row), nil))
		}
		return stat.StdDev(levels, nil) / stat.Mean(levels, nil)
	}
	if alike, apart := variation(0), variation(1); alike > 0.03 || apart < 0.2 {
		t.Errorf("the units' levels vary by %.3f at spread 0 and by %.3f at spread 1", alike, apart)
	}
}

func TestBearingsRefuseBadSettings(t *testing.T) {
	for _, v := range []param.Values{
		{"bearings": 0}, {"faults": []any{}}, {"faults": []any{"rust"}}, {"faults": []any{"ball", "ball"}},
		{"type": "9999"}, {"rate": 1}, {"spread": -1}, {"seconds": 120, "bearings": 1000},
	} {
		if _, err := Kinds()["sim-bearings"](v); err == nil {
			t.Errorf("no error for %v", v)
		}
	}
}

func BenchmarkBearings(b *testing.B) {
	for b.Loop() {
		c := Bearings{}.Catalog(1)
		for row := range c.Recordings {
			fleetSignal(b, c, row)
		}
	}
}
