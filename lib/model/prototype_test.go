package model

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

var prototypeLearners = []Learner{RBF{}, LVQ{}, SOM{}, Experts{RBF{}}, Experts{LVQ{}}}

// hexagon has six clusters in a ring, with opposite ones in the same class, so
// that no line parts two classes. The second column has a scale of its own.
func hexagon(seed uint64, n int) Data {
	rng := param.Rand(seed)
	d := Data{Classes: []string{"a", "b", "c"}}
	for i := range n {
		sin, cos := math.Sincos(float64(i) * math.Pi / 3)
		d.X = append(d.X, []float64{cos + 0.1*rng.NormFloat64(), 1000 * (sin + 0.1*rng.NormFloat64()), 7})
		d.Y = append(d.Y, i%3)
	}
	return d
}

func fitAndPredict(t *testing.T, l Learner, train Data, x [][]float64) (Classifier, Prediction) {
	t.Helper()
	c, err := l.Fit(t.Context(), train, 1)
	if err != nil {
		t.Fatalf("%+v: %v", l, err)
	}
	p, err := c.Predict(x)
	if err != nil {
		t.Fatalf("%+v: %v", l, err)
	}
	return c, p
}

func TestPrototypeModelsLearnAndAreStored(t *testing.T) {
	train, test := hexagon(1, 300), hexagon(2, 120)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, l := range prototypeLearners {
		c, p := fitAndPredict(t, l, train, test.X)
		if !slices.Equal(p.Class, test.Y) {
			t.Errorf("%v: predicted %v", l, p.Class)
		}
		if _, again := fitAndPredict(t, l, train, test.X); !reflect.DeepEqual(p, again) || !reflect.DeepEqual(train, hexagon(1, 300)) {
			t.Errorf("%v: a second fit differs, or the data changed", l)
		}
		stored, _ := json.Marshal(c)
		loaded, err := l.(Loader).Load(stored, 3, 3)
		if err != nil {
			t.Fatalf("%v: %v", l, err)
		}
		if again, _ := loaded.Predict(test.X); !reflect.DeepEqual(p, again) {
			t.Errorf("%v: the loaded model differs", l)
		}
		_, wide := l.(Loader).Load(stored, 4, 3)
		_, classes := l.(Loader).Load(stored, 3, 2)
		_, empty := l.(Loader).Load([]byte("{}"), 3, 3)
		_, short := c.Predict([][]float64{{1}})
		_, stopped := l.Fit(cancelled, train, 1)
		if slices.Contains([]error{wide, classes, empty, short}, nil) || !errors.Is(stopped, context.Canceled) {
			t.Errorf("%v: want five errors, got %v; %v; %v; %v; %v", l, wide, classes, empty, short, stopped)
		}
	}
}

func TestPrototypeModelsOnTinyData(t *testing.T) {
	for _, l := range prototypeLearners {
		for _, x := range [][][]float64{{{0}, {1}}, {{5}, {5}}} {
			c, p := fitAndPredict(t, l, Data{X: x, Y: []int{0, 2}, Classes: []string{"a", "absent", "c"}}, x)
			if _, err := json.Marshal([]any{c, p}); err != nil || slices.Contains(p.Class, 1) || x[0][0] != x[1][0] && !slices.Equal(p.Class, []int{0, 2}) {
				t.Errorf("%v on %v: got %+v, %v", l, x, p, err)
			}
		}
	}
}

func TestRBFInterpolatesWithACentreARow(t *testing.T) {
	d := Data{X: [][]float64{{0}, {1}, {2.5}, {3}, {5}}, Y: []int{0, 1, 0, 1, 1}, Classes: []string{"a", "b"}}
	_, p := fitAndPredict(t, RBF{Centres: 9, Width: 0.5, Ridge: 1e-10}, d, d.X)
	for i, scores := range p.Scores {
		if math.Abs(scores[1]-float64(d.Y[i])) > 1e-6 || math.Abs(scores[0]+scores[1]-1) > 1e-6 {
			t.Errorf("row %d scores %v", i, scores)
		}
	}
}

func TestLVQSettlesWherePullsAndPushesCancel(t *testing.T) {
	// Class a fills 0 to 8 and b 8 to 10. The prototypes start at the means, 4 and 9.
	// At 3.5 and 10.5 the border is at 7, and the rows from 7 to 8 push b's prototype
	// as hard as its own rows pull it.
	d := Data{Classes: []string{"a", "b"}}
	for i := range 200 {
		d.X, d.Y = append(d.X, []float64{(float64(i) + 0.5) / 20}), append(d.Y, i/160)
	}
	for epochs, want := range map[int][]float64{0: {4, 9}, 100: {3.5, 10.5}} {
		c, _ := fitAndPredict(t, LVQ{Prototypes: 1, Epochs: &epochs, Rate: 0.03}, d, nil)
		book := c.(*Codebook)
		for i, v := range book.Vectors {
			if got := v[0]*book.Scaler.Scale[0] + book.Scaler.Mean[0]; math.Abs(got-want[i]) > 0.15 {
				t.Errorf("after %d epochs prototype %d is at %g, want %g", epochs, i, got, want[i])
			}
		}
	}
}

