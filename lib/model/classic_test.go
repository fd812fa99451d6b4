package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

var classicGrids = map[string][]Learner{
	"knn":    {KNN{3}, KNN{1}, KNN{1000}, KNN{8}},
	"svm":    {SVM{1e4, 2}, SVM{1, 0}, SVM{0.1, 2}, SVM{1e5, 2}, SVM{10, 0.01}},
	"forest": {Forest{7, 1}, Forest{3, 1}, Forest{5, 0}, Forest{4, 99}},
}

// clumps returns rows that come in runs of one class, rounded to the given step
// so that some are equal.
func clumps(rng *rand.Rand, rows, features, classes int, step float64) Data {
	d := Data{X: lists.Matrix(rows, features), Y: make([]int, rows), Classes: make([]string, classes)}
	centre, class := make([]float64, features), 0
	for i, row := range d.X {
		if i%40 == 0 {
			class = i / 40 % classes
			for j := range centre {
				centre[j] = 2 * rng.NormFloat64()
			}
		}
		for j := range row {
			row[j] = step * math.Round((centre[j]+rng.NormFloat64())/step)
		}
		d.Y[i] = class
	}
	return d
}

func TestClassicModelsMatchScikitLearn(t *testing.T) {
	// The SVM stops within 1e-3 of the optimum, and the forests differ by chance.
	tolerance := map[string]float64{"knn": 1e-6, "svm": 1e-3, "forest": 0.06}
	var want struct {
		X, Test [][]float64
		Y       []int
		Cases   []struct {
			Kind     string
			Settings param.Values
			Scores   [][]float64
			Class    []int
		}
	}
	text, err := os.ReadFile("testdata/classic.json")
	if err = errors.Join(err, json.Unmarshal(text, &want)); err != nil || len(want.Cases) == 0 {
		t.Fatal("no reference:", err)
	}
	for _, c := range want.Cases {
		l, err := Kinds()[c.Kind](c.Settings)
		if err != nil {
			t.Fatal(err)
		}
		_, got := fitAndPredict(t, l, Data{X: want.X, Y: want.Y, Classes: make([]string, 4)}, want.Test)
		gap := floats.Distance(slices.Concat(got.Scores...), slices.Concat(c.Scores...), math.Inf(1))
		if !(gap <= tolerance[c.Kind]) || c.Class != nil && !slices.Equal(got.Class, c.Class) {
			t.Errorf("%s %v: scores differ by %v; classes %v, want %v", c.Kind, c.Settings, gap, got.Class, c.Class)
		}
	}
}

func TestClassicGridFitAndStoredCopyAgree(t *testing.T) {
	rng := param.Rand(1)
	train, test := clumps(rng, 300, 3, 3, 1), clumps(rng, 70, 3, 3, 0.1).X
	for name, grid := range classicGrids {
		shared, err := grid[0].(GridLearner).PredictGrid(t.Context(), grid, train, 1, test)
		if err != nil {
			t.Fatal(err)
		}
		for i, l := range grid {
			c, want := fitAndPredict(t, l, train, test)
			if !reflect.DeepEqual(shared[i], want) {
				t.Errorf("%s %v: the grid's answer differs from Fit's", name, l)
			}
			stored, err := json.Marshal(c)
			if err != nil {
				t.Fatal(err)
			}
			if c, err = l.(Loader).Load(stored, 3, 3); err != nil {
				t.Fatal(err)
			}
			if got, _ := c.Predict(test[33:]); !reflect.DeepEqual(got.Scores, want.Scores[33:]) {
				t.Errorf("%s %v: the stored copy's answer differs", name, l)
			}
			for _, shape := range [][2]int{{2, 3}, {3, 2}} {
				if _, err := l.(Loader).Load(stored, shape[0], shape[1]); err == nil {
					t.Errorf("%s was loaded for the shape %v", name, shape)
				}
			}
		}
	}
}

func TestClassicModelsOnDegenerateData(t *testing.T) {
	classes, test := strings.Fields("a b c"), [][]float64{{1}, {1e300}}
	for name, grid := range classicGrids {
		for _, c := range []struct {
			what string
			x    [][]float64
			y    []int
			want int
		}{
			{"one row", [][]float64{{1}}, []int{2}, 2},
			{"equal rows", slices.Repeat([][]float64{{1}}, 90), slices.Repeat([]int{2, 2, 2, 2, 1}, 18), 2},
			{"tiny steps", slices.Repeat([][]float64{{1}, {1 + 1e-10}}, 20), slices.Repeat([]int{2, 1}, 20), 2},
		} {
			_, p := fitAndPredict(t, grid[0], Data{X: c.x, Y: c.y, Classes: classes}, test)
			if p.Class[0] != c.want || p.Class[1] == 0 || floats.HasNaN(slices.Concat(p.Scores...)) {
				t.Errorf("%s, %s: %v", name, c.what, p)
			}
		}
		for _, bad := range []Data{{}, {X: [][]float64{{1}, {1, 2}}, Y: []int{0, 1}, Classes: classes}, {X: test, Y: []int{0, 3}, Classes: classes}} {
			if _, err := grid[0].Fit(t.Context(), bad, 1); err == nil {
				t.Errorf("%s was fitted to %v", name, bad)
			}
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := grid[0].Fit(ctx, clumps(param.Rand(1), 80, 1, 2, 1), 1); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cancelled: %v", name, err)
		}
	}
}

