package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// An entry is a series in a legend.
type entry struct {
	name   string
	style  style
	sample plot.Thumbnailer
}

func (f *Figure) enter(name string, s style, sample plot.Thumbnailer) {
	if name != "" && !slices.ContainsFunc(f.legend, func(e entry) bool { return e.name == name }) {
		f.legend = append(f.legend, entry{name, s, sample})
	}
}

// area enters a filled series in the legend, and returns its colour.
func (f *Figure) area(name string) color.NRGBA {
	s := f.style(name)
	f.enter(name, s, &plotter.Polygon{Color: s.colour})
	return s.colour
}

// sharedLegend returns the legend that all panels have, or nil where theirs differ.
func sharedLegend(panels []*Figure) []entry {
	same := func(a, b entry) bool { return a.name == b.name && a.style == b.style }
	for _, p := range panels {
		if !slices.EqualFunc(p.legend, panels[0].legend, same) {
			return nil
		}
	}
	return panels[0].legend
}

// drawHead draws a title and a legend at the top of c, and returns where they end.
// The legend runs in rows above the data, where gonum's would be a column that covers some.
func drawHead(c draw.Canvas, sty text.Style, title string, legend []entry) vg.Length {
	x, y := c.Min.X, c.Max.Y
	for _, line := range wrap(sty, title, c.Size().X) {
		c.FillText(aligned(sty, text.XLeft, text.YTop), vg.Point{X: x, Y: y}, line)
		y -= sty.Font.Size + 3
	}
	const key, pitch = 16, 12
	for _, e := range legend {
		name := shorten(e.name)
		width := key + smallText.Width(name)
		if x > c.Min.X && x+width > c.Max.X {
			x, y = c.Min.X, y-pitch
		}
		box := vg.Rectangle{Min: vg.Point{X: x + 1, Y: y - 10}, Max: vg.Point{X: x + 13, Y: y - 2}}
		e.sample.Thumbnail(&draw.Canvas{Canvas: c, Rectangle: box})
		c.FillText(aligned(smallText, text.XLeft, text.YCenter), vg.Point{X: x + key, Y: y - pitch/2}, name)
		x += width + 10
	}
	if len(legend) > 0 {
		y -= pitch + 2
	}
	return y
}
