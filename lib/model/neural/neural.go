package neural

import (
	"errors"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// ErrUnsupported is wrapped by Fit and Load where this build or this processor
// cannot run the networks.
var ErrUnsupported = errors.New("the neural networks cannot run here")

// Kinds returns this package's models by the names that manifests use.
func Kinds() map[string]param.Kind[model.Learner] {
	return map[string]param.Kind[model.Learner]{
		"cnn":       param.KindOf[model.Learner](CNN{}),
		"mlp":       param.KindOf[model.Learner](MLP{}),
		"mlp-lbfgs": param.KindOf[model.Learner](LBFGS{}),
	}
}

// Limits, which keep a mistyped setting from exhausting the memory.
const (
	maxNodes   = 4096
	maxWeights = 1 << 24
	maxBatch   = 1 << 25 // samples in one batch of raw windows
)
