// Package feature turns a window of a recording into a row of numbers.
package feature

import (
	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A Window is one stretch of a recording, or all of it.
type Window struct {
	Channels []dataset.Signal
	Attr     map[string]string // the catalog row, such as "rpm", less its label and unit
}

// An Extractor computes one set of features. It learns nothing from data, so it
// cannot carry anything from test rows to training rows. It must be safe for
// concurrent use and leave the window as it is.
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
		"psd":            param.KindOf[Extractor](PSD{DB: true}),
		"fft":            param.KindOf[Extractor](FFT{DB: true}),
		"time":           param.KindOf[Extractor](Time{}),
		"spectrum":       param.KindOf[Extractor](Spectrum{}),
		"wavelet-packet": param.KindOf[Extractor](WaveletPacket{Wavelet: "db4", Level: 4}),
		"stats":          param.KindOf[Extractor](Stats{Use: []string{"mean", "rms", "skewness", "kurtosis"}}),
		"bands":          param.KindOf[Extractor](Bands{Frame: 256, Floor: 16}),
		"columns":        param.KindOf[Extractor](Columns{}),
		"envelope":       param.KindOf[Extractor](Envelope{Method: bearing.DefaultMethod()}),
		"envelope-peaks": param.KindOf[Extractor](EnvelopePeaks{Low: 500, High: 6000, Harmonics: 5}),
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
