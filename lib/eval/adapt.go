package eval

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// How the unlabelled rows of an adapted model were kept apart from its test rows.
const (
	OnOtherUnits = "other units"
	OnOtherTimes = "other times" // of the test units, for a class that has only one test unit
)

// Adapting returns the folds on which a [model.Adapter] is fitted instead of f. The test rows are divided into two
// halves, and each half is tested with the other as its Target. So every row is tested once, and no model has seen
// the rows that it is tested on. The halves contain different units. If a class has only one test unit, that unit
// is divided by time instead, and apart is [OnOtherTimes].
func Adapting(f task.Fold) (halves []task.Fold, apart string, err error) {
	t, lone := f.Test, loneTestUnits(f)
	sides := t.Divide(func(i int) bool { return lone[t.Row(i).Unit] })
	_, unit := sides.Train.Column(t.Spec().Unit)
	byUnit, unitErr := deal(sides.Train, unit, 2, param.Rand(f.Seed, "adapt"))
	byTime, timeErr := Stretch{Folds: 2}.Cut(sides.Test, nil)
	if err := cmp.Or(unitErr, timeErr); err != nil {
		return nil, "", err
	}
	for i := range 2 {
		half := f
		half.Test, half.Target = t.View(byUnit[i].Test, byTime[i].Test), t.View(byUnit[i].Train, byTime[i].Train)
		if half.Test.Len() == 0 || half.Target.Len() == 0 {
			return nil, "", errors.New("there are too few test rows to use some of them for adaptation")
		}
		halves = append(halves, half)
	}
	if len(lone) > 0 {
		return halves, OnOtherTimes, nil
	}
	return halves, OnOtherUnits, nil
}

// adaptation says how a model's unlabelled rows are kept apart on the folds, or "" if it uses none.
func (m Model) adaptation(folds []task.Fold) string {
	switch {
	case !slices.ContainsFunc(m.Grid, model.Adapts):
		return ""
	case slices.ContainsFunc(folds, func(f task.Fold) bool { return len(loneTestUnits(f)) > 0 }):
		return OnOtherTimes
	}
	return OnOtherUnits
}

// loneTestUnits returns the units that are the only test unit of their class.
func loneTestUnits(f task.Fold) map[int]bool {
	lone := map[int]bool{}
	for _, units := range unitsByClass(f.Test) {
		if len(units) == 1 {
			lone[units[0]] = true
		}
	}
	return lone
}

// fitAndPredict fits a learner to a fold, and predicts its test rows. An adapter is fitted once
// for each half of them; the classifier is then the last.
func fitAndPredict(ctx context.Context, l model.Learner, f task.Fold, seed uint64) (c model.Classifier, p model.Prediction, err error) {
	train := f.Train.Data()
	if !model.Adapts(l) {
		c, err = l.Fit(ctx, train, seed)
		if err == nil {
			p, err = predict(c, f.Test)
		}
		return c, p, err
	}
	halves, _, err := Adapting(f)
	if err != nil {
		return nil, p, err
	}
	numbers := f.Test.Numbers()
	p = model.Prediction{Class: make([]int, len(numbers)), Scores: make([][]float64, len(numbers))}
	for _, half := range halves {
		train.Target = half.Target.X()
		c, err = l.Fit(ctx, train, seed)
		if err != nil {
			return nil, p, err
		}
		part, err := predict(c, half.Test)
		if err != nil {
			return nil, p, err
		}
		if part.Scores == nil {
			p.Scores = nil
		}
		for i, r := range half.Test.Rows() {
			at, _ := slices.BinarySearch(numbers, r.Number)
			p.Class[at] = part.Class[i]
			if p.Scores != nil {
				p.Scores[at] = part.Scores[i]
			}
		}
	}
	return c, p, nil
}
