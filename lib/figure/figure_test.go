package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"pgregory.net/rapid"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// everything draws every kind of plot of the same values under the same name.
func everything(name string, v []float64) *Figure {
	names, kinds := make([]string, len(v)), make([]int, len(v))
	for i := range names {
		names[i], kinds[i] = name+strconv.Itoa(i), i%3
	}
	plot := func() *Figure { return New(name, name, name) }
	return Grid(name, 3,
		plot().Band(name, nil, v, v, v).Mark("mark", v...).Level("level", 1).Label(name, 0, 1),
		plot().Line(name, v, v).Scatter(name, v, v).LogX().LogY(),
		plot().Dots(name, names, v, v, v).Bars("bars", names, v, v, v).Sideways(),
		plot().Stack(name, names, v).Stack("more", names, v),
		plot().Hist(name, v, 5),
		plot().Box(name, v),
		plot().Box(name, v).Bars(name, names, v, nil, nil).LogY().YRange(0, 1).Sideways(),
		plot().Raster(v, v, slices.Repeat([][]float64{v}, len(v))).LogY().XRange(0, 1),
		plot().Heat([]string{name}, names, [][]float64{v}, "%.1f").Shades(name, 0, 0),
		plot().Raster([]float64{0}, Steps(len(v), 0, 1), [][]float64{v}),
		plot().Tiles([]string{name}, [][]int{kinds}, name, "other"),
		plot().Hex([][]float64{v}, [][]string{names}),
		plot().Image(image.NewGray(image.Rect(0, 0, len(v), 2))),
	).Note(name)
}

// A written is a piece of text in an SVG document, and its height above the foot of the page.
type written struct {
	Text string  `xml:",chardata"`
	Y    float64 `xml:"y,attr"`
}

func texts(t rapid.TB, svg []byte) []written {
	var all []written
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return all
		} else if err != nil {
			t.Fatalf("the SVG is not XML: %v", err)
		}
		start, ok := token.(xml.StartElement)
		if ok && !slices.Contains([]string{"svg", "g", "path", "text", "image"}, start.Name.Local) {
			t.Fatalf("the SVG holds a <%s>", start.Name.Local)
		}
		if ok && start.Name.Local == "text" {
			var w written
			if err := decoder.DecodeElement(&w, &start); err != nil {
				t.Fatalf("the SVG is not XML: %v", err)
			}
			all = append(all, written{w.Text, -w.Y})
		}
	}
}

func TestAwkwardValuesDraw(t *testing.T) {
	for _, v := range [][]float64{
		{}, {0}, {5, 5, 5}, {math.NaN()}, {1, math.NaN(), math.Inf(1), -2, math.Inf(-1)},
		{1e-300, 2e-300}, {-1e100, 1e100}, {1e15, 1e15 + 1}, {1, 1 + 1e-11}, {-1e308, 1e308, 1}, {1e-249, 1e249},
	} {
		svg := everything("a", v).SVG()
		texts(t, svg)
		if bytes.Contains(svg, []byte(",NaN")) || bytes.Contains(svg, []byte(`"NaN`)) || bytes.Contains(svg, []byte("+Inf")) {
			t.Errorf("%v: the SVG holds a coordinate that is not finite", v)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `</text><script>"&'` + "\x00\xff\ufffe"
	found := texts(t, everything(name, []float64{1, 2}).SVG())
	if !slices.ContainsFunc(found, func(w written) bool { return strings.HasPrefix(w.Text, `</text><script>"&'`) }) {
		t.Error("the name is not in the figure")
	}
	if page := NewSlider(name).Stop(name, New("", "", "").Size(1, 1)).HTML(); strings.Contains(page, "<script") {
		t.Error("a name became an element of the slider")
	}
	md := (&Table{Header: []string{"a"}, Rows: [][]string{{"<b>|[x](y)\n$1$"}}, Note: "*"}).Markdown()
	if want := "| a |\n|:--|\n| &lt;b>\\|\\[x\\](y) \\$1\\$ |\n\n*\\**\n"; md != want {
		t.Errorf("got %q, want %q", md, want)
	}
}

func TestGridKeepsItsPanelsNotes(t *testing.T) {
	noted := func(note string) *Figure { return New("", "", "").Note(note) }
	found := texts(t, Grid("", 3, noted("Simulated. Leaky."), noted(""), noted("Leaky. At 0.5 Hz.")).Note("Simulated.").SVG())
	if want := "Simulated. Leaky. At 0.5 Hz."; found[0].Text != want {
		t.Errorf("got %q, want %q", found[0].Text, want)
	}
}

func TestSameCallsSameBytes(t *testing.T) {
	a, b := everything("a", []float64{1, 3, 2}), everything("a", []float64{1, 3, 2})
	a.SVG() // drawing must change nothing
	if !bytes.Equal(a.SVG(), b.SVG()) || !bytes.Equal(a.PNG(40), b.PNG(40)) {
		t.Error("two drawings differ")
	}
}

func TestValuesStandBesideTheirRows(t *testing.T) {
	found := texts(t, New("", "", "").Heat([]string{"first", "second"}, []string{"c"}, [][]float64{{1}, {2}}, "v%.0f").SVG())
	height := func(text string) float64 {
		return found[slices.IndexFunc(found, func(w written) bool { return w.Text == text })].Y
	}
	if height("first") <= height("second") || math.Abs(height("first")-height("v1")) > 4 || math.Abs(height("second")-height("v2")) > 4 {
		t.Errorf("rows and values are out of place: %v", found)
	}
}

func TestRasterRisesWithY(t *testing.T) {
	f := New("", "", "").Raster([]float64{0, 1}, []float64{0, 1}, [][]float64{{0, 1}, {0, 0}}).Size(4, 4)
	img, err := png.Decode(bytes.NewReader(f.PNG(50)))
	if err != nil {
		t.Fatal(err)
	}
	for at, want := range map[image.Point]color.NRGBA{{50, 50}: viridis[8], {50, 150}: viridis[0], {130, 50}: viridis[0]} {
		if got := color.NRGBAModel.Convert(img.At(at.X, at.Y)); got != want {
			t.Errorf("at %v: got %v, want %v", at, got, want)
		}
	}
}

func TestTicksSayWhereTheyStand(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := math.Pow(10, rapid.Float64Range(-9, 9).Draw(t, "decades"))
		low := width * rapid.Float64Range(-1e4, 1e4).Draw(t, "offset")
		ticks := span{low, low + width}.ticks(5)
		if len(ticks) < 2 || len(ticks) > 9 {
			t.Fatalf("%d ticks", len(ticks))
		}
		for _, tick := range ticks {
			if v, err := strconv.ParseFloat(tick.Label, 64); err != nil || math.Abs(v-tick.Value) > 1e-6*width || tick.Label[0] == '-' && v == 0 {
				t.Fatalf("the tick at %v says %q", tick.Value, tick.Label)
			}
		}
	})
}

