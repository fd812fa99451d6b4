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

// A Tally is what a [Metric] scores: the predictions for a fold or a round, counted against the truth. A metric
// also sees hypothetical tallies, such as that of a guess, whose counts need not be whole numbers.
type Tally struct {
	Classes   []string
	Confusion Confusion

	task     *task.Task
	pool     pool
	rankings []ranking // by target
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

func newTally(t *task.Task, p pool) *Tally {
	classes := t.Classes()
	tally := &Tally{Classes: classes, Confusion: lists.Matrix(len(classes), len(classes)), task: t, pool: p}
	for _, part := range p {
		for i, r := range part.rows.Rows() {
			tally.Confusion[r.Class][part.Class[i]]++
		}
	}
	return tally
}

// imagined returns a tally with no counts, in which every area is the same.
func imagined(t *task.Task, area float64) *Tally {
	tally := newTally(t, nil)
	tally.areas = slices.Repeat([]float64{area}, len(targetClasses(t)))
	return tally
}

// answering returns the tally in which all rows of class c get the answer answers[c].
func answering(t *task.Task, rows []float64, answers []int, area float64) *Tally {
	tally := imagined(t, area)
	for class, n := range rows {
		tally.Confusion[class][answers[class]] = n
	}
	return tally
}

// perfect returns the tally in which every answer is right.
func perfect(t *task.Task, rows []float64) *Tally {
	return answering(t, rows, lists.Count(len(rows)), 1)
}

// guessing returns the tally of random answers, which name each class in proportion to its odds.
func guessing(t *task.Task, rows, odds []float64) *Tally {
	tally, total := imagined(t, 0.5), lists.Sum(odds)
	for truth, n := range rows {
		for predicted, share := range odds {
			tally.Confusion[truth][predicted] = n * (share / total)
		}
	}
	return tally
}

// Measure returns a metric of one prediction for the rows of test.
func Measure(m Metric, test *task.Task, p model.Prediction) (float64, error) {
	if err := cmp.Or(test.Err(), p.Check(test.Len(), len(test.Classes()))); err != nil {
		return math.NaN(), err
	}
	return m.Score(newTally(test, pool{{test, p}})), nil
}

// rows returns the number of rows of each class.
func (t *Tally) rows() []float64 { return lists.Map(t.Confusion, lists.Sum) }

// A count is how often one unit's rows of one class got one answer.
type count struct {
	unit, truth, predicted int
	n                      float64
}

// counts lists the pool's predictions by unit.
func (p pool) counts() (counts []count) {
	place := map[[3]int]int{}
	for _, part := range p {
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
