package verify

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model/neural"
	"github.com/faultlab-go/faultlab/lib/report"
)

// docs/reproduce.md has the measurements behind these tolerances.
const (
	// roundingTolerance is for a build that fuses. It allows other last digits, but no other prediction.
	roundingTolerance = 1e-6
	// networkTolerance is for a summary of one fold of a network that the first release trained.
	networkTolerance = 0.2
)

// An allowance is the set of differences that a comparison accepts. The zero value accepts none.
type allowance struct {
	rounding  bool                     // whether numbers may differ by the roundingTolerance
	retrained map[[2]string]*eval.Cell // by split and model: networks that the stored release trained in another way
	costs     []string                 // the metrics that are costs
	skipped   []eval.Point             // the models that cannot run here
	why       string

	largest float64 // of the differences that were accepted
}

func newAllowance(r *eval.Result, rounding bool) *allowance {
	l := &allowance{rounding: rounding}
	for _, c := range r.Cells {
		if c.NotRun != "" && !l.skips(c.Model.Name) {
			l.skipped, l.why = append(l.skipped, c.Model), c.NotRun
		}
	}
	return l
}

// allowRetraining lets the study's networks differ as they do when they are trained with another order of summation.
func (l *allowance) allowRetraining(m *experiment.Manifest, r *eval.Result) {
	l.retrained = map[[2]string]*eval.Cell{}
	l.costs = lists.Map(m.Costs, func(c eval.Cost) string { return c.Label })
	kinds := neural.Kinds()
	for _, c := range r.Cells {
		isNetwork := slices.ContainsFunc(m.Models, func(spec experiment.Model) bool {
			return kinds[spec.Kind] != nil && cmp.Or(spec.Name, spec.Kind) == c.Model.Base
		})
		if isNetwork && c.NotRun == "" {
			l.retrained[[2]string{c.Split.Name, c.Model.Name}] = c
		}
	}
}

// network returns the retrained network that a row is about, or nil.
func (l *allowance) network(row report.Record) *eval.Cell {
	return l.retrained[[2]string{row.Text("split"), row.Text("model")}]
}

func (l *allowance) skips(model string) bool {
	return slices.ContainsFunc(l.skipped, func(p eval.Point) bool { return model == p.Name || model == p.Family() })
}

// measuredColumns hold the numbers that rounding can change.
var measuredColumns = []string{"value", "low", "high", "sd", "chance", "inner_score", "ours"}

// allows says whether a cell of a table may differ as it does.
func (l *allowance) allows(file, column string, was, now report.Record) bool {
	if file == "claims.csv" && len(l.skipped) > 0 && now.Text("ours") == "" { // a claim about a model that was not run
		return slices.Contains([]string{"ours", "low", "high", "verdict", "reason"}, column)
	}
	var limit float64
	network := l.network(now)
	switch {
	case !slices.Contains(measuredColumns, column):
		return false
	case network != nil && slices.Contains(l.costs, now.Text("metric")): // one prediction can change a cost by any amount
		return true
	case network != nil: // the folds' differences partly cancel
		limit = networkTolerance / math.Sqrt(float64(min(len(network.Folds), 16)))
	case l.rounding:
		limit = roundingTolerance
	default:
		return false
	}
	d := math.Abs(was.Number(column)-now.Number(column)) / max(1, math.Abs(now.Number(column)))
	l.largest = max(l.largest, d)
	return d <= limit
}

// covers says whether a file may differ at all.
func (l *allowance) covers(file string) bool {
	return file != "folds.csv" && (l.rounding || len(l.skipped) > 0 && file != "audit.csv")
}

// comparableFiles are the covered files that can be compared row by row. The others mix all models, or are text and pictures.
var comparableFiles = []string{"scores.csv", "summary.csv", "claims.csv", "hyperparameters.csv", "confusion.csv", "units.csv"}

// check reports a comparison that l accepted. The builds are described by arithmetic, and the
// unchecked files differ but could not be compared.
func (l *allowance) check(arithmetic string, unchecked []string) Check {
	var c Check
	if l.rounding {
		c = Check{Close, []string{fmt.Sprintf("%s; the scores were compared within a tolerance, and the largest difference is %.2g",
			arithmetic, l.largest)}}
	}
	if len(l.skipped) > 0 {
		names := lists.Map(l.skipped, func(p eval.Point) string { return p.Name })
		c = Check{PartlyRun, append(c.Notes, fmt.Sprintf("not run: %s (%s); all other models agree", lists.Text(names), l.why))}
	}
	if len(unchecked) > 0 {
		c.Notes = append(c.Notes, "checked only against the checksum in run.json: "+strings.Join(unchecked, ", "))
	}
	return c
}
