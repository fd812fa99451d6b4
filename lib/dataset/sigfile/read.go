package sigfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// Input that exceeds these limits is rejected with ErrLimit.
const (
	MaxBytes    int64 = 4 << 30 // of a file, and of what is decompressed from it
	MaxSamples        = 1 << 29 // read from one file, over all channels
	MaxChannels       = 1 << 16 // in a file
	MaxDepth          = 32      // levels of nested MAT structs and cells
	MaxLine           = 64 << 20
	MaxPixels         = 1 << 26
)

// A small compressed file could otherwise fill the memory, a variable at a time,
// before it met those limits. So the samples read from a file are also at most
// freeSamples and samplesPerByte for each of its bytes.
const (
	freeSamples    = 1 << 25
	samplesPerByte = 4
)

// The reasons why a file is rejected.
var (
	ErrDamaged     = errors.New("damaged")
	ErrUnsupported = errors.New("unsupported format")
	ErrLimit       = errors.New("too large")
	ErrNumbering   = errors.New("the channel numbers are ambiguous")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

func unsupported(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnsupported, fmt.Sprintf(format, args...))
}

func tooMany(what string, limit int64) error {
	return fmt.Errorf("%w: the limit is %d %s", ErrLimit, limit, what)
}

// ReadChannels returns channels of the file at path, as [Options.Decode] does.
func (o Options) ReadChannels(path string, names ...string) (signals []Signal, err error) {
	err = withFile(path, func(r io.Reader, size int64) error {
		signals, err = o.Decode(r, size, names...)
		return err
	})
	return signals, err
}

func withFile(path string, read func(r io.Reader, size int64) error) error {
	f, size, err := Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := read(f, size); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Open opens a regular file of at most MaxBytes, and returns its size.
func Open(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, 0, err
	case !info.Mode().IsRegular():
		return nil, 0, fmt.Errorf("%s is not a file", path)
	case info.Size() > MaxBytes:
		return nil, 0, fmt.Errorf("%s: %w", path, tooMany("bytes per file", MaxBytes))
	}
	f, err := os.Open(path)
	return f, info.Size(), err
}

// Decode reads a file of size bytes from r, and returns the named channels in order. With no names, it returns all
// channels. Letter case and spaces in a name matter only if they distinguish two channels. An empty name selects
// the file's only channel. An unevenly sampled channel is included among all channels, but requesting it by name is
// an error.
func (o Options) Decode(r io.Reader, size int64, names ...string) ([]Signal, error) {
	d := &decoder{Options: o, asked: names}
	if err := d.decode(r, size); err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return lists.Map(d.Channels, d.signal), nil
	}
	picked := make([]Signal, len(names))
	for i, name := range names {
		at, err := d.find(name)
		if err != nil {
			return nil, err
		}
		picked[i] = d.signal(d.Channels[at])
		if picked[i].Uneven != nil {
			return nil, picked[i].Uneven
		}
	}
	return picked, nil
}

// DecodeRows returns the rows of a matrix, each as a signal. The name selects a variable of a MAT file; the other
// formats contain one matrix.
func (o Options) DecodeRows(r io.Reader, size int64, name string) ([]Signal, error) {
	d := &decoder{Options: o, asked: []string{name}, byRow: true}
	if err := d.decode(r, size); err != nil {
		return nil, err
	}
	at := 0
	if len(d.Channels) != 1 || d.Channels[0].Name != "" {
		var err error
		if at, err = d.find(name); err != nil {
			return nil, err
		}
	}
	if d.rows[at] == nil {
		return nil, errNoMatrix
	}
	rows := slices.Repeat([]Signal{d.signal(d.Channels[at])}, len(d.rows[at]))
	for i, samples := range d.rows[at] {
		rows[i].Samples, rows[i].Length = samples, len(samples)
	}
	return rows, nil
}

