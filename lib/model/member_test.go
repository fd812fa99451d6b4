package model_test

import (
	"math"
	"slices"
	"testing"

	"github.com/faultlab-go/faultlab/lib/model"
)

func TestMemberAccuracyScoresEachMemberOnTheClassesThatItKnows(t *testing.T) {
	truth := []int{0, 0, 1, 2}
	p := model.Prediction{Members: []model.Member{
		{Class: []int{0, 1, 1, 1}},                     // 2 of 4
		{Class: []int{0, 1, 1, 1}, Knows: []int{0, 1}}, // 2 of 3
		{Class: []int{3, 3, 4, 4}, Knows: []int{3, 4}}, // no rows
	}}
	if got, ok := p.MemberAccuracy(truth); !ok || math.Abs(got-7.0/12) > 1e-15 {
		t.Errorf("got %v, %v; want 7/12", got, ok)
	}
	if _, ok := (model.Prediction{Class: truth}).MemberAccuracy(truth); ok {
		t.Error("a model with no members has their accuracy")
	}
}

func TestCommitteesAndExpertsKeepTheirMembersAnswers(t *testing.T) {
	d := model.Data{Classes: []string{"a", "b", "c"}, Columns: []string{"x"}}
	for i := range 15 {
		d.X, d.Y, d.Units = append(d.X, []float64{float64(i/5*100 + i)}), append(d.Y, i/5), append(d.Units, i)
	}
	members := func(l model.Learner) []model.Member {
		fitted, err := l.Fit(t.Context(), d, 1)
		if err != nil {
			t.Fatal(err)
		}
		p, err := fitted.Predict([][]float64{{0}, {120}, {210}})
		if err != nil {
			t.Fatal(err)
		}
		return p.Members
	}
	voters := members(model.Committee{Learner: model.KNN{K: 1}, Members: 5, Vote: "mean"})
	if len(voters) != 5 || !slices.Equal(voters[4].Class, []int{0, 1, 2}) || voters[4].Knows != nil {
		t.Errorf("the voters answered %v", voters)
	}
	experts := members(model.Experts{Learner: model.KNN{K: 1}})
	if len(experts) != 3 || !slices.Equal(experts[1].Knows, []int{0, 2}) || !slices.Equal(experts[1].Class, []int{0, 2, 2}) {
		t.Errorf("the experts answered %v", experts)
	}
}
