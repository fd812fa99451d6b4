// Package neural holds the neural networks, which are GoMLX graphs: [CNN] on raw windows, and
// [MLP] and [LBFGS] on features. [Network] makes a learner from a forward function of your own.
// [Adaptation] adds Deep CORAL or DANN.
//
// The networks compute in float32, and need a build with GOEXPERIMENT=simd. The built-in ones give
// the same bits with AVX2, AVX-512 and NEON. A network of your own may need GoMLX's kernels.
// Importing this package pins those for the whole process, so that it gives the same bits on
// every x86-64 processor with AVX2.
package neural
