package lists

import (
	"math/rand/v2"
	"slices"
)

// Deal deals rows into folds at random and returns each row's fold. Rows of one
// group stay together (with nil groups, each row is its own), and each class in
// y is spread over the folds as evenly as the groups allow. No fold is empty
// unless there are fewer groups than folds.
func Deal(y, groups []int, folds int, rng *rand.Rand) []int {
	if len(y) == 0 {
		return nil
	}
	members := Gather(len(y), func(i int) int {
		if groups == nil {
			return i
		}
		return groups[i]
	})
	rng.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })

	classes := slices.Max(y) + 1
	total := make([]float64, classes)
	for _, class := range y {
		total[class]++
	}
	held, size := Matrix(folds, classes), make([]int, folds)
	fold, own := make([]int, len(y)), make([]float64, classes)
	for _, rows := range members {
		clear(own)
		for _, i := range rows {
			own[y[i]] += 1 / total[y[i]]
		}
		// The group goes where its classes are scarcest, and then to the smallest fold.
		best, least := 0, 0.0
		for f := range folds {
			crowd := 0.0
			for class, share := range own {
				if share > 0 {
					crowd += float64(share * (held[f][class] / total[class]))
				}
			}
			if f == 0 || crowd < least || crowd == least && size[f] < size[best] {
				best, least = f, crowd
			}
		}
		for _, i := range rows {
			fold[i] = best
			held[best][y[i]]++
		}
		size[best] += len(rows)
	}
	return fold
}
