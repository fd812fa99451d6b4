package dataset

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
)

// A progress shows the bytes of a download, and counts down a wait that a host
// has asked for. Its bar appears with the first byte or the first wait.
type progress struct {
	out   io.Writer // may be nil
	name  string
	total int64
	bytes atomic.Int64
	bar   *progressbar.ProgressBar
	stop  chan struct{}
}

func startProgress(out io.Writer, name string, total int64) *progress {
	p := &progress{out: out, name: name, total: total, stop: make(chan struct{})}
	go func() {
		ticks := time.Tick(500 * time.Millisecond)
		for {
			select {
			case <-ticks:
				p.draw()
			case <-p.stop:
				return
			}
		}
	}()
	return p
}

func (p *progress) add(bytes int64) { p.bytes.Add(bytes) }

func (p *progress) draw() {
	host, wait := client.Wait()
	bytes := min(p.bytes.Load(), p.total)
	if p.out == nil || p.bar == nil && bytes == 0 && wait == 0 {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(p.total, progressbar.OptionSetWriter(p.out),
			progressbar.OptionShowBytes(true), progressbar.OptionSetWidth(20))
	}
	text := "fetching " + p.name
	if wait > 0 {
		text = fmt.Sprintf("%s: %s limits the download rate; waiting %v",
			p.name, host, wait.Truncate(time.Second)+time.Second)
	}
	p.bar.Describe(text)
	_ = p.bar.Set64(bytes) // a bar that cannot be shown is no reason to stop
}

func (p *progress) finish() {
	p.stop <- struct{}{}
	p.draw()
	if p.bar != nil {
		fmt.Fprintln(p.out)
	}
}
