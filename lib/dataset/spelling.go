package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
)

var spacedDigits = regexp.MustCompile(`\d[\s\p{Zs}]+\d`)

// nameKey is the same for cells that surely mean one thing: they differ only in
// case or spaces. A space between digits counts, since 1 11 is not 11 1.
func nameKey(s string) string {
	if !spacedDigits.MatchString(s) {
		return cell.Fold(s)
	}
	key := ""
	for word := range strings.FieldsSeq(s) {
		word = cell.Fold(word)
		if key != "" && word != "" && isDigit(key[len(key)-1]) && isDigit(word[0]) {
			key += " "
		}
		key += word
	}
	return key
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// looseKey is also the same for cells that may mean one thing: they differ in a final period, or are
// the same number. A name like 1e3, and a serial number too long for a float64, are no numbers.
func looseKey(s string) string {
	key := nameKey(s)
	key = cmp.Or(strings.TrimSuffix(key, "."), key)
	if len(key) > 15 || strings.Trim(key, "+-.0123456789e") != "" {
		return key
	}
	value, err := strconv.ParseFloat(key, 64)
	if err != nil || strings.Contains(key, "e") && !strings.ContainsAny(key[1:], ".+-") {
		return key
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// usualSpellings maps each rarer spelling of a name to the commonest one, given
// how often each occurs. Ties go to the last in code-point order, so to lower case.
func usualSpellings(counts map[string]int) map[string]string {
	best := make(map[string]string, len(counts))
	for s, n := range counts {
		key := nameKey(s)
		other, ok := best[key]
		if !ok || n > counts[other] || n == counts[other] && s > other {
			best[key] = s
		}
	}
	if len(best) == len(counts) {
		return nil
	}
	usual := map[string]string{}
	for s := range counts {
		spelling := best[nameKey(s)]
		if spelling != s {
			usual[s] = spelling
		}
	}
	return usual
}

// NameColumn is [Catalog.Column] for a column whose values name classes, units or other groups. It rejects values
// that may be the same, such as 1.1 and 1.10, or 007 and 7. Merging them could hide a class, and keeping them
// separate could leak a unit.
func (c *Catalog) NameColumn(name string) (string, error) {
	column, err := c.Column(name)
	if err != nil {
		return "", err
	}
	values := c.values(column)
	spellings := byLooseKey(values)
	for _, value := range values {
		same := spellings[looseKey(value)]
		if len(same) > 1 {
			return "", c.doubt(column, same)
		}
	}
	return column, nil
}

func (c *Catalog) doubt(column string, spellings []string) error {
	return fmt.Errorf("column %s of %s contains %s, which may be the same value; if so, spell them in the same way; "+
		"if not, rename one, for example to x%s",
		column, c.Name, strings.Join(spellings[:min(len(spellings), 5)], " and "), spellings[1])
}

// values returns the sorted values of a column, once each.
func (c *Catalog) values(column string) []string {
	held := map[string]bool{}
	for _, r := range c.Recordings {
		held[r.Cell(column)] = true
	}
	return slices.Sorted(maps.Keys(held))
}

// byLooseKey groups values by their looseKey.
func byLooseKey(values []string) map[string][]string {
	groups := make(map[string][]string, len(values))
	for _, value := range values {
		key := looseKey(value)
		groups[key] = append(groups[key], value)
	}
	return groups
}
