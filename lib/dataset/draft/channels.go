package draft

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// namings are the ways to tell the same channel in different files, from the
// strictest: by name, by name without its first number (X105_DE_time,
// X106_DE_time), by name within a struct that is named after its file, and as a
// file's only one.
var namings = []func(string) string{
	func(name string) string { return name },
	func(name string) string {
		at := digits.FindStringIndex(name)
		if at == nil {
			return name
		}
		return cmp.Or(strings.Trim(name[at[1]:], "_.-"), name)
	},
	func(name string) string {
		_, field, _ := strings.Cut(name, ".")
		return cmp.Or(field, name)
	},
	func(string) string { return onlyChannel },
}

const onlyChannel = "signal"

// OwnName returns the one of a file's channel names that [Scan] would list as
// channel, such as X105_DE_time for DE_time. With no such name it returns channel.
func OwnName(channel string, names []string) string {
	for _, naming := range namings {
		same := lists.Filter(names, func(name string) bool { return cell.Fold(naming(name)) == cell.Fold(channel) })
		if len(same) == 1 {
			return same[0]
		}
	}
	return channel
}

// find returns the file's own channel of that name, or nil.
func (f *survey) find(name string) *outline {
	names := f.names()
	at := cell.Find(names, OwnName(name, names))
	if at < 0 {
		return nil
	}
	return &f.channels[at]
}

// A track is one channel, followed through all the files.
type track struct {
	name string
	in   map[*survey]*outline
}

// tracks returns the channels of the files under one naming.
func tracks(files []*survey, naming func(string) string) []track {
	var all []track
	place := map[string]int{}
	for _, f := range files {
		key := func(k int) string { return cell.Fold(naming(f.channels[k].Name)) }
		for _, same := range lists.Gather(len(f.channels), key) {
			if len(same) > 1 {
				continue
			}
			c := &f.channels[same[0]]
			at, known := place[key(same[0])]
			if !known {
				at = len(all)
				place[key(same[0])] = at
				all = append(all, track{naming(c.Name), map[*survey]*outline{}})
			}
			all[at].in[f] = c
		}
	}
	return all
}

// mostly reports whether the channel is so in most of its files.
func (t track) mostly(so func(*survey, *outline) bool) bool {
	n := 0
	for f, c := range t.in {
		if so(f, c) {
			n++
		}
	}
	return 2*n > len(t.in)
}

// doubt says why a channel seems to be no signal, or nothing.
func (t track) doubt() string {
	switch {
	case t.mostly(func(_ *survey, c *outline) bool { return c.role == counter }):
		return "constant, or a clock or counter"
	case t.mostly(func(_ *survey, c *outline) bool { return c.role <= condition }):
		return "an operating condition"
	case t.mostly(isSlower):
		return "fewer samples than the other channels"
	}
	for _, c := range t.in {
		if c.Missing > 0 {
			return "samples are missing"
		}
	}
	return ""
}

func isSlower(f *survey, c *outline) bool {
	return slices.ContainsFunc(f.channels, func(o outline) bool { return o.role == wave && o.Length >= 2*max(c.Length, 1) })
}

// commonSignals returns the signals that most files share under one naming, and the channels that are none.
// Only where there is no signal at all does it take other channels.
func commonSignals(files []*survey) (signals, others []track) {
	var best []track
	for _, naming := range namings {
		all := tracks(files, naming)
		if len(best) == 0 {
			best = all
		}
		found := mostHeld(lists.Filter(all, func(t track) bool { return t.doubt() == "" }))
		if len(found) > 0 && (len(signals) == 0 || len(found[0].in) > len(signals[0].in)) {
			signals, best = found, all
		}
	}
	if len(signals) == 0 {
		return mostHeld(best), nil
	}
	return signals, lists.Filter(best, func(t track) bool {
		return !slices.ContainsFunc(signals, func(s track) bool { return s.name == t.name })
	})
}

func mostHeld(all []track) []track {
	most := 0
	for _, t := range all {
		most = max(most, len(t.in))
	}
	return lists.Filter(all, func(t track) bool { return len(t.in) == most })
}

