package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
	"github.com/faultlab-go/faultlab/lib/model"
)

// The levels of a finding.
const (
	Leak     = "leak"     // training and test rows have something in common
	Confound = "confound" // something other than the fault could tell the classes apart
	Warning  = "warning"  // worth a look, and no failure of the audit
)

// A Finding is one result of an audit.
type Finding struct {
	Split  string `json:"split"` // empty where it is about the data as a whole
	Check  string `json:"check"`
	Level  string `json:"level"`
	Detail string `json:"detail"`
	Fix    string `json:"fix"`
}

// Leaks reports the units, recordings and samples that lie on both sides of a fold.
func (s *Set) Leaks(folds []Fold) []Finding {
	units := s.onBothSides(folds, func(r Row) int { return r.Unit })
	if len(units) == 0 {
		return nil
	}
	fix := fmt.Sprintf("set hold_out = %q for a score on new units", s.Unit)
	if !slices.ContainsFunc(s.Rows, func(r Row) bool {
		_, both := slices.BinarySearch(units, r.Unit)
		return both && !slices.Contains(s.Shared, s.Classes[r.Class])
	}) {
		fix = "record a second unit of each shared class, or leave the class out with `where`"
	}
	found := []Finding{{Check: "units", Level: Leak, Fix: fix,
		Detail: fmt.Sprintf("%d of %d units are on both sides: %s", len(units), len(s.Units), lists.Text(lists.Pick(s.Units, units)))}}
	recordings := s.onBothSides(folds, func(r Row) int { return r.Recording })
	if len(recordings) == 0 {
		return found
	}
	found = append(found, Finding{Check: "recordings", Level: Leak, Fix: fix,
		Detail: fmt.Sprintf("%d recordings are on both sides: %s", len(recordings), s.IDs(recordings))})
	overlapping, tested := 0, 0
	for _, f := range folds {
		overlapping += len(filter(f.Test, func(i int) bool { return s.overlaps(i, f.Train) }))
		tested += len(f.Test)
	}
	if overlapping > 0 {
		found = append(found, Finding{Check: "overlap", Level: Leak, Fix: "set overlap = 0, and " + fix,
			Detail: fmt.Sprintf("%d of %d test windows share samples with a training window", overlapping, tested)})
	}
	return found
}

// IDs lists recordings for a message.
func (s *Set) IDs(recordings []int) string {
	ids := make([]string, len(recordings))
	for n, r := range recordings {
		ids[n] = s.Recordings[r].ID
	}
	return lists.Text(ids)
}

// Straddling returns the groups of copies that some fold has on both sides,
// as different recordings.
func (s *Set) Straddling(folds []Fold, copies [][]int) [][]int {
	if len(copies) == 0 {
		return nil
	}
	across := make([]bool, len(copies))
	for _, f := range folds {
		recording := func(r Row) int { return r.Recording }
		trained, tested := s.keys(f.Train, recording), s.keys(f.Test, recording)
		for g, group := range copies {
			a, b := filter(group, func(r int) bool { return trained[r] }), filter(group, func(r int) bool { return tested[r] })
			across[g] = across[g] || len(a) > 0 && len(b) > 0 && len(merge(a, b)) > 1
		}
	}
	var found [][]int
	for g, group := range copies {
		if across[g] {
			found = append(found, group)
		}
	}
	return found
}

// LoneClasses reports the classes that have one unit.
func (s *Set) LoneClasses() []Finding {
	var lone []string
	for class, name := range s.Classes {
		if units := s.unitsOf(class); len(units) == 1 {
			lone = append(lone, fmt.Sprintf("%s (%s)", name, units[0]))
		}
	}
	if len(lone) == 0 {
		return nil
	}
	return []Finding{{Check: "one-unit", Level: Confound,
		Detail: "a class with one unit cannot be told from that unit: " + lists.Text(lone),
		Fix:    "record a second unit of each such class, or leave the class out with `where`"}}
}

// Nearness measures how much nearer a fold's test rows lie to training than they
// would with their own unit held out: the median, over test rows, of the distance to the
// nearest row of another unit divided by that to the nearest row of any. It reads
// standardised features, and an even sample of a large table. Row r has x[r.Number].
func (s *Set) Nearness(fold Fold, x [][]float64) []Finding {
	const mostTest, mostTrain, mostColumns = 200, 20_000, 64
	columns := make([]int, len(x[0]))
	for j := range columns {
		columns[j] = j
	}
	columns = thin(columns, mostColumns)
	read := func(rows []int) (table [][]float64) {
		for _, i := range rows {
			table = append(table, lists.Pick(x[s.Rows[i].Number], columns))
		}
		return table
	}
	train, test := thin(fold.Train, mostTrain), thin(fold.Test, mostTest)
	known := read(train)
	scaler := model.FitScaler(known)
	panels, squares := vec.Panels(scaler.Apply(known)), make([]vec.Block, 1)
	var ratios []float64
	for n, row := range scaler.Apply(read(test)) {
		nearest, other := math.Inf(1), math.Inf(1)
		for k, i := range train {
			if k%vec.Width == 0 {
				panels[k/vec.Width].Distances(squares, row)
			}
			if d := squares[0][k%vec.Width]; d < other {
				if nearest = min(nearest, d); s.Rows[i].Unit != s.Rows[test[n]].Unit {
					other = d
				}
			}
		}
		if ratio := math.Sqrt(other / nearest); !math.IsNaN(ratio - ratio) {
			ratios = append(ratios, ratio)
		}
	}
	if len(ratios) == 0 {
		return nil
	}
	slices.Sort(ratios)
	median := ratios[len(ratios)/2]
	f := Finding{Check: "nearness", Level: Leak, Fix: "report the score on held-out units, and not this one",
		Detail: fmt.Sprintf("test windows lie %.1f times nearer to training than with their own unit held out", median)}
	if median < 1.05 {
		f.Level, f.Detail = Warning, "most test windows lie no nearer to training than with their own unit held out, but a model may still know the unit"
	}
	return []Finding{f}
}

// thin returns at most so many of the items, evenly spaced.
func thin(items []int, most int) []int {
	kept := make([]int, min(most, len(items)))
	for n := range kept {
		kept[n] = items[n*len(items)/len(kept)]
	}
	return kept
}
