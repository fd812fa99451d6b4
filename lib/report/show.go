package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// SummaryTable lists the given metrics, or all, for each model on each split.
// The first has its interval and what guessing would score.
func (v *View) SummaryTable(metrics ...string) *figure.Table { return v.summary(metrics...).Table }

func (v *View) summary(metrics ...string) *table {
	metrics = lists.Map(metrics, v.metric)
	if len(metrics) == 0 {
		metrics = v.metrics()
	}
	families, gathered := v.families(mostRows)
	t := newTable(slices.Concat([]string{"split", "model", prose(metrics[0]), "95% interval", "chance"}, lists.Map(metrics[1:], prose))...)
	if gathered != "" {
		t.Header[3] = "interval or range"
	}
	var notes []string
	for _, f := range families {
		s := f.score(metrics[0])
		row := []any{leakyCell(f.split, f.leaky), f.model, s.Value, interval(s), s.Chance}
		for _, metric := range metrics[1:] {
			row = append(row, f.score(metric).Value)
		}
		t.row(row...)
		if s.Note != "" && !slices.Contains(notes, sentence(s.Note)) {
			notes = append(notes, sentence(s.Note))
		}
	}
	t.Note = v.note(v.anyLeaky(), append([]string{gathered}, notes[:min(len(notes), 3)]...)...)
	return t
}

// TestsTable lists the tests between models and against chance. The pairs that
// a split cannot test take one row, which says why.
func (v *View) TestsTable() *figure.Table { return v.tests().Table }

func (v *View) tests() *table {
	t := newTable("split", "a", "b", "difference", "p", "p (Holm)", "note")
	shown := slices.Concat(v.Models(), []string{eval.Chance, "*"})
	for _, p := range v.plans() {
		tests := lists.Filter(p.Tests, func(t eval.Test) bool { return slices.Contains(shown, t.A) && slices.Contains(shown, t.B) })
		for _, same := range lists.GroupBy(tests, func(t eval.Test) string { return t.Note }) {
			if same[0].Note != "" && len(same) > 1 {
				t.row(splitCell(p), fmt.Sprintf("%d pairs", len(same)), "", "", "", "", same[0].Note)
				continue
			}
			for _, test := range same {
				t.row(splitCell(p), test.A, test.B, test.Difference, test.P, test.Holm, test.Note)
			}
		}
	}
	t.Note = v.note(v.anyLeaky(), "Corrected resampled t-tests of "+prose(v.Result.Headline)+", two-sided. The difference is a minus b.")
	return t
}

// findings groups the audit's findings in view. One check on the points of a swept split is one group.
func (v *View) findings() [][]audit.Finding {
	plans := map[string]*eval.Plan{}
	for _, p := range v.plans() {
		plans[p.Name] = p
	}
	shown := lists.Filter(v.Result.Audit, func(f audit.Finding) bool { return f.Split == "" || plans[f.Split] != nil })
	return lists.GroupBy(shown, func(f audit.Finding) [3]string {
		if p := plans[f.Split]; p != nil && len(p.Sweep) > 0 {
			return [3]string{p.Family(), f.Check, f.Fix}
		}
		return [3]string{f.Split, f.Check, f.Detail}
	})
}

// AuditTable lists the audit's findings. Of one check on the points of a swept split, it gives the first.
func (v *View) AuditTable() *figure.Table { return v.audit().Table }

func (v *View) audit() *table {
	t := newTable("split", "level", "finding", "what to change")
	for _, same := range v.findings() {
		f, split := same[0], styled{value: "all"}
		if f.Split != "" {
			split = splitCell(must(v.Result.Split(f.Split)))
		}
		if len(same) > 1 {
			split.value = fmt.Sprintf("%s and %d more", split.value, len(same)-1)
		}
		t.row(split, styled{f.Level, f.Level}, f.Detail, f.Fix)
	}
	t.Note = v.note(false)
	return t
}

// countedOn returns the counted cells in view that are on a split.
func (v *View) countedOn(p *eval.Plan) []*eval.Cell {
	shown := v.shown()
	return lists.Filter(v.counted, func(c *eval.Cell) bool { return c.Split == p && shown(p.Name, c.Model.Name) })
}

// UnitsTable gives the share of each unit's test rows that each model got right on a split.
func (v *View) UnitsTable(split string) *figure.Table {
	p := must(lists.Find("split", split, v.plans(), func(p *eval.Plan) string { return p.Name }))
	return v.byUnit(p, v.countedOn(p)).Table
}

func (v *View) byUnit(p *eval.Plan, cells []*eval.Cell) *table {
	type modelScore struct {
		eval.UnitScore
		model int
	}
	var all []modelScore
	for i, c := range cells {
		all = append(all, lists.Map(c.Scores.ByUnit, func(u eval.UnitScore) modelScore { return modelScore{u, i} })...)
	}
	t := newTable(append([]string{v.Result.Unit, v.Result.Label}, lists.Map(cells, modelOf)...)...)
	for _, unit := range lists.GroupBy(all, func(u modelScore) string { return u.Unit }) {
		right, tested := make([]float64, len(cells)), make([]float64, len(cells))
		for _, u := range unit {
			right[u.model] += float64(u.Right)
			tested[u.model] += float64(u.Tested)
		}
		classes := lists.Keys(unit, func(u modelScore) string { return u.Class })
		if len(classes) > 3 {
			classes = []string{fmt.Sprint(len(classes), " classes")}
		}
		row := []any{unit[0].Unit, strings.Join(classes, ", ")}
		for i := range cells {
			share := math.Round(1000*right[i]/tested[i]) / 1000
			row = append(row, shaded(share, share))
		}
		t.row(row...)
	}
	t.Note = v.note(p.Leaky, "The share of test rows that were right, on split "+splitLabel(p)+".")
	return t
}

// ChosenTable lists the hyperparameters that tuning chose, the commonest first.
func (v *View) ChosenTable() *figure.Table { return v.chosen().Table }

func (v *View) chosen() *table {
	t := newTable("split", "model", "chosen (folds)")
	for _, c := range v.cells {
		choices := lists.GroupBy(c.Chosen, func(c eval.Choice) string { return c.Settings })
		slices.SortStableFunc(choices, func(a, b []eval.Choice) int { return len(b) - len(a) })
		texts := lists.Map(choices, func(same []eval.Choice) string { return fmt.Sprintf("%s (%d)", same[0].Settings, len(same)) })
		if len(texts) > 4 {
			texts = append(texts[:3], fmt.Sprint(len(texts)-3, " others"))
		}
		if len(texts) > 0 {
			t.row(splitCell(c.Split), c.Model.Name, strings.Join(texts, "; "))
		}
	}
	t.Note = v.note(v.anyLeaky())
	return t
}
