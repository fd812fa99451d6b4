package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/model/neural"
)

// Run opens the study of m and runs it.
func Run(ctx context.Context, m *Manifest, o Options) (*Result, error) {
	s, err := Open(ctx, m, o)
	if err != nil {
		return nil, err
	}
	return s.Run(ctx)
}

// Run audits the study, then tunes, fits and scores each model on each fold, and judges the claims.
func (s *Study) Run(ctx context.Context) (*Result, error) {
	r, err := s.prepare()
	if err != nil {
		return nil, err
	}
	if err := s.fit(ctx, r.Cells, 0, 1); err != nil {
		return nil, err
	}
	return r, r.score(ctx)
}

// RunShard fits share i, from 1, of n shares of the folds, and leaves them in the
// cache. A later Run finds them there, and fits any that are missing.
func (s *Study) RunShard(ctx context.Context, i, n int) error {
	if i < 1 || i > n {
		return fmt.Errorf("shard %d is not one of 1 to %d", i, n)
	}
	if s.options.NoCache || slices.ContainsFunc(s.Models, func(c *Candidate) bool { return c.key == uncached }) {
		return errors.New("shards need the cache, and a version for each kind of your own")
	}
	r, err := s.prepare()
	if err != nil {
		return err
	}
	return cmp.Or(s.fit(ctx, r.Cells, i-1, n), s.CacheError())
}

// prepare returns a result whose cells are yet to be fitted. It refuses all that
// it can before any fit, so that a mistake does not cost a long run.
func (s *Study) prepare() (r *Result, err error) {
	if len(s.Manifest.Models) == 0 {
		return nil, errors.New("the manifest has no [[model]]")
	}
	for _, c := range s.Models {
		for _, name := range c.model.Splits {
			if _, err := find("split", name, s.Plans, func(p *Plan) string { return p.Base }); err != nil {
				return nil, fmt.Errorf("model %s: %w", c.Base, err)
			}
		}
	}
	r = &Result{Study: s}
	if r.Audit, err = s.audit(); err != nil {
		return nil, err
	}
	outside, err := r.outsideCells()
	if err != nil {
		return nil, err
	}
	fits := 0
	for _, p := range s.Plans {
		inner := sync.OnceValue(func() int { return len(p.Rule.Inner(p.Set, p.Folds[0].Train, p.Folds[0].Seed)) })
		for _, c := range s.Models {
			if !c.runsOn(p) {
				continue
			}
			cell := newCell(p, c)
			if len(c.Grid) > 1 {
				fits += len(cell.Folds) * inner()
			}
			if fits += len(cell.Folds); fits > MaxFits {
				return nil, fmt.Errorf("split %s: the limit is %d outer and inner folds over all splits and models; set folds or inner_folds", p.Name, MaxFits)
			}
			r.Cells = append(r.Cells, cell)
		}
		r.Cells = append(r.Cells, outside[p]...)
		if _, err := s.Metrics(p); err != nil {
			return nil, err
		}
	}
	return r, r.judge()
}

func (c *Candidate) runsOn(p *Plan) bool {
	return len(c.model.Splits) == 0 || slices.Contains(c.model.Splits, p.Base)
}

// newCell returns the cell of c on p, as yet with no outcomes.
func newCell(p *Plan, c *Candidate) *Cell {
	cell := &Cell{Split: p, Model: c, Folds: p.Folds}
	if end := slices.IndexFunc(p.Folds, func(f eval.Fold) bool { return f.Round > c.model.Rounds }); end > 0 {
		cell.Folds = p.Folds[:end]
	}
	return cell
}

// Search returns the grid search of a model on a split, as Run uses it on each fold.
func (s *Study) Search(p *Plan, c *Candidate) (eval.Search, error) {
	return s.search(p, c, p.Set.Data(s.join(c.Features)))
}

func (s *Study) search(p *Plan, c *Candidate, data model.Data) (eval.Search, error) {
	search := eval.Search{Name: c.Name, Set: p.Set, Data: data, Split: p.Rule, Grid: c.learners, Estimates: p.estimates}
	metrics, err := s.Metrics(p)
	if err == nil && c.model.Select != "" {
		if search.Select, err = findMetric(c.model.Select, append(eval.Metrics(), metrics...)); err != nil {
			err = fmt.Errorf("model %s: select: %w", c.Base, err)
		}
	}
	return search, err
}

// searches returns each cell's search. Models that read the same features share one table.
func (s *Study) searches(cells []*Cell) ([]eval.Search, error) {
	joined, bySplit := map[key]model.Data{}, map[key]model.Data{}
	searches := make([]eval.Search, len(cells))
	for i, cell := range cells {
		var sets []key
		for _, f := range cell.Model.Features {
			sets = append(sets, f.id)
		}
		table, part := newKey(sets), newKey(sets, cell.Split.Name)
		if _, ok := joined[table]; !ok {
			joined[table] = s.Set.Data(s.join(cell.Model.Features))
		}
		if _, ok := bySplit[part]; !ok {
			bySplit[part] = cell.Split.Set.Data(joined[table].X, joined[table].Columns)
		}
		var err error
		if searches[i], err = s.search(cell.Split, cell.Model, bySplit[part]); err != nil {
			return nil, err
		}
	}
	return searches, nil
}

// fit fills in the outcomes of every so many folds of the cells, from the first given.
func (s *Study) fit(ctx context.Context, cells []*Cell, first, every int) error {
	cells = slices.DeleteFunc(slices.Clone(cells), func(c *Cell) bool { return c.Model.Kind == Outside })
	searches, err := s.searches(cells)
	if err != nil {
		return err
	}
	type task struct{ cell, fold int }
	var tasks []task
	count := 0
	for c, cell := range cells {
		cell.Outcomes = make([]eval.Outcome, len(cell.Folds))
		for f := range cell.Folds {
			if count++; (count-1)%every == first {
				tasks = append(tasks, task{c, f})
			}
		}
	}
	skipped := make([]error, len(tasks))
	err = s.options.each(ctx, "fitting", len(tasks), func(i int) error {
		cell := cells[tasks[i].cell]
		fold, outcome := cell.Folds[tasks[i].fold], &cell.Outcomes[tasks[i].fold]
		k := newKey(cell.Split.key, cell.Model.key, fold.Seed, lists.Ranges(fold.Train), lists.Ranges(fold.Test))
		if s.cache.get(k, outcome) {
			return nil
		}
		var err error
		*outcome, err = searches[tasks[i].cell].Evaluate(ctx, fold)
		switch err = cmp.Or(ctx.Err(), err); { // a fit that was cut short is never kept
		case err == nil:
			s.cache.put(k, outcome)
		case s.options.SkipUnsupported && errors.Is(err, neural.ErrUnsupported):
			skipped[i] = err
		default:
			return fmt.Errorf("model %s on split %s, round %d, fold %d: %w", cell.Model.Name, cell.Split.Name, fold.Round, fold.Number, err)
		}
		return nil
	})
	for i, reason := range skipped {
		if reason != nil {
			cells[tasks[i].cell].NotRun = reason.Error()
		}
	}
	return err
}
