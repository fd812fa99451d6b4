package model

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A Scaler standardises each column by the mean and population standard
// deviation of the rows that it was fitted to.
type Scaler struct {
	Mean  []float64 `json:"mean"`
	Scale []float64 `json:"scale"`
}

// FitScaler returns the Scaler of the training rows x, of which there must be
// at least one. A column that is constant to within rounding gets the scale 1.
func FitScaler(x [][]float64) Scaler {
	n := float64(len(x))
	mean, scale := columnMeans(x), make([]float64, len(x[0]))
	for _, row := range x {
		for j, v := range row {
			scale[j] += float64((v - mean[j]) * (v - mean[j]))
		}
	}
	const epsilon = 0x1p-52
	for j := range scale {
		scale[j] = math.Sqrt(scale[j] / n)
		if scale[j] <= n*epsilon*math.Abs(mean[j]) {
			scale[j] = 1
		}
	}
	return Scaler{mean, scale}
}

func columnMeans(x [][]float64) []float64 {
	mean := make([]float64, len(x[0]))
	for _, row := range x {
		floats.Add(mean, row)
	}
	for j := range mean {
		mean[j] /= float64(len(x))
	}
	return mean
}

// Append appends one standardised row to dst.
func (s Scaler) Append(dst, row []float64) []float64 {
	for j, v := range row {
		dst = append(dst, (v-s.Mean[j])/s.Scale[j])
	}
	return dst
}

// Apply returns a standardised copy of x.
func (s Scaler) Apply(x [][]float64) [][]float64 {
	scaled := lists.Matrix(len(x), len(s.Mean))
	for i, row := range x {
		s.Append(scaled[i][:0], row)
	}
	return scaled
}

// Check reports whether a stored Scaler matches the given number of features.
func (s Scaler) Check(features int) error {
	if len(s.Mean) != features || len(s.Scale) != features || slices.Contains(s.Scale, 0) {
		return fmt.Errorf("the stored scaling is not for %d features", features)
	}
	return nil
}
