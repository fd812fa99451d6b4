package feature

import (
	"slices"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A Set gives an extractor its own name, only some of a window's channels, or steps before it:
//
//	feature.Set{Extractor: feature.Time{}, Channels: []string{"FE"}}
type Set struct {
	Extractor Extractor
	Name      string   // default: the extractor's
	Channels  []string // default: all
	Steps     Steps
}

// AsSet returns an extractor as a Set.
func AsSet(e Extractor) Set {
	if set, ok := e.(Set); ok {
		return set
	}
	return Set{Extractor: e}
}

// Names returns the extractor's names for the chosen channels.
func (s Set) Names(w Window) []string {
	w.Channels, _ = s.Pick(w.Channels) // Extract reports a missing channel
	return s.Extractor.Names(w)
}

// Extract appends the extractor's features of the chosen channels to dst. Outside a task, the steps treat the
// window as the whole recording.
func (s Set) Extract(dst []float64, w Window) (_ []float64, err error) {
	w.Channels, err = s.Pick(w.Channels)
	if err != nil {
		return dst, err
	}
	w.Channels, err = s.Steps.Recording(w.Channels, "")
	if err != nil {
		return dst, err
	}
	w.Channels = s.Steps.Window(w.Channels)
	return s.Extractor.Extract(dst, w)
}

// Pick returns the signals of the chosen channels.
func (s Set) Pick(signals []dataset.Signal) ([]dataset.Signal, error) {
	if s.Channels == nil {
		return signals, nil
	}
	picked := slices.Grow([]dataset.Signal(nil), len(s.Channels))
	for _, name := range s.Channels {
		signal, err := lists.Find("channel", name, signals, func(s dataset.Signal) string { return s.Name })
		if err != nil {
			return nil, err
		}
		picked = append(picked, signal)
	}
	return picked, nil
}
