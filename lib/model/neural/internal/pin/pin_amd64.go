//go:build goexperiment.simd

package pin

import (
	"os"
	"simd/archsimd"
)

func pin() string {
	if !archsimd.X86.AVX2() || !archsimd.X86.FMA() {
		return "this processor does not have AVX2; use a processor that has it"
	}
	useDefaults("SIMD_AVX2", "AVX2_ASM", "AVX2_KC", "AVX2_MC", "AVX2_NC")
	os.Setenv("GOMLX_GO_SIMD_AVX512", "0")
	useWidth("256")
	return ""
}
