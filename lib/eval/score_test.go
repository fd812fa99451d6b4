package eval

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/tasktest"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/task"
)

const tolerance = 1e-12

type reference struct {
	Truth, Predicted []int
	Scores, Values   [][]float64
	Metrics          map[string]float64
	Multilabel       float64
	T, P, Holm       []float64
}

func readReference(t *testing.T) (r reference) {
	t.Helper()
	text, err := os.ReadFile("testdata/reference.json")
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// labelled returns a task of one row per label.
func labelled(t *testing.T, labels []string, targets ...string) *task.Task {
	t.Helper()
	c := &dataset.Catalog{Columns: []string{"label", "unit"}}
	for i, label := range labels {
		c.Recordings = append(c.Recordings, dataset.Recording{Attr: map[string]string{"label": label, "unit": fmt.Sprint(i % 3)}})
	}
	s, err := task.New(c, task.Spec{Label: "label", Unit: "unit", Targets: targets})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func measure(t *testing.T, m Metric, test *task.Task, p model.Prediction) float64 {
	t.Helper()
	value, err := Measure(m, test, p)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestMetricsMatchScikitLearn(t *testing.T) {
	r := readReference(t)
	labels, p := lists.Pick([]string{"a", "a+b", "b"}, r.Truth), model.Prediction{Class: r.Predicted, Scores: r.Scores}
	for _, m := range Metrics() {
		near(t, m.Name(), measure(t, m, labelled(t, labels), p), r.Metrics[m.Name()])
	}
	near(t, "multi-label AUROC", measure(t, MacroAUROC{}, labelled(t, labels, "a", "b"), p), r.Multilabel)
}

// A target's score is the sum over the classes that hold it. The areas are counted by hand.
func TestEachTargetHasItsOwnArea(t *testing.T) {
	s := labelled(t, []string{"ball", "ball+inner", "healthy", "inner"}, "inner", "ball")
	scored := model.FromScores([][]float64{{1, 0, 7, 0}, {2, 3, 2, 1}, {1, 1, 6, 0}, {0, 1, 2, 5}})
	want := map[string]float64{"auroc_inner": 1, "auroc_ball": 2.5 / 4, "macro_auroc": 6.5 / 8}
	for _, m := range append(TargetAUROCs(s.Spec().Targets), MacroAUROC{}) {
		near(t, m.Name(), measure(t, m, s, scored), want[m.Name()])
		if got := measure(t, m, s, model.Prediction{Class: scored.Class}); !math.IsNaN(got) {
			t.Errorf("%s is %g with no scores, want NaN", m.Name(), got)
		}
	}
}

func TestCorrectedTestMatchesSciPy(t *testing.T) {
	r := readReference(t)
	tests := make([]Test, 3)
	for i, pair := range [][2]int{{0, 1}, {0, 2}, {1, 2}} {
		differences := floats.SubTo(make([]float64, 12), r.Values[pair[0]], r.Values[pair[1]])
		tests[i].T, tests[i].P = correctedT(differences, 1.0/11)
	}
	holm(tests)
	for i := range r.T {
		near(t, "t", tests[i].T, r.T[i])
		near(t, "p", tests[i].P, r.P[i])
		near(t, "Holm's p", tests[i].Holm, r.Holm[i])
	}
}

func TestTooFewUnitsGiveNoP(t *testing.T) {
	tests := echoes(t, Study{Splits: []Splitter{HoldOut{Column: "load"}}}, "a 000", "b 111", "b 110").Splits[0].Tests
	for i, want := range []string{"too few independent units: there are 3", "not tested: class a has only one test unit"} {
		if !math.IsNaN(tests[i].P) || !strings.HasPrefix(tests[i].Note, want) {
			t.Errorf("got %+v, want %q", tests[i], want)
		}
	}
}

// scored returns the scores of predictions for the folds.
func scored(s *task.Task, folds []task.Fold, predictions []model.Prediction) Scores {
	plan := &Plan{Task: s, Folds: folds, metrics: Metrics()}
	return (&Cell{Split: plan, Folds: folds, Predictions: predictions}).score()
}

// answer predicts every fold, rightly for the units that right accepts.
func answer(s *task.Task, folds []task.Fold, right func(unit int) bool) []model.Prediction {
	predictions := make([]model.Prediction, len(folds))
	for n, f := range folds {
		for _, r := range f.Test.Rows() {
			class := r.Class
			if !right(r.Unit) {
				class = (class + 1) % len(s.Classes())
			}
			predictions[n].Class = append(predictions[n].Class, class)
		}
	}
	return predictions
}

func TestIntervalCountsUnitsNotRows(t *testing.T) {
	var widths []float64
	for _, windows := range []int{1, 50} {
		s := tasktest.Fleet([]int{20, 20}, windows, 0)
		folds := cut(t, HoldOut{LeaveOneOut: true}, s)
		got := scored(s, folds, answer(s, folds, func(unit int) bool { return unit%2 == 0 }))
		summary, _ := got.Of("balanced_accuracy")
		near(t, "the pooled score", summary.Value, 0.5)
		near(t, "chance", summary.Chance, 0.5)
		if auroc, _ := got.Of("macro_auroc"); summary.Over != Pooled || !math.IsNaN(auroc.Value) {
			t.Errorf("over %q, with AUROC %v from no scores", summary.Over, auroc.Value)
		}
		widths = append(widths, summary.High-summary.Low)
	}
	near(t, "the width with fifty times the windows", widths[1], widths[0])
	if binomial := 2 * 1.96 * math.Sqrt(2*0.25/40); math.Abs(widths[0]-binomial) > 0.04 {
		t.Errorf("the width is %v, want about %v", widths[0], binomial)
	}
}

func TestCostMetric(t *testing.T) {
	s := tasktest.Fleet([]int{2, 2}, 5, 0)
	folds := cut(t, HoldOut{Column: "size"}, s)
	rules := []Price{{[]string{"b"}, []string{"*"}, 4}, {[]string{"*"}, []string{"*"}, 3}}
	wrong := answer(s, folds, func(int) bool { return false })
	near(t, "the sum", value(folds, wrong, Cost{Prices: rules}), 10*4+10*3)
	near(t, "the mean", value(folds, wrong, Cost{Prices: rules, PerRow: true}), 3.5)
	if scores := scored(s, folds, wrong); scores.Summary[0].Over != MeanOverFolds || !slices.Equal(scores.Confusion[0], []float64{0, 20}) {
		t.Errorf("got %+v", scores)
	}
}
