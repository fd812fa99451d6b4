package dsp

import (
	"math"
	"math/cmplx"
	"slices"
	"sync"

	"gonum.org/v1/gonum/dsp/fourier"
)

// FFT returns the len(x)/2+1 Fourier coefficients of x at the frequencies
// k/len(x), unscaled, as numpy.fft.rfft does. It overwrites dst, or allocates
// where dst is too small. Any length takes O(n log n) time.
func FFT(dst []complex128, x []float64) []complex128 {
	if len(x) == 0 {
		return dst[:0]
	}
	pool := plans(len(x))
	p := pool.Get().(plan)
	defer pool.Put(p)
	return p.Coefficients(resize(dst, len(x)/2+1), x)
}

// IFFT returns the n samples whose FFT is coeff, as numpy.fft.irfft does. It
// overwrites dst, or allocates where dst is too small. It panics unless n is
// positive and coeff has n/2+1 elements.
func IFFT(dst []float64, coeff []complex128, n int) []float64 {
	if n < 1 || len(coeff) != n/2+1 {
		panic("dsp: the number of coefficients does not match the length")
	}
	pool := plans(n)
	p := pool.Get().(plan)
	defer pool.Put(p)
	dst = p.Sequence(resize(dst, n), coeff)
	for i := range dst {
		dst[i] /= float64(n)
	}
	return dst
}

// FastLen returns the smallest length of at least n that has no prime factor above 5. Such lengths transform
// fastest.
func FastLen(n int) int {
	n = max(n, 1)
	for roughPart(n, 5) > 1 {
		n++
	}
	return n
}

// roughPart returns n without its prime factors up to limit.
func roughPart(n, limit int) int {
	for p := 2; p <= limit && n > 1; p++ {
		for n%p == 0 {
			n /= p
		}
	}
	return n
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// A plan is the workspace for unscaled transforms of one length.
type plan interface {
	Coefficients(dst []complex128, x []float64) []complex128
	Sequence(dst []float64, coeff []complex128) []float64
}

// maxRadix is the largest prime factor left to gonum, whose time grows in
// proportion to it.
const maxRadix = 100

var pools sync.Map // length → *sync.Pool of plans

func plans(n int) *sync.Pool {
	pool, ok := pools.Load(n)
	if !ok {
		pool, _ = pools.LoadOrStore(n, &sync.Pool{New: func() any {
			if roughPart(n, maxRadix) > 1 {
				return newBluestein(n)
			}
			if n >= 8 && n%2 == 0 && roughPart(n, 5) == 1 {
				return newStockham(n)
			}
			return fourier.NewFFT(n)
		}})
	}
	return pool.(*sync.Pool)
}

// bluestein computes a transform of any length as a convolution with a chirp,
// at a fast length. It uses the Hartley transform H(k) = Re X(k) − Im X(k),
// which is its own inverse, to go back with the same convolution.
type bluestein struct {
	fft          *fourier.CmplxFFT
	chirp        []complex128 // exp(−iπk²/n)
	kernel, work []complex128
}

func newBluestein(n int) *bluestein {
	m := FastLen(n + n/2) // only the lags from 1−n to n/2 are needed
	b := &bluestein{fourier.NewCmplxFFT(m), make([]complex128, n), make([]complex128, m), make([]complex128, m)}
	for k := range n {
		b.chirp[k] = cmplx.Rect(1, -math.Pi*float64(int64(k)*int64(k)%int64(2*n))/float64(n))
		tap := cmplx.Conj(b.chirp[k]) / complex(float64(m), 0)
		b.kernel[(m-k)%m] = tap
		if k <= n/2 {
			b.kernel[k] = tap
		}
	}
	b.fft.Coefficients(b.kernel, b.kernel)
	return b
}

// transform returns the coefficients of x in the workspace.
func (b *bluestein) transform(x []float64) []complex128 {
	clear(b.work[len(x):])
	for k, v := range x {
		b.work[k] = complex(v, 0) * b.chirp[k]
	}
	b.fft.Coefficients(b.work, b.work)
	for k, tap := range b.kernel {
		b.work[k] *= tap
	}
	coeff := b.fft.Sequence(b.work, b.work)[:len(x)/2+1]
	for k := range coeff {
		coeff[k] *= b.chirp[k]
	}
	return coeff
}

func (b *bluestein) Coefficients(dst []complex128, x []float64) []complex128 {
	copy(dst, b.transform(x))
	return dst
}

func (b *bluestein) Sequence(dst []float64, coeff []complex128) []float64 {
	hartley(dst, coeff)
	hartley(dst, b.transform(dst))
	return dst
}

// hartley fills dst with the Hartley transform that goes with coeff.
func hartley(dst []float64, coeff []complex128) {
	for k, c := range coeff {
		if k == 0 || 2*k == len(dst) {
			dst[k] = real(c)
			continue
		}
		dst[k], dst[len(dst)-k] = real(c)-imag(c), real(c)+imag(c)
	}
}
