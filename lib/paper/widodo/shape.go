package widodo

import (
	"image"
	"math"

	"github.com/faultlab-go/faultlab/lib/internal/exact"
)

// Quads counts the 2 x 2 blocks of a binary image by their object pixels: one,
// two side by side, three, four, and two on a diagonal.
type Quads struct{ One, Two, Three, Four, Diagonal int }

// CountQuads counts the bit quads of img, as if it had a black border. Any
// pixel that is not black belongs to the object.
func CountQuads(img *image.Gray) Quads {
	var n [16]int
	width, height := img.Rect.Dx(), img.Rect.Dy()
	above := make([]uint8, width+1)
	for y := range height + 1 {
		var line []uint8
		if y < height {
			line = row(img, y)
		}
		var quad uint8 // from the high bit: top left, bottom left, top right, bottom right
		for x, top := range above {
			var bottom uint8
			if x < len(line) {
				bottom = min(line[x], 1)
			}
			quad, above[x] = (quad<<2|top<<1|bottom)&15, bottom
			n[quad]++
		}
	}
	return Quads{
		One:      n[0b0001] + n[0b0010] + n[0b0100] + n[0b1000],
		Two:      n[0b0011] + n[0b1100] + n[0b0101] + n[0b1010],
		Three:    n[0b1110] + n[0b1101] + n[0b1011] + n[0b0111],
		Four:     n[0b1111],
		Diagonal: n[0b1001] + n[0b0110],
	}
}

// Area returns Duda's estimate of the area, in pixels, of the smooth shape that
// the image samples.
func (q Quads) Area() float64 {
	return float64(2*q.One+4*q.Two+7*q.Three+8*q.Four+6*q.Diagonal) / 8
}

// Perimeter returns Duda's estimate of the perimeter in pixels: the length of the outline that cuts each corner at
// 45°. For a large disc, it is 5.5% too long.
func (q Quads) Perimeter() float64 {
	return float64(q.Two) + float64(q.One+q.Three+2*q.Diagonal)/math.Sqrt2
}

// Moments describe how the brightness of an image is spread about its centroid.
type Moments struct {
	X, Y float64 // the centroid
	// Central[p][q] is the sum of (x-X)ᵖ(y-Y)ᑫ over the pixels, each weighted
	// from 0 for black to 1 for white.
	Central [4][4]float64
}

// MomentsOf returns the moments of img to order 3 in each axis. Those of a black
// image are zero.
func MomentsOf(img *image.Gray) Moments {
	var mass, sumX, sumY int64
	for y := range img.Rect.Dy() {
		for x, level := range row(img, y) {
			w := int64(level)
			mass, sumX, sumY = mass+w, sumX+w*int64(x), sumY+w*int64(y)
		}
	}
	if mass == 0 {
		return Moments{}
	}
	m := Moments{X: float64(sumX) / float64(mass), Y: float64(sumY) / float64(mass)}
	for y := range img.Rect.Dy() {
		var along [4]float64
		for x, level := range row(img, y) {
			if level == 0 {
				continue
			}
			term := float64(level) / 255
			for p := range along {
				along[p] += term
				term *= float64(x) - m.X
			}
		}
		for p, term := range along {
			for q := range m.Central[p] {
				m.Central[p][q] += term
				term *= float64(y) - m.Y
			}
		}
	}
	return m
}

// Normalised returns the central moment of order p, q divided by the mass to
// the power 1+(p+q)/2, which does not change with the size of the shape.
func (m Moments) Normalised(p, q int) float64 {
	if m.Central[0][0] == 0 {
		return 0
	}
	return m.Central[p][q] / exact.Pow(m.Central[0][0], 1+float64(p+q)/2)
}