// marginOf is an expert that reads its margin for its first class from a column.
type marginOf int

func (m marginOf) Predict(x [][]float64) (Prediction, error) {
	scores := lists.Matrix(len(x), 2)
	for i, row := range x {
		scores[i][0] = row[m]
	}
	return FromScores(scores), nil
}

func TestExpertsTakeTheMajorityThenTheMargin(t *testing.T) {
	experts := panel{3, [][]int{{0, 1}, {0, 2}, {1, 2}}, []Classifier{marginOf(0), marginOf(1), marginOf(2)}}
	p, err := experts.Predict([][]float64{{0.1, 0.1, 900}, {-1, -1, -1}, {1, -2, 5}, {1, -5, 2}})
	if err != nil || !slices.Equal(p.Class, []int{0, 2, 1, 2}) || p.Measures["tied_votes"] != 0.5 {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestMapErrorsAndUMatrixByHand(t *testing.T) {
	// 0 1
	//  2 3, where all touch but 0 and 3.
	m := Map{Columns: 2, Codebook: Codebook{Scaler{[]float64{0}, []float64{1}}, [][]float64{{0}, {10}, {20}, {3}}, []int{0, 1, 1, 0}, 2}}
	p, err := m.Predict([][]float64{{1}, {12}, {17}, {8}})
	if want := map[string]float64{"quantisation_error": 2, "topographic_error": 0.25}; err != nil || !reflect.DeepEqual(p.Measures, want) {
		t.Errorf("got %v, %v", p.Measures, err)
	}
	if got := m.UMatrix(); !slices.Equal(got, []float64{15, 9, 47.0 / 3, 12}) {
		t.Errorf("the U-matrix is %v", got)
	}
}

func TestSOMUnfoldsOverASquareWithoutLabels(t *testing.T) {
	rng := param.Rand(1)
	d := Data{Classes: []string{"a", "b"}, Y: make([]int, 1000)}
	for range d.Y {
		d.X = append(d.X, []float64{rng.Float64(), rng.Float64()})
	}
	som := SOM{Rows: 10, Columns: 10, Epochs: 20, Radius: 0.7, Quantile: 1}
	c, p := fitAndPredict(t, som, d, d.X)
	ideal := 0.377 * math.Sqrt(12) / 10 // the mean distance to the middle of a hundredth of the square, as a hexagon
	if qe := p.Measures["quantisation_error"]; qe < 0.9*ideal || qe > 1.3*ideal || p.Measures["topographic_error"] > 0.05 {
		t.Errorf("got %v; the ideal quantisation error is %g", p.Measures, ideal)
	}
	d.Y = slices.Repeat([]int{0, 1}, 500)
	if other, _ := fitAndPredict(t, som, d, nil); !reflect.DeepEqual(c.(*Map).Vectors, other.(*Map).Vectors) {
		t.Error("the labels moved the units")
	}
}

func TestSOMBaselineKeepsItsFalseAlarmRateOnNewUnits(t *testing.T) {
	rng := param.Rand(2)
	fleet := func(units int, shift float64) Data {
		d := Data{Classes: []string{"faulty", "normal"}}
		for unit := range units {
			a, b, c := rng.NormFloat64()+shift, rng.NormFloat64(), rng.NormFloat64()
			for range 5 {
				d.X = append(d.X, []float64{a + 0.01*rng.NormFloat64(), b, c})
				d.Y, d.Units = append(d.Y, 1), append(d.Units, unit)
			}
		}
		return d
	}
	som, train := SOM{Epochs: 20, Radius: 0.3, Normal: "normal", Quantile: 0.9}, fleet(40, 0)
	c, p := fitAndPredict(t, som, train, fleet(400, 0).X)
	if alarms := float64(len(rowsOf(p.Class, 0))) / 2000; alarms < 0.02 || alarms > 0.2 {
		t.Errorf("%g of normal rows raise an alarm, want about 0.1", alarms)
	}
	stored, _ := json.Marshal(c)
	loaded, err := som.Load(stored, 3, 2)
	if err != nil {
		t.Fatal(err)
	}
	if p, _ := loaded.Predict(fleet(20, 10).X); slices.Contains(p.Class, 1) || p.Scores[0][0] <= 0 {
		t.Error("a departure was missed")
	}
	if _, err := som.Fit(t.Context(), hexagon(1, 30), 1); err == nil {
		t.Error("fitted a baseline with no normal class")
	}
}
