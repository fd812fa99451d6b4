// Package kernel holds the float32 loops that the networks spend their time in.
//
// They give the same bits with AVX2, AVX-512 and NEON, because of one rule: each
// lane of a vector computes its own output, and adds that output's terms in order.
// The width of a vector then only decides how many outputs are computed at once.
//
// The loops work on whole vectors, so they may read and write up to [Slack] values
// past the end of a slice. Those values mean nothing. [Make] leaves room for them.
package kernel

// Slack is the spare capacity that the kernels need after the end of a slice.
const Slack = 64

// Make returns n zeros, with spare capacity for the kernels.
func Make(n int) []float32 { return make([]float32, n, roundUp(n, 16)+Slack) }

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// Move copies an array of the shape dims. The strides of its axes are to in dst, and from in src.
// The last stride in dst must be 1.
func Move(dst, src []float32, dims, to, from []int) {
	switch {
	case len(dims) == 0:
		dst[0] = src[0]
	case len(dims) > 1:
		for i := range dims[0] {
			Move(dst[i*to[0]:], src[i*from[0]:], dims[1:], to[1:], from[1:])
		}
	case from[0] == 1:
		copy(dst, src[:dims[0]])
	case from[0] == 0:
		Fill(dst[:dims[0]], src[0])
	default:
		step := from[0]
		for i := range dst[:dims[0]] {
			dst[i] = src[i*step]
		}
	}
}

// Fill sets every entry of x to v.
func Fill(x []float32, v float32) {
	x[0] = v
	for done := 1; done < len(x); done *= 2 {
		copy(x[done:], x[:done])
	}
}

// An Op is a function of two values, a and b, that [Map] can apply.
type Op int

// The functions of one value ignore b. A NaN in a gives a NaN.
const (
	Add Op = iota
	Mul
	Sub
	Div
	Max
	Gate // a where b is above zero, and zero elsewhere
	ReLU
	Neg
	Rsqrt
	Copy
)

// Rows is a matrix whose rows start Stride values apart. With the stride 0, one row stands for all.
type Rows struct {
	Values []float32
	Stride int
}

// A Term is a row of a matrix, given by its index, with a factor.
type Term struct {
	Row    int
	Factor float32
}
