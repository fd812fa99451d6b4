// Package infer turns what each tested unit added to a score into intervals and tests.
// Its scores run from 0, the worst, to 1, the best. docs/method.md gives the method in words,
// and `make calibrate` measures it.
package infer

import (
	"math"

	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// tail is the chance that is left outside each end of an interval.
const tail = 0.025

// A Unit is one tested unit's part in a score.
type Unit struct {
	Name    string
	Stratum string  // units of one stratum hold the same classes
	Loss    float64 // what the score would gain if every answer for this unit were right
	Stake   float64 // what a perfect score would lose if every answer for this unit were wrong
	Rows    float64
	Worth   float64 // what one of its rows adds to the score by making its class more common
}

// An Estimate is a score with the units that it was measured on.
type Estimate struct {
	Value   float64
	Pooled  float64 // the score of all predictions together, where Value is a mean over folds or rounds
	Chance  float64 // the best score without looking at the data, or 0 where that is perfect
	Crossed bool    // there are several folds, so the units that are tested also train
	Units   []Unit  // each with a stake above 0
}

// Interval returns the 95% interval of the score on fresh units. It is never of zero width.
//
// A few units cannot show how bad a rare unit is. So the low end imagines one more unit, with every
// answer wrong, and the high end one with every answer right. Each end is a quantile of the mean
// of the units under flat Dirichlet weights, which is Gaffke's bound on a bounded mean; a beta
// distribution with the same two moments stands for it. For equal units that are each wholly
// right or wholly wrong, this is close to the Clopper-Pearson interval.
//
// A mean over small folds is biased for a metric such as F1, so the interval reaches out from Pooled too.
func (e Estimate) Interval() (low, high float64) {
	low = e.withFailure(min(e.Value, e.Pooled)).quantile(tail)
	high = 1 - e.withFailure(1-max(e.Value, e.Pooled)).quantile(tail)
	return low, high
}

// BeatsChance returns the p-value of the test that the score is above chance. It is below
// 0.05 exactly where the interval lies above chance, and it is 1 for a score below chance.
func (e Estimate) BeatsChance() float64 {
	return min(1, 2*e.withFailure(min(e.Value, e.Pooled)).below(e.Chance))
}

// dependence returns the factor by which cross-validation raises a variance.
//
// Unit i trains the model that tests j, and j the model that tests i. If the two are alike, both
// gain or both lose. For a model that has learnt nothing, the score is nearly a sum over such
// pairs, in which each pair counts twice: its variance is twice that of independent units, however
// many rounds there are. A perfect model does not depend on any one training unit.
// Between the two the factor falls in a straight line.
func (e Estimate) dependence() float64 {
	if !e.Crossed {
		return 1
	}
	skill := (e.Value - e.Chance) / (1 - e.Chance)
	return 2 - min(1, max(0, skill))
}

// count returns the number of equal units that carry as much evidence as these (Kish's effective size).
func (e Estimate) count() float64 {
	all := totalOf(e.Units)
	return all.stake / all.squares
}

// residuals returns how far each unit lies from its stratum. Their squares sum to the variance of
// the score, if the units are independent.
//
// The two units of a small class train each other's model, and agree more than fresh units would.
// So in a stratum of n units, the share 1/(n-1) of each square is taken about all the units instead.
func (e Estimate) residuals() map[string]float64 {
	all := totalOf(e.Units)
	residuals := make(map[string]float64, len(e.Units))
	for _, stratum := range lists.GroupBy(e.Units, func(u Unit) string { return u.Stratum }) {
		own := totalOf(stratum)
		share := 1 / float64(max(1, len(stratum)-1))
		for _, u := range stratum {
			near, far := own.residual(u), all.residual(u)
			square := (1-share)*near*near + share*far*far
			residuals[u.Name] = math.Copysign(math.Sqrt(square), (1-share)*near+share*far)
		}
	}
	return residuals
}

// variance returns the variance of the score, if the units are independent.
func (e Estimate) variance() float64 {
	residuals := e.residuals()
	return lists.Sum(lists.Map(e.Units, func(u Unit) float64 { return residuals[u.Name] * residuals[u.Name] }))
}

// A total sums some units' losses, stakes, squared stakes and rows, and counts them.
type total struct{ loss, stake, squares, rows, units float64 }

func totalOf(units []Unit) (t total) {
	for _, u := range units {
		t.loss += u.Loss
		t.rows += u.Rows
		t.units++
		t.stake += u.Stake
		t.squares += u.Stake * u.Stake
	}
	return t
}

// residual returns u's loss minus its share of the total. It is scaled up, since u has drawn the total toward itself.
// A unit with more rows than the others also moves the score by changing the mix of classes.
func (t total) residual(u Unit) float64 {
	share := u.Stake / t.stake
	kept := 1 - 2*share + t.squares/(t.stake*t.stake)
	if kept < 1e-12 {
		return 0
	}
	mix := u.Worth * (u.Rows - t.rows/t.units)
	return (u.Loss - share*t.loss - mix) / math.Sqrt(kept)
}

// withFailure returns the distribution of a mean of the units and one more that scores 0.
func (e Estimate) withFailure(value float64) beta {
	n := e.count()
	mean := min(1, value) * n / (n + 1)
	squares := n*n*e.variance()*e.dependence() + value*mean
	size := mean*(1-mean)*(n+1)*(n+2)/squares - 1
	return beta{mean: mean, size: max(size, 0.5)} // a beta distribution cannot have just any variance
}

// A beta is a beta distribution whose two parameters sum to size.
type beta struct{ mean, size float64 }

func (b beta) below(x float64) float64 {
	if b.mean <= 0 {
		return 1
	}
	return exact.BetaCDF(b.mean*b.size, (1-b.mean)*b.size, x)
}

// quantile rounds down to a multiple of 2^-30.
func (b beta) quantile(p float64) float64 {
	x := 0.0
	for step := 0.5; step >= 0x1p-30; step /= 2 {
		if b.below(x+step) <= p {
			x += step
		}
	}
	return x
}
