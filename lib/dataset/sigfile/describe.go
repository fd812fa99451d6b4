package sigfile

import (
	"fmt"
	"io"
	"math"
	"slices"
)

// A Description says what a file contains.
type Description struct {
	Channels []Channel
	Skipped  []string // variables that could be signals but cannot be read, each with the reason
	Time     string   // the time column that was used, if any
	// Guess names the first column of a file with no header, if it increases evenly. It is an ordinary channel
	// unless [Options.Time] names it.
	Guess     string
	GuessRate float64  // the rate that Guess gives if it contains seconds; 0 if it gives none
	Notes     []string // all messages for the user, without the file's name
}

// A Channel summarises a signal. It has no samples.
type Channel struct {
	Signal
	FileRate float64 // the rate that the file gives, whatever the user states
	Doubtful bool    // FileRate is implausible or imprecise

	Missing             int     // samples that are empty, NaN or infinite
	Mean, RMS, Min, Max float64 // of the other samples
	Clock               bool    // it never decreases, except to start again, like a counter or a part of the time

	path   string // of a MAT variable that is listed under another name
	timing timing
	tally  tally
}

// Describe reads the file at path without keeping its samples.
func (o Options) Describe(path string) (*Description, error) {
	d := &decoder{Options: o, describing: true}
	err := withFile(path, func(r io.Reader, size int64) error {
		err := d.decode(r, size)
		if err == nil && len(d.Channels) == 0 {
			return d.noChannel("it contains no series of real numbers")
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, variable := range d.Skipped[:min(len(d.Skipped), mostSkipped)] {
		d.note("skipped %s", variable)
	}
	if len(d.Skipped) > mostSkipped {
		d.note("skipped %d more variables", len(d.Skipped)-mostSkipped)
	}
	if d.Guess != "" && o.Time == "" {
		d.note("%s increases evenly and is listed as a channel; if it contains times, name it with %s",
			d.Guess, timeSetting)
	}
	for i := range d.Channels {
		c := &d.Channels[i]
		c.finish()
		for _, note := range c.Notes {
			d.note("%s", note)
		}
		if c.Uneven != nil {
			d.note("the samples are not evenly spaced: %v", c.Uneven)
		}
	}
	return &d.Description, nil
}

// note adds a remark on the whole file, once.
func (d *decoder) note(format string, args ...any) {
	const most = 30
	note := fmt.Sprintf(format, args...)
	if len(d.Notes) < most && !slices.Contains(d.Notes, note) {
		d.Notes = append(d.Notes, note)
	}
}

// A tally holds the running sums of a channel.
type tally struct {
	count, rises, falls int
	sum, squares        float64
	last, leastFall     float64
}

// take adds a block of samples to the channel's sums.
func (c *Channel) take(block []float64) {
	t := &c.tally
	var sum, squares float64
	for _, x := range block {
		if !(math.Abs(x) <= math.MaxFloat64) {
			c.Missing++
			continue
		}
		if t.count == 0 {
			c.Min, c.Max, t.last, t.leastFall = x, x, x, math.Inf(1)
		}
		t.count++
		sum += x
		squares += float64(x * x)
		if x < c.Min {
			c.Min = x
		}
		if x > c.Max {
			c.Max = x
		}
		if !c.wraps() { // and it never will, as the range only grows
			continue
		}
		if x < t.last {
			t.falls++
			t.leastFall = min(t.leastFall, t.last-x)
		} else if x > t.last {
			t.rises++
		}
		t.last = x
	}
	t.sum += sum
	t.squares += squares
}

// wraps reports whether each fall so far was over more than half of the range.
func (c *Channel) wraps() bool { return 2*c.tally.leastFall > c.Max-c.Min }

// finish turns the sums into the summary.
func (c *Channel) finish() {
	c.take(c.Samples)
	c.Samples = nil
	t := c.tally
	if t.count > 0 {
		c.Mean, c.RMS = t.sum/float64(t.count), math.Sqrt(t.squares/float64(t.count))
		c.Clock = c.wraps() && (t.falls <= 1 || t.rises > 4*t.falls) // a square wave falls as often as it rises
	}
}
