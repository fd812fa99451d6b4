package eval

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

const (
	maxUnitFolds  = 10 // of the default split
	maxDeals      = 20 // tries for folds that each test every class
	maxNamedUnits = 4  // a default fold that tests more is not named by them
)

// deal makes k stratified folds, in which the rows of a group stay together.
func deal(t *task.Task, group []int, k int, rng *rand.Rand) ([]task.Fold, error) {
	if err := checkSize(k, t.Len()); err != nil {
		return nil, err
	}
	classes := make([]int, t.Len())
	for i, r := range t.Rows() {
		classes[i] = r.Class
	}
	return placed(t, lists.Deal(classes, group, k, rng), k), nil
}

// dealUnits makes the default folds: as many as let each fold test every class, from 2 to 10, or to 5 for tuning.
// A fold that tests one class only would leave that class short in training, and a model that has learnt
// nothing would score below chance. In inner folds, a class's only unit always trains.
func dealUnits(t *task.Task, inner bool, rng *rand.Rand) ([]task.Fold, error) {
	k, kept := maxUnitFolds, map[int]bool{}
	if inner {
		k = defaultFolds
	}
	for _, units := range unitsByClass(t) {
		switch {
		case len(units) == 1 && inner:
			kept[units[0]] = true
		case len(units) > 0:
			k = min(k, max(2, len(units)))
		}
	}
	sides := t.Divide(func(i int) bool { return kept[t.Row(i).Unit] })
	dealt := sides.Train
	_, group := dealt.Column(t.Spec().Unit)
	folds, err := deal(dealt, group, k, rng)
	lacksClass := func(f task.Fold) bool { return classCount(f.Test) < classCount(dealt) }
	for try := 1; try < maxDeals && slices.ContainsFunc(folds, lacksClass); try++ { // only units of several classes can fall so
		folds, err = deal(dealt, group, k, rng)
	}
	for i, f := range folds {
		folds[i].Train = t.View(f.Train, sides.Test)
		if units := f.Test.Units(); len(units) <= maxNamedUnits {
			folds[i].HeldOut = strings.Join(units, " ")
		}
	}
	return folds, err
}

func classCount(t *task.Task) int { return len(byClass(t)) }

// placed returns the k folds that test row i in fold place[i].
func placed(t *task.Task, place []int, k int) []task.Fold {
	return lists.Map(lists.Count(k), func(fold int) task.Fold {
		return t.Divide(func(i int) bool { return place[i] == fold })
	})
}

// byShare draws one fold that tests round(share*n) of the n groups, each class
// in proportion. Groups that hold several classes form one stratum.
func byShare(t *task.Task, group []int, share float64, rng *rand.Rand) []task.Fold {
	groups := lists.Gather(t.Len(), func(i int) int { return group[i] })
	strata := lists.Gather(len(groups), func(g int) int {
		class := t.Row(groups[g][0]).Class
		if slices.ContainsFunc(groups[g], func(i int) bool { return t.Row(i).Class != class }) {
			return -1
		}
		return class
	})
	// Seats go by largest remainder, and ties at random.
	shuffle(rng, strata)
	quota := func(stratum []int) (whole, remainder float64) {
		return math.Modf(float64(share * float64(len(stratum)))) // the conversion keeps the folds the same in a build that fuses
	}
	slices.SortStableFunc(strata, func(a, b []int) int {
		_, x := quota(a)
		_, y := quota(b)
		return cmp.Compare(y, x)
	})
	spare := math.Round(share * float64(len(groups)))
	for _, stratum := range strata {
		whole, _ := quota(stratum)
		spare -= whole
	}
	tested := make([]bool, t.Len())
	for n, stratum := range strata {
		seats, _ := quota(stratum)
		if float64(n) < spare {
			seats++
		}
		shuffle(rng, stratum)
		for _, g := range stratum[:int(seats)] {
			for _, i := range groups[g] {
				tested[i] = true
			}
		}
	}
	return []task.Fold{t.Divide(func(i int) bool { return tested[i] })}
}

// byClass groups the indices of the rows by their class.
func byClass(t *task.Task) [][]int {
	return lists.Gather(t.Len(), func(i int) int { return t.Row(i).Class })
}

func shuffle[T any](rng *rand.Rand, s []T) {
	rng.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}
