package task

import (
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A Fold is one choice of training and test rows: two views of one task.
type Fold struct {
	Train, Test *Task
	// Target is a third set of rows, for a model that adapts. They are like the test rows, but the model never gets
	// their labels.
	Target  *Task
	HeldOut string // the values held out, where a few name the fold
	// Baseline says that the training rows are the past of the tested machine, so they need not hold every class.
	Baseline bool

	// Package eval sets these.
	Round, Number int    // from 1
	Seed          uint64 // of everything that is done within the fold
}

// Divide returns the fold that tests each row i for which tested(i) is true, and trains on the rest.
func (t *Task) Divide(tested func(i int) bool) Fold {
	var test []int
	for i, at := range t.picked {
		if tested(i) {
			test = append(test, at)
		}
	}
	train, next := make([]int, 0, t.Len()-len(test)), 0 // no larger than it must be, since a study keeps all its folds
	for _, at := range t.picked {
		if next < len(test) && test[next] == at {
			next++
		} else {
			train = append(train, at)
		}
	}
	return Fold{Train: t.view(train), Test: t.view(test)}
}

// Leaky reports whether a unit is in both training and test.
func (f Fold) Leaky() bool {
	return len(OnBothSides([]Fold{f}, func(r Row) string { return f.Train.Recording(r).Attr[f.Train.Spec().Unit] })) > 0
}

// OnBothSides returns the sorted keys that a training row and a test row of one of the
// folds share. A key must be the same throughout a recording.
func OnBothSides[K int | string](folds []Fold, key func(Row) K) []K {
	var both []K
	for _, f := range folds {
		tested := lists.Distinct(lists.Map(f.Test.FirstRows(), key))
		for _, r := range f.Train.FirstRows() {
			if _, found := slices.BinarySearch(tested, key(r)); found {
				both = append(both, key(r))
			}
		}
		both = lists.Distinct(both)
	}
	return both
}
