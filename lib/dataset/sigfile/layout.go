package sigfile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A layout is what the first lines of a text file tell of the whole.
type layout struct {
	sep    byte
	start  int        // the number of lines above the samples
	kinds  []kind     // of each column
	header []string   // nil if there is none
	rows   [][]string // the first rows of samples
	step   timing     // of all channels, if the header states it
}

// A kind is what a cell holds, or a column mostly does.
type kind int

const (
	missing kind = iota
	number
	stamp // text that begins with a digit, as dates and times do
	words
)

func kindOf(s string) kind {
	switch {
	case cell.Missing(s):
		return missing
	case cell.IsNumber(s):
		return number
	case s[0] >= '0' && s[0] <= '9' || s[0] == '-' && strings.HasSuffix(s, " sec"):
		return stamp
	}
	return words
}

func countNumbers(cells []string) (n int) {
	for _, s := range cells {
		if kindOf(s) == number {
			n++
		}
	}
	return n
}

var errNoNumbers = unsupported("text with no columns of numbers in its first lines")

func findLayout(head []string) (layout, error) {
	if l, ok := scopeLayout(head); ok {
		return l, nil
	}
	body := slices.DeleteFunc(slices.Clone(head), func(line string) bool {
		return isComment(line) || !strings.ContainsAny(line, "0123456789") && !strings.Contains(strings.ToLower(line), "nan")
	})
	if len(body) == 0 {
		return layout{}, errNoNumbers
	}
	body = body[max(len(body)/3, len(body)-30):] // below any preamble
	l, err := layoutBy(head, separator(body))
	if err != nil || l.sep != ',' || slices.ContainsFunc(l.rows, notDecimalComma) {
		return l, err
	}
	// Each line is like 12,5: two integers, or one number with a decimal comma.
	switch {
	case l.header != nil:
		return l, nil
	case slices.ContainsFunc(l.rows, func(row []string) bool { return len(row) == 2 && (row[0] == "-0" || padded.MatchString(row[1])) }),
		l.start > 0 && cell.Trim(head[l.start-1]) != "" && !isComment(head[l.start-1]) && !strings.Contains(head[l.start-1], ","):
		return layoutBy(head, ';')
	}
	return l, fmt.Errorf("line %d: %s may be two integers or one number with a decimal comma; add a header line", l.start+1, head[l.start])
}

var (
	decimalComma = regexp.MustCompile(`^[-+]?\d+(,\d+([eE][-+]?\d+)?)?$`)
	padded       = regexp.MustCompile(`^0\d`)
)

func notDecimalComma(row []string) bool { return !decimalComma.MatchString(strings.Join(row, ",")) }

// separator finds what separates the cells of lines of samples. Unlike a table's
// text, numbers may be separated by spaces. A file of one column gets a separator
// that it does not hold.
func separator(lines []string) byte {
	holds := func(sep byte) func(string) bool {
		return func(line string) bool { return len(split(nil, line[:min(len(line), 4096)], sep)) > 1 }
	}
	joined := func(s string) bool { // as in: 5 Mar 10:00,0.3,12
		return strings.HasSuffix(s, ",") || strings.Contains(s, ",") && !cell.IsNumber(s)
	}
	spaced := lists.Filter(lines, func(line string) bool {
		cells := split(nil, line[:min(len(line), 4096)], spaces)
		return len(cells) > 1 && countNumbers(cells) > 0 && !slices.ContainsFunc(cells, joined)
	})
	switch sep := cell.Separator(lines); {
	case sep != ',' && 2*len(lists.Filter(lines, holds(sep))) > len(lines):
		return sep
	case 2*len(spaced) > len(lines):
		return spaces
	case slices.ContainsFunc(lines, holds(',')):
		return ','
	}
	return ';'
}

func layoutBy(head []string, sep byte) (layout, error) {
	rows := make([][]string, len(head))
	widths, width := map[int]int{}, 0
	var counts [][words + 1]int
	for i, line := range head {
		if isComment(line) {
			continue
		}
		rows[i] = split(nil, line, sep)
		if countNumbers(rows[i]) == 0 {
			continue
		}
		n := len(rows[i])
		if widths[n]++; widths[n] >= widths[width] {
			width = n
		}
		counts = append(counts, make([][words + 1]int, max(0, n-len(counts)))...)
		for j, s := range rows[i] {
			counts[j][kindOf(s)]++
		}
	}
	l := layout{sep: sep, kinds: make([]kind, width)}
	for j := range l.kinds {
		for k := number; k <= words; k++ {
			if counts[j][k] > 0 && (l.kinds[j] == missing || counts[j][k] > counts[j][l.kinds[j]]) {
				l.kinds[j] = k
			}
		}
	}
	if !slices.Contains(l.kinds, number) {
		return l, errNoNumbers
	}
	for ; l.start < len(rows); l.start++ {
		row := rows[l.start]
		if l.fits(row) && (len(row) >= width && head[l.start] != emptyCell || l.start+1 == len(rows) || l.fits(rows[l.start+1])) {
			break
		}
	}
	if l.start == len(rows) {
		return l, errNoNumbers
	}
	l.rows = slices.DeleteFunc(slices.Clone(rows[l.start:]), blank)
	if err := l.findHeader(head); err != nil || l.header != nil || len(l.rows) < 2 {
		return l, err
	}
	// pandas heads unnamed columns 0,1,2, and leaves a gap above its index.
	if first := l.rows[0]; first[0] == "" && l.rows[1][0] == "0" && counting(first[1:]) ||
		len(first) > 1 && counting(first) && strings.ContainsAny(strings.Join(l.rows[1], ""), ".,") && !l.rises(column{}) {
		if first[0] == "" {
			l.header = make([]string, len(first))
		}
		l.start, l.rows = l.start+1, l.rows[1:]
	}
	return l, nil
}

