package trained

import (
	"slices"

	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A Recipe names the parts of a model, so that they can be made again when it is read.
type Recipe struct {
	Features []FeatureSet
	Kind     string
	Settings param.Values // those that are not tuned
}

// A FeatureSet is a kind of extractor with its settings and channels.
type FeatureSet struct {
	Name     string       `json:"name"`
	Kind     string       `json:"kind"`
	Channels []string     `json:"channels"`
	Settings param.Values `json:"settings"`
}

// Kinds make parts from their names and settings. Package experiment has those of the library.
type Kinds struct {
	Learner                func(kind string, settings param.Values) (model.Learner, error)
	Extractor              func(kind string, settings param.Values) (feature.Extractor, error)
	OwnModels, OwnFeatures []string // the kinds that are defined outside the library
}

// Make makes the feature set.
func (f FeatureSet) Make(kinds Kinds) (feature.Set, error) {
	extractor, err := kinds.Extractor(f.Kind, f.Settings)
	return feature.Set{Extractor: extractor, Name: f.Name, Channels: f.Channels}, err
}

// own returns, as keys, the kinds in use that are defined outside the library.
func (k Kinds) own(kind string, sets []FeatureSet) map[string]string {
	own := map[string]string{}
	if slices.Contains(k.OwnModels, kind) {
		own[kind] = ""
	}
	for _, f := range sets {
		if slices.Contains(k.OwnFeatures, f.Kind) {
			own[f.Kind] = ""
		}
	}
	return own
}
