package program

import (
	"cmp"
	"math"
	"slices"

	"github.com/gomlx/compute"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model/neural/internal/kernel"
)

// This file has the operations that compute.

func (r *recorder) Add(a, b value) (value, error) { return r.binary(r.Function.Add, kernel.Add, a, b) }
func (r *recorder) Sub(a, b value) (value, error) { return r.binary(r.Function.Sub, kernel.Sub, a, b) }
func (r *recorder) Mul(a, b value) (value, error) { return r.binary(r.Function.Mul, kernel.Mul, a, b) }
func (r *recorder) Div(a, b value) (value, error) { return r.binary(r.Function.Div, kernel.Div, a, b) }
func (r *recorder) Max(a, b value) (value, error) { return r.binary(r.Function.Max, kernel.Max, a, b) }

func (r *recorder) binary(inner func(a, b value) (value, error), op kernel.Op, a, b value) (value, error) {
	y, err := inner(a, b)
	return r.record(y, err, []value{a, b}, entrywise(op))
}

func (r *recorder) Neg(x value) (value, error) {
	y, err := r.Function.Neg(x)
	return r.record(y, err, []value{x, x}, entrywise(kernel.Neg))
}

func (r *recorder) Rsqrt(x value) (value, error) {
	y, err := r.Function.Rsqrt(x)
	return r.record(y, err, []value{x, x}, entrywise(kernel.Rsqrt))
}

func (r *recorder) FusedActivation(x value, config compute.ActivationConfig) (value, error) {
	y, err := r.Function.FusedActivation(x, config)
	if config.Type != compute.ActivationRelu {
		return y, err
	}
	return r.record(y, err, []value{x, x}, entrywise(kernel.ReLU))
}

func (r *recorder) FusedActivationVJP(output, x, v value, config compute.ActivationConfig) (value, error) {
	y, err := r.Function.FusedActivationVJP(output, x, v, config)
	if config.Type != compute.ActivationRelu {
		return y, err
	}
	return r.record(y, err, []value{v, output}, entrywise(kernel.Gate))
}

// entrywise defines a step that applies op to its two inputs, after broadcasting them.
func entrywise(op kernel.Op) func(*step) bool {
	return func(s *step) bool {
		n := s.size()
		for i, x := range s.inputs {
			s.inputs[i] = cmp.Or(x.repeated, x)
			if s.inputs[i].size() != s.size() {
				n = s.dims[len(s.dims)-1]
			}
		}
		rows, stride := s.size()/n, [2]int{n, n}
		s.inPlace = rows == 1 || n%16 == 0 // otherwise a row's last vector writes over the next row
		for i, x := range s.inputs {
			spread := &step{place: s.place, dims: s.dims, inputs: []*step{x}}
			if x.size() == 1 || x.size() == n && x.dims[len(x.dims)-1] == n { // one row serves for all
				spread.dims = append(slices.Repeat([]int{1}, max(len(s.dims)-1, 0)), n)
				stride[i] = 0
			}
			if spread.size() != x.size() {
				spread.broadcast(lists.Count(len(x.dims)))
				s.inputs[i] = spread
			}
		}
		s.run = func(out []float32, in [][]float32) {
			a, b := kernel.Rows{Values: in[0], Stride: stride[0]}, kernel.Rows{Values: in[1], Stride: stride[1]}
			kernel.Map(op, kernel.Rows{Values: out, Stride: n}, a, b, rows, n)
		}
		return true
	}
}

func offsets(n, stride int) []int {
	out := make([]int, n)
	for i := range out {
		out[i] = i * stride
	}
	return out
}

func (r *recorder) Exp(x value) (value, error) {
	y, err := r.Function.Exp(x)
	return r.record(y, err, []value{x}, func(s *step) bool {
		s.run = func(out []float32, in [][]float32) { kernel.Exp(out, in[0]) }
		return true
	})
}

func (r *recorder) Logistic(x value) (value, error) {
	y, err := r.Function.Logistic(x)
	return r.record(y, err, []value{x}, sigmoid(1))
}

func (r *recorder) Tanh(x value) (value, error) {
	y, err := r.Function.Tanh(x)
	return r.record(y, err, []value{x}, sigmoid(2))
}

