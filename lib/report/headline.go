package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

func headlineOf(c *eval.Cell) string { return c.Split.Headline }

// headline returns the headline metric of the splits in view or, where they differ, the study's.
func (v *View) headline() string {
	if names := lists.Keys(v.cells, headlineOf); len(names) == 1 {
		return names[0]
	}
	return v.Result.Headline
}

// mixed reports whether the splits in view have different headline metrics, as when only some test one class.
func (v *View) mixed() bool { return len(lists.Keys(v.cells, headlineOf)) > 1 }

// oneClass reports whether a split has a headline of its own, because it tests one class.
func (v *View) oneClass(p *eval.Plan) bool { return p.Headline != v.Result.Headline }

func isRecall(metric string) bool { return strings.HasPrefix(metric, "recall_") }

// isOverall reports whether a metric is one of those that sum up all classes.
func isOverall(metric string) bool {
	return slices.ContainsFunc(eval.Metrics(), func(m eval.Metric) bool { return m.Name() == metric })
}

// extremes writes the headline score of cells that have the same metric, or "" where they have none.
// Several scores are written so that they do not look like an interval.
func extremes(cells []*eval.Cell) string {
	values := defined(cells, headlineOf(cells[0]))
	if len(values) == 0 {
		return ""
	}
	return lowestAndHighest(values[0], values[len(values)-1])
}

func lowestAndHighest(low, high float64) string {
	if figure.Number(low) == figure.Number(high) {
		return figure.Number(low)
	}
	return fmt.Sprintf("lowest %s, highest %s", figure.Number(low), figure.Number(high))
}

// headlines writes the headline scores in view under their metrics' names, or "" where there is none.
func (v *View) headlines() string {
	var texts []string
	for _, same := range lists.GroupBy(v.cells, headlineOf) {
		if scores := extremes(same); scores != "" && len(same) > 1 {
			texts = append(texts, fmt.Sprintf("%s (%d scores): %s", prose(headlineOf(same[0])), len(same), scores))
		} else if scores != "" {
			texts = append(texts, prose(headlineOf(same[0]))+" "+scores)
		}
	}
	return strings.Join(texts, "; ")
}

// RecallTable gives the recall of each class, with its interval, for each model on each split.
func (v *View) RecallTable() *figure.Table { return v.recalls().Table }

func (v *View) recalls() *table {
	t := newTable("split", "model", v.Result.Label, "recall", "95% interval")
	for _, c := range v.cells {
		for _, s := range c.Scores.Summary {
			if isRecall(s.Metric) && !math.IsNaN(s.Value) {
				t.row(splitCell(c.Split), c.Model.Name, strings.TrimPrefix(s.Metric, "recall_"), s.Value, interval(s))
			}
		}
	}
	t.Note = v.note(v.anyLeaky(), "The recall of a class is the fraction of its test rows that were "+
		"classified correctly.")
	return t
}
