package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// How many scores a table and a figure have room for.
const mostRows, mostDots = 100, 60

// A family is a row of a table or a dot of a figure: one cell or, where there
// are too many to show, the points of a sweep.
type family struct {
	familyName
	cells []*eval.Cell
}

type familyName struct {
	split, model string
	leaky        bool
}

// families returns the cells in view, gathered as little as will fit the room, and a note of what that took.
func (v *View) families(room int) (families []family, note string) {
	for _, name := range []func(*eval.Cell) familyName{
		func(c *eval.Cell) familyName { return familyName{c.Split.Name, modelLabel(c), c.Split.Leaky} },
		func(c *eval.Cell) familyName { return familyName{c.Split.Name, c.Model.Family(), c.Split.Leaky} },
		func(c *eval.Cell) familyName { return familyName{c.Split.Family(), c.Model.Family(), c.Split.Leaky} },
	} {
		families = lists.Map(lists.GroupBy(v.cells, name), func(same []*eval.Cell) family { return family{name(same[0]), same} })
		if len(families) <= room {
			break
		}
	}
	if len(families) < len(v.cells) {
		note = "A name with [*] represents all points of a sweep, and shows the median of their scores."
	}
	if len(families) > mostRows {
		note += fmt.Sprintf(" These are the first %d of %d; summary.csv lists all of them.", mostRows, len(families))
		families = families[:mostRows]
	}
	return families, note
}

// score returns the summary of a lone cell, and else the median of the cells' values, which has no interval.
func (f family) score(metric string) eval.Summary {
	s := scoreOf(f.cells[0], metric)
	if values := defined(f.cells, metric); len(f.cells) > 1 && len(values) > 0 {
		n := len(values)
		s.Value, s.Note = (values[(n-1)/2]+values[n/2])/2, ""
		s.Low, s.High = math.NaN(), math.NaN()
	}
	return s
}

// spread writes the interval of a lone cell, and else the lowest and the highest of the cells' values.
func (f family) spread(metric string) string {
	if values := defined(f.cells, metric); len(f.cells) > 1 && len(values) > 0 {
		return lowestAndHighest(values[0], values[len(values)-1])
	}
	return interval(f.score(metric))
}

// defined returns the cells' values of a metric, sorted.
func defined(cells []*eval.Cell, metric string) []float64 {
	values := slices.DeleteFunc(lists.Map(cells, func(c *eval.Cell) float64 { return scoreOf(c, metric).Value }), math.IsNaN)
	slices.Sort(values)
	return values
}

// chances returns what guessing would score in the cells, where that is defined.
func chances(cells []*eval.Cell, metric string) []float64 {
	return slices.DeleteFunc(lists.Map(cells, func(c *eval.Cell) float64 { return scoreOf(c, metric).Chance }), math.IsNaN)
}
