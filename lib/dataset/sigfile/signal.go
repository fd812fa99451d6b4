package sigfile

import "image"

// A Signal is one channel of a recording: a series of samples, or an image.
type Signal struct {
	Name    string
	Rate    float64 // Hz; 0 where unknown
	Samples []float64
	Image   image.Image // nil for a series
	Uneven  error       // why the file's times give no rate, if they jump or drift
	Length  int         // samples in the file; more than len(Samples) only after [Options.Keep]
	Notes   []string    // warnings for the user, such as a rate that conflicts with the file
}
