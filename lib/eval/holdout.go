package eval

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// HoldOut holds out values of a column, so that no value is in both training and test. Its zero value holds out the
// units, in stratified folds, which gives the honest score. Any other column gets one fold per value. Set at most
// one of Folds, LeaveOneOut, Test or Train, TestShare and OnePer.
type HoldOut struct {
	Column      string   // default: the task's unit
	Folds       int      // the number of grouped, stratified folds
	LeaveOneOut bool     // one fold per value, also for the unit
	Test        []string // test only these values, one per fold, and train on all the others
	Train       []string // train only on these values, and test each of the others (or of Test) in one fold
	TestShare   float64  // one stratified draw, which tests this fraction of the values
	OnePer      []string // holds out one value per combination of these columns, in every possible way
	Draws       int      // with OnePer: use only this many of those folds, drawn at random
	InnerFolds  int

	inner bool // then Folds gives way where the values are fewer
}

// Name returns "by-" and the column.
func (h HoldOut) Name() string { return "by-" + cmp.Or(h.Column, "unit") }

// Inner holds out the same column.
func (h HoldOut) Inner() Splitter {
	inner := HoldOut{Column: h.Column, OnePer: h.OnePer, inner: true}
	switch {
	case h.LeaveOneOut && h.InnerFolds == 0:
		inner.LeaveOneOut = true
	case len(h.Train) == 1: // the training rows have no second value to hold out
		inner.Column, inner.Folds = "", h.InnerFolds
	case len(h.OnePer) > 0 && h.Draws == 0:
		inner.Draws = h.InnerFolds
	case len(h.OnePer) > 0:
		inner.Draws = cmp.Or(h.InnerFolds, defaultFolds)
	case h.TestShare > 0:
		inner.Folds = cmp.Or(h.InnerFolds, defaultFolds)
	default:
		inner.Folds = cmp.Or(h.InnerFolds, h.Folds)
	}
	return inner
}

// rules returns the number of rules that are set.
func (h HoldOut) rules() int {
	rules := []bool{h.Folds != 0, h.LeaveOneOut, len(h.Test)+len(h.Train) > 0, h.TestShare != 0, len(h.OnePer) > 0}
	return len(lists.Filter(rules, func(set bool) bool { return set }))
}

// byDefault reports whether a splitter holds out the unit and names no rule.
func byDefault(s Splitter, t *task.Task) bool {
	if apart, ok := s.(Apart); ok {
		s = asSplit(apart.Splitter).Splitter
	}
	h, ok := s.(HoldOut)
	if !ok || h.rules() > 0 {
		return false
	}
	column, _ := h.column(t) // a wrong column is not the unit
	return column == t.Spec().Unit
}

func (h HoldOut) check() error {
	switch {
	case h.rules() > 1:
		return errors.New("use only one of folds, leave_one_out, test (or train), test_share and one_per")
	case h.Draws < 0 || h.Draws > MaxFolds:
		return fmt.Errorf("draws must be from 1 to %d", MaxFolds)
	case h.Draws > 0 && len(h.OnePer) == 0:
		return errors.New("draws needs one_per")
	}
	return checkFolds(h.Folds, h.InnerFolds, h.TestShare)
}

func (h HoldOut) column(t *task.Task) (string, error) {
	return t.Catalog().Column(cmp.Or(h.Column, t.Spec().Unit))
}

// checkNames refuses columns with values that may mean one thing. Inner folds need no second check.
func checkNames(t *task.Task, inner bool, columns ...string) error {
	for i := 0; i < len(columns) && !inner; i++ {
		if _, err := t.Catalog().NameColumn(columns[i]); err != nil {
			return err
		}
	}
	return nil
}

