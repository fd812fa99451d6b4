package nb

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/tasktest"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/sim"
)

func TestUnavailableDataSkipsACellOrIsSimulated(t *testing.T) {
	t.Setenv("FAULTLAB_MIRROR", t.TempDir())
	t.Setenv("FAULTLAB_CACHE", t.TempDir())
	var statuses []int
	defer func(usual func(int)) { exit = usual }(exit)
	exit = func(status int) { statuses = append(statuses, status) }
	Open("cwru")
	Open("no such set")
	if c := OpenOr("cwru", sim.Bearings{}); !c.Simulated || !slices.Equal(statuses, []int{0, 1}) {
		t.Errorf("simulated: %v; the cells ended with %v", c.Simulated, statuses)
	}
}

func TestAgreement(t *testing.T) {
	run := func(learner model.Learner) *eval.Result {
		return Must(eval.Compare(t.Context(), tasktest.Fleet([]int{3, 3}, 2, 0), nil, learner))
	}
	stored := run(model.KNN{K: 1})
	for want, live := range map[string]model.Learner{"equal": model.KNN{K: 3}, "stored value is 1.0000": model.KNN{K: 100}, `no model "svm"`: model.SVM{}} {
		if got := agreement(run(live), stored); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBarShowsOnlyDuringLongWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var shown []string
		b := newBar(func(html string) { shown = append(shown, html) }, time.Second)
		b.start.Do(func() {}) // the test is the clock
		b.update("fitting", 0, 2)
		b.draw()
		time.Sleep(2 * time.Second)
		b.draw()
		b.update("fitting", 2, 2)
		b.draw()
		if len(shown) != 2 || !strings.HasSuffix(shown[0], "fitting: 0 of 2") || shown[1] != "" {
			t.Errorf("got %q", shown)
		}
	})
}
