package dataset

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/csv"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
	"github.com/faultlab-go/faultlab/lib/dataset/sigfile"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// The limits on a catalog or any other table.
const (
	MaxTableBytes = 2 << 30
	MaxTableCells = 1 << 27
)

// A Table is delimited text with a header. Its cells are trimmed, and those of
// a column of numbers are in Go's syntax.
type Table struct {
	Header []string
	Rows   [][]string // each as long as the header
	Lines  []int      // where each row begins in the file, from 1
	SHA256 string
}

// Column returns the index of the named column, regardless of case and spaces.
func (t *Table) Column(name string) (int, error) { return findColumn(t.Header, name) }

func findColumn(columns []string, name string) (int, error) {
	at := cell.Find(columns, name)
	if at < 0 {
		return at, fmt.Errorf("no column %q; the columns are: %s", name, cell.List(columns))
	}
	return at, nil
}

// ReadTable reads a table separated by commas, semicolons, tabs or bars. It
// passes over a title above the header, empty rows, comments and columns with no
// name. A row that holds one of the expected column names is the header.
func ReadTable(path string, expected ...string) (*Table, error) {
	f, size, err := sigfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if size > MaxTableBytes {
		return nil, fmt.Errorf("%s: %w: the limit is %d bytes a table", path, sigfile.ErrLimit, int64(MaxTableBytes))
	}
	raw := make([]byte, size)
	if _, err := io.ReadFull(f, raw); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	t, err := parseTable(raw, expected...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func parseTable(raw []byte, expected ...string) (*Table, error) {
	sum := sha256.Sum256(raw)
	t := &Table{SHA256: hex.EncodeToString(sum[:])}
	text, err := tableText(raw)
	if err != nil {
		return nil, err
	}
	sep := cell.Separator(strings.Split(string(text[:min(len(text), 256<<10)]), "\n"))
	if bytes.Count(text, []byte{sep})+bytes.Count(text, []byte{'\n'}) > MaxTableCells {
		return nil, errCells
	}
	err = t.split(text, sep, false)
	if errors.Is(err, csv.ErrBareQuote) { // as in: 5" pipe
		err = t.split(text, sep, true)
	}
	if err != nil {
		return nil, err
	}
	if err := t.takeHeader(expected); err != nil {
		return nil, err
	}
	return t, t.plainNumbers(sep == ';')
}

var errCells = fmt.Errorf("%w: the limit is %d cells a table", sigfile.ErrLimit, MaxTableCells)

// tableText returns raw as UTF-8 whose lines end in a line feed.
func tableText(raw []byte) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, len(raw)+bytes.MinRead))
	if _, err := buffer.ReadFrom(cell.Text(bytes.NewReader(raw), encoding.Nop)); err != nil {
		return nil, err
	}
	text := buffer.Bytes()
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	n := 0
	for line := range bytes.Lines(text) {
		if n++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("line %d is not UTF-8 text; save the table as CSV in UTF-8", n)
		}
	}
	return text, nil
}

func filled(row []string) (n int) {
	for _, s := range row {
		if s != "" {
			n++
		}
	}
	return n
}

// split sets the rows of t to those of text that are not ignorable.
func (t *Table) split(text []byte, sep byte, lazy bool) error {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = rune(sep), -1, lazy, sep != '\t'
	t.Rows, t.Lines = nil, nil
	for {
		row, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		for i, s := range row {
			if row[i] = cell.Trim(s); strings.HasPrefix(row[i], "'") && isFormula(row[i][1:]) {
				row[i] = row[i][1:]
			}
		}
		if !ignorable(row) {
			line, _ := r.FieldPos(0)
			t.Rows, t.Lines = append(t.Rows, row), append(t.Lines, line)
		}
	}
}

var totals = regexp.MustCompile(`(?i)^(grand )?(totals?|sum):?$`)

// ignorable reports a row that is empty, a rule of dashes, a comment, Excel's
// hint of the separator, or a spreadsheet's sums.
func ignorable(row []string) bool {
	n := filled(row)
	return !slices.ContainsFunc(row, func(s string) bool { return strings.Trim(s, "-=`") != "" }) ||
		n == 1 && (cell.IsComment(row[0]) || strings.HasPrefix(row[0], "sep=")) ||
		n < len(row) && totals.MatchString(row[0])
}

