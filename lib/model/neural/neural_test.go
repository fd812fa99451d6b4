package neural

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/model/neural/internal/pin"
	"github.com/faultlab-go/faultlab/lib/param"
)

func needKernels(t testing.TB) {
	t.Helper()
	if pin.Problem != "" {
		t.Skip(pin.Problem)
	}
}

// tones returns noisy raw windows in which the class sets a frequency. Each
// channel has its own offset and unit.
func tones(seed uint64, rows, channels, samples, classes int) model.Data {
	rng := param.Rand(seed)
	d := model.Data{X: lists.Matrix(rows, channels*samples), Classes: make([]string, classes)}
	for j := range channels * samples {
		d.Columns = append(d.Columns, fmt.Sprintf("c%d.%d", j/samples, j%samples))
	}
	for i, row := range d.X {
		d.Y = append(d.Y, i%classes)
		for j := range row {
			v := math.Sin(0.4*float64((1+d.Y[i])*(j%samples))) + 0.5*rng.NormFloat64()
			row[j] = (v + 30) * math.Pow(1e-3, float64(j/samples))
		}
	}
	return d
}

func learner(t testing.TB, kind string, settings param.Values) model.Learner {
	t.Helper()
	l, err := param.Make("model", Kinds(), kind, settings)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func fit(t testing.TB, l model.Learner, d model.Data, seed uint64) *fitted {
	t.Helper()
	needKernels(t)
	c, err := l.Fit(context.Background(), d, seed)
	if err != nil {
		t.Fatal(err)
	}
	return c.(*fitted)
}

func predict(t testing.TB, c model.Classifier, x [][]float64) model.Prediction {
	t.Helper()
	p, err := c.Predict(x)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

var cases = []struct {
	kind              string
	settings          param.Values
	channels, samples int
}{
	{"cnn", param.Values{"epochs": 3, "batch": 16}, 1, 2048},
	{"cnn", param.Values{"epochs": 3, "batch": 10}, 3, 333},
	{"cnn", param.Values{"epochs": 8, "batch": 16}, 2, 64},
	{"mlp", param.Values{"epochs": 10}, 1, 39},
	{"mlp-lbfgs", param.Values{"nodes": 5}, 2, 257},
	{"mlp-lbfgs", param.Values{"nodes": 30, "validation": 0}, 1, 13},
}

func TestKinds(t *testing.T) {
	for _, c := range cases {
		t.Run(fmt.Sprint(c.kind, c.samples), func(t *testing.T) {
			t.Parallel() // as folds do
			l := learner(t, c.kind, c.settings)
			train, test := tones(1, 75, c.channels, c.samples, 3), tones(2, 41, c.channels, c.samples, 3)
			f := fit(t, l, train, 7)
			want := predict(t, f, test.X)

			right := 0
			for i, class := range want.Class {
				if class == test.Y[i] {
					right++
				}
			}
			if right < 37 {
				t.Errorf("%d of 41 new rows are right", right)
			}
			if !reflect.DeepEqual(train, tones(1, 75, c.channels, c.samples, 3)) {
				t.Error("Fit changed its data")
			}
			if !slices.Equal(f.Weights, fit(t, l, train, 7).Weights) {
				t.Error("one seed gave two sets of weights")
			}
			if slices.Equal(f.Weights, fit(t, l, train, 8).Weights) {
				t.Error("two seeds gave the same weights")
			}
			for _, span := range [][2]int{{0, 1}, {40, 41}, {1, 20}, {7, 41}} {
				if got := predict(t, f, test.X[span[0]:span[1]]); !reflect.DeepEqual(got.Scores, want.Scores[span[0]:span[1]]) {
					t.Errorf("rows %v score otherwise on their own", span)
				}
			}

			stored, err := json.Marshal(f)
			if err != nil {
				t.Fatal(err)
			}
			features := c.channels * c.samples
			loaded, err := l.(model.Loader).Load(stored, features, 3)
			if err != nil {
				t.Fatal(err)
			}
			if !reflect.DeepEqual(predict(t, loaded, test.X), want) {
				t.Error("the stored classifier answers otherwise")
			}
			for _, shape := range [][2]int{{features + 1, 3}, {features, 4}} {
				if _, err := l.(model.Loader).Load(stored, shape[0], shape[1]); err == nil {
					t.Errorf("loaded for %v features and classes", shape)
				}
			}

			ctx, cancel := context.WithCancel(context.Background())
			cancel()
			if _, err := l.Fit(ctx, train, 7); !errors.Is(err, context.Canceled) {
				t.Errorf("a cancelled fit returned %v", err)
			}
		})
	}
}

func TestBadSettings(t *testing.T) {
	for kind, list := range map[string][]param.Values{
		"cnn":       {{"epochs": 0}, {"batch": 1}, {"learning_rate": 0}, {"nodes": 5}, {"adapt": "mmd"}, {"adapt_weight": -1}},
		"mlp":       {{"nodes": 0}, {"nodes": 1 << 30}, {"learning_rate": -1}},
		"mlp-lbfgs": {{"validation": 0.9}, {"patience": 0}, {"iterations": 0}},
	} {
		for _, settings := range list {
			if _, err := param.Make("model", Kinds(), kind, settings); err == nil {
				t.Errorf("%s took %v", kind, settings)
			}
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	needKernels(t)
	good, named, uneven, huge := tones(1, 8, 1, 64, 2), tones(1, 8, 1, 64, 2), tones(1, 8, 2, 64, 2), tones(1, 8, 1, 64, 2)
	named.Columns[63] = "c0.rms"
	uneven.Columns[64] = "c0.64"
	huge.X[0][0] = 1e300
	own := func(forward func(*Pass, *Node) *Node) Network {
		return Network{Forward: forward, Adam: Adam{Epochs: 1, Batch: 4, LearningRate: 0.01}}
	}
	for _, c := range []struct {
		learner model.Learner
		data    model.Data
		want    string
	}{
		{learner(t, "cnn", nil), named, `"raw"`},
		{learner(t, "cnn", nil), uneven, "equal length"},
		{learner(t, "cnn", nil), tones(1, 8, 1, 63, 2), "at least 64 samples"},
		{learner(t, "mlp", nil), model.Data{}, "rows"},
		{learner(t, "mlp", param.Values{"nodes": 4096}), tones(1, 2, 1, 5000, 2), "weights"},
		{learner(t, "mlp-lbfgs", param.Values{"standardise": false, "validation": 0}), huge, "standardise"},
		{Network{Forward: MLP{Nodes: 2}.forward, LearningRate: 2}, good, "learning_rate"},
		{Network{}, good, "Forward"},
		{own(func(p *Pass, x *Node) *Node { return p.Dense(x, 5) }), good, "rows by classes"},
		{own(func(p *Pass, x *Node) *Node { return graph.DotProduct(x, p.Weights(3, 2)) }), good, "neural network"},
		{own(func(p *Pass, x *Node) *Node { return graph.Sqrt(p.Dense(x, 2)) }), good, "diverged"},
	} {
		if _, err := c.learner.Fit(context.Background(), c.data, 1); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got error %v; want one with %q", err, c.want)
		}
	}
	f := fit(t, learner(t, "mlp", param.Values{"epochs": 1}), good, 1)
	for _, x := range [][][]float64{{{1, 2}}, huge.X} {
		if _, err := f.Predict(x); err == nil {
			t.Errorf("predicted a row of %d values that starts with %v", len(x[0]), x[0][0])
		}
	}
}

func TestUnsupported(t *testing.T) {
	defer func(problem string) { pin.Problem = problem }(pin.Problem)
	pin.Problem = "the fix"
	for kind := range Kinds() {
		_, err := learner(t, kind, nil).Fit(context.Background(), tones(1, 8, 1, 64, 2), 1)
		if !errors.Is(err, ErrUnsupported) || !strings.Contains(err.Error(), "the fix") {
			t.Errorf("%s: got error %v", kind, err)
		}
	}
}

// TestShapes fits at random, with the degenerate sizes among them.
func TestShapes(t *testing.T) {
	for kind, settings := range map[string]param.Values{"cnn": {"epochs": 1}, "mlp": {"epochs": 1, "nodes": 1}, "mlp-lbfgs": {"nodes": 16}} {
		rng := param.Rand(1, kind)
		pick := func(from ...int) int { return from[rng.IntN(len(from))] }
		for range 30 {
			samples := pick(1, 2, 17)
			if kind == "cnn" {
				samples = 64 + rng.IntN(1100)
			}
			d := tones(1, pick(1, 2, 5, 33), pick(1, 2), samples, pick(1, 2, 16, 20))
			if pick(0, 1, 2) == 0 {
				d.X = lists.Matrix(len(d.X), len(d.X[0]))
			}
			for _, scores := range predict(t, fit(t, learner(t, kind, settings), d, 1), d.X).Scores {
				if len(scores) != len(d.Classes) || !(math.Abs(floats.Sum(scores)-1) < 1e-12) {
					t.Fatalf("%s on %d rows of %d gave the scores %v", kind, len(d.X), len(d.X[0]), scores)
				}
			}
		}
	}
}

func FuzzLoad(f *testing.F) {
	l, d := MLP{Nodes: 2, Adam: Adam{Epochs: 1, Batch: 4, LearningRate: 0.01}}, tones(1, 4, 1, 2, 2)
	stored, err := json.Marshal(fit(f, l, d, 1))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(stored)
	f.Add([]byte(`{"scaler":{"mean":[0,0],"scale":[1,1]},"channels":2,"weights":[1]}`))
	f.Fuzz(func(t *testing.T, stored []byte) {
		c, err := l.Load(stored, 2, 2)
		if err != nil {
			return
		}
		if p, err := c.Predict(d.X); err == nil && floats.HasNaN(slices.Concat(p.Scores...)) {
			t.Errorf("the scores are %v", p.Scores)
		}
	})
}
