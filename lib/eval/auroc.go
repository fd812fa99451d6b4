package eval

import (
	"cmp"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// Areas returns the area under the ROC curve of each class against the rest or, in a multi-label task, of each
// target. That is the fraction of pairs of rows in which the positive row scores higher; a tie counts as one half.
// The areas are NaN where the model gives no scores.
func (t *Tally) Areas() []float64 {
	t.asked = true
	if t.areas == nil {
		t.rankings = lists.Map(targetClasses(t.task), t.pool.rank)
		t.areas = lists.Map(t.rankings, func(r ranking) float64 { return r.area })
	}
	return t.areas
}

// targetClasses returns, for each target, the classes that hold it. With no targets, each class is one.
func targetClasses(t *task.Task) [][]int {
	classes, targets := lists.Count(len(t.Classes())), t.Spec().Targets
	if len(targets) == 0 {
		return slices.Collect(slices.Chunk(classes, 1))
	}
	return lists.Map(targets, func(target string) []int {
		return lists.Filter(classes, func(class int) bool { return task.HoldsTarget(t.Classes()[class], target) })
	})
}

// A ranking is how one target's scores order the pairs of a positive and a negative row.
type ranking struct {
	area        float64
	pairs, lost []float64 // by unit: the share of all pairs that it is in, and that it is in and are lost
}

// rank ranks the rows by the sum of their scores for the classes.
func (p pool) rank(classes []int) ranking {
	const negative, positive = 0, 1
	type item struct {
		score      float64
		unit, kind int
	}
	var items []item
	var all [2]float64
	for _, part := range p {
		if part.Scores == nil {
			return ranking{area: math.NaN()}
		}
		items = slices.Grow(items, part.rows.Len())
		for i, r := range part.rows.Rows() {
			it := item{unit: r.Unit}
			for _, class := range classes {
				it.score += part.Scores[i][class]
				if class == r.Class {
					it.kind = positive
				}
			}
			items = append(items, it)
			all[it.kind]++
		}
	}
	slices.SortFunc(items, func(a, b item) int { return cmp.Compare(a.score, b.score) })

	units := len(p[0].rows.UnitNames())
	r := ranking{pairs: make([]float64, units), lost: make([]float64, units)}
	var below [2]float64
	for len(items) > 0 {
		var tied [2]float64
		end := 0
		for ; end < len(items) && cmp.Compare(items[end].score, items[0].score) == 0; end++ {
			tied[items[end].kind]++
		}
		won := below[negative] + tied[negative]/2
		lost := [2]float64{negative: below[positive] + tied[positive]/2, positive: all[negative] - won}
		r.area += float64(tied[positive] * won)
		for _, it := range items[:end] {
			r.pairs[it.unit] += all[1-it.kind]
			r.lost[it.unit] += lost[it.kind]
		}
		below[negative] += tied[negative]
		below[positive] += tied[positive]
		items = items[end:]
	}
	total := all[negative] * all[positive]
	r.area /= total
	for unit := range r.pairs {
		r.pairs[unit] /= total
		r.lost[unit] /= total
	}
	return r
}
