package widodo

import (
	"encoding/hex"
	"errors"
	"fmt"
	"image/color"
	"math"
	"strings"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// Colour reads a colour written as "#rrggbb".
func Colour(text string) (color.RGBA, error) {
	rgb, err := hex.DecodeString(strings.TrimPrefix(text, "#"))
	if err != nil || len(rgb) != 3 {
		return color.RGBA{}, fmt.Errorf("the colour %q is not of the form #rrggbb", text)
	}
	return color.RGBA{rgb[0], rgb[1], rgb[2], 255}, nil
}

// Ramp returns the 256 colours, from cold to hot, of the palette that runs
// evenly through the given stops, each written as "#rrggbb".
func Ramp(stops ...string) (color.Palette, error) {
	if len(stops) < 2 || len(stops) > 256 {
		return nil, errors.New("a palette needs 2 to 256 colours, from cold to hot")
	}
	rgb := make([][3]uint8, len(stops))
	for i, stop := range stops {
		c, err := Colour(stop)
		if err != nil {
			return nil, err
		}
		rgb[i] = [3]uint8{c.R, c.G, c.B}
	}
	return blend(rgb), nil
}

// blend returns 256 colours that run evenly through the stops.
func blend(rgb [][3]uint8) color.Palette {
	ramp := make(color.Palette, 256)
	for i := range ramp {
		at := float64(i*(len(rgb)-1)) / 255
		below := min(int(at), len(rgb)-2)
		mix := func(channel int) uint8 {
			low, high := float64(rgb[below][channel]), float64(rgb[below+1][channel])
			return uint8(math.Round(low + (high-low)*(at-float64(below))))
		}
		ramp[i] = color.RGBA{mix(0), mix(1), mix(2), 255}
	}
	return ramp
}

// rank returns the heat of each colour of an image, which has so many pixels of each.
func rank(colours []color.RGBA64, counts []float64, palette color.Palette) ([]float64, error) {
	if len(colours) == 0 || len(palette) == 1 {
		return nil, errors.New("a hot spot needs an image; a palette, if given, needs at least two colours")
	}
	heats := make([]float64, len(colours))
	var green float64
	for i, c := range colours {
		heats[i] = heat(c, palette)
		if rainbow(c) {
			green += counts[i]
		}
	}
	if palette == nil && green > 0.02*lists.Sum(counts) { // a camera's cursors and text cover less
		return nil, errors.New("the image is in rainbow colours, where brighter is not hotter: " +
			"list the palette from cold to hot, as in " +
			`palette = ["#000080", "#00ffff", "#00ff00", "#ffff00", "#ff0000", "#ffffff"]`)
	}
	return heats, nil
}

// heat ranks a colour from 0 (cold) to 255: by its place in the palette or,
// with none, by its brightness.
func heat(c color.RGBA64, palette color.Palette) float64 {
	if palette != nil {
		return float64(palette.Index(c)) * 255 / float64(len(palette)-1)
	}
	return float64(color.Gray16Model.Convert(c).(color.Gray16).Y) / 257
}

// rainbow reports whether c is a strong green or cyan. Those lie in the middle
// of rainbow palettes, and in none that brightens with heat.
func rainbow(c color.RGBA64) bool { return int(c.G) > int(c.R)+0x8000 && c.G >= c.B }
