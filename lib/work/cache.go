package work

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/gob"
	"errors"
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

// A Streamer is a value that the cache stores in parts. If it were stored at once, a large value would need several
// times its size in gob's buffers.
type Streamer interface {
	Encode(*gob.Encoder) error
	Decode(*gob.Decoder) error
}

// ErrUncached says that there is no cache, or that the key is [Uncached].
var ErrUncached = errors.New("this work is not cached")

// Get reads finished work into a pointer, and reports whether it was there.
// An entry that fails its checksum counts as missing.
func Get(ctx context.Context, k Key, into any) bool {
	dir := folder(ctx)
	if dir == "" || k == Uncached {
		return false
	}
	f, err := os.Open(entry(dir, k))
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
	_, short := io.ReadFull(f, stored)
	if err != nil || short != nil || !bytes.Equal(stored, sum.Sum(nil)) {
		return false
	}
	decoder := gob.NewDecoder(io.NewSectionReader(f, 0, size))
	if s, ok := into.(Streamer); ok {
		return s.Decode(decoder) == nil
	}
	return decoder.Decode(into) == nil
}

// Put stores finished work. An entry is written atomically, so any number of runs may share the cache. A study can
// continue after an error, which is passed to Options.Warn.
func Put(ctx context.Context, k Key, value any) error {
	dir := folder(ctx)
	if dir == "" || k == Uncached {
		return ErrUncached
	}
	err := write(dir, k, value)
	if err == nil {
		return nil
	}
	err = fmt.Errorf("finished work could not be cached: %w", err)
	if warn := optionsOf(ctx).Warn; warn != nil {
		warn(err)
	}
	return err
}

func write(dir string, k Key, value any) error {
	path, partial := entry(dir, k), filepath.Join(dir, "partial-"+rand.Text())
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
	if s, ok := value.(Streamer); ok {
		err = s.Encode(encoder)
	} else {
		err = encoder.Encode(value)
	}
	_, _ = out.Write(sum.Sum(nil)) // Flush reports it
	if err := cmp.Or(err, out.Flush(), f.Close()); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

func entry(dir string, k Key) string { return filepath.Join(dir, string(k[:2]), string(k[2:])) }

// checksum covers the key too, so that an entry under another's name is damaged.
func checksum(k Key) hash.Hash {
	sum := crc32.NewIEEE()
	sum.Write([]byte(k))
	return sum
}

var (
	tidied       sync.Map // the folders that this process has used
	identityName = regexp.MustCompile(`^[0-9a-f]{24}$`)
	partialName  = regexp.MustCompile(`^partial-`)
)

// folder returns this code's own folder in the cache, or "" where there is no cache.
func folder(ctx context.Context) string {
	o := optionsOf(ctx)
	if o.NoCache {
		return ""
	}
	dir := filepath.Join(cmp.Or(o.Cache, lib.CacheDir()), "work", lib.Identity())
	if _, used := tidied.LoadOrStore(dir, true); !used {
		_ = os.Chtimes(dir, time.Time{}, time.Now()) // marks it as in use, if it is there yet
		removeOld(filepath.Dir(dir), identityName, 7*24*time.Hour)
		removeOld(dir, partialName, time.Hour)
	}
	return dir
}

// removeOld removes what has such a name in dir and has not been touched for so
// long. At worst, another run then does that work again.
func removeOld(dir string, name *regexp.Regexp, age time.Duration) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !name.MatchString(entry.Name()) {
			continue
		}
		info, err := entry.Info()
		if err == nil && time.Since(info.ModTime()) > age {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
