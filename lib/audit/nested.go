package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// The shares of stranded test rows from which a split gets a warning, and from which its score is confounded.
const strandedWarning, strandedConfound = 0.25, 0.5

// nested reports the setting that strands the most test rows. A row is stranded if training has other classes
// at its value of the setting, but not its own class. A model that knows the setting is then led to a wrong answer.
func (a *auditor) nested(s Split) []Finding {
	const mostFolds = 50
	t := s.Task
	columns := lists.Filter(a.attributes(), func(column string) bool {
		return roleOf(column) != faultDetail && !a.readsColumn(column) && !isConfirmed(t, column)
	})
	shares := strandedShares(t, lists.Pick(s.Folds, spaced(len(s.Folds), mostFolds)), columns)
	order := lists.Filter(lists.Count(len(columns)), func(i int) bool { return shares[i] >= strandedWarning })
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(shares[j], shares[i]) })
	for _, i := range order {
		column, large := columns[i], shares[i] >= strandedConfound
		if roleOf(column) == unknownRole && a.subdivides(t, column) {
			continue
		}
		plain := large && roleOf(column) == operating
		if !plain && !a.showsInFeatures(t, column) {
			continue
		}
		f := Finding{Check: nestedCheck, Level: Warning,
			Detail: fmt.Sprintf("the classes are nested in %[1]s: for %.0[2]f%% of the test rows, the training set "+
				"has other classes at the same %[1]s, but not the class of the test row", column, 100*shares[i]),
			Fix: fmt.Sprintf("set hold_out = %[1]q, or record two units of every class at each %[1]s", column)}
		if large {
			f.Level = Confound
		}
		return []Finding{f}
	}
	return nil
}

// subdivides reports a column that only divides the values of another more finely, as the
// numbers of its runs divide a setting. The other column is then the setting to test.
func (a *auditor) subdivides(t *task.Task, column string) bool {
	rows, fine := t.FirstRows(), cell(t, column)
	values := len(lists.Keys(rows, fine))
	return slices.ContainsFunc(a.attributes(), func(other string) bool {
		coarse := cell(t, other)
		pairs := lists.Keys(rows, func(r task.Row) [2]string { return [2]string{fine(r), coarse(r)} })
		fewer := len(lists.Keys(rows, coarse))
		return len(pairs) == values && fewer > 1 && fewer < values
	})
}

// strandedShares returns the share of the test rows that each column strands.
func strandedShares(t *task.Task, folds []task.Fold, columns []string) []float64 {
	if len(columns) == 0 {
		return nil
	}
	type place struct {
		value string
		class int // -1 for any
	}
	stranded, tested := make([]float64, len(columns)), 0.0
	for _, f := range folds {
		trainRows, counts := f.Train.FirstRows(), f.Train.ClassCounts()
		tested += float64(f.Test.Len())
		for i, column := range columns {
			value, trained := cell(t, column), map[place]bool{}
			for _, r := range trainRows {
				trained[place{value(r), r.Class}], trained[place{value(r), -1}] = true, true
			}
			for _, r := range f.Test.Rows() {
				if v := value(r); v != "" && counts[r.Class] > 0 && trained[place{v, -1}] && !trained[place{v, r.Class}] {
					stranded[i]++
				}
			}
		}
	}
	return lists.Map(stranded, func(n float64) float64 { return n / tested })
}

// showsInFeatures reports whether a column explains most of how some feature varies between the units of a
// class, and more than chance would. It is an analysis of variance of the units' means, with Bonferroni's correction.
func (a *auditor) showsInFeatures(t *task.Task, column string) bool {
	const mostColumns, leastShare, significance = 256, 0.5, 0.005
	if len(a.features) == 0 {
		return false
	}
	t = t.WithFeaturesOf(a.features[0])
	values, value := t.Column(column)
	groups := lists.Gather(t.Len(), func(i int) [3]int { return [3]int{t.Row(i).Unit, t.Row(i).Class, value[i]} })
	byClass := lists.Gather(len(groups), func(g int) int { return t.Row(groups[g][0]).Class })
	byValue := lists.Gather(len(groups), func(g int) int { return value[groups[g][0]] })
	between, within := float64(len(values)-1), float64(len(groups)-len(values)-len(byClass)+1) // degrees of freedom
	if between < 1 || within < 1 {
		return false
	}
	x, columns := t.X(), spaced(len(t.Columns()), mostColumns)
	return slices.ContainsFunc(columns, func(j int) bool {
		means := lists.Map(groups, func(rows []int) float64 { return lists.Mean(lists.Map(rows, func(i int) float64 { return x[i][j] })) })
		rounding := 1e-18 * centre(means, nil)
		total := centre(means, byClass)
		left := centre(means, byValue)
		if total <= rounding || left > leastShare*total {
			return false
		}
		p := exact.BetaCDF(within/2, between/2, left/total) // the F test
		return p < significance/float64(len(columns))
	})
}

// centre subtracts from x the mean of each group of it, and returns the sum of squares that is left.
func centre(x []float64, groups [][]int) float64 {
	for _, group := range groups {
		m := lists.Mean(lists.Pick(x, group))
		for _, i := range group {
			x[i] -= m
		}
	}
	return lists.Sum(lists.Map(x, func(v float64) float64 { return v * v }))
}
