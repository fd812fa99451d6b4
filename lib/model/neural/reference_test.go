package neural

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

var forwards = map[string]func(*Pass, *Node) *Node{
	"cnn": wdcnn, "mlp": MLP{Nodes: 20}.forward, "mlp-lbfgs": LBFGS{Nodes: 20}.forward,
	"mlp of whole vectors": MLP{Nodes: 48}.forward,
	"the same in plain layers": func(p *Pass, x *Node) *Node {
		return p.Dense(p.BatchNorm(ReLU(p.Dense(x, 48))), p.Classes)
	},
}

// noise is the formula of testdata/reference.py.
func noise(n, salt int) []float64 {
	x := make([]float64, n)
	for j := range x {
		i := int64(j + salt)
		x[j] = float64((i*i*7919+i*104729)%65521)/32768 - 1
	}
	return x
}

// untrained calls check with a network that has its first weights.
func untrained(t *testing.T, kind string, channels int, d model.Data, check func(*session, *fitted)) {
	t.Helper()
	needKernels(t)
	f := &fitted{forward: forwards[kind], classes: len(d.Classes), Channels: channels, Scaler: model.FitScaler(d.X)}
	if channels > 0 {
		f.Scaler = channelScaler(d.X, channels)
	}
	if _, err := f.train(1, func(s *session) error { check(s, f); return nil }); err != nil {
		t.Fatal(err)
	}
}

