package model

import (
	"math"
	"math/bits"

	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// A splitter finds the best split of one node's samples.
//
// A split's purity is Σ left²/n(left) + Σ right²/n(right), over the weights of
// the classes on each side. The highest purity is the lowest Gini impurity.
type splitter struct {
	y       []int
	node    []sample
	inNode  []uint32 // the weight of each row in the node
	total   []int    // the weight of each class in the node
	present []int    // the classes that have any
	weight  int
	unsplit float64 // the purity with all on one side
	best    treeSplit

	left            []int // weights by class
	counts          []uint32
	bins            []rankBin
	steps           []sides
	keys, spareKeys []uint64
}

// A treeSplit sends left the rows whose rank is below its own.
type treeSplit struct {
	purity float64
	rank   uint32
}

func (s *splitter) enter(node []sample) {
	s.node, s.weight, s.present, s.best = node, 0, s.present[:0], treeSplit{}
	clear(s.total)
	for _, v := range node {
		s.inNode[v.row] = v.weight
		s.total[v.class] += int(v.weight)
	}
	squares := 0
	for class, weight := range s.total {
		if weight > 0 {
			s.present, s.weight, squares = append(s.present, class), s.weight+weight, squares+weight*weight
		}
	}
	s.unsplit = float64(squares) / float64(s.weight)
}

func (s *splitter) leave() {
	for _, v := range s.node {
		s.inNode[v.row] = 0
	}
}

// perfect reports whether the best split leaves both sides pure.
func (s *splitter) perfect() bool { return s.best.purity >= float64(s.weight) }

// improve looks for a better split by one feature, and reports whether it found one.
func (s *splitter) improve(column *rankedColumn) bool {
	was := s.best.purity
	// A bin spans 2^shift ranks, so as to hold a few samples for each class. Looking
	// inside one walks all its ranks, so a node that is small beside it is sorted instead.
	shift := max(4, bits.Len(uint(len(column.rank)*len(s.present)*4/len(s.node))))
	if 1<<shift <= 8*len(s.node) && 4<<shift <= len(column.rank) {
		s.searchBins(column, shift)
	} else {
		s.searchAll(column)
	}
	return s.best.purity > was
}

func (s *splitter) searchAll(column *rankedColumn) {
	keys, low, high := s.keys[:len(s.node)], uint32(math.MaxUint32), uint32(0)
	for i, v := range s.node {
		rank := column.rank[v.row]
		keys[i], low, high = uint64(rank)<<32|uint64(v.row), min(low, rank), max(high, rank)
	}
	if low < high {
		clear(s.left)
		s.scan(sortByHighHalf(keys, s.spareKeys, low, high), s.sides())
	}
}

// searchBins gives the result of searchAll without sorting. It counts the classes
// in bins of ranks, tries the bins' edges, and looks inside only those bins that
// could hold something better.
//
// Purity is convex in the left side's weights, and moving a unit of weight across
// changes it by at most 2. So inside a bin it is at most that of the better edge,
// plus twice the weight that is not of the bin's commonest class.
func (s *splitter) searchBins(column *rankedColumn, shift int) {
	count := (len(column.rank)-1)>>shift + 1
	counts, bins := vec.Resize(&s.counts, count*len(s.total)), vec.Resize(&s.bins, count)
	countBins(counts, s.node, column.rank, shift, count)
	clear(bins)
	for _, class := range s.present {
		accumulate(bins, counts[class*count:], s.total[class])
	}
	first, last := 0, count-1
	for bins[first].weight == 0 {
		first++
	}
	for last > first && bins[last-1].weight == s.weight {
		last--
	}
	if first < last {
		best := first + s.rateEdges(bins[first:last])
		s.offer(bins[best].sides, uint32(best+1)<<shift)
	}
	bins[last].purity = s.unsplit
	start, weight := s.unsplit, 0
	for b := first; b <= last; b++ {
		bin := &bins[b]
		limit := s.best.purity - float64(2*(bin.weight-weight-bin.commonest))
		hopeless := start <= limit && bin.purity <= limit
		start, weight = bin.purity, bin.weight
		if hopeless {
			continue
		}
		s.steps = s.steps[:0]
		for _, class := range s.present {
			s.left[class] = 0
			if b > 0 {
				s.left[class] = int(counts[class*count+b-1])
			}
			if inside := int(counts[class*count+b]) - s.left[class]; inside > 0 {
				s.steps = append(s.steps, s.step(class, inside))
			}
		}
		if before := s.sides(); s.promising(before) {
			s.scan(s.members(column, uint64(b)<<shift, uint64(b+1)<<shift), before)
		}
	}
}

// promising reports whether a bin may hold a better split, given the sides at its
// start and the steps that take each of its classes across. By convexity, none is
// better than taking some of the classes whole.
func (s *splitter) promising(before sides) bool {
	if len(s.steps) > 4 {
		return true // there are too many ways to try
	}
	for some := 1; some < 1<<len(s.steps)-1; some++ {
		corner := before
		for i, step := range s.steps {
			if some>>i&1 == 1 {
				corner = corner.plus(step)
			}
		}
		if s.purity(corner) > s.best.purity {
			return true
		}
	}
	return false
}

// rateEdges sets the purity of each bin, and returns the first best one.
//
//go:noinline
func (s *splitter) rateEdges(bins []rankBin) (best int) {
	var top uint64 // positive numbers sort as their bits do, which spares a branch
	for b := range bins {
		bin := &bins[b]
		bin.purity = s.purity(bin.sides)
		if bits := math.Float64bits(bin.purity); bits > top {
			top, best = bits, b
		}
	}
	return best
}

// A rankBin describes the split after a bin, and the bin's inside.
type rankBin struct {
	sides
	purity    float64
	commonest int // the largest weight of one class inside
}

// countBins sets counts to the weight in each of so many bins, class after class.
//
//go:noinline
func countBins(counts []uint32, node []sample, rank []uint32, shift, bins int) {
	clear(counts)
	for _, v := range node {
		counts[int(v.class)*bins+int(rank[v.row]>>(shift&31))] += v.weight
	}
}

// accumulate adds one class to bins, and turns its counts into running totals.
//
//go:noinline
func accumulate(bins []rankBin, counts []uint32, total int) {
	left := 0
	for b, w := range counts[:len(bins)] {
		bin := &bins[b]
		left += int(w)
		counts[b] = uint32(left)
		bin.sides = bin.plus(sides{left, left * left, (total - left) * (total - left)})
		bin.commonest = max(bin.commonest, int(w))
	}
}

// members returns the sorted keys of the node's rows whose rank is from low up to high.
//
//go:noinline
func (s *splitter) members(column *rankedColumn, low, high uint64) []uint64 {
	order := column.order[low:]
	for len(order) > 0 && order[0]>>32 < low { // ties that began in an earlier bin
		order = order[1:]
	}
	keys, inNode, n := s.keys, s.inNode, 0
	for _, key := range order {
		if key>>32 >= high {
			break
		}
		keys[n] = key
		n += int(-inNode[uint32(key)] >> 31)
	}
	return keys[:n]
}

// sides sums up a split: the weight on its left, and the squares of the classes' weights on each side.
type sides struct{ weight, leftSquares, rightSquares int }

func (a sides) plus(b sides) sides {
	return sides{a.weight + b.weight, a.leftSquares + b.leftSquares, a.rightSquares + b.rightSquares}
}

// sides sums up s.left.
func (s *splitter) sides() (sum sides) {
	for _, class := range s.present {
		left, right := s.left[class], s.total[class]-s.left[class]
		sum = sum.plus(sides{left, left * left, right * right})
	}
	return sum
}

// step returns the change to the sides when a weight of one class is added to s.left.
func (s *splitter) step(class, w int) sides {
	left := s.left[class]
	return sides{w, w * (2*left + w), w * (w - 2*(s.total[class]-left))}
}

// purity needs weight on both sides.
func (s *splitter) purity(at sides) float64 {
	return float64(at.leftSquares)/float64(at.weight) + float64(at.rightSquares)/float64(s.weight-at.weight)
}

// offer keeps a split if it is the best.
func (s *splitter) offer(at sides, rank uint32) {
	if purity := s.purity(at); purity > s.best.purity {
		s.best = treeSplit{purity, rank}
	}
}

// scan tries each split between sorted keys, given in s.left and at what lies before them.
func (s *splitter) scan(keys []uint64, at sides) {
	for i, next := range keys[1:] {
		row := uint32(keys[i])
		class, w := s.y[row], int(s.inNode[row])
		at = at.plus(s.step(class, w))
		s.left[class] += w
		if next>>32 != keys[i]>>32 {
			s.offer(at, uint32(next>>32))
		}
	}
}
