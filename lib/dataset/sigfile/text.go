package sigfile

import (
	"bufio"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
)

// mostColumns is the width past which the rows of a file with no header are its channels.
const mostColumns = 1000

// A column is one that is read from a text file: a wanted channel, or the times.
type column struct {
	index   int // among a line's cells
	signal  int // among the decoder's channels; -1 for times
	clock   *column
	name    string  // for times
	unit    float64 // for times: seconds in a unit; 0 if not stated
	isStamp bool    // times of day or durations, not plain numbers
	values  []float64
	marks   cell.Marks
}

// A sheet reads the rows of a text file into columns.
type sheet struct {
	*decoder
	layout
	in      *lines
	size    int64
	columns []*column
	names   []string                  // of the columns that can be channels
	guess   *column                   // the first column, read as times only to describe it
	timed   bool                      // rows have their times, so an empty row is no missing sample
	skip    func(cells []string) bool // passes over lines that hold no samples
}

func (d *decoder) text(r *bufio.Reader, size int64) error {
	in := d.newLines(r)
	head := in.head()
	err := d.sheet(in, head, size)
	if err != nil && slices.ContainsFunc(head, garbled) {
		return fmt.Errorf("%w; %s", err, wrongEncoding)
	}
	return err
}

const wrongEncoding = "some of its text cannot be decoded; give its encoding, such as windows-1252, with " + encodingSetting

// garbled reports text that is not in the encoding that it was read with.
func garbled(s string) bool { return strings.ContainsRune(s, utf8.RuneError) }

func (d *decoder) sheet(in *lines, head []string, size int64) error {
	if err := in.err(); err != nil {
		return err
	}
	for _, line := range head {
		const most = 1 << 22
		if len(line) > most && strings.Count(line, ",")+strings.Count(line, ";")+strings.Count(line, "\t")+strings.Count(line, " ") > most {
			return tooMany("cells per line", most)
		}
	}
	l, err := findLayout(head)
	if err != nil {
		return err
	}
	for range l.start {
		in.next()
	}
	s := &sheet{decoder: d, layout: l, in: in, size: size}
	s.skip = func(cells []string) bool { return slices.Equal(cells, l.header) } // logs pasted together
	if d.byRow || l.header == nil && (len(l.kinds) > mostColumns || len(l.rows) == 1 && len(head) < headLines) {
		return s.readRows()
	}
	return s.readColumns()
}

// readRows reads a matrix whose rows are the signals.
func (s *sheet) readRows() error {
	var (
		rows  [][]float64
		cells []string
		all   column
	)
	first := 0
	if len(s.header) > 1 && s.header[0] == "" {
		first = 1 // an index
	}
	for line, ok := s.in.next(); ok; line, ok = s.in.next() {
		if cells = split(cells, line, s.sep); blank(cells) || isComment(line) || s.skip(cells) {
			continue
		}
		for cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if err := s.reserve(int64(len(cells) + rowCost)); err != nil {
			return err
		}
		all.values = make([]float64, 0, len(cells))
		for all.index = first; all.index < len(cells); all.index++ {
			if all.index < len(s.kinds) && s.kinds[all.index] > number {
				continue
			}
			if err := all.parse(cells[all.index], s.in.number); err != nil {
				return err
			}
		}
		rows = append(rows, all.values)
	}
	if err := s.in.err(); err != nil {
		return err
	}
	if s.byRow {
		s.Channels, s.decoder.rows[0], rows = []Channel{{}}, rows, nil
	}
	for i, samples := range rows {
		if _, err := s.add(numbered(i), timing{}); err != nil {
			return err
		}
		s.Channels[i].Samples, s.Channels[i].Length = samples, len(samples)
	}
	return all.marks.Check(all.marks, s.sep == ';')
}

// chooseClocks returns, by index, the columns that are used as times.
func (s *sheet) chooseClocks() ([]*column, error) {
	ramp, isRamp := s.ramp()
	if isRamp {
		s.Guess = s.names[0]
	}
	stated := s.Options.Time
	clocks := make([]*column, len(s.kinds))
	switch {
	case strings.EqualFold(stated, NoTime):
		return clocks, nil
	case stated != "":
		c, err := s.statedClock(stated, s.names)
		if err == nil {
			clocks[c.index] = c
		}
		return clocks, err
	}
	clocks = s.clocks()
	if !isRamp {
		return clocks, nil
	}
	first, _ := s.clock(0)
	if s.describing {
		s.guess = first
	}
	isTime, err := s.takeRampAsTime(ramp)
	if isTime {
		clocks[0] = first
	}
	return clocks, err
}

