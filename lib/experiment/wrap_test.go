package experiment

import (
	"context"
	"errors"
	"reflect"
	"testing"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A jury cannot be stored, and needs its own setting members.
type jury struct {
	Members int `json:"members"`
}

func (j jury) Validate() error { return param.Within("members", j.Members, 1, 12) }

func (jury) Fit(context.Context, model.Data, uint64) (model.Classifier, error) {
	return nil, errors.ErrUnsupported
}

func TestSettingsWrapALearner(t *testing.T) {
	knn := model.KNN{K: 1}
	for _, c := range []struct {
		settings param.Values
		want     model.Learner
	}{
		{param.Values{"k": 1}, knn},
		{param.Values{"k": 1, "experts": false}, knn},
		{param.Values{"k": 1, "experts": true}, model.Experts{Learner: knn}},
		{param.Values{"k": 1, "experts": true, "members": 3, "keep": 2, "baseline": "0"}, model.Keep{
			Learner: model.Committee{Learner: model.Experts{Learner: knn}, Members: 3, Vote: "mean"}, N: 2, Baseline: "0",
		}},
	} {
		got, err := makeLearner(modelKinds(), "knn", c.settings)
		if err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%v: got %#v, %v", c.settings, got, err)
		}
	}
	for _, bad := range []param.Values{
		{"keep": 0}, {"keep": 1.5}, {"baseline": "normal"}, {"members": 0}, {"members": 1},
		{"vote": ""}, {"vote": "loudest"}, {"experts": 1}, {"kept": 3},
	} {
		if _, err := makeLearner(modelKinds(), "knn", bad); err == nil {
			t.Errorf("%v was accepted", bad)
		}
	}
}

func TestOwnSettingsAreNotTakenByWrappers(t *testing.T) {
	kinds := map[string]param.Kind[model.Learner]{"jury": param.KindOf[model.Learner](jury{})}
	got, err := makeLearner(kinds, "jury", param.Values{"members": 12})
	if err != nil || got != (jury{12}) {
		t.Errorf("got %#v, %v; want the jury itself", got, err)
	}
	got, err = makeLearner(kinds, "jury", param.Values{"members": 12, "keep": 3})
	want := struct{ model.Learner }{model.Keep{Learner: jury{12}, N: 3}} // which is no Loader
	if err != nil || got != want {
		t.Errorf("got %#v, %v; want a Keep around the jury", got, err)
	}
}
