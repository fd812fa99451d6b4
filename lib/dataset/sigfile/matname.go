package sigfile

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
)

// This file finds the names and rates of a MAT file's channels.

// rateName matches the scalars that state a sampling rate. A plain "rate" is not
// one: it is as often the shaft's.
var rateName = regexp.MustCompile(`(?i)^(fs|sr|sampl(e|ing)_?(rate|freq|frequency))$`)

// scalar notes a sampling rate for the struct, or the file, that holds it.
func (m *matReader) scalar(name string, n numeric) error {
	dot := strings.LastIndexByte(name, '.') + 1
	if !rateName.MatchString(name[dot:]) {
		return nil
	}
	if len(m.rates) == MaxChannels {
		return tooMany("channels per file", MaxChannels)
	}
	b, err := m.in.Peek(n.size)
	if err != nil {
		return err
	}
	var value [1]float64
	n.convert(value[:], b, n.size)
	t := timing{rate: value[0], source: "the variable " + name}
	switch {
	case !(t.rate > 0) || math.IsInf(t.rate, 0):
		t = timing{}
	case t.rate < leastPlausible:
		t.doubt = fmt.Sprintf("%s = %.8g may be a shaft's speed, and not the sampling rate in Hz", name, t.rate)
		t.unfit = t.rate != math.Trunc(t.rate)
	}
	known, ok := m.rates[name[:dot]]
	if ok && known.rate != t.rate {
		t = timing{doubt: "several variables, such as " + name + ", give different rates"}
	}
	m.rates[name[:dot]] = t
	return nil
}

// setRates gives each channel the rate that stands nearest to it.
func (m *matReader) setRates() {
	for i, c := range m.Channels {
		for dot := len(c.path); dot >= 0; {
			dot = strings.LastIndexByte(c.path[:dot], '.')
			if t, ok := m.rates[c.path[:dot+1]]; ok {
				m.Channels[i].timing = t
				break
			}
		}
	}
}

// namedField returns the field of samples of a struct that has a Name for them, or "".
func namedField(fields []string) string {
	for _, data := range []string{".data", ".values"} {
		if at := cell.Find(fields, data); at >= 0 && cell.Find(fields, nameField) >= 0 {
			return fields[at]
		}
	}
	return ""
}

const nameField = ".name"

var matrixColumn = regexp.MustCompile(`^\.ch\d+$`)

// text reads the characters of a char array.
func (m *matReader) text() (string, error) {
	tag, err := m.in.Peek(4)
	if err != nil {
		return "", err
	}
	kind := m.order.Uint32(tag) & 0xffff
	b, err := m.part()
	if kind == miUint16 || kind == miUTF16 {
		units := make([]uint16, len(b)/2)
		for i := range units {
			units[i] = m.order.Uint16(b[2*i:])
		}
		b = []byte(string(utf16.Decode(units)))
	}
	return cell.Trim(matName(b)), err
}

// rename lists the channels from first on that lie below path under a name, and
// frees those that were read only because their name was not yet known.
func (m *matReader) rename(first int, path, name string) {
	for i := first; i < len(m.Channels); i++ {
		c := &m.Channels[i]
		rest, below := strings.CutPrefix(c.Name, path)
		if below && name != "" && (rest == "" || matrixColumn.MatchString(rest)) {
			c.Name = name + rest
		}
		if !m.wants(i) {
			m.samples -= int64(len(c.Samples))
			c.Samples = nil
		}
	}
}

// restorePaths takes back the names that several channels share.
func (m *matReader) restorePaths() {
	holders := map[string]int{}
	for _, c := range m.Channels {
		holders[c.Name]++
	}
	for i, c := range m.Channels {
		if holders[c.Name] > 1 {
			m.Channels[i].Name = c.path
		}
	}
}

// doubtShort notes named channels to which a stated rate may not apply: a logger
// that names its channels records them over the same time, often at several rates.
func (m *matReader) doubtShort() {
	longest := 0
	for _, c := range m.Channels {
		longest = max(longest, c.Length)
	}
	for i, c := range m.Channels {
		if m.Rate != 0 && c.Name != c.path && 2*c.Length < longest {
			m.Channels[i].Notes = []string{c.Name + " has far fewer samples than other channels, so its rate may be below the stated one"}
		}
	}
}

// object notes a variable of a MATLAB class, whose values lie in an undocumented
// part of the file. Its header holds a name, a kind of object and the class.
func (m *matReader) object(name string, depth int) error {
	var parts [3]string
	for i := range parts {
		b, err := m.part()
		if err != nil {
			return err
		}
		parts[i] = matName(b)
	}
	if depth == 0 {
		name = parts[0]
	}
	if !slices.Contains([]string{"string", "datetime", "duration", "categorical", "function_handle"}, parts[2]) {
		m.skip(name, "a MATLAB %s; save its columns as plain arrays, or export it with writetimetable or writetable", parts[2])
	}
	return nil
}

// skip notes a variable that could be a signal, and why it is not read.
func (m *matReader) skip(name, format string, args ...any) {
	if name != "" && len(m.Skipped) < MaxChannels {
		m.Skipped = append(m.Skipped, fmt.Sprintf("%s (%s)", name, fmt.Sprintf(format, args...)))
	}
}
