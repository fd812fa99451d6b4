package experiment

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path"
	"reflect"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/task"
)

func (m Model) outsideName() string {
	file := path.Base(strings.ReplaceAll(m.Predictions, `\`, "/"))
	return cmp.Or(m.Name, strings.TrimSuffix(file, path.Ext(file)), file)
}

// outside is what the files of predictions that were made elsewhere add to a result.
type outside struct {
	cells    []*eval.Cell
	findings []audit.Finding
	inputs   []dataset.Input
	copies   []eval.Copy
}

// readOutside reads each file of predictions that the manifest names.
func (s *Study) readOutside() (o outside, err error) {
	for _, spec := range s.Manifest.Models {
		if spec.Predictions == "" {
			continue
		}
		name, file := spec.outsideName(), s.Manifest.locate(spec.Predictions)
		if !reflect.DeepEqual(spec, Model{Name: spec.Name, Predictions: spec.Predictions, Rounds: max(spec.Rounds, 0)}) {
			return o, fmt.Errorf("model %s: a model with predictions may have only a name and a number of rounds; "+
				"remove the other keys", name)
		}
		t, err := dataset.ReadTable(file, "predicted")
		if err != nil {
			return o, err
		}
		cells, err := readPredictions(s.Job, t, spec)
		if err != nil {
			return o, fmt.Errorf("%s: %w", file, err)
		}
		o.cells = append(o.cells, cells...)
		for _, cell := range cells {
			o.findings = append(o.findings, audit.Finding{Split: cell.Split.Name, Check: "outside", Level: audit.Warning,
				Detail: fmt.Sprintf("model %s was fitted outside faultlab, so the audit cannot confirm that it never "+
					"saw its test rows", name),
				Fix: "check that its scaling, tuning and early stopping used only the training rows of each fold"})
		}
		if input := (dataset.Input{Name: spec.Predictions, SHA256: t.SHA256}); !slices.Contains(o.inputs, input) {
			content, err := os.ReadFile(file)
			if err != nil {
				return o, err
			}
			o.inputs = append(o.inputs, input)
			o.copies = append(o.copies, eval.Copy{Name: s.Manifest.copyName(spec.Predictions), Content: content})
		}
	}
	return o, nil
}

// A predictionTable puts the rows of a table of predictions in their places.
type predictionTable struct {
	*eval.Job
	*dataset.Table
	spec    Model
	at      map[string]int // the columns that are there, by name
	scoreOf map[string]int // the columns of scores, by class
	classes map[string]string
	cells   map[*eval.Plan]*eval.Cell
	folds   map[foldName]int // index into its cell's Folds
}

type foldName struct {
	plan          *eval.Plan
	round, number int
}

func (f foldName) String() string {
	return fmt.Sprintf("split %s, round %d, fold %d", f.plan.Name, f.round, f.number)
}

// unpredicted is the class of a test row until its line is read.
const unpredicted = -1

// readPredictions returns a cell for each split that t names. Each must be whole.
func readPredictions(job *eval.Job, t *dataset.Table, spec Model) (cells []*eval.Cell, err error) {
	p := predictionTable{Job: job, Table: t, spec: spec, at: map[string]int{}, scoreOf: map[string]int{},
		classes: map[string]string{}, cells: map[*eval.Plan]*eval.Cell{}, folds: map[foldName]int{}}
	if err := p.findColumns(); err != nil {
		return nil, err
	}
	for i, row := range t.Rows {
		if err := p.place(row); err != nil {
			return nil, fmt.Errorf("line %d: %w%s", t.Lines[i], err, p.advice())
		}
	}
	for _, plan := range job.Plans {
		if cell := p.cells[plan]; cell != nil {
			cells = append(cells, cell)
			err = cmp.Or(err, checkWhole(cell))
		}
	}
	return cells, err
}

// advice names the remedy where the table has a fold for each unit, and a split of the units has fewer.
func (p predictionTable) advice() string {
	folds := len(lists.Keys(p.Rows, func(line []string) string { return line[p.at["fold"]] }))
	for _, plan := range p.Plans {
		if plan.HoldsOutUnit() && folds == len(plan.Task.Units()) && folds > plan.Folds[len(plan.Folds)-1].Number {
			return fmt.Sprintf("; the file has one fold per unit, so set leave_one_out = true in split %s", plan.Name)
		}
	}
	return ""
}

var scoreColumn = regexp.MustCompile(`(?i)^score[._ ](.+)$`)

func (p predictionTable) findColumns() error {
	rounds := slices.ContainsFunc(p.Plans, func(plan *eval.Plan) bool { return plan.Folds[len(plan.Folds)-1].Round > 1 })
	for _, name := range []string{"split", "round", "fold", "row", "predicted"} {
		at, err := p.Column(name)
		switch {
		case err == nil:
			p.at[name] = at
		case name == "split" && len(p.Plans) == 1, name == "round" && !rounds:
		default:
			return err
		}
	}
	for at, name := range p.Header {
		if match := scoreColumn.FindStringSubmatch(name); match != nil {
			class, err := p.class(match[1])
			if _, twice := p.scoreOf[class]; err == nil && twice {
				err = fmt.Errorf("another column already has the scores of class %q", class)
			}
			if err != nil {
				return fmt.Errorf("column %s: %w", name, err)
			}
			p.scoreOf[class] = at
		}
	}
	return nil
}

// class returns the catalog's spelling of a class.
func (p predictionTable) class(text string) (string, error) {
	if _, ok := p.classes[text]; !ok {
		spelt, err := p.Task.Spell(p.Task.Spec().Label, text)
		if err != nil {
			return "", fmt.Errorf("%q is not a class; use one of these names: %s", text, lists.Text(p.Task.Classes()))
		}
		p.classes[text] = spelt[0]
	}
	return p.classes[text], nil
}

// place stores one line's prediction.
func (p predictionTable) place(line []string) error {
	var errs []error
	number := func(column string) int {
		at, ok := p.at[column]
		if !ok {
			return 1
		}
		v, err := strconv.ParseFloat(line[at], 64)
		if err != nil || v != math.Trunc(v) || math.Abs(v) > math.MaxInt32 {
			errs = append(errs, fmt.Errorf("%s %q is not a whole number", column, line[at]))
		}
		return int(v)
	}
	cell, err := p.cell(line)
	round, fold, row := number("round"), number("fold"), number("row")
	if err = cmp.Or(err, cmp.Or(errs...)); err != nil {
		return err
	}
	name, classes := foldName{cell.Split, round, fold}, cell.Split.Task.Classes()
	f, ok := p.folds[name]
	if !ok {
		last := cell.Folds[len(cell.Folds)-1]
		return fmt.Errorf("there is no %s; rounds go from 1 to %d, and folds from 1 to %d", name, last.Round, last.Number)
	}
	search := func(side *task.Task) (int, bool) {
		return sort.Find(side.Len(), func(i int) int { return row - side.Row(i).Number })
	}
	const stale = "predict the rows that `faultlab folds` marks as test for this same manifest"
	n, tested := search(cell.Folds[f].Test)
	if _, trained := search(cell.Folds[f].Train); trained {
		return fmt.Errorf("row %d is a training row of %s; %s", row, name, stale)
	} else if !tested {
		return fmt.Errorf("row %d is not in %s; %s", row, name, stale)
	}
	outcome := cell.Predictions[f]
	if outcome.Class[n] != unpredicted {
		return fmt.Errorf("row %d of %s is predicted twice; use a separate file for each model", row, name)
	}
	class, err := p.class(line[p.at["predicted"]])
	if err != nil {
		return err
	}
	outcome.Class[n], ok = slices.BinarySearch(classes, class)
	if !ok {
		return fmt.Errorf("split %s has no class %q", cell.Split.Name, class)
	}
	if outcome.Scores != nil {
		outcome.Scores[n], err = p.scores(line, classes)
	}
	return err
}

func (p predictionTable) scores(line, classes []string) ([]float64, error) {
	scores := make([]float64, len(classes))
	for c, class := range classes {
		at, ok := p.scoreOf[class]
		if !ok {
			return nil, fmt.Errorf("there is no column score_%s; give scores for every class or for none", class)
		}
		var err error
		if scores[c], err = strconv.ParseFloat(line[at], 64); err != nil || math.IsNaN(scores[c]) {
			return nil, fmt.Errorf("%s %q is not a number", p.Header[at], line[at])
		}
	}
	return scores, nil
}

// cell returns the cell of a line's split, which it begins if need be.
func (p predictionTable) cell(line []string) (_ *eval.Cell, err error) {
	plan := p.Plans[0]
	if at, ok := p.at["split"]; ok {
		plan, err = lists.Find("split", line[at], p.Plans, func(p *eval.Plan) string { return p.Name })
		if err != nil {
			return nil, err
		}
	}
	if p.cells[plan] == nil {
		cell := eval.NewCell(plan, eval.NewPoint(p.spec.outsideName(), nil), p.spec.Rounds)
		for f, fold := range cell.Folds {
			prediction := model.Prediction{Class: slices.Repeat([]int{unpredicted}, fold.Test.Len())}
			if len(p.scoreOf) > 0 {
				prediction.Scores = make([][]float64, fold.Test.Len())
			}
			cell.Predictions = append(cell.Predictions, prediction)
			p.folds[foldName{plan, fold.Round, fold.Number}] = f
		}
		p.cells[plan] = cell
	}
	return p.cells[plan], nil
}

// checkWhole refuses a cell in which a test row has no prediction, since leaving
// out the hard rows or folds would flatter it.
func checkWhole(cell *eval.Cell) error {
	for f, fold := range cell.Folds {
		var missing []string
		for n, class := range cell.Predictions[f].Class {
			if class == unpredicted {
				missing = append(missing, strconv.Itoa(fold.Test.Row(n).Number))
			}
		}
		if len(missing) > 0 {
			return fmt.Errorf("%s has no prediction for %d of its %d test rows: %s",
				foldName{cell.Split, fold.Round, fold.Number}, len(missing), fold.Test.Len(), lists.Text(missing))
		}
	}
	return nil
}
