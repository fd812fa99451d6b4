package audit

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/trace"
	"github.com/faultlab-go/faultlab/lib/task"
)

func traceOf(t *task.Task, r task.Row, channel int) *trace.Trace {
	return &t.Surveys()[r.Recording].Traces[channel]
}

func faultyChannels(t *task.Task) (found []Finding) {
	for c, channel := range t.Spec().Channels {
		report := func(check, fix string, faulty func(*trace.Trace) bool) {
			rows := lists.Filter(t.FirstRows(), func(r task.Row) bool { return faulty(traceOf(t, r, c)) })
			if len(rows) > 0 {
				found = append(found, Finding{Check: check, Level: Warning, Fix: fix,
					Detail: fmt.Sprintf("channel %s is %s in %s", channel, check, listRecordings(t, lists.Map(rows, recordingOf)))})
			}
		}
		report("dead", "its samples never change: check the sensor, or remove the channel or these recordings",
			func(t *trace.Trace) bool { return t.Dead })
		report("clipped", "many of its samples are at the limit of its range: record with a wider range, or remove "+
			"these recordings",
			func(t *trace.Trace) bool { return t.Clipped })
	}
	return found
}

// conditionChannels reports the channels that contain an operating condition which separates the classes.
// Such a channel has the name of one, or it is steady while another channel vibrates.
func (a *auditor) conditionChannels(t *task.Task) (found []Finding) {
	channels := t.Spec().Channels
	vibrates := slices.ContainsFunc(lists.Count(len(channels)), func(c int) bool { return isVibration(t, c) })
	for c, channel := range channels {
		within, between := variation(t, c)
		named := roleOf(channel) == operating && within < between
		steady := 10*within < between && vibrates && !isVibration(t, c)
		if isConfirmed(t, channel) || !named && !steady {
			continue
		}
		separated := separationByUnit(t, func(r task.Row) float64 { return traceOf(t, r, c).Mean })
		if separated == nil {
			continue
		}
		f := Finding{Check: attributeCheck, Level: Confound, Fix: "record every class under the same conditions",
			Detail: fmt.Sprintf("channel %s looks like an operating condition, and its mean %v", channel, separated)}
		if a.readsChannel(channel) {
			f.Check = conditionCheck
			f.Fix = fmt.Sprintf("remove %s from channels, and %s; if it is a symptom of the fault, %s", channel, f.Fix, confirm(channel))
		}
		found = append(found, f)
	}
	return found
}

// variation returns a channel's median standard deviation within a recording, and the range of its means between recordings.
func variation(t *task.Task, c int) (within, between float64) {
	rows := t.FirstRows()
	means := lists.Map(rows, func(r task.Row) float64 { return traceOf(t, r, c).Mean })
	deviations := lists.Map(rows, func(r task.Row) float64 { return traceOf(t, r, c).SD })
	return dsp.Median(deviations), slices.Max(means) - slices.Min(means)
}

// isVibration reports a channel that swings to both sides of zero in most recordings.
func isVibration(t *task.Task, c int) bool {
	rows := t.FirstRows()
	swinging := lists.Filter(rows, func(r task.Row) bool { return math.Abs(traceOf(t, r, c).Mean) < traceOf(t, r, c).SD })
	return 2*len(swinging) > len(rows)
}

func (a *auditor) readsChannel(channel string) bool {
	return slices.ContainsFunc(a.features, func(t *task.Task) bool {
		return slices.ContainsFunc(t.Sets(), func(s task.Set) bool { return slices.Contains(s.Channels, channel) })
	})
}

// levels reports the channel whose level best separates the classes, if one does.
func levels(t *task.Task) (found []Finding) {
	best := 0.0
	for c, channel := range t.Spec().Channels {
		separated := separationByUnit(t, func(r task.Row) float64 { return math.Log(traceOf(t, r, c).SD) })
		if separated == nil || separated.score <= best {
			continue
		}
		best = separated.score
		found = []Finding{{Check: "level", Level: Warning,
			Detail: fmt.Sprintf("the level (RMS) of channel %s %v", channel, separated),
			Fix: "the cause may be the fault, but it may also be the gain or mounting of a sensor; compare with the " +
				"score on features that ignore the level"}}
	}
	return found
}

// separationByUnit tests a measured value. It takes the median for each class of each unit, since
// the recordings of one unit are not separate evidence.
func separationByUnit(t *task.Task, value func(task.Row) float64) *separation {
	var rows []task.Row
	var medians []string
	for _, own := range lists.GroupBy(t.FirstRows(), func(r task.Row) [2]int { return [2]int{r.Unit, r.Class} }) {
		median := dsp.Median(lists.Map(own, value))
		if !math.IsNaN(median) && !math.IsInf(median, 0) {
			rows = append(rows, own[0])
			medians = append(medians, strconv.FormatFloat(median, 'g', 6, 64))
		}
	}
	return separationByValues(t, rows, medians)
}
