package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A Confusion counts test rows by true class (rows) and predicted class (columns).
type Confusion [][]float64

// A Metric scores predictions. Its value is NaN where it is undefined.
type Metric struct {
	Name  string
	of    func(Confusion) float64 // nil for the area under the ROC curve
	cost  bool                    // lower is better, and there is no upper bound
	total bool                    // a sum over the rows, not a mean
	// target is the one target, from 1, whose area is taken; 0 takes the mean of all.
	target int
}

// The built-in metrics. Like scikit-learn's, BalancedAccuracy averages over the
// classes that were tested, and MacroF1 over those tested or predicted.
// MacroAUROC sets each class, or each target of a multi-label task, against the
// rest, and is undefined unless all of them were tested.
var (
	Accuracy         = Metric{Name: "accuracy", of: accuracy}
	BalancedAccuracy = Metric{Name: "balanced_accuracy", of: balancedAccuracy}
	MacroF1          = Metric{Name: "macro_f1", of: macroF1}
	MacroAUROC       = Metric{Name: "macro_auroc"}
)

// Metrics returns the built-in metrics.
func Metrics() []Metric { return []Metric{Accuracy, BalancedAccuracy, MacroF1, MacroAUROC} }

// TargetMetrics returns the areas that MacroAUROC averages in a multi-label task,
// one for each of the set's targets, with names such as "auroc_inner".
func (s *Set) TargetMetrics() []Metric {
	metrics := make([]Metric, len(s.Targets))
	for t, name := range s.Targets {
		metrics[t] = Metric{Name: "auroc_" + name, target: t + 1}
	}
	return metrics
}

// A Cost prices the errors that take one of the classes Truth for one of the
// classes Predicted. In a name, * stands for any text.
type Cost struct {
	Truth     []string `toml:"truth"`
	Predicted []string `toml:"predicted"`
	Cost      float64  `toml:"cost"`
}

// CostMetric returns the metric that sums the costs of the errors among classes,
// each priced by the first rule that matches, or with perRow their mean over rows.
func CostMetric(name string, classes []string, rules []Cost, perRow bool) Metric {
	price := lists.Matrix(len(classes), len(classes))
	for t, truth := range classes {
		for p, predicted := range classes {
			at := slices.IndexFunc(rules, func(c Cost) bool { return matches(c.Truth, truth) && matches(c.Predicted, predicted) })
			if at >= 0 && t != p {
				price[t][p] = rules[at].Cost
			}
		}
	}
	return Metric{Name: name, cost: true, total: !perRow, of: func(c Confusion) float64 {
		cost, rows := 0.0, 0.0
		for t := range c {
			for p, n := range c[t] {
				cost, rows = cost+float64(n*price[t][p]), rows+n
			}
		}
		if perRow {
			return cost / rows
		}
		return cost
	}}
}

// Check reports a rule that names no class or has no sensible cost.
func (c Cost) Check(classes []string) error {
	if len(c.Truth) == 0 || len(c.Predicted) == 0 || !(c.Cost >= 0) || math.IsInf(c.Cost, 0) {
		return fmt.Errorf("a rule needs truth, predicted and a cost of 0 or more")
	}
	for _, pattern := range slices.Concat(c.Truth, c.Predicted) {
		if !slices.ContainsFunc(classes, func(class string) bool { return param.Match(pattern, class) }) {
			return fmt.Errorf("%q is none of the classes %s", pattern, lists.Text(classes))
		}
	}
	return nil
}

func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(p string) bool { return param.Match(p, name) })
}

func accuracy(c Confusion) float64 {
	right, all := 0.0, 0.0
	for t := range c {
		right, all = right+c[t][t], all+sum(c[t])
	}
	return right / all
}

func balancedAccuracy(c Confusion) float64 {
	total, classes := 0.0, 0.0
	for t := range c {
		if n := sum(c[t]); n > 0 {
			total, classes = total+c[t][t]/n, classes+1
		}
	}
	return total / classes
}

func macroF1(c Confusion) float64 {
	total, classes := 0.0, 0.0
	for t := range c {
		n := sum(c[t])
		for _, row := range c {
			n += row[t]
		}
		if n > 0 {
			total, classes = total+2*c[t][t]/n, classes+1
		}
	}
	return total / classes
}

// chance returns what guessing scores on test rows with these class counts: the
// best guess for accuracy where every class is tested, and else a uniform guess.
func (m Metric) chance(counts []float64) float64 {
	switch {
	case m.of == nil:
		return 0.5
	case m.Name == Accuracy.Name && !slices.Contains(counts, 0):
		return slices.Max(counts) / sum(counts)
	}
	guess := lists.Matrix(len(counts), len(counts))
	for t, n := range counts {
		for p := range guess[t] {
			guess[t][p] = n / float64(len(counts))
		}
	}
	return m.of(guess)
}

// sum adds from left to right. The last bits of floats.Sum depend on alignment.
func sum(x []float64) (total float64) {
	for _, v := range x {
		total += v
	}
	return total
}

func mean(x []float64) float64 { return sum(x) / float64(len(x)) }
