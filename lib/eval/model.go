package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// A Model is a learner, or a grid of learners to tune, with the settings that any model can have in a study. It is
// a [model.Learner] itself, so a study accepts both.
type Model struct {
	Name     string              // default: the first learner's, such as "knn". The seeds of its fits depend on it
	Sweep    param.Values        // marks it as a point of a sweep, NAME[key=value]
	Grid     []model.Learner     // the inner folds choose one of these; in a tie, the first
	Points   []param.Values      // the name of each item of Grid in results; default: the settings in which they differ
	Select   Metric              // the metric that tuning optimises; default: BalancedAccuracy
	Features []feature.Extractor // default: the task's
	Steps    feature.Steps       // applied before its features are computed
	Splits   []string            // runs it on these splits only
	Rounds   int                 // runs it on only this many rounds, from the first
}

// Tune returns the model that chooses among the learners in inner folds of its training rows.
func Tune(grid ...model.Learner) Model { return Model{Grid: grid} }

// Named returns a learner, or a Model, under a name. In a study, models that share a
// name become the points of a sweep, which are named by the settings in which they differ.
func Named(name string, learner model.Learner) Model {
	m := asModel(learner)
	m.Name = name
	return m
}

// On returns the model with its own features.
func (m Model) On(features ...feature.Extractor) Model {
	m.Features = features
	return m
}

func asModel(learner model.Learner) Model {
	if m, ok := learner.(Model); ok {
		return m
	}
	return Tune(learner)
}

// Fit fits a model that has nothing to tune. Tuning needs the task, for its inner folds: see [Model.Train].
func (m Model) Fit(ctx context.Context, train model.Data, seed uint64) (model.Classifier, error) {
	if len(m.Grid) != 1 || m.Features != nil || !m.Steps.IsZero() {
		return nil, errors.New("a model with a grid or with its own features needs a task; give it to a study, or call Train")
	}
	return m.Grid[0].Fit(ctx, train, seed)
}

// complete checks the model, and fills in its defaults.
func (m Model) complete() (Model, error) {
	if len(m.Grid) == 0 || slices.ContainsFunc(m.Grid, func(l model.Learner) bool { return l == nil }) {
		return m, fmt.Errorf("model %s has no learner", m.Name)
	}
	m.Grid = lists.Map(m.Grid, param.Filled)
	m.Name = cmp.Or(m.Name, param.Name(m.Grid[0]))
	if m.Points == nil {
		m.Points = param.Differences(m.Grid)
	}
	if m.Select == nil {
		m.Select = BalancedAccuracy{}
	}
	err := cmp.Or(lists.Map(m.Grid, func(l model.Learner) error { return param.Validate(l) })...)
	err = cmp.Or(err, m.Steps.Validate())
	switch {
	case m.Rounds < 0:
		err = errors.New("rounds must be at least 1")
	case len(m.Points) != len(m.Grid):
		err = errors.New("the fields Points and Grid must have the same length")
	}
	if err != nil {
		return m, fmt.Errorf("model %s: %w", m.Name, err)
	}
	return m, nil
}

// extractors returns the model's feature sets after its steps, for the training rows and for
// the test rows. They are nil where the task's own features serve as they are.
func (m Model) extractors(t *task.Task, seed uint64) (train, test []feature.Extractor) {
	if m.Steps.IsZero() {
		return m.Features, m.Features
	}
	if m.Features == nil {
		m.Features = lists.Map(t.Sets(), func(s task.Set) feature.Extractor { return s.Set })
	}
	after := func(steps feature.Steps) []feature.Extractor {
		return lists.Map(m.Features, func(e feature.Extractor) feature.Extractor {
			set := feature.AsSet(e)
			set.Steps = steps
			return set
		})
	}
	noisy := m.Steps
	if noisy.SNR != nil {
		noisy.NoiseOn, noisy.Seed = "", seed
	}
	if m.Steps.NoiseOn == "test" {
		return after(m.Steps.Quiet()), after(noisy)
	}
	return after(noisy), after(noisy)
}

// Point returns the model's full name.
func (m Model) Point() Point { return NewPoint(m.Name, m.Sweep) }

// RunsOn reports whether the model is run on a split.
func (m Model) RunsOn(p *Plan) bool { return len(m.Splits) == 0 || slices.Contains(m.Splits, p.Base) }

// completeModels fills in the models' defaults, and makes sweeps of those that share a name.
func completeModels(learners []model.Learner) (models []Model, err error) {
	models = lists.Map(learners, asModel)
	for i, m := range models {
		models[i], err = m.complete()
		if err != nil {
			return nil, err
		}
	}
	for _, same := range lists.Gather(len(models), func(i int) string { return models[i].Point().Name }) {
		firsts := lists.Map(same, func(i int) model.Learner { return models[i].Grid[0] })
		for n, differences := range param.Differences(firsts) {
			models[same[n]].Sweep = param.Overlay(models[same[n]].Sweep, differences)
		}
	}
	return models, lists.Unique("model", lists.Map(models, func(m Model) string { return m.Point().Name }))
}
