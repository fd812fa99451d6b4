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
	Confound = "confound" // something other than the fault could separate the classes
	Warning  = "warning"  // should be checked, but does not fail the audit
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
	Split  string `json:"split"` // empty if the finding is about the whole data set
	Check  string `json:"check"`
	Level  string `json:"level"`
	Detail string `json:"detail"`
	Fix    string `json:"fix"`

	// Expected marks a leak of a split that is leaky by design, in a study that has an honest split too.
	Expected bool `json:"expected,omitempty"`
}

// Fails reports whether the finding fails the audit.
func (f Finding) Fails() bool { return f.Level != Warning && !f.Expected }

// Confounded reports whether the score of a split is not a test of the fault, although no unit is in both training
// and test. Either a model uses a condition that reveals the class, or the classes are nested in a setting.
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

// A Split is a set of folds to audit.
type Split struct {
	Name     string
	Task     *task.Task // the view that was divided into folds
	Folds    []task.Fold
	NewUnits bool // it is meant to test only units that are not in training
	AnyUnit  bool // it represents holding out any unit, no matter which units share a fold
}

type auditor struct {
	described []string // see attributes

	task     *task.Task
	features []*task.Task
}

// Check audits a task and its splits. Features contains the task once for each model, with that model's features;
// distances are measured in the first. Check returns the findings. It also returns an error if a finding would make
// an honest score wrong: a feature that reveals the label, or a copied recording in both training and test of a
// split that should test new units.
func Check(t *task.Task, features []*task.Task, splits []Split) (found []Finding, stop error) {
	a := &auditor{task: t, features: features}
	revealingColumns := a.revealingColumns()
	stop = Refusal(revealingColumns)
	found = slices.Concat(revealingColumns, loneClasses(t), a.confounds(t), levels(t),
		faultyChannels(t), doubtfulFiles(t), MixedRates(t))
	copies := a.copies()
	if len(copies) > 0 {
		found = append(found, Finding{Check: "copies", Level: Leak, Fix: dropCopies,
			Detail: "these recordings are full or partial copies of each other, possibly rescaled, resampled, " +
				"filtered or with added noise: " + a.listCopies(copies)})
	}
	whole := slices.Clone(found)
	isNew := func(f Finding) bool {
		return !slices.ContainsFunc(whole, func(g Finding) bool { return f.Check == g.Check && f.Fix == g.Fix })
	}
	hasHonest := slices.ContainsFunc(splits, func(s Split) bool { return s.NewUnits })
	for _, s := range splits {
		own := leaks(s.Task, s.Folds)
		if len(own) > 0 && len(features) > 0 {
			train, test := s.Folds[0].Train.WithFeaturesOf(features[0]), s.Folds[0].Test.WithFeaturesOf(features[0])
			own = append(own, nearness(train, test)...)
		}
		for i := range own {
			own[i].Expected = hasHonest && !s.NewUnits
		}
		if s.NewUnits {
			own = slices.Concat(own, FalseUnits(s.Task, s.Folds), a.nested(s))
		}
		if across := a.across(s, copies); len(across) > 0 {
			own = append(own, Finding{Check: "copies", Level: Leak, Fix: dropCopies,
				Detail: "copies are in both training and test: " + a.listCopies(across)})
			across = slices.DeleteFunc(across, a.oneUnit)
			if stop == nil && len(across) > 0 && s.NewUnits {
				stop = fmt.Errorf("split %s should test new units, but it has copies in both training and test: %s; %s",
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
