//go:build goexperiment.simd && (amd64 || arm64)

package kernel

import "simd"

// These kernels do the bias, ReLU and batch normalisation of a dense layer's product z. It has the shape
// [rows, channels]. The channels and the argument affine are as for [Pool]. Each kernel computes
// ReLU(z + bias) again, which is quicker than storing it.

// HiddenSums sets out to the sum of each channel after the ReLU, and then to the sums of squares.
func HiddenSums(out, z, bias []float32) {
	var zero simd.Float32s
	n, channels := len(z), len(bias)
	o, zs, bs := spanOf(out, 2*channels), spanOf(z, n), spanOf(bias, channels)
	for c := 0; c < channels; c += zero.Len() {
		b, sum, squares := load(bs, c), zero, zero
		for i := c; i < n; i += channels {
			x := larger(load(zs, i).Add(b), zero)
			sum, squares = sum.Add(x), squares.Add(x.Mul(x))
		}
		store(o, c, sum)
		store(o, channels+c, squares)
	}
	leaveVectors()
}

// Hidden sets out to the output of the ReLU, scaled and shifted.
func Hidden(out, z, bias, affine []float32) {
	var zero simd.Float32s
	n, channels := len(z), len(bias)
	o, zs, bs, as := spanOf(out, n), spanOf(z, n), spanOf(bias, channels), spanOf(affine, 2*channels)
	for c := 0; c < channels; c += zero.Len() {
		b, scale, shift := load(bs, c), load(as, c), load(as, channels+c)
		for i := c; i < n; i += channels {
			store(o, i, larger(load(zs, i).Add(b), zero).Mul(scale).Add(shift))
		}
	}
	leaveVectors()
}

// HiddenByAffine sets out to the gradient by affine, given the gradient v by the output of [Hidden].
func HiddenByAffine(out, z, bias, v []float32) {
	var zero simd.Float32s
	n, channels := len(z), len(bias)
	o, zs, bs, vs := spanOf(out, 2*channels), spanOf(z, n), spanOf(bias, channels), spanOf(v, n)
	for c := 0; c < channels; c += zero.Len() {
		b, byScale, byShift := load(bs, c), zero, zero
		for i := c; i < n; i += channels {
			x, slope := larger(load(zs, i).Add(b), zero), load(vs, i)
			byScale, byShift = byScale.Add(slope.Mul(x)), byShift.Add(slope)
		}
		store(o, c, byScale)
		store(o, channels+c, byShift)
	}
	leaveVectors()
}

// HiddenByInput sets out to the gradient by z, followed by the gradient by bias. It is given the
// gradients v by the output of [Hidden] and bySums by the output of [HiddenSums].
func HiddenByInput(out, z, bias, affine, v, bySums []float32) {
	var zero simd.Float32s
	n, channels := len(z), len(bias)
	o, zs, bs, vs := spanOf(out, n+channels), spanOf(z, n), spanOf(bias, channels), spanOf(v, n)
	as, sums := spanOf(affine, 2*channels), spanOf(bySums, 2*channels)
	for c := 0; c < channels; c += zero.Len() {
		b, scale, bySum, bySquares := load(bs, c), load(as, c), load(sums, c), load(sums, channels+c)
		twice, byBias := bySquares.Add(bySquares), zero
		for i := c; i < n; i += channels {
			x := load(zs, i).Add(b)
			slope := x.MulAdd(twice, bySum).Add(load(vs, i).Mul(scale)).Masked(x.Greater(zero))
			store(o, i, slope)
			byBias = byBias.Add(slope)
		}
		store(o, n+c, byBias)
	}
	leaveVectors()
}
