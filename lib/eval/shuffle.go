package eval

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// Shuffle divides the windows at random into stratified folds, and ignores their units. It puts each unit in both
// training and test, so its scores are leaky.
type Shuffle struct {
	Folds      int     // default: 5
	TestShare  float64 // instead of Folds: one stratified draw, which tests this fraction of the windows
	InnerFolds int

	inner bool // then Folds gives way where the windows are fewer
}

// Name returns "shuffled".
func (Shuffle) Name() string { return "shuffled" }

// Inner shuffles too.
func (s Shuffle) Inner() Splitter { return Shuffle{Folds: cmp.Or(s.InnerFolds, s.Folds), inner: true} }

// Cut divides the windows into folds.
func (s Shuffle) Cut(t *task.Task, rng *rand.Rand) ([]task.Fold, error) {
	if err := checkFolds(s.Folds, s.InnerFolds, s.TestShare); err != nil {
		return nil, err
	}
	folds, windows := cmp.Or(s.Folds, defaultFolds), lists.Count(t.Len())
	switch {
	case s.TestShare > 0:
		return byShare(t, windows, s.TestShare, rng), nil
	case folds > t.Len() && !s.inner:
		return nil, fmt.Errorf("%d folds need at least that many windows, but there are only %d", folds, t.Len())
	}
	return deal(t, windows, min(folds, t.Len()), rng)
}

// Counts are numbers of windows by class. The key "*" applies to each class that is not named.
type Counts map[string]int

// Draw makes one fold with fixed numbers of windows of each class, and ignores their units.
type Draw struct {
	Train      Counts
	Test       Counts // default: the rest
	InnerFolds int
}

// Inner shuffles the windows.
func (d Draw) Inner() Splitter { return Shuffle{InnerFolds: d.InnerFolds}.Inner() }

// Cut draws the windows.
func (d Draw) Cut(t *task.Task, rng *rand.Rand) ([]task.Fold, error) {
	trainCounts, trainErr := d.Train.byClass(t)
	testCounts, testErr := d.Test.byClass(t)
	if err := cmp.Or(trainErr, testErr, checkFolds(0, d.InnerFolds, 0)); err != nil {
		return nil, err
	}
	var trained, tested []int
	for _, members := range byClass(t) {
		class := t.Row(members[0]).Class
		train, test := trainCounts[class], testCounts[class]
		if train < 0 || test < 0 || train > len(members) || test > len(members)-train {
			return nil, fmt.Errorf("cannot draw %d training and %d test windows from the %d windows of class %q",
				train, test, len(members), t.Classes()[class])
		}
		if d.Test == nil {
			test = len(members) - train
		}
		shuffle(rng, members)
		trained = append(trained, members[:train]...)
		tested = append(tested, members[train:train+test]...)
	}
	return []task.Fold{{Train: t.Pick(trained...), Test: t.Pick(tested...)}}, nil
}

func (c Counts) byClass(t *task.Task) ([]int, error) {
	counts := slices.Repeat([]int{c["*"]}, len(t.Classes()))
	for _, name := range slices.Sorted(maps.Keys(c)) {
		if name == "*" {
			continue
		}
		spelt, err := t.Spell(t.Spec().Label, name)
		if err != nil {
			return nil, err
		}
		class := slices.Index(t.Classes(), spelt[0])
		if class < 0 {
			return nil, lists.Unknown("class", name, t.Classes())
		}
		counts[class] = c[name]
	}
	return counts, nil
}

// Stretch divides each recording into contiguous periods of time (stretches). If recordings have fewer windows than
// there are folds, it divides each unit's recordings of one class in catalog order. Training windows that overlap a
// test window are dropped. Each unit is in both training and test, so the scores are leaky.
type Stretch struct {
	Folds      int // default: 5
	InnerFolds int
}

// Name returns "by-stretch".
func (Stretch) Name() string { return "by-stretch" }

// Inner also divides by time.
func (s Stretch) Inner() Splitter { return Stretch{Folds: cmp.Or(s.InnerFolds, s.Folds)} }

// Cut divides the rows by time. It uses no random numbers.
func (s Stretch) Cut(t *task.Task, _ *rand.Rand) ([]task.Fold, error) {
	k := cmp.Or(s.Folds, defaultFolds)
	if err := cmp.Or(checkFolds(s.Folds, s.InnerFolds, 0), checkSize(k, t.Len())); err != nil {
		return nil, err
	}
	series := lists.Gather(t.Len(), func(i int) int { return t.Row(i).Recording })
	if !slices.ContainsFunc(series, func(rows []int) bool { return len(rows) >= k }) {
		series = lists.Gather(t.Len(), func(i int) [2]int { return [2]int{t.Row(i).Unit, t.Row(i).Class} })
	}
	place := make([]int, t.Len())
	for _, rows := range series {
		for n, i := range rows {
			place[i] = n * k / len(rows)
		}
	}
	folds := placed(t, place, k)
	for i, f := range folds {
		folds[i].Train = f.Train.Filter(func(r task.Row) bool { return !f.Test.Overlaps(r) })
	}
	return folds, nil
}

// shuffledLike gives folds with the class counts of its own, on shuffled windows.
type shuffledLike []task.Fold

func (pattern shuffledLike) Cut(t *task.Task, rng *rand.Rand) ([]task.Fold, error) {
	swap := make(map[int]int, t.Len()) // from a row's number to an index
	for _, members := range byClass(t) {
		shuffled := slices.Clone(members)
		shuffle(rng, shuffled)
		for n, i := range members {
			swap[t.Row(i).Number] = shuffled[n]
		}
	}
	swapped := func(side *task.Task) *task.Task {
		return t.Pick(lists.Map(side.Numbers(), func(number int) int { return swap[number] })...)
	}
	return lists.Map(pattern, func(f task.Fold) task.Fold { return task.Fold{Train: swapped(f.Train), Test: swapped(f.Test)} }), nil
}
