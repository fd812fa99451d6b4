package report

import (
	"bytes"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// A resultTable is one CSV file of a result. Its fill function writes the rows below the
// header, and its load function, if a stored result keeps the table, reads one.
type resultTable struct {
	file, header string // columns after a bar were added later, so a stored table may lack them
	fill         func(*sheet, *eval.Result)
	load         func(*loader, Record)
}

// tables lists what a study read, then how it was split, then what it found.
var tables = []resultTable{
	{"inputs.csv", "file,sha256", inputs, (*loader).input},
	{"recordings.csv", "recording,rows,label,unit", recordings, nil},
	{"folds.csv", "split,round,fold,held_out,train,test", folds, nil},
	{"audit.csv", "split,check,level,detail,fix", findings, (*loader).finding},
	{"hyperparameters.csv", "split,model,round,fold,chosen,inner_score,leaky", choices, (*loader).choice},
	{"scores.csv", "split,model,round,fold,metric,value", scores, (*loader).score},
	{"summary.csv", "split,model,metric,value,low,high,sd,chance,over,leaky,simulated,note|adapted", summary, (*loader).summary},
	{"confusion.csv", "split,model,truth,predicted,count,leaky", confusion, (*loader).count},
	{"units.csv", "split,model,unit,class,tested,right,leaky", units, (*loader).unit},
	{"tests.csv", "split,a,b,metric,difference,folds,units,t,p,p_holm,leaky,note", tests, (*loader).test},
	{"claims.csv", "claim,paper,ours,at_least,at_most,data,leaky,verdict|origin,section,conditions,measure,low,high,reason", claims, (*loader).claim},
}

func (t resultTable) csv(r *eval.Result) []byte {
	header := strings.Split(strings.ReplaceAll(t.header, "|", ","), ",")
	if t.file == "recordings.csv" {
		header = append(header, lists.Map(attributes(r.Task), func(column string) string { return "catalog." + column })...)
	}
	if t.file == "tests.csv" { // earlier releases lack it
		header = append(header, "p_t")
	}
	var text bytes.Buffer
	s := newSheet(&text, header...)
	t.fill(s, r)
	_ = s.close() // a buffer takes all
	return text.Bytes()
}

func inputs(s *sheet, r *eval.Result) {
	for _, in := range r.Inputs {
		s.row(in.Name, in.SHA256)
	}
}

// attributes returns the catalog's columns that recordings.csv repeats. It leaves
// out what inputs.csv pins: the cells of a feature table, and the names of files.
func attributes(t *task.Task) []string {
	spec, all := t.Spec(), t.Catalog().Recordings
	return lists.Filter(t.Catalog().Columns, func(column string) bool {
		tells := func(r dataset.Recording) bool {
			return r.Attr[column] != r.ID && (!strings.HasPrefix(column, "file.") || r.Attr[column] != all[0].Attr[column])
		}
		return len(spec.Channels) > 0 && column != spec.Label && column != spec.Unit && slices.ContainsFunc(all, tells)
	})
}

func recordings(s *sheet, r *eval.Result) {
	t := r.Task
	rows := make([][]int, len(t.Catalog().Recordings))
	for _, row := range t.Rows() {
		rows[row.Recording] = append(rows[row.Recording], row.Number)
	}
	columns := append([]string{t.Spec().Label, t.Spec().Unit}, attributes(t)...)
	for _, first := range t.FirstRows() {
		recording := t.Recording(first)
		s.row(recording.ID, lists.Ranges(rows[first.Recording]), lists.Map(columns, func(column string) string { return recording.Attr[column] }))
	}
}

func folds(s *sheet, r *eval.Result) {
	for _, p := range r.Splits {
		for _, f := range p.Folds {
			s.row(p.Name, f.Round, f.Number, f.HeldOut, lists.Ranges(f.Train.Numbers()), lists.Ranges(f.Test.Numbers()))
		}
	}
}

func findings(s *sheet, r *eval.Result) {
	for _, f := range r.Audit {
		s.row(f.Split, f.Check, f.Level, f.Detail, f.Fix)
	}
}

func choices(s *sheet, r *eval.Result) {
	for _, c := range r.Cells {
		for _, choice := range c.Chosen {
			s.row(c.Split.Name, c.Model.Name, choice.Round, choice.Fold, choice.Settings, choice.InnerScore, c.Split.Leaky)
		}
	}
}

func scores(s *sheet, r *eval.Result) {
	for _, c := range r.Cells {
		for _, f := range c.Scores.Folds {
			s.row(c.Split.Name, c.Model.Name, f.Round, f.Fold, f.Metric, f.Value)
		}
	}
}

// notRun begins the note of a model that has no scores.
const notRun = "not run: "

func summary(s *sheet, r *eval.Result) {
	for _, c := range r.Cells {
		summaries := c.Scores.Summary
		if c.NotRun != "" {
			summaries = []eval.Summary{scoreOf(c, headlineOf(c))}
			summaries[0].Over = ""
		}
		for _, m := range summaries {
			if len(r.Cells) > mostCells && m.Metric != headlineOf(c) {
				m.Note = ""
			}
			s.row(c.Split.Name, c.Model.Name, m.Metric, m.Value, m.Low, m.High, m.SD, m.Chance, m.Over, c.Split.Leaky, r.Simulated, m.Note, c.Adapted)
		}
	}
}

// mostCells is the size of the largest study that keeps the confusion matrix and
// the scores by unit of each point of a sweep, and a note beside every metric.
const mostCells = 300

// counted returns the cells that have a confusion matrix and scores by unit. In a
// large study, one cell holds the sums over the points of each swept model.
func counted(r *eval.Result) []*eval.Cell {
	cells := lists.Filter(r.Cells, func(c *eval.Cell) bool { return c.Scores.Confusion != nil })
	if len(r.Cells) <= mostCells {
		return cells
	}
	families := lists.GroupBy(cells, func(c *eval.Cell) [2]string { return [2]string{c.Split.Name, c.Model.Family()} })
	return lists.Map(families, func(same []*eval.Cell) *eval.Cell {
		classes := same[0].Scores.Classes
		sum := eval.Scores{Classes: classes, Confusion: lists.Matrix(len(classes), len(classes))}
		sum.ByUnit = slices.Clone(same[0].Scores.ByUnit) // the points share their folds, so their lists agree
		for n, c := range same {
			for i, row := range c.Scores.Confusion {
				floats.Add(sum.Confusion[i], row)
			}
			for i := 0; n > 0 && i < len(sum.ByUnit); i++ {
				sum.ByUnit[i].Tested += c.Scores.ByUnit[i].Tested
				sum.ByUnit[i].Right += c.Scores.ByUnit[i].Right
			}
		}
		return &eval.Cell{Split: same[0].Split, Model: eval.NewPoint(same[0].Model.Family(), nil), Scores: sum}
	})
}

func confusion(s *sheet, r *eval.Result) {
	for _, c := range counted(r) {
		for i, truth := range c.Scores.Classes {
			for j, predicted := range c.Scores.Classes {
				if n := int(c.Scores.Confusion[i][j]); n > 0 {
					s.row(c.Split.Name, c.Model.Name, truth, predicted, n, c.Split.Leaky)
				}
			}
		}
	}
}

func units(s *sheet, r *eval.Result) {
	for _, c := range counted(r) {
		for _, u := range c.Scores.ByUnit {
			s.row(c.Split.Name, c.Model.Name, u.Unit, u.Class, u.Tested, u.Right, c.Split.Leaky)
		}
	}
}

func tests(s *sheet, r *eval.Result) {
	for _, p := range r.Splits {
		for _, t := range p.Tests {
			s.row(p.Name, t.A, t.B, t.Metric, t.Difference, t.Folds, t.Units, t.T, t.P, t.Holm, p.Leaky, t.Note, t.PT)
		}
	}
}

func claims(s *sheet, r *eval.Result) {
	for _, v := range r.Claims {
		s.row(v.Text, v.Paper, v.Value, v.AtLeast, v.AtMost, dataName(r), v.Leaky, v.String(),
			v.Origin, v.Section, v.Conditions, v.Measure, v.Low, v.High, v.Reason)
	}
}

func dataName(r *eval.Result) string {
	if r.Simulated {
		return r.Data + " (simulated)"
	}
	return r.Data
}
