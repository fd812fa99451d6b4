package dataset

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
	"github.com/faultlab-go/faultlab/lib/dataset/sigfile"
)

// files is where the files of a catalog lie.
type files interface {
	// locate returns the path of a file, fetching it if need be.
	locate(ctx context.Context, name string) (string, error)
	// fetch gets those of the files that are missing.
	fetch(ctx context.Context, names []string) error
	// check returns an error if the file ought to have another digest.
	check(name, path string, digest func() (string, error)) error
}

// A folder holds a user's own files.
type folder string

func (f folder) locate(_ context.Context, name string) (string, error) {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return name, nil
	}
	return filepath.Join(string(f), name), nil
}

func (folder) fetch(context.Context, []string) error              { return nil }
func (folder) check(string, string, func() (string, error)) error { return nil }

// A source loads recordings from files.
type source struct {
	files   files
	columns []string
	table   []Input              // the file that the labels or features came from, if it counts as data
	spelled map[[2]string]string // by recording and column: cells as written, where Attr differs
	rowsIn  map[string]int       // by file: how many recordings are rows of it

	mu       sync.Mutex
	matrices map[matrixKey]*matrix
}

type matrixKey struct {
	file, name string
	rate       float64
}

// A matrix is kept from the first use of a row until each row has been used.
type matrix struct {
	once   sync.Once
	rows   []Signal
	digest string
	err    error
	uses   int
}

// place returns the file that holds a channel of r, and its name there.
func (s *source) place(r Recording, channel string) (file, name string, err error) {
	file, name = r.Attr["file"], channel
	if at := cell.Find(s.columns, ownFile+channel); at >= 0 {
		file, name = r.Attr[s.columns[at]], ""
	}
	if file == "" {
		return "", "", fmt.Errorf("%s has no file for channel %q; the catalog's columns are: %s", r.ID, channel, cell.List(s.columns))
	}
	at := cell.Find(s.columns, channel)
	if at < 0 || reserved[s.columns[at]] != "" {
		return file, name, nil
	}
	name, ok := s.spelled[[2]string{r.ID, s.columns[at]}]
	if !ok {
		name = r.Attr[s.columns[at]]
	}
	if name == "" {
		return "", "", fmt.Errorf("%s has no channel %s: its cell in the catalog is empty", r.ID, channel)
	}
	return file, name, nil
}

func (s *source) Load(ctx context.Context, r Recording, channels []string) ([]Signal, []Input, error) {
	return s.load(ctx, r, channels, nil, nil)
}

// LoadStart is like the Load of c's source, but may omit the end of a channel. Given a channel's length and rate,
// keep returns how many samples are needed. Allocate may be nil; see [sigfile.Options].
func (c *Catalog) LoadStart(ctx context.Context, r Recording, channels []string,
	keep func(int, float64) int, allocate func(int) []float64,
) ([]Signal, []Input, error) {
	switch s := c.Source.(type) {
	case *source:
		return s.load(ctx, r, channels, keep, allocate)
	case *joined:
		return s.load(ctx, r, channels, keep, allocate)
	}
	return c.Source.Load(ctx, r, channels)
}

func (s *source) load(ctx context.Context, r Recording, channels []string,
	keep func(int, float64) int, allocate func(int) []float64,
) ([]Signal, []Input, error) {
	if len(channels) == 0 { // a row of a feature table
		return []Signal{}, slices.Clone(s.table), nil
	}
	options, err := s.options(r)
	if err != nil {
		return nil, nil, err
	}
	options.Keep, options.Allocate = keep, allocate
	var order []string
	names, slots := map[string][]string{}, map[string][]int{}
	for i, channel := range channels {
		file, name, err := s.place(r, channel)
		if err != nil {
			return nil, nil, err
		}
		if names[file] == nil {
			order = append(order, file)
		}
		names[file], slots[file] = append(names[file], name), append(slots[file], i)
	}
	signals, inputs := make([]Signal, len(channels)), slices.Clone(s.table)
	for _, file := range order {
		found, digest, err := s.channels(ctx, r, options, file, names[file])
		if err != nil {
			return nil, nil, err
		}
		for k, i := range slots[file] {
			signals[i] = found[k]
			signals[i].Name = channels[i]
		}
		inputs = append(inputs, Input{file, digest})
	}
	return signals, inputs, nil
}

