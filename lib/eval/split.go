package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// The values of [Split.HoldOut] that are no column.
const (
	Window  = "window"  // shuffle windows, whatever their unit
	Stretch = "stretch" // cut each recording into contiguous stretches
)

// Limits on one split.
const (
	MaxFolds   = 100_000
	MaxMembers = 200_000_000 // folds times rows
)

const defaultFolds = 5

// A Split is a rule that cuts rows into folds. Its zero value holds out each
// unit in turn. docs/manifest.md describes the fields under their manifest keys.
type Split struct {
	Name        string
	HoldOut     string // a column, Window or Stretch; default: the unit
	Folds       int
	InnerFolds  int
	Rounds      int
	Test        []string // the values of HoldOut that are tested
	TestShare   float64
	TrainCount  map[string]int // windows by class
	TestCount   map[string]int // nil tests the rest
	OnePer      []string       // columns
	Draws       int
	AlsoHoldOut *Apart
	CountsLike  *Split
}

// Apart keeps some rows apart by a second column.
type Apart struct {
	Column     string
	Recordings map[string]bool // by ID
}

// A Fold is one choice of training and test rows, as sorted indices into a set's Rows.
type Fold struct {
	Round, Number int    // from 1
	HeldOut       string // the values held out, where a few name the fold
	Train, Test   []int
	Seed          uint64 // of everything done within the fold
}

// Cut returns the folds of every round. They depend on the set, the rule, its
// name and the seed alone. A training set that lacks a class is an error.
func (s Split) Cut(set *Set, seed uint64) ([]Fold, error) {
	folds, err := s.cut(set, seed)
	if err != nil {
		return nil, fmt.Errorf("split %s: %w", s.Name, err)
	}
	for _, f := range folds {
		if class := set.missingClass(f.Train); class >= 0 {
			units := set.unitsOf(class)
			advice := "hold out fewer of its units at a time, or leave the class out with `where`"
			if len(units) == 1 {
				advice = fmt.Sprintf("record a second unit, leave the class out with `where`, or accept a leaky score with shared = [%q] in [data]", set.Classes[class])
			}
			return folds, &ClassError{Finding{Split: s.Name, Check: "missing-class", Level: Confound, Fix: advice,
				Detail: fmt.Sprintf("the training set of fold %d lacks class %q, whose units are: %s", f.Number, set.Classes[class], lists.Text(units))}}
		}
	}
	return folds, nil
}

// A ClassError says that a training set lacks a class. Cut returns the folds with it.
type ClassError struct{ Finding }

func (e *ClassError) Error() string { return fmt.Sprintf("split %s: %s; %s", e.Split, e.Detail, e.Fix) }

func (s Split) cut(set *Set, seed uint64) ([]Fold, error) {
	s.HoldOut = cmp.Or(s.HoldOut, set.Unit)
	if err := s.check(); err != nil {
		return nil, err
	}
	var pattern []Fold
	if s.CountsLike != nil {
		var err error
		if pattern, err = s.CountsLike.Cut(set, seed); err != nil {
			return nil, err
		}
	}
	var all []Fold
	for round := 1; round <= max(s.Rounds, 1); round++ {
		c := cutter{Split: s, set: set, rng: param.Rand(seed, "split", s.Name, round)}
		var folds []Fold
		var err error
		if pattern != nil {
			like := (round-1)%pattern[len(pattern)-1].Round + 1
			folds = c.shuffleLike(slices.DeleteFunc(slices.Clone(pattern), func(f Fold) bool { return f.Round != like }))
		} else if folds, err = c.cut(set.All()); err != nil {
			return nil, err
		}
		if err := checkSize(len(folds)*max(s.Rounds, 1), len(set.Rows)); err != nil {
			return nil, err
		}
		for i, f := range folds {
			if len(f.Test) == 0 || len(f.Train) == 0 {
				return nil, fmt.Errorf("fold %d has %d training and %d test rows: there are too few rows or groups for this split", i+1, len(f.Train), len(f.Test))
			}
			f.Round, f.Number, f.Seed = round, i+1, param.Seed(seed, "fold", s.Name, round, i+1)
			all = append(all, f)
		}
	}
	return all, nil
}

// Inner returns the inner folds of the training rows. They hold out what the
// outer rule holds out; one whose training rows lack a class is dropped.
func (s Split) Inner(set *Set, rows []int, seed uint64) []Fold {
	inner := Split{HoldOut: cmp.Or(s.HoldOut, set.Unit), OnePer: s.OnePer, AlsoHoldOut: s.AlsoHoldOut}
	switch {
	case len(s.OnePer) > 0 && s.Draws == 0:
		inner.Draws = s.InnerFolds
	case len(s.OnePer) > 0:
		inner.Draws = cmp.Or(s.InnerFolds, defaultFolds)
	case s.TestShare > 0:
		inner.Folds = cmp.Or(s.InnerFolds, defaultFolds)
	default:
		inner.Folds = cmp.Or(s.InnerFolds, s.Folds)
	}
	folds, err := cutter{Split: inner, set: set, rng: param.Rand(seed, "inner"), inner: true}.cut(rows)
	if err != nil {
		return nil // too few groups, which is to say no inner fold
	}
	folds = slices.DeleteFunc(folds, func(f Fold) bool { return len(f.Test) == 0 || set.missingClass(f.Train) >= 0 })
	for i := range folds {
		folds[i].Round, folds[i].Number, folds[i].Seed = 1, i+1, param.Seed(seed, "inner", i+1)
	}
	return folds
}

// check refuses settings that are out of range or that contradict each other.
func (s Split) check() error {
	column := s.HoldOut != Window && s.HoldOut != Stretch
	var rules []string
	for _, rule := range []struct {
		key, needs string
		set, fits  bool
	}{
		{"folds", "", s.Folds != 0, true},
		{"test", "a column", len(s.Test) > 0, column},
		{"test_share", `a column or "window"`, s.TestShare != 0, s.HoldOut != Stretch},
		{"train_count", `"window"`, s.TrainCount != nil, s.HoldOut == Window},
		{"one_per", "a column", len(s.OnePer) > 0, column},
		{"counts_like", `"window"`, s.CountsLike != nil, s.HoldOut == Window},
	} {
		if rule.set && !rule.fits {
			return fmt.Errorf("%s needs hold_out to be %s", rule.key, rule.needs)
		}
		if rule.set {
			rules = append(rules, rule.key)
		}
	}
	switch {
	case len(rules) > 1:
		return fmt.Errorf("%s exclude each other", strings.Join(rules, " and "))
	case s.Folds < 0 || s.Folds == 1 || s.InnerFolds < 0 || s.InnerFolds == 1:
		return errors.New("folds and inner_folds must be at least 2")
	case s.Rounds < 0 || s.Draws < 0:
		return errors.New("rounds and draws must be at least 1")
	case max(s.Folds, s.InnerFolds, s.Rounds, s.Draws) > MaxFolds:
		return fmt.Errorf("the limit is %d folds a split", MaxFolds)
	case !(s.TestShare >= 0 && s.TestShare < 1):
		return errors.New("test_share must lie between 0 and 1")
	case s.TestCount != nil && s.TrainCount == nil:
		return errors.New("test_count needs train_count")
	case s.Draws > 0 && len(s.OnePer) == 0:
		return errors.New("draws needs one_per")
	}
	return nil
}

func checkSize(folds, rows int) error {
	if folds > MaxFolds || folds*rows > MaxMembers {
		return fmt.Errorf("%d or more folds of %d rows pass the limit of %d folds, or %d rows over all folds; set folds or draws", folds, rows, MaxFolds, MaxMembers)
	}
	return nil
}
