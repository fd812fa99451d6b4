package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/task"
	"github.com/faultlab-go/faultlab/lib/work"
)

// Compare scores each learner on each split of a task, with the defaults of a [Study].
func Compare(ctx context.Context, t *task.Task, splits []Splitter, learners ...model.Learner) (*Result, error) {
	return Study{Splits: splits, Models: learners}.Run(ctx, t)
}

// A Study lists models and the splits on which to score them.
type Study struct {
	Name, Title string
	Notes       []string        // assumptions and caveats, for the report
	Seed        uint64          // every random choice derives from it, and from the names of the split and the model
	Splits      []Splitter      // each may be a [Split]; default: HoldOut{}
	Models      []model.Learner // each may be a [Model]
	Metrics     []Metric        // default: see [Metrics]
	Costs       []Cost          // reported after Metrics, or after its default
	Healthy     []string        // the classes that are not faults; default: see [FalseAlarmRate]
	Skip        error           // a model that fails with this error is marked as not run
}

// Run audits the study, then tunes, fits and scores each model on each fold.
func (s Study) Run(ctx context.Context, t *task.Task) (*Result, error) {
	j, err := s.Prepare(ctx, t)
	if err != nil {
		return nil, err
	}
	return j.Run(ctx)
}

// A Job is a study whose features have been computed and whose folds have been made.
type Job struct {
	Task   *task.Task
	Plans  []*Plan
	Models []Model // with their defaults filled in
	Study  Study   // as it was given, but with its metrics completed

	features, testFeatures []*task.Task // the task with each model's features; noise may set the two apart
}

// Prepare reads the task, computes the models' features and makes the folds. It fits nothing, and accepts the
// problems that an audit reports: see [Job.Check].
func (s Study) Prepare(ctx context.Context, t *task.Task) (_ *Job, err error) {
	j := &Job{Study: s}
	j.Models, err = completeModels(s.Models)
	if err != nil {
		return nil, err
	}
	if err := j.read(ctx, t); err != nil {
		return nil, err
	}
	j.Study = s.healthyOf(j.Task)
	metrics, err := j.Study.metrics(j.Task)
	if err != nil {
		return nil, err
	}
	return j, j.cut(metrics)
}

// read computes the features of all models in one pass over the recordings.
func (j *Job) read(ctx context.Context, t *task.Task) error {
	extractors := [][]feature.Extractor{nil} // none, and then each model's for training and for test
	for _, m := range j.Models {
		train, test := m.extractors(t, j.Study.Seed)
		switch {
		case len(train) == 0 && len(t.Sets()) == 0:
			return fmt.Errorf("model %s has no features; add features to the task with Task.With, or to the model "+
				"with Model.On", m.Name)
		case len(m.Grid) > 1 && t.Spec().Detect != "":
			return fmt.Errorf("model %s has a grid, but it cannot be tuned to find faults on healthy rows alone; use "+
				"fixed settings", m.Name)
		}
		extractors = append(extractors, train, test)
	}
	tasks, err := t.WithEach(ctx, extractors...)
	if err != nil {
		return err
	}
	if !t.IsRead() {
		t = tasks[0]
	}
	j.Task = t.Compact()
	for pair := range slices.Chunk(tasks[1:], 2) {
		if len(pair[0].Sets()) == 0 {
			pair = []*task.Task{t, t}
		}
		j.features = append(j.features, j.Task.WithFeaturesOf(pair[0]))
		j.testFeatures = append(j.testFeatures, j.Task.WithFeaturesOf(pair[1]))
	}
	return nil
}

func (j *Job) cut(metrics []Metric) error {
	splits, members := j.Study.Splits, 0
	if len(splits) == 0 {
		splits = []Splitter{HoldOut{}}
	}
	for _, s := range splits {
		p, err := newPlan(j.Task, s, j.Study.Seed)
		if err != nil {
			return err
		}
		p.report(metrics, Headline(j.Study.Metrics).Name(), j.Study.Healthy)
		j.Plans = append(j.Plans, p)
		members += len(p.Folds) * p.Task.Len()
		if members > MaxMembers {
			return fmt.Errorf("the splits exceed the limit of %d rows over all folds", MaxMembers)
		}
	}
	for _, m := range j.Models {
		for _, name := range m.Splits {
			if _, err := lists.Find("split", name, j.Plans, func(p *Plan) string { return p.Base }); err != nil {
				return fmt.Errorf("model %s: %w", m.Name, err)
			}
		}
	}
	return lists.Unique("split", lists.Map(j.Plans, func(p *Plan) string { return p.Name }))
}

// Check rejects mixed rates, and a training set that has no rows of some class.
func (j *Job) Check() error {
	return cmp.Or(audit.Refusal(audit.MixedRates(j.Task)), cmp.Or(lists.Map(j.Plans, (*Plan).check)...))
}

