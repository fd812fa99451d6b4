package trained

import (
	"math"
	"strings"

	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
	"github.com/faultlab-go/faultlab/lib/task"
)

// A RawChannel is the range of columns, from From up to but not including To, that contains the samples of one
// channel. One sample says little about a window, so [Known] uses summaries of them.
type RawChannel struct {
	Name string `json:"name"`
	From int    `json:"from"`
	To   int    `json:"to"`
}

func rawChannels(rows *task.Task) (channels []RawChannel) {
	at := 0
	for _, set := range rows.Sets() {
		if _, raw := set.Extractor.(feature.Raw); !raw {
			at += len(set.Columns)
			continue
		}
		channelOf := func(column string) string { return column[:strings.LastIndex(column, ".")] }
		for _, columns := range lists.GroupBy(set.Columns, channelOf) {
			channels = append(channels, RawChannel{channelOf(columns[0]), at, at + len(columns)})
			at += len(columns)
		}
	}
	return channels
}

var summaryNames = [...]string{"mean", "standard deviation", "kurtosis", "relative step size", "fraction of noise"}

// summarise returns the values of summaryNames. The share of noise is what the
// best fit of a sample to its two neighbours leaves, which is nothing for a pure tone.
func summarise(x []float64) [len(summaryNames)]float64 {
	n := float64(len(x))
	mean := vec.Sum(x) / n
	second, _, fourth := vec.Powers(x, mean)
	var steps, bends, cross float64
	for i := 2; i+1 < len(x); i++ {
		step, around := x[i]-x[i-1], x[i+1]-x[i]+x[i-1]-x[i-2]
		steps += float64(step * step)
		bends += float64(around * around)
		cross += float64(step * around)
	}
	const least = 1e-12 // keeps a constant signal on the logarithmic scale, and far down
	ratio := func(a, b float64) float64 {
		if r := a / b; r > least && r < math.MaxFloat64 {
			return r
		}
		return least
	}
	noise := max(least, 1-float64(ratio(math.Abs(cross), steps)*ratio(math.Abs(cross), bends)))
	return [...]float64{mean, math.Sqrt(second / n), ratio(n*fourth/second, second), math.Sqrt(ratio(steps, second)), math.Sqrt(noise)}
}

// measure returns a row's columns other than the raw channels, and then the summaries of those.
func (k *Known) measure(row []float64) []float64 {
	if len(k.Raw) == 0 {
		return row
	}
	measures := withoutRaw(k.Raw, row)
	for _, c := range k.Raw {
		summary := summarise(row[c.From:c.To])
		measures = append(measures, summary[:]...)
	}
	return measures
}

// name names one of the measures.
func (k *Known) name(at int, columns []string) string {
	summary := at - len(k.Ranges) + len(k.Raw)*len(summaryNames)
	switch {
	case len(k.Raw) == 0:
		return columns[at]
	case summary < 0:
		return withoutRaw(k.Raw, columns)[at]
	}
	return "the " + summaryNames[summary%len(summaryNames)] + " of " + k.Raw[summary/len(summaryNames)].Name
}

func withoutRaw[T any](raw []RawChannel, row []T) (rest []T) {
	end := 0
	for _, c := range raw {
		rest = append(rest, row[end:c.From]...)
		end = c.To
	}
	return append(rest, row[end:]...)
}
