package feature

import (
	"errors"
	"slices"

	"github.com/faultlab-go/faultlab/lib/bearing"
)

// Grounds are the [bearing.Grounds] of one channel: all that the diagnoser's verdict rests on.
type Grounds struct{ Machine }

// Names returns the names of the three columns. A fault is its place in [bearing.Faults].
func (Grounds) Names(Window) []string { return []string{"fault", "strength", "doubt"} }

// Extract appends the grounds of w to dst.
func (g Grounds) Extract(dst []float64, w Window) ([]float64, error) {
	rpm, orders, err := g.of(w)
	if err != nil {
		return dst, err
	}
	if len(w.Channels) > 1 {
		return dst, errors.New("the grounds of a verdict come from one channel: name it in the feature set's channels")
	}
	a, err := bearing.DefaultMethod().Analyze(w.Channels[0].Samples, w.Channels[0].Rate, rpm, orders)
	if err != nil {
		return dst, err
	}
	found := a.Grounds()
	return append(dst, float64(slices.Index(bearing.Faults, found.Fault)), found.Strength, found.Doubt), nil
}

// Setup is the rate, the speed and the fault orders of a window. With [Raw] it is all that
// an analysis needs, for a model that must compare whole analyses.
type Setup struct{ Machine }

// Names returns the names of the six columns.
func (Setup) Names(Window) []string { return []string{"rate", "rpm", "bpfi", "bpfo", "bsf", "ftf"} }

// Extract appends the setup of w to dst.
func (s Setup) Extract(dst []float64, w Window) ([]float64, error) {
	rpm, o, err := s.of(w)
	if err != nil {
		return dst, err
	}
	return append(dst, w.Channels[0].Rate, rpm, o.BPFI, o.BPFO, o.BSF, o.FTF), nil
}
