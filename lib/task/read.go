package task

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/trace"
	"github.com/faultlab-go/faultlab/lib/work"
)

// A source is what all the views of a task share.
type source struct {
	spec    Spec
	catalog *dataset.Catalog

	// Reading the recordings sets these.
	surveys []Survey
	inputs  []dataset.Input
	rows    []Row
	key     work.Key // of the windows and their samples
	tables  sync.Map // of the library's own extractors, by request.id
}

// A Survey is what is kept of a recording once it has been read.
type Survey struct {
	Length int           // the samples that can be cut into windows
	Sizes  []int         // of each channel after resampling, in samples or pixels
	Grains []trace.Grain // of each channel after resampling
	Traces []trace.Trace // of each channel as it was recorded
	Inputs []dataset.Input
	Notes  []string // warnings about how its files were read
}

// IsRead reports whether the recordings have been read, and cut into windows.
func (t *Task) IsRead() bool { return t.source.surveys != nil }

// Surveys returns the survey of each of the catalog's recordings.
func (t *Task) Surveys() []Survey { return t.source.surveys }

// Inputs lists every file that was read, by name.
func (t *Task) Inputs() []dataset.Input { return t.source.inputs }

// read fills in the requests, and returns t with its windows as rows.
func (t *Task) read(ctx context.Context, requests []*request) (*Task, error) {
	if t.IsRead() {
		return t, t.source.fill(ctx, requests)
	}
	catalog := *t.source.catalog
	catalog.Recordings = lists.Map(t.FirstRows(), t.Recording)
	if len(catalog.Recordings) == 0 {
		return nil, errors.New("the task has no recordings")
	}
	t, err := New(&catalog, t.source.spec)
	if err != nil {
		return nil, err
	}
	t, err = t.relabel()
	if err != nil {
		return nil, err
	}
	if err := t.checkLabels(); err != nil {
		return nil, err
	}
	if err := catalog.Fetch(ctx); err != nil {
		return nil, err
	}
	s := t.source
	if err := s.inSamples(ctx); err != nil {
		return nil, err
	}
	s.key = s.catalogKey()
	var surveys []Survey
	if work.Get(ctx, s.key, &surveys) && s.unchanged(ctx, surveys) {
		if err := s.adopt(surveys); err != nil {
			return nil, err
		}
	}
	if err := s.fill(ctx, requests); err != nil {
		return nil, err
	}
	return t.relist(s.rows), nil
}

// fill makes sure of the surveys and of the requested tables. What the cache lacks comes
// from one pass over the recordings, of which each core holds one at a time.
func (s *source) fill(ctx context.Context, requests []*request) error {
	missing := lists.Filter(requests, func(r *request) bool { return s.surveys == nil || !s.recall(ctx, r) })
	if s.surveys != nil && len(missing) == 0 {
		return nil
	}
	surveys, parts, err := s.pass(ctx, missing)
	if errors.Is(err, errLarge) { // count the windows before any more work goes into them
		if err := s.fill(ctx, nil); err != nil {
			return err
		}
		return s.fill(ctx, missing)
	}
	if err != nil {
		return err
	}
	if s.surveys == nil {
		if s.catalog.Recipe == nil && len(inputsOf(surveys)) == 0 { // nothing says what made the samples
			s.key = work.Uncached
		}
		_ = work.Put(ctx, s.key, surveys) // the work goes on without the cache
		if err := s.adopt(surveys); err != nil {
			return err
		}
	}
	for i, r := range missing {
		r.table, err = s.stack(r.Name, parts[i])
		if err != nil {
			return err
		}
		parts[i] = nil
		if r.id == work.Uncached {
			r.key = r.table.contentKey()
			continue
		}
		r.key = work.NewKey(s.key, r.id)
		s.tables.Store(r.id, r.table)
		if _, inCatalog := r.Extractor.(feature.Columns); !inCatalog { // from the cache it would be a second copy
			_ = work.Put(ctx, r.key, r.table)
		}
	}
	return nil
}

// recall fills in a request from memory or from the cache, if it can.
func (s *source) recall(ctx context.Context, r *request) bool {
	r.key, r.table = work.NewKey(s.key, r.id), &Table{}
	if table, ok := s.tables.Load(r.id); ok {
		r.table = table.(*Table)
		return true
	}
	if !work.Get(ctx, r.key, r.table) {
		return false
	}
	s.tables.Store(r.id, r.table)
	return true
}

// catalogKey stands for all that the samples depend on, but for the files' contents.
func (s *source) catalogKey() work.Key {
	c, hash := s.catalog, sha256.New()
	var line []byte
	for _, r := range c.Recordings {
		line = append(line[:0], r.ID...)
		for _, column := range c.Columns {
			line = append(append(line, 0), r.Attr[column]...)
		}
		line = append(r.Numbers.AppendBits(line), 0, '\n')
		hash.Write(line)
	}
	cells := fmt.Sprintf("%x", hash.Sum(nil))
	return work.NewKey(c.Name, c.Columns, cells, work.TypeKey(c.Source), c.Recipe, s.spec.Channels, s.spec.Rate, s.spec.Window,
		s.spec.reach())
}

// unchanged hashes each file again: a size and a time of change prove nothing.
func (s *source) unchanged(ctx context.Context, surveys []Survey) bool {
	inputs := inputsOf(surveys)
	return work.Each(ctx, "checking files", len(inputs), func(i int) error {
		digest, err := s.catalog.Source.Digest(ctx, inputs[i].Name)
		if err != nil || digest != inputs[i].SHA256 {
			return errChanged
		}
		return nil
	}) == nil
}

