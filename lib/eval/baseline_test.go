package eval

import (
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/internal/tasktest"
	"github.com/faultlab-go/faultlab/lib/task"
)

func TestBaselineFolds(t *testing.T) {
	const windows = 4
	s := tasktest.Fleet([]int{2, 2}, windows, 0)
	loads, _ := s.Column("load")
	from := task.Conditions{"load": loads[1]}
	for limit, want := range map[int]int{0: windows, 1: 1, 9: windows} {
		folds := cut(t, Baseline{From: from, Windows: limit}, s)
		if len(folds) != len(s.Units()) {
			t.Fatalf("%d folds, want one per unit", len(folds))
		}
		for _, f := range folds {
			trained, _ := f.Train.Column("load")
			if f.Train.Len() != want || f.Train.Row(0).Start != 0 || len(trained) != 1 || trained[0] != loads[1] {
				t.Errorf("%s trains on %d windows at the loads %v", f.HeldOut, f.Train.Len(), trained)
			}
			if len(f.Test.Units()) != 1 || f.Test.Len()+want != s.Len()/len(folds) {
				t.Errorf("%s tests %d windows of %v", f.HeldOut, f.Test.Len(), f.Test.Units())
			}
		}
	}
	_, err := Cut(s, Baseline{From: task.Conditions{s.Spec().Unit: "a00"}}, 1)
	if err == nil || !strings.Contains(err.Error(), "no recording") {
		t.Errorf("a point with no baseline gives %v", err)
	}
}
