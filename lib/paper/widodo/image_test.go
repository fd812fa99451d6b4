package widodo

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"math"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"pgregory.net/rapid"
)

const tolerance = 1e-9

func near(a, b float64) bool { return scalar.EqualWithinAbsOrRel(a, b, tolerance, tolerance) }

func paint(width, height int, level func(x, y int) uint8) *image.Gray {
	img := image.NewGray(image.Rect(0, 0, width, height))
	for p := range img.Pix {
		img.Pix[p] = level(p%width, p/width)
	}
	return img
}

func shape(width, height int, inside func(x, y int) bool) *image.Gray {
	return paint(width, height, func(x, y int) uint8 {
		if inside(x, y) {
			return 255
		}
		return 0
	})
}

func segment(t *testing.T, img image.Image, palette color.Palette) (Stages, error) {
	t.Helper()
	whole, err := Crop(img, image.Rectangle{Max: img.Bounds().Size()})
	if err != nil {
		t.Fatal(err)
	}
	return Segment(whole, 3, palette)
}

func TestAgainstScikitImage(t *testing.T) {
	text, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Width, Hottest, Euler4, Euler8 int
		Pixels                         []uint8
		Threshold                      uint8
		Centroid                       [2]float64
		Central, Normalised            [4][4]float64
	}
	if err := json.Unmarshal(text, &cases); err != nil || len(cases) == 0 {
		t.Fatal("no cases:", err)
	}
	for i, c := range cases {
		width, height := c.Width, len(c.Pixels)/c.Width
		grey := paint(width, height, func(x, y int) uint8 { return c.Pixels[y*width+x] })
		if got := otsu(grey); got != c.Threshold {
			t.Errorf("case %d: threshold %d, want %d", i, got, c.Threshold)
		}
		s, err := segment(t, grey, nil)
		if got := bytes.Count(s.Binary.Pix, []byte{255}); err != nil || got != c.Hottest {
			t.Errorf("case %d: the hot spot has %d pixels, want %d (%v)", i, got, c.Hottest, err)
		}
		binary := shape(width, height, func(x, y int) bool { return grey.GrayAt(x, y).Y > c.Threshold })
		if q := CountQuads(binary); q.One-q.Three+2*q.Diagonal != 4*c.Euler4 || q.One-q.Three-2*q.Diagonal != 4*c.Euler8 {
			t.Errorf("case %d: %+v do not give the Euler numbers %d and %d", i, q, c.Euler4, c.Euler8)
		}
		m := MomentsOf(binary)
		if !near(m.X, c.Centroid[0]) || !near(m.Y, c.Centroid[1]) {
			t.Errorf("case %d: centroid %g, %g, want %v", i, m.X, m.Y, c.Centroid)
		}
		for p := range 4 {
			for q := range 4 - p {
				if !near(m.Central[p][q], c.Central[p][q]) || p+q >= 2 && !near(m.Normalised(p, q), c.Normalised[p][q]) {
					t.Errorf("case %d, order %d %d: got %g and %g, want %g and %g", i, p, q, m.Central[p][q], m.Normalised(p, q), c.Central[p][q], c.Normalised[p][q])
				}
			}
		}
	}
}

func TestRectanglesAnywhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size, margin := rapid.IntRange(1, 20), rapid.IntRange(0, 3)
		w, h, left, top := size.Draw(t, "w"), size.Draw(t, "h"), margin.Draw(t, "left"), margin.Draw(t, "top")
		img := shape(left+w+margin.Draw(t, "right"), top+h, func(x, y int) bool { return x >= left && x < left+w && y >= top })
		a, b := float64(w), float64(h)
		q, m := CountQuads(img), MomentsOf(img)
		if q.Area() != a*b || !near(q.Perimeter(), 2*(a+b-2)+2*math.Sqrt2) {
			t.Errorf("area %g, perimeter %g", q.Area(), q.Perimeter())
		}
		if !near(m.Central[2][0], a*b*(a*a-1)/12) || !near(m.Central[0][2], a*b*(b*b-1)/12) || !near(m.Central[1][1], 0) || !near(m.Central[3][0], 0) {
			t.Errorf("moments %v", m.Central)
		}
	})
}

func TestDisc(t *testing.T) {
	const r = 100
	img := shape(256, 256, func(x, y int) bool { return math.Hypot(float64(x)-120.3, float64(y)-130.6) <= r })
	q := CountQuads(img)
	octagonal := 8 * (math.Sqrt2 - 1) / math.Pi // the mean excess of an outline that runs in eight directions
	for name, ratio := range map[string]float64{
		"area":      q.Area() / (math.Pi * r * r),
		"perimeter": q.Perimeter() / (2 * math.Pi * r * octagonal),
		"eta20":     MomentsOf(img).Normalised(2, 0) * 4 * math.Pi,
	} {
		if math.Abs(ratio-1) > 0.003 {
			t.Errorf("%s is %g of the closed form", name, ratio)
		}
	}
}

func TestPalettes(t *testing.T) {
	hot := func(x, y int) bool { return x >= 5 && x < 9 && y >= 2 && y < 8 }
	field := paint(16, 12, func(x, y int) uint8 {
		if hot(x, y) {
			return 250
		}
		return uint8(y / 8 * 128)
	})
	for _, stops := range [][]string{{"#000040", "#C00080", "#ffff80"}, {"#0000ff", "#00ff00", "#ff0000"}, {"#ffffff", "#000000"}} {
		palette, err := Ramp(stops...)
		if err != nil {
			t.Fatal(err)
		}
		img := &image.Paletted{Pix: field.Pix, Stride: field.Stride, Rect: field.Rect.Add(image.Pt(7, -3)), Palette: palette}
		if s, err := segment(t, img, palette); err != nil || !bytes.Equal(s.Binary.Pix, shape(16, 12, hot).Pix) {
			t.Errorf("%v: the hot spot was not found (%v)", stops, err)
		}
		if _, err := segment(t, img, nil); (stops[1] == "#00ff00") != (err != nil && strings.Contains(err.Error(), "rainbow")) {
			t.Errorf("%v with no palette given: %v", stops, err)
		}
	}
}

func TestUniformImageHasNoHotSpot(t *testing.T) {
	s, err := segment(t, paint(5, 4, func(int, int) uint8 { return 90 }), nil)
	if m := MomentsOf(s.Binary); err != nil || CountQuads(s.Binary) != (Quads{}) || m != (Moments{}) || m.Normalised(2, 0) != 0 {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestBadInput(t *testing.T) {
	img := image.NewRGBA64(image.Rect(0, 0, 8, 8))
	for _, r := range []image.Rectangle{{}, image.Rect(4, 4, 9, 8), image.Rect(-1, 0, 4, 4)} {
		if _, err := Crop(img, r); err == nil {
			t.Errorf("cropped %v", r)
		}
	}
	if _, err := Segment(img, 1, nil); err == nil {
		t.Error("segmented into one cluster")
	}
	for _, stop := range []string{"", "red", "#fff", "#12345", "#12345g", "#1234567", "#1 2 34", "#+1+2+3"} {
		if _, err := Ramp("#000000", stop); err == nil {
			t.Errorf("took the colour %q", stop)
		}
	}
}
