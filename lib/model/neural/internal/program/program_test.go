package program

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers/activation"

	"github.com/faultlab-go/faultlab/lib/model/neural/internal/pin"
)

type node = *graph.Node

func newProgram(t *testing.T) *Program {
	t.Helper()
	if pin.Problem != "" {
		t.Skip(pin.Problem)
	}
	backend, err := gobackend.New("no_probe")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(backend.Finalize)
	return New(backend)
}

// Each function keeps the shape of x, a matrix, so that they can follow each other in any order.
var functions = []func(x, y node) node{
	graph.Add,
	graph.Sub,
	graph.Mul,
	func(x, y node) node { return graph.Mul(graph.Tanh(x), graph.Sigmoid(y)) },
	func(x, y node) node { return graph.Div(x, graph.AddScalar(graph.Square(y), 1)) },
	func(x, y node) node { return graph.Add(y, graph.StopGradient(graph.MaxScalar(x, 0.3))) },
	func(x, _ node) node { return activation.Relu(graph.Neg(x)) },
	func(x, _ node) node { return graph.Rsqrt(graph.AddScalar(graph.Square(x), 1)) },
	func(x, _ node) node { return graph.Log(graph.AddScalar(graph.Exp(graph.Neg(graph.Square(x))), 1)) },
	func(x, y node) node { return graph.Sub(graph.ReduceAndKeep(y, graph.ReduceMean, 0), x) },
	func(x, y node) node {
		return graph.Add(x, graph.StopGradient(graph.ReduceAndKeep(y, graph.ReduceMax, 0)))
	},
	func(x, y node) node { return graph.Mul(x, graph.ReduceAllMean(y)) },
	func(x, _ node) node { return graph.Mul(x, graph.Slice(x, graph.AxisElem(0))) },
	func(x, y node) node {
		return graph.Add(x, graph.StopGradient(graph.SliceAxis(y, 1, graph.AxisElem(0))))
	},
	func(x, y node) node { return graph.Add(x, graph.BroadcastLike(graph.Slice(y, graph.AxisElem(-1)), x)) },
	func(x, _ node) node { return graph.ReshapeWithShape(graph.Transpose(x, 0, 1), x.Shape()) },
	func(x, y node) node {
		square := graph.MatMul(graph.Transpose(y, 0, 1), y)
		return graph.DivScalar(graph.MatMul(x, square), x.Shape().Size())
	},
	func(x, y node) node {
		both := graph.Stack([]node{x, y}, 0)
		squares := graph.DotGeneral(both, []int{2}, []int{0}, graph.Neg(both), []int{2}, []int{0})
		products := graph.DotGeneral(squares, []int{1}, []int{0}, both, []int{1}, []int{0})
		return graph.DivScalar(graph.ReduceSum(products, 0), x.Shape().Size())
	},
	func(x, y node) node {
		return graph.SliceAxis(graph.Concatenate([]node{x, y}, 1), 1, graph.AxisRange(1, 1+x.Shape().Dim(1)))
	},
	func(x, _ node) node {
		one := graph.ScalarOne(x.Graph(), x.DType())
		padded := graph.Pad(graph.StopGradient(x), one, compute.PadAxis{Start: 1}, compute.PadAxis{})
		return graph.Add(x, graph.Slice(padded, graph.AxisRange(0, x.Shape().Dim(0))))
	},
}

// TestAgainstGoMLX runs random graphs, with their gradients, on our kernels and on GoMLX's.
func TestAgainstGoMLX(t *testing.T) {
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 0))
		size := func() int { return []int{1, 2, 7, 16, 17, 32, 70}[rng.IntN(7)] }
		p := newProgram(t)
		input, values := p.Input(size(), size())
		for i := range values {
			values[i] = 2*rng.Float32() - 1
		}
		nodes := []node{input}
		for range 6 {
			x, y := nodes[len(nodes)-1], nodes[rng.IntN(len(nodes))]
			nodes = append(nodes, functions[rng.IntN(len(functions))](x, y))
		}
		outputs := append(autodiff.Gradient(graph.ReduceAllSum(graph.Mul(nodes[6], input)), input), nodes[6], nodes[2])

		run, got := p.Compile(outputs...)
		if p.Graph.IsCompiled() {
			t.Fatalf("seed %d: the graph was left to GoMLX", seed)
		}
		runInGoMLX, want := p.compileInGoMLX(outputs)
		run()
		run() // the first run must leave nothing that changes the second
		runInGoMLX()
		for i := range want {
			for j, w := range want[i] {
				if !(math.Abs(float64(got[i][j]-w)) <= 2e-4*(1+math.Abs(float64(w)))) {
					t.Fatalf("seed %d: entry %d of output %d is %v; want %v", seed, j, i, got[i][j], w)
				}
			}
		}
	}
}

func TestOtherOperationsRunInGoMLX(t *testing.T) {
	for name, c := range map[string]struct {
		f    func(node) node
		want float32
	}{
		"no kernel":  {func(x node) node { return graph.ReduceAllSum(graph.Abs(x)) }, 10},
		"other axis": {func(x node) node { return graph.ReduceSum(x, 1) }, -1},
		"other type": {func(x node) node { return graph.Where(graph.LessThan(x, graph.Neg(x)), x, graph.Neg(x)) }, -1},
	} {
		p := newProgram(t)
		x, values := p.Input(2, 2)
		run, got := p.Compile(c.f(x))
		copy(values, []float32{1, -2, 3, -4})
		run()
		if !p.Graph.IsCompiled() || got[0][0] != c.want {
			t.Errorf("%s: got %v; want %v first", name, got[0], c.want)
		}
	}
}
