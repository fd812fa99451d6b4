package dataset

import (
	"bufio"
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

// ReadTable reads a table separated by commas, semicolons, tabs or |. It skips a title above the header, empty
// rows, comments and columns with no name. A row that contains one of the expected column names is the header.
func ReadTable(path string, expected ...string) (t *Table, err error) {
	err = withTable(path, expected, func(f *tableFile) error {
		t, err = f.table()
		return err
	})
	return t, err
}

func parseTable(raw []byte, expected ...string) (*Table, error) {
	f, err := openTable(io.NewSectionReader(bytes.NewReader(raw), 0, int64(len(raw))), expected)
	if err != nil {
		return nil, err
	}
	return f.table()
}

// withTable opens the table at path for the time of a call, and names it in any error.
func withTable(path string, expected []string, use func(*tableFile) error) error {
	file, size, err := sigfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	f, err := openTable(io.NewSectionReader(file, 0, size), expected)
	if err == nil {
		err = use(f)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// A tableFile is a table that has been read through once, to check it and to learn
// which columns hold numbers. Its cells are not kept: a second reading gives them.
type tableFile struct {
	header []string
	isText []bool // by column
	rows   int
	sha256 string

	file       *io.SectionReader
	separator  byte
	returns    bool     // lines end in a carriage return alone
	bareQuotes bool     // as in: 5" pipe
	headerRow  []string // as in the file, with the columns that have no name
	headerLine int
	named      []int  // where the header's columns are in the file
	respell    []bool // by column: some number is not in Go's syntax
}

func openTable(file *io.SectionReader, expected []string) (*tableFile, error) {
	if file.Size() > MaxTableBytes {
		return nil, fmt.Errorf("%w: the limit is %d bytes per table", sigfile.ErrLimit, int64(MaxTableBytes))
	}
	f := &tableFile{file: file}
	head, err := io.ReadAll(io.LimitReader(cell.Text(f.start(), encoding.Nop), 256<<10))
	if err != nil {
		return nil, err
	}
	f.returns = !bytes.Contains(head, []byte("\n")) && bytes.Contains(bytes.TrimRight(head, "\r"), []byte("\r"))
	f.separator = cell.Separator(strings.FieldsFunc(string(head), func(r rune) bool { return r == '\n' || r == '\r' }))
	if err := f.checkSize(); err != nil {
		return nil, err
	}
	err = f.survey(expected)
	if errors.Is(err, csv.ErrBareQuote) {
		f.bareQuotes = true
		err = f.survey(expected)
	}
	return f, err
}

func (f *tableFile) start() io.Reader { return io.NewSectionReader(f.file, 0, f.file.Size()) }

var errCells = fmt.Errorf("%w: the limit is %d cells per table", sigfile.ErrLimit, MaxTableCells)

// checkSize counts the separators of a large file, which is far quicker than to read its cells.
func (f *tableFile) checkSize() error {
	if f.file.Size() <= MaxTableCells {
		return nil
	}
	in, buffer := f.start(), make([]byte, 1<<20)
	for cells := 0; cells <= MaxTableCells; {
		n, err := in.Read(buffer)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		cells += bytes.Count(buffer[:n], []byte{f.separator}) + bytes.Count(buffer[:n], []byte{'\n'})
	}
	return errCells
}

// table returns all the cells.
func (f *tableFile) table() (*Table, error) {
	t := &Table{Header: f.header, SHA256: f.sha256}
	err := f.each(func(row []string, line int) {
		t.Rows = append(t.Rows, slices.Clone(row))
		t.Lines = append(t.Lines, line)
	})
	return t, err
}

// each reads the rows again, with their numbers in Go's syntax. A row is valid only during the call.
func (f *tableFile) each(use func(row []string, line int)) error {
	var marks cell.Marks
	digest, err := f.readBody(func(row []string, line int) error {
		for j, s := range row {
			if !f.respell[j] || f.isText[j] {
				continue
			}
			if _, plain, ok := marks.Number(s); ok {
				row[j] = plain
			}
		}
		use(row, line)
		return nil
	})
	if err == nil && digest != f.sha256 {
		err = errors.New("it changed while it was being read")
	}
	return err
}

func filled(row []string) (n int) {
	for _, s := range row {
		if s != "" {
			n++
		}
	}
	return n
}

// readRows passes on each row that is not ignorable, and returns the SHA-256 of the file.
func (f *tableFile) readRows(use func(row []string, line int) error) (string, error) {
	hash := sha256.New()
	text := cell.Text(io.TeeReader(f.start(), hash), encoding.Nop)
	if f.returns {
		text = lineFeeds{text}
	}
	r := csv.NewReader(bufio.NewReaderSize(text, 64<<10))
	r.Comma = rune(f.separator)
	r.FieldsPerRecord = -1
	r.LazyQuotes = f.bareQuotes
	r.TrimLeadingSpace = f.separator != '\t'
	r.ReuseRecord = true
	for {
		row, err := r.Read()
		if errors.Is(err, io.EOF) {
			return hex.EncodeToString(hash.Sum(nil)), nil
		}
		if err != nil {
			return "", err
		}
		line, _ := r.FieldPos(0)
		for i, s := range row {
			if !isUTF8Text(s) {
				return "", fmt.Errorf("line %d is not UTF-8 text; save the table as CSV in UTF-8", line)
			}
			row[i] = cell.Trim(s)
			if strings.HasPrefix(row[i], "'") && isFormula(row[i][1:]) {
				row[i] = row[i][1:]
			}
		}
		if ignorable(row) {
			continue
		}
		if err := use(row, line); err != nil {
			return "", err
		}
	}
}

func isUTF8Text(s string) bool { return utf8.ValidString(s) && strings.IndexByte(s, 0) < 0 }

// lineFeeds reads each carriage return as a line feed.
type lineFeeds struct{ io.Reader }

func (r lineFeeds) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n")))
	return n, err
}

// readBody is readRows for the rows below the header, which it fits to the header.
func (f *tableFile) readBody(use func(row []string, line int) error) (string, error) {
	fitted := make([]string, len(f.named))
	width := len(f.headerRow)
	return f.readRows(func(row []string, line int) error {
		if line <= f.headerLine || slices.Equal(row, f.headerRow) { // tables may be pasted together
			return nil
		}
		if len(row) > width && filled(row[width:]) > 0 {
			return fmt.Errorf("line %d has %d cells, but the header has %d; put quotes around a cell that contains "+
				"the separator",
				line, len(row), width)
		}
		for to, from := range f.named {
			fitted[to] = ""
			if from < len(row) {
				fitted[to] = row[from]
			}
		}
		return use(fitted, line)
	})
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

var errEnough = errors.New("enough rows")

// findHeader looks for the header among the first rows.
func (f *tableFile) findHeader(expected []string) error {
	var top [][]string
	var lines []int
	_, err := f.readRows(func(row []string, line int) error {
		top = append(top, slices.Clone(row))
		lines = append(lines, line)
		if len(top) == 100 {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return err
	}
	if len(top) == 0 {
		return errors.New("the table is empty")
	}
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
	f.headerRow, f.headerLine = top[at], lines[at]
	f.named, f.header = nil, nil
	seen := map[string]bool{}
	for i, name := range f.headerRow {
		if unnamed.MatchString(name) {
			continue
		}
		if seen[cell.Fold(name)] {
			return fmt.Errorf("line %d: two columns are called %q; the table needs a header with unique names",
				f.headerLine, name)
		}
		seen[cell.Fold(name)] = true
		f.named = append(f.named, i)
		f.header = append(f.header, name)
	}
	return nil
}

// survey finds the header, counts the rows, and finds the columns that hold nothing but numbers and gaps.
func (f *tableFile) survey(expected []string) (err error) {
	if err := f.findHeader(expected); err != nil {
		return err
	}
	marks := make([]cell.Marks, len(f.header))
	f.isText, f.respell, f.rows = make([]bool, len(marks)), make([]bool, len(marks)), 0
	f.sha256, err = f.readBody(func(row []string, _ int) error {
		f.rows++
		if int64(f.rows)*int64(len(f.headerRow)) > MaxTableCells {
			return errCells
		}
		for j, s := range row {
			if f.isText[j] {
				continue
			}
			_, plain, ok := marks[j].Number(s)
			f.isText[j] = !ok && !cell.Missing(s)
			f.respell[j] = f.respell[j] || ok && plain != s
		}
		return nil
	})
	if err != nil {
		return err
	}
	if f.rows == 0 || len(f.header) == 0 {
		return errors.New("the table has no rows below its header")
	}
	return f.checkMarks(marks)
}

// checkMarks refuses a column of numbers that could be read in two ways.
func (f *tableFile) checkMarks(marks []cell.Marks) error {
	var whole cell.Marks
	for j := range marks {
		if !f.isText[j] {
			whole.Add(marks[j])
		}
	}
	for j := range marks {
		if f.isText[j] {
			continue
		}
		if err := marks[j].Check(whole, f.separator == ';'); err != nil {
			return fmt.Errorf("column %s: %w", f.header[j], err)
		}
	}
	return nil
}

// Inert returns text as a CSV cell that a spreadsheet does not read as a formula. It adds an apostrophe at the
// start if necessary. ReadTable removes the apostrophe.
func Inert(text string) string {
	if isFormula(text) {
		return "'" + text
	}
	return text
}

func isFormula(s string) bool {
	return len(s) > 1 && strings.IndexByte("=+-@\t\r", s[0]) >= 0 && !cell.IsNumber(s)
}
