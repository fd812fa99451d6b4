package eval

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/tasktest"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/task"
)

func cut(t *testing.T, split Splitter, s *task.Task) []task.Fold {
	t.Helper()
	p, err := Cut(s, split, 1)
	if err != nil {
		t.Fatal(err)
	}
	return p.Folds
}

func sides(f task.Fold) string { return fmt.Sprint(f.Train.Numbers(), f.Test.Numbers(), f.Seed) }

func TestUnitsStayApart(t *testing.T) {
	splits := []Splitter{HoldOut{}, Split{Splitter: HoldOut{Folds: 3}, Rounds: 2}, HoldOut{TestShare: 0.3},
		HoldOut{OnePer: []string{"class"}, Draws: 4}, HoldOut{Column: "size"}}
	rapid.Check(t, func(t *rapid.T) {
		s := tasktest.Fleet(rapid.SliceOfN(rapid.IntRange(4, 6), 2, 3).Draw(t, "units"), 2, 0)
		split, seed := rapid.SampledFrom(splits).Draw(t, "split"), rapid.Uint64().Draw(t, "seed")
		p, err := Cut(s, split, seed)
		again, _ := Cut(s, split, seed)
		if err != nil || p.Leaky || !slices.Equal(lists.Map(p.Folds, sides), lists.Map(again.Folds, sides)) {
			t.Fatalf("error %v, or leaky, or not repeatable", err)
		}
		for _, f := range p.Folds {
			if s.View(f.Train, f.Test).Len() != s.Len() {
				t.Fatalf("fold %d loses rows", f.Number)
			}
			inner, err := InnerFolds(f.Train, split, f.Seed)
			if err != nil || slices.ContainsFunc(inner, task.Fold.Leaky) {
				t.Fatalf("error %v, or leaky inner folds", err)
			}
			for _, in := range inner {
				if !slices.Equal(s.View(in.Train, in.Test).Numbers(), f.Train.Numbers()) {
					t.Fatal("an inner fold is not made of the outer training rows")
				}
			}
		}
	})
}

func TestFoldCounts(t *testing.T) {
	s := tasktest.Fleet([]int{3, 3, 3}, 10, 0)
	for _, c := range []struct {
		split        Splitter
		folds, tests int
	}{
		{HoldOut{}, 3, 60},
		{HoldOut{LeaveOneOut: true}, 9, 20},
		{HoldOut{Column: "Load"}, 2, 90},
		{Split{Splitter: Shuffle{Folds: 4}, Rounds: 3}, 12, 45},
		{Shuffle{TestShare: 0.25}, 1, 45},
		{Stretch{}, 5, 36},
		{HoldOut{OnePer: []string{"class"}}, 27, 60},
		{HoldOut{Test: []string{"a00", "b01"}}, 2, 20},
		{Draw{Train: Counts{"*": 4}, Test: Counts{"c": 10}}, 1, 10},
	} {
		if folds := cut(t, c.split, s); len(folds) != c.folds || folds[0].Test.Len() != c.tests {
			t.Errorf("%+v: %d folds that test %d rows, want %d and %d", c.split, len(folds), folds[0].Test.Len(), c.folds, c.tests)
		}
	}
}

func TestControlKeepsClassCounts(t *testing.T) {
	s, like := tasktest.Fleet([]int{2, 4}, 5, 0), Split{Splitter: HoldOut{Column: "size"}}
	control := cut(t, Split{Splitter: Shuffle{}, Like: &like}, s)
	for n, f := range cut(t, like, s) {
		if !slices.Equal(f.Test.ClassCounts(), control[n].Test.ClassCounts()) || !slices.Equal(f.Train.ClassCounts(), control[n].Train.ClassCounts()) {
			t.Errorf("fold %d has other class counts", f.Number)
		}
	}
	if !control[0].Leaky() {
		t.Error("the control is not shuffled")
	}
}

func TestOneUnitClass(t *testing.T) {
	if _, err := Cut(tasktest.Fleet([]int{1, 3, 3}, 12, 0.5), HoldOut{}, 1); !strings.Contains(fmt.Sprint(err), `"a", whose units are: a00`) {
		t.Fatalf("got %v", err)
	}
	r, err := Compare(t.Context(), tasktest.Fleet([]int{1, 3, 3}, 12, 0.5, "a"), []Splitter{HoldOut{Column: "size"}}, model.KNN{})
	if err != nil {
		t.Fatal(err)
	}
	found := lists.Filter(r.Audit, func(f audit.Finding) bool { return f.Split != "" && f.Check != "nearness" })
	if len(found) != 2 || !strings.HasSuffix(found[0].Detail, ": a00") || !strings.Contains(found[0].Fix, "second unit") {
		t.Errorf("want the shared unit and its recordings on both sides, and no overlap; got %v", found)
	}
}

func TestApart(t *testing.T) {
	s := tasktest.Fleet([]int{3, 3}, 1, 0)
	folds := cut(t, Apart{Splitter: HoldOut{Column: "size"}, Column: "load", Where: task.Conditions{"class": "a"}}, s)
	for _, f := range folds {
		trained, _ := f.Train.Where("class", "a").Column("load")
		tested, _ := f.Test.Where("class", "a").Column("load")
		if len(trained) != 1 || len(tested) != 1 || trained[0] == tested[0] {
			t.Errorf("fold %s trains on the tested load", f.HeldOut)
		}
	}
	if len(folds) != 6 {
		t.Errorf("%d folds, want 6", len(folds))
	}
}

func TestBadSplits(t *testing.T) {
	for want, split := range map[string]Splitter{
		"use only one of":  HoldOut{Folds: 2, TestShare: 0.5},
		"at least 2":       HoldOut{Folds: 1},
		"that many values": HoldOut{Folds: 7},
		`no column "lode"`: HoldOut{Column: "lode"},
		"limit":            Split{Rounds: MaxFolds},
		"cannot draw":      Draw{Train: Counts{"a": 99}},
		"values are: 0, 1": Split{Where: task.Conditions{"load": 2}},
		"Overlaps":         Split{Overlap: new(0.5)},
	} {
		if _, err := Cut(tasktest.Fleet([]int{3, 3}, 2, 0), split, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTooManyStretchesAreRefusedAtOnce(t *testing.T) {
	if _, err := Cut(tasktest.Fleet([]int{3, 3}, 500, 0), Stretch{Folds: MaxFolds}, 1); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

// A greedy splitter cuts a task of its own, whatever it is given.
type greedy struct{ own *task.Task }

func (g greedy) Cut(_ *task.Task, rng *rand.Rand) ([]task.Fold, error) {
	return HoldOut{}.Cut(g.own, rng)
}

func TestASplitterCannotBringInOtherRows(t *testing.T) {
	s := tasktest.Fleet([]int{3, 3}, 2, 0)
	if _, err := Cut(s, greedy{tasktest.Fleet([]int{3, 3}, 2, 0)}, 1); !strings.Contains(fmt.Sprint(err), "not from this task") {
		t.Errorf("the rows of another task: %v", err)
	}
	_, err := Compare(t.Context(), s, []Splitter{greedy{s}}, Tune(model.KNN{K: 1}, model.KNN{K: 3}))
	if !strings.Contains(fmt.Sprint(err), "not from this task") {
		t.Errorf("inner folds that hold the outer test rows: %v", err)
	}
}
