package model

import (
	"encoding/json/jsontext"
	"errors"

	"github.com/faultlab-go/faultlab/lib/param"
)

// validateInner checks the learner inside a wrapper.
func validateInner(inner Learner) error {
	if inner == nil {
		return errors.New("the wrapper has no Learner inside it")
	}
	return param.Validate(inner)
}

// Adapts reports whether the learner inside adapts. Each expert gets all the target rows.
func (e Experts) Adapts() bool { return Adapts(e.Learner) }

// Adapts reports whether the learner inside adapts.
func (c Committee) Adapts() bool { return Adapts(c.Learner) }

// Adapts reports whether the learner inside adapts.
func (k Keep) Adapts() bool { return Adapts(k.Learner) }

// loadInner restores a classifier of the learner inside a wrapper.
func loadInner(inner Learner, stored jsontext.Value, features, classes int) (Classifier, error) {
	loader, ok := inner.(Loader)
	if !ok {
		return nil, errors.New("this kind of model cannot be stored")
	}
	return loader.Load(stored, features, classes)
}
