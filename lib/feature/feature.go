// Package feature turns a window of a recording into a row of numbers.
//
// The zero value of a feature set has the same defaults as its kind has in a manifest. Each field that is left zero
// also takes its default. If zero or false is a valid setting, the field is a pointer.
package feature

import (
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A Window is one part of a recording, or all of it.
type Window struct {
	Channels []dataset.Signal
	Attr     map[string]string // the catalog row, such as "rpm", without its label and unit
	// Numbers is for [Columns] alone, which gets a feature table's numbers here and not as text in Attr.
	Numbers dataset.Numbers
}

// An Extractor computes one set of features. It learns nothing from data, so it cannot carry anything from test
// rows to training rows. It must be safe for concurrent use and must not change the window.
type Extractor interface {
	// Names returns the name of each feature of a window like w.
	Names(w Window) []string
	// Extract appends the features of w to dst.
	Extract(dst []float64, w Window) ([]float64, error)
}

// Kinds returns the general feature sets by the names that manifests use.
func Kinds() map[string]param.Kind[Extractor] {
	return map[string]param.Kind[Extractor]{
		"raw":            param.KindOf[Extractor](Raw{}),
		"psd":            param.KindOf[Extractor](PSD{}),
		"fft":            param.KindOf[Extractor](FFT{}),
		"time":           param.KindOf[Extractor](Time{}),
		"spectrum":       param.KindOf[Extractor](Spectrum{}),
		"wavelet-packet": param.KindOf[Extractor](WaveletPacket{}),
		"stats":          param.KindOf[Extractor](Stats{}),
		"bands":          param.KindOf[Extractor](Bands{}),
		"columns":        param.KindOf[Extractor](Columns{}),
		"envelope":       param.KindOf[Extractor](Envelope{}),
		"envelope-peaks": param.KindOf[Extractor](EnvelopePeaks{}),
		"grounds":        param.KindOf[Extractor](Grounds{}),
		"setup":          param.KindOf[Extractor](Setup{}),
	}
}

// ChannelNames returns names once for each channel of w, as in "DE.rms".
func ChannelNames(w Window, names ...string) []string {
	all := make([]string, 0, len(names)*len(w.Channels))
	for _, c := range w.Channels {
		for _, name := range names {
			all = append(all, c.Name+"."+name)
		}
	}
	return all
}
