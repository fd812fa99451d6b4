package model

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// A grower grows trees on one training set. It works on the ranks of the
// features, which it finds once.
type grower struct {
	train   Data
	columns []rankedColumn
	seed    uint64
	weights []uint32 // how often the bootstrap drew each row
	drawn   []sample // the rows that it drew

	tree     tree
	tries    int
	random   rand.PCG
	features []int
	samples  []sample // those of each node lie together
	spare    []sample
	splitter
}

// A rankedColumn holds the order of one feature's values.
type rankedColumn struct {
	rank  []uint32 // of each row: the number of rows with a smaller value
	order []uint64 // rank<<32 | row, sorted
}

type sample struct{ row, class, weight uint32 }

func newGrower(train Data) *grower {
	n, features, classes := len(train.X), len(train.X[0]), len(train.Classes)
	g := &grower{train: train, columns: make([]rankedColumn, features), weights: make([]uint32, n),
		features: make([]int, features), spare: make([]sample, n)}
	g.splitter = splitter{y: train.Y, inNode: make([]uint32, n), keys: make([]uint64, n+1), spareKeys: make([]uint64, n),
		total: make([]int, classes), left: make([]int, classes)}
	const together = 8 // columns, which share a line of the processor's cache
	values := lists.Matrix(together, n)
	for from := 0; from < features; from += together {
		to := min(from+together, features)
		for i, row := range train.X {
			for j, v := range row[from:to] {
				values[j][i] = v
			}
		}
		for j := range to - from {
			g.columns[from+j] = rankColumn(values[j], g.spareKeys)
		}
	}
	return g
}

func rankColumn(values []float64, spare []uint64) rankedColumn {
	c := rankedColumn{make([]uint32, len(values)), make([]uint64, len(values))}
	for row, v := range values {
		c.order[row] = sortKey(v, row)
	}
	copy(c.order, sortByHighHalf(c.order, spare, 0, math.MaxUint32))
	for from, to := 0, 0; from < len(values); from = to {
		for to = from + 1; to < len(values) && c.order[to]>>32 == c.order[from]>>32; {
			to++
		}
		if to > from+1 {
			slices.SortFunc(c.order[from:to], func(a, b uint64) int {
				return cmp.Compare(values[uint32(a)], values[uint32(b)])
			})
		}
	}
	rank := 0
	for i, key := range c.order {
		row := uint32(key)
		if values[row] != values[uint32(c.order[rank])] {
			rank = i
		}
		c.rank[row], c.order[i] = uint32(rank), uint64(rank)<<32|uint64(row)
	}
	return c
}

// below returns a random number from 0 to n−1.
func (g *grower) below(n int) int {
	high, _ := bits.Mul64(g.random.Uint64(), uint64(n))
	return int(high)
}

// draw takes the bootstrap sample for the next trees.
func (g *grower) draw(seed uint64) {
	g.seed = seed
	g.random.Seed(seed, 0)
	clear(g.weights)
	for range g.weights {
		g.weights[g.below(len(g.weights))]++
	}
	drawn, n := vec.Resize(&g.drawn, len(g.weights)), 0
	for row, weight := range g.weights {
		drawn[n] = sample{uint32(row), uint32(g.y[row]), weight}
		n += int(min(weight, 1))
	}
	g.drawn = drawn[:n]
}

// grow returns the tree of the drawn sample. Its nodes are valid until the next call.
func (g *grower) grow(tries int) tree {
	g.random.Seed(g.seed, 1)
	for j := range g.features {
		g.features[j] = j
	}
	g.tries, g.samples = tries, append(g.samples[:0], g.drawn...)
	g.tree = tree{Nodes: append(g.tree.Nodes[:0], treeNode{})}
	g.branch(0, g.samples)
	return g.tree
}

// branch makes the given node, and all below it, from its samples.
func (g *grower) branch(at int, samples []sample) {
	first := samples[0].class
	if !slices.ContainsFunc(samples, func(s sample) bool { return s.class != first }) {
		g.tree.Nodes[at] = treeNode{Feature: pureLeaf, Next: int32(first)}
		return
	}
	feature := g.choose(samples)
	if feature < 0 {
		shares := make([]float64, len(g.total))
		for class, weight := range g.total {
			shares[class] = float64(weight) / float64(g.weight)
		}
		g.tree.Nodes[at] = treeNode{Feature: mixedLeaf, Next: int32(len(g.tree.Mixed))}
		g.tree.Mixed = append(g.tree.Mixed, shares)
		return
	}
	n, threshold := g.partition(samples, feature, g.best.rank)
	next := len(g.tree.Nodes)
	g.tree.Nodes = append(g.tree.Nodes, treeNode{}, treeNode{})
	g.tree.Nodes[at] = treeNode{threshold, int32(feature), int32(next)}
	g.branch(next, samples[:n])
	g.branch(next+1, samples[n:])
}

// choose draws features until it has tried enough and one of them varies. It
// returns the best, or −1 where all are constant.
func (g *grower) choose(samples []sample) int {
	g.enter(samples)
	defer g.leave()
	chosen := -1
	for i := 0; i < len(g.features) && (i < g.tries || chosen < 0) && !g.perfect(); i++ {
		j := i + g.below(len(g.features)-i)
		g.features[i], g.features[j] = g.features[j], g.features[i]
		if g.improve(&g.columns[g.features[i]]) {
			chosen = g.features[i]
		}
	}
	return chosen
}

// partition moves the samples whose rank is below limit to the front. It returns
// their number, and the value midway between the two sides.
func (g *grower) partition(samples []sample, feature int, limit uint32) (int, float64) {
	column := g.columns[feature]
	left, lastLeft, firstRight := separate(samples, g.spare, column.rank, limit)
	value := func(offset uint32) float64 { return g.train.X[uint32(column.order[limit+offset])][feature] }
	low, high := value(lastLeft), value(firstRight)
	if middle := low/2 + high/2; middle >= low && middle < high {
		return left, middle
	}
	return left, low
}

// separate does the moving. It counts ranks from the limit with wrap-around, so
// that the largest is the last on the left and the least is the first on the right.
//
//go:noinline
func separate(samples, spare []sample, rank []uint32, limit uint32) (left int, largest, least uint32) {
	least = math.MaxUint32
	for i, s := range samples {
		offset := rank[s.row] - limit
		largest, least = max(largest, offset), min(least, offset)
		samples[left], spare[i-left] = s, s
		left += int(offset >> 31)
	}
	copy(samples[left:], spare)
	return left, largest, least
}
