package trained

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/trace"
	"github.com/faultlab-go/faultlab/lib/task"
	"github.com/faultlab-go/faultlab/lib/work"
)

// An Answer is a trained model's prediction for one recording.
type Answer struct {
	Recording string         `json:"recording"`
	Class     string         `json:"class"`             // the class of most windows; in a tie, the one with the highest total score
	Share     float64        `json:"share"`             // the fraction of windows with that class; it is not a probability
	Warning   string         `json:"warning,omitempty"` // about a dead or clipped channel, or a possible problem in the file
	Reason    string         `json:"reason,omitempty"`  // why the class is [Unknown], which happens if more than half of the windows are
	Windows   []WindowAnswer `json:"windows"`
}

// A WindowAnswer is a trained model's prediction for one window.
type WindowAnswer struct {
	Start  int       `json:"start"` // in samples, after any resampling
	Class  string    `json:"class"`
	Scores []float64 `json:"scores"`           // one per class, higher if more likely; nil if the model gives no scores
	Reason string    `json:"reason,omitempty"` // why the class is [Unknown]; the window then has no scores
}

// ErrUnknownRate marks a recording that is rejected because its rate is not known.
var ErrUnknownRate = errors.New("its rate is unknown")

// Predict classifies each recording of c. It returns the predictions for the recordings that it accepts, and an
// error that names each one that it rejects.
func (t *Model) Predict(ctx context.Context, c *dataset.Catalog) ([]Answer, error) {
	label, _ := c.Column(t.Label) // new recordings seldom have either
	unit, _ := c.Column(t.Unit)
	c = c.WithAttr(label, unit)
	inquiries := make([]inquiry, len(c.Recordings))
	// A call of a classifier has a cost of its own, which the rows of a long table share.
	together := min(1+len(inquiries)/64, 256)
	if err := work.Each(ctx, "predicting", (len(inquiries)+together-1)/together, func(part int) error {
		q := queue{Model: t}
		for i := part * together; i < min((part+1)*together, len(inquiries)) && ctx.Err() == nil; i++ {
			r, in := c.Recordings[i], &inquiries[i]
			in.Recording = r.ID
			var signals []dataset.Signal
			signals, _, in.refusal = c.Source.Load(ctx, r, t.Framing.Channels)
			if in.refusal == nil {
				attr, release := task.Blind(r.Attr, label, unit)
				in.refuse(q.add(ctx, in, signals, attr, r.Numbers))
				release()
			}
		}
		q.flush()
		return nil
	}); err != nil {
		return nil, err
	}
	answers, refusals := make([]Answer, 0, len(inquiries)), []error(nil)
	for _, in := range inquiries {
		if in.refusal != nil {
			refusals = append(refusals, in.refusal)
		} else {
			answers = append(answers, in.vote(t.Classes))
		}
	}
	return answers, errors.Join(refusals...)
}

// An inquiry is a recording on its way to an answer.
type inquiry struct {
	Answer
	votes, sums []float64 // of the windows, by class
	refusal     error
}

// refuse keeps the first error.
func (in *inquiry) refuse(err error) {
	if err != nil && in.refusal == nil {
		in.refusal = fmt.Errorf("%s: %w", in.Recording, err)
	}
}

func (in *inquiry) vote(classes []string) Answer {
	unknown := lists.Filter(in.Windows, func(w WindowAnswer) bool { return w.Reason != "" })
	if 2*len(unknown) > len(in.Windows) {
		in.Class, in.Reason = Unknown, unknown[0].Reason
		in.Share = float64(len(unknown)) / float64(len(in.Windows))
		return in.Answer
	}
	best := 0
	for c := range classes {
		if cmp.Or(cmp.Compare(in.votes[c], in.votes[best]), cmp.Compare(in.sums[c], in.sums[best])) > 0 {
			best = c
		}
	}
	in.Class, in.Share = classes[best], in.votes[best]/float64(len(in.Windows))
	return in.Answer
}

// A queue holds windows, of one or more recordings, that await the classifier.
type queue struct {
	*Model
	x      [][]float64
	places []int // in their owners' Windows
	owners []*inquiry
}

// add queues the windows of a recording.
func (q *queue) add(ctx context.Context, in *inquiry, raw []dataset.Signal, attr map[string]string, numbers dataset.Numbers) error {
	signals, length, err := q.admit(raw)
	if err != nil {
		return err
	}
	for _, s := range raw {
		if dead, clipped := trace.Condition(s); dead {
			in.Warning = "channel " + s.Name + " is dead"
		} else if clipped {
			in.Warning = cmp.Or(in.Warning, "channel "+s.Name+" is clipped")
		}
	}
	if notes := dataset.Notes(raw); len(notes) > 0 {
		in.Warning = strings.TrimSuffix(strings.Join(append(notes, in.Warning), "; "), "; ")
	}
	in.votes, in.sums = make([]float64, len(q.Classes)), make([]float64, len(q.Classes))
	tone := q.Known.toneReason(signals)
	batch := max(1, 1<<20/len(q.Columns)) // windows at a time
	for starts := range slices.Chunk(q.Framing.Starts(length), batch) {
		x, err := q.features(task.Windows{Signals: signals, Attr: attr, Numbers: numbers, Starts: starts})
		if err = cmp.Or(ctx.Err(), in.refusal, err); err != nil {
			return err
		}
		for n, row := range x {
			w := WindowAnswer{Start: starts[n], Class: Unknown, Reason: cmp.Or(tone, q.Known.reason(row, q.Columns))}
			if w.Reason == "" {
				q.x = append(q.x, row)
				q.places = append(q.places, len(in.Windows))
				q.owners = append(q.owners, in)
			}
			in.Windows = append(in.Windows, w)
		}
		if len(q.x) >= batch {
			q.flush()
		}
	}
	return nil
}

