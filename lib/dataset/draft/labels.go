package draft

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A coding turns the values of some columns into those of another.
type coding struct {
	column, source string // the same, to change a column in place
	rules          []rule
}

type rule struct{ code, value string }

// parseCodings reads maps of the form COLUMN:CODE=VALUE,... or NEW=COLUMN:CODE=VALUE,...
func parseCodings(texts []string) ([]coding, error) {
	var all []coding
	for _, text := range texts {
		head, list, _ := strings.Cut(text, ":")
		column, source, _ := strings.Cut(head, "=")
		c := coding{column: cell.Trim(column), source: cell.Trim(cmp.Or(source, column))}
		for pair := range strings.SplitSeq(list, ",") {
			code, value, _ := strings.Cut(pair, "=")
			if cell.Trim(value) == "" {
				return nil, fmt.Errorf("--map %s: write it like fault:IR=inner,OR=outer or, for a new column, "+
					"like fault=bearing:K0*=healthy,KA*=outer", text)
			}
			c.rules = append(c.rules, rule{cell.Trim(code), cell.Trim(value)})
		}
		if err := checkName(c.column); err != nil {
			return nil, fmt.Errorf("--map %s: %w", text, err)
		}
		all = append(all, c)
	}
	return all, nil
}

// find returns the rule whose code is the very text, or else the first that covers it, or else -1.
func (c coding) find(text string) int {
	at := slices.IndexFunc(c.rules, func(r rule) bool { return r.code == text })
	if at >= 0 {
		return at
	}
	return slices.IndexFunc(c.rules, func(r rule) bool {
		from, to, isRange := strings.Cut(r.code, "..")
		if isRange {
			return text != "" && compare(text, from) >= 0 && compare(text, to) <= 0
		}
		return param.Match(strings.ToLower(r.code), strings.ToLower(text))
	})
}

// compare orders text against the end of a range. An open end equals all, and a day equals all its times.
func compare(text, end string) int {
	x, errText := strconv.ParseFloat(text, 64)
	y, errEnd := strconv.ParseFloat(end, 64)
	if errText == nil && errEnd == nil {
		return cmp.Compare(x, y)
	}
	text, end = naturalKey(strings.ToLower(text)), naturalKey(strings.ToLower(end))
	if strings.HasPrefix(text, end) {
		return 0
	}
	return cmp.Compare(text, end)
}

// addLabels applies the maps in order.
func (d *Draft) addLabels(codings []coding, unit string) error {
	for _, c := range codings {
		if err := d.apply(c, unit); err != nil {
			return fmt.Errorf("--map %s: %w", c.column, err)
		}
	}
	return nil
}

// joined returns each row's values of some columns. Both the names and the values are joined by +.
func (d *Draft) joined(names, unit string) ([]string, error) {
	parts := make([][]string, len(d.rows))
	for name := range strings.SplitSeq(names, "+") {
		values, err := d.column(name, unit)
		if err != nil {
			return nil, err
		}
		for i, value := range values {
			parts[i] = append(parts[i], value)
		}
	}
	return lists.Map(parts, cell.Join), nil
}

// life is the name of a column that is worked out where a map asks for it.
const life = "life"

func (d *Draft) column(name, unit string) ([]string, error) {
	at := cell.Find(d.header, name)
	switch {
	case at >= 0:
		return lists.Map(d.rows, func(r row) string { return r.cells[at] }), nil
	case cell.Fold(name) != life:
		return nil, fmt.Errorf("there is no column %q; the columns are: %s", name, cell.List(d.header))
	case unit == "":
		return nil, errors.New("life is the position of a recording among the recordings of its unit, so it needs " +
			"--unit, and a --map that uses it")
	}
	units, err := d.joined(unit, "")
	if err != nil {
		return nil, err
	}
	percents := make([]string, len(d.rows))
	for _, own := range lists.Gather(len(units), func(i int) string { return units[i] }) {
		for n, i := range own {
			percents[i] = fmt.Sprintf("%.5g", float64(100*n)/float64(max(len(own)-1, 1)))
		}
	}
	return percents, nil
}

// apply changes a column in place, or adds a new one and leaves out the rows that it has no value for.
func (d *Draft) apply(c coding, unit string) error {
	codes, err := d.joined(c.source, unit)
	if err != nil {
		return err
	}
	inPlace := c.column == c.source
	at := cell.Find(d.header, c.column)
	if inPlace != (at >= 0) {
		return fmt.Errorf("give the result a new name, as in state=%s:CODE=VALUE", c.source)
	}
	found := lists.Map(codes, c.find)
	if slices.Max(found) < 0 {
		return fmt.Errorf("no code matches; the values of %s are: %s", c.source, some(lists.Distinct(codes), 8))
	}
	var unused []string
	for k, r := range c.rules {
		if !slices.Contains(found, k) {
			unused = append(unused, r.code)
		}
	}
	if len(unused) > 0 {
		d.Notes = append(d.Notes, fmt.Sprintf("--map %s: no recording has the code %s", c.column, some(unused, 4)))
	}
	if !inPlace {
		at = len(d.header)
		d.addAttribute(c.column, func(int) string { return "" })
	}
	var kept []row
	var unmapped []string
	for i, r := range d.rows {
		if found[i] >= 0 {
			r.cells[at] = c.rules[found[i]].value
		} else if !inPlace {
			unmapped = append(unmapped, fmt.Sprintf("%q", codes[i]))
			continue
		}
		kept = append(kept, r)
	}
	if len(unmapped) > 0 {
		d.Notes = append(d.Notes, fmt.Sprintf("skipped %d of %d recordings, because --map gives them no %s; "+
			"their %s is %s",
			len(unmapped), len(d.rows), c.column, c.source, some(lists.Keys(unmapped, strings.Clone), 3)))
	}
	d.rows = kept
	return nil
}