// A decoder gathers the channels of one file. Those not asked for have no samples.
type decoder struct {
	Options
	Description
	asked      []string
	byRow      bool
	describing bool // sum the samples up, and do not keep them
	unnamed    bool // the name of the next channel is not yet known, so it may be wanted
	inflating  bool
	charset    encoding.Encoding
	rows       map[int][][]float64 // with byRow, the matrix of each channel that was asked for
	samples    int64               // kept so far
	most       int64               // samples that a file of this size may give
	arrays     int                 // read so far
}

func (d *decoder) decode(r io.Reader, size int64) (err error) {
	if size > MaxBytes {
		return tooMany("bytes per file", MaxBytes)
	}
	if d.charset, err = d.encoding(); err != nil {
		return err
	}
	d.rows, d.most = map[int][][]float64{}, freeSamples+samplesPerByte*size
	err = d.read(r, size)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutOff
	}
	for i := range d.Channels {
		d.Channels[i].settleRate(d.Rate)
	}
	return err
}

// read passes a file to the reader of its format.
func (d *decoder) read(r io.Reader, size int64) error {
	in := bufio.NewReaderSize(io.LimitReader(r, size), chunk)
	head, err := in.Peek(1024)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	read, err := identify(head, d.charset)
	if err != nil {
		return err
	}
	return read(d, in, size)
}

var (
	errCutOff   = damaged("the file is truncated; copy or download it again")
	errNoMatrix = unsupported("the file contains no matrix to read rows from")
)

// signal returns the signal of c, with the notes on the whole file.
func (d *decoder) signal(c Channel) Signal {
	c.Notes = slices.Concat(d.Notes, c.Notes)
	return c.Signal
}

// add lists a channel and reports whether its samples are wanted.
func (d *decoder) add(name string, t timing) (wanted bool, err error) {
	if len(d.Channels) == MaxChannels {
		return false, tooMany("channels per file", MaxChannels)
	}
	d.Channels = append(d.Channels, Channel{Signal: Signal{Name: name}, path: name, timing: t})
	return d.unnamed || d.wants(len(d.Channels)-1), nil
}

func (d *decoder) wants(i int) bool {
	c := &d.Channels[i]
	return len(d.asked) == 0 || c.Name == "" || slices.ContainsFunc(d.asked, func(asked string) bool {
		key := cell.Fold(asked)
		return asked == "" && i == 0 || key == cell.Fold(c.Name) || c.path != c.Name && key == cell.Fold(c.path)
	})
}

// reserve counts n more samples against the limit.
func (d *decoder) reserve(n int64) error {
	if d.samples += n; d.samples > MaxSamples {
		return tooMany("samples read from a file", MaxSamples)
	}
	if d.samples > d.most {
		return tooMany("samples from a file of this size; save it uncompressed", d.most)
	}
	return nil
}

func (d *decoder) find(name string) (int, error) {
	names := lists.Map(d.Channels, func(c Channel) string { return c.Name })
	switch {
	case len(names) == 0:
		return 0, d.noChannel("it contains no series of real numbers")
	case name == "" && len(names) == 1 && len(d.Skipped) == 0:
		return 0, nil
	case name == "":
		return 0, d.noChannel("choose one of its channels: %s", cell.List(names))
	}
	at := cell.Find(names, name)
	if at < 0 {
		at = cell.Find(lists.Map(d.Channels, func(c Channel) string { return c.path }), name)
	}
	if at < 0 {
		return 0, d.noChannel("no channel %q; its channels are: %s", name, cell.List(names))
	}
	if slices.Contains(names[at+1:], name) {
		return 0, fmt.Errorf("two channels are called %q; rename one", name)
	}
	return at, nil
}

// mostSkipped is the number of skipped variables that a message names.
const mostSkipped = 5

// noChannel returns an error with all that may explain why a channel is not found.
func (d *decoder) noChannel(format string, args ...any) error {
	parts := append([]string{fmt.Sprintf(format, args...)}, d.Notes...)
	for _, variable := range d.Skipped[:min(len(d.Skipped), mostSkipped)] {
		parts = append(parts, "skipped "+variable)
	}
	return errors.New(strings.Join(parts, "; "))
}

// numbered names channel i, counted from 0, of a file that does not.
func numbered(i int) string { return "ch" + strconv.Itoa(i+1) }
