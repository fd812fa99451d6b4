// Package trace sums a signal up so that copies of it, and faults of its sensor, can be found
// without keeping its samples.
package trace

import (
	"image"
	"math"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

const (
	headLength    = 4096 // samples by which a copy that was cut short is known
	copyTolerance = 0.01 // of the distance between unit sketches; it allows for rounding on export
	leastChanges  = 16   // a signal that changes less often may match another by chance
)

// A Trace is what the audit keeps of one channel of a recording.
type Trace struct {
	Samples       int
	Rate          float64
	Dead, Clipped bool
	Head, Whole   Sketch
	Marks         []Mark
	Mean, SD      float64 // of a sample of it
	Noise         float64 // the share of its steps, by RMS, that earlier ones do not predict
}

// A Sketch is a unit vector that is the same, but for its sign, for a signal and
// any rescaled or shifted copy of it, and unrelated for any other signal. It is
// zero where the signal hardly changes.
type Sketch [16]float64

// Of sums a signal up. An image counts as the brightness on a grid of its pixels.
func Of(s dataset.Signal) Trace {
	x := series(s)
	t := Trace{Samples: len(s.Samples), Rate: s.Rate, Head: sketch(x[:min(len(x), headLength)]), Whole: sketch(x)}
	t.Noise = Unpredicted(s.Samples)
	if t.Noise > 0.01 { // less is lost in the rounding of a mark
		t.Marks = marks(s.Samples)
	}
	t.Dead, t.Clipped = condition(x, s.Image != nil)
	t.Mean, t.SD = level(s.Samples)
	return t
}

// level returns the mean and the standard deviation of x. Of a long signal it reads evenly spaced blocks.
func level(x []float64) (mean, sd float64) {
	const blocks, size = 16, 256
	parts := [][]float64{x}
	if len(x) > blocks*size {
		parts = lists.Map(lists.Count(blocks), func(b int) []float64 { return x[b*(len(x)-size)/(blocks-1):][:size] })
	}
	n := float64(max(1, len(parts)*len(parts[0])))
	for _, part := range parts {
		mean += vec.Sum(part) / n
	}
	for _, part := range parts {
		squares, _, _ := vec.Powers(part, mean)
		sd += squares / n
	}
	return mean, math.Sqrt(sd)
}

// Condition reports whether a signal never changes, and whether its samples pile up at a limit.
func Condition(s dataset.Signal) (isDead, isClipped bool) {
	return condition(series(s), s.Image != nil)
}

func condition(x []float64, picture bool) (isDead, isClipped bool) {
	if len(x) < 2 {
		return false, false
	}
	low, high := x[0], x[0]
	for i := 0; i < len(x); i += 1 + vec.Inside(x[i+1:], low, high) {
		low, high = min(low, x[i]), max(high, x[i])
	}
	return low == high, !picture && low != high && clipped(x, low, high)
}

func series(s dataset.Signal) []float64 {
	if s.Image != nil {
		return brightness(s.Image)
	}
	return s.Samples
}

func brightness(img image.Image) []float64 {
	const side = 64
	b := img.Bounds()
	x := make([]float64, 0, side*side)
	for i := range side * side {
		red, green, blue, _ := img.At(b.Min.X+i%side*b.Dx()/side, b.Min.Y+i/side*b.Dy()/side).RGBA()
		x = append(x, float64(red+green+blue))
	}
	return x
}

// sketch hashes the differences between neighbours, which hold a recording's own
// noise even where its shape is that of every other recording.
func sketch(x []float64) (s Sketch) {
	s = vec.SignedSteps(x)
	norm := math.Sqrt(s.dot(&s))
	if !changes(x, leastChanges) || norm == 0 {
		return Sketch{}
	}
	for i := range s {
		s[i] /= norm
	}
	return s
}

// changes reports whether x changes at least so many times.
func changes(x []float64, times int) bool {
	for i := 1; i < len(x) && times > 0; i++ {
		if x[i] != x[i-1] {
			times--
		}
	}
	return times == 0
}

func (s *Sketch) dot(t *Sketch) (total float64) {
	for i := range s {
		total += float64(s[i] * t[i])
	}
	return total
}

func (s *Sketch) matches(t *Sketch, tolerance float64) bool {
	return 2-2*math.Abs(s.dot(t)) < tolerance*tolerance
}

// clipped reports samples that pile up at an extreme: more lie on it than within
// 2% of the range beside it, by more than chance allows. Where the levels are so
// fine that ties are rare and the extremes mirror each other, as a converter's
// limits do, two suffice. A signal of a few levels is a switch, and not clipped.
func clipped(x []float64, low, high float64) bool {
	span := high - low
	var on, beside [2]float64
	from, to := math.Nextafter(low+0.02*span, high), math.Nextafter(high-0.02*span, low)
	for i := 0; i < len(x); i += 1 + vec.Inside(x[i+1:], from, to) {
		switch v := x[i]; {
		case v == low:
			on[0]++
		case v == high:
			on[1]++
		case v < low+0.02*span:
			beside[0]++
		case v > high-0.02*span:
			beside[1]++
		}
	}
	piled := func(margin float64) bool {
		return on[0] > max(1, beside[0]+margin*math.Sqrt(beside[0]+1)) || on[1] > max(1, beside[1]+margin*math.Sqrt(beside[1]+1))
	}
	if !piled(0) {
		return false
	}
	step := span
	for i, v := range x[1:] {
		if v != x[i] {
			step = min(step, math.Abs(v-x[i]))
		}
	}
	return span > 64*step && piled(5) || span > 10_000*step && math.Abs(low+high) < 0.001*span
}
