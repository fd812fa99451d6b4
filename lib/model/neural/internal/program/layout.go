package program

import (
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/shapes"

	"github.com/faultlab-go/faultlab/lib/model/neural/internal/kernel"
)

// This file has the operations that only move values.

func product(dims []int) int {
	n := 1
	for _, d := range dims {
		n *= d
	}
	return n
}

// strides returns the distance between neighbours along each axis of an array.
func strides(dims []int) []int {
	out := make([]int, len(dims))
	for axis := range dims {
		out[axis] = product(dims[axis+1:])
	}
	return out
}

// gather makes s copy its input, from an offset and with the given stride along each axis.
func (s *step) gather(offset int, from []int) {
	dims, to := s.dims, strides(s.dims)
	for axis, n := range dims {
		if n > 1 && from[axis] != to[axis] {
			s.run = func(out []float32, in [][]float32) { kernel.Move(out, in[0][offset:], dims, to, from) }
			return
		}
	}
	s.offset = offset // the values are in order already, so a view serves
}

// broadcast makes s repeat its input. Each axis of the input becomes the one that axes names.
func (s *step) broadcast(axes []int) {
	dims, from := s.inputs[0].dims, make([]int, len(s.dims))
	for axis, stride := range strides(dims) {
		if dims[axis] > 1 {
			from[axes[axis]] = stride
		}
	}
	s.gather(0, from)
}

func (r *recorder) BroadcastInDim(x value, shape shapes.Shape, axes []int) (value, error) {
	y, err := r.Function.BroadcastInDim(x, shape, axes)
	return r.record(y, err, []value{x}, func(s *step) bool {
		s.broadcast(axes)
		if len(axes) == len(s.dims) && slices.IsSorted(axes) {
			s.repeated = s.inputs[0]
		}
		return true
	})
}

func (r *recorder) Slice(x value, starts, limits, steps []int) (value, error) {
	y, err := r.Function.Slice(x, starts, limits, steps)
	return r.record(y, err, []value{x}, func(s *step) bool {
		offset, from := 0, strides(s.inputs[0].dims)
		for axis := range from {
			offset += starts[axis] * from[axis]
			from[axis] *= steps[axis]
		}
		s.gather(offset, from)
		return true
	})
}

func (r *recorder) Transpose(x value, permutation ...int) (value, error) {
	y, err := r.Function.Transpose(x, permutation...)
	return r.record(y, err, []value{x}, func(s *step) bool {
		if s.inputs[0].transposed != nil && slices.Equal(permutation, lastTwoSwapped(len(s.dims))) {
			s.inputs[0].transposed(s)
			return true
		}
		var from []int
		for _, axis := range permutation {
			from = append(from, strides(s.inputs[0].dims)[axis])
		}
		s.gather(0, from)
		return true
	})
}

func (r *recorder) Pad(x, fill value, axes ...compute.PadAxis) (value, error) {
	y, err := r.Function.Pad(x, fill, axes...)
	return r.record(y, err, []value{x, fill}, func(s *step) bool {
		dims := s.inputs[0].dims
		offset, to, from := 0, strides(s.dims), strides(dims)
		for axis, pad := range axes {
			if pad.Start < 0 || pad.End < 0 || pad.Interior != 0 {
				return false
			}
			offset += pad.Start * to[axis]
		}
		s.run = func(out []float32, in [][]float32) {
			kernel.Fill(out, in[1][0])
			kernel.Move(out[offset:], in[0], dims, to, from)
		}
		return true
	})
}

func (r *recorder) Concatenate(axis int, operands ...value) (value, error) {
	y, err := r.Function.Concatenate(axis, operands...)
	return r.record(y, err, operands, func(s *step) bool {
		rows := product(s.dims[:axis])
		s.run = func(out []float32, in [][]float32) {
			for row := range rows {
				for _, x := range in {
					n := len(x) / rows
					out = out[copy(out, x[row*n:][:n]):]
				}
			}
		}
		return true
	})
}
