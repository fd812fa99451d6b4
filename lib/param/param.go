// Package param handles the two things that a manifest fixes for every part of a study: its settings, which are
// decoded strictly, and its random number streams.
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

// KindOf returns the Kind that applies settings to a copy of defaults. If defaults is a struct, each field with a
// json tag is a setting, and any other key is an error. A zero that [Filled] would replace is also an error. If the
// part has a method Validate() error, it is called.
func KindOf[T any](defaults T) Kind[T] {
	defaults = Filled(defaults)
	return func(v Values) (T, error) {
		part := settable(defaults)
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

// Within returns an error that names the setting, unless its value is from low to high.
func Within[T int | float64](name string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return fmt.Errorf("%s is %v; it must be from %v to %v", name, value, low, high)
}

// Make looks up the kind called name and makes its part. The argument what names the sort of part in error
// messages, as in "model kind".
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

// HasSetting reports whether a part has a field whose json tag is name.
func HasSetting(part any, name string) bool {
	v := reflect.Indirect(reflect.ValueOf(part))
	return v.IsValid() && settings(v.Type())[name] != nil
}

// settings returns the index of each field of t that has a json tag, by that tag.
func settings(t reflect.Type) map[string][]int {
	if t.Kind() != reflect.Struct {
		return nil
	}
	fields := map[string][]int{}
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name != "" && name != "-" {
			fields[name] = f.Index
		}
	}
	return fields
}

func decode(v Values, part reflect.Value) error {
	fields := settings(part.Type())
	for _, key := range slices.Sorted(maps.Keys(v)) {
		index, ok := fields[key]
		if !ok {
			return fmt.Errorf("unknown setting %q; the settings are: %s", key, keys(fields))
		}
		field := part.FieldByIndex(index)
		text, err := json.Marshal(v[key])
		if err == nil {
			field.SetZero() // or a list would be decoded into the defaults' own storage
			decoder := json.NewDecoder(bytes.NewReader(text))
			decoder.DisallowUnknownFields()
			err = decoder.Decode(field.Addr().Interface())
		}
		if err != nil {
			name, unknown := strings.CutPrefix(err.Error(), "json: unknown field ")
			if unknown {
				return fmt.Errorf("setting %s: unknown key %s", key, name)
			}
			want := strings.TrimPrefix(field.Type().String(), "*")
			return fmt.Errorf("setting %s = %v: expected a finite value of type %s", key, v[key], want)
		}
		if !field.IsZero() {
			continue
		}
		usual := reflect.ValueOf(Filled(part.Interface())).FieldByIndex(index)
		if !usual.IsZero() {
			return fmt.Errorf("%s cannot be %s; omit it to get the default, %v", key, text, reflect.Indirect(usual))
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
