// Package audit looks for leaks between the sides of a fold, and for confounds: things
// other than the fault that could tell the classes apart. Package eval runs it before every study.
package audit

import (
	"fmt"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/trace"
	"github.com/faultlab-go/faultlab/lib/task"
)

// The levels of a finding.
const (
	Leak     = "leak"     // training and test rows have something in common
	Confound = "confound" // something other than the fault could tell the classes apart
	Warning  = "warning"  // worth a look, and no failure of the audit
)

// A Finding is one result of an audit.
type Finding struct {
	Split  string `json:"split"` // empty where it is about the data as a whole
	Check  string `json:"check"`
	Level  string `json:"level"`
	Detail string `json:"detail"`
	Fix    string `json:"fix"`
}

// Refusal returns the first of the findings as an error, or nil.
func Refusal(found []Finding) error {
	if len(found) == 0 {
		return nil
	}
	return fmt.Errorf("%s; %s", found[0].Detail, found[0].Fix)
}

// A Split is folds to be audited.
type Split struct {
	Name     string
	Task     *task.Task // the view that was cut
	Folds    []task.Fold
	NewUnits bool // its score will be taken for a score on new units
	AnyUnit  bool // it stands for holding out any unit, whichever units happen to share a fold
}

type auditor struct {
	task     *task.Task
	features []*task.Task
}

// Check audits a task and its splits. Features holds the task with each model's features; distances
// are measured in the first. Besides the findings it returns, as an error, one that would make an
// honest score wrong: a giveaway among the features, or a copy across a split that claims new units.
func Check(t *task.Task, features []*task.Task, splits []Split) (found []Finding, stop error) {
	a := &auditor{task: t, features: features}
	giveaways := a.giveaways()
	stop = Refusal(giveaways)
	found = slices.Concat(giveaways, loneClasses(t), a.confounds(t), faultyChannels(t), doubtfulFiles(t), MixedRates(t))
	copies := a.copies()
	if len(copies) > 0 {
		found = append(found, Finding{Check: "copies", Level: Leak, Fix: dropCopies,
			Detail: "identical or rescaled copies, whole or in part, under different names: " + a.listCopies(copies)})
	}
	whole := slices.Clone(found)
	isNew := func(f Finding) bool {
		return !slices.ContainsFunc(whole, func(g Finding) bool { return f.Check == g.Check && f.Fix == g.Fix })
	}
	for _, s := range splits {
		own := leaks(s.Task, s.Folds)
		if len(own) > 0 && len(features) > 0 {
			own = append(own, nearness(s.Folds[0].Train.WithFeaturesOf(features[0]), s.Folds[0].Test.WithFeaturesOf(features[0]))...)
		}
		if across := a.across(s, copies); len(across) > 0 {
			own = append(own, Finding{Check: "copies", Level: Leak, Detail: "copies are on both sides: " + a.listCopies(across), Fix: dropCopies})
			across = slices.DeleteFunc(across, a.oneUnit)
			if stop == nil && len(across) > 0 && s.NewUnits {
				stop = fmt.Errorf("split %s claims new units, but has identical or rescaled copies on both sides: %s; %s",
					s.Name, a.listCopies(across), dropCopies)
			}
		}
		own = append(own, MissingClass(s.Task, s.Folds)...)
		if s.Task.Len() < t.Len() { // a part may have faults that the whole has not
			own = append(own, lists.Filter(slices.Concat(loneClasses(s.Task), a.confounds(s.Task)), isNew)...)
		}
		for _, f := range own {
			f.Split = s.Name
			found = append(found, f)
		}
	}
	return found, stop
}

// MixedRates reports a channel whose rate differs between recordings, unless the task resamples it.
func MixedRates(t *task.Task) []Finding {
	if mixed := t.MixedRates(); mixed != "" {
		return []Finding{{Check: "rates", Level: Confound, Detail: mixed, Fix: task.MixedRatesFix}}
	}
	return nil
}

func faultyChannels(t *task.Task) (found []Finding) {
	for c, channel := range t.Spec().Channels {
		report := func(check, fix string, faulty func(trace.Trace) bool) {
			rows := lists.Filter(t.FirstRows(), func(r task.Row) bool { return faulty(t.Surveys()[r.Recording].Traces[c]) })
			if len(rows) > 0 {
				found = append(found, Finding{Check: check, Level: Warning, Fix: fix,
					Detail: fmt.Sprintf("channel %s is %s in %s", channel, check, listRecordings(t, lists.Map(rows, recordingOf)))})
			}
		}
		report("dead", "its samples never change: check the sensor, or leave the channel or the recordings out",
			func(t trace.Trace) bool { return t.Dead })
		report("clipped", "its samples pile up at a limit: record with more range, or leave the recordings out",
			func(t trace.Trace) bool { return t.Clipped })
	}
	return found
}

func recordingOf(r task.Row) int { return r.Recording }

func listRecordings(t *task.Task, recordings []int) string {
	return lists.Text(lists.Map(recordings, func(r int) string { return t.Catalog().Recordings[r].ID }))
}
