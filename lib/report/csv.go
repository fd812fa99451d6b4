package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/dataset"
)

// A sheet writes CSV in which numbers are exact and text stays text.
type sheet struct {
	out   *csv.Writer
	cells []string
}

func newSheet(w io.Writer, header ...string) *sheet {
	s := &sheet{out: csv.NewWriter(w)}
	s.row(header)
	return s
}

// row writes a row. A slice gives a cell for each item, and NaN an empty cell.
func (s *sheet) row(values ...any) {
	s.cells = s.cells[:0]
	for _, value := range values {
		switch v := value.(type) {
		case string:
			s.cells = append(s.cells, dataset.Inert(v))
		case []string:
			for _, text := range v {
				s.cells = append(s.cells, dataset.Inert(text))
			}
		case float64:
			s.cells = append(s.cells, number(v))
		case []float64:
			for _, x := range v {
				s.cells = append(s.cells, number(x))
			}
		default:
			s.cells = append(s.cells, fmt.Sprint(v))
		}
	}
	_ = s.out.Write(s.cells) // close reports it
}

func (s *sheet) close() error {
	s.out.Flush()
	return s.out.Error()
}

// number writes the shortest decimal that reads back as v.
func number(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}
