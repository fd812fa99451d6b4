package eval

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// An Estimate is a score from a fold's training rows alone. It is reported beside
// the metrics, as "flat_accuracy", "flat_balanced_accuracy" and so on.
type Estimate string

// The estimates.
const (
	Training Estimate = "training" // the score of the fitted model on its own training rows
	Flat     Estimate = "flat"     // the best validation score in the inner folds
	Nested   Estimate = "nested"   // the score in the inner folds, with the tuning repeated inside each
)

var estimates = []Estimate{Training, Flat, Nested}

// A Tuning is the outcome of a grid search in inner folds.
type Tuning struct {
	Best   int       // index into the grid
	Scores []float64 // of each point; nil where there was one point, or no inner fold
}

// Train tunes the model in inner folds that follow a splitter, and fits the best point to all of t.
func (m Model) Train(ctx context.Context, t *task.Task, s Splitter, seed uint64) (model.Classifier, Tuning, error) {
	m, err := m.complete()
	if features, _ := m.extractors(t, seed); err == nil && features != nil {
		t, err = t.With(ctx, features...)
	}
	if err != nil {
		return nil, Tuning{}, err
	}
	if t.Err() != nil {
		return nil, Tuning{}, t.Err()
	}
	return search{m, s}.fit(ctx, healthyPart(t), seed)
}

// A search tunes a model in the inner folds of a splitter.
type search struct {
	Model
	outer Splitter
}

// An outcome is the result of one outer fold.
type outcome struct {
	Tuning     Tuning
	Prediction model.Prediction // for the test rows; its Measures include the estimates
}

// choose tunes the grid in inner folds of train. It sees no other row.
func (s search) choose(ctx context.Context, train *task.Task, seed uint64) (tuning Tuning, err error) {
	if len(s.Grid) == 1 {
		return tuning, nil
	}
	inner, err := InnerFolds(train, s.outer, seed)
	switch {
	case err == nil:
		tuning, _, err = s.tune(ctx, inner)
	case byDefault(asSplit(s.outer).Splitter, train):
		err = nil // one unit of each class trains, so nothing speaks against the first point
	}
	return tuning, err
}

// fit tunes on train and fits the best point to it.
func (s search) fit(ctx context.Context, train *task.Task, seed uint64) (model.Classifier, Tuning, error) {
	tuning, err := s.choose(ctx, train, seed)
	if err != nil {
		return nil, tuning, err
	}
	classifier, err := s.Grid[tuning.Best].Fit(ctx, train.Data(), s.seed(seed))
	return classifier, tuning, err
}

func (s search) seed(fold uint64) uint64 { return param.Seed(fold, "model", s.Point().Name) }

// evaluate tunes and fits on the fold's training rows, then predicts its test rows.
func (s search) evaluate(ctx context.Context, f task.Fold, estimates []Estimate) (outcome, error) {
	tuning, err := s.choose(ctx, f.Train, f.Seed)
	if err != nil {
		return outcome{}, err
	}
	classifier, prediction, err := fitAndPredict(ctx, s.Grid[tuning.Best], f, s.seed(f.Seed))
	if err != nil {
		return outcome{}, err
	}
	measures := map[string]float64{}
	maps.Copy(measures, prediction.Measures)
	if len(prediction.Members) > 0 {
		accuracy, ok := prediction.MemberAccuracy(f.Test.Data().Y)
		if ok {
			measures["member_accuracy"] = accuracy
		}
	}
	for _, kind := range estimates {
		folds, predictions, err := s.estimate(ctx, kind, f, classifier)
		if err != nil {
			return outcome{}, fmt.Errorf("%s estimate: %w", kind, err)
		}
		for _, m := range []Metric{Accuracy{}, BalancedAccuracy{}} {
			measures[string(kind)+"_"+m.Name()] = value(folds, predictions, m)
		}
	}
	prediction.Measures = measures
	return outcome{tuning, prediction}, nil
}

func (s search) estimate(ctx context.Context, kind Estimate, f task.Fold, fitted model.Classifier) ([]task.Fold, []model.Prediction, error) {
	if kind == Training {
		p, err := predict(fitted, f.Train)
		return []task.Fold{{Test: f.Train}}, []model.Prediction{p}, err
	}
	inner, err := InnerFolds(f.Train, s.outer, f.Seed)
	if err != nil {
		return nil, nil, err
	}
	if kind == Flat {
		_, predictions, err := s.tune(ctx, inner)
		return inner, predictions, err
	}
	predictions := make([]model.Prediction, len(inner))
	for n, fold := range inner {
		outcome, err := s.evaluate(ctx, fold, nil)
		if err != nil {
			return nil, nil, err
		}
		predictions[n] = outcome.Prediction
	}
	return inner, predictions, nil
}

// tune scores the grid on the inner folds, and returns the best point's predictions too.
func (s search) tune(ctx context.Context, inner []task.Fold) (Tuning, []model.Prediction, error) {
	keepScores := readsScores(s.Select, inner[0].Train)
	byPoint := make([][]model.Prediction, len(s.Grid))
	for _, f := range inner {
		predictions, err := s.predictGrid(ctx, f)
		if err != nil {
			return Tuning{}, nil, err
		}
		for point, p := range predictions {
			if !keepScores {
				p.Scores = nil
			}
			byPoint[point] = append(byPoint[point], p)
		}
	}
	t := Tuning{Scores: make([]float64, len(s.Grid))}
	for point, predictions := range byPoint {
		t.Scores[point] = value(inner, predictions, s.Select)
		gain := t.Scores[point] - t.Scores[t.Best]
		if math.IsNaN(gain) {
			return Tuning{}, nil, fmt.Errorf("%s is undefined on the inner folds, so it cannot be used to choose "+
				"the settings", s.Select.Name())
		}
		if _, ok := s.Select.(Loss); ok {
			gain = -gain
		}
		if gain > 1e-12 { // a tie stays one whatever the order of a sum
			t.Best = point
		}
	}
	return t, byPoint[t.Best], nil
}

func (s search) predictGrid(ctx context.Context, f task.Fold) ([]model.Prediction, error) {
	seed := s.seed(f.Seed)
	if shared, ok := s.Grid[0].(model.GridLearner); ok && len(lists.Keys(s.Grid, typeOf)) == 1 {
		predictions, err := shared.PredictGrid(ctx, s.Grid, f.Train.Data(), seed, f.Test.X())
		if err == nil && len(predictions) != len(s.Grid) {
			err = fmt.Errorf("the model returned predictions for %d of %d grid points", len(predictions), len(s.Grid))
		}
		for _, p := range predictions {
			err = errors.Join(err, p.Check(f.Test.Len(), len(f.Test.Classes())))
		}
		return predictions, err
	}
	predictions := make([]model.Prediction, len(s.Grid))
	for point, learner := range s.Grid {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		_, p, err := fitAndPredict(ctx, learner, f, seed)
		if err != nil {
			return nil, err
		}
		predictions[point] = p
	}
	return predictions, nil
}

func typeOf(l model.Learner) reflect.Type { return reflect.TypeOf(l) }

func predict(c model.Classifier, rows *task.Task) (model.Prediction, error) {
	p, err := c.Predict(rows.X())
	if err != nil {
		return p, err
	}
	return p, p.Check(rows.Len(), len(rows.Classes()))
}
