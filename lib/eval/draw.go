package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// byShare draws one fold that tests round(share*n) of the n groups, each class
// in proportion. Groups that hold several classes form one stratum.
func (c cutter) byShare(rows, group []int) []Fold {
	groups := lists.GroupBy(rows, func(i int) int { return group[i] })
	strata := lists.Gather(len(groups), func(g int) int {
		class := c.set.Rows[groups[g][0]].Class
		if slices.ContainsFunc(groups[g], func(i int) bool { return c.set.Rows[i].Class != class }) {
			return -1
		}
		return class
	})
	// Seats go by largest remainder, and ties at random.
	shuffle(c, strata)
	quota := func(stratum []int) (float64, float64) {
		return math.Modf(float64(c.TestShare * float64(len(stratum)))) // the conversion keeps arm64 from fusing the product into the remainder
	}
	slices.SortStableFunc(strata, func(a, b []int) int {
		_, x := quota(a)
		_, y := quota(b)
		return cmp.Compare(y, x)
	})
	spare := math.Round(c.TestShare * float64(len(groups)))
	for _, stratum := range strata {
		whole, _ := quota(stratum)
		spare -= whole
	}
	tested := make([]bool, len(c.set.Rows))
	for n, stratum := range strata {
		seats, _ := quota(stratum)
		if float64(n) < spare {
			seats++
		}
		shuffle(c, stratum)
		for _, g := range stratum[:int(seats)] {
			for _, i := range groups[g] {
				tested[i] = true
			}
		}
	}
	return []Fold{divide(rows, func(i int) bool { return tested[i] })}
}

// byCounts draws one fold with set numbers of windows of each class.
func (c cutter) byCounts(rows []int) ([]Fold, error) {
	var f Fold
	for _, members := range c.byClass(rows) {
		class := c.set.Classes[c.set.Rows[members[0]].Class]
		train, test := c.TrainCount[class], c.TestCount[class]
		if train < 0 || test < 0 || train > len(members) || test > len(members)-train {
			return nil, fmt.Errorf("cannot draw %d training and %d test windows from the %d of class %q", train, test, len(members), class)
		}
		if c.TestCount == nil {
			test = len(members) - train
		}
		shuffle(c, members)
		f.Train, f.Test = merge(f.Train, members[:train]), merge(f.Test, members[train:train+test])
	}
	return []Fold{f}, nil
}

// shuffleLike returns folds with the class counts of pattern, on shuffled rows.
func (c cutter) shuffleLike(pattern []Fold) []Fold {
	swap := make([]int, len(c.set.Rows))
	for _, members := range c.byClass(c.set.All()) {
		shuffled := slices.Clone(members)
		shuffle(c, shuffled)
		for n, i := range members {
			swap[i] = shuffled[n]
		}
	}
	folds := make([]Fold, len(pattern))
	for n, f := range pattern {
		folds[n] = Fold{Train: distinct(lists.Pick(swap, f.Train)), Test: distinct(lists.Pick(swap, f.Test))}
	}
	return folds
}

func (c cutter) byClass(rows []int) [][]int {
	return lists.GroupBy(rows, func(i int) int { return c.set.Rows[i].Class })
}

func shuffle[T any](c cutter, s []T) {
	c.rng.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}
