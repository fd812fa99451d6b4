package model

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/kmeans"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A Map is a trained [SOM]: a codebook whose vectors lie row by row on a
// hexagonal grid, with the odd rows shifted right by half a unit.
type Map struct {
	Codebook
	Columns int `json:"columns"`
	// Limit is set for a map that is trained on the normal class only: a row farther than this from every map unit
	// is abnormal.
	Limit *float64 `json:"limit,omitempty"`
}

// A Match places a row on a map.
type Match struct {
	Best, Second int     // the two nearest units
	Distance     float64 // to the best, in standard deviations of the training rows
}

// Match finds the best-matching units of a row of unscaled features.
func (m *Map) Match(row []float64) Match {
	row = m.Scaler.Append(make([]float64, 0, len(row)), row)
	best, squared := kmeans.Nearest(m.Vectors, row)
	second, before := kmeans.Nearest(m.Vectors[:best], row)
	if later, after := kmeans.Nearest(m.Vectors[best+1:], row); after < before {
		second = best + 1 + later
	}
	return Match{best, second, math.Sqrt(squared)}
}

// Predict gives each row the label of its best unit or, beyond the limit, the other class. It measures the
// quantisation_error, the mean distance to the best unit, and the topographic_error, the fraction of rows whose two
// best units are not neighbours.
func (m *Map) Predict(x [][]float64) (Prediction, error) {
	p, err := m.Codebook.Predict(x)
	if err != nil || len(x) == 0 {
		return p, err
	}
	var distance, apart float64
	for i, row := range x {
		match := m.Match(row)
		distance += match.Distance
		if m.gap(match.Best, match.Second) != 1 {
			apart++
		}
		if m.Limit == nil {
			continue
		}
		normal, beyond := m.Labels[0], match.Distance-*m.Limit
		p.Scores[i][normal], p.Scores[i][1-normal] = -beyond, beyond
		if beyond > 0 {
			p.Class[i] = 1 - normal
		}
	}
	p.Measures = map[string]float64{
		"quantisation_error": distance / float64(len(x)),
		"topographic_error":  apart / float64(len(x)),
	}
	return p, nil
}

// UMatrix returns each unit's mean distance to its neighbours, row by row. Ridges of high values are the borders
// between clusters.
func (m *Map) UMatrix() []float64 {
	heights := make([]float64, len(m.Vectors))
	for a, vector := range m.Vectors {
		var touching float64
		for b, other := range m.Vectors {
			if m.gap(a, b) == 1 {
				heights[a] += math.Sqrt(squaredDistance(vector, other))
				touching++
			}
		}
		heights[a] /= touching
	}
	return heights
}

// gap returns the squared distance between two units on the grid, exactly. Units
// that touch are 1 apart.
func (m *Map) gap(a, b int) int {
	rowA, rowB := a/m.Columns, b/m.Columns
	halves := 2*(a%m.Columns-b%m.Columns) + rowA%2 - rowB%2
	return (halves*halves + 3*(rowA-rowB)*(rowA-rowB)) / 4
}

// smooth is one epoch of the batch algorithm: each unit becomes the mean of the
// standardised rows x, weighted by how near their best units lie to it on the grid.
func (m *Map) smooth(x [][]float64, radius float64) {
	sums, hits := lists.Matrix(len(m.Vectors), len(x[0])), make([]float64, len(m.Vectors))
	finder := kmeans.NewFinder(m.Vectors)
	for _, row := range x {
		unit, _ := finder.Nearest(row)
		floats.Add(sums[unit], row)
		hits[unit]++
	}
	rows := len(m.Vectors) / m.Columns
	sum, byGap := make([]float64, len(x[0])), make([]float64, m.Columns*m.Columns+rows*rows)
	for gap := range byGap {
		byGap[gap] = exact.Exp(-float64(gap) / (2 * radius * radius))
	}
	for unit, vector := range m.Vectors {
		clear(sum)
		var total float64
		for other, n := range hits {
			if n > 0 {
				weight := byGap[m.gap(unit, other)]
				floats.AddScaled(sum, weight, sums[other])
				total += float64(weight * n)
			}
		}
		if total > 1e-300 { // else no row is near enough to move it
			floats.ScaleTo(vector, 1/total, sum)
		}
	}
}
