package figure

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// Line joins the points (x[i], y[i]). A nil x counts from 0.
func (f *Figure) Line(name string, x, y []float64) *Figure {
	return f.Band(name, x, y, nil, nil)
}

// Signal is a Line of samples against time in seconds, given their rate in Hz.
func (f *Figure) Signal(name string, samples []float64, rate float64) *Figure {
	if !finite(rate) || rate <= 0 {
		return f.failf("series %q has a rate of %g Hz", name, rate)
	}
	return f.Line(name, Steps(len(samples), 0, 1/rate), samples)
}

// Band is a Line in a shaded band from low to high.
func (f *Figure) Band(name string, x, y, low, high []float64) *Figure {
	x = f.cover(name, x, y, low, high)
	s := f.style(name)
	f.enter(name, s, &plotter.Line{LineStyle: s.line(1.4)})
	width := vg.Length(1.3)
	if len(y) > 300 {
		width = 0.7
	}
	return f.add(func(c frame) {
		c.fill(translucent(s.colour, 50), x, low, high)
		c.line(s.line(width), x, y)
	})
}

// BandOf is a Band whose value and interval at each x come from a function.
func (f *Figure) BandOf(name string, x []float64, at func(x float64) (y, low, high float64)) *Figure {
	m := lists.Matrix(3, len(x))
	for i := range x {
		m[0][i], m[1][i], m[2][i] = at(x[i])
	}
	return f.Band(name, x, m[0], m[1], m[2])
}

// Scatter marks the points (x[i], y[i]). A nil x counts from 0.
func (f *Figure) Scatter(name string, x, y []float64) *Figure {
	x = f.cover(name, x, y)
	s := f.style(name)
	f.enter(name, s, &plotter.Scatter{GlyphStyle: s.glyph(3)})
	glyph := s.glyph(2.6)
	if len(y) > 60 {
		glyph.Radius, glyph.Color = 1.7, translucent(s.colour, 170)
	}
	return f.add(func(c frame) { c.dots(glyph, x, y) })
}

// ScatterBy draws a Scatter for each distinct label, in the order of [Sorted]. Point i has labels[i].
// Up to 21 labels have colours of their own. A nil x counts from 0 within each label.
func (f *Figure) ScatterBy(labels []string, x, y []float64) *Figure {
	if x != nil && !f.agree("ScatterBy", len(x), "x values", len(y), "y values") {
		return f
	}
	for _, rows := range f.byLabel("ScatterBy", labels, y) {
		f.Scatter(labels[rows[0]], lists.Pick(x, rows), lists.Pick(y, rows))
	}
	return f
}

// byLabel groups the indices of values by their labels, in the order of [Sorted].
func (f *Figure) byLabel(call string, labels []string, values []float64) [][]int {
	if !f.agree(call, len(labels), "labels", len(values), "values") {
		return nil
	}
	groups := lists.Gather(len(labels), func(i int) string { return labels[i] })
	slices.SortFunc(groups, func(a, b []int) int { return lists.Natural(labels[a[0]], labels[b[0]]) })
	return groups
}

// Hist draws the outline of a histogram of values, with equal bins over their range. It is scaled to an area of 1,
// so that groups of different sizes can be compared.
func (f *Figure) Hist(name string, values []float64, bins int) *Figure {
	values = lists.Filter(values, finite)
	if len(values) == 0 {
		return f.Line(name, nil, nil) // its legend entry stays
	}
	hist, err := plotter.NewHist(plotter.Values(values), bins)
	if err != nil {
		return f.failf("series %q: %w", name, err)
	}
	hist.Normalize(1)
	x, y := []float64{hist.Bins[0].Min}, []float64{0}
	for _, bin := range hist.Bins {
		x, y = append(x, bin.Min, bin.Max), append(y, bin.Weight, bin.Weight)
	}
	x, y = append(x, x[len(x)-1]), append(y, 0)
	f.y.grounded = true
	return f.Band(name, x, y, make([]float64, len(y)), y)
}

// Mark draws a dashed vertical line behind the data at each x, for example at the harmonics of a fault.
func (f *Figure) Mark(name string, x ...float64) *Figure {
	s := f.style(name)
	s.dash = 1
	f.enter(name, s, &plotter.Line{LineStyle: s.line(0.8)})
	f.layers = slices.Insert(f.layers, 0, func(c frame) {
		for _, at := range x {
			c.segment(s.line(0.8), at, c.y.low, at, c.y.high)
		}
	})
	return f
}

// Level draws a grey horizontal line at y, for example at the chance level or a threshold.
func (f *Figure) Level(name string, y float64) *Figure {
	s := style{colour: grey, dash: 1}
	if slices.ContainsFunc(f.legend, func(e entry) bool { return e.style == s && e.name != name }) {
		s.dash = 2
	}
	f.enter(name, s, &plotter.Line{LineStyle: s.line(1.4)})
	f.y.levels = append(f.y.levels, y)
	return f.add(func(c frame) { c.segment(s.line(0.9), c.x.low, y, c.x.high, y) })
}

// Label writes text just above the point (x, y).
func (f *Figure) Label(label string, x, y float64) *Figure {
	return f.add(func(c frame) {
		at := c.runs([]float64{x}, []float64{y})[0]
		c.draw(&plotter.Labels{
			XYs:       at,
			Labels:    []string{oneLine(label)}[:len(at)],
			TextStyle: []text.Style{aligned(smallText, text.XCenter, text.YBottom)},
			Offset:    vg.Point{Y: 3},
		})
	})
}

// add appends a layer, which is drawn only where the plot has no fault.
func (f *Figure) add(layer func(frame)) *Figure {
	f.layers = append(f.layers, layer)
	return f
}

// cover checks the lengths of a series, widens the axes to hold it, and returns its x values.
func (f *Figure) cover(name string, x, y []float64, bounds ...[]float64) []float64 {
	if x == nil {
		x = Steps(len(y), 0, 1)
	}
	series := fmt.Sprintf("series %q", name)
	f.agree(series, len(x), "x values", len(y), "values")
	f.x.cover(x...)
	f.y.cover(y...)
	for _, bound := range bounds {
		if bound != nil && f.agree(series, len(y), "values", len(bound), "interval bounds") {
			f.y.cover(bound...)
		}
	}
	return x
}
