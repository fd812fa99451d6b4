// Package cell reads the names and numbers in delimited text as people write them.
package cell

import (
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Text returns r as UTF-8, going by its byte-order mark if it has one, and else by charset.
func Text(r io.Reader, charset encoding.Encoding) io.Reader {
	return transform.NewReader(r, utf.BOMOverride(charset.NewDecoder()))
}

func invisible(r rune) bool {
	return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
}

// Trim removes spaces and zero-width marks from the ends of s.
func Trim(s string) string {
	if s == "" || s[0]-'!' <= '~'-'!' && s[len(s)-1]-'!' <= '~'-'!' { // the usual case, several times faster
		return s
	}
	return strings.TrimFunc(s, invisible)
}

// Fold returns the same string for names that differ only in case or spaces.
func Fold(s string) string {
	return strings.Map(func(r rune) rune {
		if invisible(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(s))
}

// Find returns the index of name in names: of the very name, else of the only
// one that differs from it in case or spaces, else -1.
func Find(names []string, name string) int {
	found, matches, key := -1, 0, Fold(name)
	for i, candidate := range names {
		if candidate == name {
			return i
		}
		if Fold(candidate) == key {
			found = i
			matches++
		}
	}
	if matches != 1 {
		return -1
	}
	return found
}

// List joins names for a message, leaving out the end of a long list.
func List(names []string) string {
	const most = 30
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", List(names[:most]), len(names)-most)
	}
	if len(names) == 0 {
		return "(none)"
	}
	return strings.Join(names, ", ")
}

// Join makes one value of the cells of several columns. It leaves out empty cells at the end.
func Join(cells []string) string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return strings.Join(cells, "+")
}

// Missing reports whether s is one of the usual ways to write "no value".
func Missing(s string) bool {
	switch strings.ToLower(s) {
	case "", "-", "--", "na", "n/a", "#n/a", "nan", "-nan", "null", "none", "∞", "-∞":
		return true
	}
	return false
}

var (
	pointed = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((,\d{3}){2,}|(,\d{3})+\.\d*)$`)
	commaed = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(\.\d{3})+,\d*$`)
	spaced  = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([ '’\x{a0}\x{202f}]\d{3})+([.,]\d*)?$`)
	unspace = strings.NewReplacer(" ", "", "'", "", "’", "", "\u00a0", "", "\u202f", "")
)

// Doubtful reports whether the one mark in the number s, as in 1,234 or 1.234, could as
// well group thousands as begin decimals.
func Doubtful(s string) bool {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		s = s[1:]
	}
	mark := len(s) - 4
	if mark < 1 || mark > 3 || s[0] == '0' || s[mark] != '.' && s[mark] != ',' {
		return false
	}
	for i := range len(s) {
		if i != mark && s[i]-'0' > 9 {
			return false
		}
	}
	return true
}

// Marks reads the numbers of one column, and remembers their decimal marks.
type Marks struct{ point, comma mark }

// A mark is what has been seen of the point or the comma.
type mark struct {
	example string // a number written with it
	sure    bool   // some number can only have it as its decimal mark
}

func (m *mark) see(s string) {
	if m.sure = !Doubtful(s); m.sure || m.example == "" {
		m.example = strings.Clone(s)
	}
}

// Number returns the value of s and its spelling in Go's syntax, if s is a number.
func (m *Marks) Number(s string) (value float64, plain string, ok bool) {
	if value, ok := short(s); ok {
		if !m.point.sure && strings.IndexByte(s, '.') >= 0 {
			m.point.see(s)
		}
		return value, s, true
	}
	plain = s
	comma := strings.IndexByte(s, ',') >= 0
	if comma {
		plain = strings.Replace(s, ",", ".", 1)
	}
	value, err := strconv.ParseFloat(plain, 64)
	if err != nil {
		plain, comma = ungroup(s)
		if value, err = strconv.ParseFloat(plain, 64); err != nil {
			return 0, "", false
		}
	}
	if strings.IndexByte(plain, '_') >= 0 { // Go's digit separator; in a table, a name such as 1_2
		return 0, "", false
	}
	switch {
	case comma && !m.comma.sure:
		m.comma.see(s)
	case !comma && !m.point.sure && strings.Contains(plain, "."):
		m.point.see(s)
	}
	return value, plain, true
}

// short reads a plain decimal of up to 15 digits, twice as fast as ParseFloat.
// Both the digits and the power of ten are exact, so their quotient is rounded
// correctly.
func short(s string) (value float64, ok bool) {
	number := strings.TrimPrefix(s, "-")
	if len(number) > 15 || number == "" || number == "." {
		return 0, false
	}
	var digits int64
	point := -1
	for i := range len(number) {
		switch c := number[i]; {
		case c-'0' <= 9:
			digits = 10*digits + int64(c-'0')
		case c == '.' && point < 0:
			point = i
		default:
			return 0, false
		}
	}
	if value = float64(digits); point >= 0 {
		value /= math.Pow10(len(number) - 1 - point)
	}
	if len(number) < len(s) {
		value = -value
	}
	return value, true
}

// ungroup removes thousands separators from s and reports a decimal comma.
func ungroup(s string) (plain string, comma bool) {
	s = strings.Replace(s, "−", "-", 1)
	switch {
	case !strings.ContainsAny(s, "0123456789"):
		return "", false
	case pointed.MatchString(s):
		s = strings.ReplaceAll(s, ",", "")
	case commaed.MatchString(s):
		s = strings.ReplaceAll(s, ".", "")
	case spaced.MatchString(s):
		s = unspace.Replace(s)
	}
	return strings.Replace(s, ",", ".", 1), strings.Contains(s, ",")
}

// IsNumber reports whether s is a number with either decimal mark.
func IsNumber(s string) bool {
	_, _, ok := (&Marks{mark{sure: true}, mark{sure: true}}).Number(s)
	return ok
}

// Add takes in what another column has shown of the comma.
func (m *Marks) Add(other Marks) {
	if !m.comma.sure && other.comma.example != "" {
		m.comma = other.comma
	}
}

// Check reports a column whose numbers could be read in two ways, given the
// marks of the whole file, and whether semicolons part its cells.
func (m *Marks) Check(file Marks, semicolons bool) error {
	const fix = "save the numbers with a decimal point and no thousands separator"
	switch {
	case m.comma.example != "" && m.point.example != "":
		return fmt.Errorf("%s and %s have different decimal marks; %s", m.point.example, m.comma.example, fix)
	case m.comma.example != "" && !m.comma.sure && !file.comma.sure && !semicolons:
		return fmt.Errorf("the comma in %s may mark decimals or thousands; %s", m.comma.example, fix)
	case m.point.example != "" && !m.point.sure && file.comma.example != "":
		return fmt.Errorf("because the file also has %s, the point in %s may mark decimals or thousands; %s",
			file.comma.example, m.point.example, fix)
	}
	return nil
}

var spreadsheetError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])`)

// IsComment reports whether a line begins with # but not with a spreadsheet's error, such as #DIV/0!.
func IsComment(line string) bool {
	return strings.HasPrefix(line, "#") && !spreadsheetError.MatchString(line)
}
