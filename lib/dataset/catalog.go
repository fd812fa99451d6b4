package dataset

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// ownFile begins the name of a column that holds the file of one channel.
const ownFile = "file."

// reserved gives the columns with a meaning of their own, by folded heading.
var reserved = map[string]string{
	"file": "file", "row": "row", "rpm": "rpm",
	"rate": "rate", "rate(hz)": "rate", "rate[hz]": "rate", "rate_hz": "rate",
}

func isFile(column string) bool { return column == "file" || strings.HasPrefix(column, ownFile) }

// ReadCatalog reads a user's catalog: a table with one row per recording. File paths are relative to the catalog. A
// table with no file column is read as a feature table.
func ReadCatalog(file string) (c *Catalog, err error) {
	s, err := sourceBeside(file)
	if err != nil {
		return nil, err
	}
	err = withTable(file, []string{"file"}, func(f *tableFile) error {
		c, err = catalogFrom(filepath.Base(file), f, s)
		return err
	})
	return c, err
}

func catalogFrom(name string, f *tableFile, s *source) (*Catalog, error) {
	if err := nameReserved(f.header); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(f.header, isFile) {
		s.table = []Input{{name, f.sha256}}
		return newFeatureTable(name, f, s)
	}
	t, err := f.table()
	if err != nil {
		return nil, err
	}
	return newCatalog(name, t, s)
}

// NewCatalog returns the catalog that t would be if it were saved as file. It may change t.
func NewCatalog(file string, t *Table) (*Catalog, error) {
	s, err := sourceBeside(file)
	if err != nil {
		return nil, err
	}
	c, err := newCatalog(filepath.Base(file), t, s)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return c, nil
}

func sourceBeside(file string) (*source, error) {
	dir, err := filepath.Abs(filepath.Dir(file))
	return &source{files: folder(dir)}, err
}

// nameReserved gives the reserved columns of a header their plain names.
func nameReserved(header []string) error {
	for j, column := range header {
		plain, isReserved := reserved[cell.Fold(column)]
		n := len(ownFile)
		switch {
		case isReserved && slices.Contains(header[:j], plain):
			return fmt.Errorf("two columns give the %s; remove or rename one", plain)
		case isReserved:
			header[j] = plain
		case len(column) > n && strings.EqualFold(column[:n], ownFile):
			header[j] = ownFile + column[n:]
		}
	}
	return nil
}

// newCatalog makes the catalog of t's rows, and readies s to load them.
func newCatalog(name string, t *Table, s *source) (*Catalog, error) {
	if err := nameReserved(t.Header); err != nil {
		return nil, err
	}
	c := &Catalog{Name: name, Columns: t.Header, Recordings: make([]Recording, len(t.Rows)), Source: s}
	s.columns, s.spelled, s.rowsIn = c.Columns, map[[2]string]string{}, map[string]int{}
	for i, row := range t.Rows {
		c.Recordings[i] = Recording{ID: rowID(i), Attr: make(map[string]string, len(row))}
		for j, column := range t.Header {
			c.Recordings[i].Attr[column] = row[j]
		}
	}
	if slices.ContainsFunc(t.Header, isFile) {
		if err := c.identify(t, s); err != nil {
			return nil, err
		}
	}
	for j, column := range t.Header {
		if isFile(column) {
			continue
		}
		counts := map[string]int{}
		for _, row := range t.Rows {
			counts[row[j]]++
		}
		usual := usualSpellings(counts)
		for i, row := range t.Rows {
			if spelling, ok := usual[row[j]]; ok {
				s.spelled[[2]string{c.Recordings[i].ID, column}] = row[j]
				c.Recordings[i].Attr[column] = spelling
			}
		}
	}
	return c, nil
}

func rowID(i int) string { return "row " + strconv.Itoa(i+1) }

// identify checks the reserved cells of each recording, and names it after its file.
func (c *Catalog) identify(t *Table, s *source) (err error) {
	repeats, lines := map[string]int{}, map[string]int{}
	for i, row := range t.Rows {
		r := &c.Recordings[i]
		for j, column := range t.Header {
			row[j], err = plainCell(column, row[j])
			if err != nil {
				return fmt.Errorf("line %d: %w", t.Lines[i], err)
			}
			r.Attr[column] = row[j]
		}
		whole := strings.Join(row, "\x00")
		if first, ok := lines[whole]; ok {
			return fmt.Errorf("line %d repeats line %d; delete one of them", t.Lines[i], first)
		}
		lines[whole] = t.Lines[i]
		files := c.files(*r)
		if len(files) == 0 {
			return fmt.Errorf("line %d has no file name", t.Lines[i])
		}
		r.ID = files[0]
		if r.Attr["row"] != "" {
			r.ID += " row " + r.Attr["row"]
			for _, file := range files {
				s.rowsIn[file]++
			}
		}
		for id := r.ID; repeats[r.ID] > 0; repeats[id]++ {
			r.ID = fmt.Sprintf("%s#%d", id, repeats[id]+1)
		}
		repeats[r.ID]++
	}
	return nil
}

