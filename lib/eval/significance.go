package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/task"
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

// A contender is a model's foldValues on a split, or on its first folds.
type contender struct {
	name   string
	values []float64
}

// foldValues returns a value for each fold, whose mean over a round is that round's
// metric. Where test folds lack a class, a fold's own metric would weigh the classes by
// their numbers of folds, so it gives jackknife pseudo-values of the pooled metric.
func foldValues(folds []task.Fold, predictions []model.Prediction, metric Metric) (values []float64) {
	pools, _ := poolsOf(folds, predictions)
	for _, p := range pools {
		measure := func(p pool) float64 { return metric.Score(newTally(folds[0].Test, p)) }
		whole, rest := measure(p), make([]float64, len(p))
		for i := 0; len(p) > 1 && i < len(p); i++ {
			rest[i] = measure(slices.Concat(p[:i], p[i+1:]))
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

// tests tests the cells of one split against each other, unless they are too many.
func tests(cells []*Cell, metric Metric) []Test {
	if nan := math.NaN(); len(cells) > MaxContenders {
		return []Test{{A: "*", B: "*", Metric: metric.Name(), Difference: nan, T: nan, P: nan, Holm: nan,
			Note: fmt.Sprintf("not tested: %d models, and pairs are tested among at most %d", len(cells), MaxContenders)}}
	}
	return compare(cells[0].Split.Folds, metric, lists.Map(cells, func(c *Cell) contender {
		return contender{c.Model.Name, foldValues(c.Folds, c.Predictions, metric)}
	}))
}

// compare tests each pair of contenders, and each against chance, with the
// corrected resampled t-test of Nadeau and Bengio (2003): for J folds with
// differences d, t = mean(d) / sqrt((1/J + test rows/training rows) var(d)).
// Folds with the same test rows are averaged and count once, and the degrees of
// freedom are one less than the folds or the units, whichever are fewer.
func compare(folds []task.Fold, metric Metric, contenders []contender) []Test {
	nan := math.NaN()
	guess := contender{Chance, lists.Map(folds, func(f task.Fold) float64 { return chance(metric, f.Test, f.Test.ClassCounts()) })}
	keys := lists.Map(folds, func(f task.Fold) string { return lists.Ranges(f.Test.Numbers()) })
	// Name order, so that the order of models in a manifest changes no test.
	slices.SortFunc(contenders, func(a, b contender) int { return cmp.Compare(a.name, b.name) })
	var pairs, guesses []Test
	for i, a := range contenders {
		for _, b := range contenders[i+1:] {
			pairs = append(pairs, test(folds, keys, metric, a, b))
		}
		t := test(folds, keys, metric, a, guess)
		if !complete(folds) {
			t.Difference, t.T, t.P = nan, nan, nan
			t.Note = cmp.Or(t.Note, "not tested: some test folds lack a class; set the interval against chance instead")
		}
		guesses = append(guesses, t)
	}
	holm(pairs)
	holm(guesses)
	return append(pairs, guesses...)
}

func test(folds []task.Fold, keys []string, metric Metric, a, b contender) Test {
	var differences []float64
	var units []string
	trainRows, testRows := 0, 0
	for _, same := range lists.Gather(min(len(a.values), len(b.values)), func(n int) string { return keys[n] }) {
		differences = append(differences, mean(lists.Pick(a.values, same))-mean(lists.Pick(b.values, same)))
		f := folds[same[0]]
		units = append(units, f.Test.Units()...)
		trainRows += f.Train.Len()
		testRows += f.Test.Len()
	}
	nan := math.NaN()
	t := Test{A: a.name, B: b.name, Metric: metric.Name(), Difference: mean(differences), T: nan, P: nan, Holm: nan,
		Folds: len(differences), Units: len(lists.Distinct(units))}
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
		t.T = t.Difference / math.Sqrt((1/float64(t.Folds)+float64(testRows)/float64(trainRows))*spread)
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
