package figure

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A Figure is one plot, or a grid of them. It keeps the slices that it is given
// and reads them when it is drawn.
type Figure struct {
	title, note   string
	width, height vg.Length
	x, y          axis
	sideways      bool
	aspect        float64 // width over height of a picture that has no axes
	layers        []func(frame)
	series        []string // the names that have taken a style
	legend        []entry
	slots         int                 // series that stand side by side in each category
	stacked       map[float64]float64 // the top of the stack at each place
	shade         *scale
	panels        []*Figure
	columns       int
	err           error
}

// New returns an empty plot with a title and the labels of its axes, any of
// which may be empty.
func New(title, xLabel, yLabel string) *Figure {
	f := &Figure{title: title, x: axis{label: xLabel}, y: axis{label: yLabel}, stacked: map[float64]float64{}}
	return f.Size(7, 3.2)
}

// Grid lays plots out row by row. A legend that all of them share is drawn once,
// and so is each sentence of their notes.
func Grid(title string, columns int, panels ...*Figure) *Figure {
	f := New(title, "", "")
	if slices.Contains(panels, nil) {
		return f.failf("Grid has a nil panel")
	}
	f.panels, f.columns = panels, max(1, min(columns, len(panels)))
	return f.Size(8, 0.5+2.3*math.Ceil(float64(max(1, len(panels)))/float64(f.columns)))
}

// Panels is a [Grid] with one plot for each item.
func Panels[T any](title string, columns int, items []T, plot func(T) *Figure) *Figure {
	return Grid(title, columns, lists.Map(items, plot)...)
}

// Size sets the width and height in inches.
func (f *Figure) Size(width, height float64) *Figure {
	if !finite(width*height) || min(width, height) < 0.1 {
		return f.failf("Size: %g by %g inches is not a valid size", width, height)
	}
	f.width, f.height = vg.Length(width)*vg.Inch, vg.Length(height)*vg.Inch
	return f
}

// Title replaces the title.
func (f *Figure) Title(text string) *Figure {
	f.title = text
	return f
}

// NoXTicks removes the ticks of the x axis. Use it if only the order along the axis has a meaning.
func (f *Figure) NoXTicks() *Figure {
	f.x.bare = true
	return f
}

// Note sets a footnote under the figure, such as "Simulated data".
func (f *Figure) Note(text string) *Figure {
	f.note = text
	return f
}

// smallPrint returns the note, and those sentences of the panels' notes that it lacks.
func (f *Figure) smallPrint() string {
	text := f.note
	for _, p := range f.panels {
		for sentence := range strings.SplitSeq(p.smallPrint(), ". ") {
			if sentence = strings.Trim(sentence, ". "); !strings.Contains(text, sentence) {
				text += " " + sentence + "."
			}
		}
	}
	return text
}

// XRange sets the limits of the x axis. Data outside them is not drawn.
func (f *Figure) XRange(low, high float64) *Figure {
	f.x.fixed = []float64{low, high}
	return f
}

// YRange sets the limits of the y axis. Data outside them is not drawn.
func (f *Figure) YRange(low, high float64) *Figure {
	f.y.fixed = []float64{low, high}
	return f
}

// LogX makes the x axis logarithmic, and omits values that are not positive.
func (f *Figure) LogX() *Figure {
	f.x.log = true
	return f
}

// LogY makes the y axis logarithmic, and omits values that are not positive.
func (f *Figure) LogY() *Figure {
	f.y.log = true
	return f
}

// Sideways makes the x axis vertical and the y axis horizontal, which suits categories with long names.
func (f *Figure) Sideways() *Figure {
	f.sideways = true
	return f
}

// Steps returns n values that begin at start and increase by step, such as the times of samples.
func Steps(n int, start, step float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = start + float64(i)*step
	}
	return x
}

// Sorted returns each label once, with the numbers in them ordered by value: "7" before "14", and "k=5" before "k=10".
func Sorted(labels []string) []string {
	return slices.SortedFunc(slices.Values(lists.Distinct(labels)), lists.Natural)
}

// largest bounds the values that are drawn, so that no width or margin overflows.
const largest = 1e250

// finite reports whether v is a number within that bound.
func finite(v float64) bool { return math.Abs(v) < largest }
