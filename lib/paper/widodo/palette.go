package widodo

import (
	"encoding/hex"
	"errors"
	"fmt"
	"image/color"
	"math"
	"strings"
)

// Ramp returns the 256 colours, from cold to hot, of the palette that runs
// evenly through the given stops, each written as "#rrggbb".
func Ramp(stops ...string) (color.Palette, error) {
	if len(stops) < 2 || len(stops) > 256 {
		return nil, errors.New("a palette needs 2 to 256 colours, from cold to hot")
	}
	rgb := make([][]byte, len(stops))
	for i, stop := range stops {
		var err error
		rgb[i], err = hex.DecodeString(strings.TrimPrefix(stop, "#"))
		if err != nil || len(rgb[i]) != 3 {
			return nil, fmt.Errorf("palette colour %q is not of the form #rrggbb", stop)
		}
	}
	ramp := make(color.Palette, 256)
	for i := range ramp {
		at := float64(i*(len(stops)-1)) / 255
		below := min(int(at), len(stops)-2)
		blend := func(channel int) uint8 {
			low, high := float64(rgb[below][channel]), float64(rgb[below+1][channel])
			return uint8(math.Round(low + (high-low)*(at-float64(below))))
		}
		ramp[i] = color.RGBA{blend(0), blend(1), blend(2), 255}
	}
	return ramp, nil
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
