package feature

import (
	"errors"
	"fmt"
	"math"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Board reduces a stream in the three steps of Gascón et al. (2022): it keeps the
// windows in which an item passes each sensor, takes indicators of each item, and
// then takes statistics of each indicator over a bundle of items. As an Extractor
// it treats its window as one bundle. Item and Gates have no default.
type Board struct {
	Item    Span     `json:"item"`    // the passage of an item through the whole machine
	Longest float64  `json:"longest"` // seconds; an item that takes longer is dropped
	Gates   []Gate   `json:"gates"`
	Bundle  []string `json:"bundle"` // the statistics over a bundle, as in [Stats]
}

// A Gate is a span of each item's passage, and the indicators to take from it.
type Gate struct {
	Span
	Time     string   `json:"time"` // names the span's length in seconds, to make it an indicator
	Channels []string `json:"channels"`
	Use      []string `json:"use"`   // statistics of the channels, as in [Stats]
	Bands    *Bands   `json:"bands"` // areas of their spectra; all three of its settings are required
}

// Defaults returns the values that are used for fields that are left zero.
func (Board) Defaults() any {
	return Board{Longest: 2, Bundle: []string{"mean", "median", "max", "min", "std", "skewness", "kurtosis"}}
}

// Validate checks the settings that do not depend on the data.
func (b Board) Validate() error {
	b = param.Filled(b)
	if !(b.Longest > 0) || len(b.Gates) == 0 {
		return errors.New("a board needs gates, and the setting longest must be above 0")
	}
	if err := (Stats{Use: b.Bundle}).Validate(); err != nil {
		return fmt.Errorf("bundle: %w", err)
	}
	for i, g := range b.Gates {
		if err := g.validate(); err != nil {
			return fmt.Errorf("gate %d: %w", i+1, err)
		}
	}
	return lists.Unique("indicator", b.IndicatorNames())
}

func (g Gate) validate() error {
	if (len(g.Channels) == 0) != (len(g.Use) == 0 && g.Bands == nil) || len(g.Channels) == 0 && g.Time == "" {
		return errors.New("give it a time, or channels together with use or bands")
	}
	var err error
	if len(g.Use) > 0 {
		err = Stats{Use: g.Use}.Validate()
	}
	if err == nil && g.Bands != nil {
		err = g.Bands.check()
	}
	return err
}

func (g Gate) extractors() []Extractor {
	var all []Extractor
	if len(g.Use) > 0 {
		all = append(all, Stats{Use: g.Use})
	}
	if g.Bands != nil {
		all = append(all, *g.Bands)
	}
	return all
}

// Gater returns the first step, for a stream of channels with these names and rates.
func (b Board) Gater(channels []dataset.Signal) (*Gater, error) {
	b = param.Filled(b)
	if err := b.Validate(); err != nil {
		return nil, err
	}
	for i, g := range b.Gates {
		if err := checkSpan(g.Span, channels); err != nil {
			return nil, fmt.Errorf("gate %d: %w", i+1, err)
		}
		for _, name := range g.Channels {
			if channelIndex(channels, name) < 0 {
				return nil, fmt.Errorf("gate %d needs the channel %s", i+1, name)
			}
		}
	}
	return newGater(channels, b.Item, b.Longest)
}

// IndicatorNames returns the names of an item's indicators, such as "current.rms".
func (b Board) IndicatorNames() []string {
	var names []string
	for _, g := range b.Gates {
		if g.Time != "" {
			names = append(names, g.Time)
		}
		for _, e := range g.extractors() {
			names = append(names, e.Names(g.Window(Item{}, 0, 0))...)
		}
	}
	return names
}

// Window returns the gate's channels of an item, between two times that [Item.Find] gave.
func (g Gate) Window(it Item, from, to float64) Window {
	w := Window{Channels: make([]dataset.Signal, len(g.Channels))}
	for i, name := range g.Channels {
		w.Channels[i] = it.Cut(name, from, to)
	}
	return w
}

// Indicators is the second step: it appends the indicators of one item to dst. It
// fails where the item did not open and close a gate, or did so too quickly.
func (b Board) Indicators(dst []float64, it Item) ([]float64, error) {
	for _, g := range b.Gates {
		from, to, ok := it.Find(g.Span)
		if !ok {
			return dst, fmt.Errorf("the item at %.6g s does not have the edge %s followed by the edge %s",
				it.Start, g.From, g.To)
		}
		if g.Time != "" {
			dst = append(dst, math.Round((to-from)*1e9)/1e9) // to the nanosecond, so that equal spans are equal
		}
		w := g.Window(it, from, to)
		for _, e := range g.extractors() {
			var err error
			dst, err = e.Extract(dst, w)
			if err != nil {
				return dst, fmt.Errorf("the item at %.6g s: %w", it.Start, err)
			}
		}
	}
	return dst, nil
}

// A Bundler is the third step. It keeps the indicators of the items of one bundle, since a median needs them all,
// and reuses that memory for the next.
type Bundler struct {
	stats   Stats
	columns []dataset.Signal
}

// Bundler returns an empty Bundler.
func (b Board) Bundler() *Bundler {
	b = param.Filled(b)
	bundler := &Bundler{stats: Stats{Use: b.Bundle}}
	for _, name := range b.IndicatorNames() {
		bundler.columns = append(bundler.columns, dataset.Signal{Name: name})
	}
	return bundler
}

// Add takes what [Board.Indicators] gave for one item.
func (b *Bundler) Add(indicators []float64) {
	for i := range b.columns {
		b.columns[i].Samples = append(b.columns[i].Samples, indicators[i])
	}
}

// Flush appends the statistics of the bundle to dst, and starts the next bundle.
func (b *Bundler) Flush(dst []float64) ([]float64, error) {
	dst, err := b.stats.Extract(dst, Window{Channels: b.columns})
	for i := range b.columns {
		b.columns[i].Samples = b.columns[i].Samples[:0]
	}
	return dst, err
}

// Names returns each indicator with each statistic of a bundle, as in "current.rms.mean".
func (b Board) Names(Window) []string {
	bundler := b.Bundler()
	return bundler.stats.Names(Window{Channels: bundler.columns})
}

// Extract streams w through the three steps, and appends its statistics to dst.
// It skips incomplete and dropped items, but they must be fewer than the rest.
func (b Board) Extract(dst []float64, w Window) ([]float64, error) {
	b = param.Filled(b)
	gater, err := b.Gater(w.Channels)
	if err != nil {
		return dst, err
	}
	bundler := b.Bundler()
	var row []float64
	var whole, incomplete int
	cause := fmt.Errorf("an item must pass from %s to %s without another item, and within %v s",
		b.Item.From, b.Item.To, b.Longest)
	err = gater.Replay(w, func(it Item) (err error) {
		row, err = b.Indicators(row[:0], it)
		if err != nil {
			incomplete, cause = incomplete+1, err
		} else {
			whole++
			bundler.Add(row)
		}
		return nil
	})
	if err != nil {
		return dst, err
	}
	if lost := incomplete + gater.Dropped; whole <= lost {
		return dst, fmt.Errorf("%d of %d items passed completely: %w", whole, whole+lost, cause)
	}
	return bundler.Flush(dst)
}
