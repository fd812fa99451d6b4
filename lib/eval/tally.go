package eval

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
)

// A tally holds predictions counted by unit, so that a metric can be taken
// again cheaply with other weights on the units.
type tally struct {
	counts    []count
	rankings  [][]ranking // by target, then by pool; nil where scores are missing or unwanted
	pools     int
	confusion Confusion // workspace
}

type count struct {
	unit, truth, predicted int
	n                      float64
}

// A ranking lists one pool's rows by rising score for a target. A block is rows that
// tie, or a run of rows of one kind; both are counted by unit.
type ranking [][]ranked

type ranked struct {
	unit     int
	pos, neg float64
}

// A pool is test rows that are scored together: a fold's, or a round's.
type pool struct {
	rows []int
	model.Prediction
}

func (p *pool) add(f Fold, prediction model.Prediction) {
	p.rows = append(p.rows, f.Test...)
	p.Class, p.Scores = append(p.Class, prediction.Class...), append(p.Scores, prediction.Scores...)
}

func (s *Set) tally(pools []pool, rank bool) *tally {
	t := &tally{pools: len(pools), confusion: lists.Matrix(len(s.Classes), len(s.Classes))}
	place := map[[3]int]int{}
	for _, p := range pools {
		rank = rank && len(p.Scores) == len(p.rows)
		for n, i := range p.rows {
			key := [3]int{s.Rows[i].Unit, s.Rows[i].Class, p.Class[n]}
			at, ok := place[key]
			if !ok {
				at, place[key] = len(t.counts), len(t.counts)
				t.counts = append(t.counts, count{key[0], key[1], key[2], 0})
			}
			t.counts[at].n++
		}
	}
	if rank {
		for _, classes := range s.targetClasses() {
			var rankings []ranking
			for _, p := range pools {
				rankings = append(rankings, s.rank(p, classes))
			}
			t.rankings = append(t.rankings, rankings)
		}
	}
	return t
}

// targetClasses returns, for each target, the classes that hold it. With no
// targets, each class is one.
func (s *Set) targetClasses() [][]int {
	if len(s.Targets) == 0 {
		return lists.Gather(len(s.Classes), func(class int) int { return class })
	}
	holders := make([][]int, len(s.Targets))
	for t, target := range s.Targets {
		for class, name := range s.Classes {
			if HoldsTarget(name, target) {
				holders[t] = append(holders[t], class)
			}
		}
	}
	return holders
}

// HoldsTarget reports whether a label such as "inner+ball" lists a target.
func HoldsTarget(label, target string) bool {
	return slices.ContainsFunc(strings.Split(label, "+"), func(part string) bool {
		return strings.EqualFold(strings.TrimSpace(part), target)
	})
}

func (s *Set) rank(p pool, classes []int) ranking {
	type item struct {
		score float64
		ranked
	}
	items := make([]item, len(p.rows))
	for n, i := range p.rows {
		items[n] = item{ranked: ranked{unit: s.Rows[i].Unit, neg: 1}}
		for _, class := range classes {
			items[n].score += p.Scores[n][class]
			if class == s.Rows[i].Class {
				items[n].pos, items[n].neg = 1, 0
			}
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

// values appends each metric, with unit u counted weight[u] times, to dst.
func (t *tally) values(dst []float64, metrics []Metric, weight []float64) []float64 {
	for _, row := range t.confusion {
		clear(row)
	}
	for _, c := range t.counts {
		t.confusion[c.truth][c.predicted] += float64(c.n * weight[c.unit])
	}
	areas := t.areas(weight)
	for _, m := range metrics {
		switch {
		case m.target > 0 && areas != nil:
			dst = append(dst, areas[m.target-1])
		case m.of == nil:
			dst = append(dst, mean(areas))
		case m.total:
			dst = append(dst, m.of(t.confusion)/float64(t.pools))
		default:
			dst = append(dst, m.of(t.confusion))
		}
	}
	return dst
}

// areas returns, for each target, the share of pairs, within a pool, in which the
// positive row scores higher. A tie counts a half. Without rankings it returns nil.
func (t *tally) areas(weight []float64) (areas []float64) {
	for _, rankings := range t.rankings {
		won, pairs := 0.0, 0.0
		for _, blocks := range rankings {
			positives, below := 0.0, 0.0
			for _, block := range blocks {
				pos, neg := 0.0, 0.0
				for _, r := range block {
					pos, neg = pos+float64(r.pos*weight[r.unit]), neg+float64(r.neg*weight[r.unit])
				}
				won += float64(pos * (below + neg/2))
				positives, below = positives+pos, below+neg
			}
			pairs += float64(positives * below)
		}
		areas = append(areas, won/pairs)
	}
	return areas
}
