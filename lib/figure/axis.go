package figure

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/faultlab-go/faultlab/lib/internal/exact"
)

// A span is an interval, empty while low > high.
type span struct{ low, high float64 }

// spanOf returns the span of the values that keep accepts.
func spanOf(keep func(float64) bool, values ...[]float64) span {
	s := span{math.Inf(1), math.Inf(-1)}
	for _, row := range values {
		for _, v := range row {
			if keep(v) {
				s = span{min(s.low, v), max(s.high, v)}
			}
		}
	}
	return s
}

func (s span) empty() bool { return s.low > s.high }

func (s span) width() float64 { return s.high - s.low }

// widened returns s, or an interval about it where it has no width.
func (s span) widened() span {
	if s.empty() {
		return span{0, 1}
	}
	if s.width() <= 1e-12*math.Abs(s.high) {
		margin := max(0.5, 0.05*math.Abs(s.high))
		return span{s.low - margin, s.high + margin}
	}
	return s
}

// ticks returns about n round values within s: multiples of 1, 2 or 5 times a power of ten.
func (s span) ticks(n float64) []plot.Tick {
	rough := s.width() / max(n, 2)
	power := math.Floor(math.Log10(rough))
	step := exact.Pow(10, power)
	switch ratio := rough / step; {
	case ratio > 7:
		step, power = 10*step, power+1
	case ratio > 3:
		step *= 5
	case ratio > 1.5:
		step *= 2
	}
	var ticks []plot.Tick
	for i := math.Ceil(s.low/step - 1e-9); i*step <= s.high+1e-9*step; i++ {
		v := i*step + 0 // adding zero clears the sign of -0
		label := strconv.FormatFloat(v, 'f', max(0, int(-power)), 64)
		if power < -5 || power > 5 {
			label = strconv.FormatFloat(v, 'g', 12, 64)
		}
		ticks = append(ticks, plot.Tick{Value: v, Label: label})
	}
	return ticks
}

// logTicks returns about n powers of ten within s, and twice and five times each where there is room.
func (s span) logTicks(n float64) []plot.Tick {
	decades := math.Log10(s.high) - math.Log10(s.low)
	if decades < 1 { // even steps crowd at the high end, by up to the ratio of the ends
		return s.ticks(n / (1 + decades))
	}
	multiples := []float64{1}
	if decades <= max(n/2, 2) {
		multiples = []float64{1, 2, 5}
	}
	var ticks []plot.Tick
	step := int(math.Ceil(decades / max(1.5*n, 2)))
	for power := int(math.Floor(math.Log10(s.low))); math.Pow10(power) <= s.high; power += step {
		for _, m := range multiples {
			v := m * math.Pow10(power)
			if s.low <= v && v <= s.high {
				ticks = append(ticks, plot.Tick{Value: v, Label: strconv.FormatFloat(v, 'g', 5, 64)})
			}
		}
	}
	return ticks
}

// An axis gathers the data along it, or the names of its categories, which stand at 0, 1, 2 and so on.
type axis struct {
	label      string
	data       [][]float64
	levels     []float64 // not data, but kept in view
	fixed      []float64 // the two ends, or nil
	log        bool
	tight      bool // leaves no margin about the data
	bare       bool // has no ticks
	grounded   bool // leaves no margin at zero, where bars stand
	categories []string
}

func (a *axis) cover(values ...float64) { a.data = append(a.data, values) }

// shows reports whether v has a place on the axis.
func (a *axis) shows(v float64) bool {
	return finite(v) && (!a.log || a.categories != nil || v > 1/largest)
}

func (a *axis) blank() bool {
	return !slices.ContainsFunc(a.data, func(values []float64) bool { return slices.ContainsFunc(values, a.shows) })
}

// place returns the position of a category, adding it where it is new.
func (a *axis) place(category string) float64 {
	i := slices.Index(a.categories, category)
	if i < 0 {
		i, a.categories = len(a.categories), append(a.categories, category)
	}
	return float64(i)
}

// ends returns the values at the two ends of the axis.
func (a *axis) ends() span {
	if a.categories != nil {
		return span{-0.5, float64(len(a.categories)) - 0.5}
	}
	s := spanOf(a.shows, append(slices.Clip(a.data), a.levels)...)
	margin := 0.04
	if a.fixed != nil {
		s = spanOf(a.shows, a.fixed)
	}
	if a.fixed != nil || a.tight {
		margin = 1e-9 // so that rounding cuts off no point that lies at an end
	}
	if a.log {
		s = span{math.Log10(s.low), math.Log10(s.high)}.widened()
		return span{exact.Pow(10, s.low-margin*s.width()), exact.Pow(10, s.high+margin*s.width())}
	}
	s = s.widened()
	if a.grounded && s.low == 0 {
		return span{0, s.high + margin*s.width()}
	}
	return span{s.low - margin*s.width(), s.high + margin*s.width()}
}

// ticks returns the labelled values between ends, given room for about n.
func (a *axis) ticks(ends span, n float64) []plot.Tick {
	switch {
	case a.bare:
		return nil
	case a.categories != nil:
		var ticks []plot.Tick
		every := int(math.Ceil(float64(len(a.categories)) / max(n, 1)))
		for i := 0; i < len(a.categories); i += every {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: shorten(a.categories[i])})
		}
		return ticks
	case a.log:
		return ends.logTicks(n)
	}
	return ends.ticks(n)
}

// configure sets up gonum's axis, all but its ticks.
func (a *axis) configure(to *plot.Axis, vertical bool) {
	ends := a.ends()
	to.Min, to.Max = ends.low, ends.high
	to.Padding = 0
	to.Label.Text, to.Label.Padding = oneLine(a.label), 3
	to.Label.TextStyle.Font, to.Tick.Label.Font = labelText.Font, smallText.Font
	to.Label.TextStyle.Handler, to.Tick.Label.Handler = typesetter, typesetter
	to.Color, to.Width = ink, 0.6
	to.Tick.Color, to.Tick.Width, to.Tick.Length = ink, 0.6, 3
	if a.categories == nil && a.log {
		to.Scale = plot.LogScale{}
	}
	if a.categories != nil && vertical {
		to.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
	}
}

// mark gives gonum's axis the ticks that fit a length, and turns names that would touch.
func (a *axis) mark(to *plot.Axis, length vg.Length, vertical bool) {
	room := vg.Length(55) // for each label
	switch {
	case a.categories != nil:
		room = smallText.Font.Size + 1
	case vertical:
		room = 32
	}
	ticks := a.ticks(span{to.Min, to.Max}, float64(length/room))
	to.Tick.Marker = plot.ConstantTicks(ticks)
	tooWide := func(t plot.Tick) bool { return smallText.Width(t.Label)+3 > length/vg.Length(len(ticks)) }
	if a.categories != nil && !vertical && slices.ContainsFunc(ticks, tooWide) {
		to.Tick.Label.Rotation, to.Tick.Label.XAlign, to.Tick.Label.YAlign = math.Pi/2, -1, -0.5
	}
}
