package neural

import (
	"math"

	"gonum.org/v1/gonum/optimize"
)

// weakWolfe is a line search that doubles and bisects the step until it meets the
// weak Wolfe conditions. Gonum's searches ask for the strong conditions, which no step
// may meet where the lowest point is a kink of ReLU, and so end training early.
type weakWolfe struct {
	loss, slope     float64 // at step 0
	step, low, high float64
	trials          int
}

const evaluate = optimize.FuncEvaluation | optimize.GradEvaluation

func (w *weakWolfe) Init(loss, slope, step float64) optimize.Operation {
	*w = weakWolfe{loss: loss, slope: slope, step: step, high: math.Inf(1)}
	return evaluate
}

func (w *weakWolfe) Iterate(loss, slope float64) (optimize.Operation, float64, error) {
	const decrease, curvature, maxTrials = 1e-4, 0.9, 50
	switch {
	case !optimize.ArmijoConditionMet(loss, w.loss, w.slope, w.step, decrease):
		w.high = w.step
	case slope < curvature*w.slope:
		w.low = w.step
	default:
		return optimize.MajorIteration, w.step, nil
	}
	w.trials++
	if w.trials == maxTrials {
		return optimize.NoOperation, w.step, optimize.ErrLinesearcherFailure
	}
	w.step = min(2*w.step, (w.low+w.high)/2)
	return evaluate, w.step, nil
}
