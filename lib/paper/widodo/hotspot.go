package widodo

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"maps"
	"slices"

	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// HotSpot is the shape of the hottest part of a thermal image, as
// [Region] or [Segment] finds it in each crop.
type HotSpot struct {
	Crops    [][]int  `json:"crops"`    // each is left, top, right, bottom, in pixels; default: the whole image
	Clusters int      `json:"clusters"` // of colour
	Palette  []string `json:"palette"`  // "#rrggbb" from cold to hot; if empty, brighter is hotter
	// From is the coldest colour of the spot, as "#rrggbb". If it is empty, the spot is the hottest cluster.
	From string `json:"from,omitempty"`
	// Use lists any of area, perimeter, central and normalised (the seven moments
	// of orders 2 and 3), centroid, and heat (the spot's mean, from 0 to 255).
	Use []string `json:"use"`
}

var spotMeasures = map[string][]string{
	"area":       {"area"},
	"perimeter":  {"perimeter"},
	"central":    {"mu20", "mu11", "mu02", "mu30", "mu21", "mu12", "mu03"},
	"normalised": {"eta20", "eta11", "eta02", "eta30", "eta21", "eta12", "eta03"},
	"centroid":   {"x", "y"},
	"heat":       {"heat"},
}

// Defaults returns the values that are used for fields that are left zero.
func (HotSpot) Defaults() any {
	return HotSpot{Clusters: 3, Use: []string{"area", "perimeter", "central"}}
}

// Validate checks the settings.
func (h HotSpot) Validate() error {
	h = param.Filled(h)
	for _, c := range h.Crops {
		if len(c) != 4 || min(c[0], c[1]) < 0 || c[2] <= c[0] || c[3] <= c[1] {
			return fmt.Errorf("the crop %v is not [left, top, right, bottom] in pixels", c)
		}
	}
	if h.Clusters < 2 || h.Clusters > 256 || len(h.Use) == 0 {
		return errors.New("clusters must be 2 to 256, and use must list a measure")
	}
	for _, name := range h.Use {
		if spotMeasures[name] == nil {
			return lists.Unknown("measure", name, slices.Sorted(maps.Keys(spotMeasures)))
		}
	}
	_, err := h.finder()
	return errors.Join(err, lists.Unique("measure", h.Use))
}

// finder returns the function that finds the spot in a crop.
func (h HotSpot) finder() (func(*image.RGBA64) (Stages, error), error) {
	var palette color.Palette
	if len(h.Palette) > 0 {
		var err error
		palette, err = Ramp(h.Palette...)
		if err != nil {
			return nil, err
		}
	}
	if h.From == "" {
		return func(img *image.RGBA64) (Stages, error) { return Segment(img, h.Clusters, palette) }, nil
	}
	from, err := Colour(h.From)
	return func(img *image.RGBA64) (Stages, error) { return Region(img, from, palette) }, err
}

// Names returns "CHANNEL.1.area" and so on, where 1 is the number of the crop.
func (h HotSpot) Names(w feature.Window) []string {
	h = param.Filled(h)
	var names []string
	for crop := range max(len(h.Crops), 1) {
		for _, measure := range h.Use {
			for _, name := range spotMeasures[measure] {
				names = append(names, fmt.Sprintf("%d.%s", crop+1, name))
			}
		}
	}
	return feature.ChannelNames(w, names...)
}

// Extract appends the measures of each crop of each channel to dst.
func (h HotSpot) Extract(dst []float64, w feature.Window) ([]float64, error) {
	h = param.Filled(h)
	find, err := h.finder()
	if err != nil {
		return dst, err
	}
	if len(w.Channels) == 0 {
		return dst, errors.New("hot-spot needs an image channel, but the data has none")
	}
	for _, c := range w.Channels {
		if c.Image == nil {
			return dst, fmt.Errorf("channel %s is not an image: list only image channels in the "+
				"channels of hot-spot", c.Name)
		}
		crops := h.Crops
		if len(crops) == 0 {
			crops = [][]int{{0, 0, c.Image.Bounds().Dx(), c.Image.Bounds().Dy()}}
		}
		for _, r := range crops {
			part, err := Crop(c.Image, image.Rect(r[0], r[1], r[2], r[3]))
			if err != nil {
				return dst, err
			}
			stages, err := find(part)
			if err != nil {
				return dst, err
			}
			dst = h.measure(dst, stages)
		}
	}
	return dst, nil
}

func (h HotSpot) measure(dst []float64, s Stages) []float64 {
	quads, moments := CountQuads(s.Binary), MomentsOf(s.Binary)
	orders := [][2]int{{2, 0}, {1, 1}, {0, 2}, {3, 0}, {2, 1}, {1, 2}, {0, 3}}
	for _, name := range h.Use {
		switch name {
		case "area":
			dst = append(dst, quads.Area())
		case "perimeter":
			dst = append(dst, quads.Perimeter())
		case "central":
			for _, o := range orders {
				dst = append(dst, moments.Central[o[0]][o[1]])
			}
		case "normalised":
			for _, o := range orders {
				dst = append(dst, moments.Normalised(o[0], o[1]))
			}
		case "centroid":
			dst = append(dst, moments.X, moments.Y)
		case "heat":
			var sum float64
			for p, level := range s.Hot.Pix {
				sum += float64(level & s.Binary.Pix[p])
			}
			dst = append(dst, sum/max(moments.Central[0][0], 1))
		}
	}
	return dst
}
