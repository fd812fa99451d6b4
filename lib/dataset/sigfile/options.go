package sigfile

import (
	"fmt"
	"io"
	"math"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// NoTime is the [Options.Time] of a file with no time column.
const NoTime = "none"

// Options contain what a user states about a file. The zero value states nothing.
type Options struct {
	// Rate is the sampling rate in Hz. It overrides the rate in the file, with a note if they differ.
	Rate float64
	// Time names the time column of delimited text, with its unit if the file
	// gives none: "ch1", "Time (ms)" or [NoTime].
	Time string
	// Encoding is the encoding of text with no byte-order mark, such as "windows-1252". The default is UTF-8.
	Encoding string
	// Keep returns how many of the first samples to keep from a channel of a
	// binary file, given its length and its rate, or 0 if that is not yet known.
	// By default all are kept.
	Keep func(length int, rate float64) int
	// Allocate returns the memory for the samples of a channel of a binary file. By default it is new.
	Allocate func(samples int) []float64
}

// Check reports an impossible rate or an unknown encoding.
func (o Options) Check() error {
	if !(o.Rate >= 0) || math.IsInf(o.Rate, 0) {
		return fmt.Errorf("the rate must be positive, not %v", o.Rate)
	}
	_, err := o.encoding()
	return err
}

func (o Options) encoding() (encoding.Encoding, error) {
	if o.Encoding == "" {
		return encoding.Nop, nil
	}
	e, err := htmlindex.Get(o.Encoding)
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q; use a name such as windows-1252, gbk, shift_jis or utf-16le", o.Encoding)
	}
	return e, nil
}

// ReadFile returns every channel of the file at path.
func ReadFile(path string) ([]Signal, error) { return Options{}.ReadChannels(path) }

// ReadChannels is [Options.ReadChannels] with no options.
func ReadChannels(path string, names ...string) ([]Signal, error) {
	return Options{}.ReadChannels(path, names...)
}

// Decode is [Options.Decode] with no options.
func Decode(r io.Reader, size int64, names ...string) ([]Signal, error) {
	return Options{}.Decode(r, size, names...)
}

// DecodeRows is [Options.DecodeRows] with no options.
func DecodeRows(r io.Reader, size int64, name string) ([]Signal, error) {
	return Options{}.DecodeRows(r, size, name)
}
