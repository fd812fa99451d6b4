// Package draft makes a catalog from a folder of recordings. It writes no file.
package draft

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
	"github.com/faultlab-go/faultlab/lib/dataset/sigfile"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// Options give the information that is not in the files of a folder. Each field is the flag of the same name of
// faultlab init, which docs/catalog.md describes. All are optional.
type Options struct {
	Pattern     string          // takes columns from the paths, as in "{fault}/{bearing}_*"
	Regex       string          // does the same with the named groups of a regular expression
	Include     []string        // if set, the files to use; * matches any text
	Exclude     []string        // the files to skip
	Channels    []string        // if set, the channels to use
	EachChannel string          // makes each channel a recording, and names the column for the channel's name
	Maps        []string        // turn codes into labels, as in "fault:IR=inner,OR=outer"
	Label, Unit string          // a column, or several joined by +
	Reading     sigfile.Options // the rate, the time column and the encoding
}

// A Draft is the catalog of a folder, with the information that was found while making it.
type Draft struct {
	Catalog     *dataset.Catalog // ready to load from
	Table       string           // the folder's only file, if it is a feature table
	Attributes  []string         // the columns that may be a label, a unit or a condition
	Label, Unit string           // the columns that the options named, if any
	Channels    []string         // the channels that every recording has
	Images      bool             // the channels are pictures
	Shortest    int              // samples in the shortest of those channels
	Samples     int              // in one channel of all the recordings together
	Rates       []float64        // the distinct rates, in increasing order; 0 for unknown
	Notes       []string         // what was guessed or skipped; a few short notes, even for many files

	header []string
	rows   []row
}

// A row is a recording on its way into the catalog.
type row struct {
	*survey
	cells []string
}

// Scan drafts the catalog of the recordings in and below dir.
func Scan(ctx context.Context, dir string, o Options) (*Draft, error) {
	p, err := o.pattern()
	if err != nil {
		return nil, err
	}
	if err := o.Reading.Check(); err != nil {
		return nil, err
	}
	codings, err := parseCodings(o.Maps)
	if err != nil {
		return nil, err
	}
	d := &Draft{}
	files, err := d.findRecordings(ctx, dir, o)
	if err != nil {
		return nil, err
	}
	if p == nil && o.EachChannel == "" && len(files) == 1 && d.takeTable(dir, files[0]) {
		return d, d.nameTableColumns(o)
	}
	if err := d.addRows(files, o); err != nil {
		return nil, err
	}
	if err := d.addAttributes(p); err != nil {
		return nil, err
	}
	if err := d.addLabels(codings, o.Unit); err != nil {
		return nil, err
	}
	d.addChannels(o)
	t := &dataset.Table{Header: slices.Clone(d.header)}
	for i, r := range d.rows {
		t.Rows = append(t.Rows, slices.Clone(r.cells))
		t.Lines = append(t.Lines, i+2)
	}
	d.Catalog, err = dataset.NewCatalog(filepath.Join(dir, "catalog.csv"), t)
	if err != nil {
		return nil, err
	}
	return d, d.nameColumns(o.Label, o.Unit)
}

// WriteCSV writes the catalog, to be saved in the folder that was scanned.
func (d *Draft) WriteCSV(out io.Writer) error {
	lines := [][]string{lists.Map(d.header, dataset.Inert)}
	for _, r := range d.rows {
		lines = append(lines, lists.Map(r.cells, dataset.Inert))
	}
	return csv.NewWriter(out).WriteAll(lines)
}

// takeTable reports whether a folder's only file is a feature table. No study can be made of one recording.
func (d *Draft) takeTable(dir string, f *survey) bool {
	if !isText(f.file) || f.channels[0].Rate != 0 {
		return false
	}
	c, err := dataset.ReadCatalog(filepath.Join(dir, f.file))
	if err != nil || len(c.Columns) < 3 || slices.ContainsFunc(c.Columns, cell.IsNumber) {
		return false
	}
	d.Catalog, d.Table, d.Attributes = c, f.file, slices.Clone(c.Columns)
	return true
}

