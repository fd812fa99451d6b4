package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/trained"
)

// A modelPoint is a model with one point of its sweep chosen.
type modelPoint struct {
	Model
	point eval.Point
}

func (m *Manifest) modelPoints() (all []modelPoint, err error) {
	for _, spec := range m.Models {
		base := cmp.Or(spec.Name, spec.Kind)
		if spec.Predictions != "" {
			base = spec.outsideName()
		}
		sweep, err := points(spec.Sweep)
		if err != nil {
			return nil, fmt.Errorf("model %s: %w", base, err)
		}
		if len(all)+len(sweep) > maxLearners {
			return nil, errLearners
		}
		for _, values := range sweep {
			all = append(all, modelPoint{spec, eval.NewPoint(base, values)})
		}
	}
	return all, lists.Unique("model", lists.Map(all, func(p modelPoint) string { return p.point.Name }))
}

// stepsKey begins the keys of a sweep that set a model's steps, as in steps.snr.
const stepsKey = "steps"

const maxLearners = 10 * MaxPoints

var errLearners = fmt.Errorf("the limit is %d combinations of settings, over all grids and sweeps", maxLearners)

// models returns an [eval.Model] for each point of each [[model]] that has a kind, with its recipe.
func (m *Manifest) models(kinds trained.Kinds) (models []model.Learner, recipes []trained.Recipe, err error) {
	points, err := m.modelPoints()
	if err != nil {
		return nil, nil, err
	}
	learners, used := 0, map[string]bool{}
	for _, p := range points {
		if p.Predictions != "" { // Run reads it, so that the folds are available before it exists
			continue
		}
		var made eval.Model
		recipe, err := m.recipe(p)
		if err == nil {
			made, err = p.make(recipe, kinds, m.selector)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("model %s: %w", p.point.Base, err)
		}
		learners += len(made.Grid)
		if learners > maxLearners {
			return nil, nil, errLearners
		}
		for _, set := range recipe.Features {
			used[set.Name] = true
		}
		models = append(models, made)
		recipes = append(recipes, recipe)
	}
	for _, name := range slices.Sorted(maps.Keys(m.Features)) {
		if used[name] {
			continue
		}
		if _, err := m.featureSet(name, nil).Make(kinds); err != nil { // most likely a misspelt name
			return nil, nil, err
		}
	}
	return models, recipes, nil
}

// recipe sorts the keys of a sweep's point into the model's settings, its list of features and their settings.
func (m *Manifest) recipe(p modelPoint) (trained.Recipe, error) {
	r := trained.Recipe{Kind: p.Kind, Settings: param.Overlay(p.Settings)}
	names, swept := p.Features, map[string]param.Values{}
	for name, value := range p.point.Sweep {
		if set, setting, ok := strings.CutLast(name, "."); ok {
			swept[set] = param.Overlay(swept[set], param.Values{setting: value})
		} else if name == "features" {
			names = param.Texts(value)
		} else {
			r.Settings[name] = value
		}
	}
	if len(names) == 0 {
		return r, errors.New(`features must list at least one set, as in features = ["time"]`)
	}
	for _, name := range slices.Sorted(maps.Keys(swept)) {
		if !slices.Contains(names, name) && name != stepsKey {
			return r, fmt.Errorf("the sweep changes feature set %s, which the model does not use", name)
		}
	}
	r.Features = lists.Map(names, func(name string) trained.FeatureSet { return m.featureSet(name, swept[name]) })
	return r, lists.Unique("feature set", names)
}

// featureSet returns the set called name, with further settings.
func (m *Manifest) featureSet(name string, swept param.Values) trained.FeatureSet {
	f := trained.FeatureSet{Name: name, Kind: name, Channels: m.Data.Channels, Settings: param.Overlay(m.Features[name], swept)}
	if kind, ok := f.Settings["kind"]; ok {
		f.Kind = param.Text(kind)
	}
	if channels, ok := f.Settings["channels"]; ok {
		f.Channels = append([]string{}, param.Texts(channels)...)
	}
	delete(f.Settings, "kind")
	delete(f.Settings, "channels")
	return f
}

func (p modelPoint) make(r trained.Recipe, kinds trained.Kinds, metric func(name string) (eval.Metric, error)) (m eval.Model, err error) {
	m = eval.Model{Name: p.point.Base, Sweep: p.point.Sweep, Splits: p.Splits, Rounds: p.Rounds}
	steps := param.Overlay(p.Steps)
	for key, value := range p.point.Sweep {
		if setting, ok := strings.CutPrefix(key, stepsKey+"."); ok {
			steps[setting] = value
		}
	}
	m.Steps, err = param.KindOf(feature.Steps{})(steps)
	if err != nil {
		return m, fmt.Errorf("steps: %w", err)
	}
	for _, f := range r.Features {
		set, err := f.Make(kinds)
		if err != nil {
			return m, err
		}
		m.Features = append(m.Features, set)
	}
	m.Points, err = points(p.Grid)
	if err != nil {
		return m, err
	}
	for _, name := range slices.Sorted(maps.Keys(m.Points[0])) {
		if _, ok := r.Settings[name]; ok {
			return m, fmt.Errorf("%s is in the grid, and also in the settings or the sweep; give it in "+
				"one place only", name)
		}
	}
	for _, point := range m.Points {
		learner, err := kinds.Learner(r.Kind, param.Overlay(r.Settings, point))
		if err != nil {
			return m, err
		}
		m.Grid = append(m.Grid, learner)
	}
	if p.Select != "" {
		m.Select, err = metric(p.Select)
		if err != nil {
			return m, fmt.Errorf("select: %w", err)
		}
	}
	return m, nil
}

// metrics returns the built-in metrics that the manifest lists.
func (m *Manifest) metrics() (metrics []eval.Metric, err error) {
	for _, name := range m.Metrics {
		metric, err := m.builtIn(name)
		if err != nil {
			return nil, err
		}
		metrics = append(metrics, metric)
	}
	for _, cost := range m.Costs {
		if slices.Contains(lists.Map(eval.Metrics(), eval.Metric.Name), cost.Label) {
			return nil, fmt.Errorf("metric %q needs a name that differs from those of the built-in metrics", cost.Label)
		}
	}
	return metrics, nil
}

// builtIn returns the built-in metric of a name, or one of the others.
func (m *Manifest) builtIn(name string, others ...eval.Metric) (eval.Metric, error) {
	others = slices.Concat(others, eval.Metrics(), []eval.Metric{eval.FalseAlarmRate{Healthy: param.Texts(m.Data.Healthy)}, eval.Recall{}})
	if class, ok := strings.CutPrefix(name, "recall_"); ok {
		others = append(others, eval.Recall{Class: class})
	}
	return lists.Find("metric", name, others, eval.Metric.Name)
}

// selector returns the metric that a model's select names.
func (m *Manifest) selector(name string) (eval.Metric, error) {
	costs := lists.Map(m.Costs, func(c eval.Cost) eval.Metric { return c })
	return m.builtIn(name, append(costs, eval.TargetAUROCs(m.Data.Targets)...)...)
}
