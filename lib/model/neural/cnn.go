package neural

import (
	"context"
	"errors"
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/faultlab-go/faultlab/lib/model"
)

// CNN is WDCNN (Zhang et al. 2017), for the feature set "raw": a convolution of
// width 64 and stride 16 and four of width 3, each followed by batch
// normalisation, max pooling by 2 and ReLU, then 100 dense ReLU nodes and softmax.
type CNN struct {
	Adam
	Adaptation
}

// Defaults returns the settings that zero fields stand for: those of [Adam] and [Adaptation].
func (CNN) Defaults() any { return CNN{} }

// Validate bounds the settings.
func (c CNN) Validate() error { return errors.Join(c.Adam.Validate(), c.Adaptation.Validate()) }

// Fit trains the network.
func (c CNN) Fit(ctx context.Context, train model.Data, seed uint64) (model.Classifier, error) {
	return Network{Forward: wdcnn, Raw: true, Adam: c.Adam, Adaptation: c.Adaptation}.Fit(ctx, train, seed)
}

// Load restores a stored classifier.
func (CNN) Load(stored []byte, features, classes int) (model.Classifier, error) {
	return load(wdcnn, stored, features, classes)
}

// wdcnn keeps its activations as [1, time, rows, channels]. GoMLX's kernels then
// work along the rows, where no padding interrupts them, and pooling compares
// long contiguous runs.
func wdcnn(p *Pass, x *Node) *Node {
	const width, stride, margin = 64, 16, 24
	rows, channels, samples := x.Shape().Dim(0), x.Shape().Dim(1), x.Shape().Dim(2)
	if samples < width {
		panic(fmt.Errorf("cnn needs windows of at least %d samples, and these have %d", width, samples))
	}
	// With the 16 samples of a stride as channels, the wide convolution has width 4.
	strides := (samples + 2*margin) / stride
	x = pad(x, margin, strides*stride-samples-margin)
	x = graph.TransposeAllAxes(graph.Reshape(x, rows, channels, strides, stride), 2, 0, 1, 3)
	x = block(p, graph.Reshape(x, 1, strides, rows, channels*stride), width/stride, 0, 16)
	for i, filters := range []int{32, 64, 64, 64} {
		switch length := x.Shape().Dim(1); {
		case i == 3 && length >= 4:
			x = block(p, x, 3, 0, filters)
		case length >= 2:
			x = block(p, x, 3, 1, filters)
		}
	}
	x = graph.Reshape(graph.TransposeAllAxes(x, 0, 2, 1, 3), rows, -1)
	return p.Dense(p.Features(ReLU(p.Dense(x, 100))), p.Classes)
}

// block is convolution along time, batch normalisation, max pooling by 2 and ReLU.
//
// It pools before it normalises, which halves that work. The two commute where
// the gain is positive, so the gain's sign is moved into the kernel.
func block(p *Pass, x *Node, width, padding, filters int) *Node {
	rows := x.Shape().Dim(2)
	kernel, gain, bias := p.Weights(width, 1, x.Shape().Dim(3), filters), p.Bias(1, filters), p.Bias(0, filters)
	sign := graph.StopGradient(graph.SignPlusOrMinus(gain))
	kernel = graph.Mul(kernel, graph.Reshape(sign, 1, 1, 1, filters))
	z := graph.Convolve(x, kernel).PaddingPerDim([][2]int{{padding, padding}, {0, 0}}).Done()
	pooled, mean, square := pool(p, z)
	return graph.Reshape(ReLU(normalise(pooled, mean, square, graph.Mul(gain, sign), bias)), 1, -1, rows, filters)
}

// pool returns, by channel, the larger of each pair of times in z, and the
// moments of all of z. It spells out the gradient by z, in half the passes over
// memory that GoMLX's would take; that one also counts a tied pair twice.
func pool(p *Pass, z *Node) (pooled, mean, square *Node) {
	length, channels := z.Shape().Dim(1), z.Shape().Dim(3)
	pairs, size := length/2, z.Shape().Size()/length
	var byRise, byPooled, byMean, bySquare *Node
	z = graph.IdentityWithCustomGradient(z, func(z, _ *Node) *Node {
		byFirst := graph.Sub(graph.Reshape(byPooled, pairs, size), byRise)
		byMax := pad(graph.Reshape(graph.Concatenate([]*Node{byFirst, byRise}, 1), -1), 0, length%2*size)
		n := float64(z.Shape().Size() / channels)
		byMoments := graph.Add(graph.Mul(byChannel(z), graph.MulScalar(bySquare, 2/n)), graph.MulScalar(byMean, 1/n))
		return graph.ReshapeWithShape(graph.Add(byMoments, graph.Reshape(byMax, -1, channels)), z.Shape())
	})
	mean, square = p.measure(byChannel(z))
	both := graph.Reshape(graph.SliceAxis(z, 1, graph.AxisRange(0, 2*pairs)), pairs, 2*size)
	first, second := graph.SliceAxis(both, 1, graph.AxisRange(0, size)), graph.SliceAxis(both, 1, graph.AxisRange(size))
	pooled = graph.Add(first, ReLU(tap(graph.Sub(second, first), &byRise)))
	return tap(graph.Reshape(pooled, -1, channels), &byPooled), tap(mean, &byMean), tap(square, &bySquare)
}

// tap returns x, and sets *slope to the loss's gradient by it when that is built.
func tap(x *Node, slope **Node) *Node {
	return graph.IdentityWithCustomGradient(x, func(_, v *Node) *Node {
		*slope = v
		return v
	})
}
