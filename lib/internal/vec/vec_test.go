package vec

import (
	"fmt"
	"math"
	"testing"

	"github.com/faultlab-go/faultlab/lib/param"
)

// runAll runs every loop on n random items, with ties among them, and prints the results exactly.
func runAll(n int) []string {
	rng := param.Rand(1, n)
	doubles := func(n int) []float64 {
		x := make([]float64, n)
		for i := range x {
			x[i] = rng.NormFloat64()
		}
		return x
	}
	singles := func(choices ...float32) []float32 {
		x := make([]float32, n)
		for i := range x {
			x[i] = choices[rng.IntN(len(choices))]
		}
		return x
	}
	var results []string
	keep := func(values ...any) { results = append(results, fmt.Sprint(values...)) }

	keep(Total(doubles(n)), Total(append(doubles(n), math.NaN(), 1, 2, 3, 4)).Max)
	keep(Powers(doubles(n), 0.1))
	keep(Inside(doubles(n), -2, 2.5), Inside(append(doubles(n), math.NaN(), 0, 0, 0, 0, 0, 0, 0), -9, 9), SignedSteps(doubles(n)))
	a, b, taps := doubles(n), doubles(n), 2+n%11*2
	FilterPair(a, b, doubles(2*n+taps-2), doubles(taps), doubles(taps))
	keep(a, b)

	z, next, twiddles := make([]complex128, 64), make([]complex128, 64), make([][3]complex128, 16)
	for i := range z {
		z[i] = complex(rng.NormFloat64(), rng.NormFloat64())
		twiddles[i%16][i%3] = z[i]
	}
	Radix4(next, z, twiddles, 1<<(n%3*2))
	Magnitudes(a, next[:n%64])
	Untangle(z, next[:2+n%63], Pairs(doubles(2+(1+n%63)/2*2)))
	keep(next, a, z)
	levels := make([]float64, n)
	for i := range levels {
		levels[i] = float64(rng.IntN(12))
	}
	keep(LargestStep(levels, float64(n%12)))

	blocks, narrow := make([]Block, 2), make([]float32, 2*Width)
	Panels([][]float64{doubles(n), doubles(n), doubles(n)})[0].Distances(blocks, doubles(n), doubles(n))
	Narrow(narrow, blocks)
	Gaussian(narrow[:n%64], narrow, 0.3)
	keep(blocks, narrow, Within(&blocks[0], blocks[0][1]), Combine(narrow, []int{1, 0, 1}, doubles(3)))

	Panels([][]float64{doubles(3 * n), doubles(3 * n)})[0].Dots(blocks, doubles(3*n), doubles(3*n))
	terms := [4][]float32{singles(0.1, 0.7, -3), singles(0.2, 1e-8), singles(0, -0.3), singles(0.1, 0.6)}
	sums, gaps := singles(0), make([]int16, n)
	AddTo(terms[1], terms[2])
	keep(Centre(sums, terms[:1+n%4]))
	RoundGaps(gaps, terms[0], sums, 2500)
	keep(blocks, sums, gaps)
	shorts, products := make([][]int16, 12), make([][]float64, 5)
	for i := range shorts {
		for range Lanes16 * (1 + n%5) {
			shorts[i] = append(shorts[i], int16(rng.IntN(9)-4)*1000)
		}
		products[i%5] = doubles(12)
	}
	counts := make([]int32, 4+n%11)
	CountAbove(counts, shorts[3][:len(counts)-3], shorts[0], shorts[1], shorts[2])
	AddProducts(products, shorts[:1+n%5], shorts[n%12:])
	keep(counts, products)

	barred := float32(math.Inf(-1))
	best, partner := Best{Value: barred}, Best{}
	gradient, carry := singles(0, 0.1), singles(0, 1e-9)
	Descend(&best, 5, gradient, carry, singles(0, barred), singles(0.1, 0.7), singles(0.3, 1), 0.9)
	keep(Partner(&partner, 5, gradient, singles(0, barred), singles(0.2, 0.6, 1), 0.5), best, partner, gradient, carry)
	return results
}

func TestKernelsGiveThePortableBits(t *testing.T) {
	if !wide {
		t.Skip("no vector instructions")
	}
	defer func() { wide = true }()
	for n := 1; n < 150; n++ {
		wide = true
		got := runAll(n)
		wide = false
		for i, want := range runAll(n) {
			if got[i] != want {
				t.Fatalf("%d items, result %d:\n got %s\nwant %s", n, i, got[i], want)
			}
		}
	}
}

func TestGaussian(t *testing.T) {
	squares, got := make([]float32, 5000), make([]float32, 5000)
	for i := range squares {
		squares[i] = float32(i*i) / 1e5
	}
	squares[4000] = float32(math.Inf(1))
	Gaussian(got, squares, 0.7)
	for i, s := range squares {
		if want := math.Exp(-0.7 * float64(s)); !(math.Abs(float64(got[i])-want) <= 2e-7) || got[0] != 1 {
			t.Fatalf("exp(−0.7·%v) = %v, want %v", s, got[i], want)
		}
	}
}
