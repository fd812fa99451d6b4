package widodo

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/internal/kmeans"
)

// Crop returns a copy of the part r of img, with its corner at the origin.
func Crop(img image.Image, r image.Rectangle) (*image.RGBA64, error) {
	size := img.Bounds().Size()
	if r.Empty() || !r.In(image.Rectangle{Max: size}) {
		return nil, fmt.Errorf("the crop %v is not inside an image of %d x %d pixels", r, size.X, size.Y)
	}
	part := image.NewRGBA64(image.Rectangle{Max: r.Size()})
	draw.Draw(part, part.Rect, img, img.Bounds().Min.Add(r.Min), draw.Src)
	return part, nil
}

// Stages are the images that [Region] and [Segment] go through.
type Stages struct {
	Clusters  *image.Paletted // each pixel in the mean colour of its cluster; Segment only
	Hot       *image.Gray     // the heat of the kept pixels, and black elsewhere
	Threshold uint8           // Otsu's, of Hot; Segment only
	Binary    *image.Gray     // white in the hot spot
}

// Region finds the hot spot of img by its colour: it keeps every pixel that is
// at least as hot as the colour from. With a fixed camera scale, a hotter part
// has a larger region, and a cool part has none. The palette is as in [Segment].
func Region(img *image.RGBA64, from color.Color, palette color.Palette) (Stages, error) {
	colours, counts, pixels := tally(img)
	heats, err := rank(colours, counts, palette)
	if err != nil {
		return Stages{}, err
	}
	least := heat(color.RGBA64Model.Convert(from).(color.RGBA64), palette)
	s := Stages{Hot: image.NewGray(img.Rect), Binary: image.NewGray(img.Rect)}
	for p, i := range pixels {
		if heats[i] >= least {
			s.Hot.Pix[p] = uint8(math.Round(heats[i]))
			s.Binary.Pix[p] = 255
		}
	}
	return s, nil
}

// Segment finds the hottest part of img, however cool that is. It groups the pixels into k clusters by k-means on
// red, green and blue, keeps the cluster of the greatest mean heat, and thresholds that. The clusters start from
// colours evenly spaced in heat, so nothing is random.
//
// The palette lists the camera's colours from cold to hot. If it is empty, brighter is hotter, as in grey and iron
// palettes, and an image in rainbow colours is rejected.
func Segment(img *image.RGBA64, k int, palette color.Palette) (Stages, error) {
	if k < 2 || k > 256 {
		return Stages{}, errors.New("segmenting needs 2 to 256 clusters")
	}
	colours, counts, pixels := tally(img)
	heats, err := rank(colours, counts, palette)
	if err != nil {
		return Stages{}, err
	}
	points := make([][]float64, len(colours))
	for i, c := range colours {
		points[i] = []float64{float64(c.R), float64(c.G), float64(c.B)}
	}

	centres := make([][]float64, k)
	for c, level := range floats.Span(make([]float64, k), floats.Min(heats), floats.Max(heats)) {
		centres[c] = append(centres[c], points[floats.NearestIdx(heats, level)]...)
	}
	cluster, err := kmeans.Settle(context.Background(), centres, points, counts)
	if err != nil {
		return Stages{}, err
	}
	meanHeat, size := make([]float64, k), make([]float64, k)
	for i, c := range cluster {
		size[c] += counts[i]
		meanHeat[c] += (heats[i] - meanHeat[c]) * counts[i] / size[c]
	}
	hottest := floats.MaxIdx(meanHeat)

	means := make(color.Palette, k)
	for c, m := range centres {
		means[c] = color.RGBA64{uint16(m[0]), uint16(m[1]), uint16(m[2]), 0xffff}
	}
	s := Stages{Clusters: image.NewPaletted(img.Rect, means)}
	s.Hot, s.Binary = image.NewGray(img.Rect), image.NewGray(img.Rect)
	for p, i := range pixels {
		s.Clusters.Pix[p] = uint8(cluster[i])
		if cluster[i] == hottest {
			s.Hot.Pix[p] = uint8(math.Round(heats[i]))
		}
	}
	s.Threshold = otsu(s.Hot)
	for p, level := range s.Hot.Pix {
		if level > s.Threshold {
			s.Binary.Pix[p] = 255
		}
	}
	return s, nil
}

// tally returns the distinct colours of img in order of appearance, the number
// of pixels of each, and each pixel's index among them. A false-colour image has
// a few hundred, which are much quicker to cluster than its pixels.
func tally(img *image.RGBA64) (colours []color.RGBA64, counts []float64, pixels []int32) {
	pixels = make([]int32, 0, img.Rect.Dx()*img.Rect.Dy())
	index := map[color.RGBA64]int32{}
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			c := img.RGBA64At(x, y)
			i, ok := index[c]
			if !ok {
				i = int32(len(colours))
				index[c], colours, counts = i, append(colours, c), append(counts, 0)
			}
			counts[i]++
			pixels = append(pixels, i)
		}
	}
	return colours, counts, pixels
}

// otsu returns the grey level that best parts img into the pixels up to it and
// those above: the lowest with the greatest variance between the two parts. For
// an image of one level, it is that level.
func otsu(img *image.Gray) uint8 {
	var histogram [256]float64
	var count, sum float64
	for y := range img.Rect.Dy() {
		for _, level := range row(img, y) {
			histogram[level]++
			count++
			sum += float64(level)
		}
	}
	var best uint8
	var dark, darkSum, most float64
	for level, n := range histogram {
		dark, darkSum = dark+n, darkSum+n*float64(level)
		if n == 0 || dark == count {
			continue
		}
		gap := darkSum/dark - (sum-darkSum)/(count-dark)
		if between := dark * (count - dark) * gap * gap; between > most {
			best, most = uint8(level), between
		}
	}
	if most == 0 && count > 0 {
		return uint8(sum / count)
	}
	return best
}

// row returns the pixels of img that lie y below its top.
func row(img *image.Gray, y int) []uint8 { return img.Pix[y*img.Stride:][:img.Rect.Dx()] }