// unnamed matches the heading of a column that has none, as pandas writes it back too.
var unnamed = regexp.MustCompile(`^(Unnamed: \d+)?$`)

// takeHeader finds the header among the rows, and fits those below it to it.
func (t *Table) takeHeader(expected []string) error {
	if len(t.Rows) == 0 {
		return errors.New("the table is empty")
	}
	top := t.Rows[:min(len(t.Rows), 100)]
	sizes := lists.GroupBy(lists.Map(top, filled), func(n int) int { return n })
	usual := slices.MaxFunc(sizes, func(a, b []int) int { return cmp.Or(len(a)-len(b), a[0]-b[0]) })[0]
	at := slices.IndexFunc(top, func(row []string) bool {
		return 2*filled(row) > usual && slices.ContainsFunc(expected, func(name string) bool { return cell.Find(row, name) >= 0 })
	})
	if at < 0 {
		at = slices.IndexFunc(top, func(row []string) bool {
			return 3*filled(row) > 2*usual || row[0] == "" && filled(row)+1 == usual
		})
	}
	header, rows, lines := t.Rows[at], t.Rows[at+1:], t.Lines[at+1:]
	var named []int
	seen := map[string]bool{}
	for i, name := range header {
		if unnamed.MatchString(name) {
			continue
		}
		if seen[cell.Fold(name)] {
			return fmt.Errorf("line %d: two columns are called %q; the table needs a header of distinct names", t.Lines[at], name)
		}
		seen[cell.Fold(name)] = true
		named, t.Header = append(named, i), append(t.Header, name)
	}
	if int64(len(rows))*int64(len(header)) > MaxTableCells {
		return errCells
	}
	t.Rows, t.Lines = nil, nil
	for i, row := range rows {
		if len(row) > len(header) && filled(row[len(header):]) > 0 {
			return fmt.Errorf("line %d has %d cells and the header has %d; quote a cell that holds the separator", lines[i], len(row), len(header))
		}
		if slices.Equal(row, header) { // tables pasted together
			continue
		}
		row = append(row, make([]string, max(0, len(header)-len(row)))...)
		for to, from := range named {
			row[to] = row[from]
		}
		t.Rows, t.Lines = append(t.Rows, row[:len(named)]), append(t.Lines, lines[i])
	}
	if len(t.Rows) == 0 || len(named) == 0 {
		return errors.New("the table has no rows below its header")
	}
	return nil
}

// plainNumbers respells the columns that hold nothing but numbers and gaps.
func (t *Table) plainNumbers(semicolons bool) error {
	marks := make([]cell.Marks, len(t.Header))
	isText, respell := make([]bool, len(marks)), make([]bool, len(marks))
	for _, row := range t.Rows {
		for j, s := range row {
			if isText[j] {
				continue
			}
			_, plain, ok := marks[j].Number(s)
			isText[j] = !ok && !cell.Missing(s)
			respell[j] = respell[j] || ok && plain != s
		}
	}
	var file cell.Marks
	for j := range marks {
		if !isText[j] {
			file.Add(marks[j])
		}
	}
	for j := range marks {
		if isText[j] {
			continue
		}
		if err := marks[j].Check(file, semicolons); err != nil {
			return fmt.Errorf("column %s: %w", t.Header[j], err)
		}
		if !respell[j] {
			continue
		}
		for _, row := range t.Rows {
			if _, plain, ok := marks[j].Number(row[j]); ok {
				row[j] = plain
			}
		}
	}
	return nil
}

// Inert returns text as a CSV cell that no spreadsheet takes for a formula, by
// putting an apostrophe before it if need be. ReadTable takes that off again.
func Inert(text string) string {
	if isFormula(text) {
		return "'" + text
	}
	return text
}

func isFormula(s string) bool {
	return len(s) > 1 && strings.IndexByte("=+-@\t\r", s[0]) >= 0 && !cell.IsNumber(s)
}
