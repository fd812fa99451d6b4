package program

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"

	"github.com/faultlab-go/faultlab/lib/model/neural/internal/kernel"
)

// backend and builder hand GoMLX a recorder in place of the Go backend's main function.
type backend struct {
	compute.Backend
	recorder *recorder
}

func (b *backend) Builder(name string) compute.Builder {
	inner := b.Backend.Builder(name)
	b.recorder.Function = inner.Main()
	return &builder{inner, b.recorder}
}

type builder struct {
	compute.Builder
	recorder *recorder
}

func (b *builder) Main() compute.Function { return b.recorder }

type value = compute.Value

// A recorder passes each operation on to the Go backend, which checks it and gives it a shape.
// For the operations that package kernel can do, it also notes a step.
type recorder struct {
	compute.Function
	steps      map[value]*step
	identified *step // of the latest Identity's operand
}

// record notes how to compute y, which the Go backend has returned with err. If the operands
// have steps, it calls define with a step that has its shape and inputs. That function
// completes the step, and reports whether it could.
func (r *recorder) record(y value, err error, operands []value, define func(s *step) bool) (value, error) {
	if err != nil || r.steps[y] != nil { // the backend returns an operation that it has seen before
		return y, err
	}
	shape, err := r.Shape(y)
	if err != nil || shape.DType != dtypes.Float32 || shape.Size() <= 0 {
		return y, err
	}
	s := &step{place: len(r.steps), dims: shape.Dimensions}
	for _, x := range operands {
		if r.steps[x] == nil {
			return y, nil
		}
		s.inputs = append(s.inputs, r.steps[x])
	}
	if define(s) {
		r.steps[y] = s
	}
	return y, nil
}

// asIs defines a step that needs no kernel.
func asIs(*step) bool { return true }

func (r *recorder) Parameter(name string, shape shapes.Shape, sharding *compute.ShardingSpec) (value, error) {
	y, err := r.Function.Parameter(name, shape, sharding)
	return r.record(y, err, nil, asIs)
}

func (r *recorder) Constant(flat any, dims ...int) (value, error) {
	y, err := r.Function.Constant(flat, dims...)
	return r.record(y, err, nil, func(s *step) bool {
		s.values = kernel.Make(s.size())
		copy(s.values, flat.([]float32))
		return true
	})
}

func (r *recorder) Identity(x value) (value, error) {
	r.identified = r.steps[x]
	y, err := r.Function.Identity(x)
	return r.record(y, err, []value{x}, asIs)
}

func (r *recorder) Reshape(x value, dims ...int) (value, error) {
	y, err := r.Function.Reshape(x, dims...)
	return r.record(y, err, []value{x}, asIs)
}
