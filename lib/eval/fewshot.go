package eval

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// healthyPart returns the healthy rows of a task that detects, and else the whole task.
func healthyPart(t *task.Task) *task.Task {
	healthy := t.Spec().Detect
	if healthy == "" {
		return t
	}
	return t.Filter(func(r task.Row) bool { return t.Classes()[r.Class] == healthy })
}

// FewShot reports whether the plan's folds train on only a few units or windows.
func (p *Plan) FewShot() bool { return p.split.TrainUnits != 0 || p.split.TrainWindows != 0 }

// training returns the part of a fold's training rows that the split lets a model see.
func (s Split) training(t *task.Task, rng *rand.Rand) (*task.Task, error) {
	t = healthyPart(t)
	if s.TrainUnits == 0 && s.TrainWindows == 0 {
		return t, nil
	}
	var kept []int
	for _, rows := range byClass(t) {
		class := t.Classes()[t.Row(rows[0]).Class]
		if s.TrainUnits != 0 {
			units := lists.GroupBy(rows, func(i int) int { return t.Row(i).Unit })
			if s.TrainUnits < 0 || s.TrainUnits > len(units) {
				return nil, fmt.Errorf("train_units is %d, but class %s has only %d units to train on",
					s.TrainUnits, class, len(units))
			}
			shuffle(rng, units)
			rows = slices.Concat(units[:s.TrainUnits]...)
		}
		if s.TrainWindows != 0 {
			if s.TrainWindows < 0 || s.TrainWindows > len(rows) {
				return nil, fmt.Errorf("train_windows is %d, but class %s has only %d windows to train on",
					s.TrainWindows, class, len(rows))
			}
			shuffle(rng, rows)
			rows = rows[:s.TrainWindows]
		}
		kept = append(kept, rows...)
	}
	return t.Pick(kept...), nil
}
