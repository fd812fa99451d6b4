package eval

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/tasktest"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/task"
	"github.com/faultlab-go/faultlab/lib/work"
)

func TestFewShot(t *testing.T) {
	s := tasktest.Fleet([]int{6, 6}, 5, 0)
	for _, f := range cut(t, Split{Splitter: HoldOut{Folds: 2}, TrainUnits: 2, TrainWindows: 15, Rounds: 2}, s) {
		if len(f.Train.Units()) != 4 || !slices.Equal(f.Train.ClassCounts(), []float64{15, 15}) || f.Test.Len() != 60 || f.Leaky() {
			t.Errorf("fold %d trains on %v", f.Number, f.Train)
		}
	}
	if _, err := Cut(s, Split{Splitter: HoldOut{Folds: 2}, TrainUnits: 4}, 1); !strings.Contains(fmt.Sprint(err), "has only 3 units") {
		t.Errorf("got %v", err)
	}
}

// A memoriser notes the target rows that it gets, and fails if it is asked about one of them.
type memoriser struct {
	targets *[]float64
	own     []float64
}

func (memoriser) Adapts() bool { return true }

func (m memoriser) Fit(_ context.Context, train model.Data, _ uint64) (model.Classifier, error) {
	m.own = lists.Column(train.Target, 0)
	*m.targets = append(*m.targets, m.own...)
	return m, nil
}

func (m memoriser) Predict(x [][]float64) (model.Prediction, error) {
	if slices.ContainsFunc(x, func(row []float64) bool { return slices.Contains(m.own, row[0]) }) {
		return model.Prediction{}, errors.New("it has seen a test row")
	}
	return spy{good: true}.Predict(x)
}

func TestAnAdapterNeverSeesItsTestRows(t *testing.T) {
	s, ctx := tasktest.Fleet([]int{4, 4}, 6, 0.5), work.With(t.Context(), work.Options{Jobs: 1})
	for want, split := range map[string]Splitter{OnOtherUnits: HoldOut{Folds: 2}, OnOtherTimes: HoldOut{Folds: 4}} {
		var targets []float64
		r, err := Compare(ctx, s, []Splitter{split}, memoriser{targets: &targets}, model.KNN{})
		if err != nil {
			t.Fatal(err)
		}
		if c := r.Cells[0]; c.Adapted != want || r.Cells[1].Adapted != "" || c.Scores.Summary[0].Value != 1 || len(targets) < s.Len()/2 {
			t.Errorf("adapted on %q with %d rows, and scores %v", c.Adapted, len(targets), c.Scores.Summary[0])
		}
		halves, _, _ := Adapting(r.Splits[0].Folds[0])
		for _, half := range halves {
			apart := task.Fold{Train: half.Target, Test: half.Test}
			if apart.Leaky() != (want == OnOtherTimes) || half.Test.Filter(half.Target.Overlaps).Len() > 0 {
				t.Errorf("on %s, the target shares units or samples with the test rows", want)
			}
		}
	}
}

func TestNoiseOnTestRowsLeavesTrainingClean(t *testing.T) {
	s, ctx := tasktest.Fleet([]int{3, 3}, 4, 0), work.With(t.Context(), work.Options{Jobs: 1})
	for on, wantClean := range map[string]bool{"test": true, "all": false} {
		var seen []float64
		r, err := Compare(ctx, s, nil, Model{Grid: []model.Learner{spy{true, &seen}}, Steps: feature.Steps{SNR: new(-60.0), NoiseOn: on}})
		if err != nil {
			t.Fatal(err)
		}
		clean := slices.Equal(lists.Distinct(seen), lists.Distinct(lists.Column(s.X(), 0)))
		if clean != wantClean || r.Cells[0].Scores.Summary[0].Value > 0.9 {
			t.Errorf("with noise on %s: clean training %v, and %v", on, clean, r.Cells[0].Scores.Summary[0])
		}
	}
}

// rowNoise is a feature that tells nothing.
type rowNoise struct{}

func (rowNoise) Names(feature.Window) []string { return []string{"noise"} }

func (rowNoise) Extract(dst []float64, w feature.Window) ([]float64, error) {
	return append(dst, w.Channels[0].Samples[0]-w.Channels[0].Samples[1]), nil
}

func TestEqualScoresDifferByExactlyZero(t *testing.T) {
	cell := func(parts ...float64) *Cell {
		score := Summary{Metric: "accuracy", Value: lists.Sum(parts)}
		return &Cell{Split: &Plan{}, Scores: Scores{Summary: []Summary{score}}}
	}
	same, err := Difference("accuracy", cell(0.3), cell(0.1, 0.2))
	if err != nil || same.Value != 0 {
		t.Errorf("got %v, %v", same.Value, err)
	}
	small, err := Difference("accuracy", cell(0.3), cell(0.3, 1e-9))
	if err != nil || small.Value >= 0 {
		t.Errorf("got %v, %v", small.Value, err)
	}
}

func TestImportanceFindsTheInformativeFeature(t *testing.T) {
	forest := Tune(model.Forest{Trees: 9}).On(rowNoise{}, feature.Stats{Use: []string{"mean"}})
	j, err := Study{Splits: []Splitter{HoldOut{}, Shuffle{}}, Models: []model.Learner{forest}}.Prepare(t.Context(), tasktest.Fleet([]int{12, 12}, 10, 0))
	if err != nil {
		t.Fatal(err)
	}
	found, err := j.Importances(t.Context(), 0, j.Plans[0])
	if err != nil || found[0].Feature != "x.mean" || math.Abs(found[0].Value-0.5) > 0.06 || found[0].Low <= 0 || math.Abs(found[1].Value) > 0.02 {
		t.Errorf("got %+v, %v", found, err)
	}
	if _, err := j.Importances(t.Context(), 0, j.Plans[1]); err == nil {
		t.Error("a leaky split was accepted")
	}
}
