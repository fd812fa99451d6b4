// Package experiment turns a manifest into calls to packages task and eval, and checks its claims.
//
// [Read] a [Manifest] and [Run] it, or [Open] it to inspect its task and its folds first. To use your own feature
// sets and models in a manifest, give them names in [Options]. A study that is written in Go does not need this
// package: see package eval.
package experiment
