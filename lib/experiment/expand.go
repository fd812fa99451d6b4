package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A Point names a split or a model, and says which point of a sweep it is.
type Point struct {
	Name  string       // Base, or Base[Sweep]
	Base  string       // the name in the manifest
	Sweep param.Values // empty where nothing is swept
}

func newPoint(base string, sweep param.Values) Point {
	if len(sweep) == 0 {
		return Point{Name: base, Base: base}
	}
	return Point{base + "[" + sweep.String() + "]", base, sweep}
}

// items returns the items of a list, or a lone value as a list of one.
func items(value any) []any {
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Slice {
		return []any{value}
	}
	list := make([]any, v.Len())
	for i := range list {
		list[i] = v.Index(i).Interface()
	}
	return list
}

func texts(value any) (list []string) {
	for _, item := range items(value) {
		list = append(list, param.Text(item))
	}
	return list
}

// points returns every combination of the lists. Keys are sorted, and the last varies fastest.
func points(lists param.Values) ([]param.Values, error) {
	flat := param.Values{}
	for name, list := range lists {
		if table, ok := list.(map[string]any); ok { // as TOML reads psd.max_hz without quotes
			for setting, list := range table {
				flat[name+"."+setting] = list
			}
		} else {
			flat[name] = list
		}
	}
	all := []param.Values{{}}
	for _, name := range slices.Sorted(maps.Keys(flat)) {
		values := items(flat[name])
		if len(values) == 0 {
			return nil, fmt.Errorf("%s lists no value", name)
		}
		if len(all)*len(values) > MaxPoints {
			return nil, fmt.Errorf("the limit is %d points in a grid or sweep", MaxPoints)
		}
		var longer []param.Values
		for _, point := range all {
			for _, value := range values {
				longer = append(longer, overlay(point, param.Values{name: value}))
			}
		}
		all = longer
	}
	return all, nil
}

// overlay returns the settings of all the tables; a later one wins.
func overlay(tables ...param.Values) param.Values {
	all := param.Values{}
	for _, t := range tables {
		maps.Copy(all, t)
	}
	return all
}

// A splitPoint is a split with one point of its sweep filled in.
type splitPoint struct {
	Point
	split Split
}

func (m *Manifest) expandSplits() ([]splitPoint, error) {
	splits := m.Splits
	if len(splits) == 0 {
		splits = []Split{{}}
	}
	var all []splitPoint
	var names []string
	for _, s := range splits {
		base := cmp.Or(s.Name, "by-"+cmp.Or(s.HoldOut, "unit"))
		sweep, err := points(s.Sweep)
		if err != nil || len(all)+len(sweep) > MaxPoints {
			return nil, fmt.Errorf("split %s: %w", base, cmp.Or(err, fmt.Errorf("the limit is %d splits", MaxPoints)))
		}
		s.Sweep = nil
		for _, point := range sweep {
			p := splitPoint{Point: newPoint(base, point)}
			if p.split, err = s.with(point); err != nil {
				return nil, fmt.Errorf("split %s: sweep: %w", p.Name, err)
			}
			all, names = append(all, p), append(names, p.Name)
		}
	}
	return all, unique("split", names)
}

// with returns a copy of s in which the given keys are set.
func (s Split) with(point param.Values) (changed Split, err error) {
	if len(point) == 0 {
		return s, nil
	}
	var table param.Values
	text, err := toml.Marshal(s)
	if err = cmp.Or(err, toml.Unmarshal(text, &table)); err != nil {
		return s, err
	}
	if text, err = toml.Marshal(overlay(table, point)); err != nil {
		return s, err
	}
	if err = decode(text, &changed); err != nil {
		_, reason, _ := strings.Cut(err.Error(), ": ") // the line is of no file
		return s, errors.New(reason)
	}
	return changed, nil
}

// A Candidate is a model with one point of its sweep filled in.
type Candidate struct {
	Point
	Kind     string
	Features []FeatureSet
	Settings param.Values   // fixed, or swept
	Grid     []param.Values // tuned; one empty point where there is no grid

	model    Model
	learners []model.Learner
	key      key
}

func (m *Manifest) expandModels(o Options) ([]*Candidate, error) {
	var all []*Candidate
	var names []string
	learners := 0
	for _, spec := range m.Models {
		if spec.Predictions != "" { // Run reads it, so that the folds can be had before it is there
			names = append(names, spec.outsideName())
			continue
		}
		base := cmp.Or(spec.Name, spec.Kind)
		sweep, err := points(spec.Sweep)
		if err != nil {
			return nil, fmt.Errorf("model %s: %w", base, err)
		}
		for _, point := range sweep {
			c, err := m.candidate(spec, newPoint(base, point), o)
			if err != nil {
				return nil, fmt.Errorf("model %s: %w", base, err)
			}
			if learners += len(c.Grid); learners > 10*MaxPoints {
				return nil, fmt.Errorf("the limit is %d points over all grids and sweeps", 10*MaxPoints)
			}
			all, names = append(all, c), append(names, c.Name)
		}
	}
	return all, unique("model", names)
}

func (m *Manifest) candidate(spec Model, p Point, o Options) (c *Candidate, err error) {
	c = &Candidate{Point: p, Kind: spec.Kind, Settings: overlay(spec.Settings), model: spec}
	names, swept := spec.Features, map[string]param.Values{}
	for name, value := range p.Sweep {
		if set, setting, ok := strings.CutLast(name, "."); ok {
			swept[set] = overlay(swept[set], param.Values{setting: value})
		} else if name == "features" {
			names = texts(value)
		} else {
			c.Settings[name] = value
		}
	}
	switch {
	case len(names) == 0:
		return nil, errors.New(`features must list at least one set, as in features = ["time"]`)
	case spec.Rounds < 0:
		return nil, errors.New("rounds must be at least 1")
	}
	for _, name := range slices.Sorted(maps.Keys(swept)) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("the sweep sets feature set %s, which the model does not use", name)
		}
	}
	c.key = o.version(spec.Kind, o.Models[spec.Kind] != nil)
	for _, name := range names {
		set, err := m.featureSet(name, swept[name], o)
		if err != nil {
			return nil, err
		}
		c.Features, c.key = append(c.Features, set), newKey(c.key, set.key)
	}
	if c.Grid, err = points(spec.Grid); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(c.Grid[0])) {
		if _, ok := c.Settings[name]; ok {
			return nil, fmt.Errorf("%s is in the grid, and in the settings or the sweep too", name)
		}
	}
	kinds := o.models()
	for _, point := range c.Grid {
		learner, err := makeLearner(kinds, spec.Kind, overlay(c.Settings, point))
		if err != nil {
			return nil, err
		}
		c.learners = append(c.learners, learner)
	}
	c.key = newKey(c.key, c.Name, c.Kind, c.Settings, c.Grid, spec.Select)
	return c, unique("feature set", names)
}
