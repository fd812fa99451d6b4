//go:build goexperiment.simd && (amd64 || arm64)

package pin

import "os"

// useDefaults removes the settings that choose other kernels, block sizes or fusions:
// those of every processor, and the given ones of this processor.
func useDefaults(names ...string) {
	names = append(names, "DOT_MATMUL", "FUSION", "CONV_NCHWC", "CONV_NCHW16C", "NOSIMD_KC", "NOSIMD_MC", "NOSIMD_NC")
	for _, name := range names {
		os.Unsetenv("GOMLX_GO_" + name)
	}
	os.Unsetenv("GOMLX_FUSION")
}

// useWidth sets the bits in a vector of package simd, which GoMLX's portable kernels use.
// That package might otherwise emulate its vectors. The "+" waives carry-less multiplication.
func useWidth(bits string) { os.Setenv("GODEBUG", os.Getenv("GODEBUG")+",simd=+"+bits) }
