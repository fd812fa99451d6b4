package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// significant is the Holm-adjusted p-value below which a table marks a difference.
const significant = 0.05

// PaperTable gives each model's headline score on each split, with its interval and marks of significance: one row
// per model and one column per split, or the reverse if there are many splits.
func (v *View) PaperTable() *figure.Table {
	plans, models := v.plans(), lists.Keys(v.cells, modelLabel)
	texts := lists.Map(models, func(string) []string { return make([]string, len(plans)) })
	for _, onSplit := range lists.GroupBy(v.cells, splitOf) {
		best := bestOf(onSplit)
		for _, c := range onSplit {
			texts[slices.Index(models, modelLabel(c))][slices.Index(plans, c.Split)] = withInterval(scoreOf(c, headlineOf(c))) + marks(c, best)
		}
	}
	splits := lists.Map(plans, func(p *eval.Plan) string {
		if v.mixed() {
			return splitLabel(p) + ", " + prose(p.Headline)
		}
		return splitLabel(p)
	})
	corner, rows, columns := "model", models, splits
	if len(splits) > max(4, len(models)) {
		corner, rows, columns = "split", splits, models
		texts = lists.Map(lists.Count(len(splits)), func(s int) []string {
			return lists.Map(texts, func(row []string) string { return row[s] })
		})
	}
	t := figure.NewTable(append([]string{corner}, columns...)...)
	for i, name := range rows {
		t.Rows = append(t.Rows, append([]string{name}, texts[i]...))
	}
	return t.WithNote(v.note(v.anyLeaky(), sentence(prose(v.headline())+", with its 95% interval"),
		"* Better than chance. † Worse than the best model on that split. Both mean p < 0.05 in a test over units, "+
			"with Holm's correction.",
		adaptationNote(v.cells)))
}

func withInterval(s eval.Summary) string {
	if math.IsNaN(s.Low) {
		return figure.Number(s.Value)
	}
	return fmt.Sprintf("%s (%.2f–%.2f)", figure.Number(s.Value), s.Low, s.High)
}

// bestOf returns the cell with the best headline score.
func bestOf(cells []*eval.Cell) *eval.Cell {
	sign := 1.0
	if headlineOf(cells[0]) == (eval.FalseAlarmRate{}).Name() {
		sign = -1
	}
	return slices.MaxFunc(cells, func(a, b *eval.Cell) int {
		return cmp.Compare(sign*scoreOf(a, headlineOf(a)).Value, sign*scoreOf(b, headlineOf(b)).Value)
	})
}

func marks(c, best *eval.Cell) (text string) {
	differs := func(other string) bool {
		return slices.ContainsFunc(c.Split.Tests, func(t eval.Test) bool {
			return t.Holm < significant && (t.A == c.Model.Name && t.B == other || t.A == other && t.B == c.Model.Name)
		})
	}
	if differs(eval.Chance) {
		text += "*"
	}
	if differs(best.Model.Name) {
		text += "†"
	}
	return text
}

// modelLabel names a cell's model, and says so where it adapted.
func modelLabel(c *eval.Cell) string {
	if c.Adapted != "" {
		return c.Model.Name + " (adapted)"
	}
	return c.Model.Name
}

func adaptationNote(cells []*eval.Cell) string {
	switch kinds := lists.Keys(cells, func(c *eval.Cell) string { return c.Adapted }); {
	case slices.Contains(kinds, eval.OnOtherTimes):
		return "Adapted: the model also saw unlabelled rows from the test domain. They came from other units than " +
			"the test units or, where a class has only one test unit, from other times."
	case slices.Contains(kinds, eval.OnOtherUnits):
		return "Adapted: the model also saw unlabelled rows from the test domain. They came from other units than " +
			"the test units."
	}
	return ""
}

// transfers returns the cells that are points of a transfer, by split and model.
func (v *View) transfers() [][]*eval.Cell {
	cells := lists.Filter(v.cells, func(c *eval.Cell) bool {
		return c.Split.Sweep[eval.SourceKey] != nil && c.Split.Sweep[eval.TargetKey] != nil
	})
	return lists.GroupBy(cells, func(c *eval.Cell) [2]string { return [2]string{transferName(c.Split), c.Model.Name} })
}

// transferName names a split without its source and its target.
func transferName(p *eval.Plan) string {
	rest := param.Overlay(p.Sweep)
	delete(rest, eval.SourceKey)
	delete(rest, eval.TargetKey)
	return eval.NewPoint(p.Base, rest).Name
}

// TransferTable gives a model's scores on a split that [eval.Transfer] made: one row per source and one column per target.
func (v *View) TransferTable(split, model string) *figure.Table {
	groups := v.transfers()
	must(lists.Find("transfer", split, groups, func(cells []*eval.Cell) string { return transferName(cells[0].Split) }))
	groups = lists.Filter(groups, func(cells []*eval.Cell) bool { return transferName(cells[0].Split) == split })
	return v.transfer(must(lists.Find("model", model, groups, func(cells []*eval.Cell) string { return cells[0].Model.Name }))).Table
}

func (v *View) transfer(cells []*eval.Cell) *table {
	value := func(key string) func(*eval.Cell) string {
		return func(c *eval.Cell) string { return param.Text(c.Split.Sweep[key]) }
	}
	source, target := value(eval.SourceKey), value(eval.TargetKey)
	targets := figure.Sorted(lists.Map(cells, target))
	t := newTable(append([]string{"trained on"}, lists.Map(targets, func(name string) string { return "tested on " + name })...)...)
	for _, name := range figure.Sorted(lists.Map(cells, source)) {
		row := append([]any{name}, slices.Repeat([]any{""}, len(targets))...)
		for _, c := range lists.Filter(cells, func(c *eval.Cell) bool { return source(c) == name }) {
			text := figure.Number(scoreOf(c, headlineOf(c)).Value)
			if v.oneClass(c.Split) {
				text = prose(headlineOf(c)) + " " + text
			}
			if c.Split.Leaky {
				row[1+slices.Index(targets, target(c))] = leakyCell(text, true)
			} else {
				row[1+slices.Index(targets, target(c))] = text + " (new units)"
			}
		}
		t.row(row...)
	}
	t.Note = v.note(v.with(cells).anyLeaky(), fmt.Sprintf("The %s of %s on split %s.", prose(v.Result.Headline), modelLabel(cells[0]), transferName(cells[0].Split)))
	return t
}
