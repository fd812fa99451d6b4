// Package pin keeps GoMLX's own kernels to AVX2 on x86-64 and to NEON on arm64,
// since its kernels of another width add in another order and give other bits.
//
// GoMLX and the standard simd package read the environment as they initialise.
// Go initialises, of the packages whose imports are done, the one whose path
// sorts first. This one sorts before both and imports only what both import,
// so it always runs before them. Another import could break that.
package pin

// Problem says why this build or processor cannot run the networks, and how to
// fix that. It is empty where they can run.
var Problem = pin()
