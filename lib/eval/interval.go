package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/eval/internal/infer"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// maxProbed is the most classes for which every wrong answer and every constant guess is tried.
const maxProbed = 50

// A measurement is one metric of a model on some folds, with each unit's part in it.
//
// The parts are found by scoring imagined tallies, so a metric needs to say nothing about itself.
type measurement struct {
	Summary
	worst, best float64        // with every answer wrong, and every answer right
	estimate    infer.Estimate // on the scale from worst to best; set where there is a value
}

// measurePools scores the pools, and gives the mean an interval. Holders are the units of each class.
func measurePools(t *task.Task, holders [][]int, pools []*counted, crossed bool, metric Metric) measurement {
	values := lists.Map(pools, func(p *counted) float64 { return metric.Score(p.Tally) })
	m := measurement{Summary: summarise(metric.Name(), values)}
	all := average(t, pools)
	wrong := worstAnswers(t, all.rows(), metric)
	m.best = lists.Mean(lists.Map(pools, func(p *counted) float64 { return metric.Score(perfect(t, p.rows())) }))
	m.worst = lists.Mean(lists.Map(pools, func(p *counted) float64 { return metric.Score(answering(t, p.rows(), wrong, 0)) }))
	if math.IsNaN(m.Value) {
		return m
	}
	if m.scale(m.Value) < 0 { // as for a correlation, whose worst case is not one answer for each class
		m.worst = m.Value
	}
	if !(m.scale(m.Value) <= 1+1e-9) || math.IsInf(m.best-m.worst, 0) {
		m.Note = "no interval: the metric does not range from a worst value, when every prediction is wrong, to " +
			"a best value"
		return m
	}
	m.Chance = m.chance(t, all.rows(), metric)
	m.estimate = infer.Estimate{Value: m.scale(m.Value), Pooled: m.scale(m.Value), Crossed: crossed}
	if pooled := m.scale(metric.Score(all)); pooled >= 0 && pooled <= 1 {
		m.estimate.Pooled = pooled
	}
	if !math.IsNaN(m.Chance) {
		m.estimate.Chance = max(0, m.scale(m.Chance))
	}
	m.estimate.Units, m.Note = noted(t, holders, m.parts(pools, metric, wrong, rowWorth(all, metric)))
	if m.Note == "" {
		low, high := m.estimate.Interval()
		low, high = m.unscale(low), m.unscale(high)
		m.Low, m.High = min(low, high, m.Value), max(low, high, m.Value)
	}
	return m
}

func (m measurement) scale(value float64) float64 { return (value - m.worst) / (m.best - m.worst) }
func (m measurement) unscale(x float64) float64   { return m.worst + x*(m.best-m.worst) }

// chance returns the best score of a guess that does not look at the data: at random, at random with the
// classes' own shares, or always one class. It is NaN where a guess is perfect, as for the recall of a class.
func (m measurement) chance(t *task.Task, rows []float64, metric Metric) float64 {
	guesses := [][]float64{slices.Repeat([]float64{1}, len(rows)), rows}
	for class := range rows {
		if len(rows) <= maxProbed || class == lists.Argmax(rows) {
			always := make([]float64, len(rows))
			always[class] = 1
			guesses = append(guesses, always)
		}
	}
	best, right := math.NaN(), metric.Score(perfect(t, rows))
	for _, odds := range guesses {
		value := metric.Score(guessing(t, rows, odds))
		switch {
		case math.Abs(m.scale(value)-m.scale(right)) < 1e-12:
			return math.NaN()
		case math.IsNaN(best) || m.scale(value) > m.scale(best)+1e-12:
			best = value
		}
	}
	return best
}

// worstAnswers returns, for each class, the wrong answer that moves the metric most.
func worstAnswers(t *task.Task, rows []float64, metric Metric) []int {
	tally := perfect(t, rows)
	best, answers := metric.Score(tally), make([]int, len(rows))
	for truth, row := range tally.Confusion {
		answers[truth] = (truth + 1) % len(rows)
		most := 0.0
		for step := 1; step < len(rows) && len(rows) <= maxProbed; step++ {
			answer := (truth + step) % len(rows)
			row[truth], row[answer] = 0, rows[truth]
			if change := math.Abs(metric.Score(tally) - best); change > most+1e-12 {
				answers[truth], most = answer, change
			}
			row[truth], row[answer] = rows[truth], 0
		}
	}
	return answers
}

