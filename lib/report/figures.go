package report

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// ScoresFigure draws a metric for each model on each split, with its interval and the chance level. An empty name
// selects the headline metric.
func (v *View) ScoresFigure(metric string) *figure.Figure {
	fig, _ := v.scoresFigure(metric)
	return fig
}

// scoresFigure also returns the height in inches that the figure needs when it lies sideways.
func (v *View) scoresFigure(metric string) (_ *figure.Figure, height float64) {
	mixed := metric == "" && v.mixed()
	metric = v.metric(metric)
	families, gathered := v.families(mostDots)
	// Beside other splits, one that tests one class shows its recall, so that higher is better throughout.
	drawn := func(f family) string {
		if mixed && v.oneClass(f.cells[0].Split) {
			return testedRecall(f.cells[0])
		}
		return metric
	}
	series := func(f family) string { return f.model }
	category := func(f family) string {
		if drawn(f) != metric {
			return markedAs(f.split, f.cells[0].Split) + ": " + prose(drawn(f))
		}
		return markedAs(f.split, f.cells[0].Split)
	}
	axis := prose(metric)
	if mixed {
		axis += " or recall"
	}
	if models := len(lists.Keys(families, series)); models > 6 && models > len(lists.Keys(families, category)) {
		category, series = series, category
	}
	fig := figure.New(v.title(), "", axis)
	fraction, intervals := true, false
	groups := lists.GroupBy(families, series)
	for _, same := range groups {
		var values, low, high []float64
		for _, f := range same {
			s := f.score(drawn(f))
			values = append(values, s.Value)
			low, high = append(low, s.Low), append(high, s.High)
			fraction = fraction && !(s.Value > 1 || s.Value < 0)
			intervals = intervals || !math.IsNaN(s.Low)
		}
		fig.Dots(series(same[0]), lists.Map(same, category), values, low, high)
	}
	isShare := func(m eval.Metric) bool { return strings.HasSuffix(metric, m.Name()) }
	if fraction && (isRecall(metric) || slices.ContainsFunc(append(eval.Metrics(), eval.FalseAlarmRate{}), isShare)) {
		fig.YRange(-0.03, 1.03)
	}
	if chances := chances(v.cells, metric); len(chances) > 0 && !mixed { // a recall has no level of chance
		if low, high := slices.Min(chances), slices.Max(chances); high-low < 0.005 {
			fig.Level("chance", low)
		} else {
			fig.Level("lowest chance", low).Level("highest chance", high)
		}
	}
	categories := lists.Keys(families, category)
	height = 1.5 + 0.06*float64(len(groups)) + float64(len(categories))*max(0.2, 0.085*float64(len(groups)))
	if len(strings.Join(categories, "    ")) > 90 || len(categories) > 6 {
		fig.Sideways().Size(7, height)
	}
	if intervals {
		gathered += " The lines are 95% confidence intervals over the test units."
	}
	return fig.Note(v.note(v.anyLeaky(), gathered)), height
}

// testedRecall returns the name of the recall that a cell of a split with one tested class has a value for.
func testedRecall(c *eval.Cell) string {
	for _, s := range c.Scores.Summary {
		if isRecall(s.Metric) && !math.IsNaN(s.Value) {
			return s.Metric
		}
	}
	return headlineOf(c)
}

// SplitFigure draws up to 16 folds of a split's first round, with one row per fold and one column per window. The
// windows are grouped by unit. If there are many windows, it draws an evenly spaced sample.
func SplitFigure(p *eval.Plan) *figure.Figure {
	const train, test, blank = 0, 1, -1
	t := p.Task
	if t == nil {
		return figure.New(p.Name, "", "").Fail(errors.New("a stored result does not contain folds to draw; compute " +
			"the folds with eval.Cut"))
	}
	var columns []int // the rows' numbers
	every := 1 + t.Len()/300
	for _, unit := range lists.Gather(t.Len(), func(i int) int { return t.Row(i).Unit }) {
		for n := 0; n < len(unit); n += every {
			columns = append(columns, t.Row(unit[n]).Number)
		}
		columns = append(columns, blank)
	}
	var names []string
	var kinds [][]int
	for _, f := range p.Folds[:min(len(p.Folds), 16)] {
		if f.Round > 1 && p.Folds[1].Round == 1 {
			break
		}
		sides := [][]int{train: f.Train.Numbers(), test: f.Test.Numbers()}
		names = append(names, fmt.Sprint("fold ", len(names)+1))
		kinds = append(kinds, lists.Map(columns, func(number int) int {
			return slices.IndexFunc(sides, func(numbers []int) bool {
				_, found := slices.BinarySearch(numbers, number)
				return found
			})
		}))
	}
	unit := t.Spec().Unit
	return figure.New(splitLabel(p), "windows, grouped by "+unit, "").Tiles(names, kinds, "train", "test").NoXTicks().
		Size(7, 1.2+0.22*float64(len(names))).Note(smallPrint(t.Catalog().Simulated, p.Leaky, unit))
}
