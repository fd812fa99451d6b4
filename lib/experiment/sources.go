package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/sim"
)

// An Origin names a catalog: a built-in set, a simulator, or a file of the user's.
type Origin struct {
	Dataset   string       `toml:"dataset,omitempty"`
	Catalog   string       `toml:"catalog,omitempty"`
	Simulator param.Values `toml:"simulator,omitempty,inline"`
	Where     param.Values `toml:"where,omitempty,inline"`
}

// A Source is one of several catalogs that a study joins. It may use its own names for the shared channels, columns
// and values.
type Source struct {
	Name string `toml:"name,omitempty"`
	Origin
	Channels   []string          `toml:"channels,omitempty"`
	Label      string            `toml:"label,omitempty"`
	Unit       string            `toml:"unit,omitempty"`
	Labels     map[string]string `toml:"labels,omitempty,inline"`
	UnitPrefix string            `toml:"unit_prefix,omitempty"`
}

const defaultDataset = "sim-bearings"

// name returns what the catalog is called, without opening it.
func (o Origin) name() string {
	if o.Catalog != "" {
		return path.Base(strings.ReplaceAll(o.Catalog, `\`, "/"))
	}
	return cmp.Or(o.Dataset, defaultDataset)
}

func (d Data) name() string {
	if len(d.Sources) == 0 {
		return d.Origin.name()
	}
	return strings.Join(lists.Keys(d.Sources, func(s Source) string { return cmp.Or(s.Name, s.name()) }), " + ")
}

// catalog returns the catalog of [data], which its where has yet to narrow.
func (m *Manifest) catalog(ctx context.Context, o Options) (*dataset.Catalog, error) {
	d := m.Data
	if len(d.Sources) == 0 {
		return m.open(ctx, d.Origin, m.Seed, o)
	}
	if d.Dataset != "" || d.Catalog != "" || len(d.Simulator) > 0 {
		return nil, errors.New("[data] takes either [[data.source]] or the key dataset or catalog, not both")
	}
	parts := make([]dataset.Part, len(d.Sources))
	for i, s := range d.Sources {
		var err error
		parts[i], err = m.part(ctx, s, o)
		if err != nil {
			return nil, fmt.Errorf("source %s: %w", cmp.Or(s.Name, s.name()), err)
		}
	}
	return dataset.Join(parts...)
}

func (m *Manifest) part(ctx context.Context, s Source, o Options) (p dataset.Part, err error) {
	d := m.Data
	p = dataset.Part{
		Name:     s.Name,
		Channels: map[string]string{},
		Columns:  map[string]string{d.Label: cmp.Or(s.Label, d.Label), d.Unit: cmp.Or(s.Unit, d.Unit)},
		Values:   map[string]map[string]string{d.Label: s.Labels},
		Prefixes: map[string]string{d.Unit: s.UnitPrefix},
	}
	if s.Channels != nil && len(s.Channels) != len(d.Channels) {
		return p, fmt.Errorf("channels must give this source's name for each channel of [data]: %s",
			lists.Text(d.Channels))
	}
	for i, own := range s.Channels {
		p.Channels[d.Channels[i]] = own
	}
	// Two simulators with different names simulate different machines.
	c, err := m.open(ctx, s.Origin, param.Seed(m.Seed, "source", s.Name), o)
	if err != nil {
		return p, err
	}
	wanted := map[string][]string{}
	for column, values := range s.Where {
		wanted[column] = param.Texts(values)
	}
	p.Catalog, err = c.Where(wanted)
	return p, err
}

func (m *Manifest) open(ctx context.Context, from Origin, seed uint64, o Options) (*dataset.Catalog, error) {
	name, simulators := from.name(), simulatorKinds()
	switch {
	case from.Catalog != "" && from.Dataset != "":
		return nil, errors.New("give either dataset or catalog, not both")
	case from.Catalog == "" && simulators[name] != nil:
		simulator, err := param.Make("simulator", simulators, name, from.Simulator)
		if err != nil {
			return nil, err
		}
		return sim.Open(simulator, seed)
	case from.Catalog == "" && !slices.Contains(dataset.Names(), name):
		return nil, lists.Unknown("dataset", name, slices.Concat(dataset.Names(), slices.Sorted(maps.Keys(simulators))))
	case len(from.Simulator) > 0:
		return nil, errors.New("simulator in [data] can be used only if dataset names a simulator")
	case from.Catalog == "":
		return o.Store.Open(ctx, name)
	}
	return m.readCatalog(from.Catalog)
}
