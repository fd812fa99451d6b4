package model

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
	"github.com/faultlab-go/faultlab/lib/param"
)

// SVM is a support vector machine on standardised features, with the kernel
// exp(−Gamma |x−y|²). One machine is trained for each pair of classes, and they
// vote. A class's score is its votes, plus less than a third for its margins,
// as in scikit-learn's decision_function.
type SVM struct {
	C     float64 `json:"c"`
	Gamma float64 `json:"gamma"` // 0 means 1 / the number of features that vary
}

// Defaults returns the values that are used for fields that are left zero.
func (SVM) Defaults() any { return SVM{C: 1} }

// Validate checks the ranges of C and Gamma.
func (s SVM) Validate() error {
	s = param.Filled(s)
	if s.Gamma != 0 && !(s.Gamma >= 1e-12 && s.Gamma <= 1e12) {
		return fmt.Errorf("gamma is %v; it must be from 1e-12 to 1e12, or 0 for 1/features", s.Gamma)
	}
	return param.Within("c", s.C, 1e-12, 1e12)
}

// Fit trains the machines.
func (s SVM) Fit(ctx context.Context, train Data, _ uint64) (Classifier, error) {
	if err := errors.Join(s.Validate(), train.Check()); err != nil {
		return nil, err
	}
	return fitMachines(ctx, []SVM{param.Filled(s)}, train, kernelCacheCells)
}

// PredictGrid shares distances between all points, and kernel values between
// those of one Gamma.
func (SVM) PredictGrid(ctx context.Context, grid []Learner, train Data, _ uint64, test [][]float64) ([]Prediction, error) {
	points, err := gridPoints[SVM](grid, train, test)
	if err != nil {
		return nil, err
	}
	m, err := fitMachines(ctx, points, train, kernelCacheCells)
	if err != nil {
		return nil, err
	}
	return m.vote(ctx, test)
}

// Load restores a stored classifier.
func (SVM) Load(stored []byte, features, classes int) (Classifier, error) {
	m := new(machines)
	if err := json.Unmarshal(stored, m); err != nil {
		return nil, err
	}
	sound := len(m.Seen) == classes && len(m.Points) == 1 && m.Points[0].Gamma > 0
	for _, point := range m.Points {
		for _, p := range point.Pairs {
			sound = sound && len(p.Rows) == len(p.Weights) &&
				checkLabels(p.Classes[:], classes) == nil && checkLabels(p.Rows, len(m.Support)) == nil
		}
	}
	if !sound {
		return nil, errors.New("the stored SVM is damaged")
	}
	if err := errors.Join(m.Scaler.Check(features), CheckRows(m.Support, features)); err != nil {
		return nil, err
	}
	return m, nil
}

// machines are the fitted SVMs of the points of a grid, with their support vectors in common.
type machines struct {
	Scaler  Scaler      `json:"scaler"`
	Seen    []bool      `json:"seen"`    // whether each class had training rows
	Support [][]float64 `json:"support"` // standardised
	Points  []machine   `json:"points"`
}

type machine struct {
	Gamma float64       `json:"gamma"`
	Pairs []pairMachine `json:"pairs"`
}

// A pairMachine votes for its first class where Bias + Σ Weights[i] K(Rows[i], x) is not negative.
type pairMachine struct {
	Classes [2]int    `json:"classes"`
	Rows    []int     `json:"rows"`
	Weights []float64 `json:"weights"`
	Bias    float64   `json:"bias"`
}

func fitMachines(ctx context.Context, grid []SVM, train Data, cacheCells int) (*machines, error) {
	m := &machines{Scaler: FitScaler(train.X), Points: make([]machine, len(grid))}
	m.Seen = make([]bool, len(train.Classes))
	for _, class := range train.Y {
		m.Seen[class] = true
	}
	x, order := m.Scaler.Apply(train.X), lists.Count(len(grid))
	for g, point := range grid {
		m.Points[g].Gamma = point.Gamma
		if point.Gamma == 0 {
			m.Points[g].Gamma = 1 / float64(max(1, varyingColumns(x)))
		}
	}
	slices.SortFunc(order, func(g, h int) int {
		return cmp.Or(cmp.Compare(m.Points[g].Gamma, m.Points[h].Gamma), cmp.Compare(grid[g].C, grid[h].C))
	})

	kernel := newKernel(x, train.Y, len(train.Classes), cacheCells)
	defer kernel.release()
	if slices.ContainsFunc(m.Points, func(p machine) bool { return p.Gamma != m.Points[0].Gamma }) {
		kernel.tabulate(cacheCells)
	}
	var solver smo
	for len(order) > 0 {
		gamma := m.Points[order[0]].Gamma
		n := 1
		for n < len(order) && m.Points[order[n]].Gamma == gamma {
			n++
		}
		kernel.setGamma(gamma)
		for _, classes := range m.pairs() {
			var pair pairMachine
			bounded := true
			for _, g := range order[:n] {
				// Where no weight ever met its bound, a larger C would take the very same steps.
				if bounded {
					if err := solver.solve(ctx, kernel, classes, grid[g].C); err != nil {
						return nil, err
					}
					pair, bounded = solver.machine(), solver.bounded
				}
				pair.Rows = slices.Clone(pair.Rows)
				m.Points[g].Pairs = append(m.Points[g].Pairs, pair)
			}
		}
		order = order[n:]
	}
	m.keepSupport(x)
	return m, nil
}

