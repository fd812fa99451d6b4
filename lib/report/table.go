package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/figure"
)

// A table is a [figure.Table] that knows the style of each cell, for a page.
type table struct {
	*figure.Table
	extras [][]pageCell // without their text
}

// A styled is a cell's value with its class in the style sheet.
type styled struct {
	value any
	class string
}

// A linked is a cell's text with the page that it leads to.
type linked struct{ text, link string }

func newTable(header ...string) *table { return &table{Table: figure.NewTable(header...)} }

// row adds a row, in which some cells may be styled or linked.
func (t *table) row(cells ...any) {
	extras := make([]pageCell, len(cells))
	for i, cell := range cells {
		switch cell := cell.(type) {
		case styled:
			cells[i], extras[i].Class = cell.value, cell.class
		case linked:
			cells[i], extras[i].Link = cell.text, cell.link
		}
	}
	t.Row(cells...)
	t.extras = append(t.extras, extras)
}

func leakyCell(text string, leaky bool) styled {
	if leaky {
		return styled{marked(text, true), "leaky"}
	}
	return styled{value: text}
}

func markedCell(name string, p *eval.Plan) styled {
	cell := leakyCell(name, p.Leaky)
	cell.value = markedAs(name, p)
	return cell
}

func splitCell(p *eval.Plan) styled { return markedCell(p.Name, p) }

// shaded shades a cell by a share.
func shaded(value any, share float64) styled {
	if !(share > 0) {
		return styled{value, "s0"}
	}
	return styled{value, fmt.Sprint("s", math.Ceil(5*share))}
}

// A pageTable is a table as a page's template takes it.
type pageTable struct {
	Caption string
	Header  []string
	Rows    [][]pageCell
	Note    string
	Prose   bool // it has sentences, so a narrow screen shows each row as a block
}

type pageCell struct{ Text, Class, Link string }

// onPage returns the first rows of t, whose whole is in file, or nil where it has none.
func (t *table) onPage(most int, file string) *pageTable {
	const longest = 45 // a longer text may wrap
	if len(t.Rows) == 0 {
		return nil
	}
	p := &pageTable{Header: t.Header, Note: t.Note}
	if len(t.Rows) > most {
		p.Note += fmt.Sprintf(" These are the first %d rows of %d; see %s.", most, len(t.Rows), file)
	}
	for r, row := range t.Rows[:min(len(t.Rows), most)] {
		cells := make([]pageCell, len(row))
		for i, text := range row {
			cells[i] = t.extras[r][i]
			cells[i].Text = text
			if cells[i].Class == "" && len(text) > longest {
				cells[i].Class = "long"
			}
			p.Prose = p.Prose || cells[i].Class == "long" && strings.Count(text, " ") > 5
		}
		p.Rows = append(p.Rows, cells)
	}
	return p
}
