package eval

import (
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// A counted is the tally of a pool, with its counts by unit.
type counted struct {
	*Tally
	byUnit [][]count
}

func newCounted(t *task.Task, p pool) *counted {
	return &counted{newTally(t, p), lists.GroupBy(p.counts(), func(c count) int { return c.unit })}
}

// average returns the tally of the mean of the pools' counts, and of their areas if a metric has read them.
func average(t *task.Task, pools []*counted) *Tally {
	all := imagined(t, 0.5)
	for _, p := range pools {
		for _, c := range slices.Concat(p.byUnit...) {
			all.Confusion[c.truth][c.predicted] += c.n
		}
	}
	for _, row := range all.Confusion {
		for i := range row {
			row[i] /= float64(len(pools))
		}
	}
	if pools[0].asked {
		areas := lists.Map(pools, (*counted).Areas)
		for target := range all.areas {
			all.areas[target] = lists.Mean(lists.Column(areas, target))
		}
	}
	return all
}

// probe reports, for each unit, how the metric changes if the unit's answers are put right (its loss),
// and how a perfect score changes if the unit gets the wrong answers (its stake).
func (p *counted) probe(metric Metric, wrong []int, report func(counts []count, loss, stake float64)) {
	own, ideal := &Tally{Classes: p.Classes, Confusion: p.Confusion, task: p.task, areas: p.areas}, perfect(p.task, p.rows())
	value, best := metric.Score(own), metric.Score(ideal)
	// A unit that looks like another class ties with its units, and so loses half of their pairs.
	// Against a single other unit, it loses the pair whole.
	lostShare := (1 + 1/float64(max(1, len(p.byUnit)-1))) / 2
	for _, counts := range p.byUnit {
		if own.asked {
			own.areas = slices.Clone(p.areas)
			for target, r := range p.rankings {
				own.areas[target] += r.lost[counts[0].unit]
				ideal.areas[target] = 1 - lostShare*r.pairs[counts[0].unit]
			}
		}
		move := func(sign float64) {
			for _, c := range counts {
				own.Confusion[c.truth][c.predicted] -= sign * c.n
				own.Confusion[c.truth][c.truth] += sign * c.n
				ideal.Confusion[c.truth][c.truth] -= sign * c.n
				ideal.Confusion[c.truth][wrong[c.truth]] += sign * c.n
			}
		}
		move(1)
		report(counts, metric.Score(own)-value, best-metric.Score(ideal))
		move(-1)
	}
}
