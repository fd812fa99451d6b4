package exact

import (
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/optimize/functions"
)

var onReference = runtime.GOARCH == "amd64" && cpu.X86.HasFMA

// agree requires the same bits on x86-64, and nearly the same number elsewhere.
func agree(got, want float64) bool {
	return got == want || math.IsNaN(got) && math.IsNaN(want) ||
		!onReference && math.Abs(got-want) <= 1e-13*max(1, math.Abs(want))
}

func TestExp(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	inputs := []float64{0, 1, -1, 709, 710, 1e300, -1e300, -745, -746, math.Inf(1), math.Inf(-1), math.NaN()}
	for range 100_000 {
		inputs = append(inputs, rng.NormFloat64(), 1e-6*rng.NormFloat64(), 709-1460*rng.Float64())
	}
	for _, x := range inputs {
		if !agree(portableExp(x), math.Exp(x)) {
			t.Fatalf("exp(%v) = %v, want %v", x, portableExp(x), math.Exp(x))
		}
	}
}

func TestPow(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	values := []float64{0, 1, -1, 0.5, -0.5, 1.5, 2, -3, 10, math.Inf(1), math.Inf(-1), math.NaN()}
	for range 200 {
		values = append(values, 5*rng.NormFloat64())
	}
	for _, x := range values {
		for _, y := range values {
			if !agree(Pow(x, y), math.Pow(x, y)) {
				t.Fatalf("Pow(%v, %v) = %v, want %v", x, y, Pow(x, y), math.Pow(x, y))
			}
		}
	}
}

func TestDot(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	var x, y []float64
	for range 100 {
		x, y = append(x, rng.NormFloat64()), append(y, rng.NormFloat64())
		if !agree(portableDot(x[1:], y[1:]), floats.Dot(x[1:], y[1:])) {
			t.Fatalf("the dot product of %d numbers differs from gonum's", len(x)-1)
		}
	}
}

func TestNormalCDF(t *testing.T) {
	for z := -30.0; z < 9; z += 1.0 / 64 {
		want := math.Erfc(-z/math.Sqrt2) / 2
		if !(math.Abs(NormalCDF(z)-want) <= 1e-12*want) {
			t.Fatalf("NormalCDF(%v) = %v, want %v", z, NormalCDF(z), want)
		}
	}
	if NormalCDF(math.Inf(-1)) != 0 || NormalCDF(math.Inf(1)) != 1 || !math.IsNaN(NormalCDF(math.NaN())) {
		t.Error("wrong at infinity or NaN")
	}
}

func TestBetaCDF(t *testing.T) {
	sizes := []float64{0.1, 0.5, 1, 2, 3, 7.5, 40, 1000}
	for _, a := range sizes {
		for _, b := range sizes {
			for _, x := range []float64{0, 1e-9, 0.01, 0.2, 0.5, 0.75, 0.999, 1, a / (a + b)} {
				got, want := BetaCDF(a, b, x), mathext.RegIncBeta(a, b, x)
				if !(math.Abs(got-want) <= 1e-13*(100+a+b)*want+1e-300) {
					t.Errorf("BetaCDF(%v, %v, %v) = %v, want %v", a, b, x, got, want)
				}
			}
		}
	}
	if got, want := BetaCDF(1, 1e-4, 0.9999), 1-math.Pow(1e-4, 1e-4); math.Abs(got-want) > 1e-14 {
		t.Errorf("BetaCDF(1, 1e-4, 0.9999) = %v, but the closed form is %v", got, want)
	}
	if !math.IsNaN(BetaCDF(1, 2, math.NaN())) {
		t.Error("NaN must give NaN")
	}
}

func TestLBFGS(t *testing.T) {
	var f functions.ExtendedRosenbrock
	start := []float64{-1.2, 1, -1.2, 1, 0.3, -2, 0.7}
	want, err := optimize.Minimize(optimize.Problem{Func: f.Func, Grad: f.Grad}, start,
		&optimize.Settings{GradientThreshold: 1e-8}, &optimize.LBFGS{Store: 5})
	if err != nil {
		t.Fatal(err)
	}
	loss := func(x, gradient []float64) float64 {
		f.Grad(gradient, x)
		return f.Func(x)
	}
	for at := range (LBFGS{Loss: loss, Search: &optimize.Bisection{}, Memory: 5}).Steps(start) {
		if floats.Norm(at.Gradient, math.Inf(1)) >= 1e-8 {
			continue
		}
		if !floats.EqualApprox(at.X, want.X, 1e-7) || onReference && !floats.Equal(at.X, want.X) {
			t.Errorf("the minimum is at %v, want %v", at.X, want.X)
		}
		return
	}
	t.Error("the steps ended before the minimum")
}

func TestSolve(t *testing.T) {
	x := [][]float64{{8, 0, 35}}
	if !Solve([][]float64{{4}, {-1, 5}, {2, -3, 13}}, x) || !floats.EqualApprox(x[0], []float64{1, 2, 3}, 1e-14) {
		t.Errorf("the solution is %v, want 1, 2, 3", x[0])
	}
	if Solve([][]float64{{1}, {2, 4}}, nil) {
		t.Error("a singular matrix was accepted")
	}
}