// counting reports whether the cells are 0, 1, 2 and so on.
func counting(cells []string) bool {
	for i, s := range cells {
		if s != strconv.Itoa(i) {
			return false
		}
	}
	return len(cells) > 0
}

// fits reports whether a row could be one of samples.
func (l layout) fits(row []string) bool {
	some := false
	for j, s := range row[:min(len(row), len(l.kinds))] {
		if k := kindOf(s); k != missing && k != l.kinds[j] && (l.kinds[j] == number || l.kinds[j] == stamp && k == words) {
			return false
		}
		some = some || s != "" && s != "-" && l.kinds[j] == number
	}
	return some
}

var units = regexp.MustCompile(`(?i)^([(\[].*[)\]]|[mµuk]?(s|sec|g|v|a|n|pa|bar|m|m/s|m/s\^?[2²]|nm)|seconds?|volts?|°?c|rpm|hz|%|-|)$`)

// axis matches what oscilloscopes write above the unit of their times.
var axis = regexp.MustCompile(`(?i)^(x|x.axis|source)$`)

// isUnits reports whether a line below a header gives its units: all are known,
// or one is a unit of time below a time, or all are the same.
func isUnits(line, header []string) bool {
	for j, unit := range line {
		if isTimeUnit(unit) && (timeName.MatchString(at(header, j)) || axis.MatchString(at(header, j))) {
			return true
		}
	}
	if !slices.ContainsFunc(line, func(s string) bool { return !units.MatchString(s) }) {
		return true
	}
	filled := func(s string) bool { return s != "" }
	line, header = lists.Filter(line, filled), lists.Filter(header, filled)
	return len(line) > 1 && len(lists.Distinct(line)) == 1 && len(lists.Distinct(header)) > 1 && countNumbers(header) == 0
}

func isTimeUnit(s string) bool { return timeUnits[strings.ToLower(strings.Trim(s, "[]() "))] != 0 }

// findHeader takes the last line above the samples that names their columns,
// passing over a line of units.
func (l *layout) findHeader(head []string) error {
	need := 1
	for j, k := range l.kinds {
		if k == number {
			need = j + 1
		}
	}
	var above [][]string // nearest first
	nearest := 0
	for i := l.start - 1; i >= 0 && len(above) < 2; i-- {
		cells := split(nil, head[i], l.sep)
		if isComment(head[i]) {
			cells = split(cells, strings.TrimLeft(head[i], "#%"), l.sep)
		}
		if blank(cells) || head[i] == emptyCell || strings.HasPrefix(head[i], "sep=") {
			continue
		}
		if l.sep == spaces {
			cells = joinUnits(cells)
		}
		if len(above) == 0 {
			nearest = i
		}
		if len(cells) < need || need > 1 && blank(cells[1:]) || len(cells) > len(l.kinds) && (l.sep == spaces || isComment(head[i])) {
			break // a title
		}
		above = append(above, cells)
	}
	if len(above) == 0 {
		return nil
	}
	l.header = above[0]
	if !isComment(head[nearest]) {
		if err := l.checkHeader(nearest+1, len(above) == 2 && countNumbers(above[1]) == 0); err != nil {
			return err
		}
	}
	if len(above) == 2 && isUnits(above[0], above[1]) {
		l.header = above[1]
		for j, unit := range above[0][:min(len(above[0]), len(l.header))] {
			isAxis := (j == 0 || axis.MatchString(l.header[j])) && isTimeUnit(unit)
			if isAxis || timeName.MatchString(l.header[j]) && strings.Trim(unit, "-[]() ") != "" {
				l.header[j] += " " + unit
			}
		}
	}
	l.kinds = append(l.kinds, make([]kind, max(0, len(l.header)-len(l.kinds)))...)
	return nil
}

// checkHeader refuses a header that is rather a row of samples with a bad cell:
// one that holds a fraction, or any number if a better header stands above it.
func (l layout) checkHeader(line int, better bool) error {
	bad, samples := -1, false
	for j, s := range l.header[:min(len(l.header), len(l.kinds))] {
		switch k := kindOf(s); {
		case l.kinds[j] != number || k == missing:
		case k == number:
			samples = samples || better || strings.ContainsAny(s, ".,")
		default:
			bad, samples = j, samples || s[0] == '#'
		}
	}
	if bad < 0 || !samples {
		return nil
	}
	return notNumber(line, bad, l.header[bad])
}

// joinUnits mends headings such as "time (s)" that were cut at their space.
func joinUnits(cells []string) (joined []string) {
	for _, s := range cells {
		if len(joined) > 0 && s != "" && (s[0] == '(' || s[0] == '[') && !strings.ContainsAny(joined[len(joined)-1], "([") {
			joined[len(joined)-1] += " " + s
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

func notNumber(line, column int, s string) error {
	return fmt.Errorf("line %d, column %d: %.40q is not a number", line, column+1, s)
}
