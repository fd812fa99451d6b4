package exact

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// LBFGS minimises a function, with the bits of gonum's optimize.LBFGS on x86-64.
type LBFGS struct {
	// Loss returns the function's value at x, and writes its gradient.
	Loss   func(x, gradient []float64) float64
	Search optimize.Linesearcher
	Memory int // how many earlier steps shape the next one
}

// A pastStep is a change of place, and the change of the gradient that came with it.
type pastStep struct {
	moved, turned []float64
	curvature     float64 // their dot product
}

// Steps yields the starting point x and then each lower point, until it finds no more.
// The caller decides when a point is good enough. A point's slices are valid until the next is asked for.
func (l LBFGS) Steps(x []float64) iter.Seq[optimize.Location] {
	return func(yield func(optimize.Location) bool) {
		at := optimize.Location{X: slices.Clone(x), Gradient: make([]float64, len(x))}
		next := optimize.Location{X: make([]float64, len(x)), Gradient: make([]float64, len(x))}
		at.F = l.Loss(at.X, at.Gradient)
		direction := make([]float64, len(x))
		var past []pastStep
		for yield(at) {
			length := aim(direction, at.Gradient, past)
			if !l.search(&next, at, direction, length) {
				return
			}
			var step pastStep
			if len(past) == l.Memory {
				step, past = past[0], past[1:]
			} else {
				step = pastStep{moved: make([]float64, len(x)), turned: make([]float64, len(x))}
			}
			floats.SubTo(step.moved, next.X, at.X)
			floats.SubTo(step.turned, next.Gradient, at.Gradient)
			step.curvature = Dot(step.moved, step.turned)
			past = append(past, step)
			at, next = next, at
		}
	}
}

// aim sets the direction of the next step by the two-loop recursion (Nocedal and Wright 2006,
// algorithm 7.4), and returns the multiple of it to try first.
func aim(direction, gradient []float64, past []pastStep) float64 {
	floats.ScaleTo(direction, -1, gradient)
	if len(past) == 0 {
		return 1 / floats.Norm(direction, 2) //nolint:forbidigo // the 2-norm has one order of summation
	}
	weights := make([]float64, len(past))
	for i, step := range slices.Backward(past) {
		weights[i] = 1 / step.curvature * Dot(step.moved, direction)
		floats.AddScaled(direction, -weights[i], step.turned)
	}
	last := past[len(past)-1]
	floats.Scale(last.curvature/Dot(last.turned, last.turned), direction)
	for i, step := range past {
		floats.AddScaled(direction, weights[i]-1/step.curvature*Dot(step.turned, direction), step.moved)
	}
	return 1
}

// search sets next to a lower point in the given direction, and reports whether it found one.
func (l LBFGS) search(next *optimize.Location, from optimize.Location, direction []float64, length float64) bool {
	slope := Dot(from.Gradient, direction)
	if !(slope < 0 && length > 0) {
		return false
	}
	op := l.Search.Init(from.F, slope, length)
	for tried := math.NaN(); op != optimize.MajorIteration; {
		if length != tried {
			floats.AddScaledTo(next.X, from.X, length, direction)
			if slices.Equal(next.X, from.X) {
				return false
			}
			next.F = l.Loss(next.X, next.Gradient)
			slope, tried = Dot(next.Gradient, direction), length
		}
		var err error
		op, length, err = l.Search.Iterate(next.F, slope)
		if err != nil {
			return false
		}
	}
	return true
}