// files lists the files that r names.
func (c *Catalog) files(r Recording) (files []string) {
	for _, column := range c.Columns {
		if isFile(column) && r.Attr[column] != "" {
			files = append(files, r.Attr[column])
		}
	}
	return files
}

// plainCell checks a cell of a reserved column, and spells it in one way.
func plainCell(column, s string) (string, error) {
	switch {
	case isFile(column) && s != "":
		return path.Clean(strings.ReplaceAll(s, `\`, "/")), nil
	case reserved[column] != column || isFile(column):
		return s, nil
	case cell.Missing(s):
		return "", nil
	}
	number, scale := cell.Fold(s), 1.0
	if column == "rate" {
		var kilo bool
		if number, kilo = strings.CutSuffix(strings.TrimSuffix(number, "hz"), "k"); kilo {
			scale = 1000
		}
	}
	number = strings.TrimSuffix(number, "rpm")
	value, _, ok := new(cell.Marks).Number(number)
	value *= scale
	switch {
	case scale == 1 && cell.Doubtful(number):
		return "", fmt.Errorf("the separator in %s %s may mark decimals or thousands; remove it, or add another "+
			"decimal digit", column, s)
	case column == "row" && (value < 1 || value > math.MaxInt32 || value != math.Trunc(value)):
		return "", fmt.Errorf("row %q must be a whole number of at least 1", s)
	case !ok || !(value >= 0) || math.IsInf(value, 0) || value == 0 && column == "rate":
		return "", fmt.Errorf("%s %q is not a positive number", column, s)
	}
	return strconv.FormatFloat(value, 'f', -1, 64), nil
}

// Column returns the catalog's own spelling of a column's name, which may
// differ from name in case and spaces.
func (c *Catalog) Column(name string) (string, error) {
	at, err := findColumn(c.Columns, name)
	if err != nil {
		return "", fmt.Errorf("%s has %w", c.Name, err)
	}
	return c.Columns[at], nil
}

// Join returns the catalog with a column called name, where name joins other columns
// with +, as fault+size does. The cells are joined in the same way. Any other name changes nothing.
func (c *Catalog) Join(name string) (*Catalog, error) {
	if !strings.Contains(name, "+") || cell.Find(c.Columns, name) >= 0 {
		return c, nil
	}
	var parts []string
	for part := range strings.SplitSeq(name, "+") {
		column, err := c.NameColumn(part)
		if err != nil {
			return nil, err
		}
		parts = append(parts, column)
	}
	joined := *c
	joined.Columns = append(slices.Clone(c.Columns), name)
	joined.Recordings = slices.Clone(c.Recordings)
	first := map[string][]string{}
	for i, r := range c.Recordings {
		cells := lists.Map(parts, r.Cell)
		value := cell.Join(cells)
		if other := first[value]; other != nil && !slices.Equal(other, cells) {
			return nil, fmt.Errorf("%q and %q are both joined to %s; rename a value that contains a +",
				other, cells, value)
		}
		first[value] = cells
		joined.Recordings[i].Attr = map[string]string{name: value}
		maps.Copy(joined.Recordings[i].Attr, r.Attr)
	}
	return &joined, nil
}

// Where returns the catalog of the recordings that have one of the given values in each of the given columns.
// Letter case, spaces and the format of a number do not matter. It is an error if no recording has a value, or if
// the column spells a value in several ways.
func (c *Catalog) Where(values map[string][]string) (*Catalog, error) {
	kept := *c
	kept.Recordings = slices.Clone(c.Recordings)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		column, err := c.Column(name)
		if err != nil {
			return nil, err
		}
		held := c.values(column)
		spellings := byLooseKey(held)
		wanted := map[string]bool{}
		for _, value := range values[name] {
			same := spellings[looseKey(value)]
			if len(same) == 0 {
				return nil, fmt.Errorf("no recording of %s has %s = %q; the values are: %s",
					c.Name, column, value, cell.List(slices.DeleteFunc(held, func(s string) bool { return s == "" })))
			}
			if len(same) > 1 {
				return nil, c.doubt(column, same)
			}
			wanted[same[0]] = true
		}
		kept.Recordings = slices.DeleteFunc(kept.Recordings, func(r Recording) bool { return !wanted[r.Cell(column)] })
	}
	if len(kept.Recordings) == 0 {
		return nil, errors.New("no recording of " + c.Name + " meets all the conditions together")
	}
	return &kept, nil
}

// Fetch downloads the missing files of the recordings, if the catalog belongs to a built-in data set. Loading also
// downloads them, but one file at a time.
func (c *Catalog) Fetch(ctx context.Context) error {
	if j, ok := c.Source.(*joined); ok {
		return j.fetch(ctx, c.Recordings)
	}
	s, ok := c.Source.(*source)
	if !ok {
		return nil
	}
	var names []string
	for _, r := range c.Recordings {
		names = append(names, c.files(r)...)
	}
	slices.Sort(names)
	return s.files.fetch(ctx, slices.Compact(names))
}
