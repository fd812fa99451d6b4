package model

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/kmeans"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// RBF is a radial basis function network on standardised features: Gaussian
// units at the k-means centres of the training rows, and a linear output for
// each class, fitted by ridge regression to 1 for its rows and 0 for the rest.
type RBF struct {
	Centres int `json:"centres"` // reduced if there are fewer distinct training rows
	// Width is each unit's standard deviation, as a multiple of the root mean
	// square distance to the two nearest other centres.
	Width float64 `json:"width"`
	Ridge float64 `json:"ridge"` // the penalty on squared weights, relative to the mean squared error
}

// Defaults returns the values that are used for fields that are left zero.
func (RBF) Defaults() any { return RBF{Centres: 30, Width: 1, Ridge: 1e-6} }

// Validate checks the settings.
func (r RBF) Validate() error {
	r = param.Filled(r)
	return errors.Join(
		param.Within("centres", r.Centres, 1, 2000),
		param.Within("width", r.Width, 0.01, 100),
		param.Within("ridge", r.Ridge, 1e-10, 1e3),
	)
}

type rbfNetwork struct {
	Scaler    Scaler      `json:"scaler"`
	Centres   [][]float64 `json:"centres"`
	Variances []float64   `json:"variances"`
	Weights   [][]float64 `json:"weights"` // a row a class: a weight a centre, then the bias
}

// Fit places the centres and solves for the output weights.
func (r RBF) Fit(ctx context.Context, train Data, seed uint64) (Classifier, error) {
	r = param.Filled(r)
	if err := errors.Join(r.Validate(), train.Check()); err != nil {
		return nil, err
	}
	net := &rbfNetwork{Scaler: FitScaler(train.X)}
	x := net.Scaler.Apply(train.X)
	var err error
	net.Centres, err = kmeans.Centres(ctx, x, r.Centres, param.Rand(seed, "centres"))
	if err != nil {
		return nil, err
	}
	for _, centre := range net.Centres {
		net.Variances = append(net.Variances, r.Width*r.Width*spacing(net.Centres, centre))
	}

	size := len(net.Centres) + 1
	gram, hidden := lists.Matrix(size, size), make([]float64, size)
	net.Weights = lists.Matrix(len(train.Classes), size)
	for i, row := range x {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		net.activate(hidden, row)
		for j, v := range hidden {
			floats.AddScaled(gram[j][:j+1], v, hidden[:j+1])
		}
		floats.Add(net.Weights[train.Y[i]], hidden)
	}
	for j := range net.Centres {
		gram[j][j] += r.Ridge * float64(len(x))
	}
	if !exact.Solve(gram, net.Weights) {
		return nil, errors.New("the RBF units are too similar to solve for their weights: increase ridge or " +
			"decrease width")
	}
	return net, nil
}

// spacing returns the mean squared distance from one of the centres to the two
// nearest others, or 1 where no other differs from it.
func spacing(centres [][]float64, from []float64) float64 {
	nearest, second := math.Inf(1), math.Inf(1)
	for _, other := range centres {
		gap := squaredDistance(from, other)
		if gap > 0 && gap < second {
			nearest, second = min(nearest, gap), max(nearest, gap)
		}
	}
	switch {
	case math.IsInf(nearest, 1):
		return 1
	case math.IsInf(second, 1):
		return nearest
	}
	return (nearest + second) / 2
}

// activate sets hidden to each unit's response to a standardised row, and then 1.
func (n *rbfNetwork) activate(hidden, row []float64) {
	for j, centre := range n.Centres {
		hidden[j] = exact.Exp(-squaredDistance(row, centre) / (2 * n.Variances[j]))
	}
	hidden[len(n.Centres)] = 1
}

func (n *rbfNetwork) Predict(x [][]float64) (Prediction, error) {
	if err := CheckRows(x, len(n.Scaler.Mean)); err != nil {
		return Prediction{}, err
	}
	scores, hidden := lists.Matrix(len(x), len(n.Weights)), make([]float64, len(n.Centres)+1)
	for i, row := range n.Scaler.Apply(x) {
		n.activate(hidden, row)
		for class, weights := range n.Weights {
			scores[i][class] = exact.Dot(weights, hidden)
		}
	}
	return FromScores(scores), nil
}

// Load restores a stored network.
func (RBF) Load(stored []byte, features, classes int) (Classifier, error) {
	n := new(rbfNetwork)
	if err := json.Unmarshal(stored, n); err != nil {
		return nil, err
	}
	if len(n.Centres) == 0 || len(n.Variances) != len(n.Centres) || slices.Min(n.Variances) <= 0 ||
		len(n.Weights) != classes {
		return nil, fmt.Errorf("the stored network is damaged, or is not for %d classes", classes)
	}
	return n, errors.Join(n.Scaler.Check(features), CheckRows(n.Centres, features),
		CheckRows(n.Weights, len(n.Centres)+1))
}
