package model_test

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// recaller is a learner that stores its training rows, and answers with the class of the nearest.
type recaller struct{}

type recalled struct{ model.Data }

func (recaller) Fit(_ context.Context, train model.Data, _ uint64) (model.Classifier, error) {
	return recalled{train}, nil
}

func (recaller) Load(stored []byte, features, _ int) (model.Classifier, error) {
	var r recalled
	err := json.Unmarshal(stored, &r)
	return r, errors.Join(err, model.CheckRows(r.X, features))
}

func (r recalled) Predict(x [][]float64) (model.Prediction, error) {
	var p model.Prediction
	for _, row := range x {
		var nearness []float64
		for _, known := range r.X {
			nearness = append(nearness, -floats.Distance(row, known, 2))
		}
		p.Class = append(p.Class, r.Y[lists.Argmax(nearness)])
	}
	return p, nil
}

// telltales has a glaring fault that shows in columns 0 to 2, and a faint one in column 4.
func telltales() model.Data {
	d := model.Data{Classes: []string{"faint", "glaring", "normal"}, Columns: strings.Split("abcdef", "")}
	random := param.Rand(1)
	for i := range 90 {
		row := [][]float64{{0, 0, 0, 0, 4, 0}, {50, 50, 50, 0, 0, 0}, {0, 0, 0, 0, 0, 0}}[i%3]
		for j := range row {
			row[j] += random.NormFloat64()
		}
		d.X, d.Y, d.Units = append(d.X, row), append(d.Y, i%3), append(d.Units, i)
	}
	return d
}

func fit(t *testing.T, learner model.Learner, d model.Data) model.Classifier {
	t.Helper()
	classifier, err := learner.Fit(t.Context(), d, 1)
	if err != nil {
		t.Fatal(err)
	}
	return classifier
}

func TestKeepGivesEveryClassATurn(t *testing.T) {
	d := telltales()
	for _, baseline := range []string{"normal", ""} {
		c := fit(t, model.Keep{Learner: recaller{}, N: 2, Baseline: baseline}, d)
		kept := c.(model.Kept)
		if len(kept.Columns) != 2 || kept.Columns[0] > 2 || baseline != "" && kept.Columns[1] != 4 {
			t.Errorf("against %q it kept the columns %v", baseline, kept.Columns)
		}
		if got := kept.Classifier.(recalled).Columns; !slices.Equal(got, lists.Pick(d.Columns, kept.Columns)) {
			t.Errorf("the learner was told of the columns %v", got)
		}
	}
	if c := fit(t, model.Keep{Learner: recaller{}, N: 99}, d); len(c.(model.Kept).Columns) != 6 {
		t.Error("asked for more columns than there are, it must keep all")
	}
	if !reflect.DeepEqual(d, telltales()) {
		t.Error("the training rows were changed")
	}
	if _, err := (model.Keep{N: 1, Baseline: "healthy"}).Choose(t.Context(), d); err == nil || !strings.Contains(err.Error(), "normal") {
		t.Errorf("an unknown baseline gave %v, want a list of the classes", err)
	}
}

func TestCommitteeLeavesEachRowOutOnce(t *testing.T) {
	d := telltales()
	c := fit(t, model.Committee{Learner: recaller{}}, d)
	seen := make([]int, len(d.Y))
	for _, member := range c.(model.Voters).Members {
		var counts [3]int
		for _, row := range member.(recalled).Units {
			seen[row]++
			counts[d.Y[row]]++
		}
		if counts != [3]int{24, 24, 24} {
			t.Errorf("a member had %v rows a class", counts)
		}
	}
	if slices.Min(seen) != 4 || slices.Max(seen) != 4 {
		t.Errorf("rows were seen so many times: %v", seen)
	}
	c = fit(t, model.Committee{Learner: recaller{}}, d.Subset([]int{0, 1, 2, 5}))
	for _, member := range c.(model.Voters).Members {
		if y := member.(recalled).Y; !slices.Contains(y, 0) || !slices.Contains(y, 1) || !slices.Contains(y, 2) {
			t.Errorf("a member of a tiny committee knows only %v", y)
		}
	}
}

type fixedScores []float64

func (f fixedScores) Predict([][]float64) (model.Prediction, error) {
	return model.FromScores([][]float64{f}), nil
}

func TestMeanAndMajorityMayDiffer(t *testing.T) {
	members := []model.Classifier{fixedScores{0.4, 0.6}, fixedScores{0.4, 0.6}, fixedScores{1, 0}}
	for _, c := range []struct {
		vote    string
		members []model.Classifier
		class   int
		dissent float64
	}{{"mean", members, 0, 2.0 / 3}, {"majority", members, 1, 1.0 / 3}, {"majority", members[1:], 0, 0.5}} {
		p, err := model.Voters{Vote: c.vote, Classes: 2, Members: c.members}.Predict([][]float64{nil})
		if err != nil || p.Class[0] != c.class || p.Measures["dissent"] != c.dissent {
			t.Errorf("%s of %d: got %+v, %v", c.vote, len(c.members), p, err)
		}
	}
}

func TestWrappersAreStoredExactly(t *testing.T) {
	d := telltales()
	loader := model.Keep{Learner: model.Committee{Learner: recaller{}, Vote: "majority"}, N: 3}
	c := fit(t, loader, d)
	stored, err := json.Marshal(c)
	if err != nil {
		t.Fatal(err)
	}
	if back, err := loader.Load(stored, 6, 3); err != nil || !reflect.DeepEqual(back, c) {
		t.Errorf("the classifier came back changed: %v", err)
	}
	for _, size := range [][2]int{{5, 3}, {6, 2}} {
		if _, err := loader.Load(stored, size[0], size[1]); err == nil {
			t.Errorf("it was loaded for %v features and classes", size)
		}
	}
	for _, text := range []string{`null`, `{"width":6,"columns":[0,1,6]}`, `{"width":6,"columns":[0,1,2],"classifier":{}}`} {
		if _, err := loader.Load([]byte(text), 6, 3); err == nil {
			t.Errorf("%s was loaded", text)
		}
	}
	if _, err := c.Predict([][]float64{{1}}); err == nil {
		t.Error("a short row was classified")
	}
}

func TestWrappersNeedALearner(t *testing.T) {
	for _, wrapper := range []model.Learner{model.Experts{}, model.Committee{}, model.Keep{N: 1}} {
		_, err := wrapper.Fit(t.Context(), telltales(), 1)
		if err == nil || !strings.Contains(err.Error(), "no Learner") {
			t.Errorf("%T gave %v", wrapper, err)
		}
	}
}