func TestThinKeepsPeaks(t *testing.T) {
	path := make(plotter.XYs, 100_000)
	for i := range path {
		path[i].X = float64(i)
	}
	path[12_345].Y, path[54_321].Y = 7, -3
	c := frame{plot: plot.New()}
	c.Max.X, c.plot.X.Min, c.plot.X.Max = 100, 0, 100_000
	kept := c.thin(path)
	if len(kept) > 402 || !slices.Contains(kept, path[12_345]) || !slices.Contains(kept, path[54_321]) {
		t.Errorf("kept %d points, or lost a peak", len(kept))
	}
}

// words returns the pieces of text in a figure, in the order in which they are drawn.
func words(t *testing.T, f *Figure) []string {
	return lists.Map(texts(t, f.SVG()), func(w written) string { return w.Text })
}

func TestBadInputIsShownAndReported(t *testing.T) {
	one, two, names := []float64{1}, []float64{1, 2}, []string{"a", "b"}
	plot := func() *Figure { return New("t", "", "") }
	for _, c := range []struct {
		figure *Figure
		want   string
	}{
		{plot(), "no values"},
		{plot().Line("s", nil, nil).Level("chance", 1), "no values"},
		{plot().Line("s", nil, []float64{math.NaN()}), "no values"},
		{plot().Scatter("s", nil, []float64{-1, 0}).LogY(), "no values"},
		{plot().Bars("s", nil, nil, nil, nil), "no values"},
		{plot().Box("a", nil).Hist("s", nil, 3), "no values"},
		{plot().Tiles(nil, nil), "no values"},
		{plot().Hex(nil, nil), "no values"},
		{Grid("t", 2), "no values"},
		{plot().Line("s", one, two), `"s" has 1 x values but 2`},
		{plot().Band("s", two, two, one, two), "2 values but 1 interval bounds"},
		{plot().Dots("s", names, one, nil, nil), "2 x values but 1"},
		{plot().Stack("s", names, one), "2 categories but 1"},
		{plot().ScatterBy(names, one, two), "1 x values but 2"},
		{plot().BoxBy(names, one), "2 labels but 1"},
		{plot().Signal("s", two, 0), "rate of 0"},
		{plot().Hist("s", two, 0), "bins"},
		{plot().Heat(names, names, [][]float64{two, one}, ""), "2 columns but 1"},
		{plot().Heat(names, names, [][]float64{two}, ""), "2 row names but 1"},
		{plot().Heat(names, names, [][]float64{two, two}, "").Sideways(), "Sideways"},
		{plot().Cells(nil, ""), "no finite values"},
		{plot().Raster(two, two, [][]float64{two}), "2 x values but 1"},
		{plot().Hex([][]float64{two}, [][]string{{"a"}}), "one label for each"},
		{plot().Image(nil), "image is empty"},
		{plot().Line("s", nil, two).Shades("", 0, 1), "Shades must follow"},
		{plot().Line("s", nil, two).Size(0, 1), "not a valid size"},
		{Grid("t", 2, plot().Line("s", nil, two), plot().Fail(errors.New("no such split"))), "no such split"},
		{Grid("t", 2, nil, nil), "nil panel"},
	} {
		err := c.figure.Err()
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got the error %v, want %q", err, c.want)
		}
		shown := strings.Join(words(t, c.figure), " ")
		if !strings.Contains(shown, c.want) {
			t.Errorf("the figure says %q, want %q", shown, c.want)
		}
	}
	if !strings.Contains(NewSlider("s").HTML(), "<img") {
		t.Error("a slider without stops shows nothing")
	}
}

