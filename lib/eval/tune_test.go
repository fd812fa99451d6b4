package eval

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/tasktest"
	"github.com/faultlab-go/faultlab/lib/model"
)

// A spy knows a row, and its class, by its feature. It notes the rows that
// it is fitted to, and answers rightly if it is good.
type spy struct {
	good bool
	seen *[]float64
}

func (s spy) Fit(_ context.Context, train model.Data, _ uint64) (model.Classifier, error) {
	for _, row := range train.X {
		*s.seen = append(*s.seen, row[0])
	}
	return s, nil
}

func (s spy) Predict(x [][]float64) (model.Prediction, error) {
	p := model.Prediction{Class: make([]int, len(x))}
	for i, row := range x {
		if s.good {
			p.Class[i] = min(1, max(0, int(math.Round(row[0]/100))))
		}
	}
	return p, nil
}

func spies(seen *[]float64) search {
	m, _ := Tune(spy{false, seen}, spy{true, seen}, spy{true, seen}).complete()
	return search{m, HoldOut{Column: "size"}}
}

func TestTuningSeesNoTestRow(t *testing.T) {
	for _, f := range cut(t, HoldOut{Column: "size"}, tasktest.Fleet([]int{4, 4}, 2, 0)) {
		var seen []float64
		o, err := spies(&seen).evaluate(t.Context(), f, estimates)
		if err != nil || !slices.Equal(lists.Distinct(seen), lists.Distinct(lists.Column(f.Train.X(), 0))) {
			t.Fatalf("error %v, or it was not fitted to the training rows alone", err)
		}
		if o.Tuning.Best != 1 || o.Prediction.Measures["nested_accuracy"] != 1 {
			t.Errorf("got %+v, want the first of the best points", o)
		}
	}
}

func TestNoInnerFold(t *testing.T) {
	s, fold := spies(new([]float64)), cut(t, HoldOut{Column: "size"}, tasktest.Fleet([]int{2, 2}, 2, 0))[0]
	if _, err := s.evaluate(t.Context(), fold, nil); !errors.Is(err, ErrNoInnerFold) {
		t.Errorf("got %v", err)
	}
	s.Grid = s.Grid[:1]
	if _, err := s.evaluate(t.Context(), fold, nil); err != nil {
		t.Errorf("one point: %v", err)
	}
}
