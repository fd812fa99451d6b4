package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
	"github.com/faultlab-go/faultlab/lib/work"
)

// A fitting is the work of one model on one fold.
type fitting struct {
	search
	cell        *Cell
	fold        task.Fold
	train, test *task.Task // with their features
	modelKey    work.Key
}

// fittings lists the work of the cells that have no predictions yet, cell by cell.
func (j *Job) fittings(cells []*Cell) (all []fitting) {
	place := map[string]int{}
	for i, m := range j.Models {
		place[m.Point().Name] = i
	}
	for _, c := range cells {
		if c.Predictions != nil {
			continue
		}
		i, split := place[c.Model.Name], c.Split.split
		s := search{j.Models[i], split.Splitter}
		key := work.NewKey(c.Model.Name, s.Grid)
		if len(s.Grid) > 1 || len(split.Estimates) > 0 {
			key = work.NewKey(key, s.outer, s.Select, split.Estimates)
		}
		for _, f := range c.Folds {
			all = append(all, fitting{s, c, f, j.features[i], j.testFeatures[i], key})
		}
	}
	return all
}

// run returns the fold's outcome from the cache, or computes it. Uncached says why it could not be kept.
func (f fitting) run(ctx context.Context) (o outcome, uncached, err error) {
	fold := f.fold
	fold.Train, fold.Test = fold.Train.WithFeaturesOf(f.train), fold.Test.WithFeaturesOf(f.test)
	key := work.NewKey(f.modelKey, fold.Seed, fold.Train.Key(), fold.Test.Key())
	if work.Get(ctx, key, &o) {
		return o, nil, nil
	}
	o, err = f.evaluate(ctx, fold, f.cell.Split.split.Estimates)
	if err = cmp.Or(ctx.Err(), err); err != nil { // a fit that was cut short is never kept
		return o, nil, fmt.Errorf("model %s on split %s, round %d, fold %d: %w", f.cell.Model.Name, f.cell.Split.Name, fold.Round, fold.Number, err)
	}
	return o, work.Put(ctx, key, o), nil
}

// fit fills in the predictions and the choices of the cells.
func (j *Job) fit(ctx context.Context, cells []*Cell) error {
	fittings := j.fittings(cells)
	outcomes, skipped := make([]outcome, len(fittings)), make([]error, len(fittings))
	if err := work.Each(ctx, "fitting", len(fittings), func(i int) (err error) {
		outcomes[i], _, err = fittings[i].run(ctx)
		if err != nil && errors.Is(err, j.Study.Skip) {
			skipped[i] = errors.Unwrap(err)
			return nil
		}
		return err
	}); err != nil {
		return err
	}
	for i, f := range fittings {
		if skipped[i] != nil {
			f.cell.NotRun = skipped[i].Error()
			continue
		}
		tuning := outcomes[i].Tuning
		f.cell.Predictions = append(f.cell.Predictions, outcomes[i].Prediction)
		choice := Choice{f.fold.Round, f.fold.Number, f.Points[tuning.Best].String(), math.NaN()}
		if tuning.Scores != nil {
			choice.InnerScore = tuning.Scores[tuning.Best]
		}
		if choice.Settings != "" {
			f.cell.Chosen = append(f.cell.Chosen, choice)
		}
	}
	return nil
}

// FitShard divides the folds of a result from Start into n parts, fits part i (counted from 1), and stores it in
// the cache. A later run uses the cached folds, and fits any that are missing.
func (j *Job) FitShard(ctx context.Context, r *Result, i, n int) error {
	if i < 1 || i > n {
		return fmt.Errorf("shard %d must be from 1 to %d", i, n)
	}
	all := j.fittings(r.Cells)
	share := lists.Filter(lists.Count(len(all)), func(at int) bool { return at%n == i-1 })
	return work.Each(ctx, "fitting", len(share), func(k int) error {
		_, uncached, err := all[share[k]].run(ctx)
		if uncached != nil {
			return fmt.Errorf("shards need the cache, and work only with built-in models: %w", uncached)
		}
		return err
	})
}
