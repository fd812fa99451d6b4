package model

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

const (
	// Standardised features are rounded to steps of 1/ridgeSteps. Their products are then exact, and quick.
	ridgeSteps = 128
	// ridgeLargest keeps the sum of the squares in one vector within an int32.
	ridgeLargest = 90 * ridgeSteps
	// Columns of this constant give the intercept. They are so large that the penalty hardly affects it.
	ridgeConstant = 8 * ridgeSteps
	// ridgeLeftOut is the largest number of rows that are left out in turn to choose the penalty.
	ridgeLeftOut = 1024
)

// A ridgeClassifier is linear. Each class's score is fitted to 1 for its rows
// and −1 for the rest, by ridge regression on the standardised features.
type ridgeClassifier struct {
	Penalty    float64     `json:"penalty"` // on squared weights, against the summed squared error
	Weights    [][]float64 `json:"weights"` // one row per class, for the features before standardising
	Intercepts []float64   `json:"intercepts"`
}

// score writes each class's score for a row.
func (r ridgeClassifier) score(scores []float64, row []int16) {
	for class, weights := range r.Weights {
		sum := r.Intercepts[class]
		for j, v := range row {
			sum += float64(weights[j] * float64(v))
		}
		scores[class] = sum
	}
}

// ridgeRows returns rows for so many features, followed by room for the constant columns.
func ridgeRows(rows, features int) [][]int16 {
	x := make([][]int16, rows)
	for i := range x {
		x[i] = make([]int16, wholeVectors(features)+vec.Lanes16)
	}
	return x
}

// fitRidge takes the penalty with the lowest squared error when one row at a time is
// left out. The rows x come from [ridgeRows]. It overwrites them, and uses only the labels of train.
func fitRidge(ctx context.Context, x [][]int16, features int, train Data, penalties []float64, rng *rand.Rand) (
	ridgeClassifier, error,
) {
	scaler := standardise(x, features)
	targets, means := centredTargets(train.Y, len(train.Classes))
	order := rng.Perm(len(x)) // the last rows are the ones that are left out
	system := newRidgeSystem(ctx, lists.Pick(x, order), lists.Map(targets, func(t []float64) []float64 {
		return lists.Pick(t, order)
	}))

	solutions := make([][][]float64, len(penalties))
	best := lowestOf(len(penalties), func(i int) (loss float64) {
		solutions[i], loss = system.solve(ctx, penalties[i])
		return loss
	})
	if ctx.Err() != nil {
		return ridgeClassifier{}, ctx.Err()
	}
	if solutions[best] == nil {
		return ridgeClassifier{}, errors.New("the rows are too similar to each other to find the weights; raise the setting ridge")
	}

	r := ridgeClassifier{Penalty: penalties[best], Intercepts: means}
	for class, weights := range system.weights(solutions[best]) {
		r.Intercepts[class] += float64(lists.Sum(weights[features:]) * ridgeConstant)
		for j := range features {
			weights[j] *= ridgeSteps / scaler.Scale[j]
			r.Intercepts[class] -= float64(weights[j] * scaler.Mean[j])
		}
		r.Weights = append(r.Weights, weights[:features])
	}
	return r, nil
}

// lowestOf returns the i below n with the lowest loss, if the losses first fall and then rise. It is a
// Fibonacci search, which tries five of ten and suits no n but 1 and 10. Ties go to the higher i.
func lowestOf(n int, loss func(i int) float64) int {
	below, best, above := -1, n*3/8, n
	lowest := loss(best)
	for above-below > 2 {
		next := below + above - best
		l := loss(next)
		if l < lowest || l == lowest && next > best {
			best, next, lowest = next, best, l
		}
		if next < best {
			below = next
		} else {
			above = next
		}
	}
	return best
}

// standardise gives the first columns of x the mean 0 and the standard deviation ridgeSteps, and fills
// the others with ridgeConstant. It returns the means and standard deviations that they had.
func standardise(x [][]int16, features int) Scaler {
	sums, squares := make([]int64, features), make([]int64, features)
	for _, row := range x {
		for j, v := range row[:features] {
			sums[j] += int64(v)
			squares[j] += int64(v) * int64(v)
		}
	}
	n := int64(len(x))
	s, factors := Scaler{make([]float64, features), make([]float64, features)}, make([]float64, features)
	for j, sum := range sums {
		s.Mean[j] = float64(sum) / float64(n)
		s.Scale[j] = math.Sqrt(float64(max(n*squares[j]-sum*sum, 1))) / float64(n)
		factors[j] = ridgeSteps / s.Scale[j]
	}
	for _, row := range x {
		for j, v := range row[:features] {
			const shift = 1 << 20 // makes the number positive, so that the conversion rounds down
			steps := int(float64((float64(v)-s.Mean[j])*factors[j])+(shift+0.5)) - shift
			row[j] = int16(min(max(steps, -ridgeLargest), ridgeLargest))
		}
		for j := features; j < len(row); j++ {
			row[j] = ridgeConstant
		}
	}
	return s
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
