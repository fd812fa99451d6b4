package dsp

import (
	"encoding/json"
	"math"
	"math/cmplx"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/param"
)

const tol = 1e-10

type reference struct {
	X, Hann, PeriodicHann, Envelope []float64
	Resampled                       []struct {
		From, To float64
		Y        []float64
	}
}

func scipy(t *testing.T) (ref reference) {
	t.Helper()
	text, err := os.ReadFile("testdata/reference.json")
	if err == nil {
		err = json.Unmarshal(text, &ref)
	}
	if err != nil {
		t.Fatal(err)
	}
	return ref
}

func noise(n int) []float64 {
	rng := param.Rand(1, n)
	x := make([]float64, n)
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	return x
}

func TestFFTMatchesTheDefinition(t *testing.T) {
	for _, n := range []int{1, 2, 3, 8, 10, 12, 15, 16, 18, 24, 50, 60, 96, 480, 1000, 128, 256, 97, 101, 202, 303, 360, 404, 509} {
		x := noise(n)
		coeff := FFT(nil, x)
		for k := range n/2 + 1 {
			var want complex128
			for i, v := range x {
				want += cmplx.Rect(v, -2*math.Pi*float64(i*k%n)/float64(n))
			}
			if cmplx.Abs(coeff[k]-want) > tol {
				t.Fatalf("n=%d: coefficient %d is %v, want %v", n, k, coeff[k], want)
			}
		}
		if back := IFFT(nil, coeff, n); !floats.EqualApprox(back, x, tol) {
			t.Errorf("n=%d: IFFT does not undo FFT", n)
		}
	}
}

func TestFFTIsTheSameOnEveryGoroutine(t *testing.T) {
	for _, n := range []int{1000, 1009} {
		x := noise(n)
		want := FFT(nil, x)
		var wg sync.WaitGroup
		for range 8 {
			wg.Go(func() {
				for range 20 {
					if !slices.Equal(FFT(nil, x), want) {
						t.Errorf("n=%d: a reused plan gave other bits", n)
					}
				}
			})
		}
		wg.Wait()
	}
}

func TestWindowsMatchSciPy(t *testing.T) {
	ref := scipy(t)
	if !floats.EqualApprox(Hann(6), ref.Hann, tol) || !floats.EqualApprox(PeriodicHann(6), ref.PeriodicHann, tol) {
		t.Errorf("got %v and %v", Hann(6), PeriodicHann(6))
	}
}

func TestResampleMatchesSciPy(t *testing.T) {
	ref := scipy(t)
	for _, c := range ref.Resampled {
		y, err := Resample(ref.X, c.From, c.To)
		if err != nil || !floats.EqualApprox(y, c.Y, tol) {
			t.Errorf("%g to %g Hz: got %v, %v; want %v", c.From, c.To, y, err, c.Y)
		}
	}
}

func TestResampleKeepsTheBandAndStopsAliases(t *testing.T) {
	const from, to = 51200.37, 12000
	x := make([]float64, 5000)
	for i := range x {
		x[i] = math.Sin(2*math.Pi*1000*float64(i)/from) + math.Sin(2*math.Pi*9000*float64(i)/from)
	}
	y, err := Resample(x, from, to)
	if err != nil {
		t.Fatal(err)
	}
	for i := 20; i < len(y)-20; i++ {
		if want := math.Sin(2 * math.Pi * 1000 * float64(i) / to); math.Abs(y[i]-want) > 0.01 {
			t.Fatalf("sample %d is %g, want %g", i, y[i], want)
		}
	}
}

func TestResampleAnyLength(t *testing.T) {
	for n := range 12 {
		for _, to := range []float64{1, 7, 300, 999, 1000, 1500, 13000} {
			y, err := Resample(noise(n), 1000, to)
			if want := int(math.Ceil(float64(n) * to / 1000)); err != nil || len(y) != want {
				t.Errorf("%d samples to %g Hz: got %d, %v; want %d", n, to, len(y), err, want)
			}
		}
	}
}

func TestResampleRefusesBadRates(t *testing.T) {
	for _, rates := range [][2]float64{{0, 1}, {1, 0}, {-1, -2}, {math.NaN(), 1}, {math.Inf(1), math.Inf(1)}, {1, 1e4}} {
		if _, err := Resample(noise(4), rates[0], rates[1]); err == nil {
			t.Errorf("no error for %v", rates)
		}
	}
}

func BenchmarkFFT(b *testing.B) {
	for _, n := range []int{2048, 2053, 97 * 128, 12000, 120011} {
		x, dst := noise(n), make([]complex128, n)
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				FFT(dst, x)
			}
		})
	}
}
