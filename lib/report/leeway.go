package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model/neural"
)

// How far other arithmetic may move one fold's score. docs/reproduce.md has the measurements.
const (
	narrowTolerance = 0.02
	wideTolerance   = 0.4 // where last bits grow: in a network's training, or a chaotic simulator
)

// chaotic lists the simulators whose parts knock against each other.
var chaotic = []string{"sim-pneumatic", "sim-rotor"}

// A leeway is what a comparison may let pass. The zero value lets nothing.
type leeway struct {
	tolerant  bool
	cells     map[pair]*experiment.Cell
	sensitive []string // the models that get the wideTolerance
	costs     []experiment.Cost
	skipped   []string // the models that cannot run here
	why       string

	largest float64  // of the differences that passed
	turned  []string // the claims whose verdicts differ
}

func newLeeway(r *experiment.Result, tolerant bool) *leeway {
	l := &leeway{tolerant: tolerant, cells: map[pair]*experiment.Cell{}, costs: r.Manifest.Costs}
	kinds := neural.Kinds()
	for _, c := range r.Models {
		if kinds[c.Kind] != nil || slices.Contains(chaotic, r.Manifest.Data.Dataset) {
			l.sensitive = append(l.sensitive, c.Name)
		}
	}
	for _, c := range r.Cells {
		l.cells[pair{c.Split.Name, c.Model.Name}] = c
		if c.NotRun != "" && !slices.Contains(l.skipped, c.Model.Name) {
			l.skipped, l.why = append(l.skipped, c.Model.Name), c.NotRun
		}
	}
	return l
}

func (l *leeway) skips(model string) bool {
	return slices.ContainsFunc(l.skipped, func(name string) bool { return model == name || model == allPoints(name) })
}

// allows says whether a cell of a table may differ as it does.
func (l *leeway) allows(file, column string, was, now Record) bool {
	if file == "claims.csv" {
		return l.allowsClaim(column, was, now)
	}
	c := l.cells[pairOf(now)]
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
func (l *leeway) worstCost(c *experiment.Cell, row Record) (worst float64) {
	at := slices.IndexFunc(l.costs, func(cost experiment.Cost) bool { return cost.Name == row.Text("metric") })
	if at < 0 {
		return 0
	}
	for _, rule := range l.costs[at].Costs {
		worst = max(worst, math.Abs(rule.Cost))
	}
	if l.costs[at].PerRow {
		return worst
	}
	rows := 0
	for _, f := range c.Folds {
		if row.Text("over") != eval.Pooled {
			rows = max(rows, len(f.Test))
		} else if f.Round == 1 {
			rows += len(f.Test)
		}
	}
	return worst * float64(rows)
}

// allowsClaim lets a claim's figure follow the summary, and its verdict follow a figure that moved little.
func (l *leeway) allowsClaim(column string, was, now Record) bool {
	switch {
	case column != "ours" && column != "verdict":
		return false
	case len(l.skipped) > 0 && now.Text("ours") == "":
		return true
	case column == "ours" || !l.tolerant:
		return l.tolerant
	}
	l.turned = append(l.turned, now.Text("claim"))
	d := math.Abs(was.Number("ours")-now.Number("ours")) / max(1, math.Abs(now.Number("ours")))
	return d > 0 && d <= tolerance(len(l.sensitive) > 0)/4
}

// covers says whether a file may differ at all.
func (l *leeway) covers(file string) bool {
	return file != "folds.csv" && (l.tolerant || len(l.skipped) > 0 && file != "audit.csv")
}

// compares says whether a covered file can be compared row by row. The others
// mix all models, or follow from single predictions.
func (l *leeway) compares(file string) bool {
	return file == "scores.csv" || file == "summary.csv" || file == "claims.csv" ||
		!l.tolerant && (file == "hyperparameters.csv" || file == "confusion.csv" || file == "units.csv")
}

// check reports a comparison in which some files differed, but by no more than l
// allows. Those that were passed over could not be compared.
func (l *leeway) check(arithmetic string, passed []string) Check {
	var c Check
	if l.tolerant {
		c = Check{Close, []string{fmt.Sprintf("made with %s and recomputed with %s: inputs and folds are identical, and scores were compared within tolerances; the largest difference is %.2g",
			arithmetic, lib.Arithmetic(), l.largest)}}
	}
	if len(l.skipped) > 0 {
		c = Check{PartlyRun, append(c.Notes, fmt.Sprintf("not run: %s (%s); any other models agree", lists.Text(l.skipped), l.why))}
	}
	for _, claim := range l.turned {
		c.Notes = append(c.Notes, "a claim lies so near its bound that its verdict differs here: "+claim)
	}
	if len(passed) > 0 {
		c.Notes = append(c.Notes, "checked against run.json's checksum alone: "+strings.Join(passed, ", "))
	}
	return c
}
