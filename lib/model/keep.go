package model

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// Keep fits a learner to the columns that best separate the training classes.
type Keep struct {
	Learner Learner
	N       int `json:"keep"` // the number of columns to keep; all are kept if there are fewer
	// Baseline is the class that each other class is compared with. If it is empty, each class is compared with all
	// the rest.
	Baseline string `json:"baseline"`
}

// Validate checks the settings.
func (k Keep) Validate() error {
	if k.N < 1 {
		return errors.New("keep must be at least 1")
	}
	return nil
}

// Choose returns the columns to keep, in increasing order. The classes take turns: each adds the remaining column
// in which its [Divergence.Max] is largest. So one very obvious fault cannot choose all the columns. Ties go to the
// first column.
func (k Keep) Choose(ctx context.Context, train Data) ([]int, error) {
	if err := errors.Join(k.Validate(), train.Check()); err != nil {
		return nil, err
	}
	baseline := slices.Index(train.Classes, k.Baseline)
	if k.Baseline != "" && !slices.Contains(train.Y, baseline) {
		return nil, fmt.Errorf("the baseline %q has no training rows; the classes are %s",
			k.Baseline, lists.Text(train.Classes))
	}
	rankings, err := rankColumns(ctx, train, baseline)
	if err != nil {
		return nil, err
	}
	width := len(train.X[0])
	var kept []int
	taken := make([]bool, width)
	for turn := range min(k.N, width) {
		ranking := &rankings[turn%len(rankings)]
		for taken[(*ranking)[0]] {
			*ranking = (*ranking)[1:]
		}
		taken[(*ranking)[0]] = true
		kept = append(kept, (*ranking)[0])
	}
	slices.Sort(kept)
	return kept, nil
}

// rankColumns lists the columns by falling divergence, once for each class that
// has rows to compare. A negative baseline stands for all the other classes.
func rankColumns(ctx context.Context, train Data, baseline int) ([][]int, error) {
	var rankings [][]int
	for class := range train.Classes {
		var own, other [][]float64
		for i, y := range train.Y {
			if y == class {
				own = append(own, train.X[i])
			} else if y == baseline || baseline < 0 {
				other = append(other, train.X[i])
			}
		}
		if len(own) == 0 || len(other) == 0 {
			continue
		}
		p, q := make([]float64, len(other)), make([]float64, len(own))
		ranking, kl := make([]int, len(own[0])), make([]float64, len(own[0]))
		for column := range ranking {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for i, row := range other {
				p[i] = row[column]
			}
			for i, row := range own {
				q[i] = row[column]
			}
			pq, qp := kullbackLeibler(p, q)
			ranking[column], kl[column] = column, max(pq, qp)
		}
		slices.SortStableFunc(ranking, func(a, b int) int { return cmp.Compare(kl[b], kl[a]) })
		rankings = append(rankings, ranking)
	}
	if len(rankings) == 0 {
		return nil, errors.New("choosing columns needs training rows of two classes")
	}
	return rankings, nil
}

// Fit chooses the columns and fits the learner to them. It returns a [Kept].
func (k Keep) Fit(ctx context.Context, train Data, seed uint64) (Classifier, error) {
	if err := validateInner(k.Learner); err != nil {
		return nil, err
	}
	columns, err := k.Choose(ctx, train)
	if err != nil {
		return nil, err
	}
	kept := Kept{Width: len(train.X[0]), Columns: columns}
	train.X, train.Columns = kept.narrow(train.X), lists.Pick(train.Columns, columns)
	if err := CheckRows(train.Target, kept.Width); err != nil {
		return nil, fmt.Errorf("target %w", err)
	}
	train.Target = kept.narrow(train.Target)
	kept.Classifier, err = k.Learner.Fit(ctx, train, seed)
	return kept, err
}

// Load restores a [Kept].
func (k Keep) Load(stored []byte, features, classes int) (Classifier, error) {
	var s struct {
		Kept
		Classifier jsontext.Value `json:"classifier"`
	}
	if err := json.Unmarshal(stored, &s); err != nil {
		return nil, err
	}
	if s.Width != features || len(s.Columns) != min(k.N, features) || checkLabels(s.Columns, features) != nil {
		return nil, fmt.Errorf("the stored columns are not %d of %d features", k.N, features)
	}
	var err error
	s.Kept.Classifier, err = loadInner(k.Learner, s.Classifier, len(s.Columns), classes)
	return s.Kept, err
}

// Kept is a classifier that reads some of the columns.
type Kept struct {
	Width      int        `json:"width"` // of a whole row
	Columns    []int      `json:"columns"`
	Classifier Classifier `json:"classifier"`
}

// Predict classifies whole rows.
func (k Kept) Predict(x [][]float64) (Prediction, error) {
	if err := CheckRows(x, k.Width); err != nil {
		return Prediction{}, err
	}
	return k.Classifier.Predict(k.narrow(x))
}

func (k Kept) narrow(x [][]float64) [][]float64 {
	return lists.Map(x, func(row []float64) []float64 { return lists.Pick(row, k.Columns) })
}
