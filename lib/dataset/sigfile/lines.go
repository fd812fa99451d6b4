package sigfile

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
)

// headLines is how far a file is looked into to find its layout.
const headLines = 256

// spaces is the separator that stands for any run of white space.
const spaces = ' '

// emptyCell is how a missing sample, or a blank row, is written in a file of one column.
const emptyCell = `""`

// lines reads text a line at a time, and can look ahead.
type lines struct {
	scanner *bufio.Scanner
	ahead   string // whole lines
	number  int    // of the line last returned
}

func (d *decoder) newLines(r io.Reader) *lines {
	s := bufio.NewScanner(filler{cell.Text(r, d.charset)})
	s.Buffer(make([]byte, chunk), MaxLine)
	s.Split(scanBlock)
	return &lines{scanner: s}
}

// A filler fills the buffer at each read. A scanner searches all that it holds
// after each, so short reads would make a long line cost its length squared.
type filler struct{ io.Reader }

func (f filler) Read(p []byte) (int, error) {
	n, err := io.ReadFull(f.Reader, p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return n, err
}

// scanBlock cuts text into blocks of whole lines, so that a line costs no allocation.
func scanBlock(data []byte, atEOF bool) (advance int, block []byte, err error) {
	end := bytes.LastIndexByte(data, '\n') + 1
	if end == 0 {
		end = bytes.LastIndexByte(bytes.TrimRight(data, "\r"), '\r') + 1
	}
	if atEOF {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// more adds a block to the text ahead, and reports whether there was one.
func (l *lines) more() bool {
	if !l.scanner.Scan() {
		return false
	}
	block := l.scanner.Text()
	if !strings.Contains(block, "\n") {
		block = strings.ReplaceAll(block, "\r", "\n")
	}
	l.ahead += block
	return true
}

// firstLine returns the first line of text without its ending, and its length with it.
func firstLine(text string) (line string, length int) {
	line, _, _ = strings.Cut(text, "\n")
	length = min(len(line)+1, len(text))
	for line != "" && (line[len(line)-1] == '\r' || line[len(line)-1] == 0x1a) { // DOS ends a file with Ctrl-Z
		line = line[:len(line)-1]
	}
	return line, length
}

// head returns the next lines without using them up: headLines, or a megabyte.
func (l *lines) head() (head []string) {
	for at := 0; len(head) < headLines && (at < 1<<20 || len(head) < 4) && (at < len(l.ahead) || l.more()); {
		line, length := firstLine(l.ahead[at:])
		head, at = append(head, line), at+length
	}
	return head
}

func (l *lines) next() (string, bool) {
	if l.ahead == "" && !l.more() {
		return "", false
	}
	line, length := firstLine(l.ahead)
	l.ahead = l.ahead[length:]
	l.number++
	return line, true
}

func (l *lines) err() error {
	if errors.Is(l.scanner.Err(), bufio.ErrTooLong) {
		return tooMany("bytes per line", MaxLine)
	}
	return l.scanner.Err()
}

// split cuts a line into trimmed cells, reusing the storage of cells.
func split(cells []string, line string, sep byte) []string {
	cells = cells[:0]
	if sep != spaces && strings.IndexByte(line, '"') < 0 {
		start := 0
		for i := range len(line) {
			if line[i] == sep {
				cells, start = append(cells, cell.Trim(line[start:i])), i+1
			}
		}
		return append(cells, cell.Trim(line[start:]))
	}
	if strings.IndexByte(line, '"') < 0 {
		return slices.AppendSeq(cells, strings.FieldsSeq(line))
	}
	if line == emptyCell {
		return append(cells, "NaN")
	}
	if sep == spaces {
		line = strings.TrimSpace(line)
	}
	r := csv.NewReader(strings.NewReader(line))
	r.Comma, r.LazyQuotes, r.TrimLeadingSpace = rune(sep), true, sep != '\t'
	record, _ := r.Read() // lazy quotes cannot fail
	for _, s := range record {
		cells = append(cells, cell.Trim(s))
	}
	return cells
}

func blank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(s string) bool { return s != "" })
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "%") || cell.IsComment(line)
}
