package eval

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/task"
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
	Classes   []string  // of Confusion
	Confusion Confusion // summed over folds and rounds
	ByUnit    []UnitScore
}

// Of returns the summary of a metric. Where there is none, the error lists the metrics.
func (s Scores) Of(metric string) (Summary, error) {
	summary, err := lists.Find("metric", metric, s.Summary, func(m Summary) string { return m.Metric })
	if err != nil {
		return undefined(metric), err
	}
	return summary, nil
}

// ByFold returns a metric on each fold.
func (s Scores) ByFold(metric string) ([]float64, error) {
	_, err := s.Of(metric)
	folds := lists.Filter(s.Folds, func(f Score) bool { return f.Metric == metric })
	return lists.Map(folds, func(f Score) float64 { return f.Value }), err
}

// String writes the value with its interval.
func (s Summary) String() string {
	if math.IsNaN(s.Low) {
		return fmt.Sprintf("%s %.3f", s.Metric, s.Value)
	}
	return fmt.Sprintf("%s %.3f (95%% interval %.3f to %.3f)", s.Metric, s.Value, s.Low, s.High)
}

func undefined(metric string) Summary {
	nan := math.NaN()
	return Summary{Metric: metric, Value: nan, Low: nan, High: nan, SD: nan, Chance: nan, Over: MeanOverFolds}
}

// score measures the predictions for the test rows of t's folds. The seed is the
// bootstrap's. The predictions' own measures are averaged over folds.
func score(t *task.Task, folds []task.Fold, predictions []model.Prediction, metrics []Metric, seed uint64) Scores {
	var scores Scores
	measures := map[string][]float64{}
	byFold := make([][]float64, len(folds))
	for n, f := range folds {
		byFold[n] = newTally(t, pool{{f.Test, predictions[n]}}).values(metrics)
		for m, value := range byFold[n] {
			scores.Folds = append(scores.Folds, Score{f.Round, f.Number, metrics[m].Name(), value})
		}
		for _, name := range slices.Sorted(maps.Keys(predictions[n].Measures)) {
			value := predictions[n].Measures[name]
			scores.Folds = append(scores.Folds, Score{f.Round, f.Number, name, value})
			measures[name] = append(measures[name], value)
		}
	}

	pools, over := poolsOf(folds, predictions)
	byPool := byFold
	if over == Pooled {
		byPool = lists.Map(pools, func(p pool) []float64 { return newTally(t, p).values(metrics) })
	}
	all := newTally(t, pools...)
	counts := all.counts()
	scores.Classes, scores.ByUnit = t.Classes(), byUnit(t, counts)
	scores.Confusion = lists.Map(all.Confusion, slices.Clone)
	tested := lists.Map(all.Confusion, func(row []float64) float64 { return lists.Sum(row) / float64(len(pools)) })
	for m, metric := range metrics {
		summary := summarise(metric.Name(), lists.Column(byPool, m))
		summary.Over, summary.Chance = over, chance(metric, t, tested)
		scores.Summary = append(scores.Summary, summary)
	}
	bootstrap(scores.Summary, all, counts, metrics, seed)
	for _, name := range slices.Sorted(maps.Keys(measures)) {
		scores.Summary = append(scores.Summary, summarise(name, measures[name]))
	}
	return scores
}

// value returns one metric over the folds, by the rule of [Summary.Over].
func value(folds []task.Fold, predictions []model.Prediction, metric Metric) float64 {
	pools, _ := poolsOf(folds, predictions)
	return mean(lists.Map(pools, func(p pool) float64 { return metric.Score(newTally(folds[0].Test, p)) }))
}

// poolsOf returns the folds where each tests every class, and else the rounds.
func poolsOf(folds []task.Fold, predictions []model.Prediction) (pools []pool, over string) {
	over = MeanOverFolds
	if !complete(folds) {
		over = Pooled
	}
	for n, f := range folds {
		if over == MeanOverFolds || n == 0 || f.Round != folds[n-1].Round {
			pools = append(pools, nil)
		}
		pools[len(pools)-1] = append(pools[len(pools)-1], tested{f.Test, predictions[n]})
	}
	return pools, over
}

// complete reports whether every test fold holds every class.
func complete(folds []task.Fold) bool {
	return !slices.ContainsFunc(folds, func(f task.Fold) bool { return f.Test.MissingClass() >= 0 })
}

// byUnit sums the counts of each unit and class, in the order of the classes.
func byUnit(t *task.Task, counts []count) []UnitScore {
	groups := lists.GroupBy(counts, func(c count) [2]int { return [2]int{c.truth, c.unit} })
	slices.SortFunc(groups, func(a, b []count) int { return cmp.Or(a[0].truth-b[0].truth, a[0].unit-b[0].unit) })
	return lists.Map(groups, func(same []count) UnitScore {
		u := UnitScore{Unit: t.UnitNames()[same[0].unit], Class: t.Classes()[same[0].truth]}
		for _, c := range same {
			u.Tested += int(c.n)
			if c.predicted == c.truth {
				u.Right += int(c.n)
			}
		}
		return u
	})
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
