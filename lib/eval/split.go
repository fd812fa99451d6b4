package eval

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// Limits on the folds of a study.
const (
	MaxFolds   = 100_000     // of one split
	MaxMembers = 200_000_000 // the number of folds times the number of rows
	MaxFits    = 1_000_000   // outer and inner folds, over all splits and models
)

const defaultFolds = 5

// A Splitter divides a task into one round of folds, whose training and test sets are views of that task. It must
// use only rng for random choices. It also divides the training rows for tuning, unless it is a [Nester].
type Splitter interface {
	Cut(t *task.Task, rng *rand.Rand) ([]task.Fold, error)
}

// A Nester is a splitter with another rule for its inner folds.
type Nester interface {
	Inner() Splitter
}

// A Split is a splitter with the settings that any splitter can have.
type Split struct {
	Splitter                 // default: HoldOut{}
	Name     string          // default: the splitter's, such as "by-load". The folds' seeds depend on it
	Sweep    param.Values    // marks it as a point of a sweep, NAME[key=value]
	Rounds   int             // repeats it with new random choices
	Where    task.Conditions // filters the task, for this split only
	Overlap  *float64        // one of the task's Overlaps
	// TrainUnits and TrainWindows make it few-shot: each fold trains on only this number of units, and of windows,
	// per class. They are drawn at random from its training rows.
	TrainUnits, TrainWindows int
	// Like makes it a control: it has the folds and class counts of another split, on shuffled
	// windows. Its own Splitter then gives only the inner folds.
	Like      *Split
	Estimates []Estimate
}

// asSplit returns a splitter as a Split, with its defaults filled in.
func asSplit(s Splitter) Split {
	split, ok := s.(Split)
	if !ok {
		split = Split{Splitter: s}
	}
	if split.Splitter == nil {
		split.Splitter = HoldOut{}
	}
	split.Name = cmp.Or(split.Name, param.Name(split.Splitter))
	return split
}

// A Plan is a split that has been divided into folds.
type Plan struct {
	SplitPoint
	// Leaky says that its score is not honest: some fold has a unit in both training and test, or it is Confounded.
	Leaky bool
	// Confounded says that the units are new, but something other than the fault reveals the class. The audit at
	// the start of a run sets it; see [audit.Confounded].
	Confounded bool

	Headline string // the study's or, where the split tests one class, its recall or false-alarm rate
	Tests    []Test // between its models, on the headline metric

	// A stored result has neither of these.
	Task  *task.Task  // the rows that the split uses
	Folds []task.Fold // of every round

	split   Split
	metrics []Metric
}

// Cut returns the folds of a split, as a study with this seed has them. They depend on the task, the rule, its name
// and the seed only. It is an error if a training set has no rows of some class.
func Cut(t *task.Task, s Splitter, seed uint64) (*Plan, error) {
	p, err := newPlan(t, s, seed)
	if err != nil {
		return nil, err
	}
	return p, p.check()
}

func (p *Plan) check() error {
	if err := audit.Refusal(audit.MissingClass(p.Task, p.Folds)); err != nil {
		return fmt.Errorf("split %s: %w", p.Name, err)
	}
	return nil
}

// KeepsUnitsApart reports whether no fold has the same unit name in both training and test. The audit may still
// find the split leaky.
func (p *Plan) KeepsUnitsApart() bool {
	return !p.Leaky || !slices.ContainsFunc(p.Folds, task.Fold.Leaky)
}

// Splitter returns the rule that made the plan's folds.
func (p *Plan) Splitter() Splitter { return p.split.Splitter }

// HoldsOutUnit reports whether the split's rule is to hold out the unit itself.
func (p *Plan) HoldsOutUnit() bool {
	s := p.split.Splitter
	if apart, ok := s.(Apart); ok {
		s = apart.Splitter
	}
	h, ok := s.(HoldOut)
	if !ok {
		return false
	}
	column, _ := h.column(p.Task) // it has been cut by that column
	return column == p.Task.Spec().Unit
}

func newPlan(t *task.Task, s Splitter, seed uint64) (*Plan, error) {
	if t.Err() != nil || !t.IsRead() {
		return nil, cmp.Or(t.Err(), task.ErrUnread)
	}
	split := asSplit(s)
	p := &Plan{SplitPoint: SplitPoint{NewPoint(split.Name, split.Sweep), split.Where.String()}, split: split}
	overlap := t.Spec().Overlap
	if split.Overlap != nil {
		overlap = *split.Overlap
	}
	p.Task = t.Matching(split.Where).AtOverlap(overlap).Compact()
	if err := p.cut(t, seed); err != nil {
		return nil, fmt.Errorf("split %s: %w", p.Name, err)
	}
	p.Leaky = slices.ContainsFunc(p.Folds, task.Fold.Leaky) || len(audit.FalseUnits(p.Task, p.Folds)) > 0
	return p, nil
}

