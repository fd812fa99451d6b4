package task

import (
	"errors"
	"fmt"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Conditions list, by column, the values that a recording may have. Each is one value or a slice of them.
type Conditions = param.Values

// Where returns the task of the recordings that have one of the values in a column.
// It knows their classes and units only. A value that no recording has is an error.
func (t *Task) Where(column string, values ...any) *Task {
	return t.Matching(Conditions{column: values})
}

// Matching is like [Task.Where] for several columns at once.
func (t *Task) Matching(conditions Conditions) *Task {
	if len(conditions) == 0 {
		return t
	}
	matches, err := t.Matcher(conditions)
	if err != nil {
		return t.fail(err)
	}
	return t.narrow(matches, "where "+conditions.String())
}

// Matcher returns a function that reports whether a row meets the conditions.
func (t *Task) Matcher(conditions Conditions) (func(Row) bool, error) {
	wanted := map[string][]string{}
	for column, values := range conditions {
		wanted[column] = param.Texts(values)
	}
	kept, err := t.source.catalog.Where(wanted)
	if err != nil {
		return nil, err
	}
	matches, next := make([]bool, len(t.source.catalog.Recordings)), 0
	for i, r := range t.source.catalog.Recordings {
		if next < len(kept.Recordings) && kept.Recordings[next].ID == r.ID {
			matches[i] = true
			next++
		}
	}
	return func(r Row) bool { return matches[r.Recording] }, nil
}

// Spell returns values as a column of the catalog spells them.
func (t *Task) Spell(column string, values ...string) (spelt []string, err error) {
	column, err = t.source.catalog.Column(column)
	if err != nil {
		return nil, err
	}
	for _, value := range values {
		match, err := t.source.catalog.Where(map[string][]string{column: {value}})
		if err != nil {
			return nil, err
		}
		spelt = append(spelt, match.Recordings[0].Cell(column))
	}
	return spelt, nil
}

// AtOverlap returns the task of the windows that one overlap gives: the spec's Overlap, or one of its Overlaps.
func (t *Task) AtOverlap(overlap float64) *Task {
	f := t.source.spec.Framing
	f.Overlap = overlap
	switch {
	case !t.IsRead():
		return t.fail(ErrUnread)
	case !slices.ContainsFunc(t.source.spec.framings(), func(g Framing) bool { return g.Overlap == overlap }):
		return t.fail(fmt.Errorf("the task has no windows with the overlap %v; list it in the spec's Overlaps", overlap))
	case len(t.source.spec.Overlaps) == 0:
		return t
	}
	step := f.step()
	return t.narrow(func(r Row) bool {
		return r.Start%step == 0 && r.Start/step < f.Count(t.source.surveys[r.Recording].Length)
	}, "at that overlap")
}

func (t *Task) narrow(keep func(Row) bool, condition string) *Task {
	kept := t.Filter(keep)
	if kept.Len() == 0 {
		return t.fail(errors.New("the task has no rows " + condition))
	}
	return t.relist(lists.Pick(t.listing.rows, kept.picked))
}

func (t *Task) fail(err error) *Task {
	failed := t.view(nil)
	if failed.err == nil {
		failed.err = err
	}
	return failed
}

func (t *Task) view(picked []int) *Task {
	view := *t
	view.picked = picked
	return &view
}

// Filter returns the view of the rows that keep accepts.
func (t *Task) Filter(keep func(Row) bool) *Task {
	return t.view(lists.Filter(t.picked, func(at int) bool { return keep(t.listing.rows[at]) }))
}

// Pick returns the view of the rows at these indices, in the task's order.
func (t *Task) Pick(indices ...int) *Task {
	indices = lists.Distinct(indices)
	if len(indices) > 0 && (indices[0] < 0 || indices[len(indices)-1] >= t.Len()) {
		return t.fail(fmt.Errorf("a row is out of range; the task has the rows 0 to %d", t.Len()-1))
	}
	return t.view(lists.Pick(t.picked, indices))
}

var errOtherTask = errors.New("these rows are not from this task")

// View returns the view of t that contains the rows of the parts. Each part must be a view of t.
func (t *Task) View(parts ...*Task) *Task {
	var picked []int
	for _, part := range parts {
		if part.err != nil {
			return t.fail(part.err)
		}
		if part.source != t.source {
			return t.fail(errOtherTask)
		}
		picked = slices.Grow(picked, part.Len())
		i := 0
		for _, r := range part.Rows() {
			for i < t.Len() && t.Row(i).Number < r.Number {
				i++
			}
			if i == t.Len() || t.Row(i).Number != r.Number {
				return t.fail(errOtherTask)
			}
			picked = append(picked, t.picked[i])
		}
	}
	if len(parts) > 1 {
		picked = lists.Distinct(picked)
	}
	return t.view(picked)
}

// Compact returns the same rows as a task that knows their classes and units only.
func (t *Task) Compact() *Task {
	if t.Len() == len(t.listing.rows) || t.err != nil {
		return t
	}
	return t.relist(lists.Pick(t.listing.rows, t.picked))
}

// Overlaps reports whether a row shares samples with a row of t.
func (t *Task) Overlaps(a Row) bool {
	i, _ := slices.BinarySearchFunc(t.picked, a.Number, func(at, number int) int { return t.listing.rows[at].Number - number })
	return slices.ContainsFunc(t.picked[max(i-1, 0):min(i+1, t.Len())], func(at int) bool {
		b := t.listing.rows[at]
		return a.Recording == b.Recording && a.Start < b.End && b.Start < a.End
	})
}

// MissingClass returns a class that has no row in t, or -1.
func (t *Task) MissingClass() int {
	return slices.Index(t.ClassCounts(), 0)
}

// ClassCounts returns the number of rows of each class.
func (t *Task) ClassCounts() []float64 {
	counts := make([]float64, len(t.listing.classes))
	for _, at := range t.picked {
		counts[t.listing.rows[at].Class]++
	}
	return counts
}
