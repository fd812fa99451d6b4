package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A Plan is a split that has been cut into folds.
type Plan struct {
	Point
	Rule  eval.Split
	Set   *eval.Set   // the rows that the split uses
	Folds []eval.Fold // of every round; their rows index Set.Rows
	Leaky bool        // some fold has a unit on both sides

	estimates []string
	refused   *eval.ClassError // a training set lacks a class
	key       key
}

// Plan returns the split called name.
func (s *Study) Plan(name string) (*Plan, error) {
	return find("split", name, s.Plans, func(p *Plan) string { return p.Name })
}

// Model returns the model called name.
func (s *Study) Model(name string) (*Candidate, error) {
	return find("model", name, s.Models, func(c *Candidate) string { return c.Name })
}

func find[T any](what, name string, all []T, nameOf func(T) string) (none T, err error) {
	var names []string
	for _, item := range all {
		if nameOf(item) == name {
			return item, nil
		}
		names = append(names, nameOf(item))
	}
	return none, fmt.Errorf("there is no %s %q; choose from %s", what, name, lists.Text(names))
}

func (s *Study) plan(splits []splitPoint) error {
	for _, p := range splits {
		plan, err := s.rule(p)
		if err != nil {
			return fmt.Errorf("split %s: %w", p.Name, err)
		}
		s.Plans = append(s.Plans, plan)
	}
	members := 0
	for i, plan := range s.Plans {
		if name := splits[i].split.CountsLike; name != "" {
			like, err := s.Plan(name)
			if err == nil && (splits[slices.Index(s.Plans, like)].split.CountsLike != "" || !slices.Equal(like.Set.Rows, plan.Set.Rows)) {
				err = fmt.Errorf("%s must have the same where and overlap, and be no control itself", name)
			}
			if err != nil {
				return fmt.Errorf("split %s: counts_like: %w", plan.Name, err)
			}
			plan.Rule.CountsLike = &like.Rule
		}
		var err error
		plan.Folds, err = plan.Rule.Cut(plan.Set, s.Manifest.Seed)
		if err != nil && !errors.As(err, &plan.refused) {
			return err
		}
		plan.Leaky = plan.Set.Leaky(plan.Folds)
		if members += len(plan.Folds) * len(plan.Set.Rows); members > eval.MaxMembers {
			return fmt.Errorf("the splits pass the limit of %d rows over all folds", eval.MaxMembers)
		}
	}
	return nil
}

// rule turns a manifest's split into rows and a rule, in the catalog's spelling.
func (s *Study) rule(p splitPoint) (*Plan, error) {
	m := p.split
	catalog, err := where(s.Catalog, m.Where)
	if err != nil {
		return nil, err
	}
	kept, frame := ids(catalog), s.framing(m)
	plan := &Plan{Point: p.Point, estimates: m.Estimates, Set: s.Set.Subset(func(r eval.Row) bool {
		return kept[s.Set.Recordings[r.Recording].ID] &&
			r.Start%frame.step() == 0 && r.Start/frame.step() < frame.count(s.survey[r.Recording].Length)
	})}
	if len(plan.Set.Classes) < 2 {
		return nil, fmt.Errorf("column %s holds only the class %q, and a study needs two", s.Set.Label, plan.Set.Classes[0])
	}
	for _, kind := range m.Estimates {
		if kind != eval.Training && kind != eval.Flat && kind != eval.Nested {
			return nil, fmt.Errorf("unknown estimate %q; choose from %s, %s, %s", kind, eval.Training, eval.Flat, eval.Nested)
		}
	}

	var errs []error
	column := func(name string) string {
		name, err := catalog.Column(name)
		errs = append(errs, err)
		return name
	}
	counts := func(value any) map[string]int {
		counts, err := classCounts(catalog, plan.Set, value)
		errs = append(errs, err)
		return counts
	}
	r := eval.Split{Name: p.Name, HoldOut: cmp.Or(m.HoldOut, s.Set.Unit), Folds: m.Folds, InnerFolds: m.InnerFolds, Rounds: m.Rounds,
		TestShare: m.TestShare, TrainCount: counts(m.TrainCount), TestCount: counts(m.TestCount), Draws: m.Draws}
	if r.HoldOut != eval.Window && r.HoldOut != eval.Stretch {
		r.HoldOut = column(r.HoldOut)
		r.Test, err = spell(catalog, r.HoldOut, m.Test...)
		errs = append(errs, err)
	} else {
		r.Test = texts(m.Test) // which Cut refuses
	}
	for _, name := range m.OnePer {
		r.OnePer = append(r.OnePer, column(name))
	}
	var apart eval.Apart
	if m.AlsoHoldOut != nil {
		bound, err := where(catalog, m.AlsoHoldOut.Where)
		if err != nil {
			return nil, err
		}
		apart = eval.Apart{Column: column(m.AlsoHoldOut.Column), Recordings: ids(bound)}
	}
	plan.key = newKey(s.key, r, apart, m.Where, frame, m.Estimates, s.Set.Shared, s.Set.Targets, s.Manifest.Costs)
	if plan.Rule = r; m.AlsoHoldOut != nil {
		plan.Rule.AlsoHoldOut = &apart
	}
	return plan, cmp.Or(errs...)
}

func ids(c *dataset.Catalog) map[string]bool {
	set := make(map[string]bool, len(c.Recordings))
	for _, r := range c.Recordings {
		set[r.ID] = true
	}
	return set
}

// classCounts reads a number of windows for every class, or a table of them by class.
func classCounts(c *dataset.Catalog, set *eval.Set, value any) (map[string]int, error) {
	if value == nil {
		return nil, nil
	}
	table, ok := value.(map[string]any)
	if !ok {
		table = map[string]any{}
		for _, class := range set.Classes {
			table[class] = value
		}
	}
	counts := map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		class, err := spell(c, set.Label, name)
		if err != nil {
			return nil, err
		}
		if counts[class[0]], err = strconv.Atoi(param.Text(table[name])); err != nil {
			return nil, fmt.Errorf("a count of windows must be a whole number, or a table of them by class, and not %v", table[name])
		}
	}
	return counts, nil
}
