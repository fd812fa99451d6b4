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

// rises reports a column of numbers that only rise, in too many rows for chance.
func rises(c *dataset.Catalog, column string) bool {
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

// giveaways reports the columns that a pattern has swept into the features, although
// they number the rows or restate the label. One that is named in full is meant.
func (a *auditor) giveaways() (found []Finding) {
	var swept []string
	for _, t := range a.features {
		for _, set := range t.Sets() {
			if c, ok := set.Extractor.(feature.Columns); ok {
				swept = append(swept, lists.Filter(set.Columns, func(name string) bool { return !c.Spells(name) })...)
			}
		}
	}
	for _, column := range lists.Distinct(swept) {
		var fault string
		switch {
		case rises(a.task.Catalog(), column):
			fault = "only rises, as a row's number or time does"
		case a.task.Catalog().Repeats(column) && tellByCell(a.task, cell(a.task, column)) != nil:
			fault = "gives the label away"
		default:
			continue
		}
		found = append(found, Finding{Check: "giveaway", Level: Leak,
			Detail: fmt.Sprintf("a * in use makes column %s a feature, and it %s", column, fault),
			Fix:    "narrow the pattern or, if the column is a true measurement, add its full name to use"})
	}
	return found
}
