package verify

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model/neural"
	"github.com/faultlab-go/faultlab/lib/report"
)

// How far other arithmetic may move one fold's score. docs/reproduce.md has the measurements.
const (
	narrowTolerance = 0.02
	wideTolerance   = 0.4 // where last bits grow: in a network's training, or a chaotic simulator
)

// An allowance is what a comparison may let pass. The zero value lets nothing.
type allowance struct {
	tolerant  bool
	cells     map[[2]string]*eval.Cell
	sensitive []string // the models that get the wideTolerance
	costs     []eval.Cost
	skipped   []eval.Point // the models that cannot run here
	why       string

	largest float64  // of the differences that passed
	turned  []string // the claims whose verdicts differ
}

func newAllowance(m *experiment.Manifest, r *eval.Result, tolerant bool) *allowance {
	l := &allowance{tolerant: tolerant, cells: map[[2]string]*eval.Cell{}, costs: m.Costs}
	kinds, networks := neural.Kinds(), []string(nil)
	for _, spec := range m.Models {
		if kinds[spec.Kind] != nil {
			networks = append(networks, cmp.Or(spec.Name, spec.Kind))
		}
	}
	for _, c := range r.Cells {
		l.cells[[2]string{c.Split.Name, c.Model.Name}] = c
		if r.Task.Catalog().Chaotic || slices.Contains(networks, c.Model.Base) {
			l.sensitive = append(l.sensitive, c.Model.Name)
		}
		if c.NotRun != "" && !l.skips(c.Model.Name) {
			l.skipped, l.why = append(l.skipped, c.Model), c.NotRun
		}
	}
	return l
}

func (l *allowance) skips(model string) bool {
	return slices.ContainsFunc(l.skipped, func(p eval.Point) bool { return model == p.Name || model == p.Family() })
}

// allows says whether a cell of a table may differ as it does.
func (l *allowance) allows(file, column string, was, now report.Record) bool {
	if file == "claims.csv" {
		return l.allowsClaim(column, was, now)
	}
	c := l.cells[[2]string{now.Text("split"), now.Text("model")}]
	if !l.tolerant || c == nil || !slices.Contains([]string{"value", "low", "high", "sd"}, column) {
		return false
	}
	limit := tolerance(slices.Contains(l.sensitive, c.Model.Name))
	if file == "summary.csv" && column == "value" { // the folds' errors partly cancel
		limit /= math.Sqrt(float64(min(len(c.Folds), 16)))
	}
	d := math.Abs(was.Number(column)-now.Number(column)) / max(1, math.Abs(now.Number(column)), l.worstCost(c, now))
	l.largest = max(l.largest, d)
	return d <= limit
}

func tolerance(sensitive bool) float64 {
	if sensitive {
		return wideTolerance
	}
	return narrowTolerance
}

// worstCost returns the most that the metric of a row can be, if it is a cost.
func (l *allowance) worstCost(c *eval.Cell, row report.Record) (worst float64) {
	at := slices.IndexFunc(l.costs, func(cost eval.Cost) bool { return cost.Label == row.Text("metric") })
	if at < 0 {
		return 0
	}
	for _, rule := range l.costs[at].Prices {
		worst = max(worst, math.Abs(rule.Cost))
	}
	if l.costs[at].PerRow {
		return worst
	}
	rows := 0
	for _, f := range c.Folds {
		if row.Text("over") != eval.Pooled {
			rows = max(rows, f.Test.Len())
		} else if f.Round == 1 {
			rows += f.Test.Len()
		}
	}
	return worst * float64(rows)
}

// allowsClaim lets a claim's figure follow the summary, and its verdict follow a figure that moved little.
func (l *allowance) allowsClaim(column string, was, now report.Record) bool {
	switch {
	case !slices.Contains([]string{"ours", "low", "high", "verdict", "reason"}, column):
		return false
	case len(l.skipped) > 0 && now.Text("ours") == "":
		return true
	case column != "verdict" || !l.tolerant:
		return l.tolerant
	}
	l.turned = append(l.turned, now.Text("claim"))
	d := math.Abs(was.Number("ours")-now.Number("ours")) / max(1, math.Abs(now.Number("ours")))
	return d > 0 && d <= tolerance(len(l.sensitive) > 0)/4
}

// covers says whether a file may differ at all.
func (l *allowance) covers(file string) bool {
	return file != "folds.csv" && (l.tolerant || len(l.skipped) > 0 && file != "audit.csv")
}

// compares says whether a covered file can be compared row by row. The others
// mix all models, or follow from single predictions.
func (l *allowance) compares(file string) bool {
	return file == "scores.csv" || file == "summary.csv" || file == "claims.csv" ||
		!l.tolerant && (file == "hyperparameters.csv" || file == "confusion.csv" || file == "units.csv")
}

// check reports a comparison in which some files differed, but by no more than l
// allows. Those that were passed over could not be compared.
func (l *allowance) check(arithmetic string, passed []string) Check {
	var c Check
	if l.tolerant {
		c = Check{Close, []string{fmt.Sprintf("made with %s and recomputed with %s: inputs and folds are identical, and scores were compared within tolerances; the largest difference is %.2g",
			arithmetic, lib.Arithmetic(), l.largest)}}
	}
	if len(l.skipped) > 0 {
		names := lists.Map(l.skipped, func(p eval.Point) string { return p.Name })
		c = Check{PartlyRun, append(c.Notes, fmt.Sprintf("not run: %s (%s); any other models agree", lists.Text(names), l.why))}
	}
	for _, claim := range l.turned {
		c.Notes = append(c.Notes, "a claim lies so near its bound that its verdict differs here: "+claim)
	}
	if len(passed) > 0 {
		c.Notes = append(c.Notes, "checked against run.json's checksum alone: "+strings.Join(passed, ", "))
	}
	return c
}
