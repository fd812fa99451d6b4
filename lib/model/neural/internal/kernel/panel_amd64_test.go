//go:build goexperiment.simd

package kernel

import (
	"simd/archsimd"
	"testing"
)

// TestProductWithoutAVX512 adds the narrower loop on a processor where TestProduct ran the wider.
func TestProductWithoutAVX512(t *testing.T) {
	if !archsimd.X86.AVX512() {
		t.Skip("this processor has one width")
	}
	avx512 = false
	defer func() { avx512 = true }()
	checkProducts(t)
}
