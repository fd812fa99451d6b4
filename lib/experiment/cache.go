package experiment

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/faultlab-go/faultlab/lib"
)

// A key names a piece of work by all that it depends on.
type key string

// uncached is the key of work whose code has no known identity.
const uncached key = ""

// newKey hashes the Go syntax of its parts, which must hold no pointer.
// Work that depends on uncached work is uncached.
func newKey(parts ...any) key {
	hash := sha256.New()
	for _, part := range parts {
		if k, ok := part.(key); ok && k == uncached {
			return uncached
		}
		fmt.Fprintf(hash, "%#v\n", part)
	}
	return key(fmt.Sprintf("%.20x", hash.Sum(nil)))
}

// A cache keeps finished work, a file a key, in a folder of this code's own.
// An entry appears whole or not at all, so any number of runs may share it, and
// one that fails its checksum counts as missing.
type cache struct {
	dir string // empty for no cache

	mu     sync.Mutex
	failed error // the first write that failed; the work goes on without it
}

func newCache(o Options) *cache {
	if o.NoCache {
		return &cache{}
	}
	c := &cache{dir: filepath.Join(cmp.Or(o.Store.Cache, lib.CacheDir()), "work", lib.Identity())}
	_ = os.Chtimes(c.dir, time.Time{}, time.Now()) // marks it as in use, if it is there yet
	sweep(filepath.Dir(c.dir), identityName, 7*24*time.Hour)
	sweep(c.dir, partialName, time.Hour)
	return c
}

var (
	identityName = regexp.MustCompile(`^[0-9a-f]{24}$`)
	partialName  = regexp.MustCompile(`^partial-`)
)

// sweep removes what has such a name in dir and has not been touched for so
// long. At worst, another run then does that work again.
func sweep(dir string, name *regexp.Regexp, age time.Duration) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !name.MatchString(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

func (c *cache) path(k key) string { return filepath.Join(c.dir, string(k[:2]), string(k[2:])) }

func (c *cache) get(k key, into any) bool {
	if c.dir == "" || k == uncached {
		return false
	}
	f, err := os.Open(c.path(k))
	if err != nil {
		return false
	}
	defer f.Close()
	size, err := f.Seek(-crc32.Size, io.SeekEnd)
	if err != nil {
		return false
	}
	sum, stored := checksum(k), make([]byte, crc32.Size)
	_, err = io.Copy(sum, io.LimitReader(io.NewSectionReader(f, 0, size), size)) // the limit sizes the buffer
	if _, short := io.ReadFull(f, stored); err != nil || short != nil || !bytes.Equal(stored, sum.Sum(nil)) {
		return false
	}
	decoder := gob.NewDecoder(io.NewSectionReader(f, 0, size))
	if t, ok := into.(*table); ok {
		return t.decode(decoder) == nil
	}
	return decoder.Decode(into) == nil
}

func (c *cache) put(k key, value any) {
	if c.dir == "" || k == uncached {
		return
	}
	if err := c.write(k, value); err != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.failed = cmp.Or(c.failed, fmt.Errorf("finished work could not be cached: %w", err))
	}
}

func (c *cache) write(k key, value any) error {
	path, partial := c.path(k), filepath.Join(c.dir, "partial-"+rand.Text())
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.Create(partial)
	if err != nil {
		return err
	}
	defer os.Remove(partial)
	out, sum := bufio.NewWriter(f), checksum(k)
	encoder := gob.NewEncoder(io.MultiWriter(out, sum))
	if t, ok := value.(table); ok {
		err = t.encode(encoder)
	} else {
		err = encoder.Encode(value)
	}
	_, _ = out.Write(sum.Sum(nil)) // Flush reports it
	if err := cmp.Or(err, out.Flush(), f.Close()); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

// checksum covers the key too, so that an entry under another's name is damaged.
func checksum(k key) hash.Hash {
	sum := crc32.NewIEEE()
	sum.Write([]byte(k))
	return sum
}
