package eval

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// fleet has so many units of each class, each recorded at two loads in windows of 100 samples, step apart.
func fleet(units []int, windows, step int) *Set {
	s := Set{Label: "class", Unit: "unit"}
	var rows []Row
	for class, n := range units {
		for unit := range n {
			for load := range 2 {
				for w := range windows {
					rows = append(rows, Row{Number: len(rows), Recording: len(s.Recordings), Start: w * step, End: w*step + 100})
				}
				name := fmt.Sprintf("%c%02d", 'a'+class, unit)
				s.Recordings = append(s.Recordings, dataset.Recording{ID: fmt.Sprint(name, "-", load),
					Attr: map[string]string{"class": name[:1], "unit": name, "size": name[1:], "load": fmt.Sprint(load)}})
			}
		}
	}
	return s.WithRows(rows)
}

func cut(t *testing.T, split Split, s *Set) []Fold {
	t.Helper()
	folds, err := split.Cut(s, 1)
	if err != nil {
		t.Fatal(err)
	}
	return folds
}

func classCounts(s *Set, rows []int) []int {
	counts := make([]int, len(s.Classes))
	for _, i := range rows {
		counts[s.Rows[i].Class]++
	}
	return counts
}

func TestUnitsStayApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := fleet(rapid.SliceOfN(rapid.IntRange(4, 6), 2, 3).Draw(t, "units"), 2, 100)
		split := rapid.SampledFrom([]Split{{}, {Folds: 3, Rounds: 2}, {TestShare: 0.3}, {OnePer: []string{"class"}, Draws: 4}, {HoldOut: "size"}}).Draw(t, "split")
		seed := rapid.Uint64().Draw(t, "seed")
		folds, err := split.Cut(s, seed)
		if again, _ := split.Cut(s, seed); err != nil || s.Leaky(folds) || !reflect.DeepEqual(folds, again) {
			t.Fatalf("error %v, leaky %v, or not repeatable", err, s.Leaky(folds))
		}
		for _, f := range folds {
			if !slices.Equal(merge(f.Train, f.Test), s.All()) {
				t.Fatalf("fold %d loses rows", f.Number)
			}
			inner := split.Inner(s, f.Train, f.Seed)
			if len(inner) == 0 || s.Leaky(inner) {
				t.Fatalf("%d inner folds, leaky %v", len(inner), s.Leaky(inner))
			}
			for _, in := range inner {
				if !slices.Equal(merge(in.Train, in.Test), f.Train) {
					t.Fatal("an inner fold is not made of the outer training rows")
				}
			}
		}
	})
}

func TestFoldCounts(t *testing.T) {
	s := fleet([]int{3, 3, 3}, 10, 100)
	for _, c := range []struct {
		split        Split
		folds, tests int
	}{
		{Split{}, 9, 20},
		{Split{HoldOut: "load"}, 2, 90},
		{Split{HoldOut: Window, Folds: 4, Rounds: 3}, 12, 45},
		{Split{HoldOut: Window, TestShare: 0.25}, 1, 45},
		{Split{HoldOut: Stretch}, 5, 36},
		{Split{OnePer: []string{"class"}}, 27, 60},
		{Split{Test: []string{"a00", "b01"}}, 2, 20},
		{Split{HoldOut: Window, TrainCount: map[string]int{"a": 4, "b": 4, "c": 4}, TestCount: map[string]int{"c": 10}}, 1, 10},
	} {
		if folds := cut(t, c.split, s); len(folds) != c.folds || len(folds[0].Test) != c.tests {
			t.Errorf("%+v: %d folds that test %d rows, want %d and %d", c.split, len(folds), len(folds[0].Test), c.folds, c.tests)
		}
	}
}

func TestControlKeepsClassCounts(t *testing.T) {
	s, like := fleet([]int{2, 4}, 5, 100), Split{HoldOut: "size"}
	control := cut(t, Split{HoldOut: Window, CountsLike: &like}, s)
	for n, f := range cut(t, like, s) {
		if !slices.Equal(classCounts(s, f.Test), classCounts(s, control[n].Test)) || !slices.Equal(classCounts(s, f.Train), classCounts(s, control[n].Train)) {
			t.Errorf("fold %d has other class counts", f.Number)
		}
	}
	if !s.Leaky(control) {
		t.Error("the control is not shuffled")
	}
}

func TestOneUnitClass(t *testing.T) {
	s := fleet([]int{1, 3, 3}, 12, 50)
	_, err := Split{}.Cut(s, 1)
	if _, ok := errors.AsType[*ClassError](err); !ok || !strings.Contains(err.Error(), `"a", whose units are: a00`) {
		t.Fatalf("got %v", err)
	}
	s.Shared = []string{"a"}
	folds := cut(t, Split{HoldOut: "size"}, s)
	found := s.Leaks(folds)
	if len(found) != 2 || !strings.HasSuffix(found[0].Detail, ": a00") || !strings.Contains(found[0].Fix, "second unit") {
		t.Errorf("want the shared unit and its recordings on both sides, and no overlap; got %v", found)
	}
}

func TestAlsoHoldOut(t *testing.T) {
	s := fleet([]int{3, 3}, 1, 100)
	bound := map[string]bool{}
	for _, r := range s.Recordings {
		bound[r.ID] = r.Attr["class"] == "a"
	}
	folds := cut(t, Split{HoldOut: "size", AlsoHoldOut: &Apart{"load", bound}}, s)
	_, load := s.Column("load")
	for _, f := range folds {
		if slices.ContainsFunc(f.Train, func(i int) bool { return s.Rows[i].Class == 0 && load[i] == load[f.Test[0]] }) {
			t.Errorf("fold %s trains on the tested load", f.HeldOut)
		}
	}
	if len(folds) != 6 {
		t.Errorf("%d folds, want 6", len(folds))
	}
}

func TestBadSplits(t *testing.T) {
	for want, split := range map[string]Split{
		"exclude each other": {Folds: 2, TestShare: 0.5},
		"at least 2":         {Folds: 1},
		"as many values":     {Folds: 7},
		"needs hold_out":     {HoldOut: Window, OnePer: []string{"class"}},
		"limit":              {Rounds: MaxFolds},
		"cannot draw":        {HoldOut: Window, TrainCount: map[string]int{"a": 99}},
	} {
		if _, err := split.Cut(fleet([]int{3, 3}, 2, 100), 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTooManyStretchesAreRefusedAtOnce(t *testing.T) {
	if _, err := (Split{HoldOut: Stretch, Folds: MaxFolds}).Cut(fleet([]int{3, 3}, 5000, 100), 1); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func ExampleSplit_Cut() {
	bearings := fleet([]int{2, 2}, 3, 100) // two units of each of two classes
	for _, split := range []Split{{HoldOut: "size"}, {HoldOut: "load"}} {
		folds, _ := split.Cut(bearings, 1)
		fmt.Printf("by %s: fold 1 tests rows %s; leaky: %v\n", split.HoldOut, lists.Ranges(folds[0].Test), bearings.Leaky(folds))
	}
	// Output:
	// by size: fold 1 tests rows 0-5 12-17; leaky: false
	// by load: fold 1 tests rows 0-2 6-8 12-14 18-20; leaky: true
}
