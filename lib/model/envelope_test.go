package model

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/faultlab-go/faultlab/lib/param"
)

// combData has ten windows of each of three units a class. A fault raises its own score by 10 dB.
func combData(seed uint64, classes ...string) Data {
	d := Data{Classes: classes, Columns: []string{"x.inner.score", "x.outer.score", "x.shaft"}}
	rng := param.Rand(seed)
	for i := range 90 {
		row := []float64{5 + rng.NormFloat64(), 5 + rng.NormFloat64(), rng.NormFloat64()}
		if i%3 > 0 {
			row[i%3-1] += 10
		}
		d.X, d.Y, d.Units = append(d.X, row), append(d.Y, i%3), append(d.Units, i%9)
	}
	return d
}

func fitEnvelope(t *testing.T, ridge float64, train Data, x [][]float64) (Classifier, Prediction) {
	t.Helper()
	c, err := Envelope{Ridge: ridge}.Fit(t.Context(), train, 0)
	if err != nil {
		t.Fatal(err)
	}
	p, err := c.Predict(x)
	if err != nil {
		t.Fatal(err)
	}
	return c, p
}

func TestEnvelopeStartsFromPhysics(t *testing.T) {
	train := combData(1, "Healthy", "Inner race", "Outer race")
	slices.Reverse(train.Y)
	_, p := fitEnvelope(t, 1e6, train, [][]float64{{11, 7, 3}})
	if want := math.Exp(2) / (2 + math.Exp(2)); math.Abs(p.Scores[0][1]-want) > 1e-3 {
		t.Errorf("4 dB above Weak has the probability %g, want %g", p.Scores[0][1], want)
	}
}

func TestEnvelopeLearnsClassesOfAnyName(t *testing.T) {
	test := combData(2)
	if _, p := fitEnvelope(t, 1, combData(1, "a", "b", "c"), test.X); !slices.Equal(p.Class, test.Y) {
		t.Errorf("got %v", p.Class)
	}
}

func TestEnvelopeCountsUnitsNotWindows(t *testing.T) {
	train := combData(1, "healthy", "inner", "outer")
	var twice []int
	for i := range 2 * len(train.X) {
		twice = append(twice, i/2)
	}
	x := [][]float64{{9, 8, 0}}
	_, p := fitEnvelope(t, 1, train, x)
	if _, q := fitEnvelope(t, 1, train.Subset(twice), x); squaredDistance(p.Scores[0], q.Scores[0]) > 1e-8 {
		t.Errorf("repeating the windows moved %v to %v", p.Scores, q.Scores)
	}
}

func TestEnvelopeIsStoredExactly(t *testing.T) {
	train := combData(1, "healthy", "inner", "outer")
	c, _ := fitEnvelope(t, 1, train, nil)
	stored, _ := json.Marshal(c)
	if loaded, err := (Envelope{}).Load(stored, 3, 3); err != nil || !reflect.DeepEqual(loaded, c) {
		t.Errorf("loaded %v, %v", loaded, err)
	}
	for _, shape := range [][2]int{{2, 3}, {3, 4}} {
		if _, err := (Envelope{}).Load(stored, shape[0], shape[1]); err == nil {
			t.Errorf("loaded for the shape %v", shape)
		}
	}
	train.Columns = []string{"a", "b", "c"}
	if _, err := (Envelope{Ridge: 1}).Fit(t.Context(), train, 0); err == nil {
		t.Error("fitted without envelope features")
	}
}
