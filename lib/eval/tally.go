package eval

import (
	"cmp"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/task"
)

// A Confusion counts test rows by true class (rows) and predicted class (columns).
type Confusion [][]float64

// A Tally is what a [Metric] scores: predictions, counted against the truth.
// For an interval the counts are weighted by unit, so they need not be whole numbers.
type Tally struct {
	Classes   []string
	Confusion Confusion
	Pools     int // how many folds, or rounds, are counted together; a metric that is a sum divides by it

	task     *task.Task
	pools    []pool
	weight   []float64   // of each unit; nil for 1
	rankings [][]ranking // by target, then by pool
	areas    []float64
	asked    bool // for the areas
}

// A tested is some test rows with their predictions.
type tested struct {
	rows *task.Task
	model.Prediction
}

// A pool is test rows that are scored together: a fold's, or a round's.
type pool []tested

func newTally(t *task.Task, pools ...pool) *Tally {
	classes := t.Classes()
	tally := &Tally{Classes: classes, Confusion: lists.Matrix(len(classes), len(classes)), Pools: len(pools), task: t, pools: pools}
	for _, part := range slices.Concat(pools...) {
		for i, r := range part.rows.Rows() {
			tally.Confusion[r.Class][part.Class[i]]++
		}
	}
	return tally
}

// guessed returns the tally of a uniform guess at test rows with these class counts.
func guessed(t *task.Task, counts []float64) *Tally {
	tally := newTally(t, nil)
	for truth, n := range counts {
		for predicted := range counts {
			tally.Confusion[truth][predicted] = n / float64(len(counts))
		}
	}
	tally.areas = slices.Repeat([]float64{0.5}, len(targetClasses(t)))
	return tally
}

// Measure returns a metric of one prediction for the rows of test.
func Measure(m Metric, test *task.Task, p model.Prediction) (float64, error) {
	if err := cmp.Or(test.Err(), p.Check(test.Len(), len(test.Classes()))); err != nil {
		return math.NaN(), err
	}
	return m.Score(newTally(test, pool{{test, p}})), nil
}

func (t *Tally) values(metrics []Metric) []float64 {
	return lists.Map(metrics, func(m Metric) float64 { return m.Score(t) })
}

// A count is how often one unit's rows of one class got one answer.
type count struct {
	unit, truth, predicted int
	n                      float64
}

// counts lists the tally's predictions by unit.
func (t *Tally) counts() (counts []count) {
	place := map[[3]int]int{}
	for _, part := range slices.Concat(t.pools...) {
		for i, r := range part.rows.Rows() {
			key := [3]int{r.Unit, r.Class, part.Class[i]}
			at, ok := place[key]
			if !ok {
				at = len(counts)
				place[key] = at
				counts = append(counts, count{r.Unit, r.Class, part.Class[i], 0})
			}
			counts[at].n++
		}
	}
	return counts
}

// reweigh counts unit u weight[u] times.
func (t *Tally) reweigh(counts []count, weight []float64) {
	for _, row := range t.Confusion {
		clear(row)
	}
	for _, c := range counts {
		t.Confusion[c.truth][c.predicted] += float64(c.n * weight[c.unit])
	}
	t.weight, t.areas = weight, nil
}
