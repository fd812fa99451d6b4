package dataset

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// Numbers is the part of a feature table's row that is not in its Attr. The zero value has no columns.
type Numbers struct {
	columns *numberColumns
	row     int
}

// numberColumns is some columns of a grid.
type numberColumns struct {
	grid  *grid
	names []string
	at    []int          // each one's place in the grid
	place map[string]int // by name: its place in names
}

// Names returns the names of the columns. The caller must not change them.
func (n Numbers) Names() []string {
	if n.columns == nil {
		return nil
	}
	return n.columns.names
}

func (n Numbers) find(column string) (j int, ok bool) {
	if n.columns != nil {
		j, ok = n.columns.place[column]
	}
	return j, ok
}

// Value returns the number in the column Names()[j], or NaN if the value is missing.
func (n Numbers) Value(j int) float64 { return n.columns.grid.value(n.row, n.columns.at[j]) }

// Text returns the cell in the column Names()[j].
func (n Numbers) Text(j int) string { return n.columns.grid.text(n.row, n.columns.at[j]) }

// Span returns the values of the columns Names()[first] to Names()[last] without copying
// them, or nil if they are not stored side by side. The caller must not change them.
func (n Numbers) Span(first, last int) []float64 {
	g, at := n.columns.grid, n.columns.at
	from, to := n.row*len(g.header)+at[first], n.row*len(g.header)+at[last]+1
	if at[last]-at[first] != last-first || slices.Contains(g.forms[from:to], verbatim) {
		return nil
	}
	return g.values[from:to:to]
}

// AddTo returns attr with the numbers as text. It does not change attr.
func (n Numbers) AddTo(attr map[string]string) map[string]string {
	if len(n.Names()) == 0 {
		return attr
	}
	all := make(map[string]string, len(attr)+len(n.Names()))
	maps.Copy(all, attr)
	for j, name := range n.Names() {
		all[name] = n.Text(j)
	}
	return all
}

// AppendBits appends bytes that represent the numbers, to be hashed.
func (n Numbers) AppendBits(b []byte) []byte {
	for j := range n.Names() {
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(n.Value(j)))
	}
	return b
}

// A grid holds the cells of a feature table in 9 bytes each: a number, and how it was
// written. The spelling matters, since 1.1 and 1.10 may be the names of two units.
type grid struct {
	header []string
	values []float64 // row by row
	forms  []uint8   // the number of decimals, or shortest or verbatim
	texts  []string
}

const (
	shortest = 254 // a measurement such as 1.5e-07, whose spelling is not kept
	verbatim = 255 // the value is an index into texts
)

// formOf returns the form that gives back the text of a number.
func formOf(number string) uint8 {
	digits := strings.TrimPrefix(number, "-")
	whole, decimals, point := strings.Cut(digits, ".")
	plain := whole != "" && point == (decimals != "") && allDigits(whole) && allDigits(decimals)
	switch {
	case len(whole) > 1 && whole[0] == '0':
		return verbatim
	case plain && len(digits) <= 15:
		return uint8(len(decimals))
	case point, strings.ContainsAny(digits, "+-"):
		return shortest
	}
	return verbatim
}

func allDigits(s string) bool {
	for i := range len(s) {
		if !isDigit(s[i]) {
			return false
		}
	}
	return true
}

func (g *grid) value(row, column int) float64 {
	at := row*len(g.header) + column
	if g.forms[at] != verbatim {
		return g.values[at]
	}
	value, err := strconv.ParseFloat(g.text(row, column), 64)
	if err != nil {
		return math.NaN()
	}
	return value
}

func (g *grid) text(row, column int) string {
	at := row*len(g.header) + column
	switch form := g.forms[at]; form {
	case verbatim:
		return g.texts[int(g.values[at])]
	case shortest:
		return strconv.FormatFloat(g.values[at], 'g', -1, 64)
	default:
		return strconv.FormatFloat(g.values[at], 'f', int(form), 64)
	}
}

func readGrid(f *tableFile) (*grid, error) {
	size := f.rows * len(f.header)
	g := &grid{header: f.header, values: make([]float64, 0, size), forms: make([]uint8, 0, size)}
	known := map[string]int{}
	var marks cell.Marks
	err := f.each(func(row []string, _ int) {
		for j, s := range row {
			value, _, isNumber := marks.Number(s)
			form := uint8(verbatim)
			if isNumber && !f.isText[j] {
				form = formOf(s)
			}
			if form == verbatim {
				at, ok := known[s]
				if !ok {
					at = len(g.texts)
					g.texts = append(g.texts, strings.Clone(s))
					known[g.texts[at]] = at
				}
				value = float64(at)
			}
			g.values = append(g.values, value)
			g.forms = append(g.forms, form)
		}
	})
	return g, err
}

// refine divides groups of rows further by a column. It returns nil if that makes more than most groups.
func (g *grid) refine(groups []int, column, most int) []int {
	type key struct {
		group int
		value uint64
	}
	seen := map[key]int{}
	var finer []int
	for row, group := range groups {
		k := key{group, math.Float64bits(g.values[row*len(g.header)+column])}
		if _, ok := seen[k]; !ok {
			seen[k] = len(finer)
		}
		if len(seen) > most {
			return nil
		}
		finer = append(finer, seen[k])
	}
	return finer
}

