package eval

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
)

// A spy reads a row's number and class from its features. It notes the rows that
// it is fitted to, and answers rightly if it is good.
type spy struct {
	good bool
	seen *[]int
}

func (s spy) Fit(_ context.Context, train model.Data, _ uint64) (model.Classifier, error) {
	for _, row := range train.X {
		*s.seen = append(*s.seen, int(row[0]))
	}
	return s, nil
}

func (s spy) Predict(x [][]float64) (model.Prediction, error) {
	p := model.Prediction{Class: make([]int, len(x))}
	for i, row := range x {
		if s.good {
			p.Class[i] = int(row[1])
		}
	}
	return p, nil
}

func spySearch(s *Set, split Split, seen *[]int) Search {
	var x [][]float64
	for _, r := range s.Rows {
		x = append(x, []float64{float64(r.Number), float64(r.Class)})
	}
	return Search{Set: s, Data: s.Data(x, nil), Split: split, Grid: []model.Learner{spy{false, seen}, spy{true, seen}, spy{true, seen}}}
}

func TestSearchSeesNoTestRow(t *testing.T) {
	s, split := fleet([]int{4, 4}, 2, 100), Split{HoldOut: "size"}
	for _, f := range cut(t, split, s) {
		var seen []int
		search := spySearch(s, split, &seen)
		search.Estimates = []string{Training, Flat, Nested}
		outcome, err := search.Evaluate(t.Context(), f)
		if err != nil || !slices.Equal(distinct(seen), f.Train) {
			t.Fatalf("error %v; fitted to %s, want %s", err, lists.Ranges(distinct(seen)), lists.Ranges(f.Train))
		}
		if outcome.Best != 1 || outcome.Measures["nested_accuracy"] != 1 {
			t.Errorf("got %+v, want the first of the best points", outcome)
		}
	}
}

func TestNoInnerFold(t *testing.T) {
	s, split := fleet([]int{2, 2}, 2, 100), Split{HoldOut: "size"}
	search, fold := spySearch(s, split, new([]int)), cut(t, split, s)[0]
	if _, err := search.Evaluate(t.Context(), fold); !errors.Is(err, ErrNoInnerFold) {
		t.Errorf("got %v", err)
	}
	search.Grid = search.Grid[:1]
	if _, err := search.Evaluate(t.Context(), fold); err != nil {
		t.Errorf("one point: %v", err)
	}
}
