package neural

import (
	"context"
	"errors"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/model/neural/internal/kernel"
	"github.com/faultlab-go/faultlab/lib/param"
)

// MLP is a multilayer perceptron: standardised inputs, a dense ReLU
// layer, batch normalisation and a dense softmax layer.
type MLP struct {
	Nodes int `json:"nodes"` // in the hidden layer
	Adam
	Adaptation
}

// Defaults returns the values that are used for fields that are left zero.
func (MLP) Defaults() any { return MLP{Nodes: 128, Epochs: 40, Batch: 32} }

// Validate checks the ranges of the settings.
func (m MLP) Validate() error {
	m = param.Filled(m)
	return errors.Join(param.Within("nodes", m.Nodes, 1, maxNodes), m.Adam.Validate(), m.Adaptation.Validate())
}

// Fit trains the network.
func (m MLP) Fit(ctx context.Context, train model.Data, seed uint64) (model.Classifier, error) {
	m = param.Filled(m)
	if err := m.Validate(); err != nil {
		return nil, err
	}
	return Network{Forward: m.forward, Adam: m.Adam, Adaptation: m.Adaptation}.Fit(ctx, train, seed)
}

// Load restores a stored classifier.
func (m MLP) Load(stored []byte, features, classes int) (model.Classifier, error) {
	m = param.Filled(m)
	return load(m.forward, stored, features, classes)
}

func (m MLP) forward(p *Pass, x *Node) *Node {
	return p.Dense(p.Features(p.hidden(x, m.Nodes)), p.Classes)
}

// hidden is BatchNorm(ReLU(Dense(x, nodes))), in four passes over the layer where its rows fill whole vectors.
// The gradients take the same route as in normaliseAndPool.
func (p *Pass) hidden(x *Node, nodes int) *Node {
	if nodes%16 != 0 {
		return p.BatchNorm(ReLU(p.Dense(x, nodes)))
	}
	rows := x.Shape().Dim(0)
	z := graph.MatMul(x, p.Weights(x.Shape().Dim(1), nodes))
	bias := p.Bias(0, nodes)

	var affine, byOutput *Node
	byInput := func(out []float32, in [][]float32) { kernel.HiddenByInput(out, in[0], in[1], in[2], in[3], in[4]) }
	sums := p.program.Call(func(out []float32, in [][]float32) {
		kernel.HiddenSums(out, in[0], in[1])
	}, []int{2, nodes}, func(v *Node) []*Node {
		both := p.program.Call(byInput, []int{rows + 1, nodes}, nil, z, bias, affine, byOutput, v)
		return []*Node{graph.Slice(both, graph.AxisRange(0, rows)), graph.Slice(both, graph.AxisElem(rows))}
	}, z, bias)

	affine = p.affine(sums, rows)

	byAffine := func(out []float32, in [][]float32) { kernel.HiddenByAffine(out, in[0], in[1], in[2]) }
	return p.program.Call(func(out []float32, in [][]float32) {
		kernel.Hidden(out, in[0], in[1], in[2])
	}, []int{rows, nodes}, func(v *Node) []*Node {
		byOutput = v
		return []*Node{nil, nil, p.program.Call(byAffine, []int{2, nodes}, nil, z, bias, v)}
	}, graph.StopGradient(z), graph.StopGradient(bias), affine)
}
