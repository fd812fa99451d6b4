package audit

import (
	"fmt"
	"math"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

func cell(t *task.Task, column string) func(task.Row) string {
	return func(r task.Row) string { return t.Recording(r).Cell(column) }
}

// alwaysIncreases reports a column of numbers that always increase, in too many rows for chance.
func alwaysIncreases(c *dataset.Catalog, column string) bool {
	last := math.Inf(-1)
	for _, r := range c.Recordings {
		v, err := strconv.ParseFloat(r.Cell(column), 64)
		if err != nil || v <= last {
			return false
		}
		last = v
	}
	return len(c.Recordings) >= 12
}

// revealingColumns reports the columns that a pattern has added to the features, although they
// number the rows or repeat the label. A column that is named in full is intended.
func (a *auditor) revealingColumns() (found []Finding) {
	var matched []string
	for _, t := range a.features {
		for _, set := range t.Sets() {
			if c, ok := set.Extractor.(feature.Columns); ok {
				matched = append(matched, lists.Filter(set.Columns, func(name string) bool { return !c.Spells(name) })...)
			}
		}
	}
	for _, column := range lists.Distinct(matched) {
		var fault string
		switch {
		case alwaysIncreases(a.task.Catalog(), column):
			fault = "always increases, like a row number or a time"
		case a.task.Catalog().Repeats(column) && separationByCell(a.task, cell(a.task, column)) != nil:
			fault = "reveals the label"
		default:
			continue
		}
		found = append(found, Finding{Check: "giveaway", Level: Leak,
			Detail: fmt.Sprintf("a pattern with * in the key use makes column %s a feature, but "+
				"this column %s", column, fault),
			Fix: "make the pattern more specific or, if the column is a real measurement, add its full name " +
				"to the key use"})
	}
	return found
}
