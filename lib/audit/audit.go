package audit

import (
	"fmt"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// The levels of a finding.
const (
	Leak     = "leak"     // training and test rows have something in common
	Confound = "confound" // something other than the fault could tell the classes apart
	Warning  = "warning"  // worth a look, and no failure of the audit
)

// The checks that other code refers to.
const (
	UnitsCheck      = "units"
	FalseUnitsCheck = "false-units"

	attributeCheck = "attribute"
	conditionCheck = "condition"
	nestedCheck    = "nested"
)

// A Finding is one result of an audit.
type Finding struct {
	Split  string `json:"split"` // empty where it is about the data as a whole
	Check  string `json:"check"`
	Level  string `json:"level"`
	Detail string `json:"detail"`
	Fix    string `json:"fix"`

	// Expected marks a leak of a split that is leaky by design, in a study that has an honest split too.
	Expected bool `json:"expected,omitempty"`
}

// Fails reports whether the finding fails the audit.
func (f Finding) Fails() bool { return f.Level != Warning && !f.Expected }

// Confounded reports whether a split has no unit on both sides, and yet its score is no test of the fault:
// a model reads a condition that gives the class away, or the classes are nested in a setting.
func Confounded(found []Finding, split string) bool {
	confounded := false
	for _, f := range found {
		switch {
		case f.Split != "" && f.Split != split:
		case f.Check == UnitsCheck || f.Check == FalseUnitsCheck:
			return false
		case f.Level == Confound && (f.Check == conditionCheck || f.Check == nestedCheck):
			confounded = true
		}
	}
	return confounded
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
	NewUnits bool // its rule keeps the units apart, or is meant to
	AnyUnit  bool // it stands for holding out any unit, whichever units happen to share a fold
}

type auditor struct {
	described []string // see attributes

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
	found = slices.Concat(giveaways, loneClasses(t), a.confounds(t), levels(t), faultyChannels(t), doubtfulFiles(t), MixedRates(t))
	copies := a.copies()
	if len(copies) > 0 {
		found = append(found, Finding{Check: "copies", Level: Leak, Fix: dropCopies,
			Detail: "these recordings are copies of each other, whole or in part, " +
				"and perhaps rescaled, resampled, filtered or with added noise: " + a.listCopies(copies)})
	}
	whole := slices.Clone(found)
	isNew := func(f Finding) bool {
		return !slices.ContainsFunc(whole, func(g Finding) bool { return f.Check == g.Check && f.Fix == g.Fix })
	}
	hasHonest := slices.ContainsFunc(splits, func(s Split) bool { return s.NewUnits })
	for _, s := range splits {
		own := leaks(s.Task, s.Folds)
		if len(own) > 0 && len(features) > 0 {
			own = append(own, nearness(s.Folds[0].Train.WithFeaturesOf(features[0]), s.Folds[0].Test.WithFeaturesOf(features[0]))...)
		}
		for i := range own {
			own[i].Expected = hasHonest && !s.NewUnits
		}
		if s.NewUnits {
			own = slices.Concat(own, FalseUnits(s.Task, s.Folds), a.nested(s))
		}
		if across := a.across(s, copies); len(across) > 0 {
			own = append(own, Finding{Check: "copies", Level: Leak, Fix: dropCopies,
				Detail: "copies are on both sides: " + a.listCopies(across)})
			across = slices.DeleteFunc(across, a.oneUnit)
			if stop == nil && len(across) > 0 && s.NewUnits {
				stop = fmt.Errorf("split %s claims new units, but has copies on both sides: %s; %s",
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

func recordingOf(r task.Row) int { return r.Recording }

func classOf(r task.Row) int { return r.Class }

func listRecordings(t *task.Task, recordings []int) string {
	return lists.Text(lists.Map(recordings, func(r int) string { return t.Catalog().Recordings[r].ID }))
}
