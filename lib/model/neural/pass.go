package neural

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers/activation"

	"github.com/faultlab-go/faultlab/lib/model/neural/internal/program"
)

// A Node is a value in a GoMLX graph.
type Node = graph.Node

// A Pass is one call of a network's forward function, to which it hands the
// trainable parameters. They are identified by the order of the calls alone.
type Pass struct {
	Classes int // the number of logits to return for each row

	program *program.Program
	weights *Node // every parameter, end to end; nil while they are first drawn
	used    int
	params  []*Node

	features *Node // as marked by Features

	rng     *rand.Rand
	initial []float32

	// Each batch normalisation has a mean and a mean square per channel. In
	// training they are the batch's own; in prediction they are stored.
	moments []*Node
	stored  []float32
}

// Weights returns a new parameter of the given shape, drawn by Glorot's uniform
// rule. The last two axes are the inputs and outputs, and any others a kernel's.
func (p *Pass) Weights(dims ...int) *Node {
	size, last := shapes.Make(dtypes.Float32, dims...).Size(), len(dims)-1
	bound := math.Sqrt(6 / float64(size/dims[last]+size/dims[max(last-1, 0)]))
	return p.parameter(dims, func() float32 { return float32(bound * (2*p.rng.Float64() - 1)) })
}

// Bias returns a new parameter of shape [1, n] whose entries start at value.
func (p *Pass) Bias(value float32, n int) *Node {
	return p.parameter([]int{1, n}, func() float32 { return value })
}

func (p *Pass) parameter(dims []int, draw func() float32) *Node {
	shape := shapes.Make(dtypes.Float32, dims...)
	start := p.used
	p.used += shape.Size()
	if p.used > maxWeights {
		panic(fmt.Errorf("the limit is %d weights; use fewer nodes, fewer features or shorter windows", maxWeights))
	}
	if p.weights == nil {
		for range shape.Size() {
			p.initial = append(p.initial, draw())
		}
		return graph.Parameter(p.program.Graph, fmt.Sprint("weights", start), shape)
	}
	param := graph.Reshape(graph.Slice(p.weights, graph.AxisRange(start, p.used)), dims...)
	p.params = append(p.params, param)
	return param
}

// Dense is a fully connected layer from x, of shape [rows, inputs], to n nodes.
func (p *Pass) Dense(x *Node, n int) *Node {
	return graph.Add(graph.MatMul(x, p.Weights(x.Shape().Dim(1), n)), p.Bias(0, n))
}

// Features marks x, whose first axis is the rows, as the features that adapt = "dann"
// makes alike in both domains. It returns x.
func (p *Pass) Features(x *Node) *Node {
	p.features = graph.Reshape(x, x.Shape().Dim(0), -1)
	return x
}

// ReLU returns max(x, 0).
func ReLU(x *Node) *Node { return activation.Relu(x) }

// BatchNorm standardises each channel, the last axis of x, and then applies a
// trained gain and bias. Use it instead of GoMLX's own layer, whose gradients
// are wrong on the Go backend.
func (p *Pass) BatchNorm(x *Node) *Node {
	rows := graph.Reshape(x, -1, x.Shape().Dim(-1))
	scale, shift := p.normalisation(graph.ReduceSum(rows, 0), graph.ReduceSum(graph.Square(rows), 0), rows.Shape().Dim(0))
	return graph.ReshapeWithShape(graph.Add(graph.Mul(rows, scale), shift), x.Shape())
}

// normalisation returns the scale and shift of a batch normalisation, of shape [1, channels].
// It is given the sum and the sum of squares of each channel's values, and their number.
func (p *Pass) normalisation(sum, squares *Node, count int) (scale, shift *Node) {
	const epsilon = 1e-5
	gain, bias := p.Bias(1, sum.Shape().Size()), p.Bias(0, sum.Shape().Size())
	mean, square := p.moment(sum, count), p.moment(squares, count)
	variance := ReLU(graph.Sub(square, graph.Square(mean))) // rounding may leave it below zero
	scale = graph.Mul(gain, graph.Rsqrt(graph.AddScalar(variance, epsilon)))
	return scale, graph.Sub(bias, graph.Mul(mean, scale))
}

// affine is normalisation in the layout of package kernel. The two rows of sums are the sums and
// the sums of squares, and those of the result are the scale and the shift.
func (p *Pass) affine(sums *Node, count int) *Node {
	scale, shift := p.normalisation(graph.Slice(sums, graph.AxisElem(0)), graph.Slice(sums, graph.AxisElem(1)), count)
	return graph.Concatenate([]*Node{scale, shift}, 0)
}

// moment returns sum divided by count in training, and the next stored moment in prediction.
func (p *Pass) moment(sum *Node, count int) *Node {
	if p.stored != nil {
		n := sum.Shape().Size()
		moment := graph.Const(p.program.Graph, [][]float32{p.stored[:n]})
		p.stored = p.stored[n:]
		return moment
	}
	moment := graph.DivScalar(graph.Reshape(sum, 1, -1), count)
	p.moments = append(p.moments, moment)
	return moment
}

// crossEntropy returns each row's loss, given one-hot labels of shape [classes,
// rows], and a scalar whose gradient is that of their mean. Other losses may be
// added to that root, but it must not be scaled.
func crossEntropy(logits, labels *Node) (losses, root *Node) {
	const floor = -40                        // smaller odds do not count, and would lead to slow subnormal numbers
	shifted := graph.Transpose(logits, 0, 1) // the rows then fill the lanes of a vector
	shifted = graph.Sub(shifted, graph.ReduceAndKeep(shifted, graph.ReduceMax, 0))
	odds := graph.Exp(graph.MaxScalar(shifted, floor))
	total := graph.ReduceAndKeep(odds, graph.ReduceSum, 0)
	losses = graph.Sub(graph.Log(total), graph.ReduceAndKeep(graph.Mul(shifted, labels), graph.ReduceSum, 0))
	slope := graph.Transpose(graph.DivScalar(graph.Sub(graph.Div(odds, total), labels), logits.Shape().Dim(0)), 0, 1)
	root = graph.IdentityWithCustomGradient(logits, func(_, _ *Node) *Node { return slope })
	return losses, graph.ReduceAllSum(root)
}

// gradient returns the gradient of a scalar by every weight.
func (p *Pass) gradient(root *Node) *Node { return join(autodiff.Gradient(root, p.params...)) }

// oneHot writes the classes y as crossEntropy's labels.
func oneHot(labels []float32, y []int) {
	clear(labels)
	for row, class := range y {
		labels[class*len(y)+row] = 1
	}
}

// join lays the values of nodes end to end.
func join(nodes []*Node) *Node {
	flat := make([]*Node, len(nodes))
	for i, n := range nodes {
		flat[i] = graph.Reshape(n, -1)
	}
	return graph.Concatenate(flat, 0)
}