// Features returns the task with the features of the model at index i.
func (j *Job) Features(i int) *task.Task { return j.features[i] }

// Narrow returns the job of the model at index i alone, on the given splits.
func (j *Job) Narrow(i int, plans ...*Plan) *Job {
	return &Job{Task: j.Task, Plans: plans, Models: j.Models[i : i+1], Study: j.Study,
		features: j.features[i : i+1], testFeatures: j.testFeatures[i : i+1]}
}

// Audit looks for leaks and confounds. The error is one that would stop a run.
func (j *Job) Audit() (found []audit.Finding, stop error) {
	// Distances between raw samples mean little, so the first model by name that has other features leads.
	rank := func(i int) string {
		_, raw := j.features[i].Sets()[0].Extractor.(feature.Raw)
		return fmt.Sprint(raw, j.Models[i].Point().Name)
	}
	ranks := lists.Map(lists.Count(len(j.Models)), rank)
	order := slices.SortedFunc(slices.Values(lists.Count(len(ranks))), func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	return audit.Check(j.Task, lists.Pick(j.features, order), lists.Map(j.Plans, func(p *Plan) audit.Split {
		return audit.Split{Name: p.Name, Task: p.Task, Folds: p.Folds, NewUnits: p.KeepsUnitsApart() || p.HoldsOutUnit(),
			AnyUnit: byDefault(p.Splitter(), p.Task)}
	}))
}

// Start audits the job, and returns a result whose cells are not fitted yet. It reports as many errors as it can
// before fitting, so that a mistake does not cost a long run. The given cells contain predictions made elsewhere.
func (j *Job) Start(outside ...*Cell) (_ *Result, err error) {
	if len(j.Models)+len(outside) == 0 {
		return nil, errors.New("the study has no model")
	}
	if err := j.Check(); err != nil {
		return nil, err
	}
	r := j.Study.newResult(j.Task, j.Plans...)
	r.Audit, err = j.Audit()
	if err != nil {
		return nil, err
	}
	fits := 0
	for _, p := range j.Plans {
		if audit.Confounded(r.Audit, p.Name) {
			p.Leaky, p.Confounded = true, true
		}
		inner := sync.OnceValue(func() int {
			folds, _ := InnerFolds(p.Folds[0].Train, p.split, p.Folds[0].Seed) // the fit reports that there is none
			return len(folds)
		})
		for _, m := range lists.Filter(j.Models, func(m Model) bool { return m.RunsOn(p) }) {
			cell := NewCell(p, m.Point(), m.Rounds)
			cell.Adapted = m.adaptation(cell.Folds)
			fits += len(cell.Folds)
			if len(m.Grid) > 1 {
				fits += len(cell.Folds) * inner()
			}
			if fits > MaxFits {
				return nil, fmt.Errorf("split %s: the limit is %d outer and inner folds over all splits and models; set folds or inner_folds", p.Name, MaxFits)
			}
			r.Cells = append(r.Cells, cell)
		}
		r.Cells = append(r.Cells, lists.Filter(outside, func(c *Cell) bool { return c.Split == p })...)
	}
	return r, nil
}

func (s Study) newResult(t *task.Task, plans ...*Plan) *Result {
	catalog, spec := t.Catalog(), t.Spec()
	about := About{Name: cmp.Or(s.Name, catalog.Name), Title: s.Title, Notes: s.Notes, Data: catalog.Name,
		Label: spec.Label, Unit: spec.Unit, Headline: Headline(s.Metrics).Name()}
	return &Result{About: about, Simulated: catalog.Simulated, Inputs: slices.Clone(t.Inputs()), Task: t, Splits: plans}
}

// Run starts the job and finishes it.
func (j *Job) Run(ctx context.Context) (*Result, error) {
	r, err := j.Start()
	if err != nil {
		return nil, err
	}
	if err := j.Finish(ctx, r); err != nil {
		return nil, err
	}
	return r, nil
}

// Finish fits and scores the cells of a result that Start gave, and tests them against each other.
func (j *Job) Finish(ctx context.Context, r *Result) error {
	if err := j.fit(ctx, r.Cells); err != nil {
		return err
	}
	cells := lists.Filter(r.Cells, func(c *Cell) bool { return c.NotRun == "" })
	if err := work.Each(ctx, "scoring", len(cells), func(i int) error {
		cells[i].Scores = cells[i].score()
		return nil
	}); err != nil {
		return err
	}
	for _, same := range lists.GroupBy(cells, func(c *Cell) *Plan { return c.Split }) {
		same[0].Split.Tests = same[0].Split.tests(same)
	}
	return nil
}
