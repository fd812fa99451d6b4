package report

import (
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A resultTable is one CSV file of a result. Its fill function writes the rows below the header.
type resultTable struct {
	file, header string
	fill         func(*sheet, *experiment.Result)
}

// mostCells is the size of the largest study that keeps the confusion matrix and
// the scores by unit of each point of a sweep, and a note beside every metric.
const mostCells = 300

// tables lists what a study read, then how it was split, then what it found.
var tables = []resultTable{
	{"inputs.csv", "file,sha256", inputs},
	{"recordings.csv", "recording,rows,label,unit", recordings},
	{"folds.csv", "split,round,fold,held_out,train,test", folds},
	{"audit.csv", "split,check,level,detail,fix", audit},
	{"hyperparameters.csv", "split,model,round,fold,chosen,inner_score,leaky", hyperparameters},
	{"scores.csv", "split,model,round,fold,metric,value", scores},
	{"summary.csv", "split,model,metric,value,low,high,sd,chance,over,leaky,simulated,note", summary},
	{"confusion.csv", "split,model,truth,predicted,count,leaky", confusion},
	{"units.csv", "split,model,unit,class,tested,right,leaky", units},
	{"tests.csv", "split,a,b,metric,difference,folds,units,t,p,p_holm,leaky,note", tests},
	{"claims.csv", "claim,paper,ours,at_least,at_most,data,leaky,verdict", claims},
}

func inputs(s *sheet, r *experiment.Result) {
	for _, in := range r.Inputs {
		s.row(in.Name, in.SHA256)
	}
}

// attributes returns the catalog's columns that recordings.csv repeats. It leaves
// out what inputs.csv pins: the cells of a feature table, and the names of files.
func attributes(r *experiment.Result) []string {
	first := r.Set.Recordings[0]
	return slices.DeleteFunc(slices.Clone(r.Catalog.Columns), func(column string) bool {
		tells := func(o dataset.Recording) bool {
			return o.Attr[column] != o.ID && (!strings.HasPrefix(column, "file.") || o.Attr[column] != first.Attr[column])
		}
		return len(r.Manifest.Data.Channels) == 0 || column == r.Set.Label || column == r.Set.Unit || !slices.ContainsFunc(r.Set.Recordings, tells)
	})
}

func recordings(s *sheet, r *experiment.Result) {
	rows := make([][]int, len(r.Set.Recordings))
	for _, row := range r.Set.Rows {
		rows[row.Recording] = append(rows[row.Recording], row.Number)
	}
	columns := append([]string{r.Set.Label, r.Set.Unit}, attributes(r)...)
	for i, recording := range r.Set.Recordings {
		s.row(recording.ID, lists.Ranges(rows[i]), each(columns, func(column string) string { return recording.Attr[column] }))
	}
}

func folds(s *sheet, r *experiment.Result) {
	for _, p := range r.Plans {
		for _, f := range p.Folds {
			s.row(p.Name, f.Round, f.Number, f.HeldOut, lists.Ranges(rowNumbers(p, f.Train)), lists.Ranges(rowNumbers(p, f.Test)))
		}
	}
}

// rowNumbers turns indices into a split's rows into the study's row numbers.
func rowNumbers(p *experiment.Plan, rows []int) []int {
	numbers := slices.Clone(rows)
	for n, i := range rows {
		numbers[n] = p.Set.Rows[i].Number
	}
	return numbers
}

func audit(s *sheet, r *experiment.Result) {
	for _, f := range r.Audit {
		s.row(f.Split, f.Check, f.Level, f.Detail, f.Fix)
	}
}

func hyperparameters(s *sheet, r *experiment.Result) {
	for _, c := range r.Cells {
		for n, o := range c.Outcomes {
			inner := math.NaN()
			if o.Tuning.Scores != nil {
				inner = o.Tuning.Scores[o.Best]
			}
			if chosen := c.Model.Grid[o.Best]; len(chosen) > 0 && c.NotRun == "" {
				s.row(c.Split.Name, c.Model.Name, c.Folds[n].Round, c.Folds[n].Number, chosen.String(), inner, c.Split.Leaky)
			}
		}
	}
}

func scores(s *sheet, r *experiment.Result) {
	for _, c := range r.Cells {
		for _, f := range c.Scores.Folds {
			s.row(c.Split.Name, c.Model.Name, f.Round, f.Fold, f.Metric, f.Value)
		}
	}
}

func summary(s *sheet, r *experiment.Result) {
	for _, c := range r.Cells {
		summaries := c.Scores.Summary
		if c.NotRun != "" {
			none, _ := c.Scores.Of(r.Manifest.Headline())
			none.Over, none.Note = "", "not run: "+c.NotRun
			summaries = []eval.Summary{none}
		}
		for _, m := range summaries {
			if len(r.Cells) > mostCells && m.Metric != r.Manifest.Headline() {
				m.Note = ""
			}
			s.row(c.Split.Name, c.Model.Name, m.Metric, m.Value, m.Low, m.High, m.SD, m.Chance, m.Over, c.Split.Leaky, r.Catalog.Simulated, m.Note)
		}
	}
}

// counted calls write for each cell or, in a large study, for the
// points of each sweep together.
func counted(r *experiment.Result, write func(p *experiment.Plan, model string, cells []*experiment.Cell)) {
	key := func(c *experiment.Cell) pair {
		if len(r.Cells) > mostCells {
			return pair{c.Split.Name, allPoints(c.Model.Name)}
		}
		return pair{c.Split.Name, c.Model.Name}
	}
	for _, same := range lists.GroupBy(r.Cells, key) {
		write(same[0].Split, key(same[0]).model, same)
	}
}

func confusion(s *sheet, r *experiment.Result) {
	counted(r, func(p *experiment.Plan, model string, cells []*experiment.Cell) {
		for i, truth := range p.Set.Classes {
			for j, predicted := range p.Set.Classes {
				n := 0
				for _, c := range cells {
					if c.NotRun == "" {
						n += int(c.Scores.Confusion[i][j])
					}
				}
				if n > 0 {
					s.row(p.Name, model, truth, predicted, n, p.Leaky)
				}
			}
		}
	})
}

func units(s *sheet, r *experiment.Result) {
	counted(r, func(p *experiment.Plan, name string, cells []*experiment.Cell) {
		all := slices.Concat(each(cells, func(c *experiment.Cell) []eval.UnitScore { return c.Scores.ByUnit })...)
		for _, same := range lists.GroupBy(all, func(u eval.UnitScore) [2]string { return [2]string{u.Unit, u.Class} }) {
			tested, right := 0, 0
			for _, u := range same {
				tested, right = tested+u.Tested, right+u.Right
			}
			s.row(p.Name, name, same[0].Unit, same[0].Class, tested, right, p.Leaky)
		}
	})
}

func tests(s *sheet, r *experiment.Result) {
	for _, p := range r.Plans {
		for _, t := range r.Tests[p.Name] {
			s.row(p.Name, t.A, t.B, t.Metric, t.Difference, t.Folds, t.Units, t.T, t.P, t.Holm, p.Leaky, t.Note)
		}
	}
}

func claims(s *sheet, r *experiment.Result) {
	bound := func(b *float64) float64 {
		if b == nil {
			return math.NaN()
		}
		return *b
	}
	data := r.Catalog.Name
	if r.Catalog.Simulated {
		data += " (simulated)"
	}
	for _, v := range r.Claims {
		s.row(v.Text, v.Paper, v.Value, bound(v.AtLeast), bound(v.AtMost), data, v.Leaky, v.Verdict)
	}
}
