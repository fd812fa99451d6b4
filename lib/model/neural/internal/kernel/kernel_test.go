//go:build goexperiment.simd && (amd64 || arm64)

package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/faultlab-go/faultlab/lib/model/neural/internal/pin"
)

func noise(rng *rand.Rand, n int) []float32 {
	x := Make(n)
	for i := range x[:cap(x)] { // the slack must not count, whatever it holds
		x[:cap(x)][i] = float32(math.NaN())
	}
	for i := range x {
		x[i] = float32(rng.NormFloat64())
	}
	return x
}

// checkProducts holds products of random shapes and layouts to the bits of a plain loop.
func checkProducts(t *testing.T) {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	size := func() int { return []int{1, 3, 8, 16, 31, 48, 64, 65, 131}[rng.IntN(9)] }
	for range 60 {
		m, k, n := size(), size(), size()
		rows, terms := rng.Perm(2 * m)[:m], rng.Perm(3 * k)[:k]
		termStep, colStep := n, 1
		if rng.IntN(2) == 0 {
			termStep, colStep = 1, k
		}
		a, b, got := noise(rng, 2*m+3*k), noise(rng, k*n), noise(rng, m*n)
		NewProduct(rows, terms, n, termStep, colStep).Run(got, a, b)
		want := make([]float32, m*n)
		for i := range want {
			for term := range k {
				x, y := a[rows[i/n]+terms[term]], b[term*termStep+i%n*colStep]
				want[i] = float32(float64(x)*float64(y) + float64(want[i])) // the product is exact
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("the product of %d×%d and %d×%d with steps %d and %d is wrong", m, k, k, n, termStep, colStep)
		}
	}
}

func TestProduct(t *testing.T) {
	needVectors(t)
	checkProducts(t)
}

func TestExp(t *testing.T) {
	needVectors(t)
	x := Make(4001)
	for i := range x {
		x[i] = float32(i-2000) * 0.0587
	}
	x[0], x[1], x[2] = float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1))
	got := Make(len(x))
	Exp(got, x)
	if !math.IsNaN(float64(got[0])) {
		t.Errorf("exp(NaN) is %v", got[0])
	}
	for i := 1; i < len(x); i++ {
		want := float32(math.Exp(float64(x[i])))
		if got[i] != want && math.Nextafter32(got[i], want) != want {
			t.Errorf("exp(%v) is %v; want %v", x[i], got[i], want)
		}
	}
}

func TestCombineStaysInItsRow(t *testing.T) {
	needVectors(t)
	rng := rand.New(rand.NewPCG(1, 2))
	for n := 16; n <= 80; n += 16 {
		x, got := noise(rng, 3*n), Make(2*n)
		Combine(got[:n], x, []Term{{2, 4}, {0, -1}})
		want := make([]float32, 2*n)
		for i := range n {
			want[i] = 4*x[2*n+i] - x[i]
		}
		if !slices.Equal(got, want) {
			t.Errorf("with rows of %d, got %v; want %v", n, got, want)
		}
	}
}

func needVectors(t *testing.T) {
	t.Helper()
	if pin.Problem != "" {
		t.Skip(pin.Problem)
	}
}
