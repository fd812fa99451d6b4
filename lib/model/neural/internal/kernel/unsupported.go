//go:build !goexperiment.simd || !(amd64 || arm64)

package kernel

// This build has no vector kernels, and refuses the networks before any of these is called.

const unsupported = "kernel: this build has no vector kernels"

func (*panel) run(int) int                          { panic(unsupported) }
func Map(_ Op, _, _, _ Rows, _, _ int)              { panic(unsupported) }
func Exp(_, _ []float32)                            { panic(unsupported) }
func Combine(_, _ []float32, _ []Term)              { panic(unsupported) }
func Adam(_, _, _, _ []float32, _, _, _, _ float32) { panic(unsupported) }
func Sums(_, _ []float32)                           { panic(unsupported) }
func Pool(_, _, _ []float32)                        { panic(unsupported) }
func PoolByAffine(_, _, _, _ []float32)             { panic(unsupported) }
func PoolByInput(_, _, _, _, _ []float32)           { panic(unsupported) }
func HiddenSums(_, _, _ []float32)                  { panic(unsupported) }
func Hidden(_, _, _, _ []float32)                   { panic(unsupported) }
func HiddenByAffine(_, _, _, _ []float32)           { panic(unsupported) }
func HiddenByInput(_, _, _, _, _, _ []float32)      { panic(unsupported) }
