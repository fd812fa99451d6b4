// Package work runs the steps of a study on all cores, reports their progress, and keeps finished work on disk.
//
// Its options are carried by the context, so every call that gets the context uses them:
//
//	ctx = work.With(ctx, work.Options{Jobs: 1})
//
// No option changes a result.
package work

import (
	"cmp"
	"context"
	"runtime"
	"sync"
)

// Options say how work is done. A field that is left empty keeps the value that the context has.
type Options struct {
	Jobs     int                                 // folds or recordings to process in parallel; default: one per core
	Cache    string                              // a folder; default: [lib.CacheDir]
	NoCache  bool                                // neither read nor write finished work
	Progress func(stage string, done, total int) // calls do not overlap; the first of a stage has done == 0
	Warn     func(error)                         // is called for each piece of work that could not be cached
}

type optionsKey struct{}

// With returns a context that carries o.
func With(ctx context.Context, o Options) context.Context {
	outer := optionsOf(ctx)
	o.Jobs = cmp.Or(o.Jobs, outer.Jobs)
	o.Cache = cmp.Or(o.Cache, outer.Cache)
	o.NoCache = o.NoCache || outer.NoCache
	if o.Progress == nil {
		o.Progress = outer.Progress
	}
	if o.Warn == nil {
		o.Warn = outer.Warn
	}
	return context.WithValue(ctx, optionsKey{}, o)
}

func optionsOf(ctx context.Context) Options {
	o, _ := ctx.Value(optionsKey{}).(Options)
	return o
}

// Each calls do for 0 to n-1, in parallel, until one call fails. The error is that
// of the lowest number, so that it does not depend on scheduling. A stage with no name reports no progress.
func Each(ctx context.Context, stage string, n int, do func(i int) error) error {
	var (
		mu         sync.Mutex
		wg         sync.WaitGroup
		next, done int
		failed     = n
		first      error
	)
	o := optionsOf(ctx)
	if o.Jobs < 1 {
		o.Jobs = runtime.GOMAXPROCS(0)
	}
	report := func() {
		if o.Progress != nil && stage != "" && first == nil {
			o.Progress(stage, done, n)
		}
	}
	report()
	for range min(o.Jobs, n) {
		wg.Go(func() {
			mu.Lock()
			for next < failed && ctx.Err() == nil {
				i := next
				next++
				mu.Unlock()
				err := do(i)
				mu.Lock()
				if err != nil && i < failed {
					failed, first = i, err
				}
				done++
				report()
			}
			mu.Unlock()
		})
	}
	wg.Wait()
	return cmp.Or(ctx.Err(), first)
}
