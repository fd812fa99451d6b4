package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A scale maps values to colours.
type scale struct {
	label string
	span
	stops []color.NRGBA
}

// colour returns one of 64 shades, which are few enough to compress well.
func (s *scale) colour(v float64) color.NRGBA {
	if math.IsNaN(v) {
		return faint
	}
	ends := s.widened()
	share := min(max((v-ends.low)/ends.width(), 0), 1)
	at := math.Round(63*share) / 63 * float64(len(s.stops)-1)
	i := min(int(at), len(s.stops)-2)
	return mix(s.stops[i], s.stops[i+1], at-float64(i))
}

// write centres text on a cell of value v, in a colour that can be read there,
// and as large as fits the width. Text that would be too small is left out.
func (s *scale) write(c draw.Canvas, at vg.Point, width vg.Length, v float64, label string) {
	sty := aligned(smallText, text.XCenter, text.YCenter)
	if color.GrayModel.Convert(s.colour(v)).(color.Gray).Y < 135 {
		sty.Color = white
	}
	sty.Font.Size = min(sty.Font.Size, vg.Length(math.Floor(float64(sty.Font.Size*(width-2)/sty.Width(label)))))
	if label != "" && sty.Font.Size >= 5 {
		c.FillText(sty, at, oneLine(label))
	}
}

// barWidth returns the room that drawBar needs, or 0 for no scale.
func (s *scale) barWidth() vg.Length {
	switch {
	case s == nil:
		return 0
	case s.label == "":
		return 40
	}
	return 52
}

// drawBar draws the scale as a bar to the right of the data.
func (s *scale) drawBar(c draw.Canvas) {
	ends := s.widened()
	bar := vg.Rectangle{Min: vg.Point{X: c.Max.X + 8, Y: c.Min.Y}, Max: vg.Point{X: c.Max.X + 16, Y: c.Max.Y}}
	shade := func(row, _ int) color.NRGBA { return s.colour(ends.high - ends.width()*float64(row)/63) }
	c.DrawImage(bar, paint(1, 64, shade))
	widest := vg.Length(0)
	for _, t := range ends.ticks(float64(c.Size().Y / 32)) {
		at := vg.Point{X: bar.Max.X + 3, Y: c.Y((t.Value - ends.low) / ends.width())}
		c.FillText(aligned(smallText, text.XLeft, text.YCenter), at, t.Label)
		widest = max(widest, smallText.Width(t.Label))
	}
	if s.label != "" {
		sty := aligned(smallText, text.XCenter, text.YTop)
		sty.Rotation = math.Pi / 2
		c.FillText(sty, vg.Point{X: bar.Max.X + 6 + widest, Y: c.Center().Y}, oneLine(s.label))
	}
}

// Shades labels the colour bar of the previous picture. If low < high, it also sets the limits of the bar.
func (f *Figure) Shades(label string, low, high float64) *Figure {
	if f.shade == nil {
		return f.failf("Shades must follow Heat, Cells, Raster, Hex, or an Image and its Palette")
	}
	f.shade.label = label
	if low < high && finite(high-low) {
		f.shade.span = span{low, high}
	}
	return f
}

// Palette sets the colours of the colour bar, evenly spaced from the lowest value to the highest.
// It gives an Image a colour bar, for which Shades then states the values at the ends.
func (f *Figure) Palette(colours ...color.Color) *Figure {
	if len(colours) < 2 {
		return f.failf("Palette needs at least two colours")
	}
	if f.shade == nil {
		f.shade = &scale{span: span{0, 1}}
	}
	f.shade.stops = lists.Map(colours, func(c color.Color) color.NRGBA { return color.NRGBAModel.Convert(c).(color.NRGBA) })
	return f
}
