//go:build goexperiment.simd && (amd64 || arm64)

package kernel

import "simd"

// These kernels do the batch normalisation, max pooling by 2 and ReLU of a convolution's
// output z. They work on one time step, or on a pair of steps that lie end to end. A step has
// the shape [rows, channels], and the channels are a multiple of 16. The argument affine holds
// each channel's scale, and then each channel's shift.

// Sums sets out to the sum of each channel of one step, and then to the sums of squares.
func Sums(out, z []float32) {
	var zero simd.Float32s
	channels := len(out) / 2
	o, zs := spanOf(out, len(out)), spanOf(z, len(z))
	for c := 0; c < channels; c += zero.Len() {
		sum, squares := zero, zero
		for i := c; i < len(z); i += channels {
			x := load(zs, i)
			sum, squares = sum.Add(x), squares.Add(x.Mul(x))
		}
		store(o, c, sum)
		store(o, channels+c, squares)
	}
	leaveVectors()
}

// Pool sets out to the largest of zero and the two steps of z, once they are scaled and shifted.
func Pool(out, z, affine []float32) {
	var zero simd.Float32s
	n, channels := len(out), len(affine)/2
	o, zs, as := spanOf(out, n), spanOf(z, 2*n), spanOf(affine, 2*channels)
	for row := 0; row < n; row += channels {
		for c := 0; c < channels; c += zero.Len() {
			scale, shift := load(as, c), load(as, channels+c)
			first, second := load(zs, row+c).MulAdd(scale, shift), load(zs, n+row+c).MulAdd(scale, shift)
			store(o, row+c, larger(larger(first, second), zero))
		}
	}
	leaveVectors()
}

// PoolByAffine sets out to the gradient by affine, given the gradient v by the output of [Pool].
func PoolByAffine(out, z, affine, v []float32) {
	var zero simd.Float32s
	n, channels := len(v), len(affine)/2
	o, zs, as, vs := spanOf(out, 2*channels), spanOf(z, 2*n), spanOf(affine, 2*channels), spanOf(v, n)
	clear(out[:2*channels])
	for row := 0; row < n; row += channels {
		for c := 0; c < channels; c += zero.Len() {
			scale, shift := load(as, c), load(as, channels+c)
			first, second := load(zs, row+c), load(zs, n+row+c)
			chosen := second.IfElse(first.MulAdd(scale, shift).Less(second.MulAdd(scale, shift)), first)
			slope := load(vs, row+c).Masked(chosen.MulAdd(scale, shift).Greater(zero))
			store(o, c, load(o, c).Add(slope.Mul(chosen)))
			store(o, channels+c, load(o, channels+c).Add(slope))
		}
	}
	leaveVectors()
}

// PoolByInput sets out to the gradient by both steps of z, given the gradients v by the output
// of [Pool] and bySums by the output of [Sums].
func PoolByInput(out, z, affine, v, bySums []float32) {
	var zero simd.Float32s
	n, channels := len(v), len(affine)/2
	o, zs, vs := spanOf(out, 2*n), spanOf(z, 2*n), spanOf(v, n)
	as, sums := spanOf(affine, 2*channels), spanOf(bySums, 2*channels)
	for row := 0; row < n; row += channels {
		for c := 0; c < channels; c += zero.Len() {
			scale, shift := load(as, c), load(as, channels+c)
			bySum, bySquares := load(sums, c), load(sums, channels+c)
			first, second := load(zs, row+c), load(zs, n+row+c)
			a, b := first.MulAdd(scale, shift), second.MulAdd(scale, shift)
			slope := load(vs, row+c).Mul(scale).Masked(larger(a, b).Greater(zero))
			bySecond, twice := slope.Masked(a.Less(b)), bySquares.Add(bySquares)
			store(o, row+c, first.MulAdd(twice, bySum).Add(slope.Sub(bySecond)))
			store(o, n+row+c, second.MulAdd(twice, bySum).Add(bySecond))
		}
	}
	leaveVectors()
}