// Cut holds out values of the column, and divides the task's shared classes by time. If all classes are shared, the
// units can only be divided by time; any other column is held out as usual.
func (h HoldOut) Cut(t *task.Task, rng *rand.Rand) (folds []task.Fold, err error) {
	h.Column, err = h.column(t)
	if err = cmp.Or(h.check(), err); err != nil {
		return nil, err
	}
	if err := checkNames(t, h.inner, append([]string{h.Column}, h.OnePer...)...); err != nil {
		return nil, err
	}
	isShared := lists.Map(t.Classes(), func(class string) bool { return slices.Contains(t.Spec().Shared, class) })
	sides := t.Divide(func(i int) bool { return isShared[t.Row(i).Class] })
	grouped, shared := sides.Train, sides.Test
	switch {
	case grouped.Len() == 0 && h.Column == t.Spec().Unit:
		return Stretch{Folds: h.Folds}.Cut(t, nil)
	case grouped.Len() == 0:
		return h.cutGroups(t, rng)
	}
	folds, err = h.cutGroups(grouped, rng)
	if err != nil || shared.Len() == 0 {
		return folds, err
	}
	parts := len(folds)
	if h.TestShare > 0 || len(h.OnePer) > 0 || len(h.Test)+len(h.Train) > 0 { // the folds are no partition
		parts = max(2, int(math.Round(float64(grouped.Len())/float64(max(1, folds[0].Test.Len())))))
	}
	stretches, err := Stretch{Folds: parts}.Cut(shared, nil)
	if err != nil {
		return nil, err
	}
	first := 0
	if len(folds) < parts {
		first = rng.IntN(parts)
	}
	for i, f := range folds {
		s := stretches[(first+i)%parts]
		folds[i].Train, folds[i].Test = t.View(f.Train, s.Train), t.View(f.Test, s.Test)
	}
	return folds, nil
}

func (h HoldOut) cutGroups(t *task.Task, rng *rand.Rand) (folds []task.Fold, err error) {
	values, group := t.Column(h.Column)
	switch {
	case len(values) > 0 && values[0] == "":
		return nil, fmt.Errorf("column %s is empty for %s", h.Column, t.Recording(t.Row(slices.Index(group, 0))).ID)
	case len(values) < 2:
		return nil, fmt.Errorf("column %s has only the value %q, so none can be held out; for a leaky score on "+
			"periods of time, set hold_out = \"stretch\" in this split", h.Column, lists.Text(values))
	case h.TestShare > 0:
		return byShare(t, group, h.TestShare, rng), nil
	case h.Folds > len(values) && !h.inner:
		return nil, fmt.Errorf("%d folds need at least that many values of %s, but there are only %d",
			h.Folds, h.Column, len(values))
	case h.Folds > 0:
		return deal(t, group, min(h.Folds, len(values)), rng)
	case byDefault(h, t):
		return dealUnits(t, h.inner, rng)
	}
	trained, err := h.present(t, values, "train", h.Train)
	if err != nil {
		return nil, err
	}
	var ways [][]int
	if len(h.OnePer) > 0 {
		ways, err = h.onePer(t, values, group, rng)
	} else {
		ways, err = h.eachValue(t, values, trained)
	}
	train := t.Divide(func(i int) bool { return slices.Contains(trained, group[i]) }).Test
	for _, way := range ways {
		f := t.Divide(func(i int) bool { return slices.Contains(way, group[i]) })
		f.HeldOut = strings.Join(lists.Pick(values, way), " ")
		if len(trained) > 0 {
			f.Train = train
		}
		folds = append(folds, f)
	}
	return folds, err
}

// present returns the places among values of those that a key lists.
func (h HoldOut) present(t *task.Task, values []string, key string, listed []string) ([]int, error) {
	listed, err := t.Spell(h.Column, listed...)
	if err != nil {
		return nil, err
	}
	places := lists.Filter(lists.Count(len(values)), func(g int) bool { return slices.Contains(listed, values[g]) })
	if len(places) < len(listed) {
		return nil, fmt.Errorf("%s lists %s, but column %s contains %s",
			key, lists.Text(listed), h.Column, lists.Text(values))
	}
	return places, nil
}

