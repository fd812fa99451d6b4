package model

import (
	"context"
	"encoding/json/v2"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/kmeans"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// SOM is Kohonen's self-organising map on standardised features. A hexagonal grid of units starts in the plane of
// the first two principal components and is trained by the batch algorithm, which sees no label. Each unit then
// takes the most frequent class of the training rows that it matches best or, if there are none, the class of the
// nearest training row.
type SOM struct {
	// Rows and Columns size the grid. With both 0 it is nearly square, and has
	// about 5√n units for n training rows.
	Rows    int `json:"rows"`
	Columns int `json:"columns"`
	Epochs  int `json:"epochs"`
	// Radius is the Gaussian neighbourhood's standard deviation in the last epoch,
	// in unit spacings. It shrinks linearly from a quarter of the longer side.
	Radius float64 `json:"radius"`
	// Normal names one of two classes. The map is then trained on that class alone, and a row that is too far from
	// it gets the other class.
	Normal string `json:"normal"`
	// Quantile sets the distance from the map beyond which a row is abnormal: this quantile of the distances of
	// normal rows from maps that never saw their unit.
	Quantile float64 `json:"quantile"`
}

// Defaults returns the values that are used for fields that are left zero.
func (SOM) Defaults() any { return SOM{Epochs: 20, Radius: 1, Quantile: 0.95} }

// Validate checks the settings.
func (s SOM) Validate() error {
	s = param.Filled(s)
	sized := min(s.Rows, s.Columns) >= 2 && max(s.Rows, s.Columns) <= 64
	if !sized && (s.Rows != 0 || s.Columns != 0) {
		return errors.New("rows and columns must both be from 2 to 64, or both 0 to choose them from the " +
			"size of the data")
	}
	if err := checkQuantile(s.Quantile); err != nil {
		return err
	}
	return errors.Join(param.Within("epochs", s.Epochs, 1, 10000), param.Within("radius", s.Radius, 0.01, 64))
}

// Fit returns a trained [*Map].
func (s SOM) Fit(ctx context.Context, train Data, seed uint64) (Classifier, error) {
	s = param.Filled(s)
	if err := errors.Join(s.Validate(), train.Check()); err != nil {
		return nil, err
	}
	if s.Normal == "" {
		return s.organise(ctx, train, seed)
	}
	train, err := normalRows(train, s.Normal)
	if err != nil {
		return nil, err
	}
	limit, err := heldOutLimit(train, s.Quantile, 5, seed, func(others Data) (func([]float64) float64, error) {
		m, err := s.organise(ctx, others, seed)
		return func(row []float64) float64 { return m.Match(row).Distance }, err
	})
	if err != nil {
		return nil, err
	}
	m, err := s.organise(ctx, train, seed)
	if err != nil {
		return nil, err
	}
	m.Limit = &limit
	return m, nil
}

func (s SOM) organise(ctx context.Context, train Data, seed uint64) (*Map, error) {
	rows, columns := s.Rows, s.Columns
	if rows == 0 {
		units := min(5*math.Sqrt(float64(len(train.X))), 64*64)
		rows = int(math.Sqrt(units))
		columns = int(math.Round(units / float64(rows)))
	}
	m := &Map{Columns: columns, Codebook: Codebook{
		Scaler: FitScaler(train.X), Vectors: lists.Matrix(rows*columns, len(train.X[0])), Classes: len(train.Classes),
	}}
	x := m.Scaler.Apply(train.X)
	axes := principalAxes(x, seed)
	for unit, vector := range m.Vectors {
		floats.AddScaled(vector, 2*float64(unit%columns)/float64(columns-1)-1, axes[0])
		floats.AddScaled(vector, 2*float64(unit/columns)/float64(rows-1)-1, axes[1])
	}
	widest := max(float64(max(rows, columns))/4, s.Radius)
	for left := s.Epochs - 1; left >= 0; left-- {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m.smooth(x, s.Radius+(widest-s.Radius)*float64(left)/float64(s.Epochs))
	}

	hits, finder := lists.Matrix(len(m.Vectors), m.Classes), kmeans.NewFinder(m.Vectors)
	for i, row := range x {
		unit, _ := finder.Nearest(row)
		hits[unit][train.Y[i]]++
	}
	for unit, vector := range m.Vectors {
		label := lists.Argmax(hits[unit])
		if hits[unit][label] == 0 {
			nearest, _ := kmeans.Nearest(x, vector)
			label = train.Y[nearest]
		}
		m.Labels = append(m.Labels, label)
	}
	return m, nil
}

// principalAxes returns the first two principal axes of the centred rows x, each
// as long as the rows' standard deviation along it. A map needs only a rough
// start, so a few steps of power iteration do.
func principalAxes(x [][]float64, seed uint64) [2][]float64 {
	rng := param.Rand(seed, "axes")
	var axes [2][]float64
	for a := range axes {
		axis, next := make([]float64, len(x[0])), make([]float64, len(x[0]))
		for j := range axis {
			axis[j] = rng.NormFloat64()
		}
		var variance float64
		for range 20 {
			clear(next)
			for _, row := range x {
				floats.AddScaled(next, exact.Dot(row, axis)/float64(len(x)), row)
			}
			if first := axes[0]; a == 1 && exact.Dot(first, first) > 0 {
				floats.AddScaled(next, -exact.Dot(next, first)/exact.Dot(first, first), first)
			}
			variance = math.Sqrt(exact.Dot(next, next))
			if variance < 1e-12 {
				break
			}
			floats.ScaleTo(axis, 1/variance, next)
		}
		floats.Scale(math.Sqrt(variance), axis)
		axes[a] = axis
	}
	return axes
}

// Load restores a stored [*Map].
func (SOM) Load(stored []byte, features, classes int) (Classifier, error) {
	m := new(Map)
	if err := json.Unmarshal(stored, m); err != nil {
		return nil, err
	}
	if m.Columns < 2 || len(m.Vectors)%m.Columns != 0 || m.Limit != nil && classes != 2 {
		return nil, errors.New("the stored map is damaged")
	}
	return m, m.check(features, classes)
}
