package audit

import (
	"fmt"
	"regexp"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

var figures = regexp.MustCompile(`[\d.]+`)

// doubtfulFiles reports the readers' notes, such as a contradicted rate. Notes that
// differ only in their figures are one finding.
func doubtfulFiles(t *task.Task) []Finding {
	type noted struct {
		recording int
		note      string
	}
	var all []noted
	for _, r := range t.FirstRows() {
		for _, note := range t.Surveys()[r.Recording].Notes {
			all = append(all, noted{r.Recording, note})
		}
	}
	kinds := lists.GroupBy(all, func(n noted) string { return figures.ReplaceAllString(n.note, "") })
	return lists.Map(kinds, func(same []noted) Finding {
		recordings := lists.Distinct(lists.Map(same, func(n noted) int { return n.recording }))
		detail := fmt.Sprintf("%s: %s", listRecordings(t, recordings[:1]), same[0].note)
		if len(recordings) > 1 {
			detail += "; the same applies to " + listRecordings(t, recordings[1:])
		}
		return Finding{Check: "reading", Level: Warning, Detail: detail,
			Fix: "check the file with faultlab inspect, and the columns rate, time_column and encoding of the catalog"}
	})
}
