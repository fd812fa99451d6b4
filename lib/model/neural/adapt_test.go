package neural

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// measured holds what one batch gives at some weights.
type measured struct {
	classes, domains float64
	gradient, logits []float64
}

// adaptedObjective measures one batch, of the training rows and as many target rows.
func adaptedObjective(s *session, f *fitted, a Adaptation, d model.Data, weight float32) func([]float64) measured {
	prog, rows := s.program(), len(d.X)
	p, values := f.pass(prog)
	batch, x := f.batch(prog, 2*rows)
	f.standardise(x, slices.Concat(d.X, d.Target))
	truth, labels := prog.Input(f.classes, rows)
	oneHot(labels, d.Y)
	strength, strengthValue := prog.Input()
	strengthValue[0] = weight
	logits := f.logits(p, batch)
	classes, domains, gradient := a.losses(p, logits, truth, strength)
	run, outputs := prog.Compile(join([]*Node{classes, domains, logits, gradient}))
	return func(weights []float64) measured {
		convert(values, weights)
		run()
		start, all := rows+1+2*rows*f.classes, make([]float64, len(outputs[0]))
		convert(all, outputs[0])
		return measured{stat.Mean(all[:rows], nil), all[rows], all[start:], all[rows+1 : start]}
	}
}

// TestAdaptedGradients compares each stretch of the gradient with a central
// difference along it. Under DANN the network must climb the domain loss, times
// the weight, while the domain classifier descends it.
func TestAdaptedGradients(t *testing.T) {
	const step, tolerance, weight = 1e-3, 0.03, 3.0
	for _, c := range []struct {
		kind, method      string
		channels, samples int
	}{{"cnn", "coral", 2, 150}, {"cnn", "dann", 2, 150}, {"mlp", "coral", 0, 11}, {"mlp", "dann", 0, 11}} {
		d := tones(3, 9, max(c.channels, 1), c.samples, 3)
		d.Target = tones(4, 9, max(c.channels, 1), c.samples, 5).X
		untrained(t, c.kind, c.channels, d, func(s *session, f *fitted) {
			a, own := Adaptation{Adapt: c.method}, len(f.Weights)
			f.Weights = append(f.Weights, a.ownWeights(s, f, 1)...)
			n := len(f.Weights)
			measure, weights := adaptedObjective(s, f, a, d, weight), make([]float64, n)
			convert(weights, f.Weights)
			floats.AddScaled(weights, 0.05, noise(n, 1))
			here := measure(weights)

			check := func(start, end int, factor float64) {
				direction := make([]float64, n)
				copy(direction[start:], here.gradient[start:end])
				want := floats.Norm(direction, 2)
				if want == 0 { // dead nodes; any direction must then be level
					direction[start] = 1
				}
				at := func(h float64) float64 {
					m := measure(floats.AddScaledTo(make([]float64, n), weights, h/floats.Norm(direction, 2), direction))
					return m.classes + factor*m.domains
				}
				got := (at(step) - at(-step)) / (2 * step)
				if !(math.Abs(got-want) <= tolerance*want+5e-4) {
					t.Errorf("%v, from weight %d: the loss rises by %v; the gradient says %v", c, start, got, want)
				}
			}
			factor := weight
			if c.method == "dann" {
				factor = -weight
				check(own, n-202, 1)
				check(n-202, n, 1) // the domain classifier's last layer
			} else {
				var source, target mat.SymDense
				var gap mat.Dense
				stat.CovarianceMatrix(&source, mat.NewDense(9, 3, here.logits[:27]), nil)
				stat.CovarianceMatrix(&target, mat.NewDense(9, 3, here.logits[27:]), nil)
				gap.Sub(&source, &target)
				want := math.Pow(gap.Norm(2), 2) / (4 * 3 * 3)
				if !(math.Abs(here.domains-want) < 1e-4*want) {
					t.Errorf("%v: the CORAL loss is %v; want %v", c, here.domains, want)
				}
			}
			for start := 0; start < own; start += own/12 + 1 {
				check(start, min(start+own/12+1, own), factor)
			}
		})
	}
}

