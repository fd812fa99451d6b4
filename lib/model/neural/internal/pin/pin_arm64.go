//go:build goexperiment.simd

package pin

import "os"

// pin keeps GoMLX to NEON. Its SME kernels give wrong answers under QEMU, and on
// macOS it uses them only while the unit is free, so bits would follow scheduling.
func pin() string {
	useDefaults("SIMD_NEON", "NEON_ASM", "NEON_KC", "NEON_MC", "NEON_NC")
	os.Setenv("GOMLX_GO_SIMD_SME", "0")
	os.Setenv("GOMLX_GO_SIMD_SVE", "0")
	useWidth("128")
	return ""
}
