package experiment

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/work"
)

// twoRigs writes two folders that differ in their rates, their channels' names and their labels.
func twoRigs(t *testing.T, rest string) *Manifest {
	t.Helper()
	m := parse(t, `name = "two"
[data]
channels = ["x"]
rate = 1000
window_seconds = 0.25
label = "fault"
unit = "bearing"
[[data.source]]
name = "old"
catalog = "old/catalog.csv"
unit_prefix = "old-"
[[data.source]]
name = "new"
catalog = "new/catalog.csv"
channels = ["accel"]
label = "state"
unit = "id"
labels = { IR = "inner", N = "Healthy" }
[[split]]
hold_out = "source"
[[model]]
kind = "knn"
features = ["time"]
`+rest)
	m.Dir = t.TempDir()
	for rig, c := range map[string]struct {
		header, channel string
		labels          []string
		rate            int
	}{"old": {"fault,bearing", "x", []string{"healthy", "inner"}, 1000}, "new": {"State,ID", "accel", []string{"N", "IR"}, 2000}} {
		dir, catalog := filepath.Join(m.Dir, rig), "file,rate,"+c.header+"\n"
		if err := os.Mkdir(dir, 0o777); err != nil {
			t.Fatal(err)
		}
		for i := range 4 {
			write(t, dir, fmt.Sprint(i, ".csv"), c.channel+noise(uint64(c.rate+i), c.rate, float64(1+9*(i%2)))[1:])
			catalog += fmt.Sprintf("%d.csv,%d,%s,b%[1]d\n", i, c.rate, c.labels[i%2])
		}
		write(t, dir, "catalog.csv", catalog)
	}
	return m
}

func TestSourcesAreJoined(t *testing.T) {
	m, cached := twoRigs(t, ""), withCache(t)
	r := run(t, m, cached)
	if got := fmt.Sprint(r.Data, r.Task, r.Splits[0].Leaky, r.Inputs[0].Name); got != "old + new32 rows with 0 features, from 8 recordings of 8 units; classes: healthy, inner falsenew/0.csv" {
		t.Errorf("got %s", got)
	}
	write(t, m.Dir, "new/1.csv", "accel"+noise(7, 2000, 1)[1:])
	if got := figures(run(t, m, cached)); reflect.DeepEqual(got, figures(r)) || !reflect.DeepEqual(got, figures(run(t, m, Options{}))) {
		t.Error("after a file changed, the scores are stale")
	}
	m.Data.Sources[0].UnitPrefix = ""
	if !run(t, m, cached).Splits[0].Leaky {
		t.Error("units of one name were taken for new")
	}
	m.Data.Sources[1].Labels["OR"] = "outer"
	if _, err := Run(t.Context(), m, cached); !strings.Contains(fmt.Sprint(err), "the values are: IR, N") {
		t.Errorf("got %v", err)
	}
}

func TestTransferAndStepsAreSwept(t *testing.T) {
	m := twoRigs(t, "steps = { band = [20, 400] }\nsweep = { steps.scale = ['none', 'recording'] }")
	m.Features = map[string]param.Values{"time": {"kind": "stats", "use": []string{"std"}}}
	m.Splits[0].Transfer = []any{"old", "new"}
	var got []string
	for _, c := range run(t, m, Options{}).Cells {
		got = append(got, fmt.Sprint(c.Split.Name, " ", c.Model.Name, " ", c.Folds[0].Train.Units()[0], " ", c.Scores.Summary[0].Value == 1))
	}
	if want := []string{
		"by-source[test=new train=old] knn[steps.scale=none] old-b0 true", "by-source[test=new train=old] knn[steps.scale=recording] old-b0 false",
		"by-source[test=old train=new] knn[steps.scale=none] b0 true", "by-source[test=old train=new] knn[steps.scale=recording] b0 false",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestHealthyRowsAloneTrainADetector(t *testing.T) {
	m := parse(t, smallFleet)
	m.Data.Simulator["faults"], m.Data.Detect = []string{"healthy", "inner", "outer"}, "Healthy"
	m.Splits, m.Models = nil, []Model{{Kind: "detector", Features: []string{"time"}, Steps: param.Values{"scale": "window"}}}
	r := run(t, m, Options{})
	if f := r.Cells[0].Folds[0]; !slices.Equal(r.Task.Classes(), []string{"faulty", "healthy"}) || f.Train.ClassCounts()[0] > 0 || f.Test.MissingClass() >= 0 {
		t.Errorf("it trains on %v and tests on %v", f.Train, f.Test)
	}
	all, _ := m.Task(t.Context(), Options{})
	m.Data.Where = param.Values{"fault": "healthy"} // as most plants have it
	s, err := Open(t.Context(), m, Options{NoCache: true})
	if err != nil {
		t.Fatal(err)
	}
	saved, err := s.Train(t.Context(), "")
	if err != nil || saved.Honest.Metric != "false_alarm_rate" || saved.Steps.Scale != "window" {
		t.Fatalf("got %+v, %v", saved, err)
	}
	for newUnits, wantLeaky := range map[bool]bool{false: true, true: false} {
		scored, err := saved.Evaluate(work.With(t.Context(), work.Options{NoCache: true}), all.Catalog(), newUnits)
		if err != nil {
			t.Fatal(err)
		}
		// Its own training rows lie at no distance, unless it forgot its steps.
		if alarms, err := scored.Score("false_alarm_rate", "given", "detector"); err != nil || alarms.Value != 0 || scored.Splits[0].Leaky != wantLeaky {
			t.Errorf("got %v, %v; leaky %v", alarms, err, scored.Splits[0].Leaky)
		}
	}
}