// rowWorth returns what one more row of each class, answered like the others, adds to the metric.
func rowWorth(t *Tally, metric Metric) []float64 {
	const step = 1.0 / 1024 // of a class's rows
	value, worth := metric.Score(t), make([]float64, len(t.Classes))
	for class, row := range t.Confusion {
		if len(worth) > maxProbed || lists.Sum(row) == 0 {
			continue
		}
		t.Confusion[class] = lists.Map(row, func(n float64) float64 { return n * (1 + step) })
		if change := metric.Score(t) - value; math.Abs(change) > 1e-12 {
			worth[class] = change / (step * lists.Sum(row))
		}
		t.Confusion[class] = row
	}
	return worth
}

// A part is a unit's part in a measurement, with the classes that it was tested on.
type part struct {
	infer.Unit
	classes []int
}

// parts returns the parts of the units that the metric depends on.
func (m measurement) parts(pools []*counted, metric Metric, wrong []int, worth []float64) []part {
	names := pools[0].task.UnitNames()
	parts, span := make([]part, len(names)), (m.best-m.worst)*float64(len(pools))
	for _, p := range pools {
		p.probe(metric, wrong, func(counts []count, loss, stake float64) {
			u := &parts[counts[0].unit]
			if !math.IsNaN(loss) {
				u.Loss += loss / span
			}
			if math.IsNaN(stake) { // without this unit's right answers the metric is undefined
				stake = m.best - m.worst
			}
			u.Stake += math.Abs(stake / span)
			for _, c := range counts {
				u.Rows += c.n
				u.Worth += c.n * worth[c.truth] / span
				if !slices.Contains(u.classes, c.truth) {
					u.classes = append(u.classes, c.truth)
				}
			}
		})
	}
	for i := range parts {
		u := &parts[i]
		u.Name, u.Stratum = names[i], lists.Ranges(lists.Distinct(u.classes))
		u.Worth /= max(1, u.Rows)
		u.Stake = cmp.Or(u.Stake, math.Abs(u.Loss))
	}
	return lists.Filter(parts, func(u part) bool { return u.Stake > 1e-15 })
}

// noted returns the parts' units, and says why they support no interval, if they do not.
func noted(t *task.Task, holders [][]int, parts []part) (units []infer.Unit, note string) {
	units = lists.Map(parts, func(u part) infer.Unit { return u.Unit })
	for _, u := range parts {
		for _, class := range u.classes {
			if len(holders[class]) == 1 {
				return units, fmt.Sprintf("no interval: class %s has only one test unit (%s)",
					t.Classes()[class], u.Name)
			}
		}
	}
	if len(units) < 2 {
		return units, "no interval: the metric depends on fewer than two test units"
	}
	return units, ""
}

// unitsByClass returns the units that have rows of each class.
func unitsByClass(t *task.Task) [][]int {
	units := make([][]int, len(t.Classes()))
	for _, r := range t.FirstRows() {
		units[r.Class] = append(units[r.Class], r.Unit)
	}
	return lists.Map(units, lists.Distinct)
}

// A Contrast is one score minus another. NaN means undefined.
type Contrast struct {
	Value     float64
	Low, High float64 // its 95% interval, where both scores have one
}

// Difference returns a metric of cell a minus that of cell b. The cells may be of different splits or studies.
// Units of the same name are paired, which narrows the interval where the two scores rise and fall together. A
// stored result does not have the predictions for that, so its scores count as independent.
func Difference(metric string, a, b *Cell) (Contrast, error) {
	x, errA := a.Scores.Of(metric)
	y, errB := b.Scores.Of(metric)
	value, correlation := scoreMinus(x.Value, y.Value), infer.Correlation(a.estimateOf(metric), b.estimateOf(metric))
	return Contrast{
		Value: value,
		Low:   value - infer.Margin(x.Value-x.Low, y.High-y.Value, correlation),
		High:  value + infer.Margin(x.High-x.Value, y.Value-y.Low, correlation),
	}, cmp.Or(errA, errB)
}

// scoreMinus returns a minus b, or 0 if they differ only by rounding, as equal scores summed in another order do.
func scoreMinus(a, b float64) float64 {
	if math.Abs(a-b) < 1e-12*math.Abs(a) {
		return 0
	}
	return a - b
}

// estimateOf returns the units' parts in a metric. It has no units where the cell cannot measure that metric.
func (c *Cell) estimateOf(metric string) infer.Estimate {
	at := slices.IndexFunc(c.Split.metrics, func(m Metric) bool { return m.Name() == metric })
	if at < 0 || len(c.Predictions) == 0 {
		return infer.Estimate{}
	}
	return c.measure(len(c.Folds), c.Split.metrics[at])[0].estimate
}
