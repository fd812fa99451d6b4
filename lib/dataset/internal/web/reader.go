package web

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// resumptions is how many connections in a row may bring no new byte.
const resumptions = 3

var (
	errStalled = errors.New("the download stalled")
	errPage    = errors.New("it sent a web page instead of the file")
)

// Open returns the content of u, which must not be a web page. Where a
// connection is cut or stalls, the reader goes on from the same byte on a new one.
// Size is the expected length, or 0. The caller must check what it receives.
func (c *Client) Open(ctx context.Context, u *url.URL, size int64) io.ReadCloser {
	return &reader{client: c, ctx: ctx, url: u, size: size}
}

type reader struct {
	client *Client
	ctx    context.Context
	url    *url.URL
	size   int64

	body     *body // nil between connections
	offset   int64
	failures int // since the last new byte
	err      error
}

func (r *reader) Read(p []byte) (int, error) {
	for r.err == nil {
		if r.body == nil {
			r.connect()
			continue
		}
		n, err := r.body.Read(p)
		r.offset += int64(n)
		if n > 0 {
			r.failures = 0
			return n, nil // an error comes again with the next read
		}
		if err == nil || errors.Is(err, io.EOF) && (r.body.hasLength || r.offset >= r.size) {
			return 0, err
		}
		r.fail(err)
	}
	return 0, r.err
}

// connect opens a body that stands at the offset.
func (r *reader) connect() {
	ctx, cancel := context.WithCancel(r.ctx)
	response, err := r.client.get(ctx, r.url, r.offset) //nolint:bodyclose // Close does
	if err != nil {
		cancel()
		r.err = err
		return
	}
	r.body = newBody(response, cancel, r.client.patience)
	switch {
	case response.StatusCode == http.StatusPartialContent:
		if !strings.HasPrefix(response.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", r.offset)) {
			err = errors.New("it sent the wrong part of the file")
		}
	case r.body.isPage():
		err = errPage
	default: // a server may ignore the range, and send the whole file
		_, err = io.CopyN(io.Discard, r.body, r.offset)
	}
	if err != nil {
		r.fail(err)
	}
}

// fail ends a connection, and then either pauses or gives up.
func (r *reader) fail(err error) {
	r.Close()
	r.failures++
	switch {
	case r.ctx.Err() != nil:
		r.err = r.ctx.Err()
	case r.failures == 1: // the first new connection is made at once
	case r.failures <= resumptions:
		sleep(r.ctx, r.client.backoff<<(r.failures-2))
	case errors.Is(err, errStalled) || errors.Is(err, errPage):
		r.client.hold(r.url.Host, downFor, err)
		r.err = err
	default:
		r.err = fmt.Errorf("the connection was interrupted repeatedly, at byte %d", r.offset)
	}
}

func (r *reader) Close() error {
	if r.body != nil {
		r.body.close()
		r.body = nil
	}
	return nil
}

// A body is the content of one response. Its first error is final.
type body struct {
	*bufio.Reader
	close     func()
	hasLength bool // so its end cannot be a cut
}

func newBody(response *http.Response, cancel context.CancelFunc, patience time.Duration) *body {
	return &body{
		Reader:    bufio.NewReader(&watched{in: response.Body, cancel: cancel, patience: patience}),
		hasLength: response.ContentLength >= 0,
		close: func() {
			response.Body.Close()
			cancel()
		},
	}
}

// isPage reports a web page, such as a network's request to log in.
func (b *body) isPage() bool {
	start, _ := b.Peek(512) // an error comes again with the next read
	return strings.HasPrefix(http.DetectContentType(start), "text/html")
}

// watched cancels a read that takes longer than its patience.
type watched struct {
	in       io.Reader
	cancel   context.CancelFunc
	patience time.Duration
	err      error
}

func (w *watched) Read(p []byte) (n int, err error) {
	if w.err != nil {
		return 0, w.err
	}
	watchdog := time.AfterFunc(w.patience, w.cancel)
	n, w.err = w.in.Read(p)
	if !watchdog.Stop() {
		w.err = errStalled
	}
	return n, w.err
}
