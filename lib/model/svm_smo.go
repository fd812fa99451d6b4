package model

import (
	"context"
	"fmt"
	"math"

	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// smoTolerance is LIBSVM's bound on the violation of the optimality conditions.
const smoTolerance = 1e-3

// smo solves the dual problem of one pair of classes by sequential minimal
// optimisation, with the second-order choice of Fan, Chen and Lin (2005).
//
// The weights carry the sign of their class: they lie in [0, C] for the first
// and [−C, 0] for the second, and add up to 0. Each step raises one and lowers another.
type smo struct {
	classes  [2]int
	rows     []int  // the training rows, those of the first class first
	edges    [3]int // where each class starts and ends in rows
	c        float64
	weights  []float64
	gradient []float32 // ±1 − Σ weight × kernel
	carry    []float32 // the gradient's rounding error
	noRise   []float32 // −∞ where a weight is at its upper bound, else 0
	noFall   []float32 // likewise for the lower bound
	bounded  bool      // whether a weight has ever reached ±C
}

func (s *smo) solve(ctx context.Context, k *kernel, classes [2]int, c float64) error {
	s.start(k, classes, c)
	rise := vec.Best{Value: 1, At: s.edges[1] - 1}
	for steps := range max(10_000_000, 100*len(s.rows)) {
		if steps%256 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if rise.Value == barred {
			return nil
		}
		i := rise.At
		var fall vec.Best
		var widest float32
		var rowsI [2][]float32
		for side, class := range classes {
			from, to := s.edges[side], s.edges[side+1]
			rowsI[side] = k.row(s.rows[i], class)
			widest = max(widest, vec.Partner(&fall, from, s.gradient[from:to], s.noFall[from:to], rowsI[side], rise.Value))
		}
		if widest < smoTolerance {
			return nil
		}
		j := fall.At
		side := s.side(j)
		step := s.move(i, j, float64(rowsI[side][j-s.edges[side]]))
		rise = vec.Best{Value: barred}
		for side, class := range classes {
			from, to := s.edges[side], s.edges[side+1]
			vec.Descend(&rise, from, s.gradient[from:to], s.carry[from:to], s.noRise[from:to],
				rowsI[side], k.row(s.rows[j], class), float32(step))
		}
	}
	return fmt.Errorf("the SVM does not converge with c = %v and gamma = %v; use a smaller c", c, k.gamma)
}

var barred = float32(math.Inf(-1))

func (s *smo) start(k *kernel, classes [2]int, c float64) {
	s.rows = append(append(s.rows[:0], k.members[classes[0]]...), k.members[classes[1]]...)
	n := len(s.rows)
	s.classes, s.edges, s.c, s.bounded = classes, [3]int{0, len(k.members[classes[0]]), n}, c, false
	vec.Resize(&s.weights, n)
	vec.Resize(&s.gradient, n)
	vec.Resize(&s.carry, n)
	vec.Resize(&s.noRise, n)
	vec.Resize(&s.noFall, n)
	for i := range n {
		s.gradient[i], s.carry[i] = float32(1-2*s.side(i)), 0
		s.set(i, 0)
	}
}

// side returns 0 for a point of the first class, and 1 for one of the second.
func (s *smo) side(i int) int {
	if i < s.edges[1] {
		return 0
	}
	return 1
}

func (s *smo) bounds(i int) (low, high float64) {
	if s.side(i) == 0 {
		return 0, s.c
	}
	return -s.c, 0
}

// set gives point i a weight, held within its bounds.
func (s *smo) set(i int, weight float64) {
	s.noRise[i], s.noFall[i] = 0, 0
	if low, high := s.bounds(i); weight >= high {
		weight, s.noRise[i] = high, barred
	} else if weight <= low {
		weight, s.noFall[i] = low, barred
	}
	s.weights[i], s.bounded = weight, s.bounded || math.Abs(weight) == s.c
}

// move shifts the best amount of weight from j to i, and returns it.
func (s *smo) move(i, j int, kernel float64) float64 {
	_, high := s.bounds(i)
	low, _ := s.bounds(j)
	roomI, roomJ := high-s.weights[i], s.weights[j]-low
	step := min(float64(s.gradient[i]-s.gradient[j])/max(2-2*kernel, 1e-12), roomI, roomJ)
	// A weight that meets its bound must land on it, whatever the rounding.
	if step < roomI {
		high = s.weights[i] + step
	}
	if step < roomJ {
		low = s.weights[j] - step
	}
	s.set(i, high)
	s.set(j, low)
	return step
}

// machine returns the solution. Its bias is the mean gradient of the free
// weights or, with none, the middle of the range that the others allow.
func (s *smo) machine() pairMachine {
	m := pairMachine{Classes: s.classes}
	least, most, free := math.Inf(-1), math.Inf(1), 0.0
	for i, weight := range s.weights {
		if weight != 0 {
			m.Rows, m.Weights = append(m.Rows, s.rows[i]), append(m.Weights, weight)
		}
		switch gradient := float64(s.gradient[i]); {
		case s.noRise[i] == barred:
			most = min(most, gradient)
		case s.noFall[i] == barred:
			least = max(least, gradient)
		default:
			m.Bias += gradient
			free++
		}
	}
	if free == 0 {
		m.Bias, free = least+most, 2
	}
	m.Bias /= free
	return m
}
