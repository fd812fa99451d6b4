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

// SummaryTable lists the given metrics for each model on each split. The first metric has its interval and the
// chance level. By default, it lists each split's headline metric, and then all other metrics except the recalls.
func (v *View) SummaryTable(metrics ...string) *figure.Table { return v.summary(metrics...).Table }

func (v *View) summary(metrics ...string) *table {
	chosen := len(metrics) > 0
	metrics = lists.Map(metrics, v.metric)
	if !chosen {
		metrics = lists.Filter(v.metrics(), func(m string) bool { return m == v.headline() || !isRecall(m) })
	}
	families, gathered := v.families(mostRows)
	header, named := []string{"split", "model", prose(metrics[0]), "95% interval", "chance"}, !chosen && v.mixed()
	if gathered != "" {
		header[3] = "95% interval, or lowest and highest"
	}
	if named {
		header = slices.Replace(header, 2, 3, "metric", "score")
	}
	t := newTable(append(header, lists.Map(metrics[1:], prose)...)...)
	var notes []string
	for _, f := range families {
		first, row := metrics[0], []any{markedCell(f.split, f.cells[0].Split), f.model}
		if named {
			first = headlineOf(f.cells[0])
			row = append(row, prose(first))
		}
		s, oneClass := f.score(first), v.oneClass(f.cells[0].Split)
		row = append(row, s.Value, f.spread(first), s.Chance)
		for _, metric := range metrics[1:] {
			if oneClass && !chosen && isOverall(metric) {
				row = append(row, "")
			} else {
				row = append(row, f.score(metric).Value)
			}
		}
		t.row(row...)
		if oneClass {
			s.Note = "split " + f.split + " tests one class only"
		}
		if s.Note != "" && !slices.Contains(notes, sentence(s.Note)) {
			notes = append(notes, sentence(s.Note))
		}
	}
	t.Note = v.note(v.anyLeaky(), append([]string{gathered, adaptationNote(v.cells)}, notes[:min(len(notes), 3)]...)...)
	return t
}

// TestsTable lists the significance tests between models and against chance. Pairs that cannot be tested on a split
// share one row, which gives the reason.
func (v *View) TestsTable() *figure.Table { return v.tests().Table }

func (v *View) tests() *table {
	t := newTable("split", "a", "b", "difference", "p", "p (Holm)", "p (t-test)", "note")
	shown := slices.Concat(v.Models(), []string{eval.Chance, "*"})
	method := "The p-values are from tests over units. The corrected resampled t-test over folds is also shown where " +
		"it is valid."
	for _, p := range v.plans() {
		tests := lists.Filter(p.Tests, func(t eval.Test) bool { return slices.Contains(shown, t.A) && slices.Contains(shown, t.B) })
		for _, same := range lists.GroupBy(tests, func(t eval.Test) string { return t.Note }) {
			if same[0].Note != "" && len(same) > 1 {
				t.row(splitCell(p), fmt.Sprintf("%d pairs", len(same)), "", "", "", "", "", same[0].Note)
				continue
			}
			for _, test := range same {
				t.row(splitCell(p), test.A, test.B, test.Difference, test.P, test.Holm, test.PT, test.Note)
				if !math.IsNaN(test.T) && math.IsNaN(test.PT) { // tests.csv had no column p_t
					method = "The p-values are from corrected resampled t-tests, which an earlier release of " +
						"faultlab used."
				}
			}
		}
	}
	metric := prose(v.headline())
	if v.mixed() {
		metric = "each split's headline metric"
	}
	t.Note = v.note(v.anyLeaky(), "The difference is a minus b, in "+metric+".", method)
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

// AuditTable lists the audit's findings. If a check has a finding at several points of a swept split, only the
// first is shown.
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

// UnitsTable gives the fraction of each unit's test rows that each model classified correctly on a split.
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
	t.Note = v.note(p.Leaky, "The fraction of test rows that were classified correctly, on split "+splitLabel(p)+".")
	return t
}

// ChosenTable lists the hyperparameters that tuning chose, the most frequent first.
func (v *View) ChosenTable() *figure.Table { return v.chosen().Table }

func (v *View) chosen() *table {
	t := newTable("split", "model", "chosen settings (number of folds)")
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
