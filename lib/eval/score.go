package eval

import (
	"maps"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
)

// How a summary was taken.
const (
	MeanOverFolds = "mean over folds" // every test fold holds every class
	Pooled        = "pooled"          // on each round's pooled predictions, then the mean over rounds
)

// A Score is one metric on one fold.
type Score struct {
	Round, Fold int
	Metric      string
	Value       float64
}

// A Summary is one metric over all folds. NaN stands for undefined.
type Summary struct {
	Metric    string
	Value     float64
	Low, High float64 // 95% bootstrap over units
	SD        float64 // between the folds, or between the rounds where they are pooled
	Chance    float64 // what guessing would score
	Over      string  // MeanOverFolds or Pooled
	Note      string  // why there is no interval
}

// A UnitScore counts the tests of one unit's rows of one class, over all folds.
type UnitScore struct {
	Unit, Class   string
	Tested, Right int
}

// Scores are all that is measured of one model on one split.
type Scores struct {
	Folds     []Score
	Summary   []Summary
	Confusion Confusion // summed over folds and rounds
	ByUnit    []UnitScore
}

// Of returns the summary of a metric, and whether there is one.
func (s Scores) Of(metric string) (Summary, bool) {
	at := slices.IndexFunc(s.Summary, func(m Summary) bool { return m.Metric == metric })
	if at < 0 {
		return undefined(metric), false
	}
	return s.Summary[at], true
}

func undefined(metric string) Summary {
	nan := math.NaN()
	return Summary{Metric: metric, Value: nan, Low: nan, High: nan, SD: nan, Chance: nan, Over: MeanOverFolds}
}

// Score measures the predictions for the folds' test rows, one a fold. The seed
// is the bootstrap's. The predictions' own measures are averaged over folds.
func (s *Set) Score(folds []Fold, predictions []model.Prediction, metrics []Metric, seed uint64) Scores {
	var scores Scores
	measures := map[string][]float64{}
	byFold := make([][]float64, len(folds))
	for n, f := range folds {
		byFold[n] = s.measure(pool{f.Test, predictions[n]}, metrics)
		for m, value := range byFold[n] {
			scores.Folds = append(scores.Folds, Score{f.Round, f.Number, metrics[m].Name, value})
		}
		for _, name := range slices.Sorted(maps.Keys(predictions[n].Measures)) {
			value := predictions[n].Measures[name]
			scores.Folds = append(scores.Folds, Score{f.Round, f.Number, name, value})
			measures[name] = append(measures[name], value)
		}
	}

	pools, over := s.pools(folds, predictions)
	byPool := byFold
	if over == Pooled {
		byPool = s.measureEach(pools, metrics)
	}
	all := s.tally(pools, ranks(metrics))
	scores.Confusion, scores.ByUnit = s.count(all)
	tested := make([]float64, len(s.Classes))
	for class, row := range scores.Confusion {
		tested[class] = sum(row) / float64(len(pools))
	}
	for m, metric := range metrics {
		summary := summarise(metric.Name, column(byPool, m))
		summary.Over, summary.Chance = over, metric.chance(tested)
		scores.Summary = append(scores.Summary, summary)
	}
	s.bootstrap(scores.Summary, all, metrics, seed)
	for _, name := range slices.Sorted(maps.Keys(measures)) {
		scores.Summary = append(scores.Summary, summarise(name, measures[name]))
	}
	return scores
}

// Value returns one metric over the folds, by the rule of [Summary.Over].
func (s *Set) Value(folds []Fold, predictions []model.Prediction, metric Metric) float64 {
	pools, _ := s.pools(folds, predictions)
	return mean(column(s.measureEach(pools, []Metric{metric}), 0))
}

// pools returns the folds where each tests every class, and else the rounds.
func (s *Set) pools(folds []Fold, predictions []model.Prediction) (pools []pool, over string) {
	over = MeanOverFolds
	if !s.complete(folds) {
		over = Pooled
	}
	for n, f := range folds {
		if over == MeanOverFolds || n == 0 || f.Round != folds[n-1].Round {
			pools = append(pools, pool{})
		}
		pools[len(pools)-1].add(f, predictions[n])
	}
	return pools, over
}

// complete reports whether every test fold holds every class.
func (s *Set) complete(folds []Fold) bool {
	return !slices.ContainsFunc(folds, func(f Fold) bool { return s.missingClass(f.Test) >= 0 })
}

func (s *Set) measure(p pool, metrics []Metric) []float64 {
	if ranks(metrics) {
		return s.tally([]pool{p}, true).values(nil, metrics, s.evenWeights())
	}
	confusion := lists.Matrix(len(s.Classes), len(s.Classes))
	for n, i := range p.rows {
		confusion[s.Rows[i].Class][p.Class[n]]++
	}
	values := make([]float64, len(metrics))
	for m, metric := range metrics {
		values[m] = metric.of(confusion)
	}
	return values
}

func (s *Set) measureEach(pools []pool, metrics []Metric) [][]float64 {
	values := make([][]float64, len(pools))
	for n, p := range pools {
		values[n] = s.measure(p, metrics)
	}
	return values
}

func (s *Set) count(t *tally) (Confusion, []UnitScore) {
	confusion := lists.Matrix(len(s.Classes), len(s.Classes))
	byUnit := map[int]UnitScore{}
	for _, c := range t.counts {
		confusion[c.truth][c.predicted] += c.n
		key := c.truth*len(s.Units) + c.unit
		u := UnitScore{s.Units[c.unit], s.Classes[c.truth], byUnit[key].Tested + int(c.n), byUnit[key].Right}
		if c.predicted == c.truth {
			u.Right += int(c.n)
		}
		byUnit[key] = u
	}
	var units []UnitScore
	for _, key := range slices.Sorted(maps.Keys(byUnit)) {
		units = append(units, byUnit[key])
	}
	return confusion, units
}

func (s *Set) evenWeights() []float64 { return slices.Repeat([]float64{1}, len(s.Units)) }

func ranks(metrics []Metric) bool {
	return slices.ContainsFunc(metrics, func(m Metric) bool { return m.of == nil })
}

func summarise(metric string, values []float64) Summary {
	s := undefined(metric)
	s.Value, s.SD = mean(values), math.Sqrt(variance(values))
	return s
}

// variance is the sample variance, which is NaN for one value.
func variance(x []float64) float64 {
	centre, squares := mean(x), 0.0
	for _, v := range x {
		squares += float64((v - centre) * (v - centre))
	}
	return squares / float64(len(x)-1)
}

func column(rows [][]float64, at int) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = row[at]
	}
	return values
}
