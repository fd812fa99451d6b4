package exact

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Solve replaces each b of targets with the x for which a x = b, by Cholesky's method. It reads and
// overwrites the lower triangle of the symmetric matrix a. It returns false if a is not
// positive definite, or is singular within rounding.
func Solve(a, targets [][]float64) bool {
	for i, row := range a {
		forward(a[:i], row)
		square := row[i] - Dot(row[:i], row[:i])
		if !(square > 1e-15*row[i]) {
			return false
		}
		row[i] = math.Sqrt(square)
	}
	for _, b := range targets {
		forward(a, b)
		for i, row := range slices.Backward(a) {
			b[i] /= row[i]
			floats.AddScaled(b[:i], -b[i], row[:i])
		}
	}
	return true
}

// forward replaces the start of b with the x for which lower x = b.
func forward(lower [][]float64, b []float64) {
	for i, row := range lower {
		b[i] = (b[i] - Dot(row[:i], b[:i])) / row[i]
	}
}
