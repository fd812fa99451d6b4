package dsp

import (
	"math"
	"math/cmplx"

	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// stockham is the plan for an even length with no prime factor above 5, where it
// is several times faster than gonum's. It takes pairs of samples as complex
// numbers, transforms those, and separates the even samples' share from the odd's.
type stockham struct {
	twiddles          [][3]complex128 // for vec.Radix4
	passes            []pass          // that follow those of radix 4
	roots             []complex128    // −i/2 exp(−2πik/n)
	from, work, coeff []complex128
}

// A pass of radix 2, 3 or 5 has radix−1 twiddles for each run of stride points.
type pass struct {
	radix, stride int
	twiddles      [][4]complex128
}

func newStockham(n int) *stockham {
	half := n / 2
	s := &stockham{
		twiddles: make([][3]complex128, n/8), roots: make([]complex128, n/4+1),
		from: make([]complex128, half+1), work: make([]complex128, half+1),
	}
	root := func(k int) complex128 { return cmplx.Rect(1, -2*math.Pi*float64(k)/float64(n)) }
	for k := range s.twiddles {
		s.twiddles[k] = [3]complex128{root(2 * k), root(4 * k), root(6 * k)}
	}
	for k := range s.roots {
		s.roots[k] = complex(imag(root(k))/2, -real(root(k))/2)
	}
	stride := 1
	for half%(4*stride) == 0 {
		stride *= 4
	}
	for _, radix := range []int{2, 3, 5} {
		for ; half%(radix*stride) == 0; stride *= radix {
			p := pass{radix, stride, make([][4]complex128, half/radix/stride)}
			for run := range p.twiddles {
				for j := range radix - 1 {
					p.twiddles[run][j] = root(2 * run * stride * (j + 1))
				}
			}
			s.passes = append(s.passes, p)
		}
	}
	return s
}

func (s *stockham) Coefficients(dst []complex128, x []float64) []complex128 {
	half := len(x) / 2
	z, next, spare := vec.Pairs(x), s.work[:half], s.from[:half] // the first pass reads x itself
	for stride := 1; half%(4*stride) == 0; stride *= 4 {
		vec.Radix4(next, z, s.twiddles, stride)
		z, next, spare = next, spare, next
	}
	for _, p := range s.passes {
		p.apply(next, z)
		z, next, spare = next, spare, next
	}
	vec.Untangle(dst, append(z, z[0]), s.roots)
	return dst
}

func (s *stockham) Sequence(dst []float64, coeff []complex128) []float64 {
	hartley(dst, coeff)
	hartley(dst, s.Coefficients(vec.Resize(&s.coeff, len(coeff)), dst))
	return dst
}

func (p pass) apply(dst, x []complex128) {
	gap := len(x) / p.radix
	for run := range p.twiddles {
		to, from, w := dst[run*p.stride*p.radix:], x[run*p.stride:], &p.twiddles[run]
		switch p.radix {
		case 2:
			radix2(to, from, w, p.stride, gap)
		case 3:
			radix3(to, from, w, p.stride, gap)
		default:
			radix5(to, from, w, p.stride, gap)
		}
	}
}

// The butterflies each take n points from every gap-th place of x on, and write them one after another.

func radix2(dst, x []complex128, w *[4]complex128, n, gap int) {
	x1, d0, d1 := x[gap:][:n], dst[:n], dst[n:][:n]
	for i, a := range x[:n] {
		d0[i], d1[i] = a+x1[i], a-x1[i]
	}
	for i := 0; i < n && w[0] != 1; i++ {
		d1[i] = vec.Times(d1[i], w[0])
	}
}

func radix3(dst, x []complex128, w *[4]complex128, n, gap int) {
	const sine = 0.86602540378443864676 // of 2π/3
	x1, x2 := x[gap:][:n], x[2*gap:][:n]
	d0, d1, d2 := dst[:n], dst[n:][:n], dst[2*n:][:n]
	for i, a := range x[:n] {
		sum := x1[i] + x2[i]
		even, odd := a-scaled(sum, 0.5), turned(scaled(x1[i]-x2[i], sine))
		d0[i], d1[i], d2[i] = a+sum, vec.Times(even-odd, w[0]), vec.Times(even+odd, w[1])
	}
}

func radix5(dst, x []complex128, w *[4]complex128, n, gap int) {
	const (
		cos1, sin1 = 0.30901699437494742410, 0.95105651629515357212  // of 2π/5
		cos2, sin2 = -0.80901699437494742410, 0.58778525229247312917 // of 4π/5
	)
	x1, x2, x3, x4 := x[gap:][:n], x[2*gap:][:n], x[3*gap:][:n], x[4*gap:][:n]
	d0, d1, d2, d3, d4 := dst[:n], dst[n:][:n], dst[2*n:][:n], dst[3*n:][:n], dst[4*n:][:n]
	for i, a := range x[:n] {
		sum1, diff1, sum2, diff2 := x1[i]+x4[i], x1[i]-x4[i], x2[i]+x3[i], x2[i]-x3[i]
		d0[i] = a + sum1 + sum2
		even, odd := a+scaled(sum1, cos1)+scaled(sum2, cos2), turned(scaled(diff1, sin1)+scaled(diff2, sin2))
		d1[i], d4[i] = vec.Times(even-odd, w[0]), vec.Times(even+odd, w[3])
		even, odd = a+scaled(sum1, cos2)+scaled(sum2, cos1), turned(scaled(diff1, sin2)-scaled(diff2, sin1))
		d2[i], d3[i] = vec.Times(even-odd, w[1]), vec.Times(even+odd, w[2])
	}
}

func scaled(z complex128, by float64) complex128 {
	return complex(float64(real(z)*by), float64(imag(z)*by))
}

// turned returns iz.
func turned(z complex128) complex128 { return complex(-imag(z), real(z)) }
