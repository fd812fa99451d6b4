package eval

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/task"
	"github.com/faultlab-go/faultlab/lib/work"
)

// scripted returns a task of units that are written as "CLASS ANSWERS...". Each digit of the n-th
// answers is a row, and the class that echo{n} gives it. A unit's rows are at the loads 0, 1, 2, 0...
func scripted(t *testing.T, units ...string) *task.Task {
	t.Helper()
	catalog := &dataset.Catalog{Name: "scripted", Columns: []string{"unit", "class", "load"}}
	samples := map[string][]float64{}
	for u, unit := range units {
		fields := strings.Fields(unit)
		for row := range fields[1] {
			id := fmt.Sprint(u, " ", row)
			cells := map[string]string{"unit": fmt.Sprintf("u%02d", u), "class": fields[0], "load": strconv.Itoa(row % 3)}
			catalog.Recordings = append(catalog.Recordings, dataset.Recording{ID: id, Attr: cells})
			samples[id] = []float64{float64(fields[1][row] - '0'), float64(fields[len(fields)-1][row] - '0')}
		}
	}
	catalog.Simulated, catalog.Source = true, scriptedSource(samples)
	rows, err := task.New(catalog, task.Spec{Label: "class", Unit: "unit", Channels: []string{"x"}})
	if err == nil {
		rows, err = rows.With(t.Context(), feature.Raw{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

type scriptedSource map[string][]float64

func (s scriptedSource) Load(_ context.Context, r dataset.Recording, _ []string) ([]dataset.Signal, []dataset.Input, error) {
	return []dataset.Signal{{Name: "x", Samples: s[r.ID]}}, nil, nil
}

func (scriptedSource) Digest(context.Context, string) (string, error) { return "", nil }

// echo answers with the class that one feature names.
type echo struct{ feature, classes int }

func (e echo) Fit(_ context.Context, train model.Data, _ uint64) (model.Classifier, error) {
	return echo{e.feature, len(train.Classes)}, nil
}

func (e echo) Predict(x [][]float64) (p model.Prediction, err error) {
	p.Scores = lists.Matrix(len(x), e.classes)
	for i, row := range x {
		p.Class = append(p.Class, int(row[e.feature]))
		p.Scores[i][p.Class[i]] = 1
	}
	return p, nil
}

// echoes runs a study of the models "a" and "b", which give a scripted task's first and last answers.
func echoes(t *testing.T, s Study, units ...string) *Result {
	t.Helper()
	if s.Models == nil {
		s.Models = []model.Learner{Named("a", echo{feature: 0}), Named("b", echo{feature: 1})}
	}
	r, err := s.Run(work.With(t.Context(), work.Options{NoCache: true}), scripted(t, units...))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func times(n int, units ...string) []string { return slices.Repeat(units, n) }

func summaryOf(t *testing.T, c *Cell, metric string) Summary {
	t.Helper()
	s, err := c.Scores.Of(metric)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// errorCount is a user's metric, which says nothing of its range or direction.
type errorCount struct{}

func (errorCount) Name() string           { return "errors" }
func (errorCount) Score(t *Tally) float64 { return 100 * (1 - Accuracy{}.Score(t)) }

func TestPerfectScoresHaveTheBinomialInterval(t *testing.T) {
	cost := Cost{Label: "cost", PerRow: true, Prices: []Price{{Truth: []string{"*"}, Predicted: []string{"*"}, Cost: 7}}}
	metrics := []Metric{BalancedAccuracy{}, Recall{}, FalseAlarmRate{}, cost, errorCount{}, MacroF1{}, MacroAUROC{}}
	cell := echoes(t, Study{Metrics: metrics}, times(4, "healthy 000", "inner 111")...).Cells[0]
	ofEight, ofFour := math.Pow(0.025, 1.0/8), math.Pow(0.025, 1.0/4)
	for metric, want := range map[string][2]float64{
		"balanced_accuracy": {ofEight, 1},
		"macro_auroc":       {ofFour, 1}, // each fold has one pair of units
		"recall_inner":      {ofFour, 1},
		"false_alarm_rate":  {0, 1 - ofFour},
		"cost":              {0, 7 * (1 - ofEight)},
		"errors":            {0, 100 * (1 - ofEight)},
	} {
		if s := summaryOf(t, cell, metric); !(math.Abs(s.Low-want[0])+math.Abs(s.High-want[1]) < 1e-6) {
			t.Errorf("%v, want %v", s, want)
		}
	}
	if s := summaryOf(t, cell, "macro_f1"); math.Abs(s.Low-ofEight) > 0.01 || s.Over != Pooled {
		t.Errorf("%v, %s; want it pooled, from about %v", s, s.Over, ofEight)
	}
}

func TestRoundsDoNotNarrowAnIntervalOrATest(t *testing.T) {
	units := append(times(5, "healthy 000 011", "inner 111 001"), "healthy 110 110", "inner 010 011")
	r := echoes(t, Study{Splits: []Splitter{Split{Name: "one"}, Split{Name: "many", Rounds: 10}}}, units...)
	one, many := summaryOf(t, r.Cells[0], "balanced_accuracy"), summaryOf(t, r.Cells[2], "balanced_accuracy")
	if math.Abs(one.Low-many.Low) > 1e-6 || math.Abs(one.High-many.High) > 1e-6 {
		t.Errorf("one round: %v; ten: %v", one, many)
	}
	for i, one := range r.Splits[0].Tests {
		many := r.Splits[1].Tests[i]
		if !(math.Abs(one.P-many.P) < 1e-6) || math.IsNaN(one.PT) || !math.IsNaN(many.PT) {
			t.Errorf("one round: %+v; ten: %+v", one, many)
		}
	}
}

func TestFewFoldsStillHaveTests(t *testing.T) {
	r := echoes(t, Study{Splits: []Splitter{HoldOut{Folds: 2}}}, times(6, "healthy 000 011", "inner 111 110")...)
	pair, good, guess := r.Splits[0].Tests[0], r.Splits[0].Tests[1], r.Splits[0].Tests[2]
	if !(pair.P < 0.01 && good.P < 0.001 && guess.P == 1) || pair.Units != 12 || pair.Folds != 2 {
		t.Errorf("got %+v", r.Splits[0].Tests)
	}
}

func TestChanceIsTheBestGuess(t *testing.T) {
	cost := Cost{Label: "cost", PerRow: true, Prices: []Price{
		{Truth: []string{"inner"}, Predicted: []string{"*"}, Cost: 10},
		{Truth: []string{"healthy"}, Predicted: []string{"*"}, Cost: 1},
	}}
	cell := echoes(t, Study{Metrics: append(Metrics(), cost, Recall{})}, times(3, "healthy 000", "inner 1")...).Cells[0]
	for metric, want := range map[string]float64{
		"accuracy": 0.75, "balanced_accuracy": 0.5, "macro_f1": 0.5, "macro_auroc": 0.5, "cost": 0.75,
	} {
		if got := summaryOf(t, cell, metric).Chance; !(math.Abs(got-want) < 1e-12) {
			t.Errorf("%s: chance is %v, want %v", metric, got, want)
		}
	}
	if got := summaryOf(t, cell, "recall_inner").Chance; !math.IsNaN(got) {
		t.Errorf("a recall has the chance %v", got)
	}
}

func TestASplitOfOneClassHasItsOwnHeadline(t *testing.T) {
	splits := []Splitter{
		Split{Name: "alarms", Splitter: HoldOut{Test: []string{"u00", "u02"}}},
		Split{Name: "misses", Splitter: HoldOut{Test: []string{"u01", "u03"}}},
		HoldOut{},
	}
	study := Study{Splits: splits, Metrics: []Metric{BalancedAccuracy{}}, Healthy: []string{"Fine"}}
	r := echoes(t, study, times(3, "fine 0001", "inner 1100")...)
	for i, want := range []Summary{
		{Metric: "false_alarm_rate", Value: 0.25},
		{Metric: "recall_inner", Value: 0.5},
		{Metric: "balanced_accuracy", Value: 0.625},
	} {
		p := r.Splits[i]
		got := summaryOf(t, r.Cells[2*i], p.Headline)
		if got.Metric != want.Metric || got.Value != want.Value || !(got.Low < got.High) {
			t.Errorf("split %s: %v, want %v", p.Name, got, want)
		}
		guessable := math.IsNaN(summaryOf(t, r.Cells[2*i], "balanced_accuracy").Chance) && math.IsNaN(p.Tests[1].P)
		if guessable != (i < 2) {
			t.Errorf("split %s: the test against chance is %+v", p.Name, p.Tests[1])
		}
	}
}

func TestUnknownClassesInMetricsAreRefused(t *testing.T) {
	for want, s := range map[string]Study{
		"which of the classes a, b are healthy": {Metrics: []Metric{FalseAlarmRate{}}},
		`no class "sound"`:                      {Healthy: []string{"sound"}},
		"recall_c":                              {Metrics: []Metric{Recall{"c"}}},
	} {
		s.Models = []model.Learner{echo{}}
		_, err := s.Run(t.Context(), scripted(t, times(2, "a 0", "b 1")...))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDifferenceIsPaired(t *testing.T) {
	// The units differ much, and on each of them a has one more row right than b.
	units := times(20, "healthy 0000 0001", "healthy 0111 1111", "inner 1111 1110", "inner 1000 0000")
	r := echoes(t, Study{}, units...)
	d, err := Difference("balanced_accuracy", r.Cells[0], r.Cells[1])
	a, b := summaryOf(t, r.Cells[0], "balanced_accuracy"), summaryOf(t, r.Cells[1], "balanced_accuracy")
	if err != nil || math.Abs(d.Value-0.25) > 1e-12 || !(d.Low > 0.15 && d.Low < 0.24 && d.High > 0.26) || a.Low-b.High > 0.05 {
		t.Errorf("%v minus %v is %+v, %v", a, b, d, err)
	}
	unpaired, err := Difference("balanced_accuracy", r.Cells[0], &Cell{Split: &Plan{}, Scores: r.Cells[1].Scores})
	if want := 0.25 - math.Hypot(a.Value-a.Low, b.High-b.Value); err != nil || !(math.Abs(unpaired.Low-want) < 1e-12) {
		t.Errorf("against a stored cell: %+v, %v; want it from %v", unpaired, err, want)
	}
	_, err = Difference("precision", r.Cells[0], r.Cells[1])
	if err == nil {
		t.Error("an unknown metric has a difference")
	}
}
