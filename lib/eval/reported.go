package eval

import (
	"fmt"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// maxRecalls is the most classes whose recalls are reported by default.
const maxRecalls = 30

// Metrics returns the metrics that summarise all classes. By default a study reports these, the false-alarm rate if
// it has a healthy class, and the recall of each class.
func Metrics() []Metric { return []Metric{Accuracy{}, BalancedAccuracy{}, MacroF1{}, MacroAUROC{}} }

// Headline returns the metric that tests and figures use. It is the first of the list, but balanced accuracy is
// used instead of accuracy, and instead of the recalls of all classes. A split that tests one class has its own
// headline metric: see [Plan].
func Headline(metrics []Metric) Metric {
	switch {
	case len(metrics) == 0, metrics[0].Name() == Recall{}.Name():
		return BalancedAccuracy{}
	case metrics[0].Name() == Accuracy{}.Name() && hasMetric(metrics, BalancedAccuracy{}):
		return BalancedAccuracy{}
	}
	return metrics[0]
}

func hasMetric(metrics []Metric, m Metric) bool {
	return slices.ContainsFunc(metrics, func(other Metric) bool { return other.Name() == m.Name() })
}

// including returns the metrics, and after them those of more whose names are new.
func including(metrics []Metric, more ...Metric) []Metric {
	return slices.Concat(metrics, lists.Filter(more, func(m Metric) bool { return !hasMetric(metrics, m) }))
}

func recalls(t *task.Task) []Metric {
	return lists.Map(t.Classes(), func(class string) Metric { return Recall{class} })
}

// metrics checks the study's metrics, and spells out those that stand for several.
func (s Study) metrics(t *task.Task) (metrics []Metric, err error) {
	listed, alarms := s.Metrics, FalseAlarmRate{s.Healthy}
	if len(s.Healthy) > 0 {
		if err := alarms.check(t); err != nil {
			return nil, err
		}
	}
	if len(listed) == 0 {
		listed = Metrics()
	}
	listed = including(slices.Concat(listed, lists.Map(s.Costs, func(c Cost) Metric { return c })), Headline(listed))
	if len(s.Metrics) == 0 && len(alarms.classes(t)) > 0 {
		listed = including(listed, alarms)
	}
	if len(s.Metrics) == 0 && len(t.Classes()) <= maxRecalls {
		listed = including(listed, recalls(t)...)
	}
	for _, m := range listed {
		several, err := s.spellOut(m, t)
		if err != nil {
			return nil, fmt.Errorf("metric %s: %w", m.Name(), err)
		}
		metrics = append(metrics, several...)
	}
	return metrics, lists.Unique("metric", lists.Map(metrics, Metric.Name))
}

func (s Study) spellOut(m Metric, t *task.Task) ([]Metric, error) {
	switch m := m.(type) {
	case Cost:
		return []Metric{m}, m.Check(t.Classes())
	case MacroAUROC:
		return append([]Metric{m}, TargetAUROCs(t.Spec().Targets)...), nil
	case FalseAlarmRate:
		if len(m.Healthy) == 0 {
			m.Healthy = s.Healthy
		}
		return []Metric{m}, m.check(t)
	case Recall:
		if m.Class == "" {
			return recalls(t), nil
		}
		if !slices.Contains(t.Classes(), m.Class) {
			return nil, lists.Unknown("class", m.Class, t.Classes())
		}
	}
	return []Metric{m}, nil
}

// report sets the metrics of the plan. Where it tests one class, its headline is that class's recall or
// false-alarm rate: under any other name, the score would hide that one constant answer is perfect.
func (p *Plan) report(metrics []Metric, headline string, healthy []string) {
	p.metrics, p.Headline = metrics, headline
	var tested []int
	for _, f := range p.Folds {
		tested = lists.Distinct(append(tested, lists.Map(f.Test.FirstRows(), func(r task.Row) int { return r.Class })...))
		if len(tested) > 1 {
			return
		}
	}
	recall, alarms := Recall{p.Task.Classes()[tested[0]]}, FalseAlarmRate{healthy}
	for _, m := range metrics {
		if own, ok := m.(FalseAlarmRate); ok {
			alarms = own
		}
	}
	p.metrics, p.Headline = including(metrics, recall), recall.Name()
	if slices.Contains(alarms.classes(p.Task), tested[0]) {
		p.metrics, p.Headline = including(p.metrics, alarms), alarms.Name()
	}
}

func (p *Plan) headline() Metric {
	return p.metrics[slices.IndexFunc(p.metrics, func(m Metric) bool { return m.Name() == p.Headline })]
}

// healthyOf returns the study with the healthy class of a task that detects, unless it names its own.
func (s Study) healthyOf(t *task.Task) Study {
	if len(s.Healthy) == 0 && t.Spec().Detect != "" {
		s.Healthy = []string{t.Spec().Detect}
	}
	return s
}
