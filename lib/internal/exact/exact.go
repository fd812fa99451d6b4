// Package exact stands in for the functions of math and gonum whose last bits
// depend on the processor, because they use assembly on some processors only.
// Its results are the same everywhere, if the compiler does not fuse products
// with sums. The linter's settings list the functions that it replaces.
package exact

import (
	"math"
	"runtime"

	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/floats"
)

// Exp returns e to the power x, with the bits of math.Exp on x86-64 with FMA.
func Exp(x float64) float64 {
	if runtime.GOARCH == "amd64" && cpu.X86.HasAVX && cpu.X86.HasFMA {
		return math.Exp(x) //nolint:forbidigo // this is the definition
	}
	return portableExp(x)
}

// portableExp uses the method of Shibata (2010), as package math does on x86-64. It writes x
// as k ln 2 + 16 r, sums the Taylor series of exp(r) − 1, and doubles r four times.
func portableExp(x float64) float64 {
	const (
		ln2High = 0x1.62e42fefa3p-1
		ln2Low  = math.Ln2 - ln2High
	)
	k := math.RoundToEven(x * math.Log2E)
	switch {
	case math.IsNaN(x):
		return x
	case k > 1023:
		return math.Inf(1)
	case k < -1075:
		return 0
	}
	r := math.FMA(-k, ln2Low, math.FMA(-k, ln2High, x)) / 16
	y := 1.0 / 40320
	for _, term := range [...]float64{1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1} {
		y = math.FMA(y, r, term)
	}
	y = float64(y * r)
	for range 3 {
		y = float64(y * (y + 2))
	}
	return math.Ldexp(math.FMA(y, y+2, 1), int(k))
}

// Pow returns x to the power y, with the bits of math.Pow on x86-64 with FMA.
func Pow(x, y float64) float64 {
	whole, fraction := math.Modf(math.Abs(y))
	if fraction == 0 || math.Abs(y) == 0.5 || !(x > 0 && x < math.Inf(1) && whole < math.Inf(1)) {
		return math.Pow(x, y) //nolint:forbidigo // these cases do not call math.Exp
	}
	if fraction > 0.5 {
		whole, fraction = whole+1, fraction-1
	}
	power := Exp(fraction * math.Log(x))
	for n := int64(whole); n > 0; n /= 2 {
		if n%2 == 1 {
			power *= x
		}
		x *= x
	}
	if y < 0 {
		return 1 / power
	}
	return power
}

// Dot returns the dot product of two slices of one length, with the bits of gonum's floats.Dot on x86-64.
func Dot(x, y []float64) float64 {
	if runtime.GOARCH == "amd64" {
		return floats.Dot(x, y) //nolint:forbidigo // this is the definition
	}
	return portableDot(x, y)
}

func portableDot(x, y []float64) float64 {
	var a, b, c, d float64
	for ; len(x) >= 4; x, y = x[4:], y[4:] {
		a += float64(x[0] * y[0])
		b += float64(x[1] * y[1])
		c += float64(x[2] * y[2])
		d += float64(x[3] * y[3])
	}
	for i, v := range x {
		a += float64(v * y[i])
	}
	return (a + c) + (b + d)
}
