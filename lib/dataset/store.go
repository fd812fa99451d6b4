package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/data"
	"github.com/faultlab-go/faultlab/lib"
)

// ErrAltered marks a file of a built-in set that does not have the expected checksum.
var ErrAltered = errors.New("altered or truncated")

// A Store says where the files of the built-in data sets are kept, and where they come from. Cache defaults to
// FAULTLAB_CACHE, and Mirror to FAULTLAB_MIRROR.
type Store struct {
	Cache    string    // downloads go in its folder "data"
	Mirror   string    // a folder or URL that contains SET/FILE; if set, the only source
	Progress io.Writer // shows downloads; may be nil
}

// A pin is what a file must be, and where it is published.
type pin struct {
	bytes  int64
	sha256 string
	urls   []string
}

// pinned holds the files of a built-in set.
type pinned struct {
	Store
	data.Set
	names []string
	pins  map[string]pin
}

func (s Store) pinned(name string) (*pinned, error) {
	set, err := data.Lookup(name)
	if err != nil {
		return nil, err
	}
	s.Cache = cmp.Or(s.Cache, lib.CacheDir())
	s.Mirror = cmp.Or(s.Mirror, os.Getenv("FAULTLAB_MIRROR"))
	p := &pinned{Store: s, Set: set, pins: map[string]pin{}}
	if set.Folder != "" {
		return p, p.addPins(set.Folder, "")
	}
	for _, folder := range set.Joins {
		err := p.addPins(folder, folder+"/")
		if err != nil {
			return nil, err
		}
	}
	catalog, err := parseBuiltIn(set.Catalog(nil))
	if err != nil {
		return nil, err
	}
	p.names = slices.DeleteFunc(p.names, func(name string) bool {
		return !slices.ContainsFunc(catalog.Rows, func(row []string) bool { return slices.Contains(row, name) })
	})
	return p, nil
}

// addPins adds the files of a folder, with a prefix to their names.
func (p *pinned) addPins(folder, prefix string) error {
	t, err := parseBuiltIn(data.FS.ReadFile("files/" + folder + ".csv"))
	if err != nil {
		return err
	}
	for _, row := range t.Rows {
		size, err := strconv.ParseInt(row[1], 10, 64)
		if err != nil {
			return err
		}
		name := prefix + row[0]
		p.names = append(p.names, name)
		p.pins[name] = pin{size, row[2], slices.DeleteFunc(row[3:], func(url string) bool { return url == "" })}
	}
	return nil
}

// place returns the path of a file within a mirror, with forward slashes.
func (p *pinned) place(name string) string { return path.Join(p.Folder, name) }

// mirrorFolder returns the mirror if it is a folder, and not a URL.
func (s Store) mirrorFolder() string {
	if lower := strings.ToLower(s.Mirror); strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://") {
		return ""
	}
	return strings.TrimPrefix(s.Mirror, "file://")
}

func (p *pinned) cached(name string) string {
	return filepath.Join(p.Cache, "data", p.Folder, filepath.FromSlash(name))
}

// find returns the path of a file that needs no download, or "".
func (p *pinned) find(name string) string {
	paths := []string{p.cached(name)}
	if dir := p.mirrorFolder(); dir != "" {
		paths = slices.Insert(paths, 0, filepath.Join(dir, p.Folder, filepath.FromSlash(name)))
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

func (p *pinned) locate(ctx context.Context, name string) (string, error) {
	if _, ok := p.pins[name]; !ok {
		return "", fmt.Errorf("%s has no file %q", p.Name, name)
	}
	if path := p.find(name); path != "" {
		return path, nil
	}
	return p.cached(name), p.download(ctx, []string{name})
}

func (p *pinned) fetch(ctx context.Context, names []string) error {
	return p.download(ctx, slices.DeleteFunc(slices.Clone(names), func(name string) bool { return p.find(name) != "" }))
}

func (p *pinned) check(name, path string, digest func() (string, error)) error {
	got, err := digest()
	if err != nil || got == p.pins[name].sha256 {
		return err
	}
	fix := "replace it in the mirror"
	if path == p.cached(name) {
		fix = "run `faultlab data fetch " + p.Name + "` to replace it"
	}
	return fmt.Errorf("%s is %w: its SHA-256 checksum is %.12s, not %.12s; %s", path, ErrAltered, got, p.pins[name].sha256, fix)
}

// A File is one file of a built-in set.
type File struct {
	Name  string
	Bytes int64
	Path  string // empty if it has not been downloaded
	Err   error  // set by Check, if the file exists but has the wrong checksum
}

// Files lists the files of a built-in set, and where they are. It reads none.
func (s Store) Files(set string) ([]File, error) {
	p, err := s.pinned(set)
	if err != nil {
		return nil, err
	}
	return p.list(), nil
}

func (p *pinned) list() []File {
	files := make([]File, len(p.names))
	for i, name := range p.names {
		files[i] = File{Name: name, Bytes: p.pins[name].bytes, Path: p.find(name)}
	}
	return files
}

// Check lists the files of a built-in set, and compares those that are there
// with their checksums.
func (s Store) Check(ctx context.Context, set string) ([]File, error) {
	p, err := s.pinned(set)
	if err != nil {
		return nil, err
	}
	return p.checkAll(ctx), ctx.Err()
}

func (p *pinned) checkAll(ctx context.Context) []File {
	files := p.list()
	for i, f := range files {
		if f.Path != "" {
			files[i].Err = p.check(f.Name, f.Path, func() (string, error) { return hashFile(ctx, f.Path, nil) })
		}
	}
	return files
}

// Fetch completes a built-in data set: it downloads the files that are missing, and those in the cache that are
// altered.
func (s Store) Fetch(ctx context.Context, set string) error {
	p, err := s.pinned(set)
	if err != nil {
		return err
	}
	return p.repair(ctx)
}

func (p *pinned) repair(ctx context.Context) error {
	var names []string
	for _, f := range p.checkAll(ctx) {
		if f.Err != nil && f.Path != p.cached(f.Name) {
			return f.Err
		}
		if f.Err != nil || f.Path == "" {
			names = append(names, f.Name)
		}
	}
	return p.download(ctx, names)
}
