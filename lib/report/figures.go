package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// ScoresFigure draws a metric, or for "" the headline one, for each model on
// each split, with its interval and what guessing would score.
func (v *View) ScoresFigure(metric string) *figure.Figure {
	metric = v.metric(metric)
	families, gathered := v.families(mostDots)
	category, series := func(f family) string { return f.split }, func(f family) string { return f.model }
	if models := len(distinct(families, series)); models > 6 && models > len(distinct(families, category)) {
		category, series = series, category
	}
	fig := figure.New(v.title(), "", prose(metric))
	fraction, intervals := true, false
	groups := lists.GroupBy(families, series)
	for _, same := range groups {
		var values, low, high []float64
		for _, f := range same {
			s := f.score(metric)
			values, low, high = append(values, s.Value), append(low, s.Low), append(high, s.High)
			fraction, intervals = fraction && !(s.Value > 1 || s.Value < 0), intervals || !math.IsNaN(s.Low)
		}
		fig.Dots(series(same[0]), each(same, category), values, low, high)
	}
	if fraction && slices.ContainsFunc(eval.Metrics(), func(m eval.Metric) bool { return strings.HasSuffix(metric, m.Name) }) {
		fig.YRange(-0.03, 1.03)
	}
	if chances := chances(v.cells, metric); len(chances) > 0 {
		if low, high := slices.Min(chances), slices.Max(chances); high-low < 0.005 {
			fig.Level("chance", low)
		} else {
			fig.Level("lowest chance", low).Level("highest chance", high)
		}
	}
	if categories := distinct(families, category); len(strings.Join(categories, "    ")) > 90 || len(categories) > 6 {
		fig.Sideways().Size(7, 1.5+0.06*float64(len(groups))+float64(len(categories))*max(0.2, 0.085*float64(len(groups))))
	}
	if intervals && gathered == "" {
		gathered = "Lines are 95% intervals, by bootstrap over units."
	}
	return fig.Note(v.note(v.anyLeaky(), gathered))
}

// chances returns what guessing would score in the cells, where that is defined.
func chances(cells []cell, metric string) []float64 {
	return slices.DeleteFunc(each(cells, func(c cell) float64 { return c.score(metric).Chance }), math.IsNaN)
}

func (v *View) title() string { return cmp.Or(v.Manifest.Title, v.Manifest.Name) }

// Confusion returns the classes of a split, and a model's test rows over all
// its folds, counted by true class (rows) and predicted class (columns). A study
// of over 300 cells keeps only the sum over each sweep, as the model NAME[*].
func (v *View) Confusion(split, model string) (classes []string, counts eval.Confusion) {
	rows := slices.DeleteFunc(slices.Clone(v.tables["confusion.csv"]), func(r Record) bool { return r.Text("split") != split })
	classes = slices.Concat(distinct(rows, column("truth")), distinct(rows, column("predicted")))
	slices.Sort(classes)
	classes = slices.Compact(classes)
	counts = each(classes, func(string) []float64 { return make([]float64, len(classes)) })
	for _, r := range rows {
		if r.Text("model") == model {
			counts[slices.Index(classes, r.Text("truth"))][slices.Index(classes, r.Text("predicted"))] += r.Number("count")
		}
	}
	return classes, counts
}

// ConfusionFigure draws what a model predicted on a split, as shares of each true class.
func (v *View) ConfusionFigure(split, model string) *figure.Figure {
	classes, shares := v.Confusion(split, model)
	for _, row := range shares {
		total := floats.Sum(row)
		for j := range row {
			row[j] /= total
		}
	}
	side := matrixSide(classes)
	return figure.New(v.cellTitle(pair{split, model}), "predicted", "true").Heat(classes, classes, shares, "%.2f").Shades("share of the true class", 0, 1).
		Size(side+1, side).Note(v.note(v.leaky[split]))
}

// cellTitle names a cell, and what kind of score it has.
func (v *View) cellTitle(p pair) string {
	title := p.model + " on " + v.splitLabel(p.split)
	if v.Simulated {
		title += ", simulated"
	}
	return title
}

// mostClasses is the size of the largest confusion matrix that a report draws.
const mostClasses = 30

// confusionPanels draws the first model of the first split, beside its leaky
// twin where it has one. It returns nil where there is nothing to draw.
func (v *View) confusionPanels() *figure.Figure {
	shown := v.matrices(1)
	if len(shown) == 0 {
		return nil
	}
	first := shown[0][0]
	panels := []*figure.Figure{v.ConfusionFigure(first.split, first.model)}
	if split, ok := v.twins()(first); ok {
		panels = append(panels, v.ConfusionFigure(split, first.model))
	}
	classes, _ := v.Confusion(first.split, first.model)
	side := matrixSide(classes)
	return figure.Grid("", 2, panels...).Size(float64(len(panels))*(side+1), side)
}

// matrixSide returns the height in inches that a confusion matrix needs.
func matrixSide(classes []string) float64 { return min(2.2+0.27*float64(len(classes)), 7) }

// SplitFigure draws the folds of a split's first round, up to 16: a row a fold
// and a column a window, with each unit's windows together. Of many windows it
// takes an even sample.
func SplitFigure(study *experiment.Study, p *experiment.Plan) *figure.Figure {
	const train, test, blank = 0, 1, -1
	var columns []int // indices of rows
	every := 1 + len(p.Set.Rows)/300
	for _, unit := range lists.GroupBy(p.Set.All(), func(i int) int { return p.Set.Rows[i].Unit }) {
		for n := 0; n < len(unit); n += every {
			columns = append(columns, unit[n])
		}
		columns = append(columns, blank)
	}
	var names []string
	var kinds [][]int
	for _, f := range p.Folds[:min(len(p.Folds), 16)] {
		if f.Round > 1 && p.Folds[1].Round == 1 {
			break
		}
		names, kinds = append(names, fmt.Sprint("fold ", len(names)+1)), append(kinds, each(columns, func(i int) int {
			for side, rows := range [][]int{train: f.Train, test: f.Test} {
				if _, found := slices.BinarySearch(rows, i); found {
					return side
				}
			}
			return blank
		}))
	}
	return figure.New(marked(p.Name, p.Leaky), "windows, in a block for each "+p.Set.Unit, "").Tiles(names, kinds, "train", "test").NoXTicks().
		Size(7, 1.2+0.22*float64(len(names))).Note(smallPrint(study.Catalog.Simulated, p.Leaky, p.Set.Unit))
}
