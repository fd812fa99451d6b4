package neural

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/model/neural/internal/program"
	"github.com/faultlab-go/faultlab/lib/param"
)

// fitted is a network with its weights.
type fitted struct {
	Scaler   model.Scaler `json:"scaler"`
	Channels int          `json:"channels,omitempty"` // of raw windows; 0 for other features
	Weights  []float32    `json:"weights"`
	Moments  []float32    `json:"moments,omitempty"` // of the batch normalisations
	Steps    int          `json:"steps"`             // that the optimiser took

	forward func(*Pass, *Node) *Node
	classes int
}

// train draws the first weights, and has optimise improve them.
func (f *fitted) train(seed uint64, optimise func(*session) error) (model.Classifier, error) {
	err := inSession(func(s *session) error {
		f.Weights, f.Moments = f.blank(s, seed)
		return optimise(s)
	})
	if err != nil {
		return nil, err
	}
	if !finite(f.Weights) || !finite(f.Moments) {
		return nil, errors.New("the training diverged: some weights of the network are not finite; " +
			"use a lower learning_rate, or rescale the features")
	}
	return f, nil
}

func load(forward func(*Pass, *Node) *Node, stored []byte, features, classes int) (model.Classifier, error) {
	f := &fitted{forward: forward, classes: classes}
	if err := json.Unmarshal(stored, f); err != nil {
		return nil, err
	}
	if err := f.Scaler.Check(features); err != nil {
		return nil, err
	}
	err := inSession(func(s *session) error {
		if f.Channels >= 0 && features%max(f.Channels, 1) == 0 {
			weights, moments := f.blank(s, 0)
			if len(weights) == len(f.Weights) && len(moments) == len(f.Moments) {
				return nil
			}
		}
		return fmt.Errorf("the stored weights do not match this network with %d features and %d classes",
			features, classes)
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// blank calls the forward function once to learn what it needs, and returns
// random weights and room for the moments.
func (f *fitted) blank(s *session, seed uint64) (weights, moments []float32) {
	prog := s.program()
	p := &Pass{program: prog, rng: param.Rand(seed, "weights")}
	x, _ := f.batch(prog, 2)
	f.logits(p, x)
	if p.used == 0 {
		panic("the forward function has no trainable parameters; create them with p.Dense, p.Weights or p.Bias")
	}
	for _, m := range p.moments {
		moments = append(moments, make([]float32, m.Shape().Size())...)
	}
	return p.initial, moments
}

// batch adds to prog the input of this number of standardised rows.
func (f *fitted) batch(prog *program.Program, rows int) (*Node, []float32) {
	features := len(f.Scaler.Mean)
	if f.Channels == 0 {
		return prog.Input(rows, features)
	}
	if rows*features > maxBatch {
		panic(fmt.Errorf("a batch of %d windows of %d samples exceeds the limit of %d samples; "+
			"use a smaller batch or shorter windows", rows, features, maxBatch))
	}
	return prog.Input(rows, f.Channels, features/f.Channels)
}

// pass adds to prog the input of the weights, set to f's, and starts a Pass on it.
func (f *fitted) pass(prog *program.Program) (*Pass, []float32) {
	node, weights := prog.Input(len(f.Weights))
	copy(weights, f.Weights)
	return &Pass{program: prog, weights: node}, weights
}

func (f *fitted) logits(p *Pass, x *Node) *Node {
	p.Classes = f.classes
	logits := f.forward(p, x)
	got, want := logits.Shape().Dimensions, []int{x.Shape().Dim(0), f.classes}
	if !slices.Equal(got, want) {
		panic(fmt.Errorf("the forward function returns the shape %v, but it must be %v (rows by classes)", got, want))
	}
	return logits
}

// standardise writes the rows of x to dst, end to end.
func (f *fitted) standardise(dst []float32, x [][]float64) {
	var scaled []float64
	for i, row := range x {
		scaled = f.Scaler.Append(scaled[:0], row)
		convert(dst[i*len(row):], scaled)
	}
}

// Predict scores each class by its softmax probability.
func (f *fitted) Predict(x [][]float64) (model.Prediction, error) {
	if err := model.CheckRows(x, len(f.Scaler.Mean)); err != nil {
		return model.Prediction{}, err
	}
	scores := lists.Matrix(len(x), f.classes)
	err := inSession(func(s *session) error {
		// GoMLX picks its own kernels by shape, so one fixed shape keeps a row's bits from
		// depending on how many rows come with it.
		const rows = 16
		prog := s.program()
		p, _ := f.pass(prog)
		p.stored = f.Moments
		batch, values := f.batch(prog, rows)
		run, logits := prog.Compile(f.logits(p, batch))
		for start := 0; start < len(x); start += rows {
			end := min(start+rows, len(x))
			f.standardise(values, x[start:end])
			run()
			for i := start; i < end; i++ {
				row := logits[0][(i-start)*f.classes:][:f.classes]
				if !finite(row) {
					return fmt.Errorf("row %d is so far from the training rows that its scores overflow", i+1)
				}
				softmax(scores[i], row)
			}
		}
		return nil
	})
	if err != nil {
		return model.Prediction{}, err
	}
	return model.FromScores(scores), nil
}

func softmax(dst []float64, logits []float32) {
	top, total := float64(slices.Max(logits)), 0.0
	for i, v := range logits {
		dst[i] = exact.Exp(float64(v) - top)
		total += dst[i]
	}
	for i := range dst {
		dst[i] /= total
	}
}

func convert[To, From float32 | float64](dst []To, src []From) {
	dst = dst[:len(src)]
	for i, v := range src {
		dst[i] = To(v)
	}
}

func finite(x []float32) bool {
	return !slices.ContainsFunc(x, func(v float32) bool { return !(math.Abs(float64(v)) <= math.MaxFloat32) })
}
