// Package dsp provides the signal processing that features and simulators share: Fourier transforms, windows,
// resampling and envelopes. Its functions work on plain slices, do not change their input and are safe for
// concurrent use.
package dsp
