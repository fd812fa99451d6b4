package figure

import (
	"cmp"
	"html/template"
	"strings"

	"github.com/janpfeifer/gonb/gonbui"
)

// A Slider shows one of several figures, which the reader chooses by dragging. All figures are drawn in advance, so
// the slider needs no running kernel. Where scripts are not run, as on GitHub, it shows the first figure.
type Slider struct {
	label string
	stops []stop
	err   error
}

type stop struct {
	Name    string
	Picture template.URL
}

// NewSlider returns a slider with no positions.
func NewSlider(label string) *Slider { return &Slider{label: label} }

// Stop adds a position and its figure.
func (s *Slider) Stop(name string, f *Figure) *Slider {
	picture, err := f.png(ScreenDPI)
	url := dataURL("png", picture)
	if err != nil {
		url = dataURL("svg+xml", f.SVG())
	}
	s.stops = append(s.stops, stop{name, url})
	s.err = cmp.Or(s.err, f.Err())
	return s
}

// The data attribute asks JupyterLab to leave the arrow keys to the slider.
const sliderHTML = `<div><label>{{.Label}} <input type="range" min="0" max="{{.Last}}" value="0" ` +
	`data-lm-suppress-shortcuts="true" oninput="const stop = {{.Stops}}[this.value]; ` +
	`this.nextElementSibling.textContent = stop.Name; this.closest('div').querySelector('img').src = stop.Picture">` +
	` <b>{{.First.Name}}</b></label><br><img alt="{{.Label}}" src="{{.First.Picture}}"></div>`

// HTML returns the slider as a piece of a page.
func (s *Slider) HTML() string {
	if len(s.stops) == 0 {
		s.Stop("", New("", "", "").failf("the slider has no positions; give at least one value"))
	}
	var page strings.Builder
	fields := map[string]any{"Label": s.label, "Stops": s.stops, "First": s.stops[0], "Last": len(s.stops) - 1}
	_ = template.Must(template.New("").Parse(sliderHTML)).Execute(&page, fields) // a write to memory cannot fail
	return page.String()
}

// Show displays the slider in a GoNB notebook, and reports errors as [Figure.Show] does.
func (s *Slider) Show() {
	gonbui.DisplayHTML(s.HTML())
	finish(s.err)
}
