package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/sim"
	"github.com/faultlab-go/faultlab/lib/task"
)

const defaultDataset = "sim-bearings"

// Task returns the task of the manifest's [data], whose recordings are yet to be read.
func (m *Manifest) Task(ctx context.Context, o Options) (*task.Task, error) {
	c, err := m.catalog(ctx, o)
	if err != nil {
		return nil, err
	}
	d := m.Data
	spec := task.Spec{Label: d.Label, Unit: d.Unit, Framing: d.Framing, Shared: param.Texts(d.Shared), Targets: d.Targets}
	splits, err := m.splitPoints()
	if err != nil {
		return nil, err
	}
	for _, s := range splits {
		if s.Overlap != nil && *s.Overlap != d.Overlap && !slices.Contains(spec.Overlaps, *s.Overlap) {
			spec.Overlaps = append(spec.Overlaps, *s.Overlap)
		}
	}
	t, err := task.New(c, spec)
	if err != nil {
		return nil, err
	}
	if unit := t.Spec().Unit; unit == byWindow || unit == byStretch {
		return nil, fmt.Errorf("unit: to hold out %q means to put each unit on both sides; give the column another name", unit)
	}
	t = t.Matching(d.Where)
	return t, t.Err()
}

func (m *Manifest) catalog(ctx context.Context, o Options) (*dataset.Catalog, error) {
	d, simulators := m.Data, simulatorKinds()
	name := cmp.Or(d.Dataset, defaultDataset)
	switch {
	case d.Catalog == "" && simulators[name] != nil:
		simulator, err := param.Make("simulator", simulators, name, d.Simulator)
		if err != nil {
			return nil, err
		}
		return sim.Open(simulator, m.Seed)
	case d.Catalog == "" && !slices.Contains(dataset.Names(), name):
		return nil, lists.Unknown("dataset", name, slices.Concat(dataset.Names(), slices.Sorted(maps.Keys(simulators))))
	case len(d.Simulator) > 0:
		return nil, errors.New("simulator in [data] needs a dataset that is one")
	case d.Catalog == "":
		return o.Store.Open(ctx, name)
	}
	return m.readCatalog(d.Catalog)
}
