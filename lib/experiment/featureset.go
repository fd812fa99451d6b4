package experiment

import (
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A FeatureSet is a kind of extractor with its settings and channels.
type FeatureSet struct {
	Name     string       `json:"name"`
	Kind     string       `json:"kind"`
	Channels []string     `json:"channels"`
	Settings param.Values `json:"settings"`

	extractor feature.Extractor
	places    []int // of Channels among the data's
	id        key   // the same for sets that give the same features
	key       key   // id, where the extractor's code has a known identity
}

// featureSet returns the set called name, with further settings.
func (m *Manifest) featureSet(name string, swept param.Values, o Options) (FeatureSet, error) {
	f := FeatureSet{Name: name, Kind: name, Channels: m.Data.Channels, Settings: overlay(m.Features[name], swept)}
	if kind, ok := f.Settings["kind"]; ok {
		f.Kind = param.Text(kind)
	}
	if channels, ok := f.Settings["channels"]; ok {
		f.Channels = texts(channels)
	}
	delete(f.Settings, "kind")
	delete(f.Settings, "channels")
	return f, f.make(m.Data.Channels, o)
}

// make readies f to read windows that have the given channels.
func (f *FeatureSet) make(channels []string, o Options) (err error) {
	f.places = make([]int, len(f.Channels))
	for i, name := range f.Channels {
		if f.places[i] = slices.Index(channels, name); f.places[i] < 0 {
			return fmt.Errorf("feature set %s reads channel %q, which channels in [data] does not list", f.Name, name)
		}
	}
	f.id = newKey(f.Kind, f.Channels, f.Settings)
	f.key = newKey(f.id, o.version(f.Kind, o.Features[f.Kind] != nil))
	f.extractor, err = param.Make("feature set", o.features(), f.Kind, f.Settings)
	return err
}

// A table holds one feature set's values.
type table struct {
	Columns []string
	Rows    [][]float64
}

// encode writes a few rows at a time. Whole, a table would take several times its size in gob's buffers.
func (t table) encode(e *gob.Encoder) error {
	err := cmp.Or(e.Encode(t.Columns), e.Encode(len(t.Rows)))
	for rows := range slices.Chunk(t.Rows, 1+1<<14/len(t.Columns)) {
		err = cmp.Or(err, e.Encode(rows))
	}
	return err
}

func (t *table) decode(d *gob.Decoder) error {
	var n int
	err := cmp.Or(d.Decode(&t.Columns), d.Decode(&n))
	for t.Rows = make([][]float64, 0, n); err == nil && len(t.Rows) < n; {
		var rows [][]float64
		err = d.Decode(&rows)
		t.Rows = append(t.Rows, rows...)
	}
	return err
}

// attrPool spares a feature table, whose rows are recordings, a new map for each.
var attrPool = sync.Pool{New: func() any { return map[string]string{} }}

// without returns a copy of a recording's attributes that lacks its label and unit. It is valid until release.
func without(attr map[string]string, label, unit string) (rest map[string]string, release func()) {
	rest = attrPool.Get().(map[string]string)
	maps.Copy(rest, attr)
	delete(rest, label)
	delete(rest, unit)
	return rest, func() {
		clear(rest)
		attrPool.Put(rest)
	}
}

// extract returns the features of the windows of a prepared recording. It names
// the columns if asked to, and calls reserve with their number before the bulk of the work.
func (f FeatureSet) extract(frame Framing, signals []dataset.Signal, attr map[string]string, starts []int, named bool, reserve func(values int) error) (t table, err error) {
	signals = lists.Pick(signals, f.places)
	width, values := 0, []float64(nil)
	for n, start := range starts {
		w := feature.Window{Channels: frame.cut(signals, start), Attr: attr}
		if values, err = f.extractor.Extract(values, w); err == nil && n == 0 {
			width = len(values)
			if err := reserve(width * len(starts)); err != nil {
				return t, err
			}
			values = slices.Grow(values, width*(len(starts)-1))
			if named {
				t.Columns = f.extractor.Names(w)
			}
		}
		if err == nil {
			err = f.checkRow(values[min(n*width, len(values)):], width, t.Columns, w)
		}
		if err != nil {
			if frame.Window > 0 {
				err = fmt.Errorf("window at sample %d: %w", start, err)
			}
			return t, fmt.Errorf("feature set %s: %w", f.Name, err)
		}
	}
	t.Rows = slices.AppendSeq(make([][]float64, 0, len(starts)), slices.Chunk(values, width))
	return t, nil
}

func (f FeatureSet) checkRow(row []float64, width int, columns []string, w feature.Window) error {
	switch {
	case width == 0:
		return errors.New("it gives no feature; does [data] list channels?")
	case len(row) != width || columns != nil && len(columns) != width:
		return fmt.Errorf("it gave %d features, and named %d", len(row), len(f.extractor.Names(w)))
	}
	for j, v := range row {
		if v-v != 0 {
			names := f.extractor.Names(w)
			return fmt.Errorf("feature %s is %v", strings.Join(names[min(j, len(names)):min(j+1, len(names))], ""), v)
		}
	}
	return nil
}

// join sets the tables of feature sets side by side. A column whose name an
// earlier set has taken gets its own set's name before it.
func join(sets []FeatureSet, tables []table) (x [][]float64, columns []string) {
	taken := map[string]bool{}
	for i, t := range tables {
		for _, name := range t.Columns {
			if taken[name] {
				name = sets[i].Name + "." + name
			}
			columns, taken[name] = append(columns, name), true
		}
	}
	if len(tables) == 1 {
		return slices.Clone(tables[0].Rows), columns
	}
	x = lists.Matrix(len(tables[0].Rows), len(columns))
	for r, row := range x {
		for _, t := range tables {
			row = row[copy(row, t.Rows[r]):]
		}
	}
	return x, columns
}
