package eval

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/tasktest"
	"github.com/faultlab-go/faultlab/lib/task"
)

func TestListedFolds(t *testing.T) {
	s := tasktest.Fleet([]int{3, 3}, 2, 0)
	split := Listed{Rounds: [][][]string{
		{{"a00", "b00"}, {"a01", "b01"}, {"a02", "b02"}},
		{{"a00", "b01"}, {"a01", "b02"}, {"a02", "b00"}},
	}}
	folds := cut(t, split, s)
	if len(folds) != 6 {
		t.Fatalf("%d folds, want 6", len(folds))
	}
	tested := func(f task.Fold) []string { return f.Test.Units() }
	for _, f := range folds {
		round := split.Rounds[f.Round-1]
		if !slices.Equal(tested(f), round[f.Number-1]) || f.Train.Len()+f.Test.Len() != s.Len() {
			t.Errorf("round %d, fold %d tests %v and trains on %d rows", f.Round, f.Number, tested(f), f.Train.Len())
		}
		inner, err := InnerFolds(f.Train, split, f.Seed)
		want := slices.Delete(slices.Clone(round), f.Number-1, f.Number)
		if got := lists.Map(inner, tested); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("round %d, fold %d: the inner folds test %v (%v), want %v", f.Round, f.Number, got, err, want)
		}
	}
	if folds := cut(t, Apart{Splitter: split, Column: "load"}, s); len(folds) != 12 {
		t.Errorf("%d folds with two loads kept apart, want 12", len(folds))
	}
}

func TestOneListedFoldCanBeTuned(t *testing.T) {
	split := Listed{Rounds: [][][]string{{{"a00", "b00"}}}}
	f := cut(t, split, tasktest.Fleet([]int{3, 3}, 2, 0))[0]
	inner, err := InnerFolds(f.Train, split, f.Seed)
	if err != nil || len(inner) < 2 || slices.ContainsFunc(inner, task.Fold.Leaky) {
		t.Errorf("%d inner folds (%v), or leaky ones", len(inner), err)
	}
}

func TestListedMistakes(t *testing.T) {
	for want, split := range map[string]Splitter{
		"at least one round":      Listed{},
		"no fold":                 Listed{Rounds: [][][]string{{}}},
		"0 test rows":             Listed{Rounds: [][][]string{{{}}}},
		"a09":                     Listed{Rounds: [][][]string{{{"a00"}}, {{"a09"}}}},
		"tested twice":            Listed{Rounds: [][][]string{{{"a00"}, {"a00"}}}},
		"cannot be used together": Split{Splitter: Listed{Rounds: [][][]string{{{"a00"}}}}, Rounds: 2},
	} {
		_, err := Cut(tasktest.Fleet([]int{3, 3}, 2, 0), split, 1)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}
