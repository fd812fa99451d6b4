package sim

import (
	"context"
	"fmt"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A Simulator lists the recordings that a seed gives. Each is computed when it
// is loaded, from the seed and its own catalog row alone.
type Simulator interface {
	Catalog(seed uint64) *dataset.Catalog
}

// Open checks a simulator's settings, and returns the catalog that a study with this seed reads.
func Open(s Simulator, seed uint64) (*dataset.Catalog, error) {
	if err := param.Validate(s); err != nil {
		return nil, err
	}
	c := s.Catalog(param.Seed(seed, "data"))
	c.Recipe = []any{param.Filled(s), seed}
	return c, nil
}

// Kinds returns the general simulators by the names that manifests give as dataset.
func Kinds() map[string]param.Kind[Simulator] {
	return map[string]param.Kind[Simulator]{
		"sim-bearings": param.KindOf[Simulator](Bearings{}),
		"sim-gaussian": param.KindOf[Simulator](Gaussian{}),
	}
}

// A Source is a [dataset.Source] that computes recordings and reads no file.
type Source struct {
	Channels []string
	// Record computes some of the Channels of a recording.
	Record func(r dataset.Recording, channels []string) ([]dataset.Signal, error)
}

// Load computes the named channels of a recording.
func (s Source) Load(
	ctx context.Context, r dataset.Recording, channels []string,
) ([]dataset.Signal, []dataset.Input, error) {
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	for _, name := range channels {
		if !slices.Contains(s.Channels, name) {
			return nil, nil, lists.Unknown("channel", name, s.Channels)
		}
	}
	signals, err := s.Record(r, channels)
	return signals, nil, err
}

// Digest always fails, since there is no file.
func (Source) Digest(_ context.Context, name string) (string, error) {
	return "", fmt.Errorf("a simulator has no file %q", name)
}
