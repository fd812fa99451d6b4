package sigfile

import (
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
)

// nameColumns names each column that can be a channel; the others get "". In a
// file with no header the name is the column's place, whatever its values are.
func (l layout) nameColumns() []string {
	names := make([]string, len(l.kinds))
	used := func(j int) bool {
		return slices.ContainsFunc(l.rows, func(row []string) bool { return at(row, j) != "" })
	}
	first, last := 0, len(names)-1 // of the columns between the empty margins
	for first < last && !used(first) {
		first++
	}
	for last > first && !used(last) {
		last--
	}
	clocks, count := l.clocks(), 0
	for j, k := range l.kinds {
		name := l.heading(j)
		switch {
		case k > number:
			continue
		case l.header == nil && (j < first || j > last):
			continue
		case l.header != nil && name == "" && (j == 0 || k == missing || !used(j)): // an index, or a margin
			continue
		case k == missing && timeName.MatchString(name):
			continue
		case name == "":
			name = numbered(count)
		}
		names[j] = name
		if clocks[j] == nil {
			count++
		}
	}
	return names
}

// ramp reports whether a file with no header begins with a column that rises
// evenly, and returns the rate that its first rows would give.
func (l layout) ramp() (t timing, ok bool) {
	if l.header != nil || l.kinds[0] != number || !slices.Contains(l.kinds[1:], number) {
		return t, false
	}
	c := l.firstRows(column{})
	t = c.timing()
	return t, t.uneven == nil && len(slices.Compact(c.values)) >= 3
}

// takeRampAsTime serves catalogs and models that were made when a ramp was taken
// for time, and the channels were numbered from the second column. It reports
// whether the request can only be such a one, and refuses one that fits both numberings.
func (s *sheet) takeRampAsTime(ramp timing) (bool, error) {
	channels := slices.DeleteFunc(slices.Clone(s.names), func(name string) bool { return name == "" })
	earlier := channels[:len(channels)-1]
	fits := len(s.asked) > 0 && !slices.ContainsFunc(s.asked, func(name string) bool {
		return cell.Find(earlier, name) < 0 && (name != "" || len(earlier) > 1)
	})
	// The first rows give the rate only roughly.
	agrees := math.Abs(ramp.rate-s.Rate) <= (0.01+2*ramp.slack)*s.Rate || ramp.rate == 0
	switch {
	case !fits || s.Rate != 0 && !agrees:
		return false, nil
	case s.asked[0] == "":
		s.note("the first column increases evenly, so it is read as time")
		return true, nil
	case agrees && slices.ContainsFunc(s.asked, func(name string) bool { return cell.Fold(name) == s.Guess }):
		s.note("the first column is read as time, so ch1 is the second column; to number all columns, give the name "+
			"of the time column, or %s, with %s", NoTime, timeSetting)
		for j, name := range s.names {
			if k := slices.Index(channels, name); k > 0 {
				s.names[j] = channels[k-1]
			}
		}
		return true, nil
	}
	return false, fmt.Errorf("%w: the first column increases evenly. It is now ch1, but earlier releases read it as "+
		"time and called the second column ch1. Number the channels from the first column, and give ch1 or %s with %s",
		ErrNumbering, NoTime, timeSetting)
}
