package neural

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Adam holds the settings of training by Adam on shuffled batches. Its other
// constants are those of Kingma and Ba: β₁ = 0.9, β₂ = 0.999 and ε = 1e-8.
type Adam struct {
	Epochs       int     `json:"epochs"`
	Batch        int     `json:"batch"` // rows a step, or all where there are fewer
	LearningRate float64 `json:"learning_rate"`
}

const beta1, beta2, adamEpsilon = 0.9, 0.999, 1e-8

// Defaults returns the settings that zero fields stand for.
func (Adam) Defaults() any { return Adam{Epochs: 10, Batch: 64, LearningRate: 0.001} }

// Validate bounds the settings.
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
	p, _ := f.pass(prog)
	first, _ := prog.input(len(f.Weights))
	second, _ := prog.input(len(f.Weights))
	rate, rateValue := prog.input()
	epsilon, epsilonValue := prog.input()
	batch, x := f.batch(prog, b.size())
	truth, labels := prog.input(f.classes, b.rows)

	var gradient, strength *Node
	strengthValue := []float32{0}
	if n.Adapts() {
		strength, strengthValue = prog.input()
		_, _, gradient = n.losses(p, f.logits(p, batch), truth, strength)
	} else {
		_, root := crossEntropy(f.logits(p, batch), truth)
		gradient = p.gradient(root)
	}
	gradient = graph.AddScalar(gradient, 1e-16) // or a dead node's averages decay into slow subnormal numbers
	// The two averages are kept as decaying sums. Dividing them by the sums of
	// their weights, Adam's bias correction, is folded into the rate and ε.
	first = graph.Add(graph.MulScalar(first, beta1), gradient)
	second = graph.Add(graph.MulScalar(second, beta2), graph.Square(gradient))
	move := graph.Mul(graph.Div(first, graph.Add(graph.Sqrt(second), epsilon)), rate)
	prog.compile(graph.Sub(p.weights, move), first, second)

	var total1, total2 float64
	steps := n.Epochs * b.count(len(b.y))
	for epoch := 0; epoch < n.Epochs && ctx.Err() == nil; epoch++ {
		b.deal(ctx, b.count(len(b.y)), x, func(y []int) {
			oneHot(labels, y)
			total1, total2 = beta1*total1+1, beta2*total2+1
			rateValue[0] = float32(n.LearningRate * math.Sqrt(total2) / total1)
			epsilonValue[0] = float32(adamEpsilon * math.Sqrt(total2))
			strengthValue[0] = float32(n.strength(float64(f.Steps) / float64(steps)))
			prog.advance()
			f.Steps++
		})
	}
	must(prog.inputs[0].ToFlatData(f.Weights))
}

// settle measures the moments of the batch normalisations with the final weights.
// The customary running average lags behind them, badly so after few steps.
func (f *fitted) settle(ctx context.Context, s *session, b *batches) {
	const enough = 1024 // rows
	prog := s.program()
	p, _ := f.pass(prog)
	batch, x := f.batch(prog, b.size())
	f.logits(p, batch)
	prog.compile(join(p.moments))
	count, moments := b.count(min(len(b.y), enough)), make([]float32, len(f.Moments))
	b.deal(ctx, count, x, func([]int) {
		prog.run(moments)
		for i, m := range moments {
			f.Moments[i] += m / float32(count)
		}
	})
}
