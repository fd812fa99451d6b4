package dataset

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/faultlab-go/faultlab/data"
	"github.com/faultlab-go/faultlab/lib/dataset/internal/testdir"
	"github.com/faultlab-go/faultlab/lib/dataset/internal/web"
)

const (
	content  = "x\n1.5\n2.5\n3.5\n"
	testFile = "A&B #1/a b.csv"
)

// testSet returns a set of one file, published at the given addresses.
func testSet(t *testing.T, store Store, urls ...string) *pinned {
	useClient(t, time.Minute)
	if store.Cache == "" {
		store.Cache = t.TempDir()
	}
	return &pinned{store, data.Set{Name: "set", Folder: "set"}, []string{testFile}, map[string]pin{testFile: {int64(len(content)), digestOf(content), urls}}}
}

// useClient gives a test its own client, whose pauses are short.
func useClient(t *testing.T, patience time.Duration) {
	old := client
	client = web.NewClient(patience, time.Millisecond)
	t.Cleanup(func() { client = old })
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

func silent(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func refuses(status int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if retryAfter != "" {
			w.Header().Set("Retry-After", retryAfter)
		}
		w.WriteHeader(status)
	}
}

// raw writes a response by hand, and closes the connection.
func raw(response string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, response)
		conn.Close()
	}
}

func TestFaultyServers(t *testing.T) {
	for name, c := range map[string]struct {
		fault    http.HandlerFunc
		kind     error
		text     string
		requests int32
	}{
		"busy":           {refuses(503, ""), ErrUnavailable, "503", 6},
		"always limited": {refuses(429, "0"), ErrUnavailable, "429", 11},
		"long wait":      {refuses(429, "3600"), ErrUnavailable, "asks to wait until", 1},
		"missing":        {http.NotFound, ErrUnavailable, "404", 1},
		"error page":     {says("<!DOCTYPE html><p>Please log in to use this network"), ErrUnavailable, "web page", 4},
		"silent":         {silent, ErrUnavailable, "no answer", 3},
		"stalls":         {stalls, ErrUnavailable, "stalled", 4},
		"hangs up":       {raw(""), ErrUnavailable, "closed the connection", 3},
		"cut off":        {cutOff, ErrUnavailable, "interrupted repeatedly, at byte 5", 4},
		"cut, no length": {raw("HTTP/1.0 200 OK\r\n\r\n" + content[:5]), ErrUnavailable, "interrupted repeatedly", 4},
		"too short":      {says(content[:5]), ErrAltered, "got 5 of 14 bytes", 1},
		"altered":        {says(strings.Replace(content, "1", "7", 1)), ErrAltered, "checksum", 1},
		"too long":       {says(content + "4.5\n"), ErrAltered, "checksum", 1},
	} {
		t.Run(name, func(t *testing.T) {
			bad, requests := serve(t, c.fault)
			p := testSet(t, Store{}, bad+"/?token=secret")
			if name == "silent" || name == "stalls" {
				useClient(t, 400*time.Millisecond)
			}
			err := load(t.Context(), p)
			wantError(t, err, c.text)
			wantError(t, err, testFile)
			if !errors.Is(err, c.kind) || errors.Is(err, ErrAltered) == errors.Is(err, ErrUnavailable) || leftBehind(p) != 0 {
				t.Errorf("got %v, and %d files", err, leftBehind(p))
			}
			if requests.Load() != c.requests || strings.Contains(err.Error(), "secret") {
				t.Errorf("got %v after %d requests", err, requests.Load())
			}

			good, _ := serve(t, says(content))
			pin := p.pins[testFile]
			pin.urls = append(pin.urls, good)
			p.pins[testFile] = pin
			err = load(t.Context(), p)
			if err != nil {
				t.Errorf("with a fallback: %v", err)
			}
			if errors.Is(c.kind, ErrAltered) {
				return
			}

			once, _ := serve(t, c.fault, says(content))
			p = testSet(t, Store{}, once)
			useClient(t, 400*time.Millisecond)
			err = load(t.Context(), p)
			if (err != nil) != (c.requests == 1) {
				t.Errorf("with the fault only once: %v", err)
			}
		})
	}
}

func TestCutFileIsResumed(t *testing.T) {
	var ranges []string
	url, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		ranges = append(ranges, r.Header.Get("Range"))
		whole := httptest.NewRecorder()
		http.ServeContent(whole, r, "", time.Time{}, strings.NewReader(content))
		maps.Copy(w.Header(), whole.Header())
		w.WriteHeader(whole.Code)
		_, _ = w.Write(whole.Body.Next(3))
	})
	err := load(t.Context(), testSet(t, Store{}, url))
	if err != nil || strings.Join(ranges, " ") != " bytes=3- bytes=6- bytes=9- bytes=12-" {
		t.Errorf("got %v after asking for %q", err, ranges)
	}
}

// manyFiles returns a set whose files are published under url, and their contents by name.
func manyFiles(t *testing.T, store Store, url string) (*pinned, map[string]string) {
	p := testSet(t, store)
	p.names = nil
	contents := map[string]string{}
	for i := range archiveFrom + 2 {
		name := fmt.Sprintf("%d.csv", i)
		contents[name] = fmt.Sprintf("x\n%d\n", max(i, 1)) // the first two are the same
		p.names = append(p.names, name)
		p.pins[name] = pin{int64(len(contents[name])), digestOf(contents[name]), []string{url + "/" + name}}
	}
	return p, contents
}

func wantWhole(t *testing.T, p *pinned) {
	t.Helper()
	for _, f := range p.checkAll(t.Context()) {
		if f.Path == "" || f.Err != nil {
			t.Fatalf("%s is missing or altered: %v", f.Name, f.Err)
		}
	}
}

