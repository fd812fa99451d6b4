package eval

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

const resamples = 1000

// bootstrap sets the summaries' intervals by resampling the tested units, with
// the predictions fixed. Where each unit has one class, each class is resampled
// by itself. A stratum of n units gives n-1 draws (Rao and Wu, 1988), since n
// draws would understate the variance of the few units that studies have.
// The resampled metric pools all folds, so its percentiles are moved by the
// distance between that and the summary's own value.
func bootstrap(summaries []Summary, t *Tally, counts []count, metrics []Metric, seed uint64) {
	strata, note := strata(t.task, counts)
	if note != "" {
		for m := range summaries {
			summaries[m].Note = note
		}
		return
	}
	rng, weight := param.Rand(seed, "bootstrap"), make([]float64, len(t.task.UnitNames()))
	centre := t.values(metrics)
	draws := make([][]float64, len(metrics))
	for range resamples {
		clear(weight)
		for _, units := range strata {
			n := len(units)
			for range n - 1 {
				weight[units[rng.IntN(n)]] += float64(n) / float64(n-1)
			}
		}
		t.reweigh(counts, weight)
		for m, v := range t.values(metrics) {
			if !math.IsNaN(v) {
				draws[m] = append(draws[m], v)
			}
		}
	}
	for m, metric := range metrics {
		if len(draws[m]) == 0 {
			continue
		}
		slices.Sort(draws[m])
		value, least, most := summaries[m].Value, math.Inf(-1), math.Inf(1)
		if bounded, ok := metric.(Bounded); ok {
			least, most = bounded.Bounds()
		}
		end := func(p float64) float64 { return value + (stat.Quantile(p, stat.Empirical, draws[m], nil) - centre[m]) }
		summaries[m].Low, summaries[m].High = max(least, min(value, end(0.025))), min(most, max(value, end(0.975)))
	}
}

// strata groups the tested units for resampling, or says why they cannot be resampled.
func strata(t *task.Task, counts []count) (strata [][]int, note string) {
	byClass := make([][]int, len(t.Classes()))
	for _, c := range counts {
		byClass[c.truth] = append(byClass[c.truth], c.unit)
	}
	memberships := 0
	for class, units := range byClass {
		units = lists.Distinct(units)
		if len(units) == 1 {
			return nil, fmt.Sprintf("no interval: class %s has one tested unit (%s)", t.Classes()[class], t.UnitNames()[units[0]])
		}
		if len(units) > 0 {
			strata, memberships = append(strata, units), memberships+len(units)
		}
	}
	if all := lists.Distinct(slices.Concat(strata...)); len(all) < memberships {
		return [][]int{all}, ""
	}
	return strata, ""
}
