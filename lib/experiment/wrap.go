package experiment

import (
	"fmt"
	"maps"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// makeLearner makes the learner of the named kind. Some settings serve every kind:
// experts makes pairwise [model.Experts] of it, members and vote make a [model.Committee]
// of that, and keep and baseline put a [model.Keep] around the whole. A kind that has its
// own setting of one of these names gets that setting, and is not wrapped for it.
// The result is a [model.Loader] if the kind's learner is.
func makeLearner(kinds map[string]param.Kind[model.Learner], kind string, settings param.Values) (model.Learner, error) {
	own := maps.Clone(settings)
	take := func(keys ...string) param.Values {
		taken := param.Values{}
		for _, key := range keys {
			if value, ok := own[key]; ok {
				taken[key] = value
				delete(own, key)
			}
		}
		return taken
	}
	experts, committee, keep := take("experts"), take("members", "vote"), take("keep", "baseline")

	// A kind that needs its own setting fails here, but param.KindOf still returns its defaults.
	learner, err := param.Make("model kind", kinds, kind, own)
	before := len(own)
	for _, taken := range []param.Values{experts, committee, keep} {
		for key, value := range taken {
			if param.HasSetting(learner, key) {
				own[key] = value
				delete(taken, key)
			}
		}
	}
	if len(own) > before {
		learner, err = param.Make("model kind", kinds, kind, own)
	}
	if err != nil {
		return nil, err
	}
	wrapped, err := wrap(learner, experts, committee, keep)
	if err != nil {
		return nil, fmt.Errorf("model kind %s: %w", kind, err)
	}
	return wrapped, nil
}

// wrap puts each wrapper that has settings around a learner, from the innermost out.
func wrap(inner model.Learner, experts, committee, keep param.Values) (model.Learner, error) {
	if len(experts)+len(committee)+len(keep) == 0 {
		return inner, nil
	}
	type choice struct {
		Experts bool `json:"experts"` // false is allowed, so that a sweep can compare the two
	}
	learner := inner
	chosen, err := param.KindOf(choice{})(experts)
	if chosen.Experts {
		learner = model.Experts{Learner: learner}
	}
	if err == nil && len(committee) > 0 {
		learner, err = param.KindOf(model.Committee{Learner: learner})(committee)
	}
	if err == nil && len(keep) > 0 {
		learner, err = param.KindOf(model.Keep{Learner: learner})(keep)
	}
	if _, storable := inner.(model.Loader); !storable {
		learner = struct{ model.Learner }{learner} // hides Load
	}
	return learner, err
}
