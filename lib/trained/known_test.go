package trained

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/sim"
	"github.com/faultlab-go/faultlab/lib/task"
	"github.com/faultlab-go/faultlab/lib/work"
)

var full = flag.Bool("full", false, "measure the answer unknown on more fleets, and on public sets, which it downloads")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A trial counts what gets the answer unknown.
type trial struct{ units, counts, tones, tested, altered float64 }

// drawUnits returns n random units, from each class in turn.
func drawUnits(rows *task.Task, n int, seed uint64) map[int]bool {
	first := rows.FirstRows()
	param.Rand(seed).Shuffle(len(first), func(i, j int) { first[i], first[j] = first[j], first[i] })
	drawn := map[int]bool{}
	for turn := 0; len(drawn) < n; turn++ {
		at := slices.IndexFunc(first, func(r task.Row) bool { return r.Class == turn%len(rows.Classes()) && !drawn[r.Unit] })
		if at >= 0 {
			drawn[first[at].Unit] = true
		}
	}
	return drawn
}

// run trains on n units. It tests the other units, and one window in 16-bit counts and as a tone of the same power.
func (c *trial) run(t *testing.T, rows *task.Task, n int, seed uint64) {
	drawn := drawUnits(rows, n, seed)
	k := fitKnown(rows.Filter(func(r task.Row) bool { return drawn[r.Unit] }))
	others := rows.Filter(func(r task.Row) bool { return !drawn[r.Unit] })
	x, rejected := others.X(), map[int]bool{}
	for _, own := range lists.Gather(len(x), func(i int) int { return others.Row(i).Recording }) {
		if 2*len(lists.Filter(own, func(i int) bool { return k.reason(x[i], rows.Columns()) != "" })) > len(own) {
			rejected[others.Row(own[0]).Unit] = true
		}
	}
	c.units += float64(len(rejected))
	c.tested += float64(len(others.Units()))

	rng := param.Rand(seed, "altered")
	w := must(others.Window(t.Context(), rng.IntN(others.Len())))
	samples, step := w.Channels[0].Samples, 0.05+2.5*rng.Float64()
	unknown := func(sample func(i int) float64) float64 {
		w.Channels[0].Samples = lists.Map(lists.Count(len(samples)), sample)
		var row []float64
		for _, set := range rows.Sets() {
			row = must(set.Extractor.Extract(row, w))
		}
		if k.toneReason(w.Channels)+k.reason(row, rows.Columns()) == "" {
			return 0
		}
		return 1
	}
	amplitude := math.Sqrt2 * summarise(samples)[1]
	c.counts += unknown(func(i int) float64 { return math.Round(32768 * samples[i]) })
	c.tones += unknown(func(i int) float64 { return amplitude * math.Round(8000*math.Sin(step*float64(i))) / 8000 })
	c.altered++
}

// TestUnknownIsRare measures the limit. The page on your own data has its figures for -full.
func TestUnknownIsRare(t *testing.T) {
	ctx := work.With(t.Context(), work.Options{NoCache: true})
	type source struct {
		name, channel string
		catalogs      []*dataset.Catalog
		sizes         []int
	}
	fleets, draws, bearings, sizes := 1, 15, 12, []int{8, 16}
	if *full {
		fleets, draws, bearings, sizes = 5, 40, 40, []int{4, 8, 16, 100}
	}
	sources := []source{{"simulated", "vibration", lists.Map(lists.Count(fleets), func(seed int) *dataset.Catalog {
		return must(sim.Open(sim.Bearings{Bearings: bearings, Sizes: 1, Loads: 2, Seconds: 0.6}, uint64(seed+10)))
	}), sizes}}
	for name, n := range map[string]int{"cwru-drive-end": 8, "hit": 5, "femto": 12} {
		if *full {
			sources = append(sources, source{name, "signal", []*dataset.Catalog{must(dataset.Open(ctx, name))}, []int{n}})
		}
	}
	names := []string{"29 features", "psd", "raw"}
	extractors := [][]feature.Extractor{{feature.Time{}, feature.Spectrum{}, feature.WaveletPacket{}}, {feature.PSD{}}, {feature.Raw{}}}
	for _, s := range sources {
		spec := task.Spec{Label: "fault", Unit: "bearing", Channels: []string{s.channel}, Window: 2048, MaxWindows: 3}
		tasks := lists.Map(s.catalogs, func(c *dataset.Catalog) []*task.Task {
			return must(must(task.New(c, spec)).WithEach(ctx, extractors...))
		})
		for _, n := range s.sizes {
			var line []string
			for e, name := range names {
				var c trial
				for seed := range draws * len(tasks) {
					c.run(t, tasks[seed%len(tasks)][e], n, uint64(seed))
				}
				units, counts, tones := 100*c.units/c.tested, 100*c.counts/c.altered, 100*c.tones/c.altered
				line = append(line, fmt.Sprintf("%s %.1f%% of new units, %.0f%% of counts, %.0f%% of tones", name, units, counts, tones))
				if s.name == "simulated" && (units > 6 || counts < 95 || tones < 90) {
					t.Errorf("%d units: %s", n, line[e])
				}
			}
			t.Logf("%s, %d units: %s", s.name, n, strings.Join(line, "; "))
		}
	}
}

func TestRawChannelsAreNamed(t *testing.T) {
	k := &Known{Limit: 1, Raw: []RawChannel{{"x", 1, 5}}, Ranges: slices.Repeat([]Range{{-100, 100, 1}}, 2+len(summaryNames))}
	columns := []string{"a", "x.0", "x.1", "x.2", "x.3", "b"}
	for want, row := range map[string][]float64{
		"":                            {1, 1, 2, 4, 3, 1},
		"b is 1e+09":                  {1, 1, 2, 4, 3, 1e9},
		"the standard deviation of x": {1, 1e9, -1e9, 1e9, -1e9, 1},
	} {
		if got := k.reason(row, columns); !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if k.check(6, 1) != nil || k.check(7, 1) == nil || k.check(4, 1) == nil {
		t.Error("the ranges suit 6 columns, and no other number")
	}
}
