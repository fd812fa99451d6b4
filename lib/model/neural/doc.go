// Package neural holds the neural networks, which GoMLX's Go backend runs:
// [CNN] on raw windows, and [MLP] and [LBFGS] on features. [Network] makes a
// learner from a forward function of your own. [Adaptation] adds Deep CORAL or DANN.
//
// The networks compute in float32, and need a build with GOEXPERIMENT=simd.
// Importing this package pins GoMLX's kernels for the whole process, so that a
// fit gives the same bits on every x86-64 processor with AVX2.
package neural
