package model

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
	"github.com/faultlab-go/faultlab/lib/work"
)

// A triangle is the lower half of a square matrix. Each row goes on past the diagonal to a multiple of
// vec.Width entries, so that it can be written in blocks; those entries mean nothing.
// Its sums have one fixed order, which gonum's BLAS does not keep from one processor to another.
type triangle [][]float64

func newTriangle(n int) triangle {
	t := make(triangle, n)
	for i := range t {
		t[i] = make([]float64, (i/vec.Width+1)*vec.Width)
	}
	return t
}

// from returns t without its first n rows and columns. It shares their memory.
func (t triangle) from(n int) triangle {
	return lists.Map(t[n:], func(row []float64) []float64 { return row[n:] })
}

// addProducts adds x xᵀ, exactly. The rows must fill whole vectors.
func (t triangle) addProducts(ctx context.Context, x [][]int16) {
	const longest = 2048 // columns of a block of rows that stay in the second-level cache
	parts := make([][]int16, len(x))
	for from := 0; from < len(x[0]); from += len(parts[0]) {
		for i, row := range x {
			parts[i] = row[from:min(from+longest, len(row))]
		}
		length := len(parts[0])
		for _, part := range parts {
			length = summable(part[:length])
		}
		for i, part := range parts {
			parts[i] = part[:length]
		}
		// The only error is that of ctx, which the caller checks.
		_ = work.Each(ctx, "", (len(x)+vec.Width-1)/vec.Width, func(block int) error {
			first := block * vec.Width
			vec.AddProducts(t.from(first), parts[first:], parts[first:min(first+vec.Width, len(x))])
			return nil
		})
	}
}

// summable returns the length of the longest start of x, in whole vectors, whose sum of squares fits in an
// int32. The dot product of two such starts then fits too.
func summable(x []int16) int {
	var sum int64
	for i, v := range x {
		sum += int64(v) * int64(v)
		if sum > math.MaxInt32 {
			return i - i%vec.Lanes16
		}
	}
	return len(x)
}

// cholesky sets t so that t tᵀ = gram + penalty·I, and reports whether that succeeded.
// It finds a panel of rows at a time.
func (t triangle) cholesky(ctx context.Context, gram triangle, penalty float64) bool {
	panel := make(vec.Panel, len(t))
	for first := 0; first < len(t); first += vec.Width {
		end := min(first+vec.Width, len(t))
		panel[:end].Fill(gram[first:end])
		t.substitute(panel[:first])
		for j := first; j < end; j++ {
			row := t[j]
			for k := range j {
				row[k] = panel[k][j-first]
			}
			var known [1]vec.Block
			panel[:j].Dots(known[:], row)
			square := gram[j][j] + penalty - known[0][j-first]
			if !(square > 0) || ctx.Err() != nil {
				return false
			}
			row[j] = math.Sqrt(square)
			for i := j - first; i < end-first; i++ {
				panel[j][i] = (panel[j][i] - known[0][i]) / row[j]
			}
		}
	}
	return true
}

// substitute replaces each point p of a panel with t⁻¹ p. It uses as many rows of t as the points have coordinates.
func (t triangle) substitute(panel vec.Panel) {
	const batch = 16 // rows that share a pass over the coordinates that are already solved
	var before [batch]vec.Block
	var within [1]vec.Block
	for first := 0; first < len(panel); first += batch {
		rows := t[first:min(first+batch, len(panel))]
		panel[:first].Dots(before[:], rows...)
		for k, row := range rows {
			panel[first:first+k].Dots(within[:], row[first:])
			block, known, inverse := &panel[first+k], &before[k], 1/row[first+k]
			for i, v := range &within[0] {
				block[i] = (block[i] - known[i] - v) * inverse
			}
		}
	}
}

// forward returns t⁻¹ b.
func (t triangle) forward(b []float64) []float64 {
	x := make([]float64, len(b))
	for i, row := range t {
		rest := b[i]
		for j, v := range x[:i] {
			rest -= float64(row[j] * v)
		}
		x[i] = rest / row[i]
	}
	return x
}

// backward returns (tᵀ)⁻¹ b.
func (t triangle) backward(b []float64) []float64 {
	x := slices.Clone(b)
	for i, row := range slices.Backward(t) {
		x[i] /= row[i]
		floats.AddScaled(x[:i], -x[i], row[:i])
	}
	return x
}
