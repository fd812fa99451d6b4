package widodo

import (
	"image"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/param"
)

func TestHotSpotMeasuresEachCrop(t *testing.T) {
	img := image.NewGray(image.Rect(0, 0, 20, 10))
	for _, p := range []int{42, 43, 44, 62, 63, 64} { // 3 x 2, in the left half
		img.Pix[p] = 200
	}
	img.Pix[115] = 100
	w := feature.Window{Channels: []dataset.Signal{{Name: "ir", Image: img}}}
	h := HotSpot{Crops: [][]int{{0, 0, 10, 10}, {10, 0, 20, 10}}, Clusters: 2, Use: []string{"heat", "area", "perimeter", "central", "normalised", "centroid"}}
	values, err := h.Extract(nil, w)
	if err != nil || len(values) != len(h.Names(w)) {
		t.Fatal(len(values), err)
	}
	got := map[string]float64{}
	for i, name := range h.Names(w) {
		got[name] = values[i]
	}
	for name, want := range map[string]float64{
		"ir.1.heat": 200, "ir.1.area": 6, "ir.1.perimeter": 6 + 2*math.Sqrt2, "ir.1.mu20": 4, "ir.1.mu02": 1.5, "ir.1.eta20": 4.0 / 36,
		"ir.1.x": 3, "ir.1.y": 2.5, "ir.2.heat": 100, "ir.2.area": 1, "ir.2.x": 5,
	} {
		if math.Abs(got[name]-want) > 1e-12 {
			t.Errorf("%s = %g, want %g", name, got[name], want)
		}
	}
	if _, err := h.Extract(nil, feature.Window{Channels: []dataset.Signal{{Name: "x", Samples: []float64{1}}}}); err == nil {
		t.Error("measured a series")
	}
	for _, bad := range []param.Values{{"crops": [][]int{{0, 0, 5}}}, {"crops": [][]int{{5, 0, 1, 5}}}, {"use": []string{"size"}}, {"clusters": 1}, {"palette": []string{"red", "blue"}}} {
		if _, err := param.KindOf(h)(bad); err == nil {
			t.Errorf("took %v", bad)
		}
	}
}

func TestHotSpotFromAColourKeepsAllThatIsAsHot(t *testing.T) {
	img := image.NewGray(image.Rect(0, 0, 4, 1))
	copy(img.Pix, []uint8{10, 100, 101, 250})
	w := feature.Window{Channels: []dataset.Signal{{Name: "ir", Image: img}}}
	for _, c := range []struct {
		from       string
		palette    []string
		area, heat float64
	}{
		{"#646464", nil, 3, 451.0 / 3},
		{"#656565", nil, 2, 351.0 / 2},
		{"#ffffff", nil, 0, 0},
		{"#646464", []string{"#ffffff", "#000000"}, 2, 400.0 / 2}, // black is hot
	} {
		h := HotSpot{From: c.from, Palette: c.palette, Use: []string{"area", "heat", "normalised"}}
		got, err := h.Extract(nil, w)
		if err != nil || got[0] != c.area || got[1] != c.heat || floats.HasNaN(got) {
			t.Errorf("from %s: %v, error %v; want an area of %g and a heat of %g", c.from, got, err, c.area, c.heat)
		}
	}
	if (HotSpot{From: "red", Use: []string{"area"}}).Validate() == nil {
		t.Error("took a colour that is not #rrggbb")
	}
}
