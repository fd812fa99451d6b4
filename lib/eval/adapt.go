package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// How the unlabelled rows of an adapted model were kept apart from its test rows.
const (
	OnOtherUnits = "other units"
	OnOtherTimes = "other times" // of the tested units, for a class that has only one of them
)

// Adapting returns the folds on which a [model.Adapter] is fitted in place of f. The test rows are
// cut in halves, and each half is tested with the other as its Target. So every row is tested once,
// and no model has seen the rows that it is tested on. The halves hold different units. A unit
// that is the only tested one of its class is cut by time instead; apart says whether there is one.
func Adapting(f task.Fold) (halves []task.Fold, apart string, err error) {
	t, lone := f.Test, map[int]bool{}
	for _, units := range unitsByClass(t) {
		if len(units) == 1 {
			lone[units[0]] = true
		}
	}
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
			return nil, "", errors.New("the test rows are too few to set some aside for adaptation")
		}
		halves = append(halves, half)
	}
	if len(lone) > 0 {
		return halves, OnOtherTimes, nil
	}
	return halves, OnOtherUnits, nil
}

// adaptation says how a model's unlabelled rows are kept apart on the folds, or "" if it uses none.
func (m Model) adaptation(folds []task.Fold) (apart string, err error) {
	for i := 0; slices.ContainsFunc(m.Grid, model.Adapts) && apart != OnOtherTimes && i < len(folds); i++ {
		_, apart, err = Adapting(folds[i])
		if err != nil {
			return "", fmt.Errorf("model %s, fold %d: %w", m.Name, folds[i].Number, err)
		}
	}
	return apart, nil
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