// choose lists the file's channels, and sets the columns to read.
func (s *sheet) choose() error {
	if slices.ContainsFunc(s.header, garbled) {
		s.note(wrongEncoding)
	}
	s.names = s.nameColumns()
	clocks, err := s.chooseClocks()
	if err != nil {
		return err
	}
	var clock *column
	if at := slices.IndexFunc(clocks, func(c *column) bool { return c != nil }); at >= 0 {
		clock, s.timed = clocks[at], true
	}
	for j, name := range s.names {
		if clocks[j] != nil {
			clock = clocks[j] // it times the columns to its right
		}
		if clocks[j] != nil || name == "" {
			continue
		}
		wanted, err := s.add(name, s.step)
		if err != nil {
			return err
		}
		if !wanted {
			continue
		}
		if clock != nil && clock.signal == 0 {
			clock.signal, s.columns = -1, append(s.columns, clock)
			s.Description.Time = clock.name
		}
		s.columns = append(s.columns, &column{index: j, signal: len(s.Channels) - 1, clock: clock})
	}
	if s.guess != nil {
		s.guess.signal, s.columns = -1, append(s.columns, s.guess)
	}
	return nil
}

func (l layout) heading(j int) string {
	if j >= len(l.header) {
		return ""
	}
	return strings.ToValidUTF8(strings.Clone(l.header[j]), "\uFFFD")
}

// readColumns reads a table whose columns are the signals.
func (s *sheet) readColumns() error {
	if err := s.choose(); err != nil || len(s.columns) == 0 {
		return err
	}
	head, bytes := s.in.head(), 1
	for _, line := range head {
		bytes += len(line) + 1
	}
	expected := min(s.size*int64(len(head))/int64(bytes), s.size/int64(len(s.kinds)))
	if expected*int64(len(s.columns)) > MaxSamples {
		return s.reserve(expected * int64(len(s.columns)))
	}
	for _, c := range s.columns {
		if !s.describing || c.signal < 0 {
			c.values = make([]float64, 0, expected+expected/16+1)
		}
	}
	if err := s.fill(); err != nil {
		return err
	}
	var evidence cell.Marks
	for _, row := range s.layout.rows[:min(len(s.layout.rows), 20)] {
		for _, text := range row {
			evidence.Number(text)
		}
	}
	timings := map[*column]timing{}
	for _, c := range s.columns {
		if err := c.marks.Check(evidence, s.sep == ';'); err != nil {
			return fmt.Errorf("column %d: %w", c.index+1, err)
		}
		if c.signal < 0 {
			timings[c] = c.timing()
			continue
		}
		channel := &s.Channels[c.signal]
		channel.Samples = c.values
		channel.Length += len(c.values)
		if t := timings[c.clock]; t.rate != 0 || t.uneven != nil {
			channel.timing = t
		}
	}
	s.GuessRate = timings[s.guess].rate
	return nil
}

// fill reads the lines. An empty row between samples is a missing sample,
// unless times are there to tell, or it is a blank line in a wider table.
func (s *sheet) fill() error {
	var cells []string
	empty := 0
	for line, ok := s.in.next(); ok; line, ok = s.in.next() {
		if isComment(line) {
			continue
		}
		cells = split(cells, line, s.sep)
		if blank(cells) {
			if !s.timed && (len(s.kinds) == 1 || len(cells) > 1) {
				empty++
			}
			continue
		}
		if s.skip(cells) {
			continue
		}
		if len(cells) > len(s.kinds) && !blank(cells[len(s.kinds):]) || s.sep == spaces && len(cells) < len(s.kinds) {
			return fmt.Errorf("line %d has %d cells, but the lines above have %d",
				s.in.number, len(cells), len(s.kinds))
		}
		if err := s.reserve(int64(empty+1) * int64(len(s.columns))); err != nil {
			return err
		}
		if s.samples > 2*s.size {
			return damaged("most lines have fewer cells than the first")
		}
		for _, c := range s.columns {
			for range empty {
				c.values = append(c.values, math.NaN())
			}
			text := ""
			if c.index < len(cells) {
				text = cells[c.index]
			}
			if err := c.parse(text, s.in.number); err != nil {
				return err
			}
			if s.describing && c.signal >= 0 && len(c.values) >= 1024 {
				s.Channels[c.signal].take(c.values)
				s.Channels[c.signal].Length += len(c.values)
				c.values = c.values[:0]
			}
		}
		empty = 0
	}
	return s.in.err()
}

func (c *column) parse(s string, line int) error {
	var ok bool
	value := math.NaN()
	switch {
	case s == "":
	case c.isStamp:
		if value, ok = stampSeconds(s); !ok {
			return fmt.Errorf("line %d, column %d: %.40q is not a time", line, c.index+1, s)
		}
	default:
		if value, _, ok = c.marks.Number(s); !ok {
			if value = math.NaN(); !cell.Missing(s) {
				return notNumber(line, c.index, s)
			}
		}
	}
	c.values = append(c.values, value)
	return nil
}
