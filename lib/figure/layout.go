package figure

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// plots returns the panels of a grid. Any other figure, and a grid that has failed, is its own one panel.
func (f *Figure) plots() []*Figure {
	if len(f.panels) == 0 || f.err != nil {
		return []*Figure{f}
	}
	return f.panels
}

// drawPage draws the whole figure, with a warning under it unless that is empty.
func (f *Figure) drawPage(page draw.Canvas, warning string) {
	page.SetColor(white)
	page.Fill(page.Path())
	c := draw.Crop(page, 6, -6, 3, -4)
	c.Min.Y = drawFoot(c, errorText, warning)
	c.Min.Y = drawFoot(c, noteText, f.smallPrint()) + 1
	plots := f.plots()
	if plots[0] == f {
		drawPanels(c, 1, plots, titleText, true)
		return
	}
	shared := sharedLegend(plots)
	c.Max.Y = drawHead(c, titleText, f.title, shared)
	drawPanels(c, f.columns, plots, labelText, shared == nil)
}

// drawFoot draws small print at the bottom of c, and returns where it ends.
func drawFoot(c draw.Canvas, sty text.Style, note string) vg.Length {
	for _, line := range slices.Backward(wrap(sty, note, c.Size().X)) {
		c.FillText(sty, c.Min, line)
		c.Min.Y += 11
	}
	return c.Min.Y
}

// drawPanels draws plots in a grid, with the data of each row and column aligned.
// It does without plot.Align, which makes all panels as small as the one with the longest labels.
func drawPanels(c draw.Canvas, columns int, panels []*Figure, title text.Style, legends bool) {
	tiles := draw.Tiles{Cols: columns, Rows: (len(panels) + columns - 1) / columns, PadX: 10, PadY: 8}
	cells, areas := make([]draw.Canvas, len(panels)), make([]vg.Rectangle, len(panels))
	plots := make([]*plot.Plot, len(panels)) // nil for a panel without axes
	for i, f := range panels {
		cells[i] = tiles.At(c, i%columns, i/columns)
		var legend []entry
		if legends {
			legend = f.legend
		}
		cells[i].Max.Y = drawHead(cells[i], title, f.title, legend) - 2
		cells[i].Max.X -= f.shade.barWidth()
		err := f.fault()
		switch {
		case err != nil:
			drawHead(cells[i], errorText, "Error: "+err.Error(), nil)
		case f.aspect != 0:
			p, _ := f.plot(cells[i]) // its axes are not drawn
			f.drawData(f.frame(fit(cells[i], f.aspect), p))
		default:
			plots[i], areas[i] = f.plot(cells[i])
		}
	}
	for i, p := range plots {
		if p == nil {
			continue
		}
		var left, bottom, top vg.Length
		for j, area := range areas {
			if plots[j] != nil && j%columns == i%columns {
				left = max(left, area.Min.X-areas[i].Min.X)
			}
			if plots[j] != nil && j/columns == i/columns {
				bottom, top = max(bottom, area.Min.Y-areas[i].Min.Y), min(top, area.Max.Y-areas[i].Max.Y)
			}
		}
		cell := draw.Crop(cells[i], left, 0, bottom, top)
		data := panels[i].frame(p.DataCanvas(cell), p)
		panels[i].drawRules(data)
		p.Draw(cell)
		panels[i].drawData(data)
	}
}

// plot returns a plot that draws the axes alone in a cell, and the area that they leave for the data.
func (f *Figure) plot(cell draw.Canvas) (*plot.Plot, vg.Rectangle) {
	p := plot.New()
	p.BackgroundColor = nil
	horizontal, vertical := &f.x, &f.y
	if f.sideways {
		horizontal, vertical = vertical, horizontal
	}
	horizontal.configure(&p.X, false)
	vertical.configure(&p.Y, true)
	area := cell.Rectangle
	for range 2 { // the labels of each axis take room from the other
		horizontal.mark(&p.X, area.Size().X, false)
		vertical.mark(&p.Y, area.Size().Y, true)
		area = p.DataCanvas(cell).Rectangle
	}
	return p, area
}

// drawRules draws faint lines at the ticks of y, and between groups of series.
func (f *Figure) drawRules(c frame) {
	if f.y.categories != nil || f.shade != nil {
		return
	}
	rule, y := draw.LineStyle{Color: faint, Width: 0.5}, c.plot.Y
	if f.sideways {
		y = c.plot.X
	}
	for _, t := range y.Tick.Marker.Ticks(y.Min, y.Max) {
		c.segment(rule, c.x.low, t.Value, c.x.high, t.Value)
	}
	for i := 1; f.slots > 1 && i < len(f.x.categories); i++ {
		c.segment(rule, float64(i)-0.5, c.y.low, float64(i)-0.5, c.y.high)
	}
}

func (f *Figure) drawData(c frame) {
	for _, layer := range f.layers {
		layer(c)
	}
	if f.shade != nil {
		f.shade.drawBar(c.Canvas)
	}
}

// fit returns the largest part of c, at its top left, whose width over height is aspect.
func fit(c draw.Canvas, aspect float64) draw.Canvas {
	width := min(c.Size().X, c.Size().Y*vg.Length(aspect))
	c.Max.X, c.Min.Y = c.Min.X+width, c.Max.Y-width/vg.Length(aspect)
	return c
}
