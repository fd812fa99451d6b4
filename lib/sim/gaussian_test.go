package sim

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/faultlab-go/faultlab/lib/dataset"
)

func gaussianPoints(t *testing.T, c *dataset.Catalog, recording int) []float64 {
	t.Helper()
	signals, _, err := c.Source.Load(t.Context(), c.Recordings[recording], []string{"x"})
	if err != nil {
		t.Fatal(err)
	}
	return signals[0].Samples
}

func TestGaussianBayesErrorsMatchTheClosedForms(t *testing.T) {
	// I-I is cut midway between the means, and I-4I at the squared radius where the densities meet.
	chi, radius2 := distuv.ChiSquared{K: 8}, 8*math.Log(4)/(1-0.25)
	for s, want := range []float64{distuv.UnitNormal.CDF(-2.56 / 2), (chi.Survival(radius2) + chi.CDF(radius2/4)) / 2} {
		if set := GaussianSets()[s]; math.Abs(set.BayesError-want) > 0.0005 {
			t.Errorf("%s states a Bayes error of %g, want %g", set.Name, set.BayesError, want)
		}
	}
}

func TestGaussianPointsGiveTheBayesRuleItsError(t *testing.T) {
	const points = 100_000
	c := Gaussian{Batches: 1, Points: points}.Catalog(1)
	for s, set := range GaussianSets() {
		wrong := 0.0
		for class := range 2 {
			for x := range slices.Chunk(gaussianPoints(t, c, 2*s+class), 8) {
				lead := 0.0 // twice the log likelihood ratio of b to a
				for d, v := range x {
					lead += v*v - (v-set.Mean[d])*(v-set.Mean[d])/set.Variance[d] - math.Log(set.Variance[d])
				}
				if (lead > 0) != (class == 1) {
					wrong++
				}
			}
		}
		want := set.BayesError
		tolerance := 0.0005 + 3*math.Sqrt(want*(1-want)/(2*points)) // rounding, and three standard errors
		if got := wrong / (2 * points); math.Abs(got-want) > tolerance {
			t.Errorf("%s: the Bayes rule errs on %g of the points, want %g", set.Name, got, want)
		}
	}
}

func TestGaussianPointsDependOnTheSeedAndTheBatch(t *testing.T) {
	g := Gaussian{Batches: 2, Points: 3}
	first := gaussianPoints(t, g.Catalog(1), 0)
	if len(first) != 24 || !slices.Equal(first, gaussianPoints(t, g.Catalog(1), 0)) {
		t.Errorf("a recording of %d samples is not 3 repeatable points", len(first))
	}
	if slices.Equal(first, gaussianPoints(t, g.Catalog(2), 0)) || slices.Equal(first, gaussianPoints(t, g.Catalog(1), 2)) {
		t.Error("another seed or batch gives the same points")
	}
}

func TestGaussianRefusesBadInput(t *testing.T) {
	for _, g := range []Gaussian{{-1, 1}, {1, -1}, {10_001, 1}, {1, 100_001}} {
		if g.Validate() == nil {
			t.Errorf("%+v is accepted", g)
		}
	}
	c := Gaussian{1, 1}.Catalog(1)
	if _, _, err := c.Source.Load(t.Context(), c.Recordings[0], []string{"y"}); err == nil {
		t.Error("an unknown channel is accepted")
	}
}
