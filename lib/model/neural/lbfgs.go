package neural

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/exact"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// LBFGS is a network like MATLAB's fitcnet: one dense
// ReLU layer and a softmax layer, fitted to all rows at once by L-BFGS.
type LBFGS struct {
	Nodes      int `json:"nodes"`      // in the hidden layer
	Iterations int `json:"iterations"` // at most
	// Validation is the fraction of each class's training rows that is set aside to
	// stop early, or 0. Training ends once their loss has not fallen for Patience
	// iterations, and keeps the weights with the lowest.
	Validation  *float64 `json:"validation"`
	Patience    int      `json:"patience"`
	Standardise *bool    `json:"standardise"`
}

// Defaults returns the values that are used for fields that are left zero.
func (LBFGS) Defaults() any {
	return LBFGS{Nodes: 10, Iterations: 1000, Validation: new(0.15), Patience: 6, Standardise: new(true)}
}

// Validate checks the ranges of the settings.
func (l LBFGS) Validate() error {
	l = param.Filled(l)
	return errors.Join(
		param.Within("nodes", l.Nodes, 1, maxNodes),
		param.Within("iterations", l.Iterations, 1, 100_000),
		param.Within("validation", *l.Validation, 0, 0.5),
		param.Within("patience", l.Patience, 1, 100_000),
	)
}

// Fit trains the network.
func (l LBFGS) Fit(ctx context.Context, train model.Data, seed uint64) (model.Classifier, error) {
	l = param.Filled(l)
	if err := errors.Join(l.Validate(), train.Check()); err != nil {
		return nil, err
	}
	f := &fitted{forward: l.forward, classes: len(train.Classes)}
	if n := len(train.X[0]); *l.Standardise {
		f.Scaler = model.FitScaler(train.X)
	} else {
		f.Scaler = model.Scaler{Mean: make([]float64, n), Scale: slices.Repeat([]float64{1}, n)}
	}
	return f.train(seed, func(s *session) error { return l.minimise(ctx, s, f, train, seed) })
}

// Load restores a stored classifier.
func (l LBFGS) Load(stored []byte, features, classes int) (model.Classifier, error) {
	l = param.Filled(l)
	return load(l.forward, stored, features, classes)
}

func (l LBFGS) forward(p *Pass, x *Node) *Node {
	return p.Dense(ReLU(p.Dense(x, l.Nodes)), p.Classes)
}

func (l LBFGS) minimise(ctx context.Context, s *session, f *fitted, train model.Data, seed uint64) error {
	fit, held := l.cut(train, seed)
	var validation func(weights, gradient []float64) float64
	if len(held.X) > 0 {
		validation = f.objective(s, held, false)
	}
	start := make([]float64, len(f.Weights))
	convert(start, f.Weights)
	method := exact.LBFGS{Loss: f.objective(s, fit, true), Search: &weakWolfe{}, Memory: 10}

	best, stale := math.Inf(1), 0
	f.Steps = -1 // the starting point comes first
	for at := range method.Steps(start) {
		f.Steps++
		if !(at.F < math.Inf(1)) {
			return errors.New("the features are too large for the network; set standardise = true")
		}
		if f.Steps == 0 {
			continue
		}
		score := at.F // with no rows set aside, the best weights are the latest
		if validation != nil {
			score = validation(at.X, nil)
		}
		stale++
		if score < best {
			best, stale = score, 0
			convert(f.Weights, at.X)
		}
		converged := at.F < tolerance || !slices.ContainsFunc(at.Gradient, steep)
		if converged || f.Steps == l.Iterations || stale == l.Patience || ctx.Err() != nil {
			break
		}
	}
	return ctx.Err()
}

// tolerance is fitcnet's, for the loss and for the gradient.
const tolerance = 1e-6

func steep(slope float64) bool { return math.Abs(slope) >= tolerance }

// cut sets aside the validation rows, leaving each class a row to be fitted.
func (l LBFGS) cut(train model.Data, seed uint64) (fit, held model.Data) {
	quota := make([]int, len(train.Classes))
	for _, class := range train.Y {
		quota[class]++
	}
	for class, n := range quota {
		quota[class] = min(int(math.Round(*l.Validation*float64(n))), n-1)
	}
	var fitRows, heldRows []int
	for _, row := range param.Rand(seed, "validation").Perm(len(train.Y)) {
		quota[train.Y[row]]--
		if quota[train.Y[row]] >= 0 {
			heldRows = append(heldRows, row)
		} else {
			fitRows = append(fitRows, row)
		}
	}
	return train.Subset(fitRows), train.Subset(heldRows)
}

// objective returns the mean cross-entropy on data as a function of the
// weights. If withGradient is set, that function also writes the gradient.
func (f *fitted) objective(s *session, data model.Data, withGradient bool) func(weights, gradient []float64) float64 {
	prog := s.program()
	p, values := f.pass(prog)
	batch, x := f.batch(prog, len(data.X))
	f.standardise(x, data.X)
	truth, labels := prog.Input(f.classes, len(data.X))
	oneHot(labels, data.Y)
	loss, root := crossEntropy(f.logits(p, batch), truth)
	wanted := []*Node{loss}
	if withGradient {
		wanted = append(wanted, p.gradient(root))
	}
	run, outputs := prog.Compile(wanted...)
	return func(weights, gradient []float64) float64 {
		convert(values, weights)
		run()
		if withGradient {
			convert(gradient, outputs[1])
		}
		losses := outputs[0]
		total := 0.0
		for _, v := range losses {
			total += float64(v)
		}
		return total / float64(len(losses))
	}
}