// TestAgainstPyTorch compares the loss, the gradient by each parameter, and the
// probabilities after three steps of Adam. Half of the gains start negative.
func TestAgainstPyTorch(t *testing.T) {
	const tolerance = 2e-4
	var references []struct {
		Kind              string
		Channels, Samples int
		Loss              float64
		Slopes            []struct {
			End         int
			Slope, Norm float64
		}
		Trained [][]float64
	}
	text, err := os.ReadFile("testdata/reference.json")
	if err == nil {
		err = json.Unmarshal(text, &references)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range references {
		t.Run(fmt.Sprint(want.Kind, want.Samples), func(t *testing.T) {
			width := max(want.Channels, 1) * want.Samples
			d := model.Data{X: slices.Collect(slices.Chunk(noise(6*width, 5), width)), Y: []int{0, 1, 2, 0, 1, 2}, Classes: make([]string, 3)}
			for c := range want.Channels {
				copy(d.X[0][c*want.Samples+200:], slices.Repeat([]float64{1}, 700))
			}
			untrained(t, want.Kind, want.Channels, d, func(s *session, f *fitted) {
				n := len(f.Weights)
				weights, gradient, mix := noise(n, 11), make([]float64, n), noise(n, 17)
				floats.Scale(0.25, weights)
				if loss := f.objective(s, d, true)(weights, gradient); math.Abs(loss-want.Loss) > tolerance {
					t.Errorf("the loss is %v; want %v", loss, want.Loss)
				}
				start := 0
				for i, w := range want.Slopes {
					slope, norm := floats.Dot(gradient[start:w.End], mix[start:w.End]), floats.Norm(gradient[start:w.End], 2)
					if !(math.Abs(slope-w.Slope)+math.Abs(norm-w.Norm) <= tolerance*w.Norm) {
						t.Errorf("parameter %d has slope %v and norm %v; want %v and %v", i, slope, norm, w.Slope, w.Norm)
					}
					start = w.End
				}
				if start != n {
					t.Errorf("there are %d weights; want %d", n, start)
				}

				convert(f.Weights, weights)
				if err := param.Filled(Network{Epochs: 3, Batch: 6}).minimise(t.Context(), s, f, d, 1); err != nil {
					t.Fatal(err)
				}
				if got := predict(t, f, d.X).Scores; !floats.EqualApprox(slices.Concat(got...), slices.Concat(want.Trained...), tolerance) {
					t.Errorf("after training the probabilities are %v; want %v", got, want.Trained)
				}
			})
		})
	}
}

func TestHiddenKernelsAgreeWithPlainLayers(t *testing.T) {
	d := tones(3, 9, 1, 11, 3)
	var results [][]float64
	for _, kind := range []string{"mlp of whole vectors", "the same in plain layers"} {
		untrained(t, kind, 0, d, func(s *session, f *fitted) {
			n := len(f.Weights)
			gradient := make([]float64, n)
			loss := f.objective(s, d, true)(noise(n, 1), gradient)
			results = append(results, append(gradient, loss))
		})
	}
	if floats.Norm(results[0], 2) == 0 || !floats.EqualApprox(results[0], results[1], 1e-4) {
		t.Errorf("the kernels give %v, and the plain layers %v", results[0], results[1])
	}
}

// TestGradients compares each stretch of the gradient with a central difference
// along it. The short windows reach the CNN's odd lengths and dropped blocks.
func TestGradients(t *testing.T) {
	const step, tolerance = 1e-3, 0.03 // float32 and the kinks of ReLU allow no better
	for _, c := range []struct {
		kind              string
		channels, samples int
	}{{"cnn", 1, 600}, {"cnn", 3, 90}, {"mlp", 0, 11}, {"mlp of whole vectors", 0, 11}, {"mlp-lbfgs", 0, 11}} {
		d := tones(3, 9, max(c.channels, 1), c.samples, 3)
		untrained(t, c.kind, c.channels, d, func(s *session, f *fitted) {
			n := len(f.Weights)
			loss, weights, gradient := f.objective(s, d, true), make([]float64, n), make([]float64, n)
			convert(weights, f.Weights)
			floats.AddScaled(weights, 0.05, noise(n, 1))
			loss(weights, gradient)
			for start := 0; start < n; start += n/24 + 1 {
				direction := make([]float64, n)
				copy(direction[start:], gradient[start:min(start+n/24+1, n)])
				want := floats.Norm(direction, 2)
				if want == 0 { // dead nodes; any direction must then be level
					direction[start] = 1
				}
				at := func(h float64) float64 {
					return loss(floats.AddScaledTo(make([]float64, n), weights, h/floats.Norm(direction, 2), direction), make([]float64, n))
				}
				if got := (at(step) - at(-step)) / (2 * step); !(math.Abs(got-want) <= tolerance*want+2e-4) {
					t.Errorf("%v, from weight %d: the loss rises by %v; the gradient says %v", c, start, got, want)
				}
			}
		})
	}
}

func TestEarlyStopping(t *testing.T) {
	d := tones(1, 140, 1, 30, 7)
	param.Rand(1).Shuffle(len(d.Y), func(i, j int) { d.Y[i], d.Y[j] = d.Y[j], d.Y[i] })
	l := param.Filled(LBFGS{Nodes: 20, Iterations: 500})

	rest, held := l.cut(d, 1)
	slices.Sort(held.Y)
	if want := []int{0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6}; !slices.Equal(held.Y, want) || len(rest.Y) != 119 {
		t.Errorf("set aside the classes %v and kept %d rows", held.Y, len(rest.Y))
	}
	if _, held := (LBFGS{Validation: new(0.5)}).cut(tones(1, 3, 1, 4, 3), 1); len(held.Y) != 0 {
		t.Error("set aside a class's only row")
	}

	// The labels mean nothing, so the validation loss soon rises.
	stopped := fit(t, l, d, 1)
	l.Iterations = stopped.Steps - l.Patience
	if stopped.Steps > 15 || !slices.Equal(stopped.Weights, fit(t, l, d, 1).Weights) {
		t.Errorf("stopped after %d iterations, or without the weights of 6 before", stopped.Steps)
	}
	l.Iterations, l.Validation = 500, new(0.0)
	if !slices.Equal(predict(t, fit(t, l, d, 1), d.X).Class, d.Y) {
		t.Error("without early stopping, the network did not learn the labels by heart")
	}
}
