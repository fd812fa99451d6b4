// Package program runs GoMLX graphs. GoMLX builds, checks and differentiates each graph. If
// package kernel can do all its operations, they run there, in memory that is planned once, and
// give the same bits on every processor. Any other graph runs on the kernels of GoMLX's Go backend.
//
// GoMLX's kernels cannot simply use the widest vectors. Their sums along the last axis depend on
// the width, and the width is chosen for the whole process. The Go backend also takes no kernel from
// outside, and spends more time on starting a small operation than the operation itself needs.
//
// Like GoMLX, this package reports errors by panicking.
package program

import (
	"errors"
	"strconv"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/faultlab-go/faultlab/lib/model/neural/internal/kernel"
)

// A Program is a graph, with the memory from which it reads its inputs.
type Program struct {
	Graph *graph.Graph

	recorder *recorder
	inputs   []*step
	calls    bool // whether the graph has a node of Call
}

// New starts a program on GoMLX's Go backend.
func New(inner compute.Backend) *Program {
	r := &recorder{steps: map[compute.Value]*step{}}
	return &Program{Graph: graph.NewGraph(&backend{inner, r}, "network"), recorder: r}
}

// Input adds an input, and returns it with the values that each run reads.
func (p *Program) Input(dims ...int) (*graph.Node, []float32) {
	node := graph.Parameter(p.Graph, strconv.Itoa(len(p.inputs)), shapes.Make(dtypes.Float32, dims...))
	s := p.stepOf(node)
	s.values = kernel.Make(s.size())
	p.inputs = append(p.inputs, s)
	return node, s.values
}

// stepOf returns the step that computes a node, or nil if only GoMLX can.
func (p *Program) stepOf(node *graph.Node) *step {
	graph.Identity(node)
	return p.recorder.identified
}

// A Kernel sets every entry of out from the values of its inputs.
type Kernel func(out []float32, in [][]float32)

// Call returns a node of the shape dims that run computes from the inputs. Given the gradient v by
// that node, gradient returns the gradient by each input, or nil for one behind
// graph.StopGradient. A node that is only part of a gradient needs no such function.
func (p *Program) Call(
	run Kernel, dims []int, gradient func(v *graph.Node) []*graph.Node, inputs ...*graph.Node,
) *graph.Node {
	// GoMLX has no custom operation. It gets a stand-in, which has the right shape and depends
	// on the inputs, and which is never computed.
	var slopes []*graph.Node
	var steps []*step
	standIn := graph.ScalarZero(p.Graph, dtypes.Float32)
	for i, x := range inputs {
		steps = append(steps, p.stepOf(x))
		if gradient != nil {
			x = graph.IdentityWithCustomGradient(x, func(_, _ *graph.Node) *graph.Node { return slopes[i] })
			standIn = graph.Add(standIn, graph.ReduceAllSum(x))
		}
	}
	y := graph.IdentityWithCustomGradient(graph.BroadcastToDims(standIn, dims...), func(_, v *graph.Node) *graph.Node {
		slopes = gradient(v)
		return v
	})
	s := p.stepOf(y)
	s.inputs, s.run = steps, run
	p.calls = true
	return y
}

// Compile returns a function that runs the graph, and the values of the outputs that it sets.
func (p *Program) Compile(outputs ...*graph.Node) (run func(), values [][]float32) {
	var steps []*step
	for _, node := range outputs {
		steps = append(steps, p.stepOf(node))
	}
	order, ok := schedule(steps)
	if !ok {
		return p.compileInGoMLX(outputs)
	}
	for _, s := range steps {
		values = append(values, s.values)
	}
	return func() {
		for _, s := range order {
			s.run(s.values, s.arguments)
		}
	}, values
}

func (p *Program) compileInGoMLX(outputs []*graph.Node) (run func(), values [][]float32) {
	if p.calls {
		panic(errors.New("a graph with kernels of its own has an operation that only GoMLX can run"))
	}
	must(p.Graph.Compile(outputs...))
	buffers, shared := make([]compute.Buffer, len(p.inputs)), make([]any, len(p.inputs))
	for i, s := range p.inputs {
		var err error
		buffers[i], shared[i], err = p.Graph.Backend().NewSharedBuffer(0, shapes.Make(dtypes.Float32, s.dims...))
		must(err)
	}
	for _, node := range outputs {
		values = append(values, kernel.Make(node.Shape().Size()))
	}
	donate := make([]bool, len(buffers))
	return func() {
		for i, s := range p.inputs {
			copy(shared[i].([]float32), s.values)
		}
		for i, output := range p.Graph.RunWithBuffers(buffers, donate, 0) {
			tensors.MustConstFlatData(output, func(flat []float32) { copy(values[i], flat) })
			output.MustFinalizeAll()
		}
	}, values
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
