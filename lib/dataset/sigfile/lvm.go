package sigfile

import (
	"bufio"
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
)

// lvm reads LabVIEW's text format: a file header, then segments, each with an
// optional header of its own. Segments of the same channels are joined.
func (d *decoder) lvm(r *bufio.Reader, size int64) error {
	if d.byRow {
		return errNoMatrix
	}
	s := &sheet{decoder: d, in: d.newLines(r), size: size, layout: layout{sep: '\t'}, timed: true}
	first := segment{}
	for s.header == nil {
		line, ok := s.in.next()
		if !ok {
			return damaged("the LVM file has no line of channel names, which begins with X_Value")
		}
		if line == "Separator,Comma" || strings.HasPrefix(line, "LabVIEW Measurement,") {
			s.sep = ','
		}
		first.take(split(nil, line, s.sep))
		s.header = first["X_Value"]
	}
	if slices.Contains(first["X_Dimension"], "Frequency") {
		return unsupported("an LVM file of spectra; save the time signal")
	}
	s.findLVMColumns()
	latest := maps.Clone(first)
	between, other, rows := false, 0, 0 // within a later segment's header; the line of one that differs
	s.skip = func(cells []string) bool {
		switch cells[0] {
		case "Channels", "***Start_Special***":
			between = true
		case "X_Value", "***End_of_Header***", "***End_Special***":
			between = false
		default:
			if !between {
				rows++
				return false
			}
		}
		latest.take(slices.Clone(cells))
		if !slices.Equal(latest["X_Value"], s.header) || !slices.Equal(latest["Delta_X"], first["Delta_X"]) {
			other = cmp.Or(other, s.in.number)
		}
		if cells[0] == "***End_of_Header***" && !latest.follows(first, rows) {
			d.note("its segments are joined, but their start times show gaps between them; a window that includes a " +
				"gap is not a continuous signal")
		}
		return true
	}
	if err := s.readColumns(); err != nil {
		return err
	}
	if other != 0 {
		return unsupported("line %d begins an LVM segment with other channels or another rate; save each segment in "+
			"a separate file", other)
	}
	for _, c := range s.columns {
		if c.signal < 0 {
			continue
		}
		t := &d.Channels[c.signal].timing
		if t.rate == 0 && t.uneven == nil {
			*t = first.timing(c.index)
		}
		if t.rate == 1 {
			t.doubt = "Delta_X is 1, which LabVIEW also writes for samples that have no times"
		}
	}
	return nil
}

// A segment holds the lines of an LVM header that matter, by their first cell.
type segment map[string][]string

func (s segment) take(cells []string) {
	if slices.Contains([]string{"X_Value", "Delta_X", "X_Dimension", "X0", "Time"}, cells[0]) {
		s[cells[0]] = cells
	}
}

// timing returns the rate of column j. A channel with an X column of its own has its step above that.
func (s segment) timing(j int) timing {
	return stepTiming(cmp.Or(at(s["Delta_X"], j), at(s["Delta_X"], j-1)), "Delta_X")
}

// follows reports whether a segment starts a number of rows after the first. Its
// start is in X0 or, if that stays the same, in its time of day.
func (s segment) follows(first segment, rows int) bool {
	start := func(s segment) (offset, clock float64) {
		offset, _, _ = new(cell.Marks).Number(at(s["X0"], 1))
		clock, _ = stampSeconds(at(s["Time"], 1))
		return offset, clock
	}
	const day = 24 * 60 * 60
	offset, clock := start(s)
	firstOffset, firstClock := start(first)
	elapsed, t := cmp.Or(offset-firstOffset, math.Mod(clock-firstClock+day, day)), first.timing(1)
	if elapsed == 0 || t.rate == 0 || t.rate == 1 { // the file does not tell
		return true
	}
	return math.Abs(elapsed*t.rate-float64(rows)) <= 1+(t.slack+RateTolerance)*float64(rows)
}

// findLVMColumns takes all columns as numbers but the comment, and X values that were not saved.
func (s *sheet) findLVMColumns() {
	for _, line := range s.in.head() {
		if cells := split(nil, line, s.sep); !blank(cells) && len(s.layout.rows) < 20 {
			s.layout.rows = append(s.layout.rows, cells)
		}
	}
	s.kinds = make([]kind, len(s.header)+1) // a comment may have no heading
	for j, name := range append(slices.Clone(s.header), "") {
		s.kinds[j] = number
		if name == "Comment" || name == "" || j == 0 && (len(s.layout.rows) == 0 || s.layout.rows[0][0] == "") {
			s.kinds[j] = words
		}
	}
}
