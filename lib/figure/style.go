package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

var (
	white = rgb(0xFFFFFF)
	faint = rgb(0xE6E6E6)
	grey  = rgb(0x666666)
	ink   = rgb(0x222222)

	// The first eight are Okabe and Ito's.
	colours = ramp(0x0072B2, 0xD55E00, 0x009E73, 0xE69F00, 0xCC79A7, 0x56B4E9, 0x222222, 0x999999,
		0x7B2CBF, 0x8CC63F, 0x8B0000, 0x00CED1, 0xF032E6, 0x6B6B00, 0x000080, 0xE6194B, 0xE3D000, 0x9A6324,
		0xB19CFF, 0x005A32, 0xFF9E8A)
	viridis = ramp(0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725)
	blues   = ramp(0xF7FBFF, 0xC6DBEF, 0x6BAED6, 0x2171B5, 0x08306B)

	shapes = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, diamond{}}
	dashes = [][]vg.Length{nil, {5, 2}, {1.5, 1.5}}
)

// diamond is a fourth filled glyph, since an outline in a pale colour is hard to see.
type diamond struct{}

func (diamond) DrawGlyph(c *draw.Canvas, sty draw.GlyphStyle, at vg.Point) {
	r := 1.2 * sty.Radius
	corners := []vg.Point{{X: -r}, {Y: r}, {X: r}, {Y: -r}}
	c.FillPolygon(sty.Color, lists.Map(corners, at.Add))
}

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

func ramp(stops ...uint32) []color.NRGBA { return lists.Map(stops, rgb) }

// mix returns the colour a share t of the way from a to b.
func mix(a, b color.NRGBA, t float64) color.NRGBA {
	part := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + t*(float64(b)-float64(a)))) }
	return color.NRGBA{R: part(a.R, b.R), G: part(a.G, b.G), B: part(a.B, b.B), A: 255}
}

func translucent(c color.NRGBA, alpha uint8) color.NRGBA {
	c.A = alpha
	return c
}

// A style tells one series from the rest. After the eighth, lines are dashed too.
type style struct {
	colour      color.NRGBA
	shape, dash int
}

// style returns the style of the named series.
func (f *Figure) style(name string) style {
	if !slices.Contains(f.series, name) {
		f.series = append(f.series, name)
	}
	i := slices.Index(f.series, name)
	return style{colours[i%len(colours)], i % len(shapes), i / 8 % len(dashes)}
}

func (s style) line(width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: s.colour, Width: width, Dashes: dashes[s.dash]}
}

func (s style) glyph(radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: s.colour, Radius: radius, Shape: shapes[s.shape]}
}
