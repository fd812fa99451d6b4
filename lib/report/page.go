package report

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

//go:embed pages
var pageFiles embed.FS

var pages = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(pageFiles, "pages/*")) })

func render(name string, data any) []byte {
	var page bytes.Buffer
	if err := pages().ExecuteTemplate(&page, name, data); err != nil {
		panic(err) // the templates are this package's own
	}
	return page.Bytes()
}

// A pageTable is a table whose cells have a class of the style sheet.
type pageTable struct {
	Caption string
	Header  []string
	Rows    [][]pageCell
	Note    string
}

type pageCell struct{ Text, Class string }

// onPage returns the first rows of t, whose whole is in file, or nil where it has none.
func onPage(t *figure.Table, most int, file string) *pageTable {
	if len(t.Rows) == 0 {
		return nil
	}
	p := &pageTable{Header: t.Header, Note: t.Note}
	if len(t.Rows) > most {
		p.Note += fmt.Sprintf(" These are the first %d rows of %d; see %s.", most, len(t.Rows), file)
	}
	for _, row := range t.Rows[:min(len(t.Rows), most)] {
		cells := make([]pageCell, len(row))
		for i, text := range row {
			cells[i].Text = text
			switch {
			case strings.Contains(text, marked("", true)):
				cells[i].Class = "leaky"
			case t.Header[i] == "verdict" || t.Header[i] == "level":
				cells[i].Class, _, _ = strings.Cut(text, " ")
			case len(text) > 45:
				cells[i].Class = "long"
			}
		}
		p.Rows = append(p.Rows, cells)
	}
	return p
}

// claimsOnPage puts the verdicts first, where a narrow screen shows them.
func (v *View) claimsOnPage() *pageTable {
	lastFirst := func(row []string) []string { return slices.Concat(row[len(row)-1:], row[:len(row)-1]) }
	t := v.ClaimsTable()
	t.Header, t.Rows = lastFirst(t.Header), each(t.Rows, lastFirst)
	return onPage(t, 200, "claims.csv")
}

// shade returns the class that shades a cell by a share.
func shade(share float64) string {
	if !(share > 0) {
		return "s0"
	}
	return fmt.Sprint("s", math.Ceil(5*share))
}

// page returns report.html.
func (v *View) page(manifest, scores []byte) []byte {
	ordered := v.honestFirst()
	inputs := figure.NewTable("file", "SHA-256")
	for _, r := range v.tables["inputs.csv"] {
		inputs.Row(r.Text("file"), r.Text("sha256"))
	}
	var matrices [][]*pageTable
	for _, onSplit := range v.matrices(3) {
		matrices = append(matrices, each(onSplit, v.matrix))
	}
	return render("report.html", map[string]any{
		"Title": v.title(), "Manifest": v.Manifest, "Text": string(manifest), "Simulated": v.Simulated, "Data": v.data(),
		"Recordings": len(v.tables["recordings.csv"]), "UnitCount": len(distinct(v.tables["recordings.csv"], column("unit"))),
		"Metric": prose(v.metric("")), "Honest": v.only(false).cards(), "Leaky": v.only(true).cards(),
		"Confounds": len(slices.DeleteFunc(v.AuditTable().Rows, func(row []string) bool { return row[1] != eval.Confound })),
		"Figure":    template.HTML(scores), // package figure has escaped its text
		"Summary":   onPage(ordered.SummaryTable(), mostRows, "summary.csv"),
		"Gap":       onPage(v.GapTable(), 40, "summary.csv"),
		"Claims":    v.claimsOnPage(),
		"Matrices":  matrices,
		"Units":     v.unitTables(),
		"Tests":     onPage(v.TestsTable(), 80, "tests.csv"),
		"Chosen":    onPage(v.ChosenTable(), 60, "hyperparameters.csv"),
		"Audit":     onPage(v.AuditTable(), 100, "audit.csv"),
		"Inputs":    onPage(inputs, 120, "inputs.csv"),
	})
}

// data names what the study read.
func (v *View) data() string {
	if d := v.Manifest.Data; d.Catalog == "" {
		return cmp.Or(d.Dataset, "a simulator")
	}
	return path.Base(strings.ReplaceAll(v.Manifest.Data.Catalog, `\`, "/"))
}

// A card sums up a split, or the points of a swept one, without picking a best model.
type card struct {
	Split, Score, Interval, Chance string
	Models                         []string
}

func (v *View) cards() []card {
	const most = 8
	metric, groups := v.metric(""), lists.GroupBy(v.cells, splitOf)
	name := splitOf
	if len(groups) > most {
		name = func(c cell) string { return allPoints(c.split) }
		groups = lists.GroupBy(v.cells, name)
	}
	return each(groups[:min(len(groups), most)], func(cells []cell) card {
		c := card{Split: marked(name(cells[0]), v.leaky[cells[0].split]), Score: cmp.Or(v.spread(cells), "no score"), Models: distinct(cells, modelOf)}
		if s := cells[0].score(metric); len(cells) == 1 && !math.IsNaN(s.Low) {
			c.Interval = interval(s)
		}
		if chances := chances(cells, metric); len(chances) > 0 {
			c.Chance = between(slices.Min(chances), slices.Max(chances))
		}
		return c
	})
}

// detailed picks the splits whose details a page shows: a few, the honest first, and a leaky one if there is any.
func (v *View) detailed() []string {
	honest, leaky := v.only(false).Splits(), v.only(true).Splits()
	splits := append(honest[:min(len(honest), 3)], leaky...)
	return splits[:min(len(splits), 4)]
}

// matrices returns the first models of each detailed split that has few enough classes to draw.
func (v *View) matrices(models int) (shown [][]pair) {
	all := distinct(v.tables["confusion.csv"], pairOf)
	for _, split := range v.detailed() {
		pairs := slices.DeleteFunc(slices.Clone(all), func(p pair) bool { return p.split != split })
		if classes, _ := v.Confusion(split, ""); len(pairs) > 0 && len(classes) <= mostClasses {
			shown = append(shown, pairs[:min(len(pairs), models, max(1, 300/(len(classes)*len(classes))))])
		}
	}
	return shown
}

func (v *View) matrix(p pair) *pageTable {
	classes, counts := v.Confusion(p.split, p.model)
	t := &pageTable{Caption: v.cellTitle(p), Header: append([]string{""}, classes...)}
	for i, row := range counts {
		cells, total := []pageCell{{Text: classes[i]}}, floats.Sum(row)
		for _, n := range row {
			cells = append(cells, pageCell{strconv.Itoa(int(n)), shade(n / total)})
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

// unitTables returns the scores by unit on the detailed splits that are honest, or else on the first.
func (v *View) unitTables() (shown []*pageTable) {
	const mostModels = 8
	for _, split := range v.detailed() {
		if v.leaky[split] && len(shown) > 0 {
			break
		}
		units := v.UnitsTable(split)
		if models := len(units.Header) - 2; models > mostModels {
			units.Header, units.Rows = units.Header[:2+mostModels], each(units.Rows, func(row []string) []string { return row[:2+mostModels] })
			units.Note += fmt.Sprintf(" These are the first %d models of %d.", mostModels, models)
		}
		if t := onPage(units, 60, "units.csv"); t != nil {
			for _, row := range t.Rows {
				for i := 2; i < len(row); i++ {
					share, _ := strconv.ParseFloat(row[i].Text, 64) // a dash is not shaded
					row[i].Class = shade(share)
				}
			}
			t.Caption, shown = v.splitLabel(split), append(shown, t)
		}
	}
	return shown
}
