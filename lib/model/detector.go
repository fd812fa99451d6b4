package model

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/faultlab-go/faultlab/lib/internal/kmeans"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A Detector learns the normal class alone, and raises an alarm for a row that lies too far from
// every normal training row, in standardised features. It needs no example of a fault.
type Detector struct {
	// Normal names one of two classes. It is optional if the training rows have only one.
	Normal string `json:"normal"`
	// Quantile sets the alarm threshold. It is this quantile of the distances that normal training rows have when
	// their own unit is held out. So about 1 - Quantile of new normal rows raise an alarm.
	Quantile float64 `json:"quantile"`
}

// Defaults returns the values that are used for fields that are left zero.
func (Detector) Defaults() any { return Detector{Quantile: 0.95} }

// Validate checks the quantile.
func (d Detector) Validate() error { return checkQuantile(param.Filled(d).Quantile) }

func checkQuantile(q float64) error {
	if !(q > 0 && q <= 1) {
		return fmt.Errorf("quantile is %v; it must be above 0 and at most 1", q)
	}
	return nil
}

// Fit stores the normal rows, and sets the limit.
func (d Detector) Fit(ctx context.Context, train Data, seed uint64) (Classifier, error) {
	d = param.Filled(d)
	if err := errors.Join(d.Validate(), train.Check()); err != nil {
		return nil, err
	}
	if d.Normal == "" && slices.Min(train.Y) == slices.Max(train.Y) {
		d.Normal = train.Classes[train.Y[0]]
	}
	normal, err := normalRows(train, d.Normal)
	if err != nil {
		return nil, err
	}
	b := newBaseline(normal)
	b.Limit, err = heldOutLimit(normal, d.Quantile, 20, seed, func(others Data) (func([]float64) float64, error) {
		return newBaseline(others).distance(), ctx.Err()
	})
	return b, err
}

// normalRows returns the rows of the class called normal, which must be one of two.
func normalRows(train Data, normal string) (Data, error) {
	class := slices.Index(train.Classes, normal)
	if class < 0 || len(train.Classes) != 2 {
		return train, fmt.Errorf("normal = %q must name one of two classes, but the classes are %q; set detect in "+
			"[data] to get two classes", normal, train.Classes)
	}
	train = train.Subset(rowsOf(train.Y, class))
	if len(train.X) < 2 {
		return train, fmt.Errorf("a baseline needs two or more training rows of the class %q", normal)
	}
	return train, nil
}

// heldOutLimit returns a quantile of the rows' distances from baselines of the other rows. A baseline's own
// rows lie nearer than new ones do, so they would set it too low. It holds out up to so many groups of
// units, or of time where there is one unit.
func heldOutLimit(normal Data, quantile float64, folds int, seed uint64, fit func(Data) (func(row []float64) float64, error)) (float64, error) {
	groups := normal.Units
	if len(groups) == 0 || slices.Min(groups) == slices.Max(groups) {
		folds = min(folds, 5)
		groups = lists.Map(lists.Count(len(normal.X)), func(i int) int { return i * folds / len(normal.X) })
	}
	dealt := lists.Deal(normal.Y, groups, folds, param.Rand(seed, "limit"))
	var distances []float64
	for fold := range slices.Max(dealt) + 1 {
		distance, err := fit(normal.Subset(lists.Filter(lists.Count(len(dealt)), func(i int) bool { return dealt[i] != fold })))
		if err != nil {
			return 0, err
		}
		distances = append(distances, lists.Map(lists.Pick(normal.X, rowsOf(dealt, fold)), distance)...)
	}
	slices.Sort(distances)
	return stat.Quantile(quantile, stat.Empirical, distances, nil), nil
}

// A baseline is a fitted Detector.
type baseline struct {
	Normal int         `json:"normal"`
	Scaler Scaler      `json:"scaler"`
	X      [][]float64 `json:"x"` // standardised
	Limit  float64     `json:"limit"`
}

// newBaseline keeps an even sample of many rows, so that time grows with the rows and not with their square.
func newBaseline(normal Data) baseline {
	const most = 5000
	scaler, kept := FitScaler(normal.X), min(len(normal.X), most)
	rows := lists.Map(lists.Count(kept), func(i int) []float64 { return normal.X[i*len(normal.X)/kept] })
	return baseline{Normal: normal.Y[0], Scaler: scaler, X: scaler.Apply(rows)}
}

// distance returns a function that gives a row's distance from the nearest stored row.
func (b baseline) distance() func(row []float64) float64 {
	finder := kmeans.NewFinder(b.X)
	return func(row []float64) float64 {
		_, squared := finder.Nearest(b.Scaler.Append(nil, row))
		return math.Sqrt(squared)
	}
}

// Predict scores the other class by how far a row lies beyond the limit, as a share of the limit
// (up to a million), so that the scores of different folds can be ranked together.
func (b baseline) Predict(x [][]float64) (Prediction, error) {
	if err := CheckRows(x, len(b.Scaler.Mean)); err != nil {
		return Prediction{}, err
	}
	p, distance := Prediction{Class: make([]int, len(x)), Scores: lists.Matrix(len(x), 2)}, b.distance()
	for i, row := range x {
		beyond := min((distance(row)-b.Limit)/max(b.Limit, 1e-12), 1e6)
		p.Scores[i][b.Normal], p.Scores[i][1-b.Normal] = -beyond, beyond
		p.Class[i] = b.Normal
		if beyond > 0 {
			p.Class[i] = 1 - b.Normal
		}
	}
	return p, nil
}

// Load restores a stored classifier.
func (Detector) Load(stored []byte, features, classes int) (Classifier, error) {
	var b baseline
	if err := json.Unmarshal(stored, &b); err != nil {
		return nil, err
	}
	if classes != 2 || b.Normal < 0 || b.Normal > 1 || len(b.X) == 0 {
		return nil, errors.New("the stored detector is damaged")
	}
	return b, errors.Join(b.Scaler.Check(features), CheckRows(b.X, features))
}
