package task

import (
	"sync"

	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// A room holds the samples of one recording after another, which saves clearing and collecting their memory.
type room struct {
	channels [][]float64
	used     int
}

var rooms = sync.Pool{New: func() any { return new(room) }}

// allocate returns space for the samples of one more channel. Its contents are arbitrary.
func (r *room) allocate(samples int) []float64 {
	const largest = 1 << 22 // a longer channel should be freed as soon as it has been used
	if samples > largest {
		return make([]float64, samples)
	}
	if r.used == len(r.channels) {
		r.channels = append(r.channels, nil)
	}
	r.used++
	return vec.Resize(&r.channels[r.used-1], samples)[:samples:samples]
}

// release gives the room to a later recording, which overwrites the samples.
func (r *room) release() {
	r.used = 0
	rooms.Put(r)
}
