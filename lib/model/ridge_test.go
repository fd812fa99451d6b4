package model

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// The first three cases have the dual form, and the others the primal one. The
// tolerances allow for the rounding of the standardised features.
func TestRidgeAgainstScikitLearn(t *testing.T) {
	var cases []struct {
		Rows, Columns, Signal int
		Penalty, Loss         float64
		Scores                []float64
	}
	text, err := os.ReadFile("testdata/ridge.json")
	if err == nil {
		err = json.Unmarshal(text, &cases)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range cases {
		n := want.Rows
		x, y := ridgeRows(n+2, want.Columns), make([]int, n+2)
		for r, row := range x { // as in testdata/ridge.py
			y[r] = r % 7 % 3
			for j := range want.Columns {
				i := int64(r*want.Columns + j)
				row[j] = int16((i*i*7919 + i*104729) % 65521 / 8)
				if j%3 == y[r] {
					row[j] += int16(want.Signal)
				}
			}
			row[1] = 5
		}
		train := Data{Y: y[:n], Classes: make([]string, 3)}
		r, err := fitRidge(t.Context(), x[:n], want.Columns, train, Rocket{}.penalties(), param.Rand(1))
		if err != nil {
			t.Fatal(err)
		}
		scores := make([]float64, 6)
		r.score(scores[:3], x[n][:want.Columns])
		r.score(scores[3:], x[n+1][:want.Columns])
		if math.Abs(r.Penalty/want.Penalty-1) > 1e-12 || !floats.EqualApprox(scores, want.Scores, 0.005) {
			t.Errorf("got the penalty %v and the scores %v; want %+v", r.Penalty, scores, want)
		}

		targets, _ := centredTargets(y[:n], 3)
		_, loss := newRidgeSystem(t.Context(), x[:n], targets).solve(t.Context(), r.Penalty)
		mean := loss / float64(3*min(n, ridgeLeftOut))
		if math.Abs(mean/want.Loss-1) > 0.005 {
			t.Errorf("the mean squared leave-one-out error is %v; want %v", mean, want.Loss)
		}
	}
}

func TestLowestOf(t *testing.T) {
	for want := range 10 {
		tries := 0
		got := lowestOf(10, func(i int) float64 {
			tries++
			if i < want { // as where a small penalty has no solution
				return math.Inf(1)
			}
			return float64(i)
		})
		if got != want || tries > 5 {
			t.Errorf("found %d in %d tries; want %d", got, tries, want)
		}
	}
}

// An outlier's products exceed an int32 many times over.
func TestGramIsExact(t *testing.T) {
	rng := param.Rand(1)
	x := ridgeRows(37, 2100)
	for i, row := range x {
		for j := range row {
			row[j] = int16(rng.IntN(1000) - 500)
			if i%9 == 0 && j > 1000 {
				row[j] = ridgeLargest
			}
		}
	}
	gram := newTriangle(len(x))
	gram.addProducts(t.Context(), x)
	for i, a := range x {
		want := lists.Map(x[:i+1], func(b []int16) (sum float64) {
			for j, v := range a {
				sum += float64(v) * float64(b[j])
			}
			return sum
		})
		if !slices.Equal(gram[i][:i+1], want) {
			t.Fatalf("row %d is %v; want %v", i, gram[i], want)
		}
	}
}
