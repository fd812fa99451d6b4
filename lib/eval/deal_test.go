package eval

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/model"
)

func TestDefaultFoldsEachTestEveryClass(t *testing.T) {
	for _, c := range []struct{ healthy, inner, folds, innerFolds int }{
		{3, 3, 3, 2}, {2, 9, 2, 4}, {7, 12, 7, 5}, {40, 25, 10, 5},
	} {
		rows := scripted(t, append(times(c.healthy, "healthy 0"), times(c.inner, "inner 111")...)...)
		p, err := Cut(rows, HoldOut{}, 1)
		if err != nil {
			t.Fatal(err)
		}
		if len(p.Folds) != c.folds || !complete(p.Folds) || p.Leaky {
			t.Errorf("%+v: %d folds, complete: %v, leaky: %v", c, len(p.Folds), complete(p.Folds), p.Leaky)
		}
		inner, err := InnerFolds(p.Folds[0].Train, HoldOut{}, 1)
		if err != nil || len(inner) != c.innerFolds || complete(inner) != (c.healthy > 2) {
			t.Errorf("%+v: %d inner folds, %v", c, len(inner), err)
		}
	}
}

func TestOneFoldPerValue(t *testing.T) {
	rows := scripted(t, times(6, "healthy 000", "inner 111")...)
	for want, h := range map[int]HoldOut{12: {LeaveOneOut: true}, 3: {Column: "load"}} {
		p, err := Cut(rows, h, 1)
		if err != nil {
			t.Fatal(err)
		}
		inner, err := InnerFolds(p.Folds[0].Train, h, 1)
		if err != nil || len(p.Folds) != want || len(inner) != want-1 {
			t.Errorf("%+v: %d folds and %d inner folds, %v", h, len(p.Folds), len(inner), err)
		}
	}
}

func TestTwoUnitsOfEachClassTakeTheFirstPoint(t *testing.T) {
	grid := Tune(model.KNN{K: 1}, model.KNN{K: 3})
	cell := echoes(t, Study{Models: []model.Learner{grid}}, times(2, "healthy 000", "inner 111")...).Cells[0]
	for _, choice := range cell.Chosen {
		if choice.Settings != "k=1" || !math.IsNaN(choice.InnerScore) {
			t.Errorf("got %+v", choice)
		}
	}
}

func TestTrainOnChosenValues(t *testing.T) {
	rows := scripted(t, times(3, "healthy 000", "inner 111")...)
	for want, h := range map[string]HoldOut{
		"0 2>1; 0 1>2":           {Test: []string{"1", "2"}},
		"0>1; 0>2":               {Train: []string{"0"}},
		"0>2":                    {Train: []string{"0"}, Test: []string{"2"}},
		"in both train and test": {Train: []string{"0"}, Test: []string{"0"}},
		"none is left to test":   {Train: []string{"0", "1", "2"}},
		"use only one of":        {Train: []string{"0"}, Folds: 2},
	} {
		h.Column = "load"
		p, err := Cut(rows, h, 1)
		if err != nil {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
			continue
		}
		var got []string
		for _, f := range p.Folds {
			loads, _ := f.Train.Column("load")
			got = append(got, strings.Join(loads, " ")+">"+f.HeldOut)
		}
		if !slices.Equal(got, strings.Split(want, "; ")) {
			t.Errorf("got %q, want %s", got, want)
		}
		_, err = InnerFolds(p.Folds[0].Train, h, 1)
		if err != nil {
			t.Errorf("%s: %v", want, err)
		}
	}
}
