// Package dataset lists recordings in catalogs, and fetches and loads them.
package dataset

import (
	"context"
	"errors"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dataset/sigfile"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// ErrUnavailable marks a built-in data set whose files no source can supply. For files that exist but are altered,
// see [ErrAltered].
var ErrUnavailable = errors.New("data unavailable")

// A Signal is one channel of a recording.
type Signal = sigfile.Signal

// Notes returns the warnings about the signals, without duplicates.
func Notes(signals []Signal) []string {
	return lists.Distinct(slices.Concat(lists.Map(signals, func(s Signal) []string { return s.Notes })...))
}

// A Recording is one row of a catalog.
type Recording struct {
	ID   string            // unique in its catalog and the same on every machine; usually the file name
	Attr map[string]string // the cells of the row by column name, except its Numbers; rows may share one map
	// Numbers contains the measurements of a feature table. In Attr they would need twenty times the memory.
	Numbers Numbers
}

// Cell returns the text in any column of the recording's row.
func (r Recording) Cell(column string) string {
	if j, ok := r.Numbers.find(column); ok {
		return r.Numbers.Text(j)
	}
	return r.Attr[column]
}

// A Catalog lists recordings and knows how to load them.
type Catalog struct {
	Name       string
	Simulated  bool
	Columns    []string // in order
	Recordings []Recording
	Source     Source
	// Recipe contains everything that a simulator's samples depend on: its settings and its seed. Work on a
	// simulated catalog without a recipe is not cached.
	Recipe any
}

// An Input is a file that a recording was read from.
type Input struct {
	Name   string // relative to the catalog or set, with forward slashes
	SHA256 string // of exactly the bytes that were decoded
}

// A Source loads the recordings of a catalog. It is safe for concurrent use.
type Source interface {
	// Load returns the named channels of r in order, each under the requested name, and the files that it read. The
	// caller must not modify the samples.
	Load(ctx context.Context, r Recording, channels []string) ([]Signal, []Input, error)
	// Digest returns the SHA-256 that the input called name has now.
	Digest(ctx context.Context, name string) (string, error)
}
