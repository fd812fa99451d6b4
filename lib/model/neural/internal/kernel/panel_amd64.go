//go:build goexperiment.simd

package kernel

import "simd/archsimd"

var avx512 = archsimd.X86.AVX512()

// run computes the first of so many columns, and returns how many it has done.
func (p *panel) run(columns int) int {
	switch {
	case !avx512:
		panel16AVX2(p)
	case columns >= 32:
		panel32AVX512(p)
		return 32
	default:
		panel16AVX512(p)
	}
	return 16
}

//go:noescape
func panel16AVX2(p *panel)

//go:noescape
func panel16AVX512(p *panel)

//go:noescape
func panel32AVX512(p *panel)

// leaveVectors must end each kernel, or Go's scalar instructions run slowly on some processors.
func leaveVectors() { archsimd.ClearAVXUpperBits() }
