package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/work"
)

// ErrUnread says that a task was used before its recordings were read.
var ErrUnread = errors.New("the task's recordings have not been read; call With first")

// A Set is one feature set of a task.
type Set struct {
	feature.Set
	Columns []string
}

// features are some feature sets side by side, with a row for each of the source's.
type features struct {
	sets    []Set
	columns []string
	rows    func() [][]float64
	key     work.Key
}

// A request asks for the table of one feature set.
type request struct {
	feature.Set
	id    work.Key // of the extractor and its channels
	table *Table
	key   work.Key // of the table's values
}

// With returns the task with these features instead of any that it has. It reads the recordings and cuts them into
// windows, unless the result is in the cache. With no extractor, it does only that.
//
// Features from your own code are computed on every call, so a change to the code always takes effect. Models that
// were fitted to the same values still come from the cache.
func (t *Task) With(ctx context.Context, extractors ...feature.Extractor) (*Task, error) {
	tasks, err := t.WithEach(ctx, extractors)
	if err != nil {
		return nil, err
	}
	return tasks[0], nil
}

// WithEach is like [Task.With] for several lists of features, in one pass over the recordings.
func (t *Task) WithEach(ctx context.Context, extractors ...[]feature.Extractor) (_ []*Task, err error) {
	if t.err != nil {
		return nil, t.err
	}
	var requests []*request
	groups, names := make([][]*request, len(extractors)), make([][]string, len(extractors))
	for g, group := range extractors {
		for _, e := range group {
			r, err := t.request(e)
			if err != nil {
				return nil, err
			}
			name := r.Name
			if at := slices.IndexFunc(requests, r.same); at >= 0 {
				r = requests[at]
			} else {
				requests = append(requests, r)
			}
			if at := slices.Index(groups[g], r); at < 0 || names[g][at] != name { // a repeat adds nothing
				groups[g] = append(groups[g], r)
				names[g] = append(names[g], name)
			}
		}
	}
	t, err = t.read(ctx, requests)
	if err != nil {
		return nil, err
	}
	tasks, joined := make([]*Task, len(groups)), map[string]*features{}
	for g, group := range groups {
		id := fmt.Sprintf("%q %v", names[g], lists.Map(group, func(r *request) int { return slices.Index(requests, r) }))
		if joined[id] == nil { // equal lists share one matrix
			joined[id] = newFeatures(names[g], group)
		}
		tasks[g] = t.view(t.picked)
		tasks[g].features = joined[id]
	}
	return tasks, nil
}

func (t *Task) request(e feature.Extractor) (*request, error) {
	set := feature.AsSet(e)
	if set.Extractor == nil {
		return nil, errors.New("a feature set is nil")
	}
	set.Extractor = param.Filled(set.Extractor)
	set.Name = cmp.Or(set.Name, param.Name(set.Extractor))
	if set.Channels == nil {
		set.Channels = t.source.spec.Channels
	}
	err := cmp.Or(param.Validate(set.Extractor), set.Steps.Validate())
	for _, name := range set.Channels {
		if !slices.Contains(t.source.spec.Channels, name) {
			err = lists.Unknown("channel", name, t.source.spec.Channels)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("feature set %s: %w", set.Name, err)
	}
	return &request{Set: set, id: work.NewKey(set.Extractor, set.Channels, set.Steps)}, nil
}

func (r *request) same(other *request) bool {
	if r.id != work.Uncached {
		return r.id == other.id
	}
	return reflect.DeepEqual(r.Set, other.Set)
}

func newFeatures(names []string, group []*request) *features {
	f := &features{}
	var tables []*Table
	var keys []work.Key
	for i, r := range group {
		set := Set{r.Set, r.table.Columns}
		set.Name = names[i]
		f.sets = append(f.sets, set)
		tables = append(tables, r.table)
		keys = append(keys, r.key)
	}
	f.columns = joinColumns(names, tables)
	f.rows = sync.OnceValue(func() [][]float64 { return joinRows(tables) })
	f.key = work.NewKey(names, keys)
	return f
}

// WithFeaturesOf returns the rows of t with the features of another view of the same task.
func (t *Task) WithFeaturesOf(other *Task) *Task {
	if other.source != t.source {
		return t.fail(errOtherTask)
	}
	view := t.view(t.picked)
	view.features = other.features
	return view
}

// Sets returns the task's feature sets.
func (t *Task) Sets() []Set { return t.features.sets }

// Columns returns the name of each feature.
func (t *Task) Columns() []string { return t.features.columns }

// X returns the features of each row. They are shared between views, so do not modify them.
func (t *Task) X() [][]float64 {
	if len(t.features.sets) == 0 {
		return make([][]float64, t.Len())
	}
	all := t.features.rows()
	return lists.Map(t.picked, func(at int) []float64 { return all[t.listing.rows[at].Number] })
}

// Feature returns each row's value of the feature called name.
func (t *Task) Feature(name string) ([]float64, error) {
	at := slices.Index(t.Columns(), name)
	if at < 0 || t.err != nil {
		return nil, cmp.Or(t.err, lists.Unknown("feature", name, t.Columns()))
	}
	return lists.Column(t.X(), at), nil
}

// Data returns the rows as a learner sees them.
func (t *Task) Data() model.Data {
	d := model.Data{X: t.X(), Y: make([]int, t.Len()), Units: make([]int, t.Len()), Classes: t.Classes(), Columns: t.Columns()}
	for i, r := range t.Rows() {
		d.Y[i], d.Units[i] = r.Class, r.Unit
	}
	return d
}
