package model

import (
	"fmt"

	"github.com/faultlab-go/faultlab/lib/param"
)

// gridPoints checks the arguments of PredictGrid, and returns the grid as its own type, with its defaults filled in.
func gridPoints[T interface{ Validate() error }](grid []Learner, train Data, test [][]float64) ([]T, error) {
	points := make([]T, len(grid))
	for i, learner := range grid {
		var ok bool
		points[i], ok = param.Filled(learner).(T)
		if !ok {
			return nil, fmt.Errorf("a grid of %T contains a %T", points[i], learner)
		}
		if err := points[i].Validate(); err != nil {
			return nil, err
		}
	}
	if err := train.Check(); err != nil {
		return nil, err
	}
	return points, CheckRows(test, len(train.X[0]))
}

// only returns the prediction of a grid of one point.
func only(predictions []Prediction, err error) (Prediction, error) {
	if err != nil {
		return Prediction{}, err
	}
	return predictions[0], nil
}
