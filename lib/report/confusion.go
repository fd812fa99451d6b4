package report

import (
	"maps"
	"slices"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// mostClasses is the size of the largest confusion matrix that a report draws.
const mostClasses = 30

// Confusion returns the classes of a split and a model's confusion matrix, summed over all folds. Rows are true
// classes, and columns are predicted classes. A stored study with more than 300 pairs of split and model keeps only
// the sum over each sweep, as the model NAME[*].
func (v *View) Confusion(split, model string) (classes []string, counts eval.Confusion) {
	return v.confusion(v.countedCell(split, model))
}

func (v *View) countedCell(split, model string) *eval.Cell {
	p := must(v.Result.Split(split))
	cells := lists.Filter(slices.Concat(v.counted, v.Result.Cells), func(c *eval.Cell) bool { return c.Split == p && c.Scores.Confusion != nil })
	return must(lists.Find("model", model, cells, modelOf))
}

// classesOn returns the classes that were tested or predicted on a split, with numbers in their order.
func (v *View) classesOn(p *eval.Plan) []string {
	seen := map[string]bool{}
	for _, c := range lists.Filter(v.counted, func(c *eval.Cell) bool { return c.Split == p }) {
		for i, class := range c.Scores.Classes {
			if lists.Sum(c.Scores.Confusion[i])+lists.Sum(lists.Column(c.Scores.Confusion, i)) > 0 {
				seen[class] = true
			}
		}
	}
	return figure.Sorted(slices.Sorted(maps.Keys(seen)))
}

func (v *View) confusion(c *eval.Cell) (classes []string, counts eval.Confusion) {
	classes = v.classesOn(c.Split)
	counts = lists.Matrix(len(classes), len(classes))
	place := lists.Map(c.Scores.Classes, func(class string) int { return slices.Index(classes, class) })
	for i, row := range c.Scores.Confusion {
		for j, n := range row {
			if n > 0 {
				counts[place[i]][place[j]] = n
			}
		}
	}
	return classes, counts
}

// ConfusionFigure draws a model's confusion matrix on a split, normalised by true class.
func (v *View) ConfusionFigure(split, model string) *figure.Figure {
	return v.confusionFigure(v.countedCell(split, model))
}

func (v *View) confusionFigure(c *eval.Cell) *figure.Figure {
	classes, shares := v.confusion(c)
	for _, row := range shares {
		total := lists.Sum(row)
		for j := range row {
			row[j] /= total
		}
	}
	side := matrixSide(classes)
	return figure.New(v.cellTitle(c), "predicted", "true").Heat(classes, classes, shares, "%.2f").Shades("fraction "+
		"of the true class", 0, 1).
		Size(side+1, side).Note(v.note(c.Split.Leaky))
}

// matrixSide returns the height in inches that a confusion matrix needs.
func matrixSide(classes []string) float64 { return min(2.2+0.27*float64(len(classes)), 7) }

// confusionPanels draws the first model of the first split, beside its leaky
// twin where it has one. It returns nil where there is nothing to draw.
func (v *View) confusionPanels() *figure.Figure {
	shown := v.matrices(1)
	if len(shown) == 0 {
		return nil
	}
	first := shown[0][0]
	panels := []*figure.Figure{v.confusionFigure(first)}
	if twin := twins(v.counted)(first); twin != nil {
		panels = append(panels, v.confusionFigure(twin))
	}
	side := matrixSide(v.classesOn(first.Split))
	return figure.Grid("", 2, panels...).Size(float64(len(panels))*(side+1), side)
}

// matrices returns the first models of each detailed split that has few enough classes to draw.
func (v *View) matrices(models int) (shown [][]*eval.Cell) {
	for _, p := range v.detailed() {
		if cells, classes := v.countedOn(p), len(v.classesOn(p)); len(cells) > 0 && classes <= mostClasses {
			shown = append(shown, cells[:min(len(cells), models, max(1, 300/(classes*classes)))])
		}
	}
	return shown
}

func (v *View) matrix(c *eval.Cell) *pageTable {
	classes, counts := v.confusion(c)
	t := newTable(append([]string{""}, classes...)...)
	for i, row := range counts {
		total := lists.Sum(row)
		t.row(append([]any{classes[i]}, lists.Map(row, func(n float64) any { return shaded(int(n), n/total) })...)...)
	}
	matrix := t.onPage(mostClasses, "")
	matrix.Caption = v.cellTitle(c)
	return matrix
}
