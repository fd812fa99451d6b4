package report

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A View reads a study's results from its CSV tables, and makes tables and
// figures of them. Stored and live results look the same through it.
type View struct {
	Manifest  *experiment.Manifest
	Simulated bool

	tables map[string][]Record
	cells  []cell          // in view, in the order shown
	leaky  map[string]bool // by split
}

// A cell is one model on one split.
type cell struct {
	pair
	summary []eval.Summary
}

type pair struct{ split, model string }

func pairOf(r Record) pair { return pair{r.Text("split"), r.Text("model")} }

func (c cell) score(metric string) eval.Summary {
	s, _ := eval.Scores{Summary: c.summary}.Of(metric)
	return s
}

// Of returns the view of a live result.
func Of(r *experiment.Result) *View { return viewOf(r.Manifest, csvFiles(r)) }

func viewOf(m *experiment.Manifest, files []File) *View {
	v, err := newView(m, files)
	if err != nil {
		panic(err) // this package has just written them
	}
	return v
}

// Open returns the view of the results stored in dir.
func Open(dir string) (*View, error) {
	if _, err := readStamp(dir); err != nil {
		return nil, err
	}
	m, err := experiment.Read(filepath.Join(dir, "manifest.toml"))
	if err != nil {
		return nil, err
	}
	files := make([]File, len(tables))
	for i, t := range tables {
		files[i].Name = t.file
		if files[i].Content, err = os.ReadFile(filepath.Join(dir, t.file)); err != nil {
			return nil, err
		}
	}
	v, err := newView(m, files)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return v, nil
}

// newView reads files, which has one for each of tables.
func newView(m *experiment.Manifest, files []File) (v *View, err error) {
	v = &View{Manifest: m, tables: map[string][]Record{}, leaky: map[string]bool{}}
	for i, f := range files {
		if v.tables[f.Name], err = readRecords(f.Content, tables[i].header); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	for _, rows := range lists.GroupBy(v.tables["summary.csv"], pairOf) {
		c := cell{pair: pairOf(rows[0])}
		for _, r := range rows {
			c.summary = append(c.summary, eval.Summary{Metric: r.Text("metric"), Value: r.Number("value"), Low: r.Number("low"), High: r.Number("high"),
				SD: r.Number("sd"), Chance: r.Number("chance"), Over: r.Text("over"), Note: r.Text("note")})
		}
		v.cells = append(v.cells, c)
		v.leaky[c.split], v.Simulated = rows[0].is("leaky"), rows[0].is("simulated")
	}
	return v, nil
}

// OnSplits narrows the view to the splits that fit the patterns, in the
// patterns' order. In a pattern, * stands for any text.
func (v *View) OnSplits(patterns ...string) *View { return v.narrow(patterns, splitOf) }

// ForModels narrows the view to some models, as OnSplits does to splits.
func (v *View) ForModels(patterns ...string) *View { return v.narrow(patterns, modelOf) }

func splitOf(c cell) string { return c.split }
func modelOf(c cell) string { return c.model }

func (v *View) narrow(patterns []string, name func(cell) string) *View {
	rank := func(c cell) int {
		return slices.IndexFunc(patterns, func(p string) bool { return param.Match(p, name(c)) })
	}
	cells := slices.DeleteFunc(slices.Clone(v.cells), func(c cell) bool { return rank(c) < 0 })
	slices.SortStableFunc(cells, func(a, b cell) int { return rank(a) - rank(b) })
	return v.with(cells)
}

func (v *View) with(cells []cell) *View {
	narrowed := *v
	narrowed.cells = cells
	return &narrowed
}

// Splits returns the names of the splits in view.
func (v *View) Splits() []string { return distinct(v.cells, splitOf) }

// Models returns the names of the models in view.
func (v *View) Models() []string { return distinct(v.cells, modelOf) }

// Leaky reports whether a split has a unit on both sides.
func (v *View) Leaky(split string) bool { return v.leaky[split] }

// Score returns a metric of a model on a split. Its values are NaN where there is none.
func (v *View) Score(metric, split, model string) eval.Summary {
	var found cell
	if at := slices.IndexFunc(v.cells, func(c cell) bool { return c.pair == pair{split, model} }); at >= 0 {
		found = v.cells[at]
	}
	return found.score(metric)
}

// ByFold returns a metric of a model on each fold of a split.
func (v *View) ByFold(metric, split, model string) (values []float64) {
	for _, r := range v.tables["scores.csv"] {
		if r.Text("metric") == metric && pairOf(r) == (pair{split, model}) {
			values = append(values, r.Number("value"))
		}
	}
	return values
}

// CSV returns the rows of a table such as "units.csv", but for those that name
// a split or a model which has been narrowed away.
func (v *View) CSV(file string) []Record {
	kept := map[pair]bool{{}: true}
	for _, c := range v.cells {
		kept[c.pair], kept[pair{c.split, allPoints(c.model)}], kept[pair{split: c.split}] = true, true, true
	}
	return slices.DeleteFunc(slices.Clone(v.tables[file]), func(r Record) bool { return !kept[pairOf(r)] })
}
