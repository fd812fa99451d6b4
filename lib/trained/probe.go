package trained

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// A Probe is the output of a model that uses the user's own code, for a fixed window of noise, at the time of
// training. The file contains no code, so the probe is used to detect a change in that code.
type Probe struct {
	Attr   map[string]string `json:"attributes"` // of the first recording, for features that use an attribute such as the speed
	Values []float64         `json:"values"`     // the features, and then the classes' scores
}

func (t *Model) probe(attr map[string]string) (*Probe, error) {
	rng := param.Rand(0, "probe")
	var signals []dataset.Signal
	for c, name := range t.Framing.Channels {
		length := t.Framing.Window
		if length == 0 {
			length = t.Sizes[c][0]
		}
		if length < 1 || length > task.MaxValues {
			return nil, errors.New("its length is out of range")
		}
		noise := lists.Map(make([]float64, length), func(float64) float64 { return rng.Float64() - 0.5 })
		signals = append(signals, dataset.Signal{Name: name, Rate: cmp.Or(t.Framing.Rate, t.Rates[c]), Samples: noise})
	}
	x, err := t.features(task.Windows{Signals: signals, Attr: attr, Starts: []int{0}})
	if err != nil {
		return nil, err
	}
	p, err := t.classifier.Predict(x)
	return &Probe{attr, slices.Concat(x[0], slices.Concat(p.Scores...))}, err
}

func (t *Model) checkProbe() error {
	if t.Probe == nil || len(t.Own) == 0 {
		return nil
	}
	const rounding = 1e-4 // of a network on another processor
	now, err := t.probe(t.Probe.Attr)
	if err != nil || !floats.EqualApprox(now.Values, t.Probe.Values, rounding) {
		return fmt.Errorf("the code of %s has changed since the model was trained; train it again", lists.Text(slices.Sorted(maps.Keys(t.Own))))
	}
	return nil
}