// eachValue returns each tested value as a way of its own.
func (h HoldOut) eachValue(t *task.Task, values []string, trained []int) (ways [][]int, err error) {
	tested, err := h.present(t, values, "test", h.Test)
	if err != nil {
		return nil, err
	}
	for g, value := range values {
		switch isTested, isTrained := slices.Contains(tested, g), slices.Contains(trained, g); {
		case isTested && isTrained:
			return nil, fmt.Errorf("%s %s is in both train and test", h.Column, value)
		case isTested || len(tested) == 0 && !isTrained:
			ways = append(ways, []int{g})
		}
	}
	if len(ways) == 0 {
		return nil, fmt.Errorf("train lists every value of %s, so none is left to test", h.Column)
	}
	if err := checkSize(len(ways), t.Len()); err != nil {
		return nil, err
	}
	return ways, nil
}

// onePer returns the ways to hold out one group of each stratum: all, or h.Draws of them.
func (h HoldOut) onePer(t *task.Task, values []string, group []int, rng *rand.Rand) ([][]int, error) {
	stratum := make([]string, t.Len())
	for _, column := range h.OnePer {
		cells, err := t.Values(column)
		if err != nil {
			return nil, err
		}
		for i, cell := range cells {
			stratum[i] += cell + "\x00"
		}
	}
	var strata [][]int
	count, placed := 1, map[int]bool{}
	for _, members := range lists.Gather(t.Len(), func(i int) string { return stratum[i] }) {
		groups := lists.Distinct(lists.Pick(group, members))
		for _, g := range groups {
			if placed[g] {
				return nil, fmt.Errorf("one_per: %s %s has more than one value of %s", h.Column, values[g], lists.Text(h.OnePer))
			}
			placed[g] = true
		}
		strata = append(strata, groups)
		count = min(count*len(groups), 2*MaxFolds)
	}
	drawn := h.Draws > 0 && h.Draws < count
	if drawn {
		count = h.Draws
	}
	if err := checkSize(count, t.Len()); err != nil {
		return nil, err
	}
	var ways [][]int
	for seen := map[string]bool{}; len(ways) < count; {
		way, rest := make([]int, len(strata)), len(ways)
		for s, groups := range slices.Backward(strata) {
			if drawn {
				rest = rng.IntN(len(groups))
			}
			way[s] = groups[rest%len(groups)]
			rest /= len(groups)
		}
		if key := fmt.Sprint(way); !seen[key] {
			ways = append(ways, way)
			seen[key] = true
		}
	}
	return ways, nil
}

// Apart keeps some rows apart by a second column too: it runs each fold of its
// splitter once for each value that those rows have.
type Apart struct {
	Splitter Splitter
	Column   string
	Where    task.Conditions // the rows to keep apart; default: all

	inner bool // then it gives way where the rows have one value
}

// Name returns the name of its splitter.
func (a Apart) Name() string { return asSplit(a.Splitter).Name }

// Inner keeps the same rows apart.
func (a Apart) Inner() Splitter {
	a.Splitter, a.inner = innerOf(asSplit(a.Splitter).Splitter), true
	return a
}

// Cut divides the rows by the splitter, and then by the column.
func (a Apart) Cut(t *task.Task, rng *rand.Rand) ([]task.Fold, error) {
	folds, err := cutViews(asSplit(a.Splitter), t, rng)
	if err != nil {
		return nil, err
	}
	column, err := t.Catalog().Column(a.Column)
	if err = cmp.Or(err, checkNames(t, a.inner, column)); err != nil {
		return nil, err
	}
	bound, err := t.Matcher(a.Where)
	if err != nil {
		return nil, err
	}
	sides, _ := t.Filter(bound).Column(column)
	switch {
	case len(sides) < 2 && a.inner:
		return folds, nil
	case len(sides) < 2:
		return nil, fmt.Errorf("also_hold_out: the matching rows need two or more values of %s", column)
	}
	if err := checkSize(len(folds)*len(sides), t.Len()); err != nil {
		return nil, err
	}
	var both []task.Fold
	for _, f := range folds {
		for _, side := range sides {
			both = append(both, task.Fold{
				HeldOut: strings.TrimSpace(f.HeldOut + " " + column + "=" + side),
				Train:   f.Train.Filter(func(r task.Row) bool { return !bound(r) || t.Recording(r).Cell(column) != side }),
				Test:    f.Test.Filter(func(r task.Row) bool { return !bound(r) || t.Recording(r).Cell(column) == side }),
			})
		}
	}
	return both, nil
}
