package model

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/kmeans"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// LVQ is Kohonen's learning vector quantisation (LVQ1) on standardised features. The prototypes start at each
// class's k-means centres. Each training row in turn pulls its nearest prototype closer if their classes agree, and
// otherwise pushes it away. A row gets the class of its nearest prototype.
type LVQ struct {
	Prototypes int     `json:"prototypes"` // for each class
	Epochs     *int    `json:"epochs"`     // 0 leaves the prototypes at the centres
	Rate       float64 `json:"rate"`       // the first step, as a fraction of the distance; it falls linearly to 0
}

// Defaults returns the values that are used for fields that are left zero.
func (LVQ) Defaults() any { return LVQ{Prototypes: 10, Epochs: new(20), Rate: 0.03} }

// Validate checks the settings.
func (l LVQ) Validate() error {
	l = param.Filled(l)
	if !(l.Rate > 0 && l.Rate <= 0.5) {
		return fmt.Errorf("rate is %v; it must be above 0 and at most 0.5", l.Rate)
	}
	return errors.Join(param.Within("prototypes", l.Prototypes, 1, 2000), param.Within("epochs", *l.Epochs, 0, 10000))
}

// Fit trains the prototypes.
func (l LVQ) Fit(ctx context.Context, train Data, seed uint64) (Classifier, error) {
	l = param.Filled(l)
	if err := errors.Join(l.Validate(), train.Check()); err != nil {
		return nil, err
	}
	book := &Codebook{Scaler: FitScaler(train.X), Classes: len(train.Classes)}
	x := book.Scaler.Apply(train.X)
	rng := param.Rand(seed, "prototypes")
	for class := range train.Classes {
		rows := rowsOf(train.Y, class)
		if len(rows) == 0 {
			continue
		}
		centres, err := kmeans.Centres(ctx, lists.Pick(x, rows), l.Prototypes, rng)
		if err != nil {
			return nil, err
		}
		book.Vectors = append(book.Vectors, centres...)
		book.Labels = append(book.Labels, slices.Repeat([]int{class}, len(centres))...)
	}
	finder := kmeans.NewFinder(book.Vectors)
	for epoch := range *l.Epochs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for done, i := range rng.Perm(len(x)) {
			step := l.Rate * (1 - float64(epoch*len(x)+done)/float64(*l.Epochs*len(x)))
			winner, _ := finder.Nearest(x[i])
			if book.Labels[winner] != train.Y[i] {
				step = -step
			}
			for j, v := range book.Vectors[winner] {
				book.Vectors[winner][j] += float64(step * (x[i][j] - v))
			}
			finder.Moved(winner)
		}
	}
	return book, nil
}

// Load restores stored prototypes.
func (LVQ) Load(stored []byte, features, classes int) (Classifier, error) {
	book := new(Codebook)
	if err := json.Unmarshal(stored, book); err != nil {
		return nil, err
	}
	return book, book.check(features, classes)
}

// rowsOf returns the indices at which y is one of the given values.
func rowsOf(y []int, values ...int) []int {
	var rows []int
	for i, v := range y {
		if slices.Contains(values, v) {
			rows = append(rows, i)
		}
	}
	return rows
}

// A Codebook is a list of labelled points in the space of standardised features.
type Codebook struct {
	Scaler  Scaler      `json:"scaler"`
	Vectors [][]float64 `json:"vectors"`
	Labels  []int       `json:"labels"`
	Classes int         `json:"classes"`
}

// Predict gives each row the label of its nearest vector. A class's score is its fraction of the inverse distances
// to the nearest vector of each class.
func (b *Codebook) Predict(x [][]float64) (Prediction, error) {
	if err := CheckRows(x, len(b.Scaler.Mean)); err != nil {
		return Prediction{}, err
	}
	byClass := make([][][]float64, b.Classes)
	for i, class := range b.Labels {
		byClass[class] = append(byClass[class], b.Vectors[i])
	}
	finders := make([]*kmeans.Finder, b.Classes)
	for class, vectors := range byClass {
		finders[class] = kmeans.NewFinder(vectors)
	}
	scores := lists.Matrix(len(x), b.Classes)
	for i, row := range b.Scaler.Apply(x) {
		total := math.SmallestNonzeroFloat64
		for class, finder := range finders {
			_, squared := finder.Nearest(row)
			scores[i][class] = 1 / (math.Sqrt(squared) + 1e-12)
			total += scores[i][class]
		}
		for class := range scores[i] {
			scores[i][class] /= total
		}
	}
	return FromScores(scores), nil
}

func (b *Codebook) check(features, classes int) error {
	if len(b.Vectors) == 0 || len(b.Labels) != len(b.Vectors) || b.Classes != classes {
		return fmt.Errorf("the stored vectors are damaged, or are not for %d classes", classes)
	}
	return errors.Join(b.Scaler.Check(features), CheckRows(b.Vectors, features), checkLabels(b.Labels, classes))
}
