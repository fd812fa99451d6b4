package model

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Envelope is a multinomial logistic model of the envelope features that starts
// from physics: a fault is likely where its own comb is high. All faults share
// one scorer of their own evidence, each class may depart from it, and a penalty
// holds both to the start. So a few bearings adjust it, and cannot lead it astray.
//
// A class is taken to hold the faults that its name has, as in "inner" or
// "Ball+Outer". Any other class is learnt from the data alone.
type Envelope struct {
	// Ridge is the weight of the penalty. All the windows of one unit and class
	// together weigh 1, since they are one bearing's worth of evidence.
	Ridge float64 `json:"ridge"`
}

// Defaults returns the settings of the fields that are left zero.
func (Envelope) Defaults() any { return Envelope{Ridge: 1} }

// Validate bounds the settings.
func (e Envelope) Validate() error {
	e = param.Filled(e)
	return param.Within("ridge", e.Ridge, 1e-4, 1e6)
}

// scorer is where the shared scorer starts: the log odds of a fault for each
// dB of its evidence. They are even where the evidence is bearing.Weak.
var scorer = []struct {
	feature string
	weight  float64
}{{"score", 0.5}, {"undiscounted", 0}, {"sidebands", 0}, {"strength", 0.2}}

// scorerScale is the change in a weight of the scorer that the penalty counts as 1.
const scorerScale = 0.25

// linear gives each class a weight for each standardised feature, and last a constant.
type linear struct {
	Scaler  Scaler      `json:"scaler"`
	Weights [][]float64 `json:"weights"`
}

// Fit minimises the cross-entropy and the penalty, which is a convex problem.
func (e Envelope) Fit(ctx context.Context, train Data, _ uint64) (Classifier, error) {
	e = param.Filled(e)
	err := errors.Join(e.Validate(), train.Check())
	if err != nil {
		return nil, err
	}
	isScore := func(name string) bool { return strings.HasSuffix(name, ".inner.score") }
	if len(train.Columns) != len(train.X[0]) || !slices.ContainsFunc(train.Columns, isScore) {
		return nil, errors.New(`the model envelope needs features = ["envelope"]`)
	}
	m := linear{Scaler: FitScaler(train.X)}
	x, share := m.Scaler.Apply(train.X), unitShares(train)
	width := len(train.Columns) + 1
	size := len(train.Classes) * width
	shared := m.sharedTerms(train)

	// The parameters are the departures of each class, then those of the scorer.
	weigh := func(p []float64) {
		flat := slices.Clone(p[:size])
		for s, term := range shared {
			floats.AddScaled(flat, scorer[s].weight+scorerScale*p[size+s], term)
		}
		m.Weights = slices.Collect(slices.Chunk(flat, width))
	}
	odds := make([]float64, len(train.Classes))
	loss := func(p, grad []float64) float64 {
		weigh(p)
		clear(grad)
		total := e.Ridge / 2 * exact.Dot(p, p)
		for i, row := range x {
			m.logProbabilities(odds, row)
			total -= share[i] * odds[train.Y[i]]
			for c := range odds {
				residual := share[i] * exact.Exp(odds[c])
				if c == train.Y[i] {
					residual -= share[i]
				}
				floats.AddScaled(grad[c*width:][:width-1], residual, row)
				grad[c*width+width-1] += residual
			}
		}
		for s, term := range shared {
			grad[size+s] = scorerScale * exact.Dot(grad[:size], term)
		}
		floats.AddScaled(grad, e.Ridge, p)
		return total
	}
	best := make([]float64, size+len(scorer))
	steps := 0
	for at := range (exact.LBFGS{Loss: loss, Search: &optimize.Bisection{}, Memory: 15}).Steps(best) {
		copy(best, at.X)
		steps++
		if max(floats.Max(at.Gradient), -floats.Min(at.Gradient)) < 1e-4 || steps > 500 || ctx.Err() != nil {
			break
		}
	}
	weigh(best)
	return m, ctx.Err()
}

// sharedTerms returns, for each feature of the scorer, the weights of all classes
// that add that feature of a class's own faults, minus bearing.Weak, to its log
// odds. Channels are averaged.
func (m linear) sharedTerms(train Data) [][]float64 {
	width := len(train.Columns) + 1
	terms := lists.Matrix(len(scorer), len(train.Classes)*width)
	for s, part := range scorer {
		for c, class := range train.Classes {
			for _, fault := range bearing.Faults {
				if !strings.Contains(strings.ToLower(class), fault) {
					continue
				}
				own := lists.Filter(lists.Count(len(train.Columns)), func(j int) bool {
					return strings.HasSuffix(train.Columns[j], "."+fault+"."+part.feature)
				})
				for _, j := range own {
					terms[s][c*width+j] = m.Scaler.Scale[j] / float64(len(own))
					terms[s][c*width+width-1] += (m.Scaler.Mean[j] - bearing.Weak) / float64(len(own))
				}
			}
		}
	}
	return terms
}

// unitShares returns each row's share of the rows of its unit and class.
func unitShares(d Data) []float64 {
	cell := func(i int) [2]int {
		if d.Units == nil {
			return [2]int{i, d.Y[i]}
		}
		return [2]int{d.Units[i], d.Y[i]}
	}
	share := make([]float64, len(d.Y))
	for _, rows := range lists.Gather(len(d.Y), cell) {
		for _, i := range rows {
			share[i] = 1 / float64(len(rows))
		}
	}
	return share
}

func (m linear) logProbabilities(dst, scaled []float64) {
	for c, w := range m.Weights {
		dst[c] = exact.Dot(w[:len(scaled)], scaled) + w[len(scaled)]
	}
	top, sum := floats.Max(dst), 0.0
	for _, v := range dst {
		sum += exact.Exp(v - top)
	}
	floats.AddConst(-(math.Log(sum) + top), dst)
}

// Predict scores each class by its probability.
func (m linear) Predict(x [][]float64) (Prediction, error) {
	if err := CheckRows(x, len(m.Scaler.Mean)); err != nil {
		return Prediction{}, err
	}
	scores := lists.Matrix(len(x), len(m.Weights))
	for i, row := range m.Scaler.Apply(x) {
		m.logProbabilities(scores[i], row)
		for c, v := range scores[i] {
			scores[i][c] = exact.Exp(v)
		}
	}
	return FromScores(scores), nil
}

// Load restores a stored classifier.
func (Envelope) Load(stored []byte, features, classes int) (Classifier, error) {
	var m linear
	if err := json.Unmarshal(stored, &m); err != nil {
		return nil, err
	}
	if classes < 1 || len(m.Weights) != classes || CheckRows(m.Weights, features+1) != nil {
		return nil, fmt.Errorf("the stored weights do not match %d features and %d classes", features, classes)
	}
	return m, m.Scaler.Check(features)
}
