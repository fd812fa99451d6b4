package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// twins returns a function that finds the leaky twin of an honest cell, or nil. That is the first of
// the cells with its model on a leaky split of the same recordings, at the same point of a sweep where
// there is one.
func twins(cells []*eval.Cell) func(honest *eval.Cell) *eval.Cell {
	type key struct{ model, where, point string }
	keys := func(c *eval.Cell) []key {
		return []key{{c.Model.Name, c.Split.Where, c.Split.Sweep.String()}, {c.Model.Name, c.Split.Where, ""}}
	}
	first := map[key]*eval.Cell{}
	for _, c := range slices.Backward(cells) {
		for _, k := range keys(c) {
			if c.Split.Leaky && !c.Split.Confounded {
				first[k] = c
			}
		}
	}
	return func(honest *eval.Cell) *eval.Cell {
		if honest.Split.Leaky {
			return nil
		}
		return cmp.Or(lists.Map(keys(honest), func(k key) *eval.Cell { return first[k] })...)
	}
}

// GapTable shows each honest score next to the same model's score on the first leaky split of the same recordings,
// if both have the same headline metric.
func (v *View) GapTable() *figure.Table { return v.gap().Table }

func (v *View) gap() *table {
	metric, twinOf := v.headline(), twins(v.cells)
	t := newTable("split", "model", "honest", "leaky", "gap", "leaky split")
	for _, c := range v.cells {
		if twin := twinOf(c); twin != nil && headlineOf(c) == metric && headlineOf(twin) == metric {
			honest, leaky := scoreOf(c, metric).Value, scoreOf(twin, metric).Value
			t.row(c.Split.Name, c.Model.Name, honest, leaky, math.Round(1000*(leaky-honest))/1000, splitCell(twin.Split))
		}
	}
	t.Note = v.note(true, fmt.Sprintf("The gap is the leaky %s minus the honest score.", prose(metric)))
	return t
}
