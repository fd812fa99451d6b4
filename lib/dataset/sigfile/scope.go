package sigfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// scopeLayout recognises the exports of oscilloscopes that put their settings
// among the columns. Those with their settings above the header are ordinary text.
func scopeLayout(head []string) (l layout, ok bool) {
	top := slices.IndexFunc(head[:min(len(head), 20)], func(line string) bool {
		return len(line) < 4096 && scopeSetting.MatchString(line)
	})
	if top < 0 || len(head) < top+3 {
		return l, false
	}
	l.sep = cell.Separator(head[top:])
	rows := lists.Map(head[top:], func(line string) []string { return split(nil, line, l.sep) })
	if strings.EqualFold(rows[0][0], recordLength) {
		l.besideSettings(rows)
	} else {
		l.belowSettings(rows)
	}
	l.rows = rows[l.start:]
	l.start += top
	return l, slices.Contains(l.kinds, number)
}

const recordLength = "Record Length"

var (
	scopeSetting = regexp.MustCompile(`(?i)^"?Record Length|\bStart\W+Increment\b|\btInc *=`)
	stepHeading  = regexp.MustCompile(`(?i)^tInc *= *(\S+?) *s?$`)
)

// at returns a cell of a row, or nothing if the row is too short.
func at(row []string, j int) string {
	if j >= len(row) {
		return ""
	}
	return row[j]
}

// belowSettings reads Rigol's forms, whose header ends with the time step:
//
//	X,CH1,Start,Increment        CH1(V),t0 = -0.01s,tInc = 5e-05s
//	Sequence,Volt,-0.01,5e-05
func (l *layout) belowSettings(rows [][]string) {
	k := number
	for j, name := range rows[0] {
		step := stepHeading.FindStringSubmatch(name)
		switch key := cell.Fold(name); {
		case key == "increment" && !cell.IsNumber(rows[1][0]):
			l.start, l.step = 2, stepTiming(at(rows[1], j), "Increment")
		case step != nil:
			l.start, l.step, k = 1, stepTiming(step[1], "tInc"), words
		case key == "start" || strings.HasPrefix(key, "t0="):
			k = words
		}
		l.header, l.kinds = append(l.header, name), append(l.kinds, k)
	}
	if strings.EqualFold(rows[0][0], "X") { // it counts the samples
		l.kinds[0] = words
	}
	if l.start == 0 {
		l.kinds = nil
	}
}

// besideSettings reads the form of Tektronix and Siglent: three columns of
// settings, then the times and the samples. Several such blocks may stand side by side.
func (l *layout) besideSettings(rows [][]string) {
	const settings = 3
	first := slices.IndexFunc(rows, func(row []string) bool { return cell.IsNumber(at(row, settings)) })
	// Settings above an ordinary table differ in their third cell, which holds a number and no unit.
	if first < 0 || first > 2 || cell.IsNumber(at(rows[first], settings-1)) || !cell.IsNumber(at(rows[first], settings+1)) {
		return
	}
	l.start = first
	block := 0
	for j, text := range rows[first] {
		if strings.EqualFold(at(rows[0], j), recordLength) {
			block = j
		}
		name, k := "", number
		switch {
		case j < block+settings || !cell.IsNumber(text):
			k = words
		case j == block+settings:
			name = "time (" + setting(rows, block, "Horizontal Units", "s") + ")"
		case first > 0:
			name = at(rows[0], j)
		default:
			name = setting(rows, block, "Source", "")
		}
		l.header, l.kinds = append(l.header, name), append(l.kinds, k)
	}
}

// setting returns the value to the right of a name in column j.
func setting(rows [][]string, j int, name, otherwise string) string {
	for _, row := range rows {
		if at(row, j) == name && at(row, j+1) != "" {
			return row[j+1]
		}
	}
	return otherwise
}