// flush classifies the queued windows.
func (q *queue) flush() {
	defer func() { *q = queue{Model: q.Model} }()
	if len(q.x) == 0 {
		return
	}
	p, err := q.classifier.Predict(q.x)
	if err == nil {
		err = p.Check(len(q.x), len(q.Classes))
	}
	if err != nil && q.owners[0] != q.owners[len(q.x)-1] { // find whose fault it is
		for _, own := range lists.Gather(len(q.x), func(n int) *inquiry { return q.owners[n] }) {
			(&queue{q.Model, lists.Pick(q.x, own), lists.Pick(q.places, own), lists.Pick(q.owners, own)}).flush()
		}
		return
	}
	if err != nil {
		q.owners[0].refuse(err)
		return
	}
	for n, class := range p.Class {
		in := q.owners[n]
		w := &in.Windows[q.places[n]]
		w.Class = q.Classes[class]
		in.votes[class]++
		if p.Scores != nil {
			w.Scores = p.Scores[n]
		}
		for c, score := range w.Scores {
			in.sums[c] += score
			if math.IsInf(score, 0) {
				in.refuse(fmt.Errorf("the window at sample %d is so far from the training data that its scores overflow", w.Start))
			}
		}
	}
}

// admit prepares a recording, or refuses one whose features would not mean what they did in training.
func (t *Model) admit(raw []dataset.Signal) (signals []dataset.Signal, length int, err error) {
	for c, s := range raw {
		if err := t.checkRate(s.Rate, t.Rates[c]); err != nil {
			return nil, 0, fmt.Errorf("channel %s: %w", s.Name, err)
		}
	}
	signals, length, err = t.Framing.Prepare(raw)
	if err != nil {
		return nil, 0, err
	}
	if windows := t.Framing.Count(length); windows > task.MaxWindows || windows*len(t.Classes) > task.MaxValues {
		return nil, 0, fmt.Errorf("its %d windows exceed the limit of %d windows, or %d scores", windows, task.MaxWindows, task.MaxValues)
	}
	for c := 0; t.Framing.Window == 0 && c < len(signals); c++ {
		if size, span := task.SizeOf(signals[c]), t.Sizes[c]; float64(size) < 0.9*float64(span[0]) || float64(size) > 1.1*float64(span[1]) {
			return nil, 0, fmt.Errorf("channel %s has %d samples or pixels, but the model uses whole recordings and "+
				"was trained on sizes from %d to %d",
				signals[c].Name, size, span[0], span[1])
		}
	}
	return signals, length, nil
}

func (t *Model) checkRate(rate, trained float64) error {
	switch resamples := t.Framing.Rate > 0; {
	case task.SameRate(rate, trained), resamples && rate > trained:
		return nil
	case rate == 0:
		return fmt.Errorf("%w, and the model was trained at %s", ErrUnknownRate, task.Hertz(cmp.Or(t.Framing.Rate, trained)))
	case trained == 0:
		return fmt.Errorf("its rate is %s, but the model was trained without a rate; give the rate in the catalog "+
			"and train again", task.Hertz(rate))
	case resamples:
		return fmt.Errorf("its rate is %s, but the model needs at least %s", task.Hertz(rate), task.Hertz(trained))
	}
	return fmt.Errorf("its rate is %s, but the model was trained at %s; to resample, set rate in [data] and train again",
		task.Hertz(rate), task.Hertz(trained))
}

func (t *Model) features(windows task.Windows) (_ [][]float64, err error) {
	windows.Framing = t.Framing
	table, err := windows.Features(t.sets, func(width int) error {
		if width > len(t.Columns) && len(windows.Starts) > 1 { // a set with more features than the whole model stops after one window
			return fmt.Errorf("it gives %d features, but the model expects %d", width, len(t.Columns))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	x, columns := table.Rows, table.Columns
	if !slices.EqualFunc(columns, t.Columns, strings.EqualFold) {
		return nil, fmt.Errorf("its %d features differ from the model's %d; these are in only one of the two: %s",
			len(columns), len(t.Columns), lists.Text(unshared(columns, t.Columns)))
	}
	return x, nil
}

// unshared returns the names that occur once in all.
func unshared(a, b []string) (names []string) {
	for _, same := range lists.GroupBy(slices.Concat(a, b), func(name string) string { return name }) {
		if len(same) == 1 {
			names = append(names, same[0])
		}
	}
	return names
}
