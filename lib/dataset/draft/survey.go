package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/faultlab-go/faultlab/lib/dataset/sigfile"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/naming"
)

// A survey is what is kept of a file once it has been read.
type survey struct {
	file     string
	channels []outline
	time     string // for the catalog's time_column, if the file needs one
	notes    []string
	err      error // why it is left out
}

// An outline is what is kept of a channel.
type outline struct {
	sigfile.Channel
	role role
}

// A role is what a channel seems to hold. The later in the list, the more it is like a vibration.
type role int

const (
	counter   role = iota // a constant, a clock or a row number
	condition             // a speed, a load or a temperature
	level                 // a series that stays near a value far from zero
	wave
)

var (
	tachometerName  = regexp.MustCompile(`(?i)(^|[^a-z])tach|keyphas`)
	temperatureName = regexp.MustCompile(`(?i)(^|[^a-z])temp(erature?s?)?([^a-z]|$)`)
)

// roleOf needs both the name and the values for a condition: high_speed_shaft may well be a vibration.
func roleOf(c sigfile.Channel) role {
	offset := math.Abs(c.Mean)
	spread := math.Sqrt(max(0, float64(c.RMS*c.RMS)-float64(c.Mean*c.Mean)))
	switch {
	case c.Image != nil:
		return wave
	case c.Clock:
		return counter
	case tachometerName.MatchString(c.Name), naming.IsCondition(c.Name) && offset > spread:
		return condition
	case offset > 10*spread:
		return level
	}
	return wave
}

// findRecordings reads the files below dir, and returns those that are recordings.
func (d *Draft) findRecordings(ctx context.Context, dir string, o Options) ([]*survey, error) {
	names, err := d.listFiles(dir, o)
	if err != nil {
		return nil, err
	}
	files := make([]*survey, len(names))
	var group errgroup.Group
	group.SetLimit(min(4, runtime.GOMAXPROCS(0)))
	for i, name := range names {
		group.Go(func() error {
			if ctx.Err() == nil {
				files[i] = surveyFile(dir, name, o)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	files = d.dropFailed(files, "")
	if len(files) == 0 {
		if len(d.Notes) == 0 {
			d.Notes = []string{"to use files with another extension, add --include, as in --include '*.acc'"}
		}
		return nil, fmt.Errorf("found no recordings in %s\n%s", dir, strings.Join(d.Notes, "\n"))
	}
	if len(o.Include) == 0 {
		markLists(files)
		markLogs(files)
	}
	return d.dropFailed(files, "add --include to use such files anyway"), nil
}

// dropFailed notes the files that have an error, and returns the others.
func (d *Draft) dropFailed(files []*survey, advice string) []*survey {
	var failed []remark
	for _, f := range files {
		if f.err != nil {
			failed = append(failed, remark{f.file, f.err.Error()})
		}
	}
	d.noteFiles("skipped", failed, advice)
	return lists.Filter(files, func(f *survey) bool { return f.err == nil })
}

// leastGuessedRate is in Hz. A column that rises more slowly is as likely a position, or in milliseconds.
const leastGuessedRate = 100

// surveyFile reads a file without the stated rate, which is for [Draft.addRates] to weigh against the file's.
func surveyFile(dir, file string, o Options) *survey {
	full := filepath.Join(dir, filepath.FromSlash(file))
	reading := o.Reading
	reading.Rate = 0
	f := &survey{file: file}
	found, err := reading.Describe(full)
	if err == nil && found.Guess != "" && reading.Time == "" {
		reading.Time = sigfile.NoTime
		if found.GuessRate >= leastGuessedRate && o.Reading.Rate == 0 {
			reading.Time = found.Guess
			f.notes = []string{found.Guess + " increases evenly, so it is read as the time in seconds; use " +
				"--time-column none if it is not a time"}
		}
		found, err = reading.Describe(full)
	}
	if err != nil {
		f.err = errors.New(strings.TrimPrefix(err.Error(), full+": "))
		return f
	}
	f.time = reading.Time
	f.notes = append(f.notes, found.Notes...)
	for _, c := range found.Channels {
		if c.Doubtful && o.Reading.Rate > 0 { // the stated rate settles the doubt
			f.notes = slices.DeleteFunc(f.notes, func(note string) bool { return slices.Contains(c.Notes, note) })
		}
		if c.Image != nil {
			c.Image = image.Rectangle{} // or all the pictures would stay in memory
		}
		f.channels = append(f.channels, outline{c, roleOf(c)})
	}
	return f
}

func (f *survey) names() []string {
	return lists.Map(f.channels, func(c outline) string { return c.Name })
}

// role returns the highest among the file's channels.
func (f *survey) role() role {
	return slices.Max(lists.Map(f.channels, func(c outline) role { return c.role }))
}

// markLists finds the lists of labels and the like among recordings: text that
// is far shorter than the median file, and has none of its channels.
func markLists(files []*survey) {
	length := func(f *survey) int { return f.channels[0].Length }
	sorted := slices.SortedStableFunc(slices.Values(files), func(a, b *survey) int {
		return cmp.Compare(length(a), length(b))
	})
	median := sorted[len(sorted)/2]
	usual := median.names()
	isUsual := func(c outline) bool { return slices.Contains(usual, c.Name) }
	for _, f := range files {
		if isText(f.file) && 20*length(f) < length(median) && !slices.ContainsFunc(f.channels, isUsual) {
			f.err = fmt.Errorf("it has only %d rows, so it looks like a list and not a recording", length(f))
		}
	}
}

// markLogs finds the logs of temperature and the like: files with nothing as lively as other files have,
// and either a name that says so or other columns. A quiet file with the usual columns is a recording.
func markLogs(files []*survey) {
	files = lists.Filter(files, func(f *survey) bool { return f.err == nil })
	best := slices.Max(lists.Map(files, (*survey).role))
	columns := func(f *survey) string { return strings.Join(f.names(), "\n") }
	usual := map[string]bool{}
	for _, f := range files {
		if f.role() == best {
			usual[columns(f)] = true
		}
	}
	for _, f := range files {
		otherColumns := !usual[columns(f)] && (isText(f.file) || f.role() < level)
		if f.role() < best && (otherColumns || temperatureName.MatchString(f.file)) {
			const why = "this looks like a log of temperature or another condition, not a recording"
			f.err = errors.New(strings.Join(append([]string{why}, f.notes...), "; "))
		}
	}
}
