package model

import "slices"

// A Member contains the predictions of one of the models that contribute to a [Prediction].
type Member struct {
	Class []int // for each row
	Knows []int // the classes that it was trained on; nil for all
}

// MemberAccuracy returns the mean of the members' own accuracies, given the true class of each row. A member is
// scored on the rows of the classes that it knows. It returns false if no member has such a row.
func (p Prediction) MemberAccuracy(truth []int) (accuracy float64, ok bool) {
	var sum, members float64
	for _, m := range p.Members {
		var right, rows float64
		for i, class := range truth {
			if m.Knows != nil && !slices.Contains(m.Knows, class) {
				continue
			}
			rows++
			if m.Class[i] == class {
				right++
			}
		}
		if rows > 0 {
			sum += right / rows
			members++
		}
	}
	if members == 0 {
		return 0, false
	}
	return sum / members, true
}
