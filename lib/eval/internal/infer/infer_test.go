package infer

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// equal returns the estimate of equal units of one stratum with these scores.
func equal(scores ...float64) Estimate {
	n := float64(len(scores))
	e := Estimate{Value: lists.Sum(scores) / n, Pooled: lists.Sum(scores) / n, Chance: 0.5}
	for i, score := range scores {
		e.Units = append(e.Units, Unit{Name: strconv.Itoa(i), Loss: (1 - score) / n, Stake: 1 / n})
	}
	return e
}

func successes(right, n int) Estimate {
	return equal(append(slices.Repeat([]float64{1}, right), make([]float64, n-right)...)...)
}

func TestPerfectUnitsGiveTheExactBinomialBound(t *testing.T) {
	for _, n := range []int{2, 6, 200} {
		want := math.Pow(tail, 1/float64(n))
		low, high := successes(n, n).Interval()
		if math.Abs(low-want) > 1e-8 || high != 1 {
			t.Errorf("%d right units: %v to %v, want %v to 1", n, low, high, want)
		}
		low, high = successes(0, n).Interval()
		if low != 0 || math.Abs(high-(1-want)) > 1e-8 {
			t.Errorf("%d wrong units: %v to %v, want 0 to %v", n, low, high, 1-want)
		}
	}
}

func TestIntervalIsNearClopperPearson(t *testing.T) {
	const n = 40
	for right := 1.0; right < n; right++ {
		wantLow := distuv.Beta{Alpha: right, Beta: n - right + 1}.Quantile(tail)
		wantHigh := distuv.Beta{Alpha: right + 1, Beta: n - right}.Quantile(1 - tail)
		low, high := successes(int(right), n).Interval()
		if math.Abs(low-wantLow) > 0.003 || math.Abs(high-wantHigh) > 0.003 {
			t.Errorf("%v of %d: %v to %v, want %v to %v", right, n, low, high, wantLow, wantHigh)
		}
	}
}

// For n units that all score x, Gaffke's bound is x times the bound of n perfect units.
func TestUnitsThatAgreeGiveANarrowerInterval(t *testing.T) {
	low, high := equal(slices.Repeat([]float64{0.8}, 20)...).Interval()
	wide, _ := successes(16, 20).Interval()
	if math.Abs(low-0.8*math.Pow(tail, 1.0/20)) > 0.03 || low < wide+0.1 || high <= 0.8 {
		t.Errorf("got %v to %v; units that are wholly right or wrong start at %v", low, high, wide)
	}
}

func TestChanceIsBeatenWhereTheIntervalClearsIt(t *testing.T) {
	for right := range 31 {
		e := successes(right, 30)
		e.Crossed = true
		low, _ := e.Interval()
		if p := e.BeatsChance(); (p < 0.05) != (low > e.Chance) {
			t.Errorf("%d of 30: p = %v, and the interval starts at %v", right, p, low)
		}
	}
}

func TestSignFlipAgreesWithEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		parts := make([]float64, rng.IntN(12))
		for i := range parts {
			parts[i] = float64(rng.IntN(9) - 2)
		}
		extreme := 0.0
		for signs := range 1 << len(parts) {
			sum := 0.0
			for i, part := range parts {
				sum += part * float64(signs>>i&1*2-1)
			}
			if math.Abs(sum) >= math.Abs(lists.Sum(parts)) {
				extreme++
			}
		}
		want := extreme / float64(int(1)<<len(parts))
		if got := signFlip(parts); math.Abs(got-want) > 1e-12 {
			t.Errorf("%v: got %v, want %v", parts, got, want)
		}
	}
}

func TestDiffer(t *testing.T) {
	if p := Differ(successes(7, 10), successes(7, 10)); p != 1 {
		t.Errorf("a model against itself: p = %v", p)
	}
	if p := Differ(successes(10, 10), successes(2, 10)); math.Abs(p-2.0/256) > 1e-9 {
		t.Errorf("8 units for one model and none for the other: p = %v", p)
	}
	if p := Differ(successes(5000, 5000), successes(0, 5000)); !(p < 1e-100) {
		t.Errorf("5,000 units for one model: p = %v", p)
	}
}

func TestOnlySharedUnitsCorrelate(t *testing.T) {
	a, b := successes(20, 40), successes(20, 40)
	if r := Correlation(a, b); r < 0.9 || r >= 1 {
		t.Errorf("the same units: %v", r)
	}
	for i := range b.Units {
		b.Units[i].Name += " of another rig"
	}
	if r := Correlation(a, b); r != 0 {
		t.Errorf("other units: %v", r)
	}
}
