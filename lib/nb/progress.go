package nb

import (
	"context"
	"fmt"
	"html"
	"os"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui"

	"github.com/faultlab-go/faultlab/lib/work"
)

// Ctx is the context for a notebook's calls. After a cell has run for 1.5 seconds, it shows a progress bar for each
// step of the work. The bar disappears when the step is done.
var Ctx = work.With(context.Background(), work.Options{
	Progress: newBar(showBar, 1500*time.Millisecond).update,
	Warn:     func(err error) { warnOnce.Do(func() { fmt.Fprintln(os.Stderr, err) }) },
})

var (
	warnOnce sync.Once
	barID    = sync.OnceValue(gonbui.UniqueId)
)

func showBar(html string) {
	if gonbui.IsNotebook {
		gonbui.UpdateHTML(barID(), html)
	}
}

// A bar redraws itself by the clock, since one fold may take many seconds.
type bar struct {
	show  func(html string)
	from  time.Time // it shows nothing earlier
	start sync.Once

	mu          sync.Mutex
	stage       string
	done, total int
	shown       bool
}

func newBar(show func(string), delay time.Duration) *bar {
	return &bar{show: show, from: time.Now().Add(delay)}
}

func (b *bar) update(stage string, done, total int) {
	b.start.Do(func() {
		go func() {
			for range time.Tick(time.Second / 4) {
				b.draw()
			}
		}()
	})
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stage, b.done, b.total = stage, done, total
	if done == total && b.shown {
		b.show("")
		b.shown = false
	}
}

func (b *bar) draw() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.done < b.total && time.Now().After(b.from) {
		b.show(fmt.Sprintf(`<progress value="%d" max="%d"></progress> %s: %[1]d of %[2]d`, b.done, b.total, html.EscapeString(b.stage)))
		b.shown = true
	}
}
