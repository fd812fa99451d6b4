// Package experiment turns a manifest into the calls of packages task and eval, and judges its claims.
//
// [Read] a [Manifest] and [Run] it, or [Open] it to get at its task and its folds first.
// Feature sets and models of your own get their names in a manifest through [Options].
// A study that is written in Go needs none of this: see package eval.
package experiment
