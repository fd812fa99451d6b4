package draft

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A remark is what there is to say about one file.
type remark struct{ file, why string }

// noteFiles adds a note for each of the first few reasons among the remarks, and one for all the rest.
// Reasons that differ only in their numbers count as one.
func (d *Draft) noteFiles(what string, remarks []remark, advice string) {
	const most = 3
	groups := lists.GroupBy(remarks, func(r remark) string { return digits.ReplaceAllString(r.why, "0") })
	if len(groups) > most {
		rest := slices.Concat(groups[most-1:]...)
		rest[0].why = "for example, " + rest[0].why
		groups = append(groups[:most-1], rest)
	}
	for _, group := range groups {
		files := lists.Keys(group, func(r remark) string { return r.file })
		note := fmt.Sprintf("%s %s: %s", what, some(files, 2), shorten(group[0].why, 200))
		if advice != "" {
			note += "; " + advice
		}
		d.Notes = append(d.Notes, note)
	}
}

// some lists the first names, and counts the rest.
func some(names []string, most int) string {
	return lists.First(most, lists.Map(names, func(name string) string { return shorten(name, 80) }))
}

func shorten(text string, most int) string {
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	return string(runes[:most/2]) + "..." + string(runes[len(runes)-most/2:])
}

// Examples returns the first values of a column of the catalog, and counts the rest.
func (d *Draft) Examples(column string) string {
	return some(lists.Keys(d.Catalog.Recordings, func(r dataset.Recording) string {
		return cmp.Or(r.Attr[column], "(empty)")
	}), 5)
}
