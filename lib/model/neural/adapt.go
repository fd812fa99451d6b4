package neural

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Adaptation contains the settings of unsupervised domain adaptation. A network that
// adapts gets as many rows of [model.Data.Target] in each batch as training rows.
// Both pass through it together, so batch normalisation treats them alike, in
// training and in prediction. The inputs are standardised on the training rows alone.
type Adaptation struct {
	// Adapt is "none", "coral" for Deep CORAL (Sun and Saenko 2016), or "dann" for
	// domain-adversarial training (Ganin et al. 2016), which needs [Pass.Features].
	Adapt string `json:"adapt"`
	// AdaptWeight multiplies the CORAL loss, or DANN's reversed gradient. At 0 the
	// target rows act through batch normalisation alone.
	AdaptWeight *float64 `json:"adapt_weight"`
}

// Defaults returns the values that are used for fields that are left zero.
func (Adaptation) Defaults() any { return Adaptation{Adapt: "none", AdaptWeight: new(1.0)} }

// Validate checks the ranges of the settings.
func (a Adaptation) Validate() error {
	a = param.Filled(a)
	methods := []string{"none", "coral", "dann"}
	if !slices.Contains(methods, a.Adapt) {
		return lists.Unknown("adapt", a.Adapt, methods)
	}
	return param.Within("adapt_weight", *a.AdaptWeight, 0, 1e6)
}

// Adapts reports whether the network needs [model.Data.Target].
func (a Adaptation) Adapts() bool { return a.Adapt == "coral" || a.Adapt == "dann" }

func (a Adaptation) checkTarget(train model.Data) error {
	if !a.Adapts() {
		return nil
	}
	if len(train.Target) == 0 {
		return fmt.Errorf(`adapt = %q needs unlabelled rows of the target domain, but there are none; `+
			`a study takes them from each test fold, so run this model in a study, or set adapt = "none"`, a.Adapt)
	}
	if err := model.CheckRows(train.Target, len(train.X[0])); err != nil {
		return fmt.Errorf("target %w", err)
	}
	return nil
}

// strength returns the weight after the given fraction of training. It rises from 0
// by DANN's schedule, so that the network learns the classes first. CORAL needs that
// too: its paper starts from a trained network, and a covariance cannot tell when
// the target's classes have been exchanged.
func (a Adaptation) strength(progress float64) float64 {
	return *a.AdaptWeight * (2/(1+exact.Exp(-10*progress)) - 1)
}

// ownWeights returns the first weights of DANN's domain classifier. They follow
// the network's weights in training, and are then dropped.
func (a Adaptation) ownWeights(s *session, f *fitted, seed uint64) []float32 {
	if a.Adapt != "dann" {
		return nil
	}
	prog := s.program()
	p := &Pass{program: prog, rng: param.Rand(seed, "domain weights")}
	x, _ := f.batch(prog, 2)
	f.logits(p, x)
	p.domainLogits(graph.ScalarOne(prog.Graph, x.DType()))
	return p.initial[len(f.Weights):]
}

// losses returns the cross-entropy of each training row, the method's own loss
// before it is weighted, and the gradient by every weight. The first half of the
// logits are those of training rows, and the second half those of target rows.
func (a Adaptation) losses(p *Pass, logits, labels, strength *Node) (classes, domains, gradient *Node) {
	rows := logits.Shape().Dim(0) / 2
	source := graph.SliceAxis(logits, 0, graph.AxisRange(0, rows))
	classes, root := crossEntropy(source, labels)
	if a.Adapt == "coral" {
		domains = coral(source, graph.SliceAxis(logits, 0, graph.AxisRange(rows)))
		return classes, domains, p.gradient(graph.Add(root, graph.Mul(domains, strength)))
	}
	truth := make([]float32, 4*rows)
	oneHot(truth, append(make([]int, rows), slices.Repeat([]int{1}, rows)...))
	domains, domainRoot := crossEntropy(p.domainLogits(strength), graph.Reshape(graph.Const(p.program.Graph, truth), 2, -1))
	return classes, graph.ReduceAllMean(domains), p.gradient(graph.Add(root, domainRoot))
}

// coral is the squared Frobenius distance between the covariances of two sets of
// rows, divided by 4d² for d columns.
func coral(source, target *Node) *Node {
	gap := graph.Sub(covariance(source), covariance(target))
	return graph.DivScalar(graph.ReduceAllMean(graph.Square(gap)), 4)
}

func covariance(x *Node) *Node {
	centred := graph.Sub(x, graph.ReduceAndKeep(x, graph.ReduceMean, 0))
	return graph.DivScalar(graph.MatMul(graph.Transpose(centred, 0, 1), centred), max(x.Shape().Dim(0)-1, 1))
}

// domainLogits is DANN's domain classifier, of the size that its paper uses for
// digits. The gradient that it sends to the features is multiplied by −strength.
func (p *Pass) domainLogits(strength *Node) *Node {
	if p.features == nil {
		panic(errors.New(`adapt = "dann" needs the forward function to mark its features with p.Features`))
	}
	reversed := graph.IdentityWithCustomGradient(p.features, func(_, slope *Node) *Node {
		return graph.Mul(slope, graph.Neg(strength))
	})
	return p.Dense(ReLU(p.Dense(reversed, 100)), 2)
}
