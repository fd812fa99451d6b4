package neural

import (
	"context"
	"errors"
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/model/neural/internal/kernel"
)

// CNN is WDCNN (Zhang et al. 2017), for the feature set "raw": a convolution of
// width 64 and stride 16 and four of width 3, each followed by batch
// normalisation, max pooling by 2 and ReLU, then 100 dense ReLU nodes and softmax.
type CNN struct {
	Adam
	Adaptation
}

// Defaults returns no values of its own. Fields left zero get those of [Adam] and [Adaptation].
func (CNN) Defaults() any { return CNN{} }

// Validate checks the ranges of the settings.
func (c CNN) Validate() error { return errors.Join(c.Adam.Validate(), c.Adaptation.Validate()) }

// Fit trains the network.
func (c CNN) Fit(ctx context.Context, train model.Data, seed uint64) (model.Classifier, error) {
	return Network{Forward: wdcnn, Raw: true, Adam: c.Adam, Adaptation: c.Adaptation}.Fit(ctx, train, seed)
}

// Load restores a stored classifier.
func (CNN) Load(stored []byte, features, classes int) (model.Classifier, error) {
	return load(wdcnn, stored, features, classes)
}

// wdcnn keeps its activations as [time, rows, channels], so that convolution and pooling
// combine whole time steps, which are long contiguous runs.
func wdcnn(p *Pass, x *Node) *Node {
	rows, samples := x.Shape().Dim(0), x.Shape().Dim(2)
	if samples < wideKernel {
		panic(fmt.Errorf("cnn needs windows of at least %d samples, but these windows have %d", wideKernel, samples))
	}
	x = p.normaliseAndPool(p.convolveWide(x, 16))
	for i, filters := range []int{32, 64, 64, 64} {
		switch length := x.Shape().Dim(0); {
		case i == 3 && length >= 4:
			x = p.normaliseAndPool(p.convolve(x, 0, filters))
		case length >= 2:
			x = p.normaliseAndPool(p.convolve(x, 1, filters))
		}
	}
	x = graph.Reshape(graph.Transpose(x, 0, 1), rows, -1)
	return p.Dense(p.Features(ReLU(p.Dense(x, 100))), p.Classes)
}

// normaliseAndPool is batch normalisation, max pooling by 2 along time, and ReLU.
// It reads z twice, and twice more for the gradient.
func (p *Pass) normaliseAndPool(z *Node) *Node {
	length, rows, channels := z.Shape().Dim(0), z.Shape().Dim(1), z.Shape().Dim(2)
	pairs, size := length/2, rows*channels
	pair := func(x []float32, i int) []float32 { return x[2*i*size:][:2*size] }
	step := func(x []float32, i int) []float32 { return x[i*size:][:size] }

	// The output depends on z directly and through the sums. Its gradient reaches the sums
	// last, and one kernel there gives both parts of the gradient by z.
	var affine, byOutput *Node
	zeros := kernel.Make(size)
	byZ := func(out []float32, in [][]float32) {
		z, affine, v, bySums := in[0], in[1], in[2], in[3][:2*channels]
		if length%2 == 1 { // the last step counts in the sums alone
			kernel.PoolByInput(out[(length-2)*size:], z[(length-2)*size:], affine, zeros, bySums)
		}
		for i := range pairs {
			kernel.PoolByInput(pair(out, i), pair(z, i), affine, step(v, i), bySums)
		}
	}
	sums := graph.ReduceSum(p.program.Call(func(out []float32, in [][]float32) {
		for i := range length {
			kernel.Sums(out[2*i*channels:][:2*channels], step(in[0], i))
		}
	}, []int{length, 2, channels}, func(v *Node) []*Node {
		return []*Node{p.program.Call(byZ, z.Shape().Dimensions, nil, z, affine, byOutput, v)}
	}, z), 0)

	affine = p.affine(sums, length*rows)

	byAffine := func(out []float32, in [][]float32) {
		for i := range pairs {
			kernel.PoolByAffine(out[2*i*channels:], pair(in[0], i), in[1], step(in[2], i))
		}
	}
	return p.program.Call(func(out []float32, in [][]float32) {
		for i := range pairs {
			kernel.Pool(step(out, i), pair(in[0], i), in[1])
		}
	}, []int{pairs, rows, channels}, func(v *Node) []*Node {
		byOutput = v
		return []*Node{nil, graph.ReduceSum(p.program.Call(byAffine, []int{pairs, 2, channels}, nil, z, affine, v), 0)}
	}, graph.StopGradient(z), affine)
}
