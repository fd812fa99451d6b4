package task

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/work"
)

// A Table contains the features of some windows.
type Table struct {
	Columns []string
	Rows    [][]float64
}

// Encode writes a few rows at a time, as a [work.Streamer].
func (t *Table) Encode(e *gob.Encoder) error {
	err := cmp.Or(e.Encode(t.Columns), e.Encode(len(t.Rows)))
	for rows := range slices.Chunk(t.Rows, 1+1<<14/len(t.Columns)) {
		err = cmp.Or(err, e.Encode(rows))
	}
	return err
}

// Decode reads what Encode wrote.
func (t *Table) Decode(d *gob.Decoder) error {
	var n int
	err := cmp.Or(d.Decode(&t.Columns), d.Decode(&n))
	t.Rows = make([][]float64, 0, n)
	for err == nil && len(t.Rows) < n {
		var rows [][]float64
		err = d.Decode(&rows)
		t.Rows = append(t.Rows, rows...)
	}
	return err
}

// contentKey stands for the very values of the table.
func (t *Table) contentKey() work.Key {
	hash := sha256.New()
	for _, row := range t.Rows {
		_ = binary.Write(hash, binary.LittleEndian, row) // a hash takes all
	}
	return work.NewKey(t.Columns, fmt.Sprintf("%x", hash.Sum(nil)))
}

// Windows are some windows of one prepared recording.
type Windows struct {
	Framing Framing
	Signals []dataset.Signal
	Attr    map[string]string // see [Blind]
	Numbers dataset.Numbers
	Starts  []int
	ID      string // of the recording, which seeds any noise
}

// Features returns the sets' features of the windows, side by side. It calls check with
// the width of each set before the bulk of the work, and stops at an error.
func (w Windows) Features(sets []feature.Set, check func(width int) error) (Table, error) {
	var tables []*Table
	for _, set := range sets {
		t, err := w.extract(set, true, check)
		if err != nil {
			return Table{}, err
		}
		tables = append(tables, &t)
	}
	names := lists.Map(sets, func(s feature.Set) string { return s.Name })
	return Table{joinColumns(names, tables), joinRows(tables)}, nil
}

// extract returns one set's features. It names the columns if asked to.
func (w Windows) extract(set feature.Set, named bool, check func(width int) error) (t Table, err error) {
	signals, err := set.Pick(w.Signals)
	if err == nil {
		signals, err = set.Steps.Recording(signals, w.ID)
	}
	if err != nil {
		return t, fmt.Errorf("feature set %s: %w", set.Name, err)
	}
	window := feature.Window{Attr: w.Attr, Numbers: w.Numbers}
	if _, readsNumbers := set.Extractor.(feature.Columns); !readsNumbers {
		window = feature.Window{Attr: w.Numbers.AddTo(w.Attr)}
	}
	width, values := 0, []float64(nil)
	for n, start := range w.Starts {
		window.Channels = set.Steps.Window(w.Framing.cut(signals, start))
		values, err = set.Extractor.Extract(values, window)
		if err == nil && n == 0 {
			width = len(values)
			if err := check(width); err != nil {
				return t, err
			}
			values = slices.Grow(values, width*(len(w.Starts)-1))
			if named {
				t.Columns = set.Extractor.Names(window)
			}
		}
		if err == nil {
			row := values[min(n*width, len(values)):]
			err = checkRow(row, len(row) == width && (!named || len(t.Columns) == width), set.Extractor, window)
		}
		if err != nil {
			if w.Framing.Window > 0 {
				err = fmt.Errorf("window at sample %d: %w", start, err)
			}
			return t, fmt.Errorf("feature set %s: %w", set.Name, err)
		}
	}
	t.Rows = slices.AppendSeq(make([][]float64, 0, len(w.Starts)), slices.Chunk(values, width))
	return t, nil
}

func checkRow(row []float64, rightWidth bool, e feature.Extractor, w feature.Window) error {
	switch {
	case len(row) == 0:
		return errors.New("it gives no features; check that [data] lists channels")
	case !rightWidth:
		return fmt.Errorf("it gave %d features, but %d names", len(row), len(e.Names(w)))
	}
	for j, v := range row {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			if names := e.Names(w); j < len(names) {
				return fmt.Errorf("feature %s is %v", names[j], v)
			}
			return fmt.Errorf("feature %d is %v", j+1, v)
		}
	}
	return nil
}

// joinColumns names the columns of tables side by side. A column whose name an
// earlier set has taken gets its own set's name before it.
func joinColumns(sets []string, tables []*Table) (columns []string) {
	taken := map[string]bool{}
	for i, t := range tables {
		for _, name := range t.Columns {
			if taken[name] {
				name = sets[i] + "." + name
			}
			columns = append(columns, name)
			taken[name] = true
		}
	}
	return columns
}

func joinRows(tables []*Table) [][]float64 {
	if len(tables) == 1 {
		return tables[0].Rows
	}
	width := 0
	for _, t := range tables {
		width += len(t.Columns)
	}
	x := lists.Matrix(len(tables[0].Rows), width)
	for r, row := range x {
		for _, t := range tables {
			row = row[copy(row, t.Rows[r]):]
		}
	}
	return x
}

// attrPool spares a feature table, whose rows are recordings, a new map for each.
var attrPool = sync.Pool{New: func() any { return map[string]string{} }}

// Blind returns what a feature set may know of a recording: a copy of its attributes
// without its label and unit. The copy is valid until release is called.
func Blind(attr map[string]string, label, unit string) (rest map[string]string, release func()) {
	rest = attrPool.Get().(map[string]string)
	maps.Copy(rest, attr)
	delete(rest, label)
	delete(rest, unit)
	return rest, func() {
		clear(rest)
		attrPool.Put(rest)
	}
}
