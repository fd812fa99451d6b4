package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
	"github.com/faultlab-go/faultlab/lib/work"
)

// An Importance is the decrease in a score when a feature is shuffled among the test rows.
type Importance struct {
	Feature string
	Contrast
}

// mostPermuted is the most features that are shuffled one by one. If there are more, neighbours are shuffled together.
const mostPermuted = 64

// Importances returns the permutation importance of each feature of the job's model at index i, on the first round
// of a split, with the largest first. Each fold's model is tuned and fitted as in a run. A feature is then shuffled
// among the test rows of all folds, three times, and the split's headline metric is computed again. Correlated
// features can replace each other, so each of them may seem unimportant.
func (j *Job) Importances(ctx context.Context, i int, p *Plan) ([]Importance, error) {
	const repeats = 3
	m := j.Models[i]
	switch {
	case p.Leaky:
		return nil, fmt.Errorf("split %s is leaky, so it would show which features identify the units; choose a "+
			"split that holds out the units", p.Name)
	case slices.ContainsFunc(m.Grid, model.Adapts):
		return nil, fmt.Errorf("model %s adapts to the domain of the test rows, and shuffling a feature would "+
			"change that domain", m.Name)
	}
	folds := NewCell(p, m.Point(), 1).Folds
	tests := lists.Map(folds, func(f task.Fold) [][]float64 { return f.Test.WithFeaturesOf(j.testFeatures[i]).X() })
	fitted := make([]model.Classifier, len(folds))
	if err := work.Each(ctx, "fitting", len(folds), func(n int) (err error) {
		fitted[n], _, err = search{m, p.split.Splitter}.fit(ctx, folds[n].Train.WithFeaturesOf(j.features[i]), folds[n].Seed)
		return err
	}); err != nil {
		return nil, err
	}
	all := slices.Concat(tests...)
	// permuted scores the folds with some columns taken from other rows.
	permuted := func(columns []int) (*Cell, error) {
		c := &Cell{Split: p}
		for round := 1; round <= repeats; round++ {
			donors := param.Rand(j.Study.Seed, "importance", round).Perm(len(all))
			for n, f := range folds {
				x := lists.Map(tests[n], slices.Clone)
				for r, row := range x {
					for _, column := range columns {
						row[column] = all[donors[r]][column]
					}
				}
				donors = donors[len(x):]
				prediction, err := fitted[n].Predict(x)
				if err = cmp.Or(err, prediction.Check(len(x), len(p.Task.Classes()))); err != nil {
					return nil, err
				}
				f.Round = round
				c.Folds, c.Predictions = append(c.Folds, f), append(c.Predictions, prediction)
			}
		}
		c.Scores = c.score()
		return c, nil
	}
	intact, err := permuted(nil)
	if err != nil {
		return nil, err
	}
	names := j.features[i].Columns()
	groups := slices.Collect(slices.Chunk(lists.Count(len(names)), (len(names)+mostPermuted-1)/mostPermuted))
	found := make([]Importance, len(groups))
	err = work.Each(ctx, "shuffling features", len(groups), func(g int) error {
		shuffled, err := permuted(groups[g])
		if err != nil {
			return err
		}
		found[g].Feature = strings.Join(slices.Compact([]string{names[groups[g][0]], names[slices.Max(groups[g])]}), " to ")
		better, worse := intact, shuffled
		if _, isLoss := p.headline().(Loss); isLoss {
			better, worse = shuffled, intact
		}
		found[g].Contrast, err = Difference(p.Headline, better, worse)
		return err
	})
	slices.SortStableFunc(found, func(a, b Importance) int { return cmp.Compare(b.Value, a.Value) })
	return found, err
}