func (d *Draft) nameTableColumns(o Options) error {
	if len(o.Maps) > 0 || len(o.Channels) > 0 {
		return errors.New(d.Table + " is a feature table, which is used without changes; remove --map and --channel")
	}
	return d.nameColumns(o.Label, o.Unit)
}

// nameColumns sets the label, the unit and the attributes in the catalog's spelling.
func (d *Draft) nameColumns(label, unit string) (err error) {
	d.Label, err = d.nameColumn(label)
	if err != nil {
		return fmt.Errorf("--label: %w", err)
	}
	d.Unit, err = d.nameColumn(unit)
	if err != nil {
		return fmt.Errorf("--unit: %w", err)
	}
	for i, name := range d.Attributes {
		if at := cell.Find(d.Catalog.Columns, name); at >= 0 {
			d.Attributes[i] = d.Catalog.Columns[at]
		}
	}
	return nil
}

// nameColumn returns the catalog's spelling of a column, which may join several.
func (d *Draft) nameColumn(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	joined, err := d.Catalog.Join(name)
	if err != nil {
		return "", err
	}
	if len(joined.Columns) > len(d.Catalog.Columns) {
		d.Attributes = append(d.Attributes, name)
	}
	d.Catalog = joined
	return joined.NameColumn(name)
}

// addRows makes a row of each file, or of each of its signals.
func (d *Draft) addRows(files []*survey, o Options) error {
	if len(o.Channels) > 0 {
		var err error
		files, err = d.keepNamedChannels(files, o)
		if err != nil {
			return err
		}
	}
	if o.EachChannel != "" {
		files = d.splitChannels(files, len(o.Channels) == 0)
	}
	for _, f := range files {
		d.rows = append(d.rows, row{survey: f})
	}
	d.add("file", func(i int) string {
		file := d.rows[i].file
		if strings.ContainsAny(file[:1], "# '") { // or it might be read as a comment, or trimmed
			return "./" + file
		}
		return file
	})
	if o.EachChannel == "" {
		return nil
	}
	if err := checkName(o.EachChannel); err != nil {
		return fmt.Errorf("--each-channel: %w", err)
	}
	d.addAttribute(o.EachChannel, func(i int) string { return d.rows[i].channels[0].Name })
	return nil
}

// add appends a column, under name or, if that is taken, a longer one.
func (d *Draft) add(name string, value func(row int) string) string {
	for cell.Find(d.header, name) >= 0 {
		name += "_"
	}
	d.header = append(d.header, name)
	for i := range d.rows {
		d.rows[i].cells = append(d.rows[i].cells, value(i))
	}
	return name
}

func (d *Draft) addAttribute(name string, value func(row int) string) {
	d.Attributes = append(d.Attributes, d.add(name, value))
}

// addAttributes adds the pattern's columns, and one for each level of folders that it does not cover.
func (d *Draft) addAttributes(p *pattern) error {
	covered := 1 // parts at the end of a path
	if p != nil {
		covered = p.parts
		if err := d.addMatches(p); err != nil {
			return err
		}
	}
	folders := make([][]string, len(d.rows))
	levels := 0
	for i, r := range d.rows {
		parts := strings.Split(r.file, "/")
		folders[i] = parts[:max(0, len(parts)-covered)]
		levels = max(levels, len(folders[i]))
	}
	for level := range levels {
		d.addAttribute("folder"+strconv.Itoa(level+1), func(i int) string {
			if level < len(folders[i]) {
				return folders[i][level]
			}
			return ""
		})
	}
	return nil
}

func (d *Draft) addMatches(p *pattern) error {
	values := make([][]string, len(d.rows))
	var misfits []remark
	for i, r := range d.rows {
		var err error
		values[i], err = p.match(r.file)
		if err != nil {
			values[i] = make([]string, len(p.names))
			misfits = append(misfits, remark{r.file, err.Error()})
		}
	}
	if len(misfits) == len(d.rows) {
		return fmt.Errorf("%s: %s", misfits[0].file, misfits[0].why)
	}
	d.noteFiles("fill in the empty catalog cells for", misfits, "use --exclude to skip files")
	for j, name := range p.names {
		d.addAttribute(name, func(i int) string { return values[i][j] })
	}
	return nil
}
