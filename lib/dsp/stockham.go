package dsp

import (
	"math"
	"math/cmplx"

	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// stockham is the plan for a power of two, the usual length of a window, where it
// is several times faster than gonum's. It takes pairs of samples as complex
// numbers, transforms those, and separates the even samples' share from the odd's.
type stockham struct {
	twiddles   [][3]complex128 // for vec.Radix4
	roots      []complex128    // −i/2 exp(−2πik/n)
	from, work []complex128
}

func newStockham(n int) *stockham {
	s := &stockham{
		make([][3]complex128, n/8), make([]complex128, n/4+1),
		make([]complex128, n/2+1), make([]complex128, n/2+1),
	}
	root := func(k int) complex128 { return cmplx.Rect(1, -2*math.Pi*float64(k)/float64(n)) }
	for k := range s.twiddles {
		s.twiddles[k] = [3]complex128{root(2 * k), root(4 * k), root(6 * k)}
	}
	for k := range s.roots {
		s.roots[k] = -0.5i * root(k)
	}
	return s
}

func (s *stockham) Coefficients(dst []complex128, x []float64) []complex128 {
	half := len(x) / 2
	z, next, stride := s.from[:half], s.work[:half], 1
	for i := range z {
		z[i] = complex(x[2*i], x[2*i+1])
	}
	for ; 4*stride <= half; stride *= 4 {
		vec.Radix4(next, z, s.twiddles, stride)
		z, next = next, z
	}
	if stride < half {
		for i, b := range z[stride:] {
			z[i], z[stride+i] = z[i]+b, z[i]-b
		}
	}
	z = append(z, z[0])
	for k, root := range s.roots {
		a, b := z[k], cmplx.Conj(z[half-k])
		even, odd := complex(real(a+b)/2, imag(a+b)/2), root*(a-b)
		dst[k], dst[half-k] = even+odd, cmplx.Conj(even-odd)
	}
	return dst
}

func (s *stockham) Sequence(dst []float64, coeff []complex128) []float64 {
	hartley(dst, coeff)
	hartley(dst, s.Coefficients(make([]complex128, len(coeff)), dst))
	return dst
}
