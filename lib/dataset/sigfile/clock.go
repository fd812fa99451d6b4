package sigfile

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

var (
	// timeName matches the heading of a time column; its second group is the unit.
	timeName = regexp.MustCompile(`(?i)^(t|x_value|time|time[ _]?stamp|(?:seconds[ _])?elapsed|(?:elapsed|relative)[ _]?time|` +
		`zeit|temps|tiempo|tempo|seconds?)(?:[ _/(\[]+(s|secs?|seconds?|ms|msec|milliseconds?|[uµμ]s|ns|min|h|)[)\]]?)?$`)
	// lastWord cuts a heading, or a value such as "5 sec", before what may be its unit.
	lastWord = regexp.MustCompile(`^(.*?)[ _(\[]+([\pL]+)[)\]]?$`)
)

// timeUnits gives the seconds in each unit.
var timeUnits = map[string]float64{
	"s": 1, "sec": 1, "secs": 1, "second": 1, "seconds": 1, "x_value": 1, "seconds_elapsed": 1,
	"ms": 1e-3, "msec": 1e-3, "millisecond": 1e-3, "milliseconds": 1e-3,
	"us": 1e-6, "µs": 1e-6, "μs": 1e-6, "microseconds": 1e-6, "ns": 1e-9, "nanoseconds": 1e-9,
	"min": 60, "h": 3600, "hr": 3600,
}

// cutUnit returns s without the unit of time that ends it, and the seconds in that unit, or 0.
func cutUnit(s string) (rest string, unit float64) {
	parts := lastWord.FindStringSubmatch(s)
	if parts == nil || timeUnits[strings.ToLower(parts[2])] == 0 {
		return s, 0
	}
	return parts[1], timeUnits[strings.ToLower(parts[2])]
}

// clock returns column j as one of times, and whether its heading calls it so.
func (l layout) clock(j int) (c *column, called bool) {
	c = &column{index: j, name: cmp.Or(l.heading(j), fmt.Sprint(j+1)), isStamp: l.kinds[j] == stamp}
	_, c.unit = cutUnit(c.name)
	name := timeName.FindStringSubmatch(strings.ToLower(c.name))
	if name != nil {
		c.unit = timeUnits[cmp.Or(name[2], name[1])]
	}
	if c.isStamp {
		c.unit = 1
	}
	return c, name != nil
}

// clocks returns, by index, the columns that hold times: those of times of day,
// those so named, and those in seconds or less that rise.
func (l layout) clocks() []*column {
	clocks := make([]*column, len(l.kinds))
	for j, k := range l.kinds {
		c, called := l.clock(j)
		isTime := false
		switch {
		case k == stamp:
			isTime = len(l.firstRows(*c).values) >= min(3, len(l.rows))
		case k != number || !slices.Contains(l.kinds[:j], number) && !slices.Contains(l.kinds[j+1:], number):
		case called && !strings.EqualFold(c.name, "t"): // T may be a temperature
			isTime = true
		case called || c.unit > 0 && c.unit <= 1:
			isTime = l.rises(*c)
		}
		if isTime {
			clocks[j] = c
		}
	}
	return clocks
}

// statedClock returns the column that a user names as time, perhaps with a unit.
func (l layout) statedClock(stated string, names []string) (*column, error) {
	names = slices.Clone(names)
	for j := range names {
		names[j] = cmp.Or(names[j], l.heading(j))
	}
	name, unit := cutUnit(stated)
	j := cell.Find(names, stated)
	if j < 0 {
		j = cell.Find(lists.Map(names, func(s string) string { rest, _ := cutUnit(s); return rest }), name)
	}
	if j < 0 {
		named := lists.Filter(names, func(s string) bool { return s != "" })
		return nil, fmt.Errorf("no time column %q; its columns are: %s", stated, cell.List(named))
	}
	c, _ := l.clock(j)
	c.name = names[j]
	if unit != 0 && !c.isStamp {
		c.unit = unit
	}
	return c, nil
}

// firstRows returns c with those values of the first rows that can be read.
func (l layout) firstRows(c column) *column {
	for _, row := range l.rows {
		if c.parse(at(row, c.index), 0) != nil && len(c.values) < 3 {
			break
		}
	}
	return &c
}

// rises reports whether the first rows of a column look like times: even, or rising throughout.
func (l layout) rises(c column) bool {
	c.values = slices.DeleteFunc(l.firstRows(c).values, math.IsNaN)
	t := c.values
	if len(t) < 3 || t[0] >= t[len(t)-1] || !slices.IsSorted(t) {
		return false
	}
	return c.timing().uneven == nil || len(t) >= 10 && len(slices.Compact(t)) == len(t)
}

var clockTime = regexp.MustCompile(`(\d\d?):(\d\d):(\d\d(?:[.,]\d+|:\d{3}\b)?)`)

