package eval

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// Baseline has one fold per measuring point, for a model that compares a machine with its own past. A fold
// trains on the first recording of the point that meets From, and tests the other rows of that point.
// The same unit is on both sides by design, so its scores are marked leaky.
type Baseline struct {
	Column string          // names the point; default: the task's unit
	From   task.Conditions // which recordings may be a baseline; default: all
	// Windows trains on only the first so many windows of that recording. Its later windows are then tested too.
	Windows int
}

// Name returns "baseline".
func (Baseline) Name() string { return "baseline" }

// Cut returns the folds in the catalog's order.
func (b Baseline) Cut(t *task.Task, _ *rand.Rand) ([]task.Fold, error) {
	column, err := HoldOut{Column: b.Column}.column(t)
	if err != nil {
		return nil, err
	}
	mayTrain, err := t.Matcher(b.From)
	if err != nil {
		return nil, err
	}
	if b.Windows < 0 {
		return nil, errors.New("baseline: windows must be at least 1")
	}
	values, group := t.Column(column)
	var folds []task.Fold
	for _, rows := range lists.Gather(t.Len(), func(i int) int { return group[i] }) {
		point, name := t.Pick(rows...), values[group[rows[0]]]
		candidates := point.Filter(mayTrain)
		if candidates.Len() == 0 {
			return nil, fmt.Errorf("baseline: no recording of %s %s has %s", column, name, b.From)
		}
		first, windows := candidates.Row(0), cmp.Or(b.Windows, point.Len())
		f := point.Divide(func(i int) bool {
			r := point.Row(i)
			return r.Recording != first.Recording || i >= windows && point.Row(i-windows).Recording == r.Recording
		})
		f.HeldOut, f.Baseline = name, true
		folds = append(folds, f)
	}
	return folds, nil
}
