package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/sim"
)

// A Study is a manifest whose recordings have been read and whose folds are cut.
// Its methods are not for concurrent use.
type Study struct {
	Manifest *Manifest
	Catalog  *dataset.Catalog // narrowed by where
	Inputs   []dataset.Input  // every file that was read, by name
	Set      *eval.Set        // every window that any split uses
	Plans    []*Plan
	Models   []*Candidate

	options Options
	cache   *cache
	frames  []Framing // one for each overlap in use
	survey  []surveyed
	key     key // of the windows and their samples
	tables  map[key]table
	varied  map[string]bool // see repeats
}

// Open reads the recordings of m, computes the features that its models use,
// and cuts the folds. It fits nothing.
func Open(ctx context.Context, m *Manifest, o Options) (*Study, error) {
	s, err := open(ctx, m, o)
	if err == nil {
		err = refusal(s.mixedRates())
	}
	if err != nil {
		return nil, err
	}
	for _, p := range s.Plans {
		if p.refused != nil {
			return nil, p.refused
		}
	}
	return s, nil
}

// open accepts the faults that an audit reports: mixed rates, and a training set that lacks a class.
func open(ctx context.Context, m *Manifest, o Options) (s *Study, err error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	s = &Study{Manifest: m, options: o, cache: newCache(o), tables: map[key]table{}}
	splits, err := m.expandSplits()
	if err != nil {
		return nil, err
	}
	if s.Models, err = m.expandModels(o); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(m.Features)) {
		if err := s.checkUnused(name); err != nil {
			return nil, err
		}
	}
	if s.Catalog, err = OpenCatalog(ctx, m, o); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.label(), s.frame(splits)); err != nil {
		return nil, err
	}
	if err := s.read(ctx, s.modelSets()); err != nil {
		return nil, err
	}
	return s, s.plan(splits)
}

// checkUnused refuses a mistake in a [feature.NAME] table that no model uses,
// which is most likely a misspelt name.
func (s *Study) checkUnused(name string) error {
	for _, c := range s.Models {
		if slices.ContainsFunc(c.Features, func(f FeatureSet) bool { return f.Name == name }) {
			return nil
		}
	}
	_, err := s.Manifest.featureSet(name, nil, s.options)
	return err
}

// OpenCatalog returns the catalog that m names, narrowed by its where. It reads no recording.
func OpenCatalog(ctx context.Context, m *Manifest, o Options) (c *dataset.Catalog, err error) {
	d := m.Data
	name := cmp.Or(d.Dataset, "sim-bearings")
	simulated := d.Catalog == "" && simulatorKinds()[name] != nil
	switch {
	case simulated:
		var simulator sim.Simulator
		if simulator, err = param.Make("simulator", simulatorKinds(), name, d.Simulator); err == nil {
			c, err = sim.Open(simulator, m.Seed)
		}
	case d.Catalog == "" && !slices.Contains(dataset.Names(), name):
		err = fmt.Errorf("unknown dataset %q; choose from %s", name, strings.Join(slices.Concat(dataset.Names(), slices.Sorted(maps.Keys(simulatorKinds()))), ", "))
	case len(d.Simulator) > 0:
		err = errors.New("simulator in [data] needs a dataset that is one")
	case d.Catalog == "":
		c, err = o.Store.Open(ctx, name)
	default:
		c, err = dataset.ReadCatalog(m.path(d.Catalog))
	}
	if err != nil {
		return nil, err
	}
	return where(c, d.Where)
}

func where(c *dataset.Catalog, conditions param.Values) (*dataset.Catalog, error) {
	lists := map[string][]string{}
	for column, values := range conditions {
		lists[column] = texts(values)
	}
	return c.Where(lists)
}

// spell returns values as a column of the catalog spells them.
func spell(c *dataset.Catalog, column string, values ...any) (spelt []string, err error) {
	for _, value := range values {
		match, err := where(c, param.Values{column: value})
		if err != nil {
			return nil, err
		}
		spelt = append(spelt, match.Recordings[0].Attr[column])
	}
	return spelt, nil
}

