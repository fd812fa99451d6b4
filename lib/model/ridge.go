package model

import (
	"context"
	"errors"
	"math"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// A ridgeClassifier is linear in standardised features. Each class's score is
// fitted by ridge regression to 1 for its rows and −1 for the rest.
type ridgeClassifier struct {
	Scaler     Scaler      `json:"scaler"`
	Penalty    float64     `json:"penalty"` // on squared weights, against the summed squared error
	Weights    [][]float64 `json:"weights"` // one row per class
	Intercepts []float64   `json:"intercepts"`
}

// fitRidge takes the penalty with the lowest squared error when one row at a time
// is left out. It solves for one number per row, which suits data with more
// columns than rows. It standardises x in place.
func fitRidge(ctx context.Context, x [][]float64, y []int, classes int, penalties []float64) (ridgeClassifier, error) {
	targets, means := centredTargets(y, classes)
	r := ridgeClassifier{Scaler: FitScaler(x), Intercepts: means, Weights: lists.Matrix(classes, len(x[0]))}
	for _, row := range x {
		r.Scaler.Append(row[:0], row)
	}

	gram, factor := gramOf(ctx, x), triangle(len(x))
	var best [][]float64
	var lowest float64
	for _, penalty := range penalties {
		if !cholesky(ctx, factor, gram, penalty) {
			continue
		}
		duals, loss := solveRidge(ctx, factor, targets, penalty)
		if best == nil || loss < lowest {
			best, lowest, r.Penalty = duals, loss, penalty
		}
	}
	if ctx.Err() != nil {
		return r, ctx.Err()
	}
	if best == nil {
		return r, errors.New("the rows are too much alike to solve for the weights: raise ridge")
	}
	for i, row := range x {
		for class, weights := range r.Weights {
			dual := best[class][i]
			for j, v := range row {
				weights[j] += float64(dual * v)
			}
		}
	}
	return r, nil
}

// centredTargets returns, for each class, 1 for its rows and −1 for the rest, minus the mean of these.
func centredTargets(y []int, classes int) (targets [][]float64, means []float64) {
	targets = lists.Matrix(classes, len(y))
	for class, target := range targets {
		for i := range target {
			target[i] = -1
			if y[i] == class {
				target[i] = 1
			}
		}
		mean := lists.Sum(target) / float64(len(y))
		for i := range target {
			target[i] -= mean
		}
		means = append(means, mean)
	}
	return targets, means
}

// score writes each class's score for a row, which it standardises in place.
func (r ridgeClassifier) score(scores, row []float64) {
	r.Scaler.Append(row[:0], row)
	for class, weights := range r.Weights {
		scores[class] = r.Intercepts[class] + dot(weights, row)
	}
}

func dot(a, b []float64) (sum float64) {
	for j, v := range a {
		sum += float64(v * b[j])
	}
	return sum
}

// triangle returns the lower triangle of a matrix of zeros: row i has i+1 entries.
func triangle(n int) [][]float64 {
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = make([]float64, i+1)
	}
	return rows
}

// gramOf returns the lower triangle of x xᵀ + 1. As x is centred, x xᵀ is singular
// along the constant vector. Adding 1 mends that, and changes no solution for centred targets.
func gramOf(ctx context.Context, x [][]float64) [][]float64 {
	gram, panel, sums := triangle(len(x)), make(vec.Panel, len(x[0])), make([]vec.Block, len(x))
	for start := 0; start < len(x) && ctx.Err() == nil; start += vec.Width {
		panel.Fill(x[start:])
		panel.Dots(sums, x[start:]...)
		for i, row := range gram[start:] {
			for j := start; j < min(start+vec.Width, len(row)); j++ {
				row[j] = sums[i][j-start] + 1
			}
		}
	}
	return gram
}

// cholesky sets the triangle l so that l lᵀ = gram + penalty·I, and reports whether
// that succeeded. It finds a panel of rows at a time.
func cholesky(ctx context.Context, l, gram [][]float64, penalty float64) bool {
	panel := make(vec.Panel, len(l))
	for start := 0; start < len(l); start += vec.Width {
		end := min(start+vec.Width, len(l))
		clear(panel)
		for i, row := range gram[start:end] {
			for j, v := range row {
				panel[j][i] = v
			}
		}
		for j := range start {
			substitute(panel, l[j])
		}
		for j := start; j < end; j++ {
			for k := range j {
				l[j][k] = panel[k][j-start]
			}
			square := gram[j][j] + penalty - dot(l[j][:j], l[j])
			if !(square > 0) || ctx.Err() != nil {
				return false
			}
			l[j][j] = math.Sqrt(square)
			substitute(panel, l[j])
		}
	}
	return true
}

// substitute is one step of forward substitution, for all the right-hand sides in
// panel: it solves for the unknown at which the given row of a triangle ends.
func substitute(panel vec.Panel, row []float64) {
	j := len(row) - 1
	var known [1]vec.Block
	panel[:j].Dots(known[:], row)
	for i, v := range &known[0] {
		panel[j][i] = (panel[j][i] - v) / row[j]
	}
}

// solveRidge returns (l lᵀ)⁻¹ times each of targets, and the summed squares of the
// leave-one-out errors. The error of a row is its solution divided by its diagonal
// entry of that inverse (Rifkin and Lippert 2007), minus the part that is the intercept's.
func solveRidge(ctx context.Context, l, targets [][]float64, penalty float64) (duals [][]float64, loss float64) {
	n := len(l)
	halfway, duals := lists.Matrix(len(targets), n), lists.Matrix(len(targets), n)
	for class, z := range halfway {
		for i, row := range l {
			z[i] = (targets[class][i] - dot(row[:i], z)) / row[i]
		}
	}
	intercept := 1 / (float64(n) * (float64(n) + penalty))
	buffer, sums := make(vec.Panel, n), make([]vec.Block, len(targets))
	for start := 0; start < n && ctx.Err() == nil; start += vec.Width {
		// The panel becomes these columns of l⁻¹, without the zeros above them.
		panel, width := buffer[start:], min(vec.Width, n-start)
		clear(panel)
		for i := range width {
			panel[i][i] = 1
		}
		var diagonal vec.Block
		for j, row := range l[start:] {
			substitute(panel, row[start:])
			for i, v := range &panel[j] {
				diagonal[i] += float64(v * v)
			}
		}
		panel.Dots(sums, lists.Map(halfway, func(z []float64) []float64 { return z[start:] })...)
		for class := range duals {
			for i, dual := range sums[class][:width] {
				duals[class][start+i] = dual
				miss := dual / (diagonal[i] - intercept)
				loss += float64(miss * miss)
			}
		}
	}
	return duals, loss
}
