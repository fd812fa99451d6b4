package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// SummaryTable lists the given metrics, or all, for each model on each split.
// The first has its interval and what guessing would score.
func (v *View) SummaryTable(metrics ...string) *figure.Table {
	if len(metrics) == 0 {
		metrics = v.metrics()
	}
	families, gathered := v.families(mostRows)
	t := figure.NewTable(slices.Concat([]string{"split", "model", prose(metrics[0]), "95% interval", "chance"}, each(metrics[1:], prose))...)
	if gathered != "" {
		t.Header[3] = "interval or range"
	}
	var notes []string
	for _, f := range families {
		s := f.score(metrics[0])
		row := []any{f.split, f.model, s.Value, interval(s), s.Chance}
		for _, metric := range metrics[1:] {
			row = append(row, f.score(metric).Value)
		}
		if t.Row(row...); s.Note != "" && !slices.Contains(notes, sentence(s.Note)) {
			notes = append(notes, sentence(s.Note))
		}
	}
	t.Note = v.note(v.anyLeaky(), append([]string{gathered}, notes[:min(len(notes), 3)]...)...)
	return t
}

func interval(s eval.Summary) string {
	if math.IsNaN(s.Low) {
		return figure.Number(s.Low)
	}
	return figure.Number(s.Low) + " to " + figure.Number(s.High)
}

func sentence(text string) string {
	first := []rune(text)[0]
	return strings.ToUpper(string(first)) + strings.TrimPrefix(text, string(first)) + "."
}

// ClaimsTable lists the claims with our figures and the verdicts.
func (v *View) ClaimsTable() *figure.Table {
	t, leaky := figure.NewTable("claim", "paper", "ours", "holds if", "verdict"), false
	for _, r := range v.tables["claims.csv"] {
		t.Row(r.Text("claim"), r.Text("paper"), marked(figure.Number(r.Number("ours")), r.is("leaky")), bounds(r), r.Text("verdict"))
		leaky = leaky || r.is("leaky")
	}
	t.Note = v.note(leaky)
	return t
}

func bounds(claim Record) string {
	switch low, high := claim.Text("at_least"), claim.Text("at_most"); {
	case low != "" && high != "":
		return low + " to " + high
	case low != "":
		return "≥ " + low
	case high != "":
		return "≤ " + high
	}
	return ""
}

// TestsTable lists the tests between models and against chance. The pairs that
// a split cannot test take one row, which says why.
func (v *View) TestsTable() *figure.Table {
	t := figure.NewTable("split", "a", "b", "difference", "p", "p (Holm)", "note")
	shown := slices.Concat(v.Models(), []string{eval.Chance, "*"})
	tests := slices.DeleteFunc(v.CSV("tests.csv"), func(r Record) bool {
		return !slices.Contains(shown, r.Text("a")) || !slices.Contains(shown, r.Text("b"))
	})
	for _, same := range lists.GroupBy(tests, func(r Record) pair { return pair{r.Text("split"), r.Text("note")} }) {
		split, note := v.splitLabel(same[0].Text("split")), same[0].Text("note")
		if note != "" && len(same) > 1 {
			t.Row(split, fmt.Sprintf("%d pairs", len(same)), "", "", "", "", note)
			continue
		}
		for _, r := range same {
			t.Row(split, r.Text("a"), r.Text("b"), r.Number("difference"), r.Number("p"), r.Number("p_holm"), note)
		}
	}
	t.Note = v.note(v.anyLeaky(), "Corrected resampled t-tests of "+prose(v.metric(""))+", two-sided. The difference is a less b.")
	return t
}

// AuditTable lists the audit's findings. Of one check on the points of a swept split, it gives the first.
func (v *View) AuditTable() *figure.Table {
	t := figure.NewTable("split", "level", "finding", "what to change")
	for _, same := range lists.GroupBy(v.CSV("audit.csv"), func(r Record) [3]string {
		if sweep := allPoints(r.Text("split")); sweep != r.Text("split") {
			return [3]string{sweep, r.Text("check"), r.Text("fix")}
		}
		return [3]string{r.Text("split"), r.Text("check"), r.Text("detail")}
	}) {
		split := cmp.Or(v.splitLabel(same[0].Text("split")), "all")
		if len(same) > 1 {
			split += fmt.Sprintf(" and %d more", len(same)-1)
		}
		t.Row(split, same[0].Text("level"), same[0].Text("detail"), same[0].Text("fix"))
	}
	t.Note = v.note(false)
	return t
}

// UnitsTable gives the share of each unit's test rows that each model got right on a split.
func (v *View) UnitsTable(split string) *figure.Table {
	rows := slices.DeleteFunc(v.CSV("units.csv"), func(r Record) bool { return r.Text("split") != split })
	models := distinct(rows, column("model"))
	t := figure.NewTable(append([]string{v.Manifest.Data.Unit, v.Manifest.Data.Label}, models...)...)
	for _, unit := range lists.GroupBy(rows, column("unit")) {
		right, tested := map[string]float64{}, map[string]float64{}
		for _, r := range unit {
			right[r.Text("model")] += r.Number("right")
			tested[r.Text("model")] += r.Number("tested")
		}
		classes := distinct(unit, column("class"))
		if len(classes) > 3 {
			classes = []string{fmt.Sprint(len(classes), " classes")}
		}
		t.Row(append([]any{unit[0].Text("unit"), strings.Join(classes, ", ")}, each(models, func(m string) any { return math.Round(1000*right[m]/tested[m]) / 1000 })...)...)
	}
	t.Note = v.note(v.leaky[split], "The share of test rows that were right, on split "+v.splitLabel(split)+".")
	return t
}

// ChosenTable lists the hyperparameters that tuning chose, the commonest first.
func (v *View) ChosenTable() *figure.Table {
	t := figure.NewTable("split", "model", "chosen (folds)")
	for _, folds := range lists.GroupBy(v.CSV("hyperparameters.csv"), pairOf) {
		choices := lists.GroupBy(folds, column("chosen"))
		slices.SortStableFunc(choices, func(a, b []Record) int { return len(b) - len(a) })
		texts := each(choices, func(same []Record) string { return fmt.Sprintf("%s (%d)", same[0].Text("chosen"), len(same)) })
		if len(texts) > 4 {
			texts = append(texts[:3], fmt.Sprint(len(texts)-3, " others"))
		}
		t.Row(v.splitLabel(folds[0].Text("split")), folds[0].Text("model"), strings.Join(texts, "; "))
	}
	t.Note = v.note(v.anyLeaky())
	return t
}
