package neural

import (
	"context"
	"math/rand/v2"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// batches deals out the training rows at random.
type batches struct {
	table []float32 // the standardised rows, end to end
	y     []int
	rows  int // training rows per batch
	rng   *rand.Rand

	// The target rows have their own random stream, so the training rows come in
	// the same order with and without them.
	target    []float32
	targetRng *rand.Rand
	waiting   []int // the target rows that the present pass over them has not used
}

func (f *fitted) batches(train model.Data, size int, seed uint64) *batches {
	width := len(train.X[0])
	b := &batches{
		table: make([]float32, len(train.X)*width), y: train.Y,
		rows: min(size, len(train.X)), rng: param.Rand(seed, "batches"),
		target: make([]float32, len(train.Target)*width), targetRng: param.Rand(seed, "target batches"),
	}
	f.standardise(b.table, train.X)
	f.standardise(b.target, train.Target)
	return b
}

// size returns the number of rows in a batch, with the target rows.
func (b *batches) size() int {
	if len(b.target) > 0 {
		return 2 * b.rows
	}
	return b.rows
}

// count returns the number of batches that hold n training rows.
func (b *batches) count(n int) int { return (n + b.rows - 1) / b.rows }

// deal shuffles the rows, and for each of the first count batches writes it to x
// and calls visit with its classes. The first rows fill up the last batch, so
// that one graph serves all. Any target rows follow the training rows in x.
func (b *batches) deal(ctx context.Context, count int, x []float32, visit func(y []int)) {
	order, width, y := b.rng.Perm(len(b.y)), len(x)/b.size(), make([]int, b.rows)
	for batch := 0; batch < count && ctx.Err() == nil; batch++ {
		for i := range y {
			row := order[(batch*b.rows+i)%len(order)]
			copy(x[i*width:], b.table[row*width:][:width])
			y[i] = b.y[row]
		}
		for i := b.rows; i < b.size(); i++ {
			if len(b.waiting) == 0 {
				b.waiting = b.targetRng.Perm(len(b.target) / width)
			}
			copy(x[i*width:], b.target[b.waiting[0]*width:][:width])
			b.waiting = b.waiting[1:]
		}
		visit(y)
	}
}
