package experiment

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/trained"
	"github.com/faultlab-go/faultlab/lib/work"
)

// Options say how a study is run. The zero value suits most studies. Only Models and Features can change a result.
type Options struct {
	work.Options               // the cores, the cache and the progress
	Store        dataset.Store // where the built-in data sets are; by default its cache also stores finished work

	// Models and Features add your own kinds, under the names that the manifest uses. Their work is not cached, so
	// a change to their code always takes effect.
	Models   map[string]param.Kind[model.Learner]
	Features map[string]param.Kind[feature.Extractor]

	// SkipUnsupported marks a model that cannot run on this machine as not run. Without it, such a model is an
	// error.
	SkipUnsupported bool
}

func (o Options) context(ctx context.Context) context.Context {
	o.Cache = cmp.Or(o.Cache, o.Store.Cache)
	return work.With(ctx, o.Options)
}

// Kinds returns the built-in kinds and the user's own.
func (o Options) Kinds() trained.Kinds {
	models, features := modelKinds(), featureKinds()
	maps.Copy(models, o.Models)
	maps.Copy(features, o.Features)
	return trained.Kinds{
		Learner: func(kind string, settings param.Values) (model.Learner, error) {
			return makeLearner(models, kind, settings)
		},
		Extractor: func(kind string, settings param.Values) (feature.Extractor, error) {
			return param.Make("feature set", features, kind, settings)
		},
		OwnModels:   slices.Collect(maps.Keys(o.Models)),
		OwnFeatures: slices.Collect(maps.Keys(o.Features)),
	}
}

// ReadTrained reads the model that `faultlab train` or [Study.Train] saved at path.
// Kinds of your own must be in o.
func ReadTrained(path string, o Options) (*trained.Model, error) {
	return trained.Read(path, o.Kinds())
}
