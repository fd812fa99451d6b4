package figure

import (
	"image/color"
	"math"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/width"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

var (
	typesetter = wideText{text.Plain{Fonts: font.DefaultCache}}

	titleText = sans(11, color.Black)
	labelText = sans(9.5, color.Black)
	smallText = sans(8.5, color.Black)
	noteText  = sans(8.5, grey)
	errorText = sans(8.5, rgb(0xB00020))
)

// wideText leaves a full square for each Chinese, Japanese or Korean character.
// Our font lacks them, and the viewer of an SVG draws them with a font of its own.
type wideText struct{ text.Plain }

func (w wideText) Box(s string, f font.Font) (width, height, depth vg.Length) {
	dashed := strings.Map(func(r rune) rune {
		if isWide(r) {
			return '—' // an em dash is as wide as the square
		}
		return r
	}, s)
	return w.Plain.Box(dashed, f)
}

func (w wideText) Draw(c vg.Canvas, s string, sty text.Style, at vg.Point) {
	sin, cos := math.Sincos(sty.Rotation)
	shift := vg.Length(sty.XAlign) * sty.Width(s)
	sty.XAlign = text.XLeft
	w.Plain.Draw(c, s, sty, at.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(shift)))
}

func isWide(r rune) bool {
	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}

func sans(size vg.Length, colour color.Color) text.Style {
	face := font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
	return text.Style{Color: colour, Font: face, Handler: typesetter}
}

func aligned(s text.Style, x text.XAlignment, y text.YAlignment) text.Style {
	s.XAlign, s.YAlign = x, y
	return s
}

// oneLine turns what cannot be printed, and so what XML forbids, into spaces.
func oneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, s)
}

// shorten cuts the middle out of a name that would crowd out the data.
func shorten(name string) string {
	keep := 22
	if strings.ContainsFunc(name, isWide) {
		keep = 11
	}
	r := []rune(oneLine(name))
	if len(r) <= 2*keep+1 {
		return string(r)
	}
	return string(r[:keep]) + "…" + string(r[len(r)-keep:])
}

// word finds the pieces between which a line may break. Chinese has no spaces, and may break after any character.
var word = regexp.MustCompile(` ?(\p{Han}\p{P}*|[^ \p{Han}]+)`)

// wrap breaks s into lines that fit a width.
func wrap(sty text.Style, s string, width vg.Length) []string {
	var lines []string
	for _, piece := range word.FindAllString(oneLine(s), -1) {
		last := len(lines) - 1
		if last >= 0 && sty.Width(lines[last]+piece) <= width {
			lines[last] += piece
		} else {
			lines = append(lines, strings.TrimSpace(piece))
		}
	}
	return lines
}
