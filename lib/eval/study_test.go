package eval_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/tasktest"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/sim"
	"github.com/faultlab-go/faultlab/lib/task"
	"github.com/faultlab-go/faultlab/lib/work"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fleet() *task.Task {
	catalog := must(sim.Open(sim.Bearings{Bearings: 4, Faults: []string{"healthy", "outer"}, Sizes: 1, Loads: 2}, 1))
	return must(task.New(catalog, task.Spec{Label: "fault", Unit: "bearing", Channels: []string{"vibration"}, Window: 1024}))
}

// edited stands for an edit to a notebook's code, which changes no value that a study is given.
var edited bool

type ownFeature struct{}

func (ownFeature) Names(feature.Window) []string { return []string{"own"} }

func (ownFeature) Extract(dst []float64, w feature.Window) ([]float64, error) {
	if edited {
		return append(dst, w.Channels[0].Samples[0]), nil
	}
	return append(dst, feature.Summarize(w.Channels[0].Samples).RMS), nil
}

type ownLearner struct{}

func (ownLearner) Fit(ctx context.Context, train model.Data, seed uint64) (model.Classifier, error) {
	if edited {
		return model.KNN{K: 100}.Fit(ctx, train, seed)
	}
	return model.KNN{K: 1}.Fit(ctx, train, seed)
}

type ownSource struct{ dataset.Source }

func (s ownSource) Load(ctx context.Context, r dataset.Recording, channels []string) ([]dataset.Signal, []dataset.Input, error) {
	signals, inputs, err := s.Source.Load(ctx, r, channels)
	for i, v := range signals[0].Samples {
		if edited {
			signals[0].Samples[i] = math.Sin(1e6 * v)
		}
	}
	return signals, inputs, err
}

func TestAnEditToOwnCodeAlwaysShows(t *testing.T) {
	ctx := work.With(t.Context(), work.Options{Cache: t.TempDir()})
	catalog := *fleet().Catalog()
	catalog.Source = ownSource{catalog.Source}
	read := must(fleet().With(ctx))
	for name, c := range map[string]struct {
		rows    *task.Task
		learner model.Learner
	}{
		"feature":                    {fleet(), eval.Tune(model.KNN{}).On(ownFeature{})},
		"feature of a task in use":   {read, eval.Tune(model.KNN{}).On(ownFeature{})},
		"learner":                    {fleet(), eval.Tune(ownLearner{}).On(feature.Time{})},
		"learner within a committee": {fleet(), eval.Tune(model.Committee{Learner: ownLearner{}}).On(feature.Time{})},
		"source":                     {must(task.New(&catalog, read.Spec())), eval.Tune(model.KNN{}).On(feature.Time{})},
	} {
		scores := func(ctx context.Context) string {
			return fmt.Sprint(must(eval.Compare(ctx, c.rows, []eval.Splitter{eval.Shuffle{}}, c.learner)).Cells[0].Scores)
		}
		edited = false
		before := scores(ctx)
		edited = true
		if after := scores(ctx); after == before || after != scores(work.With(ctx, work.Options{NoCache: true})) {
			t.Errorf("after an edit to a %s the scores are stale", name)
		}
	}
}

// mcc is Matthews' correlation for two classes.
type mcc struct{}

func (mcc) Name() string { return "mcc" }

func (mcc) Score(t *eval.Tally) float64 {
	tn, fp, fn, tp := t.Confusion[0][0], t.Confusion[0][1], t.Confusion[1][0], t.Confusion[1][1]
	return (tp*tn - fp*fn) / math.Sqrt((tp+fp)*(tp+fn)*(tn+fp)*(tn+fn))
}

// contrary always gives the other of two classes.
type contrary struct{}

func (c contrary) Fit(context.Context, model.Data, uint64) (model.Classifier, error) { return c, nil }

func (contrary) Predict(x [][]float64) (model.Prediction, error) {
	return model.FromScores(lists.Map(x, func(row []float64) []float64 { return []float64{row[0], 50} })), nil
}

func TestOwnMetricIsItself(t *testing.T) {
	study := eval.Study{Models: []model.Learner{contrary{}, model.KNN{}}, Metrics: []eval.Metric{mcc{}}}
	r := must(study.Run(t.Context(), tasktest.Fleet([]int{4, 4}, 3, 0)))
	for name, want := range map[string]float64{"contrary": -1, "knn": 1} {
		if got := must(r.Score("mcc", "by-unit", name)); got.Value != want || got.Low > want || got.High < want || got.Chance != 0 {
			t.Errorf("%s: got %#v, want %v", name, got, want)
		}
	}
}

func TestNamesComeFromTheParts(t *testing.T) {
	splits := []eval.Splitter{eval.Shuffle{}, eval.HoldOut{Column: "size"}, eval.Split{Name: "new"}}
	tuned := eval.Named("tuned", eval.Tune(model.SVM{C: 2}, model.SVM{}, model.KNN{}))
	r := must(eval.Compare(t.Context(), tasktest.Fleet([]int{3, 3}, 3, 0), splits, model.KNN{K: 1}, model.KNN{}, model.Forest{}, tuned))
	if got := fmt.Sprint(r.Cells[0].Model.Name, " ", r.Cells[1].Model.Name, " ", r.Cells[3].Chosen[0].Settings); got != "knn[k=1] knn[k=5] c=2 gamma=0" {
		t.Errorf("got %s", got)
	}
	for want, names := range map[string][3]string{
		"choose from shuffled, by-size, new":              {"accuracy", "by-lode", "forest"},
		"choose from knn[k=1], knn[k=5], forest, tuned":   {"accuracy", "new", "knn"},
		"choose from accuracy, balanced_accuracy, macro_": {"accurate", "new", "forest"},
	} {
		if _, err := r.Score(names[0], names[1], names[2]); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func ExampleCompare() {
	ctx := context.Background()
	fleet, err := sim.Open(sim.Bearings{Sizes: 1, Loads: 2}, 1)
	if err != nil {
		log.Fatal(err)
	}
	t, err := task.New(fleet, task.Spec{Label: "fault", Unit: "bearing", Channels: []string{"vibration"}, Window: 2048})
	if err != nil {
		log.Fatal(err)
	}
	knn := eval.Tune(model.KNN{K: 1}, model.KNN{K: 5}).On(feature.Time{}, feature.WaveletPacket{})
	r, err := eval.Compare(ctx, t, []eval.Splitter{eval.Shuffle{}, eval.HoldOut{Folds: 4}}, knn)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range r.Cells {
		score, _ := c.Scores.Of("balanced_accuracy")
		fmt.Printf("%s: leaky %v, above 0.8 %v\n", c.Split.Name, c.Split.Leaky, score.Value > 0.8)
	}
	// Output:
	// shuffled: leaky true, above 0.8 true
	// by-unit: leaky false, above 0.8 false
}
