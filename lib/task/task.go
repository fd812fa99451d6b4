// Package task provides the rows of a study: windows of recordings, each with its class, its physical unit and its
// features.
//
//	t, err := task.New(catalog, task.Spec{Label: "fault", Unit: "bearing", Channels: []string{"DE"}, Window: 2048})
//	t, err = t.Where("end", "DE").With(ctx, feature.Time{}, feature.Spectrum{})
//
// A task never changes. Filtering a task gives a view, which shares its rows and features, and a [Fold] is two
// views. So a row cannot be separated from its unit, and the rows of one task cannot be applied to another.
package task

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/work"
)

// Limits on one task. They are much higher than studies need.
const (
	MaxWindows = 5_000_000
	MaxValues  = 500_000_000 // the number of windows times the number of features
	MaxClasses = 1000
)

// A Spec says how the recordings of a catalog become rows.
type Spec struct {
	Label string // the catalog column that contains the class
	Unit  string // the catalog column that names the physical unit, such as the bearing, or several, as in "fault+size"
	Framing
	Seconds  float64   // instead of Window: the length of a window in seconds
	Overlaps []float64 // more overlaps, whose windows the task also contains; see [Task.AtOverlap]
	Shared   []string  // classes that have only one unit, and may be divided by time
	Targets  []string  // of a multi-label task, whose labels look like "inner+ball"
	// Detect names the healthy class of a study that trains on healthy rows only. After the recordings are read,
	// all other classes become the class [Faulty]. That class may have no recordings.
	Detect  string
	Classes []string // classes that are listed even if no recording has them

	// Confirmed names channels and columns that the audit must accept: for example, a unit column that really names
	// physical units, or a temperature that is a symptom of the fault.
	Confirmed []string
}

// A Row is one window.
type Row struct {
	Number     int // its index among all the rows that were read; views keep it
	Recording  int // index into the Recordings of [Task.Catalog]
	Start, End int // in samples; both are 0 if the whole recording is used
	Class      int // index into [Task.Classes]
	Unit       int // index into [Task.UnitNames]
}

// A Task is a list of rows in catalog and time order. It has one row per recording until [Task.With] has read the
// recordings. It is safe for concurrent use.
//
// A call that filters a task returns no error, so that calls can be chained. After an error, it gives a task with
// no rows, and [Task.Err], [Task.With] and package eval return the error.
type Task struct {
	source   *source
	listing  *listing
	picked   []int // rising indices into listing.rows
	features *features
	err      error
}

// A listing is rows with the names that their classes and units index.
type listing struct {
	rows           []Row
	classes, units []string
	key            func() work.Key
}

// New returns the task of a catalog's recordings. It reads none of them.
func New(c *dataset.Catalog, spec Spec) (_ *Task, err error) {
	switch {
	case spec.Label == "":
		return nil, errors.New("a task needs a label: the catalog column that contains the class")
	case spec.Unit == "":
		return nil, errors.New("a task needs a unit: the catalog column that names the physical unit, such as the bearing")
	}
	c, err = withColumns(c, spec.Label, spec.Unit)
	if err != nil {
		return nil, err
	}
	spec.Label, err = c.Column(spec.Label)
	if err != nil {
		return nil, fmt.Errorf("label: %w", err)
	}
	spec.Unit, err = c.Column(spec.Unit)
	if err != nil {
		return nil, fmt.Errorf("unit: %w", err)
	}
	for _, name := range spec.Confirmed {
		if _, err := c.Column(name); err != nil && !slices.Contains(spec.Channels, name) {
			return nil, fmt.Errorf("confirmed: %q is not a channel, and %w", name, err)
		}
	}
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	rows := make([]Row, len(c.Recordings))
	for i := range rows {
		rows[i] = Row{Number: i, Recording: i}
	}
	t := &Task{source: &source{spec: spec, catalog: c}, features: &features{}}
	return t.relist(rows), nil
}

// withColumns returns the catalog with the label and the unit in each Attr, from which [Blind] can take them.
func withColumns(c *dataset.Catalog, label, unit string) (*dataset.Catalog, error) {
	c, err := c.WithAttr(label, unit).Join(label)
	if err != nil {
		return nil, fmt.Errorf("label: %w", err)
	}
	c, err = c.Join(unit)
	if err != nil {
		return nil, fmt.Errorf("unit: %w", err)
	}
	return c, nil
}