func TestKNNTiesGoToTheFirstClass(t *testing.T) {
	train := Data{X: [][]float64{{0}, {3}}, Y: []int{1, 0}, Classes: make([]string, 2)}
	if _, p := fitAndPredict(t, KNN{2}, train, train.X); !slices.Equal(p.Class, []int{0, 0}) {
		t.Errorf("got %v", p.Class)
	}
}

func TestNeighbourSearchIsExact(t *testing.T) {
	for trial := range 12 {
		rng := param.Rand(2, trial)
		features, k := []int{1, 3, 70}[trial%3], 1+rng.IntN(50)
		m := newNeighbours(k, clumps(rng, 50+rng.IntN(1200), features, 3, 0.5))
		test := clumps(rng, 5, features, 1, 0.5).X
		for i, got := range newSearch(m, k).run(test) {
			query, want := m.Scaler.Append(nil, test[i]), []neighbour(nil)
			for row, x := range m.X {
				want = append(want, neighbour{squaredDistance(query, x), row})
			}
			slices.SortStableFunc(want, func(a, b neighbour) int { return cmp.Compare(a.square, b.square) })
			if !slices.EqualFunc(got, want[:k], func(a, b neighbour) bool { return math.Abs(a.square-b.square) < 1e-12 }) {
				t.Fatalf("trial %d:\n got %v\nwant %v", trial, got, want[:k])
			}
		}
	}
}

func TestKernelCacheSizeChangesNothing(t *testing.T) {
	train, grid := clumps(param.Rand(3), 1000, 2, 2, 0.01), []SVM{{1, 0.5}, {1, 5}}
	small, err := fitMachines(t.Context(), grid, train, 0)
	if err != nil {
		t.Fatal(err)
	}
	if large, _ := fitMachines(t.Context(), grid, train, kernelCacheCells); !reflect.DeepEqual(small, large) {
		t.Error("the machines differ")
	}
}

// purityBelow is the purity of the split at a threshold, by its definition.
func purityBelow(d Data, node []sample, threshold float64) (purity float64) {
	sides := lists.Matrix(2, len(d.Classes))
	for _, s := range node {
		sides[max(0, cmp.Compare(d.X[s.row][0], threshold))][s.class] += float64(s.weight)
	}
	for _, side := range sides {
		purity += floats.Dot(side, side) / max(1, floats.Sum(side))
	}
	return purity
}

func TestSplitSearchIsExact(t *testing.T) {
	for trial := range 150 {
		rng := param.Rand(4, trial)
		d := clumps(rng, 100+rng.IntN(500), 1, 2+rng.IntN(4), []float64{1, 0.1, 1e-6}[trial%3])
		g := newGrower(d)
		g.draw(rng.Uint64())
		node := g.drawn[rng.IntN(len(g.drawn)-10):]
		var want float64
		for _, s := range node {
			want = max(want, purityBelow(d, node, d.X[s.row][0]))
		}
		g.enter(node)
		threshold := math.Inf(1)
		if len(g.present) > 1 && g.improve(&g.columns[0]) {
			_, threshold = g.partition(node, 0, g.best.rank)
		}
		if got := purityBelow(d, node, threshold); got != want {
			t.Fatalf("trial %d: the split's purity is %v, but the best is %v", trial, got, want)
		}
	}
}

func FuzzLoadClassic(f *testing.F) {
	train := clumps(param.Rand(5), 42, 1, 2, 4)
	for _, grid := range classicGrids {
		c, err := grid[0].Fit(f.Context(), train, 1)
		if err != nil {
			f.Fatal(err)
		}
		stored, _ := json.Marshal(c)
		f.Add(stored)
	}
	f.Add([]byte(`{"features":1,"classes":2,"trees":[{"nodes":[{"f":0,"n":0},{"f":-1,"n":0}]}]}`))
	f.Fuzz(func(t *testing.T, stored []byte) {
		for name, grid := range classicGrids {
			if c, err := grid[0].(Loader).Load(stored, 1, 2); err == nil {
				if p, err := c.Predict(train.X); err != nil || checkLabels(p.Class, 2) != nil {
					t.Errorf("%s: %v, %v", name, p, err)
				}
			}
		}
	})
}
