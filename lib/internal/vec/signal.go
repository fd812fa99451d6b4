package vec

import (
	"math"
	"math/cmplx"
	"unsafe"
)

// lanes are four running results, of which sample i goes to number i%4.
type lanes = [4]float64

func total(l lanes) float64 { return (l[0] + l[1]) + (l[2] + l[3]) }

// Sum returns the sum of x. Unlike gonum's, its bits do not depend on where x lies in memory.
func Sum(x []float64) float64 {
	var a, b, c, d float64
	for ; len(x) >= 4; x = x[4:] {
		a, b, c, d = a+x[0], b+x[1], c+x[2], d+x[3]
	}
	for _, v := range x {
		a += v
	}
	return total(lanes{a, b, c, d})
}

// Totals are the sums of some samples, of their magnitudes, of the square roots
// of those and of their squares; and their extremes.
type Totals struct{ Sum, Sizes, Roots, Squares, Min, Max float64 }

type totalLanes struct{ sum, sizes, roots, squares, low, high lanes }

// Total returns the totals of x, which must not be empty.
func Total(x []float64) Totals {
	first := lanes{x[0], x[0], x[0], x[0]}
	t := totalLanes{low: first, high: first}
	for i, v := range x[totalWide(&t, x):] {
		i %= 4
		t.sum[i] += v
		t.sizes[i] += math.Abs(v)
		t.roots[i] += math.Sqrt(math.Abs(v))
		t.squares[i] += float64(v * v)
		t.low[i], t.high[i] = min(t.low[i], v), max(t.high[i], v)
	}
	// The vector minimum and maximum ignore NaN and the sign of zero. Adding this
	// drops the sign, and is NaN if a sample is.
	zero := 0 * total(t.sizes)
	return Totals{total(t.sum), total(t.sizes), total(t.roots), total(t.squares),
		min(t.low[0], t.low[1], t.low[2], t.low[3]) + zero, max(t.high[0], t.high[1], t.high[2], t.high[3]) + zero}
}

// Powers returns the sums of the second, third and fourth powers of x − centre.
func Powers(x []float64, centre float64) (second, third, fourth float64) {
	var sums [3]lanes
	for i, v := range x[powersWide(&sums, x, centre):] {
		d := v - centre
		square := float64(d * d)
		sums[0][i%4] += square
		sums[1][i%4] += float64(square * d)
		sums[2][i%4] += float64(square * square)
	}
	return total(sums[0]), total(sums[1]), total(sums[2])
}

// Inside returns how many of the first numbers of x lie from low to high. NaN does not.
func Inside(x []float64, low, high float64) int {
	i := insideWide(x, low, high)
	for i < len(x) && x[i] >= low && x[i] <= high {
		i++
	}
	return i
}

// LargestStep returns the first i with the largest |x[i+1] − x[i]|, and that size. If no
// step exceeds above, it returns −1 and above. The numbers must be finite.
func LargestStep(x []float64, above float64) (at int, size float64) {
	at, size = -1, above
	from, to := largestStepWide(x, above)
	for i := from; i < to; i++ {
		step := math.Abs(x[i+1] - x[i])
		if step > size {
			at, size = i, step
		}
	}
	return at, size
}

// SignedSteps adds step i of x, x[i+1] − x[i], to sum number i%16, with a sign that
// looks random but depends on i alone.
func SignedSteps(x []float64) (sums [16]float64) {
	var signs uint64
	for i := signedStepsWide(&sums, &signs, x); i+1 < len(x); i++ {
		if i%16 == 0 {
			signs = nextSigns(signs)
		}
		sums[i%16] += math.Float64frombits(math.Float64bits(x[i+1]-x[i]) ^ signs<<(i%16)&(1<<63))
	}
	return sums
}

// nextSigns steps Knuth's linear congruential generator, whose top bits are its best.
func nextSigns(state uint64) uint64 { return state*6364136223846793005 + 1442695040888963407 }

// FilterPair correlates x with the filters f and g, of one even length, at every
// other sample: a[i] = Σ f[j] x[2i+j], and b[i] likewise with g.
func FilterPair(a, b, x, f, g []float64) {
	for i := filterPairWide(a, b, x, f, g); i < len(a); i++ {
		var p, q [2]float64 // over the even and the odd taps
		for j, v := range x[2*i:][:len(f)] {
			p[j%2] += float64(f[j] * v)
			q[j%2] += float64(g[j] * v)
		}
		a[i], b[i] = p[0]+p[1], q[0]+q[1]
	}
}

// Radix4 does one pass of Stockham's Fourier transform from x into dst, whose
// length n is a multiple of 4·stride. The stride is 1, 4, 16 and so on in turn, and
// twiddles[k][j] is exp(−2πi k(j+1)/n) for k below n/4.
func Radix4(dst, x []complex128, twiddles [][3]complex128, stride int) {
	n := len(twiddles)
	x0, x1, x2, x3 := x[:n], x[n:][:n], x[2*n:][:n], x[3*n:][:n]
	for i := radix4Wide(dst, x, twiddles, stride); i < n; i++ {
		k := i &^ (stride - 1)
		w, at := &twiddles[k], 3*k+i
		sum02, sum13, diff02, diff13 := x0[i]+x2[i], x1[i]+x3[i], x0[i]-x2[i], x1[i]-x3[i]
		turned := complex(-imag(diff13), real(diff13))
		dst[at] = sum02 + sum13
		dst[at+stride] = Times(diff02-turned, w[0])
		dst[at+2*stride] = Times(sum02-sum13, w[1])
		dst[at+3*stride] = Times(diff02+turned, w[2])
	}
}

// Pairs returns the pairs of numbers in x as complex numbers, in the same memory.
func Pairs(x []float64) []complex128 {
	return unsafe.Slice((*complex128)(unsafe.Pointer(unsafe.SliceData(x))), len(x)/2)
}

// Untangle turns the Fourier transform z of the [Pairs] of n samples, with its first number
// repeated at its end, into the transform of the samples. Roots[k] is −i/2 exp(−2πik/n) for k up to n/4.
func Untangle(dst, z, roots []complex128) {
	last := len(z) - 1
	for k := untangleWide(dst, z, roots); k < len(roots); k++ {
		a, b := z[k], cmplx.Conj(z[last-k])
		even, odd := complex(float64(real(a+b)*0.5), float64(imag(a+b)*0.5)), Times(roots[k], a-b)
		dst[k], dst[last-k] = even+odd, cmplx.Conj(even-odd)
	}
}

// Times returns ab, with no product fused.
func Times(a, b complex128) complex128 {
	return complex(float64(real(a)*real(b))-float64(imag(a)*imag(b)), float64(imag(a)*real(b))+float64(real(a)*imag(b)))
}

// Magnitudes sets dst[i] to |z[i]|, with no guard against overflow.
func Magnitudes(dst []float64, z []complex128) {
	for i := magnitudesWide(dst, z); i < len(z); i++ {
		dst[i] = math.Sqrt(float64(real(z[i])*real(z[i])) + float64(imag(z[i])*imag(z[i])))
	}
}
