package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/eval/internal/infer"
	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// MaxContenders is the largest number of models on a split that are tested in pairs. If there are more, as in a
// sweep, they are not tested.
const MaxContenders = 12

// What the tests need.
const (
	minPairedUnits = 6 // with fewer, no result could have a p-value below 0.05
	minUnitsForT   = 10
	minFoldsForT   = 5
)

// Chance represents guessing in [Test.B].
const Chance = "chance"

// A Test asks whether models A and B differ, or whether A beats [Chance]. Its evidence is the units,
// so more folds or rounds do not make it more certain. Where the units cannot support a test, the
// p-values are NaN and Note says why.
type Test struct {
	A, B, Metric string
	Difference   float64 // A's score minus B's, on the rounds that both ran
	Folds, Units int     // distinct test sets, and the tested units that the metric depends on
	P            float64
	Holm         float64 // P adjusted within the pairs, or within the tests against chance
	T, PT        float64 // the corrected resampled t-test over folds and its p-value; NaN where it is not valid
	Note         string
}

func newTest(a, b string, metric Metric) Test {
	nan := math.NaN()
	return Test{A: a, B: b, Metric: metric.Name(), Difference: nan, P: nan, Holm: nan, T: nan, PT: nan}
}

// A contender is a cell with its headline score.
type contender struct {
	*Cell
	measurement
}

// tests tests each pair of cells, and each against chance, on the plan's headline metric.
func (p *Plan) tests(cells []*Cell) []Test {
	metric := p.headline()
	if len(cells) > MaxContenders {
		t := newTest("*", "*", metric)
		t.Note = fmt.Sprintf("not tested: there are %d models, and the limit for pairwise tests is %d",
			len(cells), MaxContenders)
		return []Test{t}
	}
	contenders := lists.Map(cells, func(c *Cell) contender { return contender{c, c.measure(len(c.Folds), metric)[0]} })
	// Name order, so that the order of models in a manifest changes no test.
	slices.SortFunc(contenders, func(a, b contender) int { return cmp.Compare(a.Model.Name, b.Model.Name) })
	var pairs, guesses []Test
	for i, a := range contenders {
		for _, b := range contenders[i+1:] {
			pairs = append(pairs, testPair(a, b, metric))
		}
		guesses = append(guesses, testChance(a, metric))
	}
	holm(pairs)
	holm(guesses)
	return append(pairs, guesses...)
}

const undefinedNote = "not tested: the metric is undefined"

func testPair(a, b contender, metric Metric) Test {
	folds := a.Folds[:min(len(a.Folds), len(b.Folds))]
	if len(a.Folds) != len(b.Folds) {
		a.measurement = a.measure(len(folds), metric)[0]
		b.measurement = b.measure(len(folds), metric)[0]
	}
	t := newTest(a.Model.Name, b.Model.Name, metric)
	t.Difference, t.Folds, t.Units = scoreMinus(a.Value, b.Value), distinctFolds(folds), len(a.estimate.Units)
	switch {
	case len(a.estimate.Units) == 0 || len(b.estimate.Units) == 0:
		t.Note = undefinedNote
	case t.Units < minPairedUnits:
		t.Note = fmt.Sprintf("too few independent units: there are %d, and a test needs %d", t.Units, minPairedUnits)
	default:
		t.P = infer.Differ(a.estimate, b.estimate)
		t.addT(folds, func(n int) float64 { return a.onFold(n, metric) - b.onFold(n, metric) })
	}
	return t
}

func testChance(a contender, metric Metric) Test {
	t := newTest(a.Model.Name, Chance, metric)
	t.Difference, t.Folds, t.Units = scoreMinus(a.Value, a.Chance), distinctFolds(a.Folds), len(a.estimate.Units)
	switch {
	case math.IsNaN(a.Value):
		t.Note = undefinedNote
	case a.Note != "":
		t.Note = strings.Replace(a.Note, "no interval", "not tested", 1)
	case math.IsNaN(a.Chance):
		t.Note = "not tested: a constant prediction has a perfect score on this metric"
	default:
		t.P = a.estimate.BeatsChance()
		t.addT(a.Folds, func(n int) float64 { return a.onFold(n, metric) - a.Chance })
	}
	return t
}

func distinctFolds(folds []task.Fold) int {
	return len(lists.Keys(folds, func(f task.Fold) string { return lists.Ranges(f.Test.Numbers()) }))
}

// addT adds the corrected resampled t-test, where it is valid. That test takes each fold for new
// evidence. So it is left out where a unit is tested in more than one fold, as with several rounds
// or shuffled windows: there it finds differences in noise too often.
func (t *Test) addT(folds []task.Fold, difference func(fold int) float64) {
	if t.Units < minUnitsForT || len(folds) < minFoldsForT || !complete(folds) {
		return
	}
	var units []string
	trainRows, testRows := 0, 0
	for _, f := range folds {
		units = append(units, f.Test.Units()...)
		trainRows += f.Train.Len()
		testRows += f.Test.Len()
	}
	if len(lists.Distinct(units)) < len(units) {
		return
	}
	t.T, t.PT = correctedT(lists.Map(lists.Count(len(folds)), difference), float64(testRows)/float64(trainRows))
}

// correctedT is the two-sided test of Nadeau and Bengio (2003): for J folds with differences d,
// t = mean(d) / sqrt((1/J + test rows/training rows) var(d)). It is NaN where d does not vary.
func correctedT(differences []float64, testToTrain float64) (t, p float64) {
	spread, count := variance(differences), float64(len(differences))
	if !(spread > 1e-24) {
		return math.NaN(), math.NaN()
	}
	t = lists.Mean(differences) / math.Sqrt((1/count+testToTrain)*spread)
	freedom := count - 1
	return t, exact.BetaCDF(freedom/2, 0.5, freedom/(freedom+t*t)) // both tails of Student's distribution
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
