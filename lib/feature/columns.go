package feature

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Columns uses the numbers in the columns of a feature table as features.
type Columns struct {
	// Use names the columns; * matches any text. It has no default, because a table often has a column that reveals
	// the label.
	Use []string `json:"use"`
}

// Validate checks that some column is named.
func (c Columns) Validate() error {
	if len(c.Use) == 0 {
		return errors.New(`use must list the table's feature columns, as in use = ["rms", "band_*"]`)
	}
	return nil
}

// Names returns the columns of w that match Use, sorted.
func (c Columns) Names(w Window) []string {
	s := selections.Get().(*selection)
	defer selections.Put(s)
	s.update(c, w)
	return slices.Clone(s.names)
}

// Spells reports whether Use has the column's name in full, and not only a pattern that covers it.
func (c Columns) Spells(column string) bool {
	return slices.ContainsFunc(c.Use, func(name string) bool { return plainName(name) == plainName(column) })
}

// matching returns the columns that fit a pattern or, where none does, those that fit it but for case and spaces.
func matching(pattern string, columns []string) []string {
	found := lists.Filter(columns, func(name string) bool { return param.Match(pattern, name) })
	if found != nil {
		return found
	}
	return lists.Filter(columns, func(name string) bool { return param.Match(plainName(pattern), plainName(name)) })
}

func plainName(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), "")) }

// A selection is the columns that some patterns match, among those of a window.
type selection struct {
	use, attr, numbers []string // what it was made from
	names              []string
	places             []int // of each name among the numbers, or -1 for one in Attr
	adjacent           bool  // the places follow each other
	err                error // a pattern matches nothing
}

// selections keeps the last ones, since every row of a table has the same.
var selections = sync.Pool{New: func() any { return new(selection) }}

func (s *selection) update(c Columns, w Window) {
	absent := func(name string) bool {
		_, ok := w.Attr[name]
		return !ok
	}
	if slices.Equal(s.use, c.Use) && slices.Equal(s.numbers, w.Numbers.Names()) &&
		len(w.Attr) == len(s.attr) && !slices.ContainsFunc(s.attr, absent) {
		return
	}
	*s = selection{use: slices.Clone(c.Use), attr: slices.Sorted(maps.Keys(w.Attr)), numbers: w.Numbers.Names()}
	all := slices.Concat(s.attr, s.numbers)
	for _, pattern := range c.Use {
		found := matching(pattern, all)
		if found == nil && s.err == nil {
			s.err = fmt.Errorf("no column matches %q; the label and the unit cannot be features, and the other "+
				"columns are: %s",
				pattern, lists.Text(all))
		}
		s.names = append(s.names, found...)
	}
	s.names = lists.Distinct(s.names)
	place := map[string]int{}
	for j, name := range all {
		place[name] = max(j-len(s.attr), -1)
	}
	s.places = lists.Map(s.names, func(name string) int { return place[name] })
	s.adjacent = len(s.places) > 0 && s.places[0] >= 0
	for k, j := range s.places {
		s.adjacent = s.adjacent && j == s.places[0]+k
	}
}

func notFinite(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }

// Extract appends the cells of the matching columns to dst. If dst is nil, the
// result may share the memory of w.Numbers, and must not be changed.
func (c Columns) Extract(dst []float64, w Window) ([]float64, error) {
	s := selections.Get().(*selection)
	defer selections.Put(s)
	s.update(c, w)
	if s.err != nil {
		return dst, s.err
	}
	if dst == nil && s.adjacent {
		span := w.Numbers.Span(s.places[0], s.places[len(s.places)-1])
		if span != nil && !slices.ContainsFunc(span, notFinite) {
			return span, nil
		}
	}
	dst = slices.Grow(dst, len(s.names))
	for k, j := range s.places {
		var v float64
		var err error
		if j >= 0 {
			v = w.Numbers.Value(j)
		} else {
			v, err = strconv.ParseFloat(strings.TrimSpace(w.Attr[s.names[k]]), 64)
		}
		if err != nil || notFinite(v) {
			text := dataset.Recording{Attr: w.Attr, Numbers: w.Numbers}.Cell(s.names[k])
			return dst, fmt.Errorf("column %s contains %q, which is not a finite number", s.names[k], text)
		}
		dst = append(dst, v)
	}
	return dst, nil
}
