package dataset

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/web"
)

const (
	atOnce       = 4  // files
	archiveFrom  = 40 // files; for fewer, a whole archive is not worth its bytes
	partialFiles = ".partial-*"
)

// client is shared, so that every study of a run knows what a host has told any of them.
var client = web.NewClient(10*time.Second, 500*time.Millisecond)

// A diskError is a failure on our side, which no retry or other address mends.
type diskError struct{ error }

func (e diskError) Unwrap() error { return e.error }

// download gets the named files into the cache: from the set's archive if they
// are many, and then those that are still missing, a few at a time.
func (p *pinned) download(ctx context.Context, names []string) error {
	if len(names) == 0 {
		return nil
	}
	if dir := p.mirrorFolder(); dir != "" {
		return fmt.Errorf("%w: the mirror %s has no %s", ErrUnavailable, dir, p.place(names[0]))
	}
	var total int64
	for _, name := range names {
		total += p.pins[name].bytes
	}
	bar := startProgress(p.Progress, p.Name, total)
	defer bar.finish()
	if p.Archive != "" && p.Mirror == "" && len(names) >= archiveFrom {
		var err error
		names, err = p.downloadArchive(ctx, names, bar)
		if errors.As(err, new(diskError)) { // after any other failure, the single files are tried
			return fmt.Errorf("saving %s: %w", p.Name, err)
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, name := range names {
		group.Go(func() error { return p.downloadFile(ctx, name, bar) })
	}
	return group.Wait()
}

// downloadArchive takes the named files from the set's archive, and any others
// that are missing. It returns those of the named files that it did not get.
// A member is known by its checksum alone: the paths in the archive are not used.
func (p *pinned) downloadArchive(ctx context.Context, names []string, bar *progress) ([]string, error) {
	left := slices.Clone(names)
	wanted := map[string][]string{} // by checksum
	sizes := map[int64]bool{}
	for _, name := range p.names {
		if slices.Contains(names, name) || p.find(name) == "" {
			pin := p.pins[name]
			wanted[pin.sha256] = append(wanted[pin.sha256], name)
			sizes[pin.bytes] = true
		}
	}
	u, err := url.Parse(p.Archive)
	if err != nil {
		return left, err
	}
	body := client.Open(ctx, u, 0)
	defer body.Close()
	unzipped, err := gzip.NewReader(body)
	if err != nil {
		return left, err
	}
	archive := tar.NewReader(unzipped)
	for len(wanted) > 0 {
		member, err := archive.Next()
		if err != nil {
			return left, err
		}
		if !sizes[member.Size] {
			continue
		}
		content, err := io.ReadAll(archive)
		if err != nil {
			return left, err
		}
		digest := fmt.Sprintf("%x", sha256.Sum256(content))
		for _, name := range wanted[digest] {
			err := save(p.cached(name), p.pins[name], bytes.NewReader(content))
			if err != nil {
				return left, err
			}
			at := slices.Index(left, name)
			if at >= 0 {
				left = slices.Delete(left, at, at+1)
				bar.add(member.Size)
			}
		}
		delete(wanted, digest)
	}
	return left, nil
}

// downloadFile tries each address of a file in turn.
func (p *pinned) downloadFile(ctx context.Context, name string, bar *progress) error {
	addresses := p.pins[name].urls
	if p.Mirror != "" {
		addresses = []string{strings.TrimRight(p.Mirror, "/") + (&url.URL{Path: "/" + p.place(name)}).EscapedPath()}
	}
	altered := false
	var causes []string
	for _, address := range addresses {
		u, err := url.Parse(address)
		if err != nil {
			return fmt.Errorf("the mirror is not a valid URL: %w", errors.Unwrap(err))
		}
		err = p.get(ctx, name, u, bar)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.As(err, new(diskError)):
			return fmt.Errorf("saving %s: %w", p.place(name), err)
		}
		altered = altered || errors.Is(err, ErrAltered)
		causes = append(causes, u.Host+": "+err.Error())
	}
	if altered {
		return fmt.Errorf("the download of %s is %w (%s)", p.place(name), ErrAltered, strings.Join(causes, "; "))
	}
	return fmt.Errorf("%w: cannot download %s (%s); you can set FAULTLAB_MIRROR to a folder or URL that "+
		"contains the file",
		ErrUnavailable, p.place(name), strings.Join(causes, "; "))
}

// get saves a file from one address.
func (p *pinned) get(ctx context.Context, name string, u *url.URL, bar *progress) error {
	body := client.Open(ctx, u, p.pins[name].bytes)
	defer body.Close()
	var received int64
	err := save(p.cached(name), p.pins[name], readerFunc(func(b []byte) (int, error) {
		n, err := body.Read(b)
		received += int64(n)
		bar.add(int64(n))
		return n, err
	}))
	if err != nil {
		bar.add(-received)
	}
	return err
}

// A mismatch says how received bytes differ from their pin.
type mismatch string

func (m mismatch) Error() string { return string(m) }
func (mismatch) Unwrap() error   { return ErrAltered }

// save puts the bytes of r at path if they are as pinned. Others who share the
// folder see either the whole file or none.
func save(path string, want pin, r io.Reader) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return diskError{err}
	}
	sweep(dir)
	f, err := os.CreateTemp(dir, partialFiles)
	if err != nil {
		return diskError{err}
	}
	defer os.Remove(f.Name())
	defer f.Close()
	hash := sha256.New()
	n, err := io.Copy(io.MultiWriter(f, hash), io.LimitReader(r, want.bytes+1))
	switch {
	case errors.As(err, new(*os.PathError)):
		return diskError{err}
	case err != nil:
		return err
	case n < want.bytes:
		return mismatch(fmt.Sprintf("got %d of %d bytes", n, want.bytes))
	case hex.EncodeToString(hash.Sum(nil)) != want.sha256:
		return mismatch("wrong SHA-256 checksum")
	}
	if err := errors.Join(f.Chmod(0o644), f.Sync(), f.Close()); err != nil {
		return diskError{err}
	}
	if err := os.Rename(f.Name(), path); err != nil {
		return diskError{err}
	}
	return nil
}

// sweep removes what killed downloads left in dir. A live one is written to often.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if partial, _ := filepath.Match(partialFiles, entry.Name()); partial {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
				os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
	}
}
