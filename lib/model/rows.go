package model

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// CheckRows reports the first row of x that does not have the given number of features.
func CheckRows(x [][]float64, features int) error {
	for i, row := range x {
		if len(row) != features {
			return fmt.Errorf("row %d has %d features, expected %d", i+1, len(row), features)
		}
	}
	return nil
}

// Check reports whether a model can be fitted to d: it has rows, all of one
// width, and a known class for each.
func (d Data) Check() error {
	if len(d.X) == 0 || len(d.X[0]) == 0 {
		return errors.New("no training rows, or no features")
	}
	if len(d.Y) != len(d.X) {
		return fmt.Errorf("%d labels for %d training rows", len(d.Y), len(d.X))
	}
	if err := checkLabels(d.Y, len(d.Classes)); err != nil {
		return err
	}
	return CheckRows(d.X, len(d.X[0]))
}

// Channels returns how many channels the rows contain if they are the feature set "raw", with the columns "A.0",
// "A.1", ..., "B.0", "B.1", ... For other rows it returns 0.
func (d Data) Channels() int {
	count := len(lists.Filter(d.Columns, func(name string) bool { return strings.HasSuffix(name, ".0") }))
	if count == 0 || len(d.Columns)%count != 0 || CheckRows(d.X, len(d.Columns)) != nil {
		return 0
	}
	for i, name := range d.Columns {
		if !strings.HasSuffix(name, "."+strconv.Itoa(i%(len(d.Columns)/count))) {
			return 0
		}
	}
	return count
}

// Check rejects a prediction of the wrong shape, which a user's own model may return.
func (p Prediction) Check(rows, classes int) error {
	unsound := func(row []float64) bool { return len(row) != classes || slices.ContainsFunc(row, math.IsNaN) }
	switch {
	case len(p.Class) != rows || p.Scores != nil && len(p.Scores) != rows:
		return fmt.Errorf("the model gave %d classes and %d rows of scores for %d rows", len(p.Class), len(p.Scores), rows)
	case checkLabels(p.Class, classes) != nil:
		return fmt.Errorf("the model predicted a class outside 0 to %d", classes-1)
	case slices.ContainsFunc(p.Scores, unsound):
		return fmt.Errorf("the model must give each row %d scores, none of them NaN", classes)
	}
	return nil
}

func checkLabels(y []int, classes int) error {
	for i, class := range y {
		if class < 0 || class >= classes {
			return fmt.Errorf("row %d has class number %d, but there are %d classes", i+1, class, classes)
		}
	}
	return nil
}

// squaredDistance returns the squared Euclidean distance between two rows of one length.
func squaredDistance(a, b []float64) float64 {
	b = b[:len(a)]
	var sum float64
	for j, v := range a {
		sum += float64((v - b[j]) * (v - b[j]))
	}
	return sum
}

// FromScores returns the prediction that gives each row its highest-scoring class.
func FromScores(scores [][]float64) Prediction {
	p := Prediction{Class: make([]int, len(scores)), Scores: scores}
	for i, row := range scores {
		p.Class[i] = lists.Argmax(row)
	}
	return p
}
