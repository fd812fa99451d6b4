package kernel

import (
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// A Product multiplies matrices of one layout. Each output is a chain of fused
// multiply-adds, from the first term to the last.
type Product struct {
	rows, terms       []int
	m, n              int
	termStep, colStep int
	reach             int // the greatest index into a

	packedB, paddedC []float32
}

// The assembly works on whole tiles of outputs.
const tileRows, tileColumns = 8, 16

// NewProduct returns the product c = ab, where c has len(rows) rows of n columns.
// Entry (i, k) of the left matrix is a[rows[i]+terms[k]], which also describes a
// transpose, or the overlapping windows of a convolution. Entry (k, j) of the
// right matrix is b[k*termStep+j*colStep].
func NewProduct(rows, terms []int, n, termStep, colStep int) *Product {
	m := len(rows)
	padding := make([]int, roundUp(m, tileRows)-m)
	return &Product{
		rows: slices.Concat(rows, padding), terms: terms, m: m, n: n,
		termStep: termStep, colStep: colStep, reach: slices.Max(rows) + slices.Max(terms),
	}
}

// Run sets c to the product of a and b. Both b and c need [Slack].
func (p *Product) Run(c, a, b []float32) {
	m, k, n := len(p.rows), len(p.terms), roundUp(p.n, tileColumns)
	bStride := p.termStep
	if p.colStep != 1 {
		Move(vec.Resize(&p.packedB, k*n), b, []int{k, p.n}, []int{n, 1}, []int{p.termStep, p.colStep})
		b, bStride = p.packedB, n
	}
	a, b = a[:p.reach+1], b[:(k-1)*bStride+n]
	if n == p.n && m == p.m {
		p.multiply(c[:m*n], a, b, bStride, n)
		return
	}
	padded := Rows{vec.Resize(&p.paddedC, m*n+Slack), n}
	p.multiply(padded.Values, a, b, bStride, n)
	Map(Copy, Rows{c, p.n}, padded, padded, p.m, p.n)
}

// multiply works in blocks that stay in the cache. A later block of terms goes on
// from the sums of the one before, so the size of a block changes no bit.
func (p *Product) multiply(c, a, b []float32, bStride, n int) {
	const blockTerms, blockRows = 64, 64
	for k := 0; k < len(p.terms); k += blockTerms {
		terms := p.terms[k:min(k+blockTerms, len(p.terms))]
		job := panel{a: &a[0], terms: terms, bStride: bStride, cStride: n, resume: k > 0}
		for i := 0; i < len(p.rows); i += blockRows {
			job.rows = p.rows[i:min(i+blockRows, len(p.rows))]
			for j := 0; j < n; {
				job.b, job.c = &b[k*bStride+j], &c[i*n+j]
				j += job.run(n - j)
			}
		}
	}
}

// A panel is the work of one call of the assembly: a few columns of some rows of c.
type panel struct {
	c, a, b          *float32
	rows, terms      []int
	bStride, cStride int  // between rows
	resume           bool // whether the sums start from c, and not from zero
}
