package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
)

// A frame is the part of the page that holds a plot's data. It hands gonum's plotters
// the points that the axes can show, turned where the plot is sideways.
type frame struct {
	draw.Canvas
	of   *Figure
	plot *plot.Plot
	x, y span // the ends of the axes
}

func (f *Figure) frame(c draw.Canvas, p *plot.Plot) frame {
	x, y := span{p.X.Min, p.X.Max}, span{p.Y.Min, p.Y.Max}
	if f.sideways {
		x, y = y, x
	}
	return frame{c, f, p, x, y}
}

func (c frame) draw(p plot.Plotter) { p.Plot(c.Canvas, c.plot) }

// runs returns the points (x[i], y[i]) between the gaps of a series.
func (c frame) runs(x, y []float64) []plotter.XYs {
	var runs []plotter.XYs
	run := make(plotter.XYs, 0, len(y))
	for i := range y {
		switch {
		case !c.of.x.shows(x[i]) || !c.of.y.shows(y[i]):
			runs, run = append(runs, run), run[len(run):]
		case c.of.sideways:
			run = append(run, plotter.XY{X: y[i], Y: x[i]})
		default:
			run = append(run, plotter.XY{X: x[i], Y: y[i]})
		}
	}
	return append(runs, run)
}

func (c frame) line(sty draw.LineStyle, x, y []float64) {
	for _, run := range c.runs(x, y) {
		c.draw(&plotter.Line{XYs: c.thin(run), LineStyle: sty})
	}
}

func (c frame) segment(sty draw.LineStyle, x0, y0, x1, y1 float64) {
	c.line(sty, []float64{x0, x1}, []float64{y0, y1})
}

func (c frame) dots(sty draw.GlyphStyle, x, y []float64) {
	c.draw(&plotter.Scatter{XYs: slices.Concat(c.runs(x, y)...), GlyphStyle: sty})
}

// fill shades the area from low to high. On a logarithmic axis, one that starts from zero starts from the axis' end.
func (c frame) fill(colour color.Color, x, low, high []float64) {
	low = slices.Clone(low)
	for i := range low {
		low[i] = max(low[i], c.y.low)
	}
	out, back := c.thin(slices.Concat(c.runs(x, low)...)), c.thin(slices.Concat(c.runs(x, high)...))
	slices.Reverse(back)
	if len(out) > 0 && len(back) > 0 {
		c.draw(&plotter.Polygon{XYs: []plotter.XYs{append(out, back...)}, Color: colour})
	}
}

func (c frame) bar(colour color.Color, x, width, from, to float64) {
	c.fill(colour, []float64{x - width/2, x + width/2}, []float64{from, from}, []float64{to, to})
}

// thin keeps, of each run of points that fall within half a point of page along
// x, only the lowest and the highest, so a long signal keeps its peaks and costs
// no more to draw than the page can show.
func (c frame) thin(path plotter.XYs) plotter.XYs {
	if len(path) <= 1000 {
		return path
	}
	across := func(i int) float64 { return c.plot.X.Norm(path[i].X) * float64(c.Size().X) }
	var kept plotter.XYs
	for start := 0; start < len(path); {
		end, low, high := start+1, start, start
		for first := across(start); end < len(path) && math.Abs(across(end)-first) < 0.5; end++ {
			if path[end].Y < path[low].Y {
				low = end
			}
			if path[end].Y >= path[high].Y {
				high = end
			}
		}
		kept = append(kept, path[min(low, high)], path[max(low, high)])
		start = end
	}
	return slices.Compact(kept)
}
