package report

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// outlineFile holds the outline of a study that has no manifest to give it.
const outlineFile = "study.json"

// Open returns the view of the results stored in dir.
func Open(dir string) (*View, error) {
	if _, err := ReadStamp(dir); err != nil {
		return nil, err
	}
	outline, err := readOutline(dir)
	if err != nil {
		return nil, err
	}
	stored := map[string][]Record{}
	for _, t := range tables {
		text, err := os.ReadFile(filepath.Join(dir, t.file))
		if err != nil {
			return nil, err
		}
		stored[t.file], err = ReadRecords(text, t.header)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", dir, t.file, err)
		}
	}
	l := newLoader(outline)
	for _, t := range tables {
		for i := 0; t.load != nil && i < len(stored[t.file]); i++ {
			t.load(l, stored[t.file][i])
		}
	}
	recordings := stored["recordings.csv"]
	units := lists.Keys(recordings, func(r Record) string { return r.Text("unit") })
	l.finish()
	return &View{Result: l.Result, cells: l.Cells, counted: l.counted, recordings: len(recordings), units: len(units), stored: stored}, nil
}

func readOutline(dir string) (outline eval.Outline, err error) {
	path := filepath.Join(dir, outlineFile)
	if stamp, _ := ReadStamp(dir); !stamp.Lists(outlineFile) {
		m, err := experiment.Read(filepath.Join(dir, "manifest.toml"))
		if err != nil {
			return outline, err
		}
		return m.Outline()
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return outline, err
	}
	if err := json.Unmarshal(text, &outline); err != nil {
		return outline, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return outline, nil
}

// A loader makes a result of the rows of its tables.
type loader struct {
	*eval.Result
	plans     map[string]*eval.Plan
	models    map[string]eval.Point
	cells     map[[2]string]*eval.Cell
	counted   []*eval.Cell
	confusion map[*eval.Cell][]Record
}

func newLoader(o eval.Outline) *loader {
	l := &loader{Result: &eval.Result{About: o.About}, plans: map[string]*eval.Plan{}, models: map[string]eval.Point{},
		cells: map[[2]string]*eval.Cell{}, confusion: map[*eval.Cell][]Record{}}
	for _, s := range o.Splits {
		l.plan(s.Name).SplitPoint = s
	}
	for _, m := range o.Models {
		l.models[m.Name] = m
	}
	return l
}

func (l *loader) plan(name string) *eval.Plan {
	if l.plans[name] == nil {
		l.plans[name] = &eval.Plan{Point: eval.NewPoint(name, nil), Headline: l.Headline}
		l.Splits = append(l.Splits, l.plans[name])
	}
	return l.plans[name]
}

// cell returns the cell that a row is about.
func (l *loader) cell(r Record) *eval.Cell {
	key := [2]string{r.Text("split"), r.Text("model")}
	if l.cells[key] == nil {
		model, ok := l.models[key[1]]
		if !ok { // the family of a sweep
			model = eval.NewPoint(key[1], nil)
		}
		l.cells[key] = &eval.Cell{Split: l.plan(key[0]), Model: model}
	}
	return l.cells[key]
}

func (l *loader) input(r Record) {
	l.Inputs = append(l.Inputs, dataset.Input{Name: r.Text("file"), SHA256: r.Text("sha256")})
}

func (l *loader) finding(r Record) {
	l.Audit = append(l.Audit, audit.Finding{Split: r.Text("split"), Check: r.Text("check"), Level: r.Text("level"),
		Detail: r.Text("detail"), Fix: r.Text("fix")})
}

func (l *loader) choice(r Record) {
	c := l.cell(r)
	c.Chosen = append(c.Chosen, eval.Choice{Round: r.whole("round"), Fold: r.whole("fold"), Settings: r.Text("chosen"), InnerScore: r.Number("inner_score")})
}

func (l *loader) score(r Record) {
	s := &l.cell(r).Scores
	s.Folds = append(s.Folds, eval.Score{Round: r.whole("round"), Fold: r.whole("fold"), Metric: r.Text("metric"), Value: r.Number("value")})
}

func (l *loader) summary(r Record) {
	c := l.cell(r)
	if len(c.Scores.Summary) == 0 {
		l.Cells = append(l.Cells, c)
	}
	c.Split.Leaky, l.Simulated = r.is("leaky"), r.is("simulated")
	c.Adapted = r.Text("adapted")
	c.Split.Confounded = c.Split.Leaky && audit.Confounded(l.Audit, c.Split.Name)
	if r.Text("over") == "" {
		c.NotRun = strings.TrimPrefix(r.Text("note"), notRun)
		return
	}
	c.Scores.Summary = append(c.Scores.Summary, eval.Summary{Metric: r.Text("metric"), Value: r.Number("value"), Low: r.Number("low"),
		High: r.Number("high"), SD: r.Number("sd"), Chance: r.Number("chance"), Over: r.Text("over"), Note: r.Text("note")})
}

func (l *loader) count(r Record) {
	c := l.cell(r)
	if l.confusion[c] == nil {
		l.counted = append(l.counted, c)
	}
	l.confusion[c] = append(l.confusion[c], r)
}

func (l *loader) unit(r Record) {
	s := &l.cell(r).Scores
	s.ByUnit = append(s.ByUnit, eval.UnitScore{Unit: r.Text("unit"), Class: r.Text("class"), Tested: r.whole("tested"), Right: r.whole("right")})
}

func (l *loader) test(r Record) {
	p := l.plan(r.Text("split"))
	p.Headline = r.Text("metric")
	p.Tests = append(p.Tests, eval.Test{A: r.Text("a"), B: r.Text("b"), Metric: r.Text("metric"), Difference: r.Number("difference"),
		Folds: r.whole("folds"), Units: r.whole("units"), T: r.Number("t"), P: r.Number("p"), Holm: r.Number("p_holm"),
		PT: r.Number("p_t"), Note: r.Text("note")})
}

func (l *loader) claim(r Record) {
	l.Claims = append(l.Claims, eval.Verdict{Text: r.Text("claim"), Origin: r.Text("origin"), Section: r.Text("section"),
		Conditions: r.Text("conditions"), Paper: r.Text("paper"), Measure: r.Text("measure"),
		Value: r.Number("ours"), Low: r.Number("low"), High: r.Number("high"), AtLeast: r.Number("at_least"), AtMost: r.Number("at_most"),
		Leaky: r.is("leaky"), Simulated: l.Simulated, Reason: r.Text("reason"),
		Outcome: eval.Outcome(strings.TrimSuffix(r.Text("verdict"), eval.InSimulation))})
}

// finish makes the confusion matrices, whose classes are known only when all their rows have been read.
func (l *loader) finish() {
	for c, rows := range l.confusion {
		var classes []string
		for _, r := range rows {
			classes = append(classes, r.Text("truth"), r.Text("predicted"))
		}
		classes = lists.Distinct(classes)
		c.Scores.Classes, c.Scores.Confusion = classes, lists.Matrix(len(classes), len(classes))
		for _, r := range rows {
			truth, _ := slices.BinarySearch(classes, r.Text("truth"))
			predicted, _ := slices.BinarySearch(classes, r.Text("predicted"))
			c.Scores.Confusion[truth][predicted] += r.Number("count")
		}
	}
}
