package report

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A Record is one row of a result's CSV table.
type Record struct{ header, cells []string }

// Text returns the cell of a column, or "" where the table has no such column.
func (r Record) Text(column string) string {
	at := slices.Index(r.header, column)
	if at < 0 {
		return ""
	}
	if text, ok := strings.CutPrefix(r.cells[at], "'"); ok && dataset.Inert(text) != text {
		return text
	}
	return r.cells[at]
}

// Number returns the cell of a column as a number, or NaN where it is none.
func (r Record) Number(column string) float64 {
	v, err := strconv.ParseFloat(r.Text(column), 64)
	if err != nil {
		return math.NaN()
	}
	return v
}

// Columns returns the names of the table's columns.
func (r Record) Columns() []string { return r.header }

func (r Record) whole(column string) int { return int(r.Number(column)) }

func (r Record) is(column string) bool { return r.Text(column) == "true" }

// ReadRecords reads a table that has at least the columns in header, which are separated by commas. Columns after a
// | are optional.
func ReadRecords(text []byte, header string) ([]Record, error) {
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("the file is empty")
	}
	required, _, _ := strings.Cut(header, "|")
	for column := range strings.SplitSeq(required, ",") {
		if column != "" && !slices.Contains(rows[0], column) {
			return nil, fmt.Errorf("the column %s is missing", column)
		}
	}
	return lists.Map(rows[1:], func(cells []string) Record { return Record{rows[0], cells} }), nil
}
