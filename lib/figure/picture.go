package figure

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// setScale fits the colour scale to values, and checks that each row has so many columns.
func (f *Figure) setScale(call string, stops []color.NRGBA, values [][]float64, columns int) {
	f.shade = &scale{span: spanOf(finite, values...), stops: stops}
	for _, row := range values {
		f.agree(call, columns, "columns", len(row), "values in a row")
	}
	if f.shade.empty() {
		f.failf("%s has no finite values to draw", call)
	}
}

// Heat draws a heat map of values[row][column], with the first row on top. If there is enough space, each cell
// shows its value in a format such as "%.2f". An empty format hides the values.
func (f *Figure) Heat(rows, columns []string, values [][]float64, format string) *Figure {
	f.agree("Heat", len(rows), "row names", len(values), "rows")
	f.setScale("Heat", blues, values, len(columns))
	f.x.categories, f.y.categories = columns, rows
	return f.picture(func(c frame) {
		shade := func(i, j int) color.NRGBA { return f.shade.colour(values[i][j]) }
		c.DrawImage(c.Rectangle, paint(len(columns), len(rows), shade))
		if format == "" || c.Size().Y < 8*vg.Length(len(rows)) {
			return
		}
		x, y := c.plot.Transforms(&c.Canvas)
		for i, row := range values {
			for j, v := range row {
				if finite(v) {
					at := vg.Point{X: x(float64(j)), Y: y(float64(i))}
					f.shade.write(c.Canvas, at, c.Size().X/vg.Length(len(columns)), v, fmt.Sprintf(format, v))
				}
			}
		}
	})
}

// A Cell is a value with the labels of its row and its column, which are written as fmt.Sprint writes them.
type Cell struct {
	Row, Column any
	Value       float64
}

// Cells is a Heat whose rows and columns are the cells' labels, in the order of [Sorted].
// It shows the mean of cells that share both labels, and grey where there is none.
func (f *Figure) Cells(cells []Cell, format string) *Figure {
	byLabels := map[[2]string][]float64{}
	var rows, columns []string
	for _, c := range cells {
		key := [2]string{fmt.Sprint(c.Row), fmt.Sprint(c.Column)}
		byLabels[key] = append(byLabels[key], c.Value)
		rows, columns = append(rows, key[0]), append(columns, key[1])
	}
	rows, columns = Sorted(rows), Sorted(columns)
	means := lists.Matrix(len(rows), len(columns))
	for i, row := range rows {
		for j, column := range columns {
			values := byLabels[[2]string{row, column}]
			means[i][j] = lists.Mean(values)
		}
	}
	return f.Heat(rows, columns, means, format)
}

// Raster shades values[i][j] at (x[i], y[j]), as for a spectrogram with one row per time. Both x and y increase in
// equal steps.
func (f *Figure) Raster(x, y []float64, values [][]float64) *Figure {
	f.agree("Raster", len(x), "x values", len(values), "rows")
	f.setScale("Raster", viridis, values, len(y))
	f.x.tight, f.y.tight = true, true
	xs, ys := filled(x), filled(y)
	f.x.data = append(f.x.data, x, []float64{xs.low, xs.high})
	f.y.data = append(f.y.data, y, []float64{ys.low, ys.high})
	return f.add(func(c frame) {
		left, right := visible(x, c.x)
		bottom, top := visible(y, c.y)
		if left >= right || bottom >= top {
			return
		}
		img := paint(right-left, top-bottom, func(row, column int) color.NRGBA {
			return f.shade.colour(values[left+column][top-1-row])
		})
		across := span{max(xs.low, c.x.low), min(xs.high, c.x.high)}
		up := span{max(ys.low, c.y.low), min(ys.high, c.y.high)}
		c.draw(plotter.NewImage(img, across.low, up.low, across.high, up.high))
	})
}

// filled returns the interval that equal cells with these middles fill.
func filled(middles []float64) span {
	s := spanOf(finite, middles)
	half := s.width() / float64(2*max(1, len(middles)-1))
	return span{s.low - half, s.high + half}.widened()
}

