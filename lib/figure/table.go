package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A Table is plain text in rows and columns, with a footnote.
type Table struct {
	Header []string
	Rows   [][]string
	Note   string
}

// NewTable returns a table with the given columns and no rows.
func NewTable(header ...string) *Table { return &Table{Header: header} }

// Row adds a row. A float64 is written by [Number], and any other value as fmt.Sprint writes it.
func (t *Table) Row(cells ...any) *Table {
	row := make([]string, len(cells))
	for i, cell := range cells {
		if v, ok := cell.(float64); ok {
			cell = Number(v)
		}
		row[i] = fmt.Sprint(cell)
	}
	for len(t.Header) < len(row) { // or Markdown would hide the cell
		t.Header = append(slices.Clip(t.Header), "")
	}
	t.Rows = append(t.Rows, row)
	return t
}

// WithNote sets the note, so that a chain of calls can end in Show.
func (t *Table) WithNote(text string) *Table {
	t.Note = text
	return t
}

// Number formats v with three decimals, or fewer if it is large. Very large and very small values get three
// significant digits. NaN is a dash.
func Number(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return "–"
	case size < 1e-12:
		return "0.000"
	case size < 0.001 || size >= 1e7:
		return strconv.FormatFloat(v, 'g', 3, 64)
	case size >= 1000:
		return strconv.FormatFloat(v, 'f', 0, 64)
	case size >= 10:
		return strconv.FormatFloat(v, 'f', 1, 64)
	}
	return strconv.FormatFloat(v, 'f', 3, 64)
}

// Markdown returns the table in GitHub's Markdown, with special characters escaped.
func (t *Table) Markdown() string {
	var md strings.Builder
	line := func(cells []string) {
		for _, cell := range cells {
			md.WriteString("| " + PlainMarkdown(cell) + " ")
		}
		md.WriteString("|\n")
	}
	line(t.Header)
	md.WriteString(strings.Repeat("|:--", len(t.Header)) + "|\n")
	for _, row := range t.Rows {
		line(row)
	}
	if note := strings.TrimSpace(PlainMarkdown(t.Note)); note != "" {
		md.WriteString("\n*" + note + "*\n")
	}
	return md.String()
}

var markdownEscapes = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`,
	"|", `\|`, "~", `\~`, "$", `\$`, "<", "&lt;", "&", "&amp;")

// PlainMarkdown returns Markdown that shows s as it is, on one line.
func PlainMarkdown(s string) string { return markdownEscapes.Replace(oneLine(s)) }

// fitLaTeX opens a box that shrinks to the line's width where it is wider. Without graphicx it keeps its size.
const fitLaTeX = `% Needs \usepackage{booktabs,graphicx}
\providecommand{\resizebox}[3]{#3}%
\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%
`

// LaTeX returns the table for a document that uses the packages booktabs and graphicx. Special characters are
// escaped. Columns of sentences wrap, and a table that is still too wide shrinks to fit.
func (t *Table) LaTeX() string {
	var columns strings.Builder
	for i := range t.Header {
		sentence := func(row []string) bool { return i < len(row) && len(word.FindAllString(row[i], 8)) > 6 }
		if slices.ContainsFunc(t.Rows, sentence) {
			columns.WriteString(`p{0.27\linewidth}`)
		} else {
			columns.WriteString("l")
		}
	}
	line := func(cells []string) string {
		return strings.Join(lists.Map(cells, plainLaTeX), " & ") + " \\\\\n"
	}
	var tex strings.Builder
	tex.WriteString(fitLaTeX)
	fmt.Fprintf(&tex, "\\begin{tabular}{%s}\n\\toprule\n%s\\midrule\n", columns.String(), line(t.Header))
	for _, row := range t.Rows {
		tex.WriteString(line(row))
	}
	tex.WriteString("\\bottomrule\n\\end{tabular}}\n")
	if t.Note != "" {
		fmt.Fprintf(&tex, "\n{\\noindent\\footnotesize %s\\par}\n", plainLaTeX(t.Note))
	}
	return tex.String()
}

// A bracket or a star is braced, since the \\ that ends the row before would take it as its own.
var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`,
	"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`,
	"|", `\textbar{}`, "`", `\textasciigrave{}`, "[", "{[}", "]", "{]}", "*", "{*}",
	"--", "-{}-{}", "–", "--", "−", "$-$", "≥", `$\geq$`, "≤", `$\leq$`, "≈", `$\approx$`)

func plainLaTeX(s string) string { return latexEscapes.Replace(oneLine(s)) }
