package report

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"math"
	"slices"
	"sync"

	"github.com/faultlab-go/faultlab/lib/audit"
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

// narrow is the width in inches of a figure that can be read on a phone.
const narrow = 3.9

// inline returns a figure for a page. Package figure has escaped its text.
func inline(f *figure.Figure) template.HTML { return template.HTML(f.SVG()) }

// page returns report.html.
func (v *View) page(scores []byte) []byte {
	inputs := newTable("file", "SHA-256")
	for _, in := range v.Result.Inputs {
		inputs.row(in.Name, in.SHA256)
	}
	transfers := v.transfers()
	confounds := lists.Filter(v.findings(), func(same []audit.Finding) bool { return same[0].Level == audit.Confound })
	sweeps, sweepNote := v.sweepFigures()
	small, height := v.scoresFigure("")
	return render("report.html", map[string]any{
		"Title":      v.title(),
		"Result":     v.Result,
		"Recordings": v.recordings,
		"UnitCount":  v.units,
		"Honest":     v.only(false).cards(),
		"Leaky":      v.with(lists.Filter(v.cells, func(c *eval.Cell) bool { return c.Split.Leaky && !c.Split.Confounded })).cards(),
		"Confounded": v.with(lists.Filter(v.cells, func(c *eval.Cell) bool { return c.Split.Confounded })).cards(),
		"Confounds":  len(confounds),
		"Figure":     template.HTML(scores), // package figure has escaped its text
		"Small":      inline(small.Title("").Sideways().Size(narrow, height+0.4)),
		"Sweeps":     lists.Map(sweeps, inline),
		"SweepNote":  sweepNote,
		"Terms":      v.terms(),
		"Files":      lists.Map(tables, func(t resultTable) string { return t.file }),
		"Summary":    v.honestFirst().summary().onPage(mostRows, "summary.csv"),
		"Recalls":    v.honestFirst().recalls().onPage(60, "summary.csv"),
		"Gap":        v.gap().onPage(40, "summary.csv"),
		"Transfers":  lists.Map(transfers[:min(len(transfers), 12)], func(cells []*eval.Cell) *pageTable { return v.transfer(cells).onPage(mostRows, "summary.csv") }),
		"Claims":     v.claims().onPage(200, "claims.csv"),
		"Matrices":   lists.Map(v.matrices(3), func(cells []*eval.Cell) []*pageTable { return lists.Map(cells, v.matrix) }),
		"Units":      v.unitTables(),
		"Tests":      v.tests().onPage(80, "tests.csv"),
		"Chosen":     v.chosen().onPage(60, "hyperparameters.csv"),
		"Audit":      v.audit().onPage(100, "audit.csv"),
		"Inputs":     inputs.onPage(120, "inputs.csv"),
	})
}

// A card sums up a split, or the points of a swept one, without picking a best model.
type card struct {
	Split, Metric, Of       string
	Score, Interval, Chance string
	OneClass                bool
}

func (v *View) cards() []card {
	const most = 8
	name := splitOf
	if len(v.plans()) > most {
		name = func(c *eval.Cell) string { return c.Split.Family() }
	}
	groups := lists.GroupBy(v.cells, func(c *eval.Cell) [2]string { return [2]string{name(c), headlineOf(c)} })
	return lists.Map(groups[:min(len(groups), most)], func(cells []*eval.Cell) card {
		first, metric := cells[0], headlineOf(cells[0])
		c := card{Split: markedAs(name(first), first.Split), Metric: prose(metric), Of: first.Model.Name,
			Score: cmp.Or(extremes(cells), "no score"), OneClass: v.oneClass(first.Split)}
		if models := len(lists.Keys(cells, modelOf)); models > 1 {
			c.Of = fmt.Sprint(models, " models")
		}
		if splits := len(lists.Keys(cells, splitOf)); splits > 1 {
			c.Of += fmt.Sprint(" on ", splits, " splits")
		}
		if s := scoreOf(first, metric); len(cells) == 1 && !math.IsNaN(s.Low) {
			c.Interval = interval(s)
		}
		if chances := chances(cells, metric); len(chances) > 0 {
			c.Chance = figure.Number(slices.Max(chances))
			if figure.Number(slices.Min(chances)) != c.Chance {
				c.Chance = "up to " + c.Chance
			}
		}
		return c
	})
}

// detailed picks the splits whose details a page shows: a few, the honest first, and a leaky one if there is any.
func (v *View) detailed() []*eval.Plan {
	honest, leaky := v.only(false).plans(), v.only(true).plans()
	splits := append(honest[:min(len(honest), 3)], leaky...)
	return splits[:min(len(splits), 4)]
}

// unitTables returns the scores by unit on the detailed splits that are honest, or else on the first.
func (v *View) unitTables() (shown []*pageTable) {
	const mostModels = 8
	for _, p := range v.detailed() {
		if p.Leaky && len(shown) > 0 {
			break
		}
		cells := v.countedOn(p)
		units := v.byUnit(p, cells[:min(len(cells), mostModels)])
		if len(cells) > mostModels {
			units.Note += fmt.Sprintf(" These are the first %d models of %d.", mostModels, len(cells))
		}
		if t := units.onPage(60, "units.csv"); t != nil {
			t.Caption = splitLabel(p)
			shown = append(shown, t)
		}
	}
	return shown
}
