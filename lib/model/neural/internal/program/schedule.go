package program

import (
	"slices"

	"github.com/faultlab-go/faultlab/lib/model/neural/internal/kernel"
)

// A step is one value of a graph. It is the output of a kernel, a view of its one input
// (if it has no kernel), or an input or constant of the graph (if it has no inputs either).
type step struct {
	place  int // in the order in which the graph was built
	dims   []int
	inputs []*step // nil stands for a value that only GoMLX can compute
	run    Kernel
	offset int // at which a view starts

	inPlace    bool        // whether the kernel may write over an input of its own size
	repeated   *step       // if set, this step repeats that one, as broadcasting in arithmetic would
	transposed func(*step) // if set, it defines a step as this one with its last two axes swapped

	values    []float32
	arguments [][]float32 // the values of the inputs
	readers   int         // that have not run yet
}

func (s *step) size() int { return product(s.dims) }

func (s *step) isView() bool { return s.run == nil && len(s.inputs) > 0 }

// owner returns the step that holds the memory of s.
func (s *step) owner() *step {
	for s.isView() {
		s = s.inputs[0]
	}
	return s
}

// schedule gives memory to the steps that the outputs need, and returns the kernels among them,
// in order. Memory is reused once its last reader has run, which keeps the work in the cache.
func schedule(outputs []*step) (kernels []*step, ok bool) {
	order, ok := needed(outputs)
	if !ok {
		return nil, false
	}
	for _, s := range outputs {
		s.owner().readers++
	}
	for _, s := range order {
		for _, input := range s.inputs {
			input.owner().readers++
		}
	}
	free := map[int][][]float32{} // by size
	release := func(input *step) {
		owner := input.owner()
		owner.readers--
		if owner.readers == 0 && owner.run != nil {
			free[owner.size()] = append(free[owner.size()], owner.values)
		}
	}
	for _, s := range order {
		size := s.size()
		var held []*step // the inputs that must last until s is complete
		for _, input := range s.inputs {
			s.arguments = append(s.arguments, input.values)
			if s.inPlace && input.size() == size {
				release(input)
			} else {
				held = append(held, input)
			}
		}
		switch spare := free[size]; {
		case s.isView():
			s.values = s.inputs[0].values[s.offset:][:size]
		case s.run == nil:
		case len(spare) > 0:
			s.values, free[size] = spare[len(spare)-1], spare[:len(spare)-1]
		default:
			s.values = kernel.Make(size)
		}
		for _, input := range held {
			release(input)
		}
	}
	return slices.DeleteFunc(order, func(s *step) bool { return s.run == nil }), true
}

// needed returns the steps that the outputs depend on, each after its inputs.
// It reports whether all of them are known.
func needed(outputs []*step) (order []*step, ok bool) {
	seen := map[*step]bool{}
	var visit func(steps []*step)
	visit = func(steps []*step) {
		for _, s := range steps {
			if seen[s] {
				continue
			}
			seen[s] = true
			if s != nil {
				visit(s.inputs)
				order = append(order, s)
			}
		}
	}
	visit(outputs)
	// In the order of building, a layer's two gradients are neighbours, and share the cache.
	slices.SortStableFunc(order, func(a, b *step) int { return a.place - b.place })
	return order, !seen[nil]
}