var pointed = strings.NewReplacer(",", ".", ":", ".")

// stampSeconds returns the seconds in a duration such as "5e-05 sec", or those
// since midnight of the hh:mm:ss in s.
func stampSeconds(s string) (seconds float64, ok bool) {
	if !strings.Contains(s, ":") {
		end := strings.LastIndexFunc(s, func(r rune) bool { return r >= '0' && r <= '9' }) + 1
		unit := timeUnits[cell.Trim(s[end:])]
		seconds, _, ok = new(cell.Marks).Number(s[:end])
		return seconds * unit, ok && unit != 0
	}
	parts := clockTime.FindStringSubmatch(s)
	if parts == nil {
		return 0, false
	}
	for _, part := range parts[1:] {
		value, _ := strconv.ParseFloat(pointed.Replace(part), 64) // digits, by the pattern
		seconds = float64(60*seconds) + value
	}
	return seconds, true
}

// timing returns the rate that a column of times gives. With no unit, it holds seconds
// or Unix time; but whole numbers may as well count samples or milliseconds, and
// a spreadsheet's dates count days, so those give no rate.
func (c *column) timing() timing {
	t := c.values
	if len(t) < 2 {
		return timing{}
	}
	if c.isStamp {
		const half = 12 * 60 * 60 // midnight, or noon on a twelve-hour clock
		for i := 1; i < len(t); i++ {
			if back := t[i-1] - t[i]; back > half/2 {
				t[i] += float64(half * math.Round(back/half))
			}
		}
	}
	step, spread, err := spacing(t)
	if err != nil {
		const fix = "resample the file or, to treat the samples as evenly spaced, state the " +
			"rate and give " + NoTime + " with " + timeSetting
		return timing{uneven: fmt.Errorf("%w; %s", err, fix)}
	}
	const day1970, day2100 = 25569, 73051
	unit := cmp.Or(c.unit, unixUnit(t[0], step))
	fraction := func(x float64) bool { return x != math.Trunc(x) }
	if step == 0 || unit == 0 && (!slices.ContainsFunc(t, fraction) || t[0] >= day1970 && t[0] < day2100) {
		return timing{}
	}
	far, span := max(-t[0], t[len(t)-1]), t[len(t)-1]-t[0]
	found := roundTiming(1/(step*cmp.Or(unit, 1)), (spread+math.Nextafter(far, math.Inf(1))-far)/span, "column "+c.name)
	if unit == 0 && found.rate < leastPlausible {
		found.doubt = fmt.Sprintf("column %s has no unit, and gives only %.8g Hz if it is in seconds", c.name, found.rate)
	}
	return found
}

// unixUnit returns the seconds in a unit of times that count from 1970 to between
// 2008 and 2039, or 0. A clock that counts from power-on could be taken for a
// coarser unit, which would make its steps longer than a second.
func unixUnit(first, step float64) float64 {
	for _, unit := range []float64{1, 1e-3, 1e-6, 1e-9} {
		if first*unit > 1.2e9 && first*unit < 2.2e9 && step*unit <= 1 {
			return unit
		}
	}
	return 0
}

// spacing returns the mean step of times, and the difference between the longest
// and the shortest. Times that jump, run backward or drift are an error.
func spacing(t []float64) (step, spread float64, err error) {
	span := t[len(t)-1] - t[0]
	step = span / float64(len(t)-1)
	least, most, tick := math.Inf(1), 0.0, math.Inf(1)
	for i := 1; i < len(t); i++ {
		gap := t[i] - t[i-1]
		if !(gap >= 0) {
			return 0, 0, fmt.Errorf("the time goes from %v to %v at sample %d", t[i-1], t[i], i+1)
		}
		if gap > 0 {
			tick = min(tick, gap)
		}
		least, most = min(least, gap), max(most, gap)
	}
	slack := 1.9 * max(step, tick) // coarse times repeat, then move by a tick
	for i := 1; most > slack && i < len(t); i++ {
		if t[i]-t[i-1] > slack && !madeUp(t, i, step) {
			return 0, 0, fmt.Errorf("the time jumps from %v to %v at sample %d", t[i-1], t[i], i+1)
		}
	}
	for i, x := range t {
		if math.Abs(x-t[0]-float64(float64(i)*step)) > max(slack, 0.001*span) {
			return 0, 0, fmt.Errorf("the size of the time steps changes at or before sample %d", i+1)
		}
	}
	return step, most - least, nil
}

// madeUp reports whether the steps around a long one, before t[i], are shorter by
// as much. Then a time stamp was late, as on phones, and no sample was lost.
func madeUp(t []float64, i int, step float64) bool {
	for k := 1; k <= min(3, i-1, len(t)-1-i); k++ {
		if t[i+k]-t[i-1-k] < (float64(2*k+1)+0.4)*step {
			return true
		}
	}
	return false
}
