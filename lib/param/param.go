// Package param holds the two things that a manifest pins for every part of a
// study: its settings, decoded strictly, and its random streams.
package param

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Values are the settings of one part, as a manifest writes them.
type Values map[string]any

// String lists the settings in key order, as in "c=10 gamma=0.1".
func (v Values) String() string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(v)) {
		parts = append(parts, key+"="+Text(v[key]))
	}
	return strings.Join(parts, " ")
}

// Text writes one setting's value. The items of a list are joined by "+".
func Text(value any) string {
	list, ok := value.([]any)
	if !ok {
		return fmt.Sprint(value)
	}
	parts := make([]string, len(list))
	for i, item := range list {
		parts[i] = Text(item)
	}
	return strings.Join(parts, "+")
}

// A Kind makes a part (a learner, an extractor, a simulator) from its settings.
type Kind[T any] func(Values) (T, error)

// KindOf returns the Kind that lays settings over a copy of defaults. Where
// defaults is a struct, each field with a json tag is a setting, and any other
// key is an error. If the part has a method Validate() error, that is called.
func KindOf[T any](defaults T) Kind[T] {
	return func(v Values) (T, error) {
		part := reflect.New(reflect.TypeOf(defaults)).Elem()
		part.Set(reflect.ValueOf(defaults))
		if err := decode(v, part); err != nil {
			return defaults, err
		}
		if err := Validate(part.Interface()); err != nil {
			return defaults, err
		}
		return part.Interface().(T), nil
	}
}

// Validate calls the method Validate() error of a part, if it has one.
func Validate(part any) error {
	if checked, ok := part.(interface{ Validate() error }); ok {
		return checked.Validate()
	}
	return nil
}

// Make looks up the kind called name and makes its part. What says in an error
// which sort of part was wanted, as in "model kind".
func Make[T any](what string, kinds map[string]Kind[T], name string, v Values) (T, error) {
	kind, ok := kinds[name]
	if !ok {
		var none T
		return none, fmt.Errorf("unknown %s %q; choose from %s", what, name, keys(kinds))
	}
	part, err := kind(v)
	if err != nil {
		err = fmt.Errorf("%s %s: %w", what, name, err)
	}
	return part, err
}

func decode(v Values, part reflect.Value) error {
	fields := map[string]reflect.Value{}
	if part.Kind() == reflect.Struct {
		for _, f := range reflect.VisibleFields(part.Type()) {
			if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
				fields[name] = part.FieldByIndex(f.Index)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(v)) {
		field, ok := fields[key]
		if !ok {
			return fmt.Errorf("unknown setting %q; the settings are: %s", key, keys(fields))
		}
		text, err := json.Marshal(v[key])
		if err == nil {
			field.SetZero() // or a list would be decoded into the defaults' own storage
			decoder := json.NewDecoder(bytes.NewReader(text))
			decoder.DisallowUnknownFields()
			err = decoder.Decode(field.Addr().Interface())
		}
		if err != nil {
			if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
				return fmt.Errorf("setting %s: unknown key %s", key, name)
			}
			return fmt.Errorf("setting %s = %v: want a finite value of type %s", key, v[key], field.Type())
		}
	}
	return nil
}

func keys[V any](m map[string]V) string {
	if len(m) == 0 {
		return "(none)"
	}
	return strings.Join(slices.Sorted(maps.Keys(m)), ", ")
}
