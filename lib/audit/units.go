package audit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/naming"
	"github.com/faultlab-go/faultlab/lib/task"
)

// FalseUnits reports unit names that contain an operating condition, such as B_800 and B_1000, if a fold trains on
// one and tests on another that differs in nothing else. These are probably one unit, so the split is leaky.
func FalseUnits(t *task.Task, folds []task.Fold) []Finding {
	unit := t.Spec().Unit
	if isConfirmed(t, unit) {
		return nil
	}
	recordings := make([][]task.Row, len(t.UnitNames()))
	for _, r := range t.FirstRows() {
		recordings[r.Unit] = append(recordings[r.Unit], r)
	}
	names := lists.Map(t.UnitNames(), nameParts)
	var conditions []string
	described := false // a column such as the size of the fault explains the large numbers in the names
	for _, column := range t.Catalog().Columns {
		switch roleOf(column) {
		case operating:
			if shorter := withoutColumn(t, column, names, recordings); shorter != nil {
				names = shorter
				conditions = append(conditions, column)
			}
		case faultDetail:
			shorter := withoutColumn(t, column, names, recordings)
			described = described || shorter != nil && !slices.ContainsFunc(slices.Concat(shorter...), isSpeed)
		}
	}
	if shorter := withoutSpeeds(names, recordings, described); shorter != nil {
		names = shorter
		conditions = append(conditions, "a number that looks like a speed or a load")
	}
	if len(conditions) == 0 {
		return nil
	}
	stems := lists.Map(names, func(parts []string) string { return strings.Join(parts, " ") })
	stem := func(r task.Row) string { return fmt.Sprint(r.Class, " ", stems[r.Unit]) }
	for _, both := range task.OnBothSides(folds, stem) {
		same := t.Filter(func(r task.Row) bool { return stem(r) == both }).Units()
		if len(same) > 1 {
			return []Finding{{Check: FalseUnitsCheck, Level: Leak,
				Detail: fmt.Sprintf("the units %s differ only in %s, so they are probably one physical unit, which "+
					"is in both training and test",
					lists.Text(same), strings.Join(conditions, " and ")),
				Fix: "give all recordings of one physical unit the same name; if these are separate units, " + confirm(unit)}}
		}
	}
	return nil
}

// nameParts splits a name into words and numbers, and spells each number in one way.
func nameParts(name string) []string {
	return lists.Map(naming.Words(name), func(word string) string {
		if number, err := strconv.ParseFloat(word, 64); err == nil {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
		return word
	})
}

// withoutColumn takes each unit's value in a column out of its name. It returns
// nil unless every unit that has a single value there has it in its name.
func withoutColumn(t *task.Task, column string, names [][]string, recordings [][]task.Row) [][]string {
	shorter, taken := slices.Clone(names), map[string]bool{}
	for unit, rows := range recordings {
		values := lists.Keys(rows, cell(t, column))
		if len(values) != 1 || values[0] == "" {
			continue
		}
		value, name := nameParts(values[0]), names[unit]
		at := len(name) - len(value)
		for at >= 0 && !slices.Equal(name[at:at+len(value)], value) {
			at--
		}
		if at < 0 {
			return nil
		}
		shorter[unit] = slices.Concat(name[:at], name[at+len(value):])
		taken[values[0]] = true
	}
	if len(taken) < 2 {
		return nil
	}
	return shorter
}

// isSpeed reports a number in the usual range of rpm. Serial numbers and the sizes of faults are seldom that large.
func isSpeed(part string) bool {
	number, err := strconv.Atoi(part)
	return err == nil && number >= 300 && number <= 6000
}

// withoutSpeeds takes out of the names the numbers that are conditions by their look, or returns nil. Such a number
// stands beside a word such as rpm. Or it is a speed that recurs in another class, and is no part of a count (401, 402).
func withoutSpeeds(names [][]string, recordings [][]task.Row, described bool) [][]string {
	classes := map[string][]int{}
	for unit, rows := range recordings {
		for _, part := range lists.Filter(names[unit], isSpeed) {
			classes[part] = lists.Distinct(append(classes[part], lists.Map(rows, classOf)...))
		}
	}
	recurs := func(part string) bool {
		number, _ := strconv.Atoi(part)
		return len(classes[part]) > 1 && classes[strconv.Itoa(number-1)] == nil && classes[strconv.Itoa(number+1)] == nil
	}
	isMeasure := func(word string) bool {
		return slices.Contains([]string{"rpm", "rps", "hz", "hp", "kw", "nm", "kn", "lbs"}, word)
	}
	shorter, changed := make([][]string, len(names)), false
	for unit, name := range names {
		for i, part := range name {
			measured := i+1 < len(name) && isMeasure(name[i+1]) || i > 0 && slices.Contains([]string{"rpm", "speed", "load"}, name[i-1])
			if !described && recurs(part) || measured && part[0] >= '0' && part[0] <= '9' {
				changed = true
			} else {
				shorter[unit] = append(shorter[unit], part)
			}
		}
	}
	if !changed {
		return nil
	}
	return shorter
}
