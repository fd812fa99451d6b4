package neural

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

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
func (a Adam) minimise(ctx context.Context, s *session, f *fitted, train model.Data, seed uint64) error {
	b := &batches{
		table: make([]float32, len(train.X)*len(train.X[0])), y: train.Y,
		rows: min(a.Batch, len(train.X)), rng: param.Rand(seed, "batches"),
	}
	f.standardise(b.table, train.X)
	a.descend(ctx, s, f, b)
	if len(f.Moments) > 0 {
		f.settle(ctx, s, b)
	}
	return ctx.Err()
}

func (a Adam) descend(ctx context.Context, s *session, f *fitted, b *batches) {
	prog := s.program()
	p, _ := f.pass(prog)
	first, _ := prog.input(len(f.Weights))
	second, _ := prog.input(len(f.Weights))
	rate, rateValue := prog.input()
	epsilon, epsilonValue := prog.input()
	batch, x := f.batch(prog, b.rows)
	truth, labels := prog.input(f.classes, b.rows)

	_, gradient := p.crossEntropy(f.logits(p, batch), truth)
	gradient = graph.AddScalar(gradient, 1e-16) // or a dead node's averages decay into slow subnormal numbers
	// The two averages are kept as decaying sums. Dividing them by the sums of
	// their weights, Adam's bias correction, is folded into the rate and ε.
	first = graph.Add(graph.MulScalar(first, beta1), gradient)
	second = graph.Add(graph.MulScalar(second, beta2), graph.Square(gradient))
	move := graph.Mul(graph.Div(first, graph.Add(graph.Sqrt(second), epsilon)), rate)
	prog.compile(graph.Sub(p.weights, move), first, second)

	var total1, total2 float64
	for epoch := 0; epoch < a.Epochs && ctx.Err() == nil; epoch++ {
		b.deal(ctx, b.count(len(b.y)), x, func(y []int) {
			oneHot(labels, y)
			total1, total2 = beta1*total1+1, beta2*total2+1
			rateValue[0] = float32(a.LearningRate * math.Sqrt(total2) / total1)
			epsilonValue[0] = float32(adamEpsilon * math.Sqrt(total2))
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
	batch, x := f.batch(prog, b.rows)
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

// batches deals out the training rows at random.
type batches struct {
	table []float32 // the standardised rows, end to end
	y     []int
	rows  int // a batch
	rng   *rand.Rand
}

// count returns the number of batches that hold n rows.
func (b *batches) count(n int) int { return (n + b.rows - 1) / b.rows }

// deal shuffles the rows, and for each of the first count batches writes it to x
// and calls visit with its classes. The first rows fill up the last batch, so
// that one graph serves all.
func (b *batches) deal(ctx context.Context, count int, x []float32, visit func(y []int)) {
	order, width, y := b.rng.Perm(len(b.y)), len(x)/b.rows, make([]int, b.rows)
	for batch := 0; batch < count && ctx.Err() == nil; batch++ {
		for i := range y {
			row := order[(batch*b.rows+i)%len(order)]
			copy(x[i*width:], b.table[row*width:][:width])
			y[i] = b.y[row]
		}
		visit(y)
	}
}
