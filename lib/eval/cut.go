package eval

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A cutter makes one round of folds.
type cutter struct {
	Split
	set   *Set
	rng   *rand.Rand
	inner bool // then the rule gives way where the rows are too few for it
}

func (c cutter) cut(rows []int) (folds []Fold, err error) {
	switch {
	case c.HoldOut == Stretch:
		folds, err = c.stretches(rows, cmp.Or(c.Folds, defaultFolds))
	case c.TrainCount != nil:
		folds, err = c.byCounts(rows)
	case c.HoldOut == Window && c.TestShare > 0:
		folds = c.byShare(rows, c.set.All())
	case c.HoldOut == Window:
		folds, err = c.dealt(rows, c.set.All(), cmp.Or(c.Folds, defaultFolds))
	default:
		folds, err = c.byColumn(rows)
	}
	if err != nil || c.AlsoHoldOut == nil {
		return folds, err
	}
	return c.keepApart(rows, folds)
}

// byColumn holds out values of a column, and cuts the shared classes by time.
func (c cutter) byColumn(all []int) (folds []Fold, err error) {
	isShared := func(i int) bool { return slices.Contains(c.set.Shared, c.set.Classes[c.set.Rows[i].Class]) }
	shared, rows := filter(all, isShared), filter(all, func(i int) bool { return !isShared(i) })
	values, group := c.set.Column(c.HoldOut)
	if i := slices.IndexFunc(rows, func(i int) bool { return values[group[i]] == "" }); i >= 0 {
		return nil, fmt.Errorf("column %s is empty for %s", c.HoldOut, c.set.Recordings[c.set.Rows[rows[i]].Recording].ID)
	}
	present := distinct(lists.Pick(group, rows))
	if len(present) < 2 {
		return nil, fmt.Errorf("column %s has only the value %q, so none can be held out", c.HoldOut, lists.Text(lists.Pick(values, present)))
	}
	switch {
	case c.TestShare > 0:
		folds = c.byShare(rows, group)
	case c.Folds > 0:
		folds, err = c.dealt(rows, group, c.Folds)
	default:
		var ways [][]int
		if ways, err = c.ways(rows, values, group, present); err != nil {
			return nil, err
		}
		for _, way := range ways {
			f := divide(rows, func(i int) bool { return slices.Contains(way, group[i]) })
			f.HeldOut = strings.Join(lists.Pick(values, way), " ")
			folds = append(folds, f)
		}
	}
	if err != nil || len(shared) == 0 {
		return folds, err
	}
	parts := len(folds)
	if c.TestShare > 0 || len(c.OnePer) > 0 || len(c.Test) > 0 { // the folds are no partition
		parts = max(2, int(math.Round(float64(len(rows))/float64(max(1, len(folds[0].Test))))))
	}
	stretches, err := c.stretches(shared, parts)
	if err != nil {
		return nil, err
	}
	first := 0
	if len(folds) < parts {
		first = c.rng.IntN(parts)
	}
	for i := range folds {
		s := stretches[(first+i)%parts]
		folds[i].Train, folds[i].Test = merge(folds[i].Train, s.Train), merge(folds[i].Test, s.Test)
	}
	return folds, nil
}

// ways returns the groups that each fold holds out.
func (c cutter) ways(rows []int, values []string, group, present []int) ([][]int, error) {
	if len(c.OnePer) > 0 {
		return c.onePer(rows, values, group)
	}
	var ways [][]int
	for _, g := range present {
		if len(c.Test) == 0 || slices.Contains(c.Test, values[g]) {
			ways = append(ways, []int{g})
		}
	}
	if len(ways) < len(c.Test) {
		return nil, fmt.Errorf("test lists %s, but column %s holds %s", lists.Text(c.Test), c.HoldOut, lists.Text(lists.Pick(values, present)))
	}
	return ways, checkSize(len(ways), len(rows))
}

// onePer returns the ways to hold out one group of each stratum: all, or c.Draws of them.
func (c cutter) onePer(rows []int, values []string, group []int) ([][]int, error) {
	var strata [][]int
	count, placed := 1, map[int]bool{}
	for _, members := range lists.GroupBy(rows, func(i int) (key string) {
		for _, column := range c.OnePer {
			key += c.set.Recordings[c.set.Rows[i].Recording].Attr[column] + "\x00"
		}
		return key
	}) {
		groups := distinct(lists.Pick(group, members))
		for _, g := range groups {
			if placed[g] {
				return nil, fmt.Errorf("one_per: %s %s has more than one value of %s", c.HoldOut, values[g], lists.Text(c.OnePer))
			}
			placed[g] = true
		}
		strata, count = append(strata, groups), min(count*len(groups), 2*MaxFolds)
	}
	drawn := c.Draws > 0 && c.Draws < count
	if drawn {
		count = c.Draws
	}
	if err := checkSize(count, len(rows)); err != nil {
		return nil, err
	}
	var ways [][]int
	for seen := map[string]bool{}; len(ways) < count; {
		way, rest := make([]int, len(strata)), len(ways)
		for s, groups := range slices.Backward(strata) {
			if drawn {
				rest = c.rng.IntN(len(groups))
			}
			way[s], rest = groups[rest%len(groups)], rest/len(groups)
		}
		if key := fmt.Sprint(way); !seen[key] {
			ways, seen[key] = append(ways, way), true
		}
	}
	return ways, nil
}

