package feature

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset"
)

// A Span runs from one edge to the next occurrence of another edge. An edge is the name of a channel, followed by
// "+" for a rise through 0.5 or "-" for a fall, as in "door+".
type Span struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// An Item is the passage of one thing, such as a part on a conveyor, through a machine.
type Item struct {
	Start    float64          // seconds from the start of the stream
	Channels []dataset.Signal // all channels of the stream, over the item and a margin around it; see Cut
	first    []int            // the number in the stream of each channel's first sample here
	end      float64
}

// Find returns the times, in seconds of the stream, of a span within the item.
func (it Item) Find(s Span) (from, to float64, ok bool) {
	from, ok = it.edge(s.From, it.Start, it.end)
	if ok {
		to, ok = it.edge(s.To, math.Nextafter(from, math.Inf(1)), it.end)
	}
	return from, to, ok
}

// Cut returns a channel's samples from one time up to, but not including, another. They are shared with the item. A
// channel that is not in the stream has no samples.
func (it Item) Cut(channel string, from, to float64) dataset.Signal {
	c := channelIndex(it.Channels, channel)
	if c < 0 {
		return dataset.Signal{Name: channel}
	}
	s := it.Channels[c]
	s.Samples = s.Samples[it.index(c, from):it.index(c, max(from, to))]
	return s
}

// index returns the place of channel c's first sample at or after a time.
func (it Item) index(c int, seconds float64) int {
	s := it.Channels[c]
	at := math.Ceil(seconds * s.Rate)
	// The product is rounded, so settle it by the division that gives samples their times.
	if (at-1)/s.Rate >= seconds {
		at--
	} else if at/s.Rate < seconds {
		at++
	}
	return int(min(max(at-float64(it.first[c]), 0), float64(len(s.Samples))))
}

// edge returns the time of the first such edge from one time to another, both included.
func (it Item) edge(name string, from, to float64) (float64, bool) {
	channel, rises, _ := parseEdge(name)
	c := channelIndex(it.Channels, channel)
	if c < 0 {
		return 0, false
	}
	s := it.Channels[c]
	for i, end := max(it.index(c, from), 1), it.index(c, math.Nextafter(to, math.Inf(1))); i < end; i++ {
		if (s.Samples[i] > 0.5) == rises && (s.Samples[i-1] > 0.5) != rises {
			return float64(it.first[c]+i) / s.Rate, true
		}
	}
	return 0, false
}

func parseEdge(name string) (channel string, rises bool, err error) {
	if len(name) < 2 || !strings.ContainsAny(name[len(name)-1:], "+-") {
		return "", false, fmt.Errorf("%q is not an edge; write a channel followed by + or -, as in \"door+\"", name)
	}
	return name[:len(name)-1], strings.HasSuffix(name, "+"), nil
}

func channelIndex(channels []dataset.Signal, name string) int {
	return slices.IndexFunc(channels, func(s dataset.Signal) bool { return s.Name == name })
}

// A Gater finds the items in a stream of channels, each at its own rate, and discards what lies between them. Items
// pass one at a time. It keeps at most the longest item and the latest chunk in memory.
type Gater struct {
	// Dropped counts the items that took too long, or that overlapped with another item.
	Dropped int

	span    Span
	longest float64
	held    Item    // the samples that may still be needed, and the Start of an open item
	open    bool    // whether an item has begun and not ended
	scanned float64 // no edge before this time is left to find
}

// newGater returns a Gater of items that last for the given span, and at most
// longest seconds. It reads only the names and rates of the channels.
func newGater(channels []dataset.Signal, item Span, longest float64) (*Gater, error) {
	g := &Gater{span: item, longest: longest, held: Item{first: make([]int, len(channels))}}
	for _, c := range channels {
		if !(c.Rate > 0) || math.IsInf(c.Rate, 0) {
			return nil, fmt.Errorf("gating needs the rate of channel %s", c.Name)
		}
		g.held.Channels = append(g.held.Channels, dataset.Signal{Name: c.Name, Rate: c.Rate})
	}
	return g, checkSpan(item, channels)
}

// checkSpan reports an edge that is badly written, or on none of the channels.
func checkSpan(s Span, channels []dataset.Signal) error {
	for _, edge := range []string{s.From, s.To} {
		channel, _, err := parseEdge(edge)
		if err != nil {
			return err
		}
		if channelIndex(channels, channel) < 0 {
			return fmt.Errorf("the edge %s needs the channel %s", edge, channel)
		}
	}
	return nil
}

// Push takes the next samples of each channel, any number of them, and calls emit for each item that they complete.
// An item's samples are valid only until emit returns. No channel may get further ahead of another than the longest
// item.
func (g *Gater) Push(chunk [][]float64, emit func(Item) error) error {
	held := &g.held
	if len(chunk) != len(held.Channels) {
		return fmt.Errorf("the chunk has %d channels, expected %d", len(chunk), len(held.Channels))
	}
	known, ahead := math.Inf(1), 0.0 // every channel is here up to known
	for c, samples := range chunk {
		s := &held.Channels[c]
		s.Samples = append(s.Samples, samples...)
		n := float64(held.first[c] + len(s.Samples))
		known, ahead = min(known, n/s.Rate), max(ahead, (n-1)/s.Rate)
	}
	if ahead-known > g.longest {
		return fmt.Errorf("one channel stops at %.6g s, but another continues to %.6g s", known, ahead)
	}
	if err := g.scan(known, emit); err != nil {
		return err
	}
	keep := known
	if g.open {
		keep = held.Start
	}
	for c := range held.Channels {
		s, gone := &held.Channels[c], max(held.index(c, keep)-1, 0) // an edge needs the sample before it
		s.Samples, held.first[c] = slices.Delete(s.Samples, 0, gone), held.first[c]+gone
	}
	return nil
}

// scan follows the edges that come before the time known.
func (g *Gater) scan(known float64, emit func(Item) error) error {
	held, last := &g.held, math.Nextafter(known, math.Inf(-1))
	for {
		next, begins := held.edge(g.span.From, g.scanned, last)
		if g.open {
			limit := min(last, held.Start+g.longest)
			if begins {
				limit = min(limit, next)
			}
			if end, ends := held.edge(g.span.To, g.scanned, limit); ends {
				g.open, held.end = false, end
				if err := emit(*held); err != nil {
					return err
				}
			} else if begins || limit < last {
				g.open = false
				g.Dropped++
			}
		}
		if !begins {
			g.scanned = known
			return nil
		}
		g.open, held.Start, g.scanned = true, next, math.Nextafter(next, math.Inf(1))
	}
}

// Replay pushes a recording in small chunks, as a stream would deliver it.
func (g *Gater) Replay(w Window, emit func(Item) error) error {
	step := math.Inf(1) // seconds in which the fastest channel gives 4,096 samples
	for c, s := range w.Channels {
		if c >= len(g.held.Channels) || s.Name != g.held.Channels[c].Name || s.Rate != g.held.Channels[c].Rate {
			return fmt.Errorf("channel %s is not the one that the gater was made for", s.Name)
		}
		step = min(step, 4096/s.Rate)
	}
	chunk, done := make([][]float64, len(w.Channels)), make([]int, len(w.Channels))
	for n, more := 1.0, true; more; n++ {
		more = false
		for c, s := range w.Channels {
			end := int(min(math.Ceil(n*step*s.Rate), float64(len(s.Samples))))
			chunk[c], done[c] = s.Samples[done[c]:end], end
			more = more || end < len(s.Samples)
		}
		if err := g.Push(chunk, emit); err != nil {
			return err
		}
	}
	return nil
}
