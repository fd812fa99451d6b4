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

// How a summary was computed.
const (
	MeanOverFolds = "mean over folds" // used if every test fold contains every class
	Pooled        = "pooled"          // on each round's pooled predictions, then the mean over rounds
)

// A Score is one metric on one fold.
type Score struct {
	Round, Fold int
	Metric      string
	Value       float64
}

// A Summary is one metric over all folds. NaN means undefined.
type Summary struct {
	Metric    string
	Value     float64
	Low, High float64 // its 95% interval, for the score on new units
	SD        float64 // between the folds, or between the rounds where they are pooled
	Chance    float64 // the best score of a guess that ignores the data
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

// score measures the cell's predictions. Their own measures are averaged over folds.
func (c *Cell) score() Scores {
	t := c.Split.Task
	scores := Scores{Classes: t.Classes()}
	measures := map[string][]float64{}
	var all pool
	for n, f := range c.Folds {
		prediction := c.Predictions[n]
		all = append(all, tested{f.Test, prediction})
		tally := newTally(t, all[n:])
		for _, m := range c.Split.metrics {
			scores.Folds = append(scores.Folds, Score{f.Round, f.Number, m.Name(), m.Score(tally)})
		}
		for _, name := range slices.Sorted(maps.Keys(prediction.Measures)) {
			value := prediction.Measures[name]
			scores.Folds = append(scores.Folds, Score{f.Round, f.Number, name, value})
			measures[name] = append(measures[name], value)
		}
	}
	scores.Confusion, scores.ByUnit = newTally(t, all).Confusion, byUnit(t, all.counts())
	for _, m := range c.measure(len(c.Folds), c.Split.metrics...) {
		scores.Summary = append(scores.Summary, m.Summary)
	}
	for _, name := range slices.Sorted(maps.Keys(measures)) {
		scores.Summary = append(scores.Summary, summarise(name, measures[name]))
	}
	return scores
}

// measure measures the metrics on the first so many folds.
func (c *Cell) measure(count int, metrics ...Metric) []measurement {
	t, folds := c.Split.Task, c.Folds[:count]
	usual, holders, pools := overOf(folds), unitsByClass(t), map[string][]*counted{}
	return lists.Map(metrics, func(metric Metric) measurement {
		over := usual
		if _, ok := metric.(MacroF1); ok && byDefault(c.Split.split.Splitter, t) {
			over = Pooled // these folds may test one unit of each class, and the F1 of so few is too low
		}
		if pools[over] == nil {
			pools[over] = lists.Map(poolsOf(folds, c.Predictions, over), func(p pool) *counted { return newCounted(t, p) })
		}
		m := measurePools(t, holders, pools[over], count > 1, metric)
		m.Over = over
		return m
	})
}

// onFold returns a metric on one fold.
func (c *Cell) onFold(n int, metric Metric) float64 {
	return metric.Score(newTally(c.Split.Task, pool{{c.Folds[n].Test, c.Predictions[n]}}))
}

// value returns one metric over the folds, by the rule of [Summary.Over].
func value(folds []task.Fold, predictions []model.Prediction, metric Metric) float64 {
	pools := poolsOf(folds, predictions, overOf(folds))
	return lists.Mean(lists.Map(pools, func(p pool) float64 { return metric.Score(newTally(folds[0].Test, p)) }))
}

// overOf says how a summary of these folds is taken.
func overOf(folds []task.Fold) string {
	if complete(folds) {
		return MeanOverFolds
	}
	return Pooled
}

// poolsOf returns the folds or, where they are pooled, the rounds.
func poolsOf(folds []task.Fold, predictions []model.Prediction, over string) (pools []pool) {
	for n, f := range folds {
		if over == MeanOverFolds || n == 0 || f.Round != folds[n-1].Round {
			pools = append(pools, nil)
		}
		pools[len(pools)-1] = append(pools[len(pools)-1], tested{f.Test, predictions[n]})
	}
	return pools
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
	s.Value, s.SD = lists.Mean(values), math.Sqrt(variance(values))
	return s
}

// variance is the sample variance, which is NaN for one value.
func variance(x []float64) float64 {
	centre, squares := lists.Mean(x), 0.0
	for _, v := range x {
		squares += float64((v - centre) * (v - centre))
	}
	return squares / float64(len(x)-1)
}
