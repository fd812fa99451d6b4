package neural

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers/activation"
)

// A Node is a value in a GoMLX graph.
type Node = graph.Node

// A Pass is one call of a network's forward function, to which it hands the
// trainable parameters. They are told apart by the order of the calls alone.
type Pass struct {
	Classes int // the number of logits to return for each row

	graph   *graph.Graph
	weights *Node // every parameter, end to end; nil while they are first drawn
	used    int
	params  []*Node

	features *Node // as marked by Features

	rng     *rand.Rand
	initial []float32

	// Each batch normalisation has a mean and a mean square a channel. In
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
		panic(fmt.Errorf("it has more than %d weights", maxWeights))
	}
	if p.weights == nil {
		for range shape.Size() {
			p.initial = append(p.initial, draw())
		}
		return graph.Parameter(p.graph, fmt.Sprint("weights", start), shape)
	}
	param := graph.Reshape(graph.Slice(p.weights, graph.AxisRange(start, p.used)), dims...)
	p.params = append(p.params, param)
	return param
}

// Dense is a fully connected layer from x, of shape [rows, inputs], to n nodes.
func (p *Pass) Dense(x *Node, n int) *Node {
	// GoMLX's convolution beats its product of small matrices, as it needs no
	// transposes for the gradient. It is quickest with whole tiles of 16 nodes.
	rows, inputs := x.Shape().Dim(0), x.Shape().Dim(1)
	kernel := pad(p.Weights(1, inputs, n), 0, -n&15)
	y := graph.Convolve(graph.Reshape(x, 1, rows, inputs), kernel).NoPadding().Done()
	if n%16 != 0 {
		y = graph.SliceAxis(y, 2, graph.AxisRange(0, n))
	}
	return graph.Add(graph.Reshape(y, rows, n), p.Bias(0, n))
}

// Features marks x, whose first axis is the rows, as the features that adapt = "dann"
// makes alike in both domains. It returns x.
func (p *Pass) Features(x *Node) *Node {
	p.features = graph.Reshape(x, x.Shape().Dim(0), -1)
	return x
}

// pad adds zeros before and after the last axis of x.
func pad(x *Node, before, after int) *Node {
	if before == 0 && after == 0 {
		return x
	}
	axes := make([]compute.PadAxis, x.Rank())
	axes[x.Rank()-1] = compute.PadAxis{Start: before, End: after}
	return graph.Pad(x, graph.ScalarZero(x.Graph(), x.DType()), axes...)
}

// ReLU returns max(x, 0).
func ReLU(x *Node) *Node { return activation.Relu(x) }

// BatchNorm standardises each channel, the last axis of x, and then applies a
// trained gain and bias. Use it in place of GoMLX's own layer, whose gradients
// are wrong on the Go backend.
func (p *Pass) BatchNorm(x *Node) *Node {
	rows := byChannel(x)
	mean, square := p.measure(rows)
	n := rows.Shape().Dim(1)
	return graph.Reshape(normalise(rows, mean, square, p.Bias(1, n), p.Bias(0, n)), x.Shape().Dimensions...)
}

// byChannel flattens all axes but the last.
func byChannel(x *Node) *Node { return graph.Reshape(x, -1, x.Shape().Dim(-1)) }

// measure returns the mean and mean square by which to normalise each column of x.
func (p *Pass) measure(x *Node) (mean, square *Node) {
	if p.stored != nil {
		n := x.Shape().Dim(1)
		mean, square = graph.Const(p.graph, [][]float32{p.stored[:n]}), graph.Const(p.graph, [][]float32{p.stored[n : 2*n]})
		p.stored = p.stored[2*n:]
		return mean, square
	}
	mean, square = graph.ReduceAndKeep(x, graph.ReduceMean, 0), graph.ReduceAndKeep(graph.Square(x), graph.ReduceMean, 0)
	p.moments = append(p.moments, mean, square)
	return mean, square
}

func normalise(x, mean, square, gain, bias *Node) *Node {
	const epsilon = 1e-5
	variance := ReLU(graph.Sub(square, graph.Square(mean))) // rounding may leave it below zero
	scale := graph.Mul(gain, graph.Rsqrt(graph.AddScalar(variance, epsilon)))
	return graph.Add(graph.Mul(x, scale), graph.Sub(bias, graph.Mul(mean, scale)))
}

// crossEntropy returns each row's loss, given one-hot labels of shape [classes,
// rows], and a scalar whose gradient is that of their mean. Other losses may be
// added to that root, but it must not be scaled.
func crossEntropy(logits, labels *Node) (losses, root *Node) {
	const floor = -40                        // smaller odds do not count, and would lead to slow subnormal numbers
	shifted := graph.Transpose(logits, 0, 1) // GoMLX reduces the first axis far faster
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
