package eval

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// Listed has the folds that you list, such as those of a published protocol. A fold names the values of a column
// that it tests, and trains on all other rows.
type Listed struct {
	Column string       // default: the task's unit
	Rounds [][][]string // by round, then by fold: the tested values
}

// Name returns "by-" and the column.
func (l Listed) Name() string { return HoldOut{Column: l.Column}.Name() }

// Cut returns the first round. A study and the function [Cut] have every round.
func (l Listed) Cut(t *task.Task, _ *rand.Rand) ([]task.Fold, error) {
	if len(l.Rounds) == 0 {
		return nil, errors.New("listed must contain at least one round")
	}
	column, err := HoldOut{Column: l.Column}.column(t)
	if err != nil {
		return nil, err
	}
	if err := checkSize(len(l.Rounds[0]), t.Len()); err != nil {
		return nil, err
	}
	values, _ := t.Column(column)
	var folds []task.Fold
	var all []string
	for _, listed := range l.Rounds[0] {
		tested, err := t.Spell(column, listed...)
		if err != nil {
			return nil, err
		}
		for _, value := range tested {
			if !slices.Contains(values, value) {
				return nil, lists.Unknown(column, value, values)
			}
			if slices.Contains(all, value) {
				return nil, fmt.Errorf("listed: %s %s is tested twice in one round", column, value)
			}
			all = append(all, value)
		}
		folds = append(folds, foldOf(t, column, tested))
	}
	return folds, nil
}

// foldOf returns the fold that tests some values of a column.
func foldOf(t *task.Task, column string, tested []string) task.Fold {
	values, group := t.Column(column)
	f := t.Divide(func(i int) bool { return slices.Contains(tested, values[group[i]]) })
	f.HeldOut = strings.Join(tested, " ")
	return f
}

// listedRounds returns a splitter for each round of one that lists its rounds, and else nil.
func listedRounds(s Splitter) []Splitter {
	switch s := s.(type) {
	case Listed:
		return lists.Map(s.Rounds, func(round [][]string) Splitter { return Listed{s.Column, [][][]string{round}} })
	case Apart:
		return lists.Map(listedRounds(s.Splitter), func(round Splitter) Splitter {
			s.Splitter = round
			return s
		})
	}
	return nil
}

// Inner holds out the other folds of the round.
func (l Listed) Inner() Splitter { return otherFolds{l} }

// otherFolds cuts the training rows of a listed fold.
type otherFolds struct{ of Listed }

// Cut uses the first round whose folds each lie wholly inside t or wholly outside it. Where fewer than two
// lie inside, as when a round has one fold, it holds out the values of the column.
func (o otherFolds) Cut(t *task.Task, rng *rand.Rand) ([]task.Fold, error) {
	byValue := HoldOut{Column: o.of.Column}
	column, err := byValue.column(t)
	if err != nil {
		return nil, err
	}
	values, _ := t.Column(column)
	for _, round := range o.of.Rounds {
		var folds []task.Fold
		whole := true
		for _, listed := range round {
			tested, err := t.Spell(column, listed...)
			if err != nil {
				return nil, err
			}
			inside := lists.Filter(tested, func(value string) bool { return slices.Contains(values, value) })
			if len(inside) > 0 {
				whole = whole && len(inside) == len(tested)
				folds = append(folds, foldOf(t, column, inside))
			}
		}
		if whole && len(folds) > 1 {
			return folds, nil
		}
	}
	return byValue.Inner().Cut(t, rng)
}
