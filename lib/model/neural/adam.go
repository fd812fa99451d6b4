package neural

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/model/neural/internal/kernel"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Adam contains the settings of training by Adam on shuffled batches. Its other
// constants are those of Kingma and Ba: β₁ = 0.9, β₂ = 0.999 and ε = 1e-8.
type Adam struct {
	Epochs       int     `json:"epochs"`
	Batch        int     `json:"batch"` // rows per step, or all where there are fewer
	LearningRate float64 `json:"learning_rate"`
}

const beta1, beta2, adamEpsilon = 0.9, 0.999, 1e-8

// Defaults returns the values that are used for fields that are left zero.
func (Adam) Defaults() any { return Adam{Epochs: 10, Batch: 64, LearningRate: 0.001} }

// Validate checks the ranges of the settings.
func (a Adam) Validate() error {
	a = param.Filled(a)
	if !(a.LearningRate > 0 && a.LearningRate <= 1) {
		return fmt.Errorf("learning_rate is %v; it must be above 0 and at most 1", a.LearningRate)
	}
	return errors.Join(param.Within("epochs", a.Epochs, 1, 100_000), param.Within("batch", a.Batch, 2, 4096))
}

// minimise trains f.Weights, and then sets f.Moments.
func (n Network) minimise(ctx context.Context, s *session, f *fitted, train model.Data, seed uint64) error {
	b, kept := f.batches(train, n.Batch, seed), len(f.Weights)
	f.Weights = append(f.Weights, n.ownWeights(s, f, seed)...)
	n.descend(ctx, s, f, b)
	f.Weights = slices.Clip(f.Weights[:kept])
	if len(f.Moments) > 0 {
		f.settle(ctx, s, b)
	}
	return ctx.Err()
}

func (n Network) descend(ctx context.Context, s *session, f *fitted, b *batches) {
	prog := s.program()
	p, weights := f.pass(prog)
	batch, x := f.batch(prog, b.size())
	truth, labels := prog.Input(f.classes, b.rows)
	strength, strengthValue := prog.Input()

	var gradient *Node
	if n.Adapts() {
		_, _, gradient = n.losses(p, f.logits(p, batch), truth, strength)
	} else {
		_, root := crossEntropy(f.logits(p, batch), truth)
		gradient = p.gradient(root)
	}
	run, outputs := prog.Compile(gradient)

	// Adam's two averages are kept as decaying sums. Its bias correction divides them by the
	// totals of their weights, which is done here through the rate and ε.
	first, second := kernel.Make(len(weights)), kernel.Make(len(weights))
	var total1, total2 float64
	steps := n.Epochs * b.count(len(b.y))
	for epoch := 0; epoch < n.Epochs && ctx.Err() == nil; epoch++ {
		b.deal(ctx, b.count(len(b.y)), x, func(y []int) {
			oneHot(labels, y)
			total1, total2 = beta1*total1+1, beta2*total2+1
			rate, epsilon := n.LearningRate*math.Sqrt(total2)/total1, adamEpsilon*math.Sqrt(total2)
			strengthValue[0] = float32(n.strength(float64(f.Steps) / float64(steps)))
			run()
			kernel.Adam(weights, first, second, outputs[0], beta1, beta2, float32(rate), float32(epsilon))
			f.Steps++
		})
	}
	copy(f.Weights, weights)
}

// settle measures the moments of the batch normalisations with the final weights.
// The customary running average lags behind them, badly so after few steps.
func (f *fitted) settle(ctx context.Context, s *session, b *batches) {
	const enough = 1024 // rows
	prog := s.program()
	p, _ := f.pass(prog)
	batch, x := f.batch(prog, b.size())
	f.logits(p, batch)
	run, outputs := prog.Compile(join(p.moments))
	count := b.count(min(len(b.y), enough))
	b.deal(ctx, count, x, func([]int) {
		run()
		for i, m := range outputs[0] {
			f.Moments[i] += m / float32(count)
		}
	})
}
