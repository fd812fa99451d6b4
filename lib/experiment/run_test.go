package experiment

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/sim"
	"github.com/faultlab-go/faultlab/lib/task"
	"github.com/faultlab-go/faultlab/lib/work"
)

const smallFleet = `
name = "small"
seed = 3
[data]
simulator = { bearings = 4, faults = ["inner", "outer"], sizes = 1, loads = 2, seconds = 0.5 }
channels = ["vibration"]
window = 1024
label = "fault"
unit = "bearing"
[[split]]
name = "shuffled"
hold_out = "window"
folds = 3
[[split]]
folds = 4
[[model]]
kind = "knn"
features = ["time", "spectrum"]
grid = { k = [1, 3] }
[[model]]
kind = "forest"
features = ["time"]
settings = { trees = 5 }
`

func parse(t *testing.T, text string) *Manifest {
	t.Helper()
	m, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func run(t *testing.T, m *Manifest, o Options) *eval.Result {
	t.Helper()
	o.NoCache = o.Store.Cache == ""
	r, err := Run(t.Context(), m, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func scoreOf(t *testing.T, r *eval.Result, metric, split string) eval.Summary {
	t.Helper()
	s, err := r.Score(metric, split, "knn")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func withCache(t *testing.T) Options { return Options{Store: dataset.Store{Cache: t.TempDir()}} }

// figures returns every score of every cell, in a form in which NaN equals itself.
func figures(r *eval.Result) map[string]string {
	all := map[string]string{}
	for _, c := range r.Cells {
		all[c.Split.Name+" "+c.Model.Name] = fmt.Sprint(c.Scores)
	}
	return all
}

func TestLabelsThatMeanNothing(t *testing.T) {
	m, rng := parse(t, smallFleet), param.Rand(1)
	m.Dir, m.Data.Catalog, m.Data.Simulator, m.Data.Window = t.TempDir(), "catalog.csv", nil, 256
	m.Models = []Model{{Kind: "knn", Features: []string{"psd"}, Grid: param.Values{"k": []int{1, 3}}}}
	catalog := "file,bearing,fault,rate\n"
	for unit, label := range rng.Perm(60) { // a unit's signature is a filter of its own on white noise
		taps, x, text := make([]float64, 12), make([]float64, 12), []byte("vibration\n")
		for i := range taps {
			taps[i] = rng.NormFloat64()
		}
		for range 10 * m.Data.Window {
			x = append(x[1:], rng.NormFloat64())
			text = fmt.Appendf(text, "%.4f\n", floats.Dot(taps, x))
		}
		write(t, m.Dir, fmt.Sprint(unit, ".csv"), string(text))
		catalog += fmt.Sprintf("%d.csv,%[1]d,%d,1000\n", unit, label%2)
	}
	write(t, m.Dir, "catalog.csv", catalog)
	r := run(t, m, Options{})
	leaky, honest := scoreOf(t, r, "balanced_accuracy", "shuffled"), scoreOf(t, r, "balanced_accuracy", "by-unit")
	if leaky.Value < 0.97 || math.Abs(honest.Value-0.5) > 0.2 || honest.Low > 0.5 || honest.High < 0.5 {
		t.Errorf("shuffled %+v, want near 1; by unit %+v, want near chance", leaky, honest)
	}
	if !r.Splits[0].Leaky || r.Splits[1].Leaky {
		t.Error("the wrong split is marked leaky")
	}
}

func TestResultsDependOnNothingElse(t *testing.T) {
	m := parse(t, smallFleet)
	want, cached := figures(run(t, m, Options{Jobs: 1})), withCache(t)
	for name, o := range map[string]Options{"seven jobs": {Jobs: 7}, "one cache": cached, "the same cache": cached} {
		if !reflect.DeepEqual(figures(run(t, m, o)), want) {
			t.Errorf("with %s the scores differ", name)
		}
	}
	slices.Reverse(m.Models)
	slices.Reverse(m.Splits)
	m.Models = slices.Insert(m.Models, 0, Model{Kind: "svm", Features: []string{"wavelet-packet"}})
	m.Splits = append(m.Splits, Split{Name: "overlapped", HoldOut: "window", Overlap: new(0.5)})
	got := figures(run(t, m, Options{}))
	for cell := range want {
		if got[cell] != want[cell] {
			t.Errorf("%s changed with the order and company of the models and splits", cell)
		}
	}
}

func TestCacheIsNeverStale(t *testing.T) {
	cached := withCache(t)
	before := figures(run(t, parse(t, smallFleet), cached))
	for _, edit := range [][2]string{
		{"seed = 3", "seed = 4"},
		{"seconds = 0.5", "seconds = 0.5, strength = 0.1"},
		{"window = 1024", "window = 512"},
		{"window = 1024", "window = 1024\noverlap = 0.5"},
		{"window = 1024", "window = 1024\nmax_windows = 3"},
		{"window = 1024", "window = 1024\nrate = 6000"},
		{`label = "fault"`, `label = "load"`},
		{"folds = 4", "folds = 2"},
		{"folds = 4", "folds = 4\nestimates = ['flat']"},
		{"k = [1, 3]", "k = [15, 25]"},
		{"trees = 5", "trees = 6"},
		{`features = ["time"]`, `features = ["spectrum"]`},
		{"[[split]]", "[feature.time]\nkind = 'stats'\n[[split]]"},
	} {
		m := parse(t, strings.Replace(smallFleet, edit[0], edit[1], 1))
		got := figures(run(t, m, cached))
		if !reflect.DeepEqual(got, figures(run(t, m, Options{}))) || reflect.DeepEqual(got, before) {
			t.Errorf("%q: the cached run is stale, or the edit changes nothing", edit[1])
		}
	}
}

func TestShardsLeaveTheirFoldsInTheCache(t *testing.T) {
	m, o := parse(t, smallFleet), withCache(t)
	entries := func() int {
		files, _ := filepath.Glob(filepath.Join(o.Store.Cache, "work", "*", "*", "*"))
		return len(files)
	}
	s, err := Open(t.Context(), m, o)
	opened := entries()
	for _, shard := range []int{1, 3} {
		err = errors.Join(err, s.RunShard(t.Context(), shard, 3))
	}
	sharded := entries()
	run(t, m, o)
	if err != nil || sharded-opened != 9 || entries()-sharded != 5 {
		t.Errorf("error %v; two shards of three made %d fits and the gathering %d, want 9 and 5", err, sharded-opened, entries()-sharded)
	}
}

func TestAManifestIsTheSameCallsAsGo(t *testing.T) {
	fleet, err := sim.Open(sim.Bearings{Bearings: 4, Faults: []string{"inner", "outer"}, Sizes: 1, Loads: 2, Seconds: 0.5}, 3)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := task.New(fleet, task.Spec{Label: "fault", Unit: "bearing", Channels: []string{"vibration"}, Window: 1024})
	if err != nil {
		t.Fatal(err)
	}
	r, err := eval.Study{
		Seed:   3,
		Splits: []eval.Splitter{eval.Shuffle{Folds: 3}, eval.HoldOut{Folds: 4}},
		Models: []model.Learner{
			eval.Tune(model.KNN{K: 1}, model.KNN{K: 3}).On(feature.Time{}, feature.Spectrum{}),
			eval.Tune(model.Forest{Trees: 5}).On(feature.Time{}),
		},
	}.Run(work.With(t.Context(), work.Options{NoCache: true}), rows)
	want := run(t, parse(t, smallFleet), Options{})
	if err != nil || !reflect.DeepEqual(figures(r), figures(want)) || !reflect.DeepEqual(r.Cells[0].Chosen, want.Cells[0].Chosen) {
		t.Errorf("error %v, or the results differ", err)
	}
}

func TestFoldsOfSplitsWithTheirOwnRowsStayHonest(t *testing.T) {
	m := parse(t, smallFleet)
	m.Splits = []Split{{Folds: 4}, {Name: "overlapped", HoldOut: "window", Overlap: new(0.75)}, {Name: "part", Folds: 4, Where: param.Values{"load": 1}}}
	s, err := Open(t.Context(), m, Options{NoCache: true})
	if err != nil {
		t.Fatal(err)
	}
	all, err := s.Features(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	unitOf := map[float64]string{} // by a row's first feature
	for i, x := range all.X() {
		unitOf[x[0]] = all.UnitNames()[all.Row(i).Unit]
	}
	for _, p := range []*eval.Plan{s.Job.Plans[0], s.Job.Plans[2]} {
		train, tested := p.Folds[0].Train.WithFeaturesOf(all), p.Folds[0].Test.Units()
		if slices.ContainsFunc(train.X(), func(x []float64) bool { return slices.Contains(tested, unitOf[x[0]]) }) {
			t.Errorf("split %s trains on the features of a tested unit", p.Name)
		}
	}
}

func TestSweepsAndRounds(t *testing.T) {
	m := parse(t, strings.Split(smallFleet, "[[split]]")[0]+`
[[split]]
name = "draw"
hold_out = "window"
rounds = 3
sweep = { test_share = [0.25, 0.5] }
[[split]]
name = "unused"
[[model]]
kind = "knn"
features = ["psd"]
splits = ["draw"]
rounds = 2
sweep = { k = [1], psd.max_hz = [1000, 2000] }`)
	var got []string
	for _, c := range run(t, m, Options{}).Cells {
		got = append(got, fmt.Sprint(c.Split.Name, " ", c.Model.Name, " ", len(c.Folds), c.Folds[0].Test.Len()))
	}
	if want := []string{
		"draw[test_share=0.25] knn[k=1 psd.max_hz=1000] 2 20", "draw[test_share=0.25] knn[k=1 psd.max_hz=2000] 2 20",
		"draw[test_share=0.5] knn[k=1 psd.max_hz=1000] 2 40", "draw[test_share=0.5] knn[k=1 psd.max_hz=2000] 2 40",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestClaims(t *testing.T) {
	r := run(t, parse(t, smallFleet), Options{})
	value := scoreOf(t, r, "accuracy", "by-unit").Value
	const score = `score("accuracy", "by-unit", "knn")`
	for want, c := range map[string]Claim{
		"holds in simulation":           {Ours: score, AtLeast: &value, AtMost: &value},
		"fails in simulation":           {Ours: score, AtLeast: new(1.001)},
		"undecided in simulation":       {Ours: score, AtLeast: new(value + 0.001)},
		"premise not met in simulation": {Ours: score, AtLeast: new(2.0), Premise: score + " > 1"},
		"cannot be tested":              {Ours: score, Private: true},
		"undefined":                     {Ours: score + " * 0 / 0", AtMost: new(1.0)},
	} {
		if v, err := c.Judge(r); err != nil || v.String() != want || v.Leaky {
			t.Errorf("got %+v, %v; want %s", v, err, want)
		}
	}
	const same = `difference("accuracy", "by-unit", "knn", "by-unit", "knn")`
	for _, c := range []struct {
		Claim
		want eval.Outcome
	}{
		{Claim{Ours: same, AtLeast: new(0.0), AtMost: new(0.0)}, eval.Holds},
		{Claim{Ours: "0", AtLeast: new(0.1), Ceiling: "true", Premise: "true"}, eval.Undecided},
		{Claim{Ours: "0", AtLeast: new(0.1), Ceiling: "false", Low: "-1", High: "0.09"}, eval.Fails},
		{Claim{Ours: "0", AtMost: new(-0.1), Low: "-0.1"}, eval.Undecided},
		{Claim{Ours: "0", AtLeast: new(0.1), Untestable: "no such rig"}, eval.Untestable},
	} {
		if v, err := c.Judge(r); err != nil || v.Outcome != c.want {
			t.Errorf("%+v: got %s, %v", c, v, err)
		}
	}
	if v, _ := (Claim{Ours: `len(scores("accuracy", "*", "*"))`}).Judge(r); v.Value != 4 || !v.Leaky {
		t.Errorf("got %+v, want 4 scores, some leaky", v)
	}
	if v, _ := (Claim{Ours: "1 / 0", AtLeast: new(2.0)}).Judge(r); v.Outcome != eval.Undefined {
		t.Errorf("a division by zero %s", v)
	}
	for _, ours := range []string{"let a = 1..999; count(a, all(a, all(a, all(a, true))))", "let a = 1..999; len(map(a, map(a, map(a, 1))))",
		`score("accuracy", "*", "knn")`, `score("speed", "by-unit", "knn")`, `mean(scores("accuracy", "none", "*"))`} {
		if _, err := (Claim{Ours: ours}).Judge(r); err == nil {
			t.Errorf("%s gave no error", ours)
		}
	}
}

func Example() {
	m, err := Parse(`
name = "labels-that-mean-nothing"
[data]
simulator = { random_labels = true, sizes = 1, loads = 1, seconds = 2, spread = 2 }
channels = ["vibration"]
window = 2048
label = "fault"
unit = "bearing"
[[split]]
hold_out = "window"
[[split]]
hold_out = "bearing"
[[model]]
kind = "knn"
features = ["time", "spectrum", "wavelet-packet"]`)
	if err != nil {
		panic(err)
	}
	r, err := Run(context.Background(), m, Options{NoCache: true})
	if err != nil {
		panic(err)
	}
	for _, c := range r.Cells {
		score, _ := c.Scores.Of("balanced_accuracy")
		fmt.Printf("%s: leaky %v, beats chance %v\n", c.Split.Name, c.Split.Leaky, score.Low > score.Chance)
	}
	// Output:
	// by-window: leaky true, beats chance true
	// by-bearing: leaky false, beats chance false
}

func TestSweepOfWhereAndMemberAccuracy(t *testing.T) {
	m := parse(t, strings.Split(smallFleet, "[[split]]")[0]+`
[[split]]
name = "pair"
hold_out = "window"
folds = 2
sweep = { where.load = [0, 1] }
[[model]]
kind = "knn"
features = ["time"]
settings = { experts = true }`)
	r := run(t, m, Options{})
	for _, load := range []string{"0", "1"} {
		split := "pair[where.load=" + load + "]"
		cell, err := r.Cell(split, "knn")
		if err != nil {
			t.Fatal(err)
		}
		got, _ := cell.Split.Task.Column("load")
		if !slices.Equal(got, []string{load}) {
			t.Errorf("%s has the loads %v", split, got)
		}
		// Two classes have one expert, whose answers are the vote.
		vote, _ := cell.Scores.Of("accuracy")
		member, err := cell.Scores.Of("member_accuracy")
		if err != nil || math.Abs(member.Value-vote.Value) > 1e-12 {
			t.Errorf("%s: the expert scores %v and the vote %v (%v)", split, member.Value, vote.Value, err)
		}
	}
}
