package eval

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// A Metric scores the predictions in a tally. Its value is NaN where it is undefined, and higher is better unless
// it is a [Loss]. Intervals and tests come from scoring tallies in which one unit's predictions are changed, so
// every metric gets them without extra code.
type Metric interface {
	Name() string
	Score(*Tally) float64
}

// A Loss is a metric for which lower is better.
type Loss interface {
	Metric
	Loss()
}

// Accuracy is the fraction of rows that are classified correctly.
type Accuracy struct{}

// Name returns "accuracy".
func (Accuracy) Name() string { return "accuracy" }

// Score computes the metric.
func (Accuracy) Score(t *Tally) float64 {
	right, all := 0.0, 0.0
	for class, row := range t.Confusion {
		right += row[class]
		all += lists.Sum(row)
	}
	return right / all
}

// BalancedAccuracy is the mean recall of the classes that were tested.
type BalancedAccuracy struct{}

// Name returns "balanced_accuracy".
func (BalancedAccuracy) Name() string { return "balanced_accuracy" }

// Score computes the metric.
func (BalancedAccuracy) Score(t *Tally) float64 {
	total, classes := 0.0, 0.0
	for class, row := range t.Confusion {
		if n := lists.Sum(row); n > 0 {
			total += row[class] / n
			classes++
		}
	}
	return total / classes
}

// MacroF1 is the mean F1 score of the classes that were tested or predicted.
type MacroF1 struct{}

// Name returns "macro_f1".
func (MacroF1) Name() string { return "macro_f1" }

// Score computes the metric.
func (MacroF1) Score(t *Tally) float64 {
	total, classes := 0.0, 0.0
	for class, own := range t.Confusion {
		n := lists.Sum(own)
		for _, row := range t.Confusion {
			n += row[class]
		}
		if n > 0 {
			total += 2 * own[class] / n
			classes++
		}
	}
	return total / classes
}

// MacroAUROC is the mean of [Tally.Areas]. It is undefined unless every class, or target, was tested.
type MacroAUROC struct{}

// Name returns "macro_auroc".
func (MacroAUROC) Name() string { return "macro_auroc" }

// Score computes the metric.
func (MacroAUROC) Score(t *Tally) float64 { return lists.Mean(t.Areas()) }

// targetAUROC is one of the areas that MacroAUROC averages in a multi-label task.
type targetAUROC struct {
	target string
	at     int
}

func (a targetAUROC) Name() string           { return "auroc_" + a.target }
func (a targetAUROC) Score(t *Tally) float64 { return t.Areas()[a.at] }

// A Cost is the sum of the prices of the errors in a test fold. The first matching rule gives the price of an
// error.
type Cost struct {
	Label  string  `toml:"name"`
	PerRow bool    `toml:"per_row,omitempty"` // divides the sum by the number of rows
	Prices []Price `toml:"costs,inline"`
}

// A Price is the cost of predicting one of the classes Predicted for a row of one of the classes Truth. In a name,
// * matches any text.
type Price struct {
	Truth     []string `toml:"truth"`
	Predicted []string `toml:"predicted"`
	Cost      float64  `toml:"cost"`
}

// Name returns the label.
func (c Cost) Name() string { return c.Label }

// Loss marks a cost as a [Loss].
func (Cost) Loss() {}

// Score computes the metric.
func (c Cost) Score(t *Tally) float64 {
	cost, rows := 0.0, 0.0
	for truth, row := range t.Confusion {
		for predicted, n := range row {
			rows += n
			if n > 0 && truth != predicted {
				cost += float64(n * c.price(t.Classes[truth], t.Classes[predicted]))
			}
		}
	}
	if c.PerRow {
		return cost / rows
	}
	return cost
}

func (c Cost) price(truth, predicted string) float64 {
	for _, p := range c.Prices {
		if param.MatchAny(p.Truth, truth) && param.MatchAny(p.Predicted, predicted) {
			return p.Cost
		}
	}
	return 0
}

// Check rejects a rule that names no class or has an invalid cost.
func (c Cost) Check(classes []string) error {
	if c.Label == "" || len(c.Prices) == 0 {
		return errors.New("it needs costs, and a name")
	}
	for _, p := range c.Prices {
		if len(p.Truth) == 0 || len(p.Predicted) == 0 || !(p.Cost >= 0) || math.IsInf(p.Cost, 0) {
			return errors.New("a rule needs truth, predicted and a cost of 0 or more")
		}
		for _, pattern := range slices.Concat(p.Truth, p.Predicted) {
			if !slices.ContainsFunc(classes, func(class string) bool { return param.Match(pattern, class) }) {
				return fmt.Errorf("%q matches none of the classes %s", pattern, lists.Text(classes))
			}
		}
	}
	return nil
}

// readsScores reports whether a metric needs the classes' scores, and not only the predicted class.
func readsScores(m Metric, t *task.Task) bool {
	tally := perfect(t, t.ClassCounts())
	m.Score(tally)
	return tally.asked
}

// TargetAUROCs returns a metric for each target of a multi-label task, with names such as "auroc_inner".
func TargetAUROCs(targets []string) (metrics []Metric) {
	for at, target := range targets {
		metrics = append(metrics, targetAUROC{target: target, at: at})
	}
	return metrics
}
