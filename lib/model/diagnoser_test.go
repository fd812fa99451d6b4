package model

import (
	"encoding/json/v2"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/param"
)

func TestDiagnoser(t *testing.T) {
	const ball, inner, outer = 0, 2, 3
	train := Data{
		Classes: []string{"inner", "normal", "outer"}, Columns: []string{"fault", "strength", "doubt"},
		X: [][]float64{{outer, 13.5, 12}, {inner, 0, 8.5}, {inner, 30, 25}, {outer, 0, 10.5}},
		Y: []int{1, 1, 0, 2}, Units: []int{0, 1, 2, 3},
	}
	x := [][]float64{{outer, 16, 15}, {outer, 0, 8}, {outer, 0, 5}, {ball, 30, 25}}
	for _, c := range []struct {
		learner      Diagnoser
		want         []int
		alarm, doubt float64
	}{
		{Diagnoser{}, []int{2, 2, 1, 0}, 15, 7},
		{Diagnoser{Unsure: "healthy"}, []int{2, 1, 1, 0}, 15, 7},
		{Diagnoser{FitLimits: true}, []int{2, 1, 1, 0}, 17, 9},
		{Diagnoser{FitLimits: true, Unsure: "healthy"}, []int{1, 1, 1, 0}, 17, 9},
	} {
		fitted, err := c.learner.Fit(t.Context(), train, 0)
		if err != nil {
			t.Fatal(err)
		}
		p, err := fitted.Predict(x)
		if err != nil || !slices.Equal(p.Class, c.want) || p.Measures["alarm_limit"] != c.alarm || p.Measures["doubt_limit"] != c.doubt {
			t.Errorf("%+v: got %+v, %v", c.learner, p, err)
		}
	}
	train.Classes[0] = "IR"
	_, err := Diagnoser{}.Fit(t.Context(), train, 0)
	if err == nil {
		t.Error("fitted with two classes that name no fault")
	}
}

func TestDiagnoserWithBaseline(t *testing.T) {
	const rate, shaft, outer = 12000, 30, 3.585
	rng := param.Rand(1, "baseline")
	record := func(gain, impact float64) []float64 {
		row := []float64{rate, 60 * shaft, 5.415, outer, 2.357, 0.398}
		for i := range rate {
			since := math.Mod(float64(i)/rate, 1/(outer*shaft))
			row = append(row, gain*rng.NormFloat64()+impact*exact.Exp(-900*since)*math.Sin(2*math.Pi*3500*since))
		}
		return row
	}
	train := Data{Classes: []string{"healthy", "inner", "outer"}, X: [][]float64{record(1, 0)}, Y: []int{0}}
	train.Columns = []string{"rate", "rpm", "bpfi", "bpfo", "bsf", "ftf"}
	for i := range rate {
		train.Columns = append(train.Columns, "x."+strconv.Itoa(i))
	}
	x := [][]float64{record(1, 0), record(1, 10), record(4, 0)}
	for unsure, louderIsHealthy := range map[string]bool{"healthy": true, "faulty": false} {
		fitted, err := Diagnoser{Unsure: unsure, Baseline: true}.Fit(t.Context(), train, 0)
		if err != nil {
			t.Fatal(err)
		}
		stored, _ := json.Marshal(fitted)
		fitted, err = Diagnoser{}.Load(stored, len(train.Columns), 3)
		if err != nil {
			t.Fatal(err)
		}
		p, err := fitted.Predict(x)
		if err != nil || p.Class[0] != 0 || p.Class[1] != 2 || (p.Class[2] == 0) != louderIsHealthy {
			t.Errorf("unsure is %s: got %v, %v", unsure, p.Class, err)
		}
	}
	train.Y[0] = 2
	_, err := Diagnoser{Baseline: true}.Fit(t.Context(), train, 0)
	if err == nil {
		t.Error("a faulty recording was taken as a baseline")
	}
}
