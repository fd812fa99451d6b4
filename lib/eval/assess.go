package eval

import (
	"cmp"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/task"
)

// Assess scores a prediction for all the rows of a task, from a model that was fitted elsewhere.
// Leaky says whether that model has seen any of these units. The result has one split, called "given".
func (s Study) Assess(t *task.Task, name string, prediction model.Prediction, leaky bool) (*Result, error) {
	s = s.healthyOf(t)
	metrics, err := s.metrics(t)
	if err = cmp.Or(t.Err(), err, prediction.Check(t.Len(), len(t.Classes()))); err != nil {
		return nil, err
	}
	p := &Plan{Point: NewPoint("given", nil), Leaky: leaky, Task: t, Folds: []task.Fold{{Train: t.Pick(), Test: t, Round: 1, Number: 1}}}
	p.report(metrics, Headline(s.Metrics).Name(), s.Healthy)
	c := &Cell{Split: p, Model: NewPoint(name, nil), Folds: p.Folds, Predictions: []model.Prediction{prediction}}
	c.Scores = c.score()
	p.Tests = p.tests([]*Cell{c})
	r := s.newResult(t, p)
	r.Cells = []*Cell{c}
	r.Audit, _ = audit.Check(t, nil, nil)
	return r, nil
}
