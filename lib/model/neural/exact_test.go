//go:build goexperiment.simd

package neural

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"testing"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/faultlab-go/faultlab/lib"
	"github.com/faultlab-go/faultlab/lib/model"
)

// checkBits fits each learner to windows of its own shape, and compares a hash of the weights and scores.
func checkBits(t *testing.T, want string, learners []model.Learner, shapes [][2]int) {
	t.Helper()
	needKernels(t)
	if !lib.Exact(lib.Arithmetic()) {
		t.Skip("this build fuses products and sums")
	}
	hash := sha256.New()
	for i, l := range learners {
		d := tones(1, 40, shapes[i][0], shapes[i][1], 3)
		d.Target = tones(2, 9, shapes[i][0], shapes[i][1], 2).X
		f := fit(t, l, d, 7)
		fmt.Fprint(hash, f.Weights, predict(t, f, d.X).Scores)
	}
	got := fmt.Sprintf("%.8x", hash.Sum(nil))
	if got != want {
		t.Errorf("the fits hash to %s; want %s", got, want)
	}
}

// TestBits holds AVX2, AVX-512 and NEON to the same weights and scores.
func TestBits(t *testing.T) {
	var learners []model.Learner
	var shapes [][2]int
	for _, c := range cases {
		learners = append(learners, learner(t, c.kind, c.settings))
		shapes = append(shapes, [2]int{c.channels, c.samples})
	}
	for _, method := range []string{"coral", "dann"} {
		learners = append(learners, CNN{Epochs: 1, Batch: 5, Adapt: method}, MLP{Nodes: 50, Epochs: 3, Adapt: method})
		shapes = append(shapes, [2]int{1, 300}, [2]int{1, 20})
	}
	gated := func(p *Pass, x *Node) *Node {
		return p.Dense(graph.Mul(graph.Tanh(p.Dense(x, 9)), graph.Sigmoid(p.Dense(x, 9))), p.Classes)
	}
	learners, shapes = append(learners, Network{Forward: gated}), append(shapes, [2]int{1, 20})
	checkBits(t, "dc83183200e04675", learners, shapes)
}

// TestBitsInGoMLX does the same on x86-64 for a network that needs GoMLX's own kernels.
func TestBitsInGoMLX(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("GoMLX's kernels for this processor add in another order")
	}
	forward := func(p *Pass, x *Node) *Node {
		hidden := graph.Tanh(p.BatchNorm(p.Dense(x, 50)))
		return p.Dense(graph.Sub(hidden, graph.ReduceAndKeep(hidden, graph.ReduceMean, 1)), p.Classes)
	}
	checkBits(t, "fcd8a94491d130a5", []model.Learner{Network{Forward: forward}}, [][2]int{{1, 300}})
}

// TestPinComesFirst runs both tests in an environment that asks for other kernels, and without AVX-512.
// GoMLX panics if it reads the value given here for AVX-512, so this shows on any
// processor that the pin is set before GoMLX initialises.
func TestPinComesFirst(t *testing.T) {
	needKernels(t)
	if runtime.GOARCH != "amd64" {
		t.Skip("these are the settings of x86-64")
	}
	for _, env := range [][]string{
		{"GOMAXPROCS=1", "GOMLX_GO_SIMD_AVX512=unread", "GODEBUG=simd=128"},
		{"GOMAXPROCS=16", "GOMLX_GO_SIMD_AVX2=0", "GOMLX_FUSION=0", "GODEBUG=cpu.avx512f=off,simd=0"},
	} {
		cmd := exec.Command(os.Args[0], "-test.run=^TestBits")
		cmd.Env = env
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("with %v: %v\n%s", env, err, out)
		}
	}
}