// visible returns the range of the rising values that lie within s.
func visible(values []float64, s span) (from, to int) {
	from, _ = slices.BinarySearch(values, s.low)
	to, _ = slices.BinarySearch(values, s.high)
	return from, to
}

// Tiles colours each cell by its kind, kinds[row][column], which indexes names;
// any other kind is left white. It suits the picture of a split, with one row per
// fold and one column per window.
func (f *Figure) Tiles(rows []string, kinds [][]int, names ...string) *Figure {
	f.agree("Tiles", len(rows), "row names", len(kinds), "rows")
	fills := lists.Map(names, f.area)
	columns := 0
	for _, row := range kinds {
		columns = max(columns, len(row))
	}
	if columns == 0 {
		return f
	}
	f.y.categories, f.x.tight = rows, true
	f.x.cover(0, float64(columns))
	return f.picture(func(c frame) {
		const pitch = 8 // pixels per row, the last of which separates it from the next
		c.DrawImage(c.Rectangle, paint(columns, pitch*len(rows), func(line, j int) color.NRGBA {
			row := kinds[line/pitch]
			if line%pitch == pitch-1 || j >= len(row) || row[j] < 0 || row[j] >= len(fills) {
				return white
			}
			return fills[row[j]]
		}))
	})
}

// Hex shades a map of hexagons, values[row][column], the first row on top and odd
// rows half a cell to the right. Labels, of the same shape or nil, are written on them.
func (f *Figure) Hex(values [][]float64, labels [][]string) *Figure {
	if len(values) == 0 {
		return f
	}
	columns := len(values[0])
	f.setScale("Hex", viridis, values, columns)
	if labels != nil && !slices.EqualFunc(labels, values, func(a []string, b []float64) bool { return len(a) == len(b) }) {
		return f.failf("Hex needs one label for each value")
	}
	radius := 1 / math.Sqrt(3) // of a hexagon of width 1
	width, height := float64(columns)+0.5, (1.5*float64(len(values))+0.5)*radius
	f.aspect = width / height
	return f.picture(func(c frame) {
		unit := c.Size().X / vg.Length(width)
		corners := lists.Map(Steps(6, 0, math.Pi/3), func(angle float64) vg.Point {
			sin, cos := math.Sincos(angle)
			return vg.Point{X: vg.Length(sin), Y: vg.Length(cos)}.Scale(0.96 * unit * vg.Length(radius))
		})
		for i, row := range values {
			for j, v := range row {
				across, down := float64(j)+0.5+0.5*float64(i%2), (1+1.5*float64(i))*radius
				centre := vg.Point{X: c.X(across / width), Y: c.Y(1 - down/height)}
				c.FillPolygon(f.shade.colour(v), lists.Map(corners, centre.Add))
				if labels != nil {
					f.shade.write(c.Canvas, centre, unit, v, labels[i][j])
				}
			}
		}
	})
}

// Image shows a picture with its own aspect ratio, without axes. [Figure.Palette] gives it a colour bar.
func (f *Figure) Image(img image.Image) *Figure {
	if img == nil || img.Bounds().Empty() {
		return f.failf("the image is empty")
	}
	f.aspect = float64(img.Bounds().Dx()) / float64(img.Bounds().Dy())
	return f.picture(func(c frame) { c.DrawImage(c.Rectangle, img) })
}

// picture adds a layer that fills the plot, which is then not blank.
func (f *Figure) picture(layer func(frame)) *Figure {
	f.x.cover(1)
	f.y.cover(1)
	return f.add(layer)
}

func paint(columns, rows int, colour func(row, column int) color.NRGBA) image.Image {
	img := image.NewNRGBA(image.Rect(0, 0, columns, rows))
	for row := range rows {
		for column := range columns {
			img.SetNRGBA(column, row, colour(row, column))
		}
	}
	return img
}
