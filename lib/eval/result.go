package eval

import (
	"fmt"
	"slices"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// A Point names a split or a model, and says which point of a sweep it is.
type Point struct {
	Name  string       `json:"name"` // Base, or Base[Sweep]
	Base  string       `json:"base"`
	Sweep param.Values `json:"sweep,omitempty"` // empty where nothing is swept
}

// NewPoint returns the point of a sweep or, for an empty sweep, the base itself.
func NewPoint(base string, sweep param.Values) Point {
	if len(sweep) == 0 {
		return Point{Name: base, Base: base}
	}
	return Point{base + "[" + sweep.String() + "]", base, sweep}
}

// Family returns the name that represents all the points of p's sweep, as in "rbf[*]".
func (p Point) Family() string {
	if len(p.Sweep) == 0 {
		return p.Name
	}
	return p.Base + "[*]"
}

// A SplitPoint names a split, and says which recordings it keeps.
type SplitPoint struct {
	Point
	Where string `json:"where,omitempty"` // the same for splits of the same recordings
}

// An About says what a study is about.
type About struct {
	Name     string            `json:"name"`
	Title    string            `json:"title,omitempty"`
	Notes    []string          `json:"notes,omitempty"`
	Terms    map[string]string `json:"terms,omitempty"` // what its own names and abbreviations mean
	Data     string            `json:"data"`            // the catalog's name
	Label    string            `json:"label"`
	Unit     string            `json:"unit"`
	Headline string            `json:"headline"` // the metric of the tests and figures
	Manifest string            `json:"-"`        // its text, where the study has one
}

// An Outline is a study's structure: the meaning of the names in its tables.
type Outline struct {
	About
	Splits []SplitPoint `json:"splits"`
	Models []Point      `json:"models"`
}

// A Result is all that a study found. Package report shows it, stores it and reads it back.
type Result struct {
	About
	Simulated bool
	Inputs    []dataset.Input
	Copies    []Copy     // nil in a stored result
	Task      *task.Task // every row that a split uses; nil in a stored result
	Splits    []*Plan
	Cells     []*Cell // by split, then by model, in the study's order
	Audit     []audit.Finding
	Claims    []Verdict
}

// A Copy is a user's file that is stored with the results, so that others can run the study again.
type Copy struct {
	Name    string // among the results
	Content []byte
}

// A Cell is one model on one split.
type Cell struct {
	Split   *Plan
	Model   Point
	Scores  Scores
	Chosen  []Choice // in each fold, for a model with a grid
	Adapted string   // for a model that adapted: [OnOtherUnits] or [OnOtherTimes]
	NotRun  string   // why there are no scores

	// A stored result has neither of these.
	Folds       []task.Fold        // the split's, or those of its first rounds
	Predictions []model.Prediction // for each fold's test rows
}

// A Choice is the point of a grid that the inner folds of one fold chose.
type Choice struct {
	Round, Fold int
	Settings    string
	InnerScore  float64 // NaN where the grid has one point
}

// NewCell returns the cell of a model on the given number of rounds of a split, or on all rounds for 0. It has no
// predictions yet.
func NewCell(p *Plan, model Point, rounds int) *Cell {
	cell := &Cell{Split: p, Model: model, Folds: p.Folds}
	if end := slices.IndexFunc(p.Folds, func(f task.Fold) bool { return f.Round > rounds }); end > 0 {
		cell.Folds = p.Folds[:end]
	}
	return cell
}

// Outline returns the result's structure.
func (r *Result) Outline() Outline {
	models := lists.GroupBy(r.Cells, func(c *Cell) string { return c.Model.Name })
	return Outline{
		About:  r.About,
		Splits: lists.Map(r.Splits, func(p *Plan) SplitPoint { return p.SplitPoint }),
		Models: lists.Map(models, func(same []*Cell) Point { return same[0].Model }),
	}
}

// Split returns the split called name.
func (r *Result) Split(name string) (*Plan, error) {
	return lists.Find("split", name, r.Splits, func(p *Plan) string { return p.Name })
}

// Cell returns the cell of a model on a split.
func (r *Result) Cell(split, model string) (*Cell, error) {
	p, err := r.Split(split)
	if err != nil {
		return nil, err
	}
	cells := lists.Filter(r.Cells, func(c *Cell) bool { return c.Split == p })
	cell, err := lists.Find("model", model, cells, func(c *Cell) string { return c.Model.Name })
	if err != nil {
		return nil, fmt.Errorf("split %s: %w", split, err)
	}
	return cell, nil
}

// Match returns the cells whose names match the patterns, in which * matches any text. It is an error if there is
// none.
func (r *Result) Match(split, model string) ([]*Cell, error) {
	onSplits := lists.Filter(r.Cells, func(c *Cell) bool { return param.Match(split, c.Split.Name) })
	if len(onSplits) == 0 {
		return nil, lists.Unknown("split", split, lists.Keys(r.Cells, func(c *Cell) string { return c.Split.Name }))
	}
	cells := lists.Filter(onSplits, func(c *Cell) bool { return param.Match(model, c.Model.Name) })
	if len(cells) == 0 {
		models := lists.Keys(onSplits, func(c *Cell) string { return c.Model.Name })
		return nil, fmt.Errorf("split %s: %w", split, lists.Unknown("model", model, models))
	}
	return cells, nil
}

// Score returns a metric of a model on a split. If a name is unknown, the error lists the valid names.
func (r *Result) Score(metric, split, model string) (Summary, error) {
	cell, err := r.Cell(split, model)
	if err != nil {
		return undefined(metric), err
	}
	if cell.NotRun != "" {
		return undefined(metric), fmt.Errorf("model %s was not run: %s", model, cell.NotRun)
	}
	return cell.Scores.Of(metric)
}
