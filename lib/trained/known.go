package trained

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/trace"
	"github.com/faultlab-go/faultlab/lib/task"
)

// Unknown is the class of input that is far outside the training data. Such a prediction has a reason, which
// distinguishes it from a class of the same name in the data.
const Unknown = "unknown"

// Known is the range of each of a model's features in training, and how far outside it a window may be. It uses
// only the features and, to detect a pure tone, the fraction of noise. So it ignores the gain if the features do.
type Known struct {
	Limit  float64      `json:"limit"`           // in multiples of the width of a range
	Raw    []RawChannel `json:"raw,omitempty"`   // columns of raw samples, which are checked through their summaries
	Ranges []Range      `json:"ranges"`          // of the other columns, and then of the summaries
	Noise  []float64    `json:"noise,omitempty"` // for each channel, the lowest fraction of noise in a training recording
}

// A Range is the lowest and highest value of a feature in training, and then its typical size.
type Range [3]float64

// place puts a value on a scale on which a factor counts the same everywhere, except near zero.
// Amplitudes and moments span decades, and on a linear scale their long tails would be far outside.
func (r Range) place(v float64, logarithmic bool) float64 {
	if logarithmic {
		return math.Log(v)
	}
	return math.Asinh(v / r[2])
}

// outside returns how far v lies outside low to high, in widths of the range. A feature that never varied has no say.
func (r Range) outside(v, low, high float64) float64 {
	const rounding = 1e-12
	if v >= low && v <= high || r[1]-r[0] <= rounding*max(1, 1000*r[2]) {
		return 0
	}
	logarithmic := r[0] > 0 && v > 0
	beyond := r.place(v, logarithmic) - r.place(min(max(v, low), high), logarithmic)
	return math.Abs(beyond) / (r.place(r[1], logarithmic) - r.place(r[0], logarithmic))
}

// fitKnown returns the ranges of the rows' features, with a limit that few new units will pass.
func fitKnown(rows *task.Task) *Known {
	k := &Known{Raw: rawChannels(rows), Noise: leastNoise(rows)}
	x := lists.Map(rows.X(), k.measure)
	units := lists.Map(lists.Count(rows.Len()), func(i int) int { return rows.Row(i).Unit })
	heldOut := make([]float64, len(x)) // each row's distance from the ranges of the other units
	for j := range x[0] {
		values := lists.Column(x, j)
		r := Range{slices.Min(values), slices.Max(values), typicalSize(values)}
		k.Ranges = append(k.Ranges, r)
		// Only a unit that holds an extreme can lie outside the others' range.
		for _, extreme := range r[:2] {
			unit, low, high := units[slices.Index(values, extreme)], r[1], r[0]
			for i, v := range values {
				if units[i] != unit {
					low, high = min(low, v), max(high, v)
				}
			}
			for i, v := range values {
				if units[i] == unit && low <= high {
					heldOut[i] = max(heldOut[i], r.outside(v, low, high))
				}
			}
		}
	}
	farthest := map[int]float64{} // of each unit's recordings
	for _, own := range lists.Gather(len(x), func(i int) int { return rows.Row(i).Recording }) {
		unit := units[own[0]]
		farthest[unit] = max(farthest[unit], dsp.Median(lists.Pick(heldOut, own)))
	}
	k.Limit = limitOf(slices.Sorted(maps.Values(farthest)))
	return k
}

// limitOf returns the limit for the sorted distances of held-out units. The distance at this rank is passed by 5% of
// new units, where there are 19 or more (conformal prediction). Fewer say little of the next one, and each was
// measured in widths that it helped to span. The margin for that, and the least limit, come from simulated fleets.
func limitOf(distances []float64) float64 {
	n := float64(len(distances))
	rank := min(n, math.Ceil(95*(n+1)/100))
	return max(0.35, 8/n, distances[int(rank)-1]*(1.1+14/n))
}

// typicalSize returns the median size of the values that are not zero, or 1.
func typicalSize(values []float64) float64 {
	sizes := lists.Filter(lists.Map(values, math.Abs), func(size float64) bool { return size > 0 })
	if len(sizes) == 0 {
		return 1
	}
	return dsp.Median(sizes)
}

// farthest returns the measure that lies farthest outside its range, and how far.
func (k *Known) farthest(measures []float64) (at int, distance float64) {
	for j, r := range k.Ranges {
		if d := r.outside(measures[j], r[0], r[1]); d > distance {
			at, distance = j, d
		}
	}
	return at, distance
}

// reason says why a row of features is unknown, or returns "". A nil Known knows every row.
func (k *Known) reason(row []float64, columns []string) string {
	if k == nil {
		return ""
	}
	measures := k.measure(row)
	at, distance := k.farthest(measures)
	if distance <= k.Limit {
		return ""
	}
	return fmt.Sprintf("%s is %.4g, far outside the range of %.4g to %.4g in training",
		k.name(at, columns), measures[at], k.Ranges[at][0], k.Ranges[at][1])
}

// leastNoise returns 0 for a channel that no feature reads.
func leastNoise(rows *task.Task) []float64 {
	channels := rows.Spec().Channels
	least := make([]float64, len(channels))
	for c, name := range channels {
		if slices.ContainsFunc(rows.Sets(), func(s task.Set) bool { return slices.Contains(s.Channels, name) }) {
			noise := func(r task.Row) float64 { return rows.Surveys()[r.Recording].Traces[c].Noise }
			least[c] = slices.Min(lists.Map(rows.FirstRows(), noise))
		}
	}
	return least
}

// toneReason says that a recording is pure tones where training was noisy, or returns "". The
// features may miss that: one tone at the right level lies inside most of their ranges.
func (k *Known) toneReason(signals []dataset.Signal) string {
	const noisy, factor = 0.01, 100
	for c := 0; k != nil && c < len(k.Noise); c++ {
		x, noise := signals[c].Samples, 0.0
		if k.Noise[c] < noisy {
			continue
		}
		for part := range 4 {
			noise = max(noise, trace.Unpredicted(x[part*max(0, len(x)-512)/3:]))
		}
		if factor*noise < k.Noise[c] {
			return fmt.Sprintf("channel %s contains only pure tones: its fraction of noise is %.2g, but it was at "+
				"least %.2g in training",
				signals[c].Name, noise, k.Noise[c])
		}
	}
	return ""
}

// check refuses stored ranges that do not suit so many columns and channels.
func (k *Known) check(columns, channels int) error {
	if k == nil {
		return nil
	}
	measures, end := columns, 0
	for _, c := range k.Raw {
		if c.From < end || c.To <= c.From || c.To > columns {
			return errors.New("its raw channels are not among its columns")
		}
		measures, end = measures-(c.To-c.From)+len(summaryNames), c.To
	}
	invalid := func(r Range) bool { return r[0] > r[1] || r[2] <= 0 }
	if len(k.Ranges) != measures || len(k.Noise) > channels || k.Limit <= 0 || slices.ContainsFunc(k.Ranges, invalid) {
		return errors.New("a limit or the range of a feature is missing")
	}
	return nil
}