// noteOmitted names the channels that are left out, by reason.
func (d *Draft) noteOmitted(omitted []track) {
	if len(omitted) == 0 {
		return
	}
	var parts []string
	for _, same := range lists.GroupBy(omitted, track.doubt) {
		names := lists.Map(same, func(t track) string { return t.name })
		parts = append(parts, fmt.Sprintf("%s (%s)", some(names, 4), cmp.Or(same[0].doubt(), "not in every file")))
	}
	d.Notes = append(d.Notes, "not used as signals: "+strings.Join(parts, "; ")+"; use --channel to choose the "+
		"channels yourself")
}

// keepNamedChannels narrows each file to the channels that the options name, and leaves out the files that lack them.
func (d *Draft) keepNamedChannels(files []*survey, o Options) ([]*survey, error) {
	for _, name := range o.Channels {
		if !slices.ContainsFunc(files, func(f *survey) bool { return f.find(name) != nil }) {
			return nil, fmt.Errorf("no file has a channel %q; %s has: %s", name, files[0].file, cell.List(files[0].names()))
		}
	}
	for _, f := range files {
		var kept []outline
		for _, name := range o.Channels {
			if c := f.find(name); c != nil {
				kept = append(kept, *c)
			}
		}
		if len(kept) == 0 || len(kept) < len(o.Channels) && o.EachChannel == "" {
			f.err = fmt.Errorf("one of the channels %s is missing", some(o.Channels, 4))
		}
		f.channels = kept
	}
	files = d.dropFailed(files, "")
	if len(files) == 0 {
		return nil, fmt.Errorf("no file has all of the channels %s", cell.List(o.Channels))
	}
	return files, nil
}

// splitChannels returns a file of one channel for each channel of the files or, to guess, for each signal.
func (d *Draft) splitChannels(files []*survey, guess bool) []*survey {
	all := tracks(files, namings[0])
	omitted := lists.Filter(all, func(t track) bool { return guess && t.doubt() != "" })
	if len(omitted) == len(all) {
		omitted = nil
	}
	d.noteOmitted(omitted)
	skip := map[string]bool{}
	for _, t := range omitted {
		skip[cell.Fold(t.name)] = true
	}
	var parts []*survey
	for _, f := range files {
		for k, c := range f.channels {
			if !skip[cell.Fold(c.Name)] {
				part := *f
				part.channels = f.channels[k : k+1]
				parts = append(parts, &part)
			}
		}
	}
	return parts
}

// chooseChannels returns the channels that the options ask for, or else the likely signals.
func (d *Draft) chooseChannels(o Options) []track {
	files := lists.Map(d.rows, func(r row) *survey { return r.survey })
	names := o.Channels
	if o.EachChannel != "" {
		names = []string{onlyChannel}
	}
	if len(names) == 0 {
		signals, others := commonSignals(files)
		d.noteOmitted(others)
		if len(signals) > 0 && signals[0].doubt() != "" {
			d.Notes = append(d.Notes, fmt.Sprintf("no channel looks like a signal, so all are used; %s may be "+
				"unsuitable: %s",
				signals[0].name, signals[0].doubt()))
		}
		return signals
	}
	chosen := make([]track, len(names))
	for k, name := range names {
		chosen[k] = track{name, map[*survey]*outline{}}
		for _, f := range files {
			chosen[k].in[f] = &f.channels[k]
		}
	}
	return chosen
}

// addChannels sets the channels, with a column for each that the files name differently, and adds the rates.
func (d *Draft) addChannels(o Options) {
	chosen := d.chooseChannels(o)
	var lacking []remark
	d.Shortest = math.MaxInt
	for k, t := range chosen {
		renamed := cell.Find(d.header, t.name) >= 0
		for _, r := range d.rows {
			c := t.in[r.survey]
			if c == nil {
				lacking = append(lacking, remark{r.file, "there is no channel like " + t.name})
				renamed = true
				continue
			}
			renamed = renamed || cell.Fold(c.Name) != cell.Fold(t.name)
			d.Shortest = min(d.Shortest, c.Length)
			d.Images = c.Image != nil
			if k == 0 {
				d.Samples += c.Length
			}
		}
		name := t.name
		if renamed {
			name = d.add(name, func(i int) string { return cmp.Or(t.in[d.rows[i].survey], &outline{}).Name })
		}
		d.Channels = append(d.Channels, name)
	}
	d.noteFiles("fill in the empty catalog cells for", lacking, "use --exclude to skip files")
	if !d.Images {
		d.addRates(chosen, o.Reading.Rate)
		d.addReading(o.Reading.Encoding)
	}
}