func varyingColumns(x [][]float64) (n int) {
	for j, first := range x[0] {
		if slices.ContainsFunc(x, func(row []float64) bool { return row[j] != first }) {
			n++
		}
	}
	return n
}

// pairs lists the pairs of classes that have training rows.
func (m *machines) pairs() (pairs [][2]int) {
	for a := range m.Seen {
		for b := a + 1; b < len(m.Seen); b++ {
			if m.Seen[a] && m.Seen[b] {
				pairs = append(pairs, [2]int{a, b})
			}
		}
	}
	return pairs
}

// keepSupport copies the rows of x that some machine uses to Support, and renumbers them.
func (m *machines) keepSupport(x [][]float64) {
	number := make([]int, len(x)) // counted from 1
	for _, point := range m.Points {
		for _, pair := range point.Pairs {
			for i, row := range pair.Rows {
				if number[row] == 0 {
					m.Support = append(m.Support, slices.Clone(x[row]))
					number[row] = len(m.Support)
				}
				pair.Rows[i] = number[row] - 1
			}
		}
	}
}

func (m *machines) Predict(x [][]float64) (Prediction, error) {
	if err := CheckRows(x, len(m.Scaler.Mean)); err != nil {
		return Prediction{}, err
	}
	return only(m.vote(context.Background(), x))
}

// vote returns the prediction of each point. It works on a panel of rows at a time.
func (m *machines) vote(ctx context.Context, x [][]float64) ([]Prediction, error) {
	predictions, order := make([]Prediction, len(m.Points)), lists.Count(len(m.Points))
	for g := range predictions {
		predictions[g] = Prediction{Class: make([]int, len(x)), Scores: lists.Matrix(len(x), len(m.Seen))}
	}
	slices.SortFunc(order, func(g, h int) int { return cmp.Compare(m.Points[g].Gamma, m.Points[h].Gamma) })
	panel, blocks := make(vec.Panel, len(m.Scaler.Mean)), make([]vec.Block, len(m.Support))
	squares, kernel := make([]float32, len(blocks)*vec.Width), make([]float32, len(blocks)*vec.Width)
	margins := make([]vec.Block, len(m.Seen))
	for from := 0; from < len(x); from += vec.Width {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		to := min(from+vec.Width, len(x))
		panel.Fill(m.Scaler.Apply(x[from:to]))
		panel.Distances(blocks, m.Support...)
		vec.Narrow(squares, blocks)
		gamma := 0.0
		for _, g := range order {
			if m.Points[g].Gamma != gamma {
				gamma = m.Points[g].Gamma
				vec.Gaussian(kernel, squares, gamma)
			}
			m.tally(m.Points[g].Pairs, kernel, margins, predictions[g].Class[from:to], predictions[g].Scores[from:to])
		}
	}
	return predictions, nil
}

// tally fills in the classes and scores of a panel of rows, given their kernel
// values with each support vector. Margins is a workspace.
func (m *machines) tally(pairs []pairMachine, kernel []float32, margins []vec.Block, class []int, scores [][]float64) {
	clear(margins)
	for _, pair := range pairs {
		sums, a, b := vec.Combine(kernel, pair.Rows, pair.Weights), pair.Classes[0], pair.Classes[1]
		for i, votes := range scores {
			margin := sums[i] + pair.Bias
			margins[a][i] += margin
			margins[b][i] -= margin
			if margin >= 0 {
				votes[a]++
			} else {
				votes[b]++
			}
		}
	}
	for i, votes := range scores {
		for c, seen := range m.Seen {
			if !seen {
				votes[c] = -1
			}
		}
		class[i] = lists.Argmax(votes)
		for c := range votes {
			votes[c] += margins[c][i] / (3 * (math.Abs(margins[c][i]) + 1))
		}
	}
}
