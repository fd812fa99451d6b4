package audit

import (
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

func (a *auditor) cell(column string) func(task.Row) string {
	return func(r task.Row) string { return a.task.Recording(r).Attr[column] }
}

// repeats reports a column with at most half as many values as rows.
func (a *auditor) repeats(column string) bool {
	catalog := a.task.Catalog()
	values, most := map[string]bool{}, len(catalog.Recordings)/2
	if a.varied == nil {
		a.varied = surelyVaried(catalog, most)
	}
	if a.varied[column] {
		return false
	}
	for r := 0; r < len(catalog.Recordings) && len(values) <= most; r++ {
		values[catalog.Recordings[r].Attr[column]] = true
	}
	return len(values) <= most
}

// surelyVaried returns columns that have more than so many values, though maybe not all such.
// It counts hashes, a row at a time, which is far quicker on a feature table than counting each column's values.
func surelyVaried(c *dataset.Catalog, most int) map[string]bool {
	varied, seed, slots := map[string]bool{}, maphash.MakeSeed(), 4*len(c.Recordings)
	seen, hashes := make([]bool, slots*len(c.Columns)), make([]int, len(c.Columns))
	for _, r := range c.Recordings {
		for j, column := range c.Columns {
			if hashes[j] > most {
				continue
			}
			if at := slots*j + int(maphash.String(seed, r.Attr[column])%uint64(slots)); !seen[at] {
				seen[at], hashes[j] = true, hashes[j]+1
			}
		}
	}
	for j, column := range c.Columns {
		varied[column] = hashes[j] > most
	}
	return varied
}

// rises reports a column of numbers that only rise, in too many rows for chance.
func rises(c *dataset.Catalog, column string) bool {
	last := math.Inf(-1)
	for _, r := range c.Recordings {
		v, err := strconv.ParseFloat(r.Attr[column], 64)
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
				swept = append(swept, lists.Filter(set.Columns, func(name string) bool { return !slices.Contains(c.Use, name) })...)
			}
		}
	}
	for _, column := range lists.Distinct(swept) {
		var fault string
		switch {
		case rises(a.task.Catalog(), column):
			fault = "only rises, as a row's number or time does"
		case a.repeats(column) && len(confound(a.task, column, a.cell(column))) > 0:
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
