package main

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/model"
)

// onView is a learner, or its classifier, that sees one of a row's views.
type onView struct {
	view    int
	learner model.Learner
	fitted  model.Classifier
}

func (o onView) narrow(x [][]float64) [][]float64 {
	narrow := make([][]float64, len(x))
	for i, row := range x {
		width := len(row) / views
		narrow[i] = row[o.view*width : (o.view+1)*width]
	}
	return narrow
}

func (o onView) Fit(ctx context.Context, train model.Data, seed uint64) (_ model.Classifier, err error) {
	train.X, train.Columns = o.narrow(train.X), train.Columns[:len(train.Columns)/views]
	o.fitted, err = o.learner.Fit(ctx, train, seed)
	return o, err
}

func (o onView) Predict(x [][]float64) (model.Prediction, error) {
	return o.fitted.Predict(o.narrow(x))
}

// centroids answers with the class whose mean row is nearest.
type centroids [][]float64

func (centroids) Fit(_ context.Context, train model.Data, _ uint64) (model.Classifier, error) {
	means, rows := make(centroids, len(train.Classes)), make([]float64, len(train.Classes))
	for class := range means {
		means[class] = make([]float64, len(train.Columns))
	}
	for _, class := range train.Y {
		rows[class]++
	}
	for i, class := range train.Y {
		floats.AddScaled(means[class], 1/rows[class], train.X[i])
	}
	return means, nil
}

func (c centroids) Predict(x [][]float64) (p model.Prediction, err error) {
	for _, row := range x {
		scores := make([]float64, len(c))
		for class, mean := range c {
			for i, value := range row {
				scores[class] -= (value - mean[i]) * (value - mean[i]) / 2
			}
		}
		best, total := slices.Max(scores), 0.0
		p.Class = append(p.Class, slices.Index(scores, best))
		for class := range scores {
			scores[class] = math.Exp(scores[class] - best)
			total += scores[class]
		}
		floats.Scale(1/total, scores)
		p.Scores = append(p.Scores, scores)
	}
	return p, nil
}
