package dataset

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/sync/errgroup"
)

const (
	atOnce       = 4                // files
	attempts     = 3                // at each address
	downFor      = 15 * time.Minute // how long a host that failed is left alone: a run of many studies
	partialFiles = ".partial-*"
)

// Tests shorten these.
var (
	patience = 8 * time.Second // for an answer, and then for each further byte
	backoff  = 250 * time.Millisecond
)

var (
	errSilent   = errors.New("no answer")
	errStalled  = errors.New("the download stalled")
	errNotThere = errors.New("no such file there")
)

// downHosts holds an outage for each host that failed, so that a hundred files
// and a dozen studies do not each wait for it.
var downHosts sync.Map

type outage struct {
	err   error
	until time.Time
}

// A diskError is a failure on our side, which no retry or other address mends.
type diskError struct{ error }

func (e diskError) Unwrap() error { return e.error }

// download gets the named files into the cache, a few at a time.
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
	count, finish := p.progress(total)
	defer finish()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, name := range names {
		group.Go(func() error { return p.downloadFile(ctx, name, count) })
	}
	return group.Wait()
}

// progress returns functions that count bytes on a bar, and end it. The bar
// appears with the first byte.
func (p *pinned) progress(total int64) (count func(int64), finish func()) {
	var (
		mu  sync.Mutex
		bar *progressbar.ProgressBar
	)
	count = func(n int64) {
		if p.Progress == nil || n == 0 {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		if bar == nil {
			bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.Progress), progressbar.OptionShowBytes(true),
				progressbar.OptionSetDescription("fetching "+p.Name), progressbar.OptionThrottle(500*time.Millisecond))
		}
		_ = bar.Add64(n) // a bar that cannot be shown is no reason to stop
	}
	return count, func() {
		if bar != nil {
			fmt.Fprintln(p.Progress)
		}
	}
}

// downloadFile tries each address of a file in turn.
func (p *pinned) downloadFile(ctx context.Context, name string, count func(int64)) error {
	addresses := p.pins[name].urls
	if p.Mirror != "" {
		addresses = []string{strings.TrimRight(p.Mirror, "/") + (&url.URL{Path: "/" + p.place(name)}).EscapedPath()}
	}
	kind := ErrUnavailable
	var causes []string
	for _, address := range addresses {
		u, err := url.Parse(address)
		if err != nil {
			return fmt.Errorf("the mirror is not a valid URL: %w", errors.Unwrap(err))
		}
		err = p.retry(ctx, name, u, count)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.As(err, new(diskError)):
			return fmt.Errorf("saving %s: %w", p.place(name), err)
		case errors.Is(err, ErrAltered):
			kind = ErrAltered
		}
		causes = append(causes, u.Host+": "+err.Error())
	}
	if errors.Is(kind, ErrAltered) {
		return fmt.Errorf("the download of %s is %w (%s)", p.place(name), kind, strings.Join(causes, "; "))
	}
	return fmt.Errorf("%w: cannot download %s (%s); FAULTLAB_MIRROR can name a folder or URL that holds it",
		kind, p.place(name), strings.Join(causes, "; "))
}

// retry tries one address until it serves the file or is not worth another try.
func (p *pinned) retry(ctx context.Context, name string, u *url.URL, count func(int64)) error {
	if down, ok := downHosts.Load(u.Host); ok && time.Now().Before(down.(outage).until) {
		return down.(outage).err
	}
	for attempt := 1; ; attempt++ {
		err := p.get(ctx, name, u, count)
		if err == nil || ctx.Err() != nil || errors.Is(err, errNotThere) || errors.As(err, new(diskError)) {
			return err
		}
		if attempt == attempts || errors.Is(err, errSilent) || errors.Is(err, errStalled) && attempt > 1 {
			if !errors.Is(err, ErrAltered) {
				downHosts.Store(u.Host, outage{err, time.Now().Add(downFor)})
			}
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Duration(attempt) * backoff):
		}
	}
}

// get makes one attempt at a file.
func (p *pinned) get(ctx context.Context, name string, u *url.URL, count func(int64)) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(patience, cancel)
	defer watchdog.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		if ctx.Err() != nil {
			return errSilent
		}
		return errors.Unwrap(err) // without the URL, which may hold a token
	}
	defer response.Body.Close()
	switch code := response.StatusCode; {
	case code == http.StatusNotFound || code == http.StatusGone:
		return fmt.Errorf("%w (%s)", errNotThere, response.Status)
	case code != http.StatusOK:
		return errors.New(response.Status)
	}
	var received int64
	var start []byte
	err = save(p.cached(name), p.pins[name], readerFunc(func(b []byte) (int, error) {
		n, err := response.Body.Read(b)
		watchdog.Reset(patience)
		start = append(start, b[:min(n, 512-len(start))]...)
		received += int64(n)
		count(int64(n))
		return n, err
	}))
	if err == nil {
		return nil
	}
	count(-received)
	switch {
	case errors.As(err, new(diskError)):
		return err
	case ctx.Err() != nil:
		return errStalled
	case strings.HasPrefix(http.DetectContentType(start), "text/html"):
		return errors.New("it sent a web page in place of the file")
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