// dealt makes k grouped, stratified folds.
func (c cutter) dealt(rows, group []int, k int) ([]Fold, error) {
	groups, classes := lists.Pick(group, rows), make([]int, len(rows))
	if n := len(distinct(groups)); n < k {
		if !c.inner || n < 2 {
			return nil, fmt.Errorf("%d folds need as many values of %s, and there are %d", k, c.HoldOut, n)
		}
		k = n
	}
	if err := checkSize(k, len(rows)); err != nil {
		return nil, err
	}
	for n, i := range rows {
		classes[n] = c.set.Rows[i].Class
	}
	place := make([]int, len(c.set.Rows))
	for n, f := range lists.Deal(classes, groups, k, c.rng) {
		place[rows[n]] = f
	}
	folds := make([]Fold, k)
	for f := range folds {
		folds[f] = divide(rows, func(i int) bool { return place[i] == f })
	}
	return folds, nil
}

// stretches cuts each recording into k contiguous stretches or, where recordings
// have fewer than k windows, each unit's recordings of one class in catalog order.
// Training windows that overlap a test window are left out.
func (c cutter) stretches(rows []int, k int) ([]Fold, error) {
	if err := checkSize(k, len(rows)); err != nil {
		return nil, err
	}
	series := lists.GroupBy(rows, func(i int) int { return c.set.Rows[i].Recording })
	if !slices.ContainsFunc(series, func(s []int) bool { return len(s) >= k }) {
		series = lists.GroupBy(rows, func(i int) [2]int { return [2]int{c.set.Rows[i].Unit, c.set.Rows[i].Class} })
	}
	place := make([]int, len(c.set.Rows))
	for _, s := range series {
		for n, i := range s {
			place[i] = n * k / len(s)
		}
	}
	folds := make([]Fold, k)
	for f := range folds {
		fold := divide(rows, func(i int) bool { return place[i] == f })
		fold.Train = filter(fold.Train, func(i int) bool { return !c.set.overlaps(i, fold.Test) })
		folds[f] = fold
	}
	return folds, nil
}

// overlaps reports whether row i shares samples with any of the sorted rows others.
func (s *Set) overlaps(i int, others []int) bool {
	at, _ := slices.BinarySearch(others, i)
	a := s.Rows[i]
	return slices.ContainsFunc(others[max(at-1, 0):min(at+1, len(others))], func(j int) bool {
		b := s.Rows[j]
		return a.Recording == b.Recording && a.Start < b.End && b.Start < a.End
	})
}

// keepApart runs each fold once for each value of the second column.
func (c cutter) keepApart(rows []int, folds []Fold) ([]Fold, error) {
	values, side := c.set.Column(c.AlsoHoldOut.Column)
	bound := make([]bool, len(c.set.Rows))
	for _, i := range rows {
		bound[i] = c.AlsoHoldOut.Recordings[c.set.Recordings[c.set.Rows[i].Recording].ID]
	}
	sides := distinct(lists.Pick(side, filter(rows, func(i int) bool { return bound[i] })))
	if len(sides) < 2 {
		if c.inner {
			return folds, nil
		}
		return nil, fmt.Errorf("also_hold_out: the matching rows need two or more values of %s", c.AlsoHoldOut.Column)
	}
	if err := checkSize(len(folds)*len(sides), len(rows)); err != nil {
		return nil, err
	}
	var both []Fold
	for _, f := range folds {
		for _, s := range sides {
			both = append(both, Fold{
				HeldOut: strings.TrimSpace(f.HeldOut + " " + c.AlsoHoldOut.Column + "=" + values[s]),
				Train:   filter(f.Train, func(i int) bool { return !bound[i] || side[i] != s }),
				Test:    filter(f.Test, func(i int) bool { return !bound[i] || side[i] == s }),
			})
		}
	}
	return both, nil
}

// divide takes no more memory than the rows need, since a study keeps all its folds.
func divide(rows []int, tested func(row int) bool) Fold {
	test := filter(rows, tested)
	train, next := slices.Grow([]int(nil), len(rows)-len(test)), 0
	for _, i := range rows {
		if next < len(test) && test[next] == i {
			next++
		} else {
			train = append(train, i)
		}
	}
	return Fold{Train: train, Test: test}
}

func merge(a, b []int) []int { return distinct(slices.Concat(a, b)) }

// distinct returns the values of s, sorted, once each.
func distinct(s []int) []int {
	s = slices.Compact(slices.Clone(s))
	slices.Sort(s)
	return slices.Compact(s)
}
