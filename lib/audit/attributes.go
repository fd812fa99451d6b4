package audit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// confounds tests the rate, the length, each attribute of the catalog and the channels that hold a condition.
func (a *auditor) confounds(t *task.Task) (found []Finding) {
	if len(t.Spec().Channels) > 0 {
		found = slices.Concat(rateConfound(t), lengthConfound(t), a.conditionChannels(t))
	}
	for _, column := range a.attributes() {
		found = append(found, a.columnConfound(t, column)...)
	}
	return found
}

// attributes returns the columns that describe a recording. A column that mostly differs from row
// to row is a name, a checksum or a measurement, and counts only if it has the name of an operating condition.
func (a *auditor) attributes() []string {
	if a.described == nil {
		spec := a.task.Spec()
		a.described = append([]string{}, lists.Filter(a.task.Catalog().Columns, func(column string) bool {
			isFile := column == "file" || strings.HasPrefix(column, "file.") || slices.Contains(spec.Channels, column)
			if isFile || column == spec.Label || column == spec.Unit || column == "rate" && len(spec.Channels) > 0 {
				return false
			}
			return roleOf(column) == operating || a.task.Catalog().Repeats(column)
		})...)
	}
	return a.described
}

func rateConfound(t *task.Task) []Finding {
	rate := func(r task.Row) string { return strconv.FormatFloat(traceOf(t, r, 0).Rate, 'g', 3, 64) }
	separated := separationByCell(t, rate)
	if separated == nil {
		return nil
	}
	f := Finding{Check: attributeCheck, Level: Confound, Detail: "rate " + separated.String(),
		Fix: "record every class at the same rate"}
	if t.Spec().Rate > 0 {
		f.Level = Warning
		f.Fix = "the study resamples the recordings, but the filters of the recorder may still differ; " +
			"to be sure, " + f.Fix
	}
	return []Finding{f}
}

func lengthConfound(t *task.Task) []Finding {
	separated := separationByCell(t, func(r task.Row) string { return strconv.Itoa(traceOf(t, r, 0).Samples) })
	if separated == nil {
		return nil
	}
	f := Finding{Check: attributeCheck, Level: Confound, Detail: "length " + separated.String(),
		Fix: "set window in [data], so that every row has the same length"}
	if t.Spec().Window > 0 {
		f.Level = Warning
		f.Fix = "no model sees the length, but check that the classes were recorded in the same way"
	}
	return []Finding{f}
}

// columnConfound reports a column that separates the classes, unless it only describes the fault and no model reads it.
func (a *auditor) columnConfound(t *task.Task, column string) []Finding {
	role, read := roleOf(column), a.readsColumn(column)
	if role == faultDetail && !read || isConfirmed(t, column) {
		return nil
	}
	value := cell(t, column)
	separated := separationByCell(t, value)
	if separated == nil {
		return nil
	}
	f := Finding{Check: attributeCheck, Level: Confound, Detail: column + " " + separated.String(),
		Fix: fmt.Sprintf("record every class at the same values of %s, or keep one value with `where`", column)}
	switch {
	case read:
		f.Fix = fmt.Sprintf("remove %s from the features; if it is a symptom of the fault, %s", column, confirm(column))
		if role != unknownRole {
			f.Check = conditionCheck
		}
	case role == unknownRole && restates(t, value, separated.classes):
		f.Level = Warning
		f.Fix = "no model uses this column, so it is harmless if it only describes the fault; if it is a condition " +
			"of the recording, " + f.Fix
	}
	return []Finding{f}
}

// restates reports whether each value belongs to one class, or the separated classes have their
// names in their values, or they or all the other classes have one value each.
func restates(t *task.Task, value func(task.Row) string, separated []string) bool {
	rows := lists.Filter(t.FirstRows(), func(r task.Row) bool { return value(r) != "" })
	pairs := func(rows []task.Row) int {
		return len(lists.Keys(rows, func(r task.Row) string { return strconv.Itoa(r.Class) + " " + value(r) }))
	}
	ofSeparated := lists.Filter(rows, func(r task.Row) bool { return slices.Contains(separated, t.Classes()[r.Class]) })
	others := lists.Filter(rows, func(r task.Row) bool { return !slices.Contains(separated, t.Classes()[r.Class]) })
	oneEach := func(rows []task.Row) bool { return pairs(rows) == len(lists.Keys(rows, classOf)) }
	named := !slices.ContainsFunc(ofSeparated, func(r task.Row) bool {
		return !strings.Contains(value(r), t.Classes()[r.Class])
	})
	return pairs(rows) == len(lists.Keys(rows, value)) || named || oneEach(ofSeparated) || oneEach(others)
}

func (a *auditor) readsColumn(column string) bool {
	return slices.ContainsFunc(a.features, func(t *task.Task) bool {
		return slices.ContainsFunc(t.Sets(), func(s task.Set) bool {
			_, isColumns := s.Extractor.(feature.Columns)
			return isColumns && slices.ContainsFunc(s.Columns, func(name string) bool { return strings.EqualFold(name, column) })
		})
	})
}

// isConfirmed reports whether the user has confirmed that a channel or a column is what the study takes it for.
func isConfirmed(t *task.Task, name string) bool {
	return slices.ContainsFunc(t.Spec().Confirmed, func(confirmed string) bool { return strings.EqualFold(confirmed, name) })
}

func confirm(name string) string { return fmt.Sprintf("add confirmed = [%q] to [data]", name) }
