package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/report"
)

// A numbered is a row of a CSV file, counted as a spreadsheet does.
type numbered struct {
	report.Record
	number int
}

// keyColumns tell the rows of a table apart.
var keyColumns = []string{"file", "recording", "claim", "split", "model", "a", "b", "round", "fold", "metric", "check", "unit", "class", "truth", "predicted"}

func (r numbered) String() string {
	var keys []string
	for _, column := range r.Columns() {
		if slices.Contains(keyColumns, column) {
			keys = append(keys, column+" "+excerpt(r.Text(column), 0))
		}
	}
	if len(keys) == 0 {
		return fmt.Sprintf("row %d", r.number)
	}
	return fmt.Sprintf("row %d (%s)", r.number, strings.Join(keys, ", "))
}

// records returns the rows, except those of models that were not run.
func (l *allowance) records(content []byte) (records []numbered, err error) {
	rows, err := report.ReadRecords(content, "")
	for i, r := range rows {
		if !l.skips(r.Text("model")) {
			records = append(records, numbered{r, i + 2})
		}
	}
	return records, err
}

// difference describes the first cell of two CSV files that differs by more than l allows, if any.
func (l *allowance) difference(file string, stored, computed []byte) string {
	was, err := l.records(stored)
	if err != nil {
		return fmt.Sprintf("%s is damaged: %v", file, err)
	}
	now, _ := l.records(computed) // a sheet wrote it
	for i := range min(len(was), len(now)) {
		if !slices.Equal(was[i].Columns(), now[i].Columns()) {
			return lineDifference(file, stored, computed)
		}
		for _, column := range now[i].Columns() {
			if a, b := was[i].Text(column), now[i].Text(column); a != b && !l.allows(file, column, was[i].Record, now[i].Record) {
				return fmt.Sprintf("%s, %s, column %s: %s", file, was[i], column, contrast(a, b))
			}
		}
	}
	switch {
	case len(was) > len(now):
		return fmt.Sprintf("%s, %s: stored, but not recomputed", file, was[len(now)])
	case len(was) < len(now):
		return fmt.Sprintf("%s, %s: recomputed, but not stored", file, now[len(was)])
	}
	return ""
}

func lineDifference(file string, stored, computed []byte) string {
	was, now := append(strings.SplitAfter(string(stored), "\n"), ""), append(strings.SplitAfter(string(computed), "\n"), "")
	i := 0
	for i < min(len(was), len(now))-1 && was[i] == now[i] {
		i++
	}
	a, b := strings.TrimSuffix(was[i], "\n"), strings.TrimSuffix(now[i], "\n")
	if a == b {
		a, b = was[i], now[i]
	}
	return fmt.Sprintf("%s, line %d: %s", file, i+1, contrast(a, b))
}

// contrast quotes two texts at their first difference.
func contrast(stored, computed string) string {
	a, b := []rune(stored), []rune(computed)
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	return fmt.Sprintf("stored %q, now %q", excerpt(stored, at), excerpt(computed, at))
}

// excerpt returns the part of text around a rune.
func excerpt(text string, at int) string {
	const width = 70
	runes := []rune(text)
	from := max(0, min(at-width/2, len(runes)-width))
	if text = string(runes[from:min(from+width, len(runes))]); from > 0 {
		text = "…" + text
	}
	if from+width < len(runes) {
		text += "…"
	}
	return text
}
