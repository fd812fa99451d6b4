// Package web reads files from servers that limit their rate, stall or cut connections.
package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

// How often a request is repeated, counted since its host last served anything.
const (
	retriesUnheard = 2  // if the host has never answered; there may be no network
	retries        = 5  // if it has
	retriesLimited = 10 // if it limits its rate
)

const (
	longestBackoff = time.Minute
	longestWait    = 15 * time.Minute // that a host may ask for
	downFor        = time.Minute      // after a host has used up its retries
)

// A Client remembers the state of each host, so that many files and studies do
// not each wait for one that is down. It is safe for concurrent use.
type Client struct {
	http     *http.Client
	patience time.Duration
	backoff  time.Duration

	mu    sync.Mutex
	hosts map[string]host
}

type host struct {
	answered bool
	served   int       // responses with content
	until    time.Time // no request is made before this
	down     error     // if set, requests fail until then; otherwise they wait
}

// NewClient returns a client that waits for patience for an answer and for each
// further byte, and half as long for a connection. Its pauses double from backoff.
func NewClient(patience, backoff time.Duration) *Client {
	transport := &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           (&net.Dialer{Timeout: patience / 2}).DialContext,
		TLSHandshakeTimeout:   patience,
		ResponseHeaderTimeout: patience,
		IdleConnTimeout:       time.Minute,
		MaxIdleConnsPerHost:   8,
	}
	return &Client{http: &http.Client{Transport: transport}, patience: patience, backoff: backoff, hosts: map[string]host{}}
}

func (c *Client) host(name string) host {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.hosts[name]
}

func (c *Client) update(name string, change func(*host)) host {
	c.mu.Lock()
	defer c.mu.Unlock()
	h := c.hosts[name]
	change(&h)
	c.hosts[name] = h
	return h
}

// hold keeps requests from a host for a while. They fail with down, or wait if that is nil.
func (c *Client) hold(name string, d time.Duration, down error) {
	until := time.Now().Add(d)
	c.update(name, func(h *host) {
		if until.After(h.until) {
			h.until, h.down = until, down
		}
	})
}

// Wait returns how long requests must still wait because a host limits its rate.
func (c *Client) Wait() (hostName string, left time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for name, h := range c.hosts {
		if h.down == nil && time.Until(h.until) > left {
			hostName, left = name, time.Until(h.until)
		}
	}
	return hostName, left
}

// await returns when the host may be asked, or at once if it is down.
func (c *Client) await(ctx context.Context, name string) error {
	for ctx.Err() == nil {
		h := c.host(name)
		left := time.Until(h.until)
		if left <= 0 {
			return nil
		}
		if h.down != nil {
			return h.down
		}
		sleep(ctx, left)
	}
	return ctx.Err()
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// get returns a response with the content of u, if possible from offset on.
// Its errors never show the URL, which may hold a token.
func (c *Client) get(ctx context.Context, u *url.URL, offset int64) (*http.Response, error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	err = c.await(ctx, u.Host)
	if err != nil {
		return nil, err
	}
	p := &policy{client: c, host: u.Host}
	retrying := retryablehttp.Client{
		HTTPClient:   c.http,
		RetryMax:     math.MaxInt, // the policy counts
		CheckRetry:   p.check,
		Backoff:      func(_, _ time.Duration, _ int, _ *http.Response) time.Duration { return p.pause },
		PrepareRetry: func(*http.Request) error { return c.await(ctx, u.Host) },
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	return retrying.Do(request)
}

// A policy decides whether and when one request is repeated.
type policy struct {
	client   *Client
	host     string
	served   int // by the host, when failures was last reset
	failures int
	pause    time.Duration
}

func (p *policy) check(ctx context.Context, response *http.Response, err error) (bool, error) {
	if err == nil && (response.StatusCode == http.StatusOK || response.StatusCode == http.StatusPartialContent) {
		p.client.update(p.host, func(h *host) {
			h.answered = true
			h.served++
		})
		return false, nil
	}
	if err == nil {
		response.Body.Close() // unread, since an error page can stall too
	}
	retry, canceled := retryablehttp.DefaultRetryPolicy(ctx, response, err)
	if canceled != nil {
		return false, canceled
	}
	limited := err == nil && limitsRate(response)
	h := p.client.update(p.host, func(h *host) { h.answered = h.answered || err == nil })
	failure := describe(response, err)
	if !retry && !limited {
		return false, failure
	}

	// Under a rate limit, other requests may take each free turn. That is no reason to give up.
	if limited && h.served != p.served {
		p.served, p.failures = h.served, 0
	}
	var refusal *http.Response
	if limited {
		refusal = &http.Response{StatusCode: http.StatusTooManyRequests, Header: response.Header}
	}
	p.pause = retryablehttp.DefaultBackoff(p.client.backoff, longestBackoff, p.failures, refusal)
	p.pause = max(p.pause, p.client.backoff)
	p.failures++
	switch {
	case p.pause > longestWait:
		again := time.Now().Add(p.pause).Format(time.DateTime)
		failure = fmt.Errorf("%w; the server asks to wait until %s", failure, again)
		p.client.hold(p.host, p.pause, failure)
		return false, failure
	case p.failures > allowed(h, limited, err):
		p.client.hold(p.host, max(downFor, p.pause), failure)
		return false, failure
	case limited:
		p.client.hold(p.host, p.pause, nil)
	}
	return true, nil
}

// limitsRate reports a refusal that time will mend. GitHub sends some of them as 403.
func limitsRate(response *http.Response) bool {
	return response.StatusCode == http.StatusTooManyRequests || response.Header.Get("Retry-After") != ""
}

// allowed returns how many retries a failure deserves.
func allowed(h host, limited bool, err error) int {
	op, ok := errors.AsType[*net.OpError](err)
	switch {
	case limited:
		return retriesLimited
	case h.answered:
		return retries
	case ok && op.Timeout() && (op.Op == "dial" || op.Op == "proxyconnect"): // a network that drops every packet
		return 0
	}
	return retriesUnheard
}

func describe(response *http.Response, err error) error {
	failed, ok := errors.AsType[*url.Error](err)
	switch {
	case err == nil:
		return errors.New(response.Status)
	case !ok:
		return err
	case failed.Timeout():
		return errors.New("no answer")
	case errors.Is(err, io.EOF): // which a reader's caller would take for the end of the file
		return errors.New("it closed the connection")
	}
	return failed.Err
}