func TestServerThatLimitsItsRate(t *testing.T) {
	var mu sync.Mutex
	var contents map[string]string
	var reopens time.Time
	served, refused := 0, 0
	url, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if served == 25 && reopens.IsZero() {
			reopens = time.Now().Add(2 * time.Second)
		}
		if time.Now().Before(reopens) {
			refused++
			refuses([]int{429, 403, 503}[refused%3], "2")(w, r)
			return
		}
		served++
		says(contents[r.URL.Path[1:]])(w, r)
	})
	var progress strings.Builder
	p, contents := manyFiles(t, Store{Progress: &progress}, url)
	err := p.repair(t.Context())
	if err != nil || refused == 0 || refused > atOnce {
		t.Fatalf("got %v, and %d refusals", err, refused)
	}
	wantWhole(t, p)
	if !strings.Contains(progress.String(), "limits the download rate; waiting") || !strings.Contains(progress.String(), "100%") {
		t.Errorf("it showed %q", progress.String())
	}
}

func TestRequestThatLosesEveryTurnIsNotGivenUp(t *testing.T) {
	var p *pinned
	var contents map[string]string
	var lost atomic.Int32
	url, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		name := r.URL.Path[1:]
		if name == "0.csv" && lost.Add(1) <= 20 {
			_ = p.fetch(r.Context(), []string{p.names[lost.Load()]}) // another file takes the turn
			refuses(429, "0")(w, r)
			return
		}
		says(contents[name])(w, r)
	})
	p, contents = manyFiles(t, Store{}, url)
	err := p.fetch(t.Context(), []string{"0.csv"})
	if err != nil {
		t.Error(err)
	}
}

func tarGz(t *testing.T, members map[string]string) string {
	tree := fstest.MapFS{"repository/README": {Data: []byte("no pinned file")}}
	for name, text := range members {
		tree["repository/Data/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	var archive strings.Builder
	zipped := gzip.NewWriter(&archive)
	w := tar.NewWriter(zipped)
	err := errors.Join(w.AddFS(tree), w.Close(), zipped.Close())
	if err != nil {
		t.Fatal(err)
	}
	return archive.String()
}

func TestArchive(t *testing.T) {
	var contents map[string]string
	url, singles := serve(t, func(w http.ResponseWriter, r *http.Request) { says(contents[path.Base(r.URL.Path)])(w, r) })
	p, contents := manyFiles(t, Store{}, url)
	whole := tarGz(t, contents)
	changed := maps.Clone(contents)
	changed["7.csv"] = "x\n0\n"
	delete(changed, "8.csv")
	cut := raw(fmt.Sprintf("HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s", len(whole), whole[:len(whole)/2]))
	all := int32(len(p.names))
	for name, c := range map[string]struct {
		answers     []http.HandlerFunc
		least, most int32 // single files
	}{
		"whole":                   {[]http.HandlerFunc{says(whole)}, 0, 0},
		"cut once":                {[]http.HandlerFunc{cut, says(whole)}, 0, 0},
		"always cut":              {[]http.HandlerFunc{cut}, 1, all},
		"one altered, one absent": {[]http.HandlerFunc{says(tarGz(t, changed))}, 2, 2},
		"missing":                 {[]http.HandlerFunc{http.NotFound}, all, all},
		"no archive":              {[]http.HandlerFunc{says("some other file")}, all, all},
	} {
		p.Archive, _ = serve(t, c.answers...)
		p.Cache = t.TempDir()
		singles.Store(0)
		err := p.repair(t.Context())
		if err != nil || singles.Load() < c.least || singles.Load() > c.most {
			t.Errorf("%s: got %v, and %d single files", name, err, singles.Load())
		}
		wantWhole(t, p)
	}

	var archives *atomic.Int32
	p.Archive, archives = serve(t, says(whole))
	p.Cache = t.TempDir()
	err := p.fetch(t.Context(), p.names[:1])
	if err != nil || archives.Load() != 0 {
		t.Errorf("for one file: got %v, and %d archives", err, archives.Load())
	}
	err = p.fetch(t.Context(), p.names[:archiveFrom+1])
	if err != nil || archives.Load() != 1 {
		t.Errorf("for most files: got %v, and %d archives", err, archives.Load())
	}
	wantWhole(t, p)
	p.Cache, p.Mirror = t.TempDir(), url
	err = p.repair(t.Context())
	if err != nil || archives.Load() != 1 {
		t.Errorf("with a mirror: got %v, and %d archives", err, archives.Load())
	}
}

func TestArchivesAreOfThePinnedCommits(t *testing.T) {
	for _, set := range data.Sets() {
		p, err := Store{}.pinned(set.Name)
		if err != nil {
			t.Fatal(err)
		}
		commit := strings.NewReplacer("github.com", "raw.githubusercontent.com", "/archive", "", ".tar.gz", "/").Replace(set.Archive)
		for name, pin := range p.pins {
			if !strings.HasPrefix(pin.urls[0], commit) {
				t.Fatalf("%s is not in %s", name, set.Archive)
			}
		}
	}
}

func TestManyStudiesWaitOnceForASilentMirror(t *testing.T) {
	url, requests := serve(t, silent)
	store := testSet(t, Store{Mirror: url}).Store
	useClient(t, 200*time.Millisecond)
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
	if requests.Load() > 3*atOnce {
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
	dir := testdir.Of(t, map[string]string{"set/" + testFile: content})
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
	cache := testdir.Of(t, map[string]string{"data": "a file where a folder should be"})
	err := load(t.Context(), testSet(t, Store{Cache: cache}, url))
	if wantError(t, err, cache); errors.Is(err, ErrUnavailable) || requests.Load() > 1 {
		t.Errorf("got %v after %d requests", err, requests.Load())
	}
}
