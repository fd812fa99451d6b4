//go:build goexperiment.simd && (amd64 || arm64)

package kernel

import (
	"simd"
	"unsafe"
)

// A span is the start of some values. Its bounds are checked once, when it is made,
// since a check for each vector would take as long as the arithmetic.
type span struct{ start unsafe.Pointer }

// spanOf returns the span of the first n values of x and the slack after them.
func spanOf(x []float32, n int) span { return span{unsafe.Pointer(&x[:n+Slack][0])} }

func (s span) from(i int) span { return span{unsafe.Add(s.start, 4*i)} }

func load(s span, i int) simd.Float32s {
	return simd.LoadFloat32s((*[16]float32)(unsafe.Add(s.start, 4*i))[:])
}

func store(s span, i int, v simd.Float32s) { v.Store((*[16]float32)(unsafe.Add(s.start, 4*i))[:]) }

// larger is written out, as processors disagree about the maximum of NaNs and signed zeros.
func larger(a, b simd.Float32s) simd.Float32s { return b.IfElse(a.Less(b), a) }

// Map applies op to each pair of entries of a and b, row by row. The rows have n columns.
// With the stride 0 for out, and out as a, it accumulates the rows of b.
func Map(op Op, out, a, b Rows, rows, n int) {
	var zero simd.Float32s
	one, w := simd.BroadcastFloat32s(1), zero.Len()
	outs := spanOf(out.Values, (rows-1)*out.Stride+n)
	as, bs := spanOf(a.Values, (rows-1)*a.Stride+n), spanOf(b.Values, (rows-1)*b.Stride+n)
	for row := range rows {
		o, a, b := outs.from(row*out.Stride), as.from(row*a.Stride), bs.from(row*b.Stride)
		switch op { // a switch inside the loops would double their time
		case Add:
			for i := 0; i < n; i += w {
				store(o, i, load(a, i).Add(load(b, i)))
			}
		case Mul:
			for i := 0; i < n; i += w {
				store(o, i, load(a, i).Mul(load(b, i)))
			}
		case Sub:
			for i := 0; i < n; i += w {
				store(o, i, load(a, i).Sub(load(b, i)))
			}
		case Div:
			for i := 0; i < n; i += w {
				store(o, i, load(a, i).Div(load(b, i)))
			}
		case Max:
			for i := 0; i < n; i += w {
				store(o, i, larger(load(a, i), load(b, i)))
			}
		case Gate:
			for i := 0; i < n; i += w {
				store(o, i, load(a, i).Masked(load(b, i).Greater(zero)))
			}
		case ReLU:
			for i := 0; i < n; i += w {
				store(o, i, larger(load(a, i), zero))
			}
		case Neg:
			for i := 0; i < n; i += w {
				store(o, i, load(a, i).Neg())
			}
		case Rsqrt:
			for i := 0; i < n; i += w {
				store(o, i, one.Div(load(a, i).Sqrt()))
			}
		case Copy:
			for i := 0; i < n; i += w {
				store(o, i, load(a, i))
			}
		}
	}
	leaveVectors()
}

// Exp sets out to the exponential of x, to within about one unit in the last place.
func Exp(out, x []float32) {
	const log2High, log2Low = 0.693359375, -2.12194440e-4
	const round = 0x1.8p23 // adding this to a small number rounds it to a whole one
	o, xs, c := spanOf(out, len(x)), spanOf(x, len(x)), simd.BroadcastFloat32s(round)
	low, high := simd.BroadcastFloat32s(-104), simd.BroadcastFloat32s(89) // these give 0 and infinity
	for i := 0; i < len(x); i += c.Len() {
		// With x = k log 2 + r, the result is 2ᵏ times Taylor's series for r.
		r := larger(load(xs, i), low)
		r = high.IfElse(r.Greater(high), r)
		k := r.MulAdd(simd.BroadcastFloat32s(1/(log2High+log2Low)), c).Sub(c)
		r = k.MulAdd(simd.BroadcastFloat32s(-log2High), r)
		r = k.MulAdd(simd.BroadcastFloat32s(-log2Low), r)
		sum := simd.BroadcastFloat32s(1.0 / 5040)
		for _, factor := range &taylor {
			sum = sum.MulAdd(r, simd.BroadcastFloat32s(factor))
		}
		// Each half of k is the exponent of a normal number.
		whole, bias := k.ConvertToInt32(), simd.BroadcastInt32s(127)
		half := whole.ShiftAllRight(1)
		sum = sum.Mul(half.Add(bias).ShiftAllLeft(23).ToBits().BitsToFloat32())
		store(o, i, sum.Mul(whole.Sub(half).Add(bias).ShiftAllLeft(23).ToBits().BitsToFloat32()))
	}
	leaveVectors()
}

var taylor = [...]float32{1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1}

// Combine sets out to the sum of some rows of x, each times its factor. A row is as long as out,
// which must be a multiple of 16. Combine writes nothing past the end of out.
func Combine(out, x []float32, terms []Term) {
	var zero simd.Float32s
	n, w := len(out), zero.Len()
	for _, t := range terms {
		spanOf(x[t.Row*n:], n)
	}
	o, xs := spanOf(out, n), spanOf(x, n)
	for i := 0; i < n; i += 4 * w {
		s0, s1, s2, s3 := zero, zero, zero, zero
		for _, t := range terms {
			row, factor := xs.from(t.Row*n+i), simd.BroadcastFloat32s(t.Factor)
			s0, s1 = load(row, 0).MulAdd(factor, s0), load(row, w).MulAdd(factor, s1)
			s2, s3 = load(row, 2*w).MulAdd(factor, s2), load(row, 3*w).MulAdd(factor, s3)
		}
		store(o, i, s0)
		if i+w < n {
			store(o, i+w, s1)
		}
		if i+2*w < n {
			store(o, i+2*w, s2)
		}
		if i+3*w < n {
			store(o, i+3*w, s3)
		}
	}
	leaveVectors()
}

// Adam takes one step of Adam. The sums first and second decay by beta1 and beta2, and gain the
// gradient and its square. Then the weights fall by rate × first / (√second + epsilon).
func Adam(weights, first, second, gradient []float32, beta1, beta2, rate, epsilon float32) {
	n := len(weights)
	ws, firsts, seconds, gs := spanOf(weights, n), spanOf(first, n), spanOf(second, n), spanOf(gradient, n)
	b1, b2 := simd.BroadcastFloat32s(beta1), simd.BroadcastFloat32s(beta2)
	fall, eps := simd.BroadcastFloat32s(-rate), simd.BroadcastFloat32s(epsilon)
	tiny := simd.BroadcastFloat32s(1e-16) // without it, a dead node's sums decay into slow subnormal numbers
	for i := 0; i < n; i += b1.Len() {
		g := load(gs, i).Add(tiny)
		m, v := load(firsts, i).MulAdd(b1, g), load(seconds, i).MulAdd(b2, g.Mul(g))
		store(firsts, i, m)
		store(seconds, i, v)
		store(ws, i, m.Div(v.Sqrt().Add(eps)).MulAdd(fall, load(ws, i)))
	}
	leaveVectors()
}
