package model

import (
	"slices"
	"testing"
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