func inputsOf(surveys []Survey) (inputs []dataset.Input) {
	for i, r := range surveys {
		if i == 0 || !slices.Equal(r.Inputs, surveys[i-1].Inputs) { // the rows of a table all have the same
			inputs = append(inputs, r.Inputs...)
		}
	}
	slices.SortFunc(inputs, func(a, b dataset.Input) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.SHA256, b.SHA256))
	})
	return slices.Compact(inputs)
}

// adopt makes the rows from the surveys.
func (s *source) adopt(surveys []Survey) error {
	windows := 0
	for _, r := range surveys {
		windows += s.spec.count(r.Length)
	}
	if windows > MaxWindows {
		return fmt.Errorf("there are %d windows, but the limit is %d; set a longer window, a smaller overlap or max_windows",
			windows, MaxWindows)
	}
	s.rows = make([]Row, 0, windows)
	for i, r := range surveys {
		for _, start := range s.spec.starts(r.Length) {
			s.rows = append(s.rows, Row{Number: len(s.rows), Recording: i, Start: start, End: start + s.spec.Window})
		}
	}
	s.surveys, s.inputs = surveys, inputsOf(surveys)
	s.key = work.NewKey(s.key, s.inputs, s.spec.framings(), s.spec.Label, s.spec.Unit)
	return nil
}

var (
	errChanged = errors.New("the file changed while the study was running")
	errLarge   = errors.New("the study may exceed a limit")
	errValues  = fmt.Errorf("the number of windows times the number of features exceeds the limit of %d values", MaxValues)
)

// pass reads every recording, and returns its survey and its part of each requested table.
func (s *source) pass(ctx context.Context, requests []*request) ([]Survey, [][]Table, error) {
	recordings, first := s.catalog.Recordings, s.surveys == nil
	surveys := make([]Survey, len(recordings))
	parts := lists.Map(requests, func(*request) []Table { return make([]Table, len(recordings)) })
	var total atomic.Int64
	// An extractor from outside the library may hold on to its windows.
	foreign := slices.ContainsFunc(requests, func(r *request) bool { return r.id == work.Uncached })
	err := work.Each(ctx, "reading", len(recordings), func(r int) error {
		room := rooms.Get().(*room)
		if !foreign {
			defer room.release()
		}
		raw, inputs, err := s.catalog.LoadStart(ctx, recordings[r], s.spec.Channels, s.spec.keep, room.allocate)
		if err != nil {
			return err
		}
		named := func(err error) error { return fmt.Errorf("%s: %w", recordings[r].ID, err) }
		signals, length, err := s.spec.Prepare(raw)
		switch {
		case err != nil:
			return named(err)
		case first:
			surveys[r] = Survey{Length: length, Sizes: lists.Map(signals, SizeOf), Traces: lists.Map(raw, s.spec.trace), Inputs: inputs}
			surveys[r].Notes = dataset.Notes(raw)
		case !slices.Equal(inputs, s.surveys[r].Inputs):
			return named(errChanged)
		}
		if first {
			surveys[r].Grains = lists.Map(signals, trace.GrainOf)
		}
		if len(requests) == 0 {
			return nil
		}
		if first && s.spec.count(length)*len(recordings) > MaxWindows {
			return errLarge
		}
		attr, release := Blind(recordings[r].Attr, s.spec.Label, s.spec.Unit)
		defer release()
		windows := Windows{s.spec.Framing, signals, attr, recordings[r].Numbers, s.spec.starts(length), recordings[r].ID}
		reserve := func(width int) error {
			values := width * len(windows.Starts)
			switch {
			case first && values*len(recordings) > MaxValues:
				return errLarge
			case total.Add(int64(values)) > MaxValues, width*len(s.rows) > MaxValues:
				return errValues
			}
			return nil
		}
		for i, request := range requests {
			parts[i][r], err = windows.extract(request.Set, r == 0, reserve)
			if err != nil {
				return named(err)
			}
		}
		return nil
	})
	return surveys, parts, err
}

// trace sums up a signal for the audit, with its whole length if only its start was read.
func (s Spec) trace(signal dataset.Signal) trace.Trace {
	t := trace.Of(signal)
	if t.Samples == s.keep(signal.Length, signal.Rate) {
		t.Samples = signal.Length
	}
	return t
}

// stack puts the recordings' parts of a table one below the other.
func (s *source) stack(name string, parts []Table) (*Table, error) {
	t := &Table{parts[0].Columns, make([][]float64, 0, len(s.rows))}
	for r, part := range parts {
		if width := len(part.Rows[0]); width != len(t.Columns) {
			if mixed := s.mixedRates(); mixed != "" {
				return nil, fmt.Errorf("%s; %s", mixed, MixedRatesFix)
			}
			return nil, fmt.Errorf("feature set %s gives %d features for %s but %d for %s; "+
				"set window in [data], so that all rows have the same length",
				name, len(t.Columns), s.catalog.Recordings[0].ID, width, s.catalog.Recordings[r].ID)
		}
		t.Rows = append(t.Rows, part.Rows...)
	}
	return t, nil
}

// MixedRatesFix is the remedy for [Task.MixedRates].
const MixedRatesFix = "set rate in [data] to resample them to the same rate"

// MixedRates describes a channel whose rate differs between recordings and is not
// resampled. It returns "" where there is none.
func (t *Task) MixedRates() string { return t.source.mixedRates() }

func (s *source) mixedRates() string {
	recordings := s.catalog.Recordings
	for r := 0; s.spec.Rate == 0 && r < len(s.surveys); r++ {
		for c, t := range s.surveys[r].Traces {
			if first := s.surveys[0].Traces[c].Rate; !SameRate(first, t.Rate) {
				return fmt.Sprintf("mixed rates: channel %s is at %s in %s and at %s in %s",
					s.spec.Channels[c], Hertz(first), recordings[0].ID, Hertz(t.Rate), recordings[r].ID)
			}
		}
	}
	return ""
}
