package widodo

import (
	"image"
	"math"
	"reflect"
	"testing"

	"math/cmplx"

	"gonum.org/v1/gonum/stat"

	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

func TestThermalHousingObeysItsHeatBalance(t *testing.T) {
	power := (0.02 + 0.002*0.0095*25) * 60 * math.Pi
	want := power / 0.35 * (1 - math.Exp(-1800*0.35/360))
	if got := (Thermal{Spread: new(0.0)}).warm(1, shot{})[0].body; math.Abs(got-want) > 1e-9 {
		t.Errorf("a sound housing is %g K warm after 30 minutes, want %g", got, want)
	}
}

func TestThermalFaultsShowWhereTheyShould(t *testing.T) {
	c := Thermal{Rigs: 1, Sessions: 1, Frames: 1, Spread: new(0.0)}.Catalog(1)
	left, right, order := map[string]int{}, map[string]int{}, map[string]float64{}
	for _, r := range c.Recordings {
		s, _, err := c.Source.Load(t.Context(), r, []string{"image", "vibration"})
		if err != nil {
			t.Fatal(err)
		}
		img, condition := s[0].Image.(*image.Paletted), r.Attr["condition"]
		if img.Rect.Size() != image.Pt(256, 256) || s[1].Rate != 5000 || len(s[1].Samples) != 5000 {
			t.Fatalf("%s: a frame of %v, and %d samples at %g Hz", r.ID, img.Rect, len(s[1].Samples), s[1].Rate)
		}
		left[condition], right[condition] = int(img.ColorIndexAt(72, 120)), int(img.ColorIndexAt(192, 120))
		const from, to = 5, 200 // Hz, which a second of samples also makes the numbers of the bins
		hz := from + lists.Argmax(lists.Map(dsp.FFT(nil, s[1].Samples)[from:to], cmplx.Abs))
		order[condition] = float64(hz) / 30
	}
	const margin = 15 // palette steps: 2 K
	for condition, hotter := range map[string]int{"normal": 0, "unbalance": 0, "misalignment": -1, "looseness": 1, "bearing": 1, "bearing-unbalance": 1} {
		if got := min(max((right[condition]-left[condition])/margin, -1), 1); got != hotter {
			t.Errorf("%s: the housings read %d and %d", condition, left[condition], right[condition])
		}
	}
	if order["unbalance"] != 1 || order["bearing-unbalance"] != 1 || order["misalignment"] != 2 {
		t.Errorf("the strongest orders are %v", order)
	}
}

func TestThermalSessionsDifferMoreThanFrames(t *testing.T) {
	c := Thermal{Rigs: 1, Sessions: 2, Frames: 2}.Catalog(1)
	frame := func(i int) []uint8 {
		s, _, err := c.Source.Load(t.Context(), c.Recordings[i], []string{"image"})
		if err != nil {
			t.Fatal(err)
		}
		return s[0].Image.(*image.Paletted).Pix
	}
	apart := func(a, b []uint8) (sum int) {
		for i := range a {
			sum += int(max(a[i], b[i]) - min(a[i], b[i]))
		}
		return sum
	}
	if !reflect.DeepEqual(frame(0), frame(0)) {
		t.Error("a frame is not repeatable")
	}
	if within, between := apart(frame(0), frame(1)), apart(frame(0), frame(2)); within == 0 || between < 5*within {
		t.Errorf("frames differ by %d and sessions by %d", within, between)
	}
}

func TestThermalVibrationHasNoSteadyPart(t *testing.T) {
	c := Thermal{Rigs: 4, Sessions: 1, Frames: 1, Spread: new(0.0)}.Catalog(1)
	for _, r := range c.Recordings {
		s, _, err := c.Source.Load(t.Context(), r, []string{"vibration"})
		if err != nil {
			t.Fatal(err)
		}
		const noise = 0.02 / 70 // the sensor's, averaged over 5,000 samples
		if mean := stat.Mean(s[0].Samples, nil); math.Abs(mean) > 4*noise {
			t.Errorf("%s: the mean is %g", r.ID, mean)
		}
	}
}
