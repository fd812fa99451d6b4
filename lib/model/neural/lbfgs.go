package neural

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// LBFGS is a network like MATLAB's fitcnet: one dense
// ReLU layer and a softmax layer, fitted to all rows at once by L-BFGS.
type LBFGS struct {
	Nodes      int `json:"nodes"`      // in the hidden layer
	Iterations int `json:"iterations"` // at most
	// Validation is the share of each class's training rows that is set aside to
	// stop early, or 0. Training ends once their loss has not fallen for Patience
	// iterations, and keeps the weights with the lowest.
	Validation  *float64 `json:"validation"`
	Patience    int      `json:"patience"`
	Standardise *bool    `json:"standardise"`
}

// Defaults returns the settings that zero fields stand for.
func (LBFGS) Defaults() any {
	return LBFGS{Nodes: 10, Iterations: 1000, Validation: new(0.15), Patience: 6, Standardise: new(true)}
}

// Validate bounds the settings.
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

// minimise steps gonum's method itself, as optimize.Minimize would pass every
// evaluation between goroutines.
func (l LBFGS) minimise(ctx context.Context, s *session, f *fitted, train model.Data, seed uint64) error {
	fit, held := l.cut(train, seed)
	loss := f.objective(s, fit, true)
	at := &optimize.Location{X: make([]float64, len(f.Weights)), Gradient: make([]float64, len(f.Weights))}
	convert(at.X, f.Weights)
	at.F = loss(at.X, at.Gradient)
	if !(at.F < math.Inf(1)) {
		return errors.New("the features overflow the network; standardise them")
	}

	// With no rows set aside, the best weights are the latest.
	judge := func() float64 { return at.F }
	if len(held.X) > 0 {
		validation := f.objective(s, held, false)
		judge = func() float64 { return validation(at.X, nil) }
	}
	best, stale := math.Inf(1), 0

	method := optimize.LinesearchMethod{NextDirectioner: &optimize.LBFGS{Store: 10}, Linesearcher: &weakWolfe{}}
	// An error from the method means that it finds no lower point, which is the end.
	for op, err := method.Init(at); err == nil && ctx.Err() == nil; op, err = method.Iterate(at) {
		if op != optimize.MajorIteration {
			at.F = loss(at.X, at.Gradient)
			continue
		}
		f.Steps++
		stale++
		if score := judge(); score < best {
			best, stale = score, 0
			convert(f.Weights, at.X)
		}
		if f.Steps == l.Iterations || stale == l.Patience || at.F < tolerance || !slices.ContainsFunc(at.Gradient, steep) {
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
	truth, labels := prog.input(f.classes, len(data.X))
	oneHot(labels, data.Y)
	losses, slopes := make([]float32, len(data.X)), []float32(nil)
	loss, root := crossEntropy(f.logits(p, batch), truth)
	if withGradient {
		slopes = make([]float32, len(values))
		prog.compile(loss, p.gradient(root))
	} else {
		prog.compile(loss)
	}
	return func(weights, gradient []float64) float64 {
		convert(values, weights)
		prog.run(losses, slopes)
		convert(gradient, slopes)
		total := 0.0
		for _, v := range losses {
			total += float64(v)
		}
		return total / float64(len(losses))
	}
}
