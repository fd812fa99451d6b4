package eval

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// Recall is the fraction of one class's rows that are classified correctly. In a study, its zero value means the
// recall of each class.
type Recall struct{ Class string }

// Name returns "recall_" and the class, or "recall" for the zero value.
func (r Recall) Name() string {
	if r.Class == "" {
		return "recall"
	}
	return "recall_" + r.Class
}

// Score computes the metric.
func (r Recall) Score(t *Tally) float64 {
	class := slices.Index(t.Classes, r.Class)
	if class < 0 {
		return math.NaN()
	}
	return t.Confusion[class][class] / lists.Sum(t.Confusion[class])
}

// FalseAlarmRate is the fraction of healthy rows that are classified as faulty.
type FalseAlarmRate struct {
	// Healthy lists the classes that are not faults. By default they are those called healthy, normal, ok, good or
	// baseline in any letter case or, in a multi-label task, those that have no target.
	Healthy []string
}

// Name returns "false_alarm_rate".
func (FalseAlarmRate) Name() string { return "false_alarm_rate" }

// Loss marks the rate as a [Loss].
func (FalseAlarmRate) Loss() {}

// Score computes the metric.
func (f FalseAlarmRate) Score(t *Tally) float64 {
	healthy := f.classes(t.task)
	alarms, rows := 0.0, 0.0
	for _, truth := range healthy {
		for predicted, n := range t.Confusion[truth] {
			rows += n
			if !slices.Contains(healthy, predicted) {
				alarms += n
			}
		}
	}
	return alarms / rows
}

// classes returns the healthy classes of a task.
func (f FalseAlarmRate) classes(t *task.Task) []int {
	return lists.Filter(lists.Count(len(t.Classes())), func(class int) bool {
		name, targets := t.Classes()[class], t.Spec().Targets
		switch {
		case len(f.Healthy) > 0:
			return slices.ContainsFunc(f.Healthy, func(healthy string) bool { return strings.EqualFold(healthy, name) })
		case len(targets) > 0:
			return !slices.ContainsFunc(targets, func(target string) bool { return task.HoldsTarget(name, target) })
		}
		return slices.Contains([]string{"healthy", "normal", "ok", "good", "baseline"}, strings.ToLower(name))
	})
}

// check refuses a rate that has no healthy class to measure.
func (f FalseAlarmRate) check(t *task.Task) error {
	for _, name := range f.Healthy {
		if len(FalseAlarmRate{[]string{name}}.classes(t)) == 0 {
			return fmt.Errorf("healthy: %w", lists.Unknown("class", name, t.Classes()))
		}
	}
	if len(f.classes(t)) == 0 {
		return fmt.Errorf("say which of the classes %s are healthy, with healthy = [...] in [data]", lists.Text(t.Classes()))
	}
	return nil
}
