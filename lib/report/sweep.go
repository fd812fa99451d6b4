package report

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// What the drawing of a sweep has room for.
const mostPanels, mostLines, mostCategories = 8, 8, 24

// A sweepPoint is a cell at one value of a swept setting.
type sweepPoint struct {
	*eval.Cell
	setting string // without its feature set, so that the same setting of several sets shares an axis
	value   any
}

func (p sweepPoint) text() string  { return param.Text(p.value) }
func (p sweepPoint) model() string { return p.Model.Base }
func (p sweepPoint) split() string { return marked(p.Split.Base, p.Split.Leaky) }

// number returns the value, or NaN if it is no number.
func (p sweepPoint) number() float64 {
	value := reflect.ValueOf(p.value)
	switch {
	case value.CanInt():
		return float64(value.Int())
	case value.CanFloat():
		return value.Float()
	}
	return math.NaN()
}

// A sweepPanel is the points of one setting, in series.
type sweepPanel struct {
	title  string
	points []sweepPoint
	series func(sweepPoint) string
	rank   int // among the panels of its setting
}

// sweepPoints returns each scored cell once for each setting that it sweeps.
func (v *View) sweepPoints() (points []sweepPoint) {
	for _, c := range v.honestFirst().cells {
		if math.IsNaN(scoreOf(c, headlineOf(c)).Value) {
			continue
		}
		for _, sweep := range []param.Values{c.Split.Sweep, c.Model.Sweep} {
			for _, key := range slices.Sorted(maps.Keys(sweep)) {
				points = append(points, sweepPoint{c, key[strings.LastIndex(key, ".")+1:], sweep[key]})
			}
		}
	}
	return points
}

// sweepPanels returns a panel for each setting and split, with a series for each model. The splits of
// a lone model share a panel. The first panel of every setting comes before the second of any.
func (v *View) sweepPanels() (panels []sweepPanel) {
	axis := func(p sweepPoint) [2]string { return [2]string{p.setting, headlineOf(p.Cell)} }
	for _, points := range lists.GroupBy(v.sweepPoints(), axis) {
		title, series, kind := sweepPoint.split, sweepPoint.model, "Split "
		if len(lists.Keys(points, series)) == 1 {
			title, series, kind = series, title, "Model "
		}
		rank := 0
		for _, same := range lists.GroupBy(points, title) {
			for lines := range slices.Chunk(lists.GroupBy(same, series), mostLines) {
				p := sweepPanel{kind + title(same[0]), slices.Concat(lines...), series, rank}
				values := len(lists.Keys(p.points, sweepPoint.text))
				if values > 1 && (p.numeric() || values <= mostCategories) {
					panels = append(panels, p)
					rank++
				}
			}
		}
	}
	slices.SortStableFunc(panels, func(a, b sweepPanel) int { return a.rank - b.rank })
	return panels
}

func (p sweepPanel) numeric() bool {
	return !slices.ContainsFunc(lists.Map(p.points, sweepPoint.number), math.IsNaN)
}

// draw draws the panel at the width of a phone.
func (p sweepPanel) draw(v *View) *figure.Figure {
	metric := headlineOf(p.points[0].Cell)
	fig := figure.New(p.title, p.points[0].setting, prose(metric)).Size(narrow, 3)
	series := lists.GroupBy(p.points, p.series)
	medians, intervals := false, false
	for _, line := range series {
		byValue := lists.GroupBy(line, sweepPoint.text)
		slices.SortStableFunc(byValue, func(a, b []sweepPoint) int { return cmp.Compare(a[0].number(), b[0].number()) })
		var x, y, low, high []float64
		var names []string
		for _, same := range byValue {
			s := family{cells: lists.Map(same, func(p sweepPoint) *eval.Cell { return p.Cell })}.score(metric)
			x, names = append(x, same[0].number()), append(names, same[0].text())
			y, low, high = append(y, s.Value), append(low, s.Low), append(high, s.High)
			medians = medians || len(same) > 1
		}
		if len(series) > 3 || slices.ContainsFunc(low, math.IsNaN) { // many bands would hide the lines
			low, high = nil, nil
		}
		intervals = intervals || low != nil
		if p.numeric() && len(x) > 1 {
			fig.Band(p.series(line[0]), x, y, low, high)
		} else if p.numeric() {
			fig.Scatter(p.series(line[0]), x, y)
		} else {
			fig.Dots(p.series(line[0]), names, y, low, high)
		}
	}
	x := lists.Map(p.points, sweepPoint.number)
	switch {
	case !p.numeric():
		fig.Sideways().Size(narrow, max(3, 1.5+0.14*float64(len(lists.Keys(p.points, sweepPoint.text)))))
	case slices.Min(x) > 0 && slices.Max(x) >= 100*slices.Min(x):
		fig.LogX()
	}
	var notes []string
	if medians {
		notes = append(notes, "The scores are medians over the other settings of the sweep.")
	}
	if intervals {
		notes = append(notes, "The 95% confidence intervals are shown.")
	}
	return fig.Note(v.note(slices.ContainsFunc(p.points, func(p sweepPoint) bool { return p.Split.Leaky }), notes...))
}

// sweepFigures draws the first panels, and says if there are more.
func (v *View) sweepFigures() (figures []*figure.Figure, note string) {
	panels := v.sweepPanels()
	if len(panels) > mostPanels {
		note = fmt.Sprintf("These are the first %d panels of %d; summary.csv has every score.", mostPanels, len(panels))
		panels = panels[:mostPanels]
	}
	return lists.Map(panels, func(p sweepPanel) *figure.Figure { return p.draw(v) }), note
}

// SweepFigure draws the headline metric against each swept setting, in up to eight panels.
func (v *View) SweepFigure() *figure.Figure {
	panels, note := v.sweepFigures()
	if len(panels) == 0 {
		return figure.New(v.title(), "", "").Fail(errors.New("none of the selected splits and models has a sweep " +
			"over two or more values"))
	}
	return figure.Grid(v.title(), 2, panels...).Size(8, 0.8+3*float64((len(panels)+1)/2)).Note(note)
}
