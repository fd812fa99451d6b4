package eval

import (
	"maps"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
)

// A Row is one window.
type Row struct {
	Number     int // its place among all the study's rows, which Subset keeps
	Recording  int // index into the set's Recordings
	Start, End int // in samples; both 0 where the recording is taken whole
	Class      int // index into the set's Classes
	Unit       int // index into the set's Units
}

// A Set says where each row comes from and what it is. It holds no features.
type Set struct {
	Rows           []Row // in catalog and time order
	Recordings     []dataset.Recording
	Classes, Units []string // sorted
	Label, Unit    string   // the columns that hold them
	Shared         []string // one-unit classes that may be cut by time
	Targets        []string // of a multi-label task
}

// WithRows returns a copy of s that holds rows, and takes their classes and units from
// the columns s.Label and s.Unit.
func (s Set) WithRows(rows []Row) *Set {
	s.Rows = slices.Clone(rows)
	var classes, units []int
	s.Classes, classes = s.Column(s.Label)
	s.Units, units = s.Column(s.Unit)
	for i := range s.Rows {
		s.Rows[i].Class, s.Rows[i].Unit = classes[i], units[i]
	}
	return &s
}

// Subset returns the set of the rows that keep accepts, with their classes and units only.
func (s *Set) Subset(keep func(Row) bool) *Set {
	return s.WithRows(slices.DeleteFunc(slices.Clone(s.Rows), func(r Row) bool { return !keep(r) }))
}

// Column returns the sorted values that a catalog column takes, and each row's index among them.
func (s *Set) Column(name string) (values []string, index []int) {
	place, index := map[string]int{}, make([]int, len(s.Rows)) // at first, in order of appearance
	for i, r := range s.Rows {
		if i > 0 && r.Recording == s.Rows[i-1].Recording {
			index[i] = index[i-1]
			continue
		}
		value, known := s.Recordings[r.Recording].Attr[name], false
		if index[i], known = place[value]; !known {
			index[i], place[value] = len(place), len(place)
		}
	}
	values = slices.Sorted(maps.Keys(place))
	rank := make([]int, len(values))
	for i, v := range values {
		rank[place[v]] = i
	}
	for i, at := range index {
		index[i] = rank[at]
	}
	return values, index
}

// Data pairs the set with features. Row r has the features x[r.Number].
func (s *Set) Data(x [][]float64, columns []string) model.Data {
	n := len(s.Rows)
	d := model.Data{X: make([][]float64, n), Y: make([]int, n), Units: make([]int, n), Classes: s.Classes, Columns: columns}
	for i, r := range s.Rows {
		d.X[i], d.Y[i], d.Units[i] = x[r.Number], r.Class, r.Unit
	}
	return d
}

// All returns the index of every row.
func (s *Set) All() []int {
	rows := make([]int, len(s.Rows))
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// Leaky reports whether any fold has a unit on both sides.
func (s *Set) Leaky(folds []Fold) bool {
	return len(s.onBothSides(folds, func(r Row) int { return r.Unit })) > 0
}

// onBothSides returns the sorted keys that a training and a test row of one fold share.
func (s *Set) onBothSides(folds []Fold, key func(Row) int) []int {
	both := map[int]bool{}
	for _, f := range folds {
		trained := s.keys(f.Train, key)
		for k := range s.keys(f.Test, key) {
			if trained[k] {
				both[k] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(both))
}

// keys returns the values on rows of a key, which must be the same throughout a recording.
func (s *Set) keys(rows []int, key func(Row) int) map[int]bool {
	seen := map[int]bool{}
	last := -1
	for _, i := range rows {
		if r := &s.Rows[i]; r.Recording != last {
			seen[key(*r)], last = true, r.Recording
		}
	}
	return seen
}

// missingClass returns a class that none of rows has, or -1.
func (s *Set) missingClass(rows []int) int {
	seen := make([]bool, len(s.Classes))
	for _, i := range rows {
		seen[s.Rows[i].Class] = true
	}
	return slices.Index(seen, false)
}

// unitsOf returns the names of the units that have rows of a class.
func (s *Set) unitsOf(class int) []string {
	units := s.keys(filter(s.All(), func(i int) bool { return s.Rows[i].Class == class }), func(r Row) int { return r.Unit })
	return lists.Pick(s.Units, slices.Sorted(maps.Keys(units)))
}

func filter(rows []int, keep func(row int) bool) []int {
	var kept []int
	for _, i := range rows {
		if keep(i) {
			kept = append(kept, i)
		}
	}
	return kept
}