// cued returns rows whose first column tells the class in every domain. The second
// is a cue that tells it a little better in the source, and is only noise in the target.
func cued(seed uint64, target bool) model.Data {
	rng := param.Rand(seed)
	d := model.Data{X: lists.Matrix(256, 2), Classes: []string{"a", "b"}}
	for i, row := range d.X {
		d.Y = append(d.Y, i%2)
		sign := float64(2*d.Y[i] - 1)
		row[0], row[1] = sign+0.4*rng.NormFloat64(), sign+0.3*rng.NormFloat64()
		if target {
			row[1] = 4 * rng.NormFloat64()
		}
	}
	return d
}

// TestAdaptationHelps has a shift that both methods should mend, since a network
// that ignores the cue is alike in both domains. Weight 0 shows what batch
// normalisation gains by itself.
func TestAdaptationHelps(t *testing.T) {
	accuracy := func(method string, weight float64) (mean float64) {
		const seeds = 3
		l := MLP{Nodes: 32, LearningRate: 0.003, Adapt: method, AdaptWeight: &weight}
		for seed := range uint64(seeds) {
			train, test := cued(seed, false), cued(seed+20, true)
			train.Target = cued(seed+10, true).X
			for i, class := range predict(t, fit(t, l, train, seed), test.X).Class {
				if class == test.Y[i] {
					mean += 1 / float64(seeds*len(test.Y))
				}
			}
		}
		return mean
	}
	plain, unweighted := accuracy("none", 0), accuracy("coral", 0)
	for _, method := range []string{"coral", "dann"} {
		adapted := accuracy(method, 1)
		t.Logf("%s: %.3f; with weight 0: %.3f; without adaptation: %.3f", method, adapted, unweighted, plain)
		if adapted < plain+0.15 || adapted < unweighted+0.05 {
			t.Errorf("%s does not help", method)
		}
	}
}

func TestAdaptedNetworks(t *testing.T) {
	d := tones(1, 20, 2, 100, 3)
	plain := fit(t, CNN{Epochs: 1}, d, 1)
	d.Target = tones(2, 7, 2, 100, 2).X
	if model.Adapts(CNN{}) || !reflect.DeepEqual(fit(t, CNN{Epochs: 1}, d, 1).Moments, plain.Moments) {
		t.Error("a network that does not adapt used the target rows")
	}
	for _, method := range []string{"coral", "dann"} {
		l := CNN{Epochs: 2, Batch: 8, Adapt: method}
		f := fit(t, l, d, 1)
		if !slices.Equal(f.Weights, fit(t, l, d, 1).Weights) || !reflect.DeepEqual(f.Scaler, plain.Scaler) {
			t.Errorf("%s: one seed gave two sets of weights, or the target rows changed the scaling", method)
		}
		stored, _ := json.Marshal(f)
		loaded, err := l.Load(stored, 200, 3)
		if err != nil || !reflect.DeepEqual(predict(t, loaded, d.X), predict(t, f, d.X)) {
			t.Errorf("%s: the stored classifier answers otherwise: %v", method, err)
		}
		fit(t, l, d.Subset([]int{0}), 1)
	}

	d.Classes = []string{"a", "b", "c"}
	experts := model.Experts{Learner: MLP{Epochs: 1, Adapt: "dann"}}
	wrapped := model.Keep{N: 5, Learner: model.Committee{Members: 2, Learner: experts}}
	if _, err := wrapped.Fit(t.Context(), d, 1); err != nil || !model.Adapts(wrapped) {
		t.Errorf("the wrappers do not pass on the target rows: %v", err)
	}

	unmarked := Network{Forward: LBFGS{Nodes: 2}.forward, Adapt: "dann"}
	for want, target := range map[string][][]float64{"there are none": nil, "target row 1": {{1}}, "p.Features": d.Target} {
		d.Target = target
		if _, err := unmarked.Fit(t.Context(), d, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v; want one with %q", err, want)
		}
	}
}
