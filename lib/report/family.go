package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// How many scores a table and a figure have room for.
const mostRows, mostDots = 100, 60

// A family is a row of a table or a dot of a figure: one cell or, where there
// are too many to show, the points of a sweep.
type family struct {
	pair  // as shown
	leaky bool
	cells []cell
}

var sweepPoint = regexp.MustCompile(`\[[^=]+=.*\]$`)

// allPoints turns the name of a sweep's point into one for the whole sweep.
func allPoints(name string) string { return sweepPoint.ReplaceAllLiteralString(name, "[*]") }

// families returns the cells in view, gathered as little as will fit the room, and a note of what that took.
func (v *View) families(room int) (families []family, note string) {
	type key struct {
		pair
		leaky bool
	}
	for _, rename := range []func(cell) pair{
		func(c cell) pair { return c.pair },
		func(c cell) pair { return pair{c.split, allPoints(c.model)} },
		func(c cell) pair { return pair{allPoints(c.split), allPoints(c.model)} },
	} {
		families = each(lists.GroupBy(v.cells, func(c cell) key { return key{rename(c), v.leaky[c.split]} }), func(same []cell) family {
			f := family{rename(same[0]), v.leaky[same[0].split], same}
			f.split = marked(f.split, f.leaky)
			return f
		})
		if len(families) <= room {
			break
		}
	}
	if len(families) < len(v.cells) {
		note = "A name with [*] stands for the points of a sweep, with their median and range in place of a score and its interval."
	}
	if len(families) > mostRows {
		families, note = families[:mostRows], note+fmt.Sprintf(" These are the first %d of %d; summary.csv has all.", mostRows, len(families))
	}
	return families, note
}

// score returns the summary of a lone cell, and else the median and the range of the cells' values.
func (f family) score(metric string) eval.Summary {
	s := f.cells[0].score(metric)
	if values := defined(f.cells, metric); len(f.cells) > 1 && len(values) > 0 {
		n := len(values)
		s.Value, s.Low, s.High, s.Note = (values[(n-1)/2]+values[n/2])/2, values[0], values[n-1], ""
	}
	return s
}

// metric returns name, or for "" the study's headline metric.
func (v *View) metric(name string) string { return cmp.Or(name, v.Manifest.Headline()) }

// metrics lists the metrics in view, the headline first.
func (v *View) metrics() []string {
	names := []string{v.Manifest.Headline()}
	for _, c := range v.cells {
		for _, s := range c.summary {
			if !slices.Contains(names, s.Metric) {
				names = append(names, s.Metric)
			}
		}
	}
	return names
}

// prose spells a metric for a reader.
func prose(metric string) string {
	return strings.NewReplacer("_f1", " F1", "_auroc", " AUROC", "_", " ").Replace(metric)
}

func marked(name string, leaky bool) string {
	if leaky {
		return name + " (leaky)"
	}
	return name
}

func (v *View) splitLabel(split string) string { return marked(split, v.leaky[split]) }

// note returns the small print of a table or a figure: what the data is, what
// "leaky" means where that is shown, and any more.
func (v *View) note(leaky bool, more ...string) string {
	return smallPrint(v.Simulated, leaky, v.Manifest.Data.Unit, more...)
}

func smallPrint(simulated, leaky bool, unit string, more ...string) string {
	var parts []string
	if simulated {
		parts = append(parts, "Simulated data.")
	}
	if leaky {
		parts = append(parts, "Leaky: the same "+unit+" is in training and in test.")
	}
	return strings.Join(strings.Fields(strings.Join(append(parts, more...), " ")), " ")
}

func (v *View) anyLeaky() bool {
	return slices.ContainsFunc(v.cells, func(c cell) bool { return v.leaky[c.split] })
}
