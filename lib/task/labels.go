package task

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Faulty is the class of every recording that is not healthy, in a task whose spec has Detect.
const Faulty = "faulty"

// relabel spells the spec's classes as the catalog does, and gives the recordings the labels that
// Detect and Classes ask for. The task must own its source and its list of recordings.
func (t *Task) relabel() (_ *Task, err error) {
	spec, recordings := &t.source.spec, t.source.catalog.Recordings
	spec.Shared, err = t.Spell(spec.Label, spec.Shared...)
	if err != nil {
		return nil, fmt.Errorf("shared: %w", err)
	}
	if spec.Detect != "" && len(spec.Classes) == 0 {
		healthy, err := t.Spell(spec.Label, spec.Detect)
		if err != nil || healthy[0] == Faulty {
			return nil, fmt.Errorf("detect must name the healthy class: %w", cmp.Or(err, errors.New("it cannot be "+Faulty)))
		}
		spec.Detect, spec.Classes = healthy[0], []string{healthy[0], Faulty}
	}
	for i := 0; len(spec.Classes) > 0 && i < len(recordings); i++ {
		was := recordings[i].Attr[spec.Label]
		label := was
		if at := slices.IndexFunc(spec.Classes, func(class string) bool { return strings.EqualFold(class, was) }); at >= 0 {
			label = spec.Classes[at]
		}
		if spec.Detect != "" && label != spec.Detect && label != "" {
			label = Faulty
		}
		if label != was {
			recordings[i].Attr = maps.Clone(recordings[i].Attr)
			recordings[i].Attr[spec.Label] = label
		}
	}
	return t.relist(t.listing.rows), nil
}

// HoldsTarget reports whether a label such as "inner+ball" lists a target.
func HoldsTarget(label, target string) bool {
	return slices.ContainsFunc(strings.Split(label, "+"), func(part string) bool {
		return strings.EqualFold(strings.TrimSpace(part), target)
	})
}

// checkLabels refuses labels and units that no study could use.
func (t *Task) checkLabels() error {
	spec := t.source.spec
	for _, column := range []string{spec.Label, spec.Unit} {
		if _, err := t.source.catalog.NameColumn(column); err != nil {
			return err
		}
	}
	for _, r := range t.source.catalog.Recordings {
		for _, column := range []string{spec.Label, spec.Unit} {
			if r.Attr[column] == "" {
				return fmt.Errorf("%s: %s has no %s; fill in its cell", t.source.catalog.Name, r.ID, column)
			}
		}
	}
	if n := len(t.Classes()); n > MaxClasses {
		return fmt.Errorf("label: column %s has %d values, but the limit is %d classes", spec.Label, n, MaxClasses)
	}
	for _, target := range spec.Targets {
		if !slices.ContainsFunc(t.Classes(), func(class string) bool { return HoldsTarget(class, target) }) {
			return fmt.Errorf("targets: no %s contains %q", spec.Label, target)
		}
	}
	for _, class := range spec.Shared {
		if units := t.Where(spec.Label, class).Units(); len(units) > 1 {
			return fmt.Errorf("shared: class %q has %d units, so one can be held out; remove the class from shared",
				class, len(units))
		}
	}
	return nil
}