// relist returns a task of these rows, which knows their classes and units only.
func (t *Task) relist(rows []Row) *Task {
	l := &listing{rows: rows}
	listed := &Task{source: t.source, listing: l, picked: lists.Count(len(rows)), features: t.features}
	var classes, units []int
	l.classes, classes = listed.Column(t.source.spec.Label)
	if all := lists.Distinct(slices.Concat(l.classes, t.source.spec.Classes)); len(all) > len(l.classes) {
		classes = lists.Pick(lists.Map(l.classes, func(class string) int { return slices.Index(all, class) }), classes)
		l.classes = all
	}
	l.units, units = listed.Column(t.source.spec.Unit)
	for i := range rows {
		rows[i].Class, rows[i].Unit = classes[i], units[i]
	}
	l.key = sync.OnceValue(func() work.Key { return work.NewKey(lists.Ranges(listed.Numbers())) })
	return listed
}

// Err returns the error that occurred while t was filtered, if any.
func (t *Task) Err() error { return t.err }

// Spec returns the task's spec, with the columns and classes as the catalog spells them.
func (t *Task) Spec() Spec { return t.source.spec }

// Catalog returns the catalog that the rows come from. A view may contain only some of its recordings.
func (t *Task) Catalog() *dataset.Catalog { return t.source.catalog }

// Len returns the number of rows.
func (t *Task) Len() int { return len(t.picked) }

// Row returns row i, from 0 to Len()-1.
func (t *Task) Row(i int) Row { return t.listing.rows[t.picked[i]] }

// Rows yields each row with its index.
func (t *Task) Rows() iter.Seq2[int, Row] {
	return func(yield func(int, Row) bool) {
		for i, at := range t.picked {
			if !yield(i, t.listing.rows[at]) {
				return
			}
		}
	}
}

// FirstRows returns the first row of each recording.
func (t *Task) FirstRows() (first []Row) {
	last := -1
	for _, at := range t.picked {
		if r := &t.listing.rows[at]; r.Recording != last {
			first = append(first, *r)
			last = r.Recording
		}
	}
	return first
}

// Numbers returns each row's Number.
func (t *Task) Numbers() []int {
	return lists.Map(t.picked, func(at int) int { return t.listing.rows[at].Number })
}

// Recording returns the recording that a row is part of.
func (t *Task) Recording(r Row) dataset.Recording { return t.source.catalog.Recordings[r.Recording] }

// Classes returns the sorted names that Row.Class indexes. The training and test sets of a fold have the same list,
// even if one of them has no rows of some class.
func (t *Task) Classes() []string { return t.listing.classes }

// UnitNames returns the sorted names that Row.Unit indexes. The training and test sets of a fold have the same
// list.
func (t *Task) UnitNames() []string { return t.listing.units }

// Units returns the sorted names of the units that have rows in t.
func (t *Task) Units() []string {
	return lists.Distinct(lists.Map(t.FirstRows(), func(r Row) string { return t.listing.units[r.Unit] }))
}

// LoneClasses returns the classes whose rows in t all come from one unit.
func (t *Task) LoneClasses() (lone []string) {
	for _, rows := range lists.GroupBy(t.FirstRows(), func(r Row) int { return r.Class }) {
		if !slices.ContainsFunc(rows, func(r Row) bool { return r.Unit != rows[0].Unit }) {
			lone = append(lone, t.listing.classes[rows[0].Class])
		}
	}
	return lists.Distinct(lone)
}

// Values returns each row's cell in a column of the catalog.
func (t *Task) Values(column string) ([]string, error) {
	column, err := t.source.catalog.Column(column)
	if err != nil || t.err != nil {
		return nil, errors.Join(t.err, err)
	}
	return lists.Pick(t.Column(column)), nil
}

// Column returns the sorted values that the rows have in a column, which must be
// spelled as in the catalog, and each row's index among them.
func (t *Task) Column(name string) (values []string, index []int) {
	first := t.FirstRows()
	cells := lists.Map(first, func(r Row) string { return t.Recording(r).Cell(name) })
	values, index = lists.Distinct(cells), make([]int, t.Len())
	next, place := 0, 0
	for i, r := range t.Rows() {
		if next < len(first) && r.Recording == first[next].Recording {
			place, _ = slices.BinarySearch(values, cells[next])
			next++
		}
		index[i] = place
	}
	return values, index
}

// Key identifies the rows of t with their samples, classes, units and features.
func (t *Task) Key() work.Key {
	spec := t.source.spec
	return work.NewKey(t.source.key, spec.Shared, spec.Targets, spec.Classes, t.listing.key(), lists.Ranges(t.picked), t.features.key)
}

// String summarises the task in one line.
func (t *Task) String() string {
	if t.err != nil {
		return "no rows: " + t.err.Error()
	}
	text := fmt.Sprintf("%d recordings of %d units", len(t.FirstRows()), len(t.Units()))
	if t.IsRead() {
		text = fmt.Sprintf("%d rows with %d features, from %s", t.Len(), len(t.Columns()), text)
	}
	if t.source.catalog.Simulated {
		text += " (simulated)"
	}
	classes, _ := t.Column(t.source.spec.Label)
	return text + "; classes: " + lists.Text(classes)
}
