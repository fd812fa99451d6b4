package figure

import (
	"fmt"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// groupWidth is the share of the distance between categories that one fills.
const groupWidth = 0.76

// Dots marks a value for each category, with its interval unless low and high
// are nil. Each call adds a series beside the earlier ones.
func (f *Figure) Dots(name string, categories []string, values, low, high []float64) *Figure {
	s := f.style(name)
	f.enter(name, s, &plotter.Scatter{GlyphStyle: s.glyph(3)})
	return f.group(name, categories, values, low, high, func(c frame, x []float64, _ float64) {
		for i := range min(len(low), len(high)) {
			c.segment(style{colour: s.colour}.line(1.1), x[i], low[i], x[i], high[i])
		}
		c.dots(s.glyph(3), x, values)
	})
}

// Bars is like Dots, with bars that rise from zero.
func (f *Figure) Bars(name string, categories []string, values, low, high []float64) *Figure {
	colour := f.area(name)
	f.ground()
	return f.group(name, categories, values, low, high, func(c frame, x []float64, width float64) {
		for i, v := range values {
			c.bar(colour, x[i], 0.92*width, 0, v)
		}
		for i := range min(len(low), len(high)) {
			c.segment(style{colour: ink}.line(0.9), x[i], low[i], x[i], high[i])
		}
	})
}

// Stack puts a bar for each category on top of those of the earlier calls.
func (f *Figure) Stack(name string, categories []string, values []float64) *Figure {
	if !f.agree(fmt.Sprintf("series %q", name), len(categories), "categories", len(values), "values") {
		return f
	}
	colour := f.area(name)
	f.ground()
	for i, v := range values {
		x := f.x.place(categories[i])
		if finite(v) {
			base := f.stacked[x]
			f.stacked[x] += v
			f.cover(name, []float64{x}, []float64{base + v})
			f.add(func(c frame) { c.bar(colour, x, groupWidth, base, base+v) })
		}
	}
	return f
}

// Box adds a category with the box plot of values. It shows the quartiles, whiskers to the last values within 1.5
// times the interquartile range, and the other values as points.
func (f *Figure) Box(category string, values []float64) *Figure {
	x := f.x.place(category)
	f.x.cover(x)
	f.y.cover(values...)
	return f.add(func(c frame) {
		length := c.Size().X
		if f.sideways {
			length = c.Size().Y
		}
		shown := plotter.Values(lists.Filter(values, f.y.shows))
		if len(shown) == 0 || length <= 0 {
			return
		}
		box, _ := plotter.NewBoxPlot(0.6*length/vg.Length(len(f.x.categories)), x, shown) // its two errors are ruled out
		s := style{colour: colours[0]}
		box.Horizontal, box.CapWidth, box.FillColor = f.sideways, 0, mix(s.colour, white, 0.6)
		box.BoxStyle, box.WhiskerStyle, box.MedianStyle = s.line(0), s.line(0.9), s.line(1.6)
		box.GlyphStyle = s.glyph(1.2)
		c.draw(box)
	})
}

// BoxBy draws a Box for each distinct label, in the order of [Sorted]. Value i has labels[i].
func (f *Figure) BoxBy(labels []string, values []float64) *Figure {
	for _, rows := range f.byLabel("BoxBy", labels, values) {
		f.Box(labels[rows[0]], lists.Pick(values, rows))
	}
	return f
}

func (f *Figure) ground() {
	f.y.grounded = true
	f.y.levels = append(f.y.levels, 0)
}

// group gives a series the next slot in each category, and has draw draw it, given the slots' middles and their width.
func (f *Figure) group(name string, categories []string, values, low, high []float64,
	draw func(c frame, x []float64, width float64)) *Figure {
	places := f.cover(name, lists.Map(categories, f.x.place), values, low, high)
	slot := float64(f.slots)
	f.slots++
	return f.add(func(c frame) {
		width := groupWidth / float64(f.slots)
		draw(c, lists.Map(places, func(x float64) float64 { return x - groupWidth/2 + (slot+0.5)*width }), width)
	})
}
