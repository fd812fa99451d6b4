package model

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// A ridgeSystem holds the equations of a ridge regression of targets t on rows x, in the smaller of two forms.
// The dual form has one unknown per row: (x xᵀ + penalty·I) a = t, and the weights are xᵀ a.
// The primal form has one per column: (xᵀ x + penalty·I) weights = xᵀ t.
type ridgeSystem struct {
	x            [][]int16
	targets      [][]float64 // one row per class
	dual         bool
	gram, factor triangle
	right        [][]float64 // the right-hand side for each class
}

func newRidgeSystem(ctx context.Context, x [][]int16, targets [][]float64) *ridgeSystem {
	side := min(len(x), len(x[0]))
	s := &ridgeSystem{x: x, targets: targets, dual: side == len(x), gram: newTriangle(side), factor: newTriangle(side)}
	if s.dual {
		s.gram.addProducts(ctx, x)
		s.right = targets
		return s
	}
	const batch = 1024
	columns := make([][]int16, side)
	for rows := range slices.Chunk(x, batch) {
		for j := range columns {
			column := vec.Resize(&columns[j], wholeVectors(len(rows)))
			clear(column[len(rows):])
			for i, row := range rows {
				column[i] = row[j]
			}
		}
		s.gram.addProducts(ctx, columns)
	}
	s.right = combineRows(x, targets)
	return s
}

// combineRows returns the weighted sum of the rows of x, for each list of factors.
func combineRows(x [][]int16, factors [][]float64) [][]float64 {
	sums, values := lists.Matrix(len(factors), len(x[0])), make([]float64, len(x[0]))
	for i, row := range x {
		for j, v := range row {
			values[j] = float64(v)
		}
		for class, sum := range sums {
			floats.AddScaled(sum, factors[class][i], values)
		}
	}
	return sums
}

// solve returns the unknowns for each class, and the summed squares of the leave-one-out errors
// of the last rows. If the penalty is too small for a solution, it returns nil and infinity.
func (s *ridgeSystem) solve(ctx context.Context, penalty float64) (solution [][]float64, loss float64) {
	if !s.factor.cholesky(ctx, s.gram, float64(penalty*ridgeSteps*ridgeSteps)) {
		return nil, math.Inf(1)
	}
	halfway := lists.Map(s.right, s.factor.forward)
	panel := make(vec.Panel, len(s.factor))
	for first := max(0, len(s.x)-ridgeLeftOut); first < len(s.x) && ctx.Err() == nil; first += vec.Width {
		loss += s.leaveOut(panel, halfway, first)
	}
	return lists.Map(halfway, s.factor.backward), loss
}

// leaveOut returns the summed squares of the leave-one-out errors of a panel of rows, with no further
// fit (Rifkin and Lippert 2007). With the factor l, halfway is l⁻¹ times the right-hand sides.
//
// In the dual form, a row's error is its unknown divided by its diagonal entry of (l lᵀ)⁻¹. In the
// primal form, it is its residual divided by 1 minus its leverage, which is the squared length of l⁻¹ row.
func (s *ridgeSystem) leaveOut(panel vec.Panel, halfway [][]float64, first int) (loss float64) {
	rows, skipped := s.x[first:min(first+vec.Width, len(s.x))], 0
	clear(panel)
	for i, row := range rows {
		if s.dual {
			panel[first+i][i], skipped = 1, first
			continue
		}
		for j, v := range row {
			panel[j][i] = float64(v)
		}
	}
	panel = panel[skipped:] // the zeros before that stay zeros
	s.factor.from(skipped).substitute(panel)

	var squares vec.Block
	for j := range panel {
		for i, v := range &panel[j] {
			squares[i] += float64(v * v)
		}
	}
	products := make([]vec.Block, len(halfway))
	panel.Dots(products, lists.Map(halfway, func(h []float64) []float64 { return h[skipped:] })...)
	for class, target := range s.targets {
		for i, product := range products[class][:len(rows)] {
			miss := product / squares[i]
			if !s.dual {
				miss = (target[first+i] - product) / (1 - squares[i])
			}
			loss += float64(miss * miss)
		}
	}
	return loss
}

// weights returns the weight of each column, for each class.
func (s *ridgeSystem) weights(solution [][]float64) [][]float64 {
	if s.dual {
		return combineRows(s.x, solution)
	}
	return solution
}
