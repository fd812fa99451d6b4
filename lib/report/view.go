package report

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A View makes tables and figures of a result. It works in the same way for stored and newly computed results.
//
// It is designed for notebooks and scripts, where calls are chained. So an unknown name of a split, a model or a
// metric stops the program, with a message that lists the valid names. To handle that error yourself, use the
// methods of the Result.
type View struct {
	Result *eval.Result

	cells             []*eval.Cell // in view, in the order shown
	counted           []*eval.Cell // see counted
	recordings, units int
	stored            map[string][]Record // by file; nil for a live result
}

// Of returns the view of a newly computed result.
func Of(r *eval.Result) *View {
	v := &View{Result: r, cells: r.Cells, counted: counted(r)}
	if r.Task != nil {
		v.recordings, v.units = len(r.Task.FirstRows()), len(r.Task.Units())
	}
	return v
}

// Scores lists the scores of a result, the honest ones first.
func Scores(r *eval.Result) *figure.Table { return Of(r).honestFirst().SummaryTable() }

// stop ends the program with an error. Tests replace it.
var stop = func(err error) {
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

func must[T any](value T, err error) T {
	if err != nil {
		stop(err)
	}
	return value
}

// OnSplits restricts the view to the splits that match the patterns, in the order of the patterns. In a pattern, *
// matches any text.
func (v *View) OnSplits(patterns ...string) *View { return v.narrow("split", patterns, splitOf) }

// ForModels restricts the view to the models that match the patterns, like [View.OnSplits].
func (v *View) ForModels(patterns ...string) *View { return v.narrow("model", patterns, modelOf) }

func splitOf(c *eval.Cell) string { return c.Split.Name }
func modelOf(c *eval.Cell) string { return c.Model.Name }

func (v *View) narrow(what string, patterns []string, name func(*eval.Cell) string) *View {
	var cells []*eval.Cell
	for _, pattern := range patterns {
		fitting := lists.Filter(v.cells, func(c *eval.Cell) bool { return param.Match(pattern, name(c)) })
		if len(fitting) == 0 {
			stop(lists.Unknown(what, pattern, lists.Keys(v.cells, name)))
		}
		cells = append(cells, fitting...)
	}
	return v.with(lists.Keys(cells, func(c *eval.Cell) *eval.Cell { return c }))
}

func (v *View) with(cells []*eval.Cell) *View {
	narrowed := *v
	narrowed.cells = cells
	return &narrowed
}

// only narrows the view to its leaky splits, or to its honest ones.
func (v *View) only(leaky bool) *View {
	return v.with(lists.Filter(v.cells, func(c *eval.Cell) bool { return c.Split.Leaky == leaky }))
}

func (v *View) honestFirst() *View { return v.with(append(v.only(false).cells, v.only(true).cells...)) }

// plans returns the splits in view.
func (v *View) plans() []*eval.Plan {
	return lists.Keys(v.cells, func(c *eval.Cell) *eval.Plan { return c.Split })
}

// Splits returns the names of the splits in the view.
func (v *View) Splits() []string { return lists.Keys(v.cells, splitOf) }

// Models returns the names of the models in the view.
func (v *View) Models() []string { return lists.Keys(v.cells, modelOf) }

// Leaky reports whether a split has a unit in both training and test.
func (v *View) Leaky(split string) bool { return must(v.Result.Split(split)).Leaky }

// Score returns a metric of a model on a split.
func (v *View) Score(metric, split, model string) eval.Summary {
	return must(v.Result.Score(cmp.Or(metric, must(v.Result.Split(split)).Headline), split, model))
}

// ByFold returns a metric of a model on each fold of a split.
func (v *View) ByFold(metric, split, model string) []float64 {
	c := must(v.Result.Cell(split, model))
	return must(c.Scores.ByFold(cmp.Or(metric, headlineOf(c))))
}

// scoreOf returns a cell's summary of a metric, which is NaN where only other models have that metric.
func scoreOf(c *eval.Cell, metric string) eval.Summary {
	s, _ := c.Scores.Of(metric)
	if c.NotRun != "" {
		s.Note = notRun + c.NotRun
	}
	return s
}

// metric returns name, or for "" the headline metric.
func (v *View) metric(name string) string {
	if name != "" && !slices.Contains(v.metrics(), name) {
		stop(lists.Unknown("metric", name, v.metrics()))
	}
	return cmp.Or(name, v.headline())
}

// metrics lists the metrics in view, the headline first.
func (v *View) metrics() []string {
	names := []string{v.headline()}
	for _, c := range v.cells {
		for _, s := range c.Scores.Summary {
			if !slices.Contains(names, s.Metric) {
				names = append(names, s.Metric)
			}
		}
	}
	return names
}

// shown returns a function that reports whether a model on a split is in view. The model may
// be the family of a sweep, or "" for any.
func (v *View) shown() func(split, model string) bool {
	kept := map[[2]string]bool{{}: true}
	for _, c := range v.cells {
		for _, model := range []string{c.Model.Name, c.Model.Family(), ""} {
			kept[[2]string{c.Split.Name, model}] = true
		}
	}
	return func(split, model string) bool { return kept[[2]string{split, model}] }
}

// CSV returns the rows of a table such as "units.csv", without the rows of splits and models that are not in the
// view.
func (v *View) CSV(file string) []Record {
	table := must(lists.Find("table", file, tables, func(t resultTable) string { return t.file }))
	records := v.stored[file]
	if v.stored == nil {
		records = must(ReadRecords(table.csv(v.Result), table.header))
	}
	shown := v.shown()
	return lists.Filter(records, func(r Record) bool { return shown(r.Text("split"), r.Text("model")) })
}