// sigmoid defines a step that rises from 1 − height to 1, with an absolute error of about 1e-7.
func sigmoid(height float32) func(*step) bool {
	return func(s *step) bool {
		s.run = func(out []float32, in [][]float32) {
			for i, v := range in[0] {
				out[i] = -height * v
			}
			kernel.Exp(out, out)
			for i, e := range out {
				out[i] = height/(1+e) + (1 - height)
			}
		}
		return true
	}
}

func (r *recorder) Log(x value) (value, error) {
	y, err := r.Function.Log(x)
	return r.record(y, err, []value{x}, func(s *step) bool {
		s.run = func(out []float32, in [][]float32) {
			for i, v := range in[0] {
				out[i] = float32(math.Log(float64(v)))
			}
		}
		return true
	})
}

func (r *recorder) ReduceSum(x value, axes ...int) (value, error) {
	y, err := r.Function.ReduceSum(x, axes...)
	return r.record(y, err, []value{x}, reduce(kernel.Add, axes))
}

func (r *recorder) ReduceMax(x value, axes ...int) (value, error) {
	y, err := r.Function.ReduceMax(x, axes...)
	return r.record(y, err, []value{x}, reduce(kernel.Max, axes))
}

// reduce defines a step that reduces the first axes of its input, or all of them.
func reduce(op kernel.Op, axes []int) func(*step) bool {
	return func(s *step) bool {
		n := s.size()
		rows := s.inputs[0].size() / n
		s.run = func(out []float32, in [][]float32) {
			copy(out, in[0])
			total := kernel.Rows{Values: out}
			kernel.Map(op, total, total, kernel.Rows{Values: in[0][n:], Stride: n}, rows-1, n)
		}
		return slices.Equal(axes, lists.Count(len(axes)))
	}
}

// DotGeneral notes a product of two matrices, or of two stacks of matrices.
func (r *recorder) DotGeneral(
	a value, aSummed, aStacked []int, b value, bSummed, bStacked []int, config compute.DotGeneralConfig,
) (value, error) {
	y, err := r.Function.DotGeneral(a, aSummed, aStacked, b, bSummed, bStacked, config)
	return r.record(y, err, []value{a, b}, func(s *step) bool {
		left, ok := matricesOf(s.inputs[0], aSummed, aStacked)
		right, alsoOK := matricesOf(s.inputs[1], bSummed, bStacked)
		if !ok || !alsoOK {
			return false
		}
		s.multiply(left, right)
		// GoMLX transposes the product that gives a layer's gradient. Swapping the factors saves that.
		s.transposed = func(t *step) { t.multiply(right, left) }
		return true
	})
}

// matrices is a factor of a product. The sums run along its terms, and its other axis is kept.
type matrices struct {
	step                   *step
	terms, kept            int
	termStride, keptStride int
}

func matricesOf(s *step, summed, stacked []int) (m matrices, ok bool) {
	first := len(s.dims) - 2
	if first < 0 || len(summed) != 1 || !slices.Equal(stacked, lists.Count(first)) {
		return m, false
	}
	rows, columns := s.dims[first], s.dims[first+1]
	if summed[0] == first {
		return matrices{step: s, terms: rows, termStride: columns, kept: columns, keptStride: 1}, true
	}
	return matrices{step: s, terms: columns, termStride: 1, kept: rows, keptStride: columns}, true
}

func (s *step) multiply(a, b matrices) {
	var p *kernel.Product // made on the first run, as many steps never run
	s.inputs = []*step{a.step, b.step}
	s.run = func(out []float32, in [][]float32) {
		if p == nil {
			rows, terms := offsets(a.kept, a.keptStride), offsets(a.terms, a.termStride)
			p = kernel.NewProduct(rows, terms, b.kept, b.termStride, b.keptStride)
		}
		for i := range len(out) / (a.kept * b.kept) {
			p.Run(out[i*a.kept*b.kept:], in[0][i*a.kept*a.terms:], in[1][i*b.kept*b.terms:])
		}
	}
}

func lastTwoSwapped(rank int) []int { return append(lists.Count(rank-2), rank-1, rank-2) }
