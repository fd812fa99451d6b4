package infer

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// Correlation returns the correlation of two scores through the units that they share.
// The unit that each interval imagines counts as unshared, so the result is never 1.
func Correlation(a, b Estimate) float64 {
	if len(a.Units) == 0 || len(b.Units) == 0 {
		return 0
	}
	ofA, ofB := a.residuals(), b.residuals()
	covariance := 0.0
	for _, u := range a.Units {
		covariance += ofA[u.Name] * ofB[u.Name]
	}
	spread := func(e Estimate) float64 { return math.Sqrt(e.variance() + 1/(e.count()*e.count())) }
	return covariance / (spread(a) * spread(b))
}

// Margin returns how far the interval of a difference reaches on one side, from the margins of the two
// scores that pull that way. This is Newcombe's square-and-add method for paired proportions.
func Margin(a, b, correlation float64) float64 {
	return math.Sqrt(a*a + b*b - 2*correlation*a*b)
}

// Differ returns the two-sided p-value of the test that two models score alike on the same units.
// If they do, each unit is as likely to favour one as the other, so the test flips the signs of the
// units' differences. It then allows for the dependence between folds.
func Differ(a, b Estimate) float64 {
	difference := a.Value - b.Value
	all, others := totalOf(a.Units), map[string]float64{}
	for _, u := range b.Units {
		others[u.Name] = u.Loss
	}
	// The losses of an area under the ROC curve count each pair of rows twice. The excess is taken off evenly.
	excess := totalOf(b.Units).loss - all.loss - difference
	parts := lists.Map(a.Units, func(u Unit) float64 { return others[u.Name] - u.Loss - excess*u.Stake/all.stake })
	z := mathext.NormalQuantile(signFlip(parts) / 2)
	alike := a
	alike.Value = (a.Value + b.Value) / 2
	// On noise, a sum over pairs has longer tails than a normal variable. In an interval the imagined unit
	// allows for that. Here the factor is 2.5 at chance, which was measured to be enough, and falls faster.
	extra := alike.dependence() - 1
	factor := 1 + 1.5*extra*extra
	return 2 * exact.NormalCDF(z/math.Sqrt(factor))
}

// signFlip returns the share of all choices of signs that give the parts a sum as far from 0 as their own.
func signFlip(parts []float64) float64 {
	const (
		mostExact = 100     // parts; the sum of more is taken as normal
		steps     = 1 << 12 // the parts are rounded to whole steps, and have about this many in all
	)
	parts = lists.Filter(parts, func(part float64) bool { return math.Abs(part) > 1e-12 })
	if len(parts) > mostExact {
		squares := lists.Sum(lists.Map(parts, func(part float64) float64 { return part * part }))
		return 2 * exact.NormalCDF(-math.Abs(lists.Sum(parts))/math.Sqrt(squares))
	}
	whole := lists.Sum(lists.Map(parts, math.Abs))
	chance := make([]float64, steps+len(parts)+1) // that the positive parts have this many steps
	chance[0] = 1
	positive, negative := 0, 0
	for _, part := range parts {
		size := int(math.Round(math.Abs(part) / whole * steps))
		if part > 0 {
			positive += size
		} else {
			negative += size
		}
		for sum := positive + negative; sum >= 0; sum-- {
			if sum >= size {
				chance[sum] += chance[sum-size]
			}
			chance[sum] /= 2
		}
	}
	rounding := int(math.Sqrt(float64(len(parts)))) // sums that tied before rounding still tie
	return min(1, 2*lists.Sum(chance[:min(positive, negative)+rounding+1]))
}