// cut sets p.Folds. Whole is the task before the split narrowed it.
func (p *Plan) cut(whole *task.Task, seed uint64) error {
	t, rounds := p.Task, max(p.split.Rounds, 1)
	switch {
	case t.Err() != nil:
		return t.Err()
	case len(t.Classes()) < 2:
		return fmt.Errorf("column %s contains only the class %q, but a study needs at least two classes",
			t.Spec().Label, lists.Text(t.Classes()))
	case p.split.Rounds < 0:
		return errors.New("rounds must be at least 1")
	}
	for _, kind := range p.split.Estimates {
		if !slices.Contains(estimates, kind) {
			return lists.Unknown("estimate", string(kind), lists.Map(estimates, func(e Estimate) string { return string(e) }))
		}
	}
	listed := listedRounds(p.split.Splitter)
	if len(listed) > 0 {
		if p.split.Rounds > 0 {
			return errors.New("listed and rounds cannot be used together")
		}
		rounds = len(listed)
	}
	pattern, err := p.pattern(whole, seed)
	if err != nil {
		return err
	}
	for round := 1; round <= rounds; round++ {
		splitter := p.split.Splitter
		if len(listed) > 0 {
			splitter = listed[round-1]
		}
		if pattern != nil {
			splitter = shuffledLike(pattern[(round-1)%len(pattern)])
		}
		folds, err := cutViews(splitter, t, param.Rand(seed, "split", p.Name, round))
		if err = cmp.Or(err, checkSize(min(rounds, MaxFolds+1)*len(folds), t.Len())); err != nil {
			return err
		}
		for i, f := range folds {
			f.Train, err = p.split.training(f.Train, param.Rand(seed, "few", p.Name, round, i+1))
			if err != nil {
				return fmt.Errorf("fold %d: %w", i+1, err)
			}
			if f.Test.Len() == 0 || f.Train.Len() == 0 {
				return fmt.Errorf("fold %d has %d training and %d test rows: there are too few rows or groups for this split",
					i+1, f.Train.Len(), f.Test.Len())
			}
			f.Round, f.Number = round, i+1
			f.Seed = param.Seed(seed, "fold", p.Name, round, i+1)
			p.Folds = append(p.Folds, f)
		}
	}
	return nil
}

// pattern returns the rounds of the split that p is a control of, or nil.
func (p *Plan) pattern(whole *task.Task, seed uint64) ([][]task.Fold, error) {
	if p.split.Like == nil {
		return nil, nil
	}
	errUnlike := fmt.Errorf("counts_like: %s must have the same where and overlap, and must not use counts_like itself",
		asSplit(*p.split.Like).Name)
	if p.split.Like.Like != nil {
		return nil, errUnlike
	}
	like, err := newPlan(whole, *p.split.Like, seed)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(like.Task.Numbers(), p.Task.Numbers()) {
		return nil, errUnlike
	}
	return lists.GroupBy(like.Folds, func(f task.Fold) int { return f.Round }), nil
}

// cutViews cuts t, and makes sure that each side is a view of t itself. So a splitter
// cannot bring in other rows, such as the outer test rows.
func cutViews(s Splitter, t *task.Task, rng *rand.Rand) ([]task.Fold, error) {
	folds, err := s.Cut(t, rng)
	if err != nil {
		return nil, err
	}
	if len(folds) == 0 {
		return nil, errors.New("the splitter returned no folds")
	}
	for i, f := range folds {
		if f.Train == nil || f.Test == nil {
			return nil, fmt.Errorf("fold %d has no training set or no test set", i+1)
		}
		folds[i].Train, folds[i].Test = t.View(f.Train), t.View(f.Test)
		if err := cmp.Or(folds[i].Train.Err(), folds[i].Test.Err()); err != nil {
			return nil, fmt.Errorf("fold %d: %w", i+1, err)
		}
	}
	return folds, nil
}

// InnerFolds returns the folds in which a model is tuned on these training rows. They hold out what the outer
// splitter holds out. An inner fold that has no training rows of some class is dropped.
func InnerFolds(train *task.Task, outer Splitter, seed uint64) ([]task.Fold, error) {
	folds, err := cutViews(innerOf(asSplit(outer).Splitter), train, param.Rand(seed, "inner"))
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", ErrNoInnerFold, err)
	}
	folds = slices.DeleteFunc(folds, func(f task.Fold) bool { return f.Test.Len() == 0 || f.Train.MissingClass() >= 0 })
	if len(folds) == 0 {
		return nil, ErrNoInnerFold
	}
	for i := range folds {
		folds[i].Round, folds[i].Number = 1, i+1
		folds[i].Seed = param.Seed(seed, "inner", i+1)
	}
	return folds, nil
}

// ErrNoInnerFold says that a grid cannot be tuned without seeing test rows.
var ErrNoInnerFold = errors.New("no inner fold has every class in training, so nothing can be tuned: use fixed " +
	"settings instead of a grid, or add units")

func innerOf(s Splitter) Splitter {
	if nester, ok := s.(Nester); ok {
		return nester.Inner()
	}
	return s
}

// checkFolds refuses numbers of folds and a test share that are out of range.
func checkFolds(folds, innerFolds int, testShare float64) error {
	switch {
	case folds < 0 || folds == 1 || innerFolds < 0 || innerFolds == 1:
		return errors.New("folds and inner_folds must be at least 2")
	case max(folds, innerFolds) > MaxFolds:
		return fmt.Errorf("the limit is %d folds in a split", MaxFolds)
	case !(testShare >= 0 && testShare < 1):
		return errors.New("test_share must be between 0 and 1")
	case folds > 0 && testShare > 0:
		return errors.New("folds and test_share cannot be used together")
	}
	return nil
}

func checkSize(folds, rows int) error {
	if folds > MaxFolds || folds*rows > MaxMembers {
		return fmt.Errorf("%d or more folds of %d rows exceed the limit of %d folds, or %d rows over all folds; set folds or draws",
			folds, rows, MaxFolds, MaxMembers)
	}
	return nil
}
