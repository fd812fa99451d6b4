package widodo

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/faultlab-go/faultlab/lib/feature"
)

// The subtests are the statements of the paper's section 4.
func TestSignalsAreAsThePaperDescribes(t *testing.T) {
	spot := HotSpot{Crops: [][]int{{32, 72, 112, 200}, {152, 72, 232, 200}}, From: Red, Use: []string{"area"}}
	measure := func(rigs Thermal) (left, right, rms map[string][]float64) {
		left, right, rms = map[string][]float64{}, map[string][]float64{}, map[string][]float64{}
		c := rigs.Catalog(1)
		for _, r := range c.Recordings {
			s, _, err := c.Source.Load(t.Context(), r, []string{"image", "vibration"})
			if err != nil {
				t.Fatal(err)
			}
			areas, err := spot.Extract(nil, feature.Window{Channels: s[:1]})
			if err != nil {
				t.Fatal(err)
			}
			condition := r.Attr["condition"]
			left[condition] = append(left[condition], areas[0])
			right[condition] = append(right[condition], areas[1])
			rms[condition] = append(rms[condition], stat.StdDev(s[1].Samples, nil))
		}
		return left, right, rms
	}

	t.Run("both bearings are red or pink, and more so with a fault", func(t *testing.T) {
		left, right, _ := measure(Thermal{Rigs: 1, Sessions: 1, Frames: 1, Spread: new(0.0)})
		normal := left["normal"][0] + right["normal"][0]
		for condition := range left {
			l, r := left[condition][0], right[condition][0]
			if min(l, r) < 100 || condition != "normal" && l+r < 1.05*normal {
				t.Errorf("%s has red areas of %g and %g, and normal has %g in all", condition, l, r, normal)
			}
		}
	})
	t.Run("the areas of conditions overlap, and vibration clusters better", func(t *testing.T) {
		_, area, rms := measure(Thermal{Rigs: 1, Sessions: 6, Frames: 1})
		overlaps := func(values map[string][]float64) (pairs int) {
			for a, x := range values {
				for b, y := range values {
					if a < b && max(slices.Min(x), slices.Min(y)) <= min(slices.Max(x), slices.Max(y)) {
						pairs++
					}
				}
			}
			return pairs
		}
		if overlaps(area) <= overlaps(rms) {
			t.Errorf("%d pairs of conditions overlap in area, and %d in RMS", overlaps(area), overlaps(rms))
		}
	})
}
