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

// loadInner restores a classifier of the learner inside a wrapper.
func loadInner(inner Learner, stored jsontext.Value, features, classes int) (Classifier, error) {
	loader, ok := inner.(Loader)
	if !ok {
		return nil, errors.New("this kind of model cannot be stored")
	}
	return loader.Load(stored, features, classes)
}
