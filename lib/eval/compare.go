package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
)

// What a test needs. Folds that reshuffle a few units are not new evidence,
// however many there are.
const (
	MinUnits      = 10
	MinFolds      = 5
	MaxContenders = 12 // past this, as in a sweep, models are not tested pair by pair
)

// Chance stands for guessing in [Test.B].
const Chance = "chance"

// A Contender is a model's [Set.FoldValues] on a split, or on its first folds.
type Contender struct {
	Name   string
	Values []float64
}

// FoldValues returns a value for each fold, whose mean over a round is that round's
// metric. Where test folds lack a class, a fold's own metric would weigh the classes by
// their numbers of folds, so it gives jackknife pseudo-values of the pooled metric.
func (s *Set) FoldValues(folds []Fold, predictions []model.Prediction, metric Metric) (values []float64) {
	key := func(n int) int { return folds[n].Round }
	if s.complete(folds) {
		key = func(n int) int { return n }
	}
	for _, together := range lists.Gather(len(folds), key) {
		without := func(left int) float64 {
			var p pool
			for _, n := range together {
				if n != left {
					p.add(folds[n], predictions[n])
				}
			}
			return s.measure(p, []Metric{metric})[0]
		}
		whole, rest := without(-1), make([]float64, len(together))
		for i := 0; len(rest) > 1 && i < len(rest); i++ {
			rest[i] = without(together[i])
		}
		centre := mean(rest)
		for _, v := range rest {
			values = append(values, whole+float64(float64(len(rest)-1)*(centre-v)))
		}
	}
	return values
}

// A Test asks whether A and B differ. Where the study cannot support a test, T
// and the p-values are NaN and Note says why.
type Test struct {
	A, B, Metric string
	Difference   float64 // the mean of A - B over the distinct folds
	Folds, Units int     // distinct test sets, and units tested
	T, P         float64 // two-sided
	Holm         float64 // P adjusted within the pairs, or within the tests against chance
	Note         string
}

// Compare tests each pair of contenders, and each against chance, with the
// corrected resampled t-test of Nadeau and Bengio (2003): for J folds with
// differences d, t = mean(d) / sqrt((1/J + test rows/training rows) var(d)).
// Folds with the same test rows are averaged and count once, and the degrees of
// freedom are one less than the folds or the units, whichever are fewer.
func (s *Set) Compare(folds []Fold, metric Metric, contenders []Contender) []Test {
	nan := math.NaN()
	if len(contenders) > MaxContenders {
		return []Test{{A: "*", B: "*", Metric: metric.Name, Difference: nan, T: nan, P: nan, Holm: nan,
			Note: fmt.Sprintf("not tested: %d models, and pairs are tested among at most %d", len(contenders), MaxContenders)}}
	}
	guess := Contender{Chance, make([]float64, len(folds))}
	for n, f := range folds {
		counts := make([]float64, len(s.Classes))
		for _, i := range f.Test {
			counts[s.Rows[i].Class]++
		}
		guess.Values[n] = metric.chance(counts)
	}
	keys := make([]string, len(folds))
	for n, f := range folds {
		keys[n] = lists.Ranges(f.Test)
	}
	// Name order, so that the order of models in a manifest changes no test.
	contenders = slices.SortedFunc(slices.Values(contenders), func(a, b Contender) int { return cmp.Compare(a.Name, b.Name) })
	var pairs, guesses []Test
	for i, a := range contenders {
		for _, b := range contenders[i+1:] {
			pairs = append(pairs, s.test(folds, keys, metric, a, b))
		}
		t := s.test(folds, keys, metric, a, guess)
		if !s.complete(folds) {
			t.Difference, t.T, t.P = nan, nan, nan
			t.Note = cmp.Or(t.Note, "not tested: some test folds lack a class; set the interval against chance instead")
		}
		guesses = append(guesses, t)
	}
	holm(pairs)
	holm(guesses)
	return append(pairs, guesses...)
}

func (s *Set) test(folds []Fold, keys []string, metric Metric, a, b Contender) Test {
	var differences []float64
	var test []int
	trainRows := 0
	for _, same := range lists.Gather(min(len(a.Values), len(b.Values)), func(n int) string { return keys[n] }) {
		differences = append(differences, mean(lists.Pick(a.Values, same))-mean(lists.Pick(b.Values, same)))
		test, trainRows = append(test, folds[same[0]].Test...), trainRows+len(folds[same[0]].Train)
	}
	nan := math.NaN()
	t := Test{A: a.Name, B: b.Name, Metric: metric.Name, Difference: mean(differences), T: nan, P: nan, Holm: nan,
		Folds: len(differences), Units: len(s.keys(test, func(r Row) int { return r.Unit }))}
	spread := variance(differences)
	switch {
	case t.Units < MinUnits:
		t.Note = fmt.Sprintf("too few independent units: %d, and a test needs %d", t.Units, MinUnits)
	case t.Folds < MinFolds:
		t.Note = fmt.Sprintf("too few distinct folds: %d, and a test needs %d", t.Folds, MinFolds)
	case math.IsNaN(spread):
		t.Note = "not tested: the metric is undefined on some folds"
	case spread < 1e-24:
		t.Note = "not tested: the difference is the same on every fold"
	default:
		t.T = t.Difference / math.Sqrt((1/float64(t.Folds)+float64(len(test))/float64(trainRows))*spread)
		t.P = 2 * distuv.StudentsT{Sigma: 1, Nu: float64(min(t.Folds, t.Units) - 1)}.CDF(-math.Abs(t.T))
	}
	return t
}

// holm sets the step-down adjusted p-values of the tests that have a p-value.
func holm(tests []Test) {
	var made []*Test
	for i := range tests {
		if !math.IsNaN(tests[i].P) {
			made = append(made, &tests[i])
		}
	}
	slices.SortStableFunc(made, func(a, b *Test) int { return cmp.Compare(a.P, b.P) })
	floor := 0.0
	for rank, t := range made {
		floor = max(floor, min(1, float64(len(made)-rank)*t.P))
		t.Holm = floor
	}
}
