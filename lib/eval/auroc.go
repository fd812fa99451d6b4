package eval

import (
	"cmp"
	"maps"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// Areas returns the area under the ROC curve of each class against the rest or, in a multi-label
// task, of each target. That is the share of pairs of rows, within a pool, in which the positive
// row scores higher; a tie counts a half. The areas are NaN where the model gives no scores.
func (t *Tally) Areas() []float64 {
	t.asked = true
	if t.areas != nil {
		return t.areas
	}
	if t.weight == nil {
		t.weight = slices.Repeat([]float64{1}, len(t.task.UnitNames()))
	}
	if t.rankings == nil {
		scored := !slices.ContainsFunc(slices.Concat(t.pools...), func(part tested) bool { return part.Scores == nil })
		t.rankings = lists.Map(targetClasses(t.task), func(classes []int) []ranking {
			if !scored {
				return nil
			}
			return lists.Map(t.pools, func(p pool) ranking { return rank(p, classes) })
		})
	}
	t.areas = lists.Map(t.rankings, t.area)
	return t.areas
}

func (t *Tally) area(rankings []ranking) float64 {
	won, pairs := 0.0, 0.0
	for _, blocks := range rankings {
		positives, below := 0.0, 0.0
		for _, block := range blocks {
			pos, neg := 0.0, 0.0
			for _, r := range block {
				pos += float64(r.pos * t.weight[r.unit])
				neg += float64(r.neg * t.weight[r.unit])
			}
			won += float64(pos * (below + neg/2))
			positives += pos
			below += neg
		}
		pairs += float64(positives * below)
	}
	return won / pairs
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

// A ranking lists one pool's rows by rising score for a target. A block is rows that
// tie, or a run of rows of one kind; both are counted by unit.
type ranking [][]ranked

type ranked struct {
	unit     int
	pos, neg float64
}

func rank(p pool, classes []int) ranking {
	type item struct {
		score float64
		ranked
	}
	var items []item
	for _, part := range p {
		items = slices.Grow(items, part.rows.Len())
		for i, r := range part.rows.Rows() {
			it := item{ranked: ranked{unit: r.Unit, neg: 1}}
			for _, class := range classes {
				it.score += part.Scores[i][class]
				if class == r.Class {
					it.pos, it.neg = 1, 0
				}
			}
			items = append(items, it)
		}
	}
	slices.SortFunc(items, func(a, b item) int { return cmp.Compare(a.score, b.score) })

	var blocks ranking
	open, openKind := map[int]ranked{}, 0
	flush := func() {
		if len(open) > 0 {
			blocks = append(blocks, slices.SortedFunc(maps.Values(open), func(a, b ranked) int { return a.unit - b.unit }))
			clear(open)
		}
	}
	const negative, positive, mixed = 1, 2, 3
	for len(items) > 0 {
		tied, kind := 0, 0
		for ; tied < len(items) && cmp.Compare(items[tied].score, items[0].score) == 0; tied++ {
			kind |= negative*int(items[tied].neg) + positive*int(items[tied].pos)
		}
		if kind == mixed || kind != openKind {
			flush()
		}
		for _, it := range items[:tied] {
			open[it.unit] = ranked{it.unit, open[it.unit].pos + it.pos, open[it.unit].neg + it.neg}
		}
		items, openKind = items[tied:], kind
	}
	flush()
	return blocks
}
