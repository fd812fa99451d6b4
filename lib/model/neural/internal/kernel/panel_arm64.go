//go:build goexperiment.simd

package kernel

// run computes the first 16 columns, and returns how many it has done.
func (p *panel) run(int) int {
	panel16NEON(p)
	return 16
}

//go:noescape
func panel16NEON(p *panel)

func leaveVectors() {}
