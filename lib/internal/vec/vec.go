// Package vec holds the inner loops that are worth vector instructions.
//
// Each is defined by its portable loop. Where the build has GOEXPERIMENT=simd
// and the processor has AVX2, a vector kernel first does as much of the work
// as fills whole vectors, and the portable loop does the rest. Both do the same
// operations in the same order, so the bits never depend on the processor. That
// is why products are converted explicitly: it forbids the compiler to fuse them.
package vec

import "slices"

// Resize gives a reused buffer the length n, and returns it. Its contents are arbitrary.
func Resize[T any](buffer *[]T, n int) []T {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}
