package model

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/faultlab-go/faultlab/lib/internal/kmeans"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// SOM is Kohonen's self-organising map on standardised features. A hexagonal
// grid of units starts in the plane of the first two principal components and is
// trained by the batch algorithm, which sees no label. Each unit then takes the
// commonest class of the training rows that it matches best or, with none, the
// class of the nearest training row.
type SOM struct {
	// Rows and Columns size the grid. With both 0 it is nearly square, and has
	// about 5√n units for n training rows.
	Rows    int `json:"rows"`
	Columns int `json:"columns"`
	Epochs  int `json:"epochs"`
	// Radius is the Gaussian neighbourhood's standard deviation in the last epoch,
	// in unit spacings. It shrinks linearly from a quarter of the longer side.
	Radius float64 `json:"radius"`
	// Normal names one of two classes. The map is then trained on that class
	// alone, and a row that departs from it gets the other class.
	Normal string `json:"normal"`
	// Quantile sets the distance from the map beyond which a row departs: this
	// quantile of the distances of normal rows from maps that never saw their unit.
	Quantile float64 `json:"quantile"`
}

// Defaults returns the settings that zero fields stand for.
func (SOM) Defaults() any { return SOM{Epochs: 20, Radius: 1, Quantile: 0.95} }

// Validate checks the settings.
func (s SOM) Validate() error {
	s = param.Filled(s)
	sized := min(s.Rows, s.Columns) >= 2 && max(s.Rows, s.Columns) <= 64
	if !sized && (s.Rows != 0 || s.Columns != 0) {
		return errors.New("rows and columns must both be 2 to 64, or both 0 to suit the data")
	}
	if !(s.Quantile > 0 && s.Quantile <= 1) {
		return fmt.Errorf("quantile is %v; it must be above 0 and at most 1", s.Quantile)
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
	normal := slices.Index(train.Classes, s.Normal)
	if normal < 0 || len(train.Classes) != 2 {
		return nil, fmt.Errorf("normal = %q must name one of two classes, but the classes are %q", s.Normal, train.Classes)
	}
	train = train.Subset(rowsOf(train.Y, normal))
	if len(train.X) < 2 {
		return nil, fmt.Errorf("a baseline needs two or more training rows of the class %q", s.Normal)
	}
	limit, err := s.limit(ctx, train, seed)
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

// limit returns the quantile of the rows' distances from maps of the other rows.
// A map's own rows lie nearer than new ones do, so they would set it too low.
// It holds out up to five groups of units, or of time where there is one unit.
func (s SOM) limit(ctx context.Context, normal Data, seed uint64) (float64, error) {
	const folds = 5
	groups := normal.Units
	if len(groups) == 0 || slices.Min(groups) == slices.Max(groups) {
		groups = make([]int, len(normal.X))
		for i := range groups {
			groups[i] = i * folds / len(groups)
		}
	}
	dealt := lists.Deal(normal.Y, groups, folds, param.Rand(seed, "limit"))
	var distances []float64
	for fold := range slices.Max(dealt) + 1 {
		others := lists.Filter(lists.Count(len(dealt)), func(i int) bool { return dealt[i] != fold })
		m, err := s.organise(ctx, normal.Subset(others), seed)
		if err != nil {
			return 0, err
		}
		for _, i := range rowsOf(dealt, fold) {
			distances = append(distances, m.Match(normal.X[i]).Distance)
		}
	}
	slices.Sort(distances)
	return stat.Quantile(s.Quantile, stat.Empirical, distances, nil), nil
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
				floats.AddScaled(next, floats.Dot(row, axis)/float64(len(x)), row)
			}
			if first := axes[0]; a == 1 && floats.Dot(first, first) > 0 {
				floats.AddScaled(next, -floats.Dot(next, first)/floats.Dot(first, first), first)
			}
			variance = math.Sqrt(floats.Dot(next, next))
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
