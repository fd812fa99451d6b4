package model

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Forest is Breiman's random forest, as scikit-learn grows it: each tree is fitted to a bootstrap sample, to full
// depth, and each split is the best by Gini impurity among all thresholds of a few random features. The scores are
// the mean of the trees' class fractions.
type Forest struct {
	Trees int `json:"trees"`
	// MaxFeatures is the number of features tried at a split, or all where there are fewer. 0 means the square root
	// of their number, rounded down.
	MaxFeatures int `json:"max_features"`
}

// Defaults returns the values that are used for fields that are left zero.
func (Forest) Defaults() any { return Forest{Trees: 100} }

// Validate checks the ranges of the settings.
func (f Forest) Validate() error {
	f = param.Filled(f)
	if f.MaxFeatures < 0 {
		return fmt.Errorf("max_features is %d; it must be at least 1, or 0 for the square root of the "+
			"number of features", f.MaxFeatures)
	}
	return param.Within("trees", f.Trees, 1, 100_000)
}

func (f Forest) tries(features int) int {
	if f.MaxFeatures == 0 {
		return int(math.Sqrt(float64(features)))
	}
	return min(f.MaxFeatures, features)
}

// Fit grows the trees.
func (f Forest) Fit(ctx context.Context, train Data, seed uint64) (Classifier, error) {
	f = param.Filled(f)
	if err := errors.Join(f.Validate(), train.Check()); err != nil {
		return nil, err
	}
	m := &fittedForest{Features: len(train.X[0]), Classes: len(train.Classes)}
	g := newGrower(train)
	for t := range f.Trees {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		g.draw(param.Seed(seed, "tree", t))
		grown := g.grow(f.tries(m.Features))
		m.Trees = append(m.Trees, tree{slices.Clone(grown.Nodes), grown.Mixed})
	}
	return m, nil
}

// PredictGrid ranks the features once, and keeps no tree. Points that differ
// only in Trees share their first trees.
func (Forest) PredictGrid(
	ctx context.Context, grid []Learner, train Data, seed uint64, test [][]float64,
) ([]Prediction, error) {
	points, err := gridPoints[Forest](grid, train, test)
	if err != nil {
		return nil, err
	}
	most, scores := 0, make([][][]float64, len(points))
	for p, point := range points {
		most, scores[p] = max(most, point.Trees), lists.Matrix(len(test), len(train.Classes))
	}
	g, features := newGrower(train), len(train.X[0])
	for t := range most {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		g.draw(param.Seed(seed, "tree", t))
		var grown tree
		tries := 0
		for p, point := range points {
			if t >= point.Trees {
				continue
			}
			if point.tries(features) != tries {
				tries = point.tries(features)
				grown = g.grow(tries)
			}
			grown.vote(scores[p], test)
		}
	}
	for p, point := range points {
		divideAll(scores[p], point.Trees)
	}
	return lists.Map(scores, FromScores), nil
}

// Load restores a stored classifier.
func (Forest) Load(stored []byte, features, classes int) (Classifier, error) {
	m := new(fittedForest)
	if err := json.Unmarshal(stored, m); err != nil {
		return nil, err
	}
	if m.Features != features || m.Classes != classes || len(m.Trees) == 0 ||
		slices.ContainsFunc(m.Trees, func(t tree) bool { return !t.sound(features, classes) }) {
		return nil, fmt.Errorf("the stored forest is damaged, or not for %d features and %d classes", features, classes)
	}
	return m, nil
}

// fittedForest is a fitted Forest.
type fittedForest struct {
	Features int    `json:"features"`
	Classes  int    `json:"classes"`
	Trees    []tree `json:"trees"`
}

func (m *fittedForest) Predict(x [][]float64) (Prediction, error) {
	if err := CheckRows(x, m.Features); err != nil {
		return Prediction{}, err
	}
	scores := lists.Matrix(len(x), m.Classes)
	for _, t := range m.Trees {
		t.vote(scores, x)
	}
	divideAll(scores, len(m.Trees))
	return FromScores(scores), nil
}

func divideAll(rows [][]float64, n int) {
	for _, row := range rows {
		for j := range row {
			row[j] /= float64(n)
		}
	}
}

type tree struct {
	Nodes []treeNode  `json:"nodes"`           // the root first
	Mixed [][]float64 `json:"mixed,omitempty"` // the class shares of leaves whose equal rows differ in class
}

// A treeNode sends a row to node Next if its feature is at most Threshold, and
// else to node Next+1.
type treeNode struct {
	Threshold float64 `json:"t,omitempty"`
	Feature   int32   `json:"f"`
	Next      int32   `json:"n"`
}

// The values of Feature that mark a leaf.
const (
	pureLeaf  = -1 // Next is its class
	mixedLeaf = -2 // Next is its index in Mixed
)

// vote adds the class shares of each row's leaf to its scores.
func (t tree) vote(scores, x [][]float64) {
	for i, row := range x {
		node := &t.Nodes[0]
		for node.Feature >= 0 {
			next := node.Next
			if row[node.Feature] > node.Threshold {
				next++
			}
			node = &t.Nodes[next]
		}
		if node.Feature == pureLeaf {
			scores[i][node.Next]++
		} else {
			floats.Add(scores[i], t.Mixed[node.Next])
		}
	}
}

// sound reports whether every path through a stored tree ends in a leaf.
func (t tree) sound(features, classes int) bool {
	for i, node := range t.Nodes {
		low, high := i+1, len(t.Nodes)-1
		switch node.Feature {
		case pureLeaf:
			low, high = 0, classes
		case mixedLeaf:
			low, high = 0, len(t.Mixed)
		}
		if node.Feature < mixedLeaf || int(node.Feature) >= features || int(node.Next) < low || int(node.Next) >= high {
			return false
		}
	}
	return len(t.Nodes) > 0 && CheckRows(t.Mixed, classes) == nil
}