func TestLabelsComeFromTheDataInNaturalOrder(t *testing.T) {
	labels, values := []string{"k=10", "k=2", "k=10", "k=1"}, []float64{1, 2, 3, 4}
	for _, f := range []*Figure{New("", "", "").ScatterBy(labels, values, values), New("", "", "").BoxBy(labels, values)} {
		got := lists.Filter(words(t, f), func(s string) bool { return strings.HasPrefix(s, "k=") })
		if !slices.Equal(got, []string{"k=1", "k=2", "k=10"}) {
			t.Errorf("got %q", got)
		}
	}
	cells := New("", "", "").Cells([]Cell{{14, "b", 1}, {7, "a", 2}, {14, "b", 5}, {7, "b", 4}}, "%g")
	table := New("", "", "").Heat([]string{"7", "14"}, []string{"a", "b"}, [][]float64{{2, 4}, {math.NaN(), 3}}, "%g")
	if !bytes.Equal(cells.SVG(), table.SVG()) {
		t.Error("the cells are not where their labels say")
	}
}

func TestShortCallsDrawWhatTheLongOnesDo(t *testing.T) {
	x, y := []float64{0, 0.25}, []float64{1, 1.25}
	short := New("", "", "").Signal("s", y, 4).
		BandOf("b", x, func(x float64) (y, low, high float64) { return x + 1, x, 2 })
	long := New("", "", "").Line("s", x, y).Band("b", x, y, x, []float64{2, 2})
	if !bytes.Equal(short.SVG(), long.SVG()) {
		t.Error("the figures differ")
	}
}

func TestPointsAtTheEndsOfAFixedRangeAreDrawn(t *testing.T) {
	for _, height := range Steps(20, 2, 0.137) {
		svg := New("", "", "").Scatter("", []float64{0, 1}, []float64{0.1, 0.7}).
			XRange(0, 1).YRange(0.1, 0.7).Size(3, height).SVG()
		if bytes.Count(svg, []byte("fill:#0072B2")) != 2 {
			t.Errorf("a point is missing at a height of %g", height)
		}
	}
}

func TestImageTakesAColourBar(t *testing.T) {
	f := New("", "", "").Image(image.NewGray(image.Rect(0, 0, 4, 4))).
		Palette(color.Black, color.White).Shades("°C", 20, 55)
	got := words(t, f)
	if f.Err() != nil || !slices.Contains(got, "°C") || !slices.Contains(got, "20") || !slices.Contains(got, "55") {
		t.Errorf("got %q, %v", got, f.Err())
	}
}

func TestChineseText(t *testing.T) {
	const title = "轴承故障诊断"
	if got, want := smallText.Width(title), 6*smallText.Font.Size; math.Abs(float64(got-want)) > 0.01 {
		t.Errorf("six characters are %v wide, want %v", got, want)
	}
	if got := wrap(smallText, title, 4.5*smallText.Font.Size); !slices.Equal(got, []string{"轴承故障", "诊断"}) {
		t.Errorf("wrapped as %q", got)
	}
	f, dir := New(title, "", "").Line("", nil, []float64{1, 2}), t.TempDir()
	err := f.Save(filepath.Join(dir, "f.png"))
	if err == nil || !strings.Contains(err.Error(), "Liberation Sans") || !strings.Contains(err.Error(), "SVG") {
		t.Errorf("got %v, want the font and the remedy", err)
	}
	err = errors.Join(f.Save(filepath.Join(dir, "f.svg")), f.Title("µm² – Ω").Save(filepath.Join(dir, "g.PNG")))
	saved, _ := os.ReadDir(dir)
	if err != nil || len(saved) != 2 {
		t.Errorf("saved %v, %v", saved, err)
	}
	if !strings.Contains(NewSlider("").Stop("", f.Title(title)).HTML(), "data:image/svg") {
		t.Error("the slider does not leave Chinese to the viewer")
	}
}

func TestTableKeepsCellsBeyondItsHeader(t *testing.T) {
	got := NewTable("a").Row(1, 2).Markdown()
	if want := "| a |  |\n|:--|:--|\n| 1 | 2 |\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
