package dataset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/faultlab-go/faultlab/data"
)

const (
	content  = "x\n1.5\n2.5\n3.5\n"
	testFile = "A&B #1/a b.csv"
)

// testSet returns a set of one file, published at the given addresses.
func testSet(t *testing.T, store Store, urls ...string) *pinned {
	oldPatience, oldBackoff := patience, backoff
	backoff = time.Millisecond
	t.Cleanup(func() { patience, backoff = oldPatience, oldBackoff; downHosts.Clear() })
	if store.Cache == "" {
		store.Cache = t.TempDir()
	}
	return &pinned{store, data.Set{Name: "set", Folder: "set"}, []string{testFile}, map[string]pin{testFile: {int64(len(content)), digestOf(content), urls}}}
}

func load(ctx context.Context, p *pinned) error {
	_, _, err := (&source{files: p}).Load(ctx, Recording{Attr: map[string]string{"file": testFile}}, []string{"x"})
	return err
}

// serve answers with each handler in turn, and then with the last.
func serve(t *testing.T, handlers ...http.HandlerFunc) (url string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handlers[min(int(requests.Add(1)), len(handlers))-1](w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func says(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
}

func cutOff(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Length", fmt.Sprint(len(content)))
	says(content[:5])(w, r)
}

func stalls(w http.ResponseWriter, r *http.Request) {
	cutOff(w, r)
	w.(http.Flusher).Flush()
	<-r.Context().Done()
}

func leftBehind(p *pinned) int {
	entries, _ := os.ReadDir(filepath.Dir(p.cached(testFile)))
	return len(entries)
}

func TestFaultyServers(t *testing.T) {
	for name, c := range map[string]struct {
		fault   http.HandlerFunc
		kind    error
		text    string
		retried bool
	}{
		"busy":       {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(503) }, ErrUnavailable, "503", true},
		"missing":    {http.NotFound, ErrUnavailable, "404", false},
		"error page": {says("<!DOCTYPE html><p>Please log in to use this network"), ErrUnavailable, "web page", true},
		"silent":     {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, ErrUnavailable, "no answer", false},
		"stalls":     {stalls, ErrUnavailable, "stalled", true},
		"cut off":    {cutOff, ErrAltered, "got 5 of 14 bytes", true},
		"altered":    {says(strings.Replace(content, "1", "7", 1)), ErrAltered, "checksum", true},
		"too long":   {says(content + "4.5\n"), ErrAltered, "checksum", true},
	} {
		t.Run(name, func(t *testing.T) {
			bad, requests := serve(t, c.fault)
			p := testSet(t, Store{}, bad)
			patient := patience
			if name == "silent" || name == "stalls" {
				patience = 300 * time.Millisecond
			}
			err := load(t.Context(), p)
			wantError(t, err, c.text)
			wantError(t, err, testFile)
			if !errors.Is(err, c.kind) || errors.Is(err, ErrAltered) == errors.Is(err, ErrUnavailable) || leftBehind(p) != 0 {
				t.Errorf("got %v, and %d files", err, leftBehind(p))
			}
			if retried := requests.Load() > 1; retried != c.retried {
				t.Errorf("%d requests", requests.Load())
			}

			patience = patient
			before := requests.Load()
			good, _ := serve(t, says(content))
			if err := load(t.Context(), testSet(t, Store{}, bad, good)); err != nil {
				t.Errorf("with a fallback: %v", err)
			}
			if isDown := errors.Is(c.kind, ErrUnavailable) && name != "missing"; isDown && requests.Load() != before {
				t.Error("a host that had failed was asked again")
			}
		})
	}
}

func TestManyStudiesWaitOnceForASilentMirror(t *testing.T) {
	url, requests := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	store := testSet(t, Store{Mirror: url}).Store
	patience = 300 * time.Millisecond
	for range 3 {
		for _, name := range Names() {
			c, err := store.Open(t.Context(), name)
			if err == nil {
				err = c.Fetch(t.Context())
			}
			if !errors.Is(err, ErrUnavailable) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
	if requests.Load() > atOnce {
		t.Errorf("%d requests; want only those of the first wait", requests.Load())
	}
}

func TestRetryAndCache(t *testing.T) {
	url, requests := serve(t, cutOff, says("<html>"), says(content))
	var progress strings.Builder
	p := testSet(t, Store{Progress: &progress}, url)
	for range 2 {
		if err := load(t.Context(), p); err != nil || requests.Load() != 3 || !strings.Contains(progress.String(), "100%") {
			t.Fatalf("got %v after %d requests, showing %q", err, requests.Load(), progress.String())
		}
	}
	for _, damage := range []string{strings.Replace(content, "1", "7", 1), "x\n"} {
		if err := os.WriteFile(p.cached(testFile), []byte(damage), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := load(t.Context(), p); !errors.Is(err, ErrAltered) || !strings.Contains(err.Error(), "a b.csv") {
			t.Errorf("with %q in the cache: %v", damage, err)
		}
		if err := errors.Join(p.repair(t.Context()), load(t.Context(), p)); err != nil {
			t.Error(err)
		}
	}
}

func TestMirrorIsTheOnlySource(t *testing.T) {
	publisher, requests := serve(t, says(content))
	dir := folderOf(t, map[string]string{"set/" + testFile: content})
	url, _ := serve(t, http.FileServer(http.Dir(dir)).ServeHTTP)
	closed := httptest.NewServer(nil)
	closed.Close()
	for mirror, want := range map[string]error{dir: nil, url + "/": nil, t.TempDir(): ErrUnavailable, closed.URL: ErrUnavailable} {
		p := testSet(t, Store{Mirror: mirror}, publisher)
		if err := load(t.Context(), p); !errors.Is(err, want) || requests.Load() != 0 || mirror == dir && leftBehind(p) != 0 {
			t.Errorf("%s: got %v", mirror, err)
		}
	}
}

func TestSharedCache(t *testing.T) {
	var arrived, done sync.WaitGroup
	const runs = 4
	arrived.Add(runs)
	url, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		arrived.Done()
		arrived.Wait()
		says(content)(w, r)
	})
	p := testSet(t, Store{}, url)
	for range runs {
		own := *p
		done.Go(func() {
			if err := load(t.Context(), &own); err != nil {
				t.Error(err)
			}
		})
	}
	if done.Wait(); leftBehind(p) != 1 {
		t.Errorf("%d files in the cache", leftBehind(p))
	}
}

func TestInterruptedDownload(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	url, _ := serve(t, func(w http.ResponseWriter, r *http.Request) { cancel(); stalls(w, r) }, says(content))
	p := testSet(t, Store{}, url)
	if err := load(ctx, p); !errors.Is(err, context.Canceled) || leftBehind(p) != 0 {
		t.Errorf("got %v, and %d files", err, leftBehind(p))
	}
	if err := load(t.Context(), p); err != nil {
		t.Error(err)
	}
}

func TestUnwritableCacheIsNoOutage(t *testing.T) {
	url, requests := serve(t, says(content))
	cache := folderOf(t, map[string]string{"data": "a file where a folder should be"})
	err := load(t.Context(), testSet(t, Store{Cache: cache}, url))
	if wantError(t, err, cache); errors.Is(err, ErrUnavailable) || requests.Load() != 1 {
		t.Errorf("got %v after %d requests", err, requests.Load())
	}
}