// label makes s.Set, as yet with a row a recording.
func (s *Study) label() (err error) {
	d, c := s.Manifest.Data, s.Catalog
	set := eval.Set{Recordings: c.Recordings, Targets: d.Targets}
	if set.Label, err = c.Column(d.Label); err != nil {
		return fmt.Errorf("label: %w", err)
	}
	if set.Unit, err = c.Column(d.Unit); err != nil {
		return fmt.Errorf("unit: %w", err)
	}
	if set.Unit == eval.Window || set.Unit == eval.Stretch {
		return fmt.Errorf("unit: to hold out %q means to put each unit on both sides; give the column another name", set.Unit)
	}
	if set.Shared, err = spell(c, set.Label, d.Shared...); err != nil {
		return fmt.Errorf("shared: %w", err)
	}
	rows := make([]eval.Row, len(c.Recordings))
	for i, r := range c.Recordings {
		rows[i].Recording = i
		for _, column := range []string{set.Label, set.Unit} {
			if r.Attr[column] == "" {
				return fmt.Errorf("%s: %s has no %s; fill in its cell", c.Name, r.ID, column)
			}
		}
	}
	if s.Set = set.WithRows(rows); len(s.Set.Classes) > MaxClasses {
		return fmt.Errorf("label: column %s has %d values, and the limit is %d classes", set.Label, len(s.Set.Classes), MaxClasses)
	}
	for _, target := range d.Targets {
		if !slices.ContainsFunc(s.Set.Classes, func(class string) bool { return eval.HoldsTarget(class, target) }) {
			return fmt.Errorf("targets: no %s holds %q", set.Label, target)
		}
	}
	for _, class := range set.Shared {
		if units := s.Set.Subset(func(r eval.Row) bool { return s.Set.Classes[r.Class] == class }).Units; len(units) > 1 {
			return fmt.Errorf("shared: class %q has %d units, so one can be held out", class, len(units))
		}
	}
	return nil
}

// frame lists the framings that the splits use.
func (s *Study) frame(splits []splitPoint) error {
	s.frames = []Framing{s.Manifest.Data.Framing}
	for _, p := range splits {
		f := s.framing(p.split)
		if err := f.check(); err != nil {
			return fmt.Errorf("split %s: %w", p.Name, err)
		}
		if !slices.ContainsFunc(s.frames, func(g Framing) bool { return g.step() == f.step() }) {
			s.frames = append(s.frames, f)
		}
	}
	return nil
}

func (s *Study) framing(split Split) Framing {
	f := s.Manifest.Data.Framing
	if split.Overlap != nil {
		f.Overlap = *split.Overlap
	}
	return f
}

// Signals loads the manifest's channels of one of the catalog's recordings, resampled as it says.
func (s *Study) Signals(ctx context.Context, recording int) ([]dataset.Signal, error) {
	signals, _, err := s.Catalog.Source.Load(ctx, s.Catalog.Recordings[recording], s.Manifest.Data.Channels)
	if err == nil {
		signals, _, err = s.frames[0].prepare(signals)
	}
	return signals, err
}

// Features returns the named feature sets side by side, with a row for each of
// s.Set's. With no name it returns every set that the models use.
func (s *Study) Features(ctx context.Context, names ...string) (model.Data, error) {
	var sets []FeatureSet
	for _, name := range names {
		set, err := s.Manifest.featureSet(name, nil, s.options)
		if err != nil {
			return model.Data{}, err
		}
		sets = append(sets, set)
	}
	if len(names) == 0 {
		sets = s.modelSets()
	}
	if sets = distinctSets(sets); len(sets) == 0 {
		return model.Data{}, errors.New("no feature set is named, and the manifest has no [[model]] that names one")
	}
	if err := s.read(ctx, sets); err != nil {
		return model.Data{}, err
	}
	return s.Set.Data(s.join(sets)), nil
}

// modelSets returns the feature sets that the models use, each once.
func (s *Study) modelSets() (sets []FeatureSet) {
	for _, c := range s.Models {
		sets = append(sets, c.Features...)
	}
	return distinctSets(sets)
}

func distinctSets(sets []FeatureSet) (kept []FeatureSet) {
	for _, same := range lists.GroupBy(sets, func(f FeatureSet) key { return f.id }) {
		kept = append(kept, same[0])
	}
	return kept
}

func (s *Study) join(sets []FeatureSet) (x [][]float64, columns []string) {
	tables := make([]table, len(sets))
	for i, set := range sets {
		tables[i] = s.tables[set.id]
	}
	return join(sets, tables)
}

// CacheError returns why some finished work could not be cached, or nil. The
// results are whole all the same.
func (s *Study) CacheError() error { return s.cache.failed }