// attributes returns the columns that belong in Attr: those of text, and those of numbers
// that repeat as a load or a speed does, so long as many rows can share one map.
func (g *grid) attributes(f *tableFile) []string {
	var names []string
	groups, most := make([]int, f.rows), min(f.rows/2, 64+f.rows/32)
	for j, name := range g.header {
		if !f.isText[j] {
			finer := g.refine(groups, j, most)
			if finer == nil || len(names) >= 32 {
				continue
			}
			groups = finer
		}
		names = append(names, name)
	}
	return names
}

// unifySpellings gives each name in a column its commonest spelling.
func (g *grid) unifySpellings(column int) {
	counts, index := map[string]int{}, map[string]float64{}
	for at := column; at < len(g.values); at += len(g.header) {
		if g.forms[at] == verbatim {
			text := g.texts[int(g.values[at])]
			counts[text]++
			index[text] = g.values[at]
		}
	}
	usual := usualSpellings(counts)
	for at := column; at < len(g.values) && usual != nil; at += len(g.header) {
		if g.forms[at] != verbatim {
			continue
		}
		if spelling, ok := usual[g.texts[int(g.values[at])]]; ok {
			g.values[at] = index[spelling]
		}
	}
}

// sortColumns puts the columns in the order that features have, by name, with the attributes
// last. So a study can as a rule use a [Numbers.Span] of each row, and needs no copy of the table.
func (g *grid) sortColumns(attributes []string) {
	width := len(g.header)
	order := lists.Count(width)
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(g.header[a], g.header[b]) })
	isAttribute := func(j int) bool { return slices.Contains(attributes, g.header[j]) }
	order = append(slices.DeleteFunc(slices.Clone(order), isAttribute), lists.Filter(order, isAttribute)...)
	g.header = lists.Pick(g.header, order)
	for at := 0; at < len(g.values); at += width {
		copy(g.values[at:], lists.Pick(g.values[at:], order))
		copy(g.forms[at:], lists.Pick(g.forms[at:], order))
	}
}

// newFeatureTable makes the catalog of a table that names no files.
func newFeatureTable(name string, f *tableFile, s *source) (*Catalog, error) {
	g, err := readGrid(f)
	if err != nil {
		return nil, err
	}
	for j := range g.header {
		g.unifySpellings(j)
	}
	s.columns = f.header
	c := &Catalog{Name: name, Columns: f.header, Recordings: make([]Recording, f.rows), Source: s}
	for i := range c.Recordings {
		c.Recordings[i] = Recording{ID: rowID(i), Numbers: Numbers{row: i}}
	}
	attributes := g.attributes(f)
	g.sortColumns(attributes)
	g.divide(c.Recordings, attributes)
	return c, nil
}

// divide puts the given columns in the Attr of each recording, and the others in its Numbers.
func (g *grid) divide(recordings []Recording, attributes []string) {
	rest := &numberColumns{grid: g, place: map[string]int{}}
	var inAttr []int
	for j, name := range g.header {
		if slices.Contains(attributes, name) {
			inAttr = append(inAttr, j)
			continue
		}
		rest.place[name] = len(rest.names)
		rest.names = append(rest.names, name)
		rest.at = append(rest.at, j)
	}
	shared := map[string]map[string]string{}
	for i := range recordings {
		r := &recordings[i]
		cells := lists.Map(inAttr, func(j int) string { return g.text(r.Numbers.row, j) })
		key := strings.Join(cells, "\x00")
		if shared[key] == nil {
			shared[key] = make(map[string]string, len(cells))
			for k, j := range inAttr {
				shared[key][g.header[j]] = cells[k]
			}
		}
		r.Attr = shared[key]
		r.Numbers.columns = rest
	}
}

// Repeats reports whether a column has at most half as many values as there are recordings.
// Each part of a joined catalog has its own values, because two parts may name their recordings alike.
func (c *Catalog) Repeats(column string) bool {
	type value struct {
		part, text string
		isNumber   bool
		number     uint64
	}
	_, isJoined := c.Source.(*joined)
	values := map[value]bool{}
	for _, r := range c.Recordings {
		var v value
		if isJoined {
			v.part = r.Attr[SourceColumn]
		}
		j, isNumber := r.Numbers.find(column)
		if isNumber {
			v.isNumber, v.number = true, math.Float64bits(r.Numbers.Value(j))
		} else {
			v.text = r.Attr[column]
		}
		values[v] = true
		if len(values) > len(c.Recordings)/2 {
			return false
		}
	}
	return true
}

// WithAttr returns the catalog with the given columns in each recording's Attr, and so not among its Numbers.
func (c *Catalog) WithAttr(columns ...string) *Catalog {
	if len(c.Recordings) == 0 {
		return c
	}
	first := c.Recordings[0]
	attributes := slices.Collect(maps.Keys(first.Attr))
	for _, name := range columns {
		if at := cell.Find(first.Numbers.Names(), name); at >= 0 {
			attributes = append(attributes, first.Numbers.Names()[at])
		}
	}
	if len(attributes) == len(first.Attr) {
		return c
	}
	moved := *c
	moved.Recordings = slices.Clone(c.Recordings)
	first.Numbers.columns.grid.divide(moved.Recordings, attributes)
	for i, r := range c.Recordings {
		if len(r.Attr)+len(r.Numbers.Names()) > len(first.Numbers.columns.grid.header) { // some columns are not the table's own
			moved.Recordings[i].Attr = maps.Clone(moved.Recordings[i].Attr)
			maps.Copy(moved.Recordings[i].Attr, r.Attr)
		}
	}
	return &moved
}
