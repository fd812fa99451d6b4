package experiment

import (
	"context"
	"maps"
	"runtime"
	"sync"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Options say how a study is run. The zero value suits most, and none but
// Models and Features changes a result.
type Options struct {
	Jobs     int                                 // folds or recordings at a time; default: one a core
	Store    dataset.Store                       // its cache holds finished work too
	NoCache  bool                                // neither read nor write finished work
	Progress func(stage string, done, total int) // may be nil; calls do not overlap

	// Models and Features add your own kinds, by the names that the manifest uses.
	Models   map[string]param.Kind[model.Learner]
	Features map[string]param.Kind[feature.Extractor]
	// Versions lets work with your own kinds be cached, by the kind's name.
	// Change the text whenever you change the code.
	Versions map[string]string

	// SkipUnsupported marks a model that cannot run on this machine as not run,
	// where otherwise it is an error.
	SkipUnsupported bool
}

func (o Options) models() map[string]param.Kind[model.Learner] {
	kinds := modelKinds()
	maps.Copy(kinds, o.Models)
	return kinds
}

func (o Options) features() map[string]param.Kind[feature.Extractor] {
	kinds := featureKinds()
	maps.Copy(kinds, o.Features)
	return kinds
}

// version returns the part of a cache key that stands for a kind's code.
func (o Options) version(kind string, own bool) key {
	switch {
	case !own:
		return "built-in"
	case o.Versions[kind] == "":
		return uncached
	}
	return newKey(o.Versions[kind])
}

// ballast is never touched, so it takes no memory, but the garbage collector counts
// it as in use. A small study would otherwise be collected after every few recordings.
var ballast = make([]byte, 12<<20)

// each calls do for 0 to n-1, on o.Jobs goroutines, until one fails. The error is
// that of the lowest number, so that it does not depend on scheduling.
func (o Options) each(ctx context.Context, stage string, n int, do func(i int) error) error {
	var (
		mu         sync.Mutex
		wg         sync.WaitGroup
		next, done int
		failed     = n
		first      error
	)
	jobs := o.Jobs
	if jobs < 1 {
		jobs = runtime.GOMAXPROCS(0)
	}
	for range min(jobs, n) {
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
				if done++; o.Progress != nil && first == nil {
					o.Progress(stage, done, n)
				}
			}
			mu.Unlock()
		})
	}
	wg.Wait()
	runtime.KeepAlive(ballast)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return first
}
