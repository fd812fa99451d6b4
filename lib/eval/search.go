package eval

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// The estimates that can be made from a fold's training rows alone.
const (
	Training = "training" // the fitted model on the rows that it was fitted to
	Flat     = "flat"     // the inner folds at the point that they chose themselves
	Nested   = "nested"   // the inner folds, with the tuning repeated inside each
)

// A Search tunes a model over a grid.
type Search struct {
	Name      string // with a fold's seed, it seeds the learners
	Set       *Set
	Data      model.Data // a row for each of the set's
	Split     Split      // the outer rule, which the inner folds follow
	Grid      []model.Learner
	Select    Metric   // default: BalancedAccuracy
	Estimates []string // Training, Flat or Nested
}

// A Tuning is the outcome of a grid search in inner folds.
type Tuning struct {
	Best   int       // index into the grid; ties go to the first
	Scores []float64 // of each point; nil where one point left nothing to choose
}

// An Outcome is the result of one outer fold.
type Outcome struct {
	Tuning
	model.Prediction // for the test rows; its Measures include the estimates
}

// Fit tunes on rows and fits the best point to them. It sees no other row.
func (s Search) Fit(ctx context.Context, rows []int, seed uint64) (model.Classifier, Tuning, error) {
	var tuning Tuning
	if len(s.Grid) > 1 {
		var err error
		if tuning, _, err = s.tune(ctx, s.Split.Inner(s.Set, rows, seed)); err != nil {
			return nil, tuning, err
		}
	}
	classifier, err := s.Grid[tuning.Best].Fit(ctx, s.Data.Subset(rows), param.Seed(seed, "model", s.Name))
	return classifier, tuning, err
}

// Evaluate tunes and fits on the fold's training rows, then predicts its test rows.
func (s Search) Evaluate(ctx context.Context, f Fold) (Outcome, error) {
	classifier, tuning, err := s.Fit(ctx, f.Train, f.Seed)
	if err != nil {
		return Outcome{}, err
	}
	prediction, err := s.predict(classifier, f.Test)
	if err != nil {
		return Outcome{}, err
	}
	measures := map[string]float64{}
	maps.Copy(measures, prediction.Measures)
	for _, kind := range s.Estimates {
		folds, predictions, err := s.estimate(ctx, kind, f, classifier)
		if err != nil {
			return Outcome{}, fmt.Errorf("%s estimate: %w", kind, err)
		}
		for _, m := range []Metric{Accuracy, BalancedAccuracy} {
			measures[kind+"_"+m.Name] = s.Set.Value(folds, predictions, m)
		}
	}
	prediction.Measures = measures
	return Outcome{tuning, prediction}, nil
}

func (s Search) estimate(ctx context.Context, kind string, f Fold, fitted model.Classifier) ([]Fold, []model.Prediction, error) {
	if kind == Training {
		p, err := s.predict(fitted, f.Train)
		return []Fold{{Test: f.Train}}, []model.Prediction{p}, err
	}
	inner := s.Split.Inner(s.Set, f.Train, f.Seed)
	if kind == Flat {
		_, predictions, err := s.tune(ctx, inner)
		return inner, predictions, err
	}
	s.Estimates = nil
	predictions := make([]model.Prediction, len(inner))
	for n, fold := range inner {
		outcome, err := s.Evaluate(ctx, fold)
		if err != nil {
			return nil, nil, err
		}
		predictions[n] = outcome.Prediction
	}
	return inner, predictions, nil
}

// ErrNoInnerFold says that a grid cannot be tuned without seeing test rows.
var ErrNoInnerFold = errors.New("no inner fold keeps every class in training, so nothing can be tuned: give the grid one point, or add units")

// tune scores the grid on the inner folds, and returns the best point's predictions too.
func (s Search) tune(ctx context.Context, inner []Fold) (Tuning, []model.Prediction, error) {
	if len(inner) == 0 {
		return Tuning{}, nil, ErrNoInnerFold
	}
	metric := s.Select
	if metric.Name == "" {
		metric = BalancedAccuracy
	}
	byPoint := make([][]model.Prediction, len(s.Grid))
	for _, f := range inner {
		predictions, err := s.predictGrid(ctx, f)
		if err != nil {
			return Tuning{}, nil, err
		}
		for point, p := range predictions {
			if metric.of != nil {
				p.Scores = nil // only AUROC reads them
			}
			byPoint[point] = append(byPoint[point], p)
		}
	}
	t := Tuning{Scores: make([]float64, len(s.Grid))}
	for point, predictions := range byPoint {
		t.Scores[point] = s.Set.Value(inner, predictions, metric)
		gain := t.Scores[point] - t.Scores[t.Best]
		if math.IsNaN(gain) {
			return Tuning{}, nil, fmt.Errorf("%s is undefined on the inner folds, so it cannot choose", metric.Name)
		}
		if metric.cost {
			gain = -gain
		}
		if gain > 1e-12 { // a tie stays one whatever the order of a sum
			t.Best = point
		}
	}
	return t, byPoint[t.Best], nil
}

func (s Search) predictGrid(ctx context.Context, f Fold) ([]model.Prediction, error) {
	train, seed := s.Data.Subset(f.Train), param.Seed(f.Seed, "model", s.Name)
	if shared, ok := s.Grid[0].(model.GridLearner); ok {
		predictions, err := shared.PredictGrid(ctx, s.Grid, train, seed, lists.Pick(s.Data.X, f.Test))
		if err == nil && len(predictions) != len(s.Grid) {
			err = fmt.Errorf("the model answered for %d of %d grid points", len(predictions), len(s.Grid))
		}
		for _, p := range predictions {
			err = errors.Join(err, p.Check(len(f.Test), len(s.Set.Classes)))
		}
		return predictions, err
	}
	predictions := make([]model.Prediction, len(s.Grid))
	for point, learner := range s.Grid {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		classifier, err := learner.Fit(ctx, train, seed)
		if err != nil {
			return nil, err
		}
		if predictions[point], err = s.predict(classifier, f.Test); err != nil {
			return nil, err
		}
	}
	return predictions, nil
}

func (s Search) predict(c model.Classifier, rows []int) (model.Prediction, error) {
	p, err := c.Predict(lists.Pick(s.Data.X, rows))
	if err != nil {
		return p, err
	}
	return p, p.Check(len(rows), len(s.Set.Classes))
}