// options returns what the catalog states about the files of r.
func (s *source) options(r Recording) (o sigfile.Options, err error) {
	stated := func(column string) string {
		if at := cell.Find(s.columns, column); at >= 0 {
			return r.Attr[s.columns[at]]
		}
		return ""
	}
	o.Time, o.Encoding = stated("time_column"), stated("encoding")
	if r.Attr["rate"] != "" {
		o.Rate, err = strconv.ParseFloat(r.Attr["rate"], 64)
	}
	return o, err
}

func (s *source) channels(ctx context.Context, r Recording, o sigfile.Options, file string, names []string) (
	signals []Signal, digest string, err error,
) {
	if r.Attr["row"] == "" {
		digest, err = read(ctx, s.files, file, func(in io.Reader, size int64) (err error) {
			signals, err = o.Decode(in, size, names...)
			return err
		})
		return signals, digest, err
	}
	row, err := strconv.Atoi(r.Attr["row"])
	if err != nil {
		return nil, "", err
	}
	for _, name := range names {
		m := s.matrix(ctx, o, file, name)
		switch {
		case m.err != nil:
			return nil, "", m.err
		case row < 1 || row > len(m.rows):
			return nil, "", fmt.Errorf("%s has %d rows, but the catalog asks for row %d", file, len(m.rows), row)
		case digest != "" && digest != m.digest:
			return nil, "", fmt.Errorf("%s changed while it was being read", file)
		case len(signals) > 0 && m.rows[0].Name == "":
			return nil, "", fmt.Errorf("each row of %s contains only one channel; give one file per channel, in "+
				"columns named %sNAME", file, ownFile)
		}
		signals, digest = append(signals, m.rows[row-1]), m.digest
	}
	return signals, digest, nil
}

func (s *source) matrix(ctx context.Context, o sigfile.Options, file, name string) *matrix {
	key := matrixKey{file, name, o.Rate}
	s.mu.Lock()
	if s.matrices == nil {
		s.matrices = map[matrixKey]*matrix{}
	}
	m := s.matrices[key]
	if m == nil {
		m = &matrix{}
		s.matrices[key] = m
	}
	s.mu.Unlock()
	m.once.Do(func() {
		m.digest, m.err = read(ctx, s.files, file, func(in io.Reader, size int64) (err error) {
			m.rows, err = o.DecodeRows(in, size, name)
			return err
		})
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if m.uses++; (m.uses >= s.rowsIn[file] || m.err != nil) && s.matrices[key] == m {
		delete(s.matrices, key)
	}
	return m
}

func (s *source) Digest(ctx context.Context, name string) (string, error) {
	path, err := s.files.locate(ctx, name)
	if err != nil {
		return "", err
	}
	return hashFile(ctx, path, nil)
}

// read passes a file to decode, and returns the checked digest of the same bytes.
func read(ctx context.Context, from files, name string, decode func(io.Reader, int64) error) (string, error) {
	path, err := from.locate(ctx, name)
	if err != nil {
		return "", err
	}
	digest, err := hashFile(ctx, path, decode)
	// A pinned file that does not decode is most likely altered, which says more.
	if altered := from.check(name, path, func() (string, error) {
		if err != nil {
			return hashFile(ctx, path, nil)
		}
		return digest, nil
	}); altered != nil {
		return "", altered
	}
	return digest, err
}

// hashFile returns the SHA-256 of a file, which decode, if not nil, reads meanwhile.
func hashFile(ctx context.Context, path string, decode func(io.Reader, int64) error) (string, error) {
	f, size, err := sigfile.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := sha256.New()
	in := io.TeeReader(readerFunc(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return f.Read(p)
	}), hash)
	if decode != nil {
		err = decode(in, size)
	}
	if err == nil {
		_, err = io.CopyBuffer(struct{ io.Writer }{io.Discard}, in, make([]byte, 32<<10))
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
