package param

import "reflect"

// Filled returns a part with its default in each field that is zero.
//
// A part gives its defaults by a method Defaults() any, which returns a value of the part's own type. An embedded
// struct adds its defaults where the part gives none. A setting for which zero or false is a valid value must be a
// pointer.
func Filled[T any](part T) T {
	if reflect.ValueOf(part).Kind() != reflect.Struct {
		return part
	}
	v := settable(part)
	fill(v)
	return v.Interface().(T)
}

func fill(part reflect.Value) {
	source, ok := part.Addr().Interface().(interface{ Defaults() any })
	if !ok {
		return
	}
	defaults := reflect.ValueOf(source.Defaults())
	if defaults.Type() == part.Type() { // otherwise the method is that of an embedded struct
		replaceZeros(part, defaults)
	}
	for i := range part.NumField() {
		if embeds(part, i) {
			fill(part.Field(i))
		}
	}
}

func replaceZeros(part, defaults reflect.Value) {
	for i := range part.NumField() {
		field := part.Field(i)
		if embeds(part, i) {
			replaceZeros(field, defaults.Field(i))
		} else if field.CanSet() && field.IsZero() {
			field.Set(defaults.Field(i))
		}
	}
}

// embeds reports whether field i of a struct is an exported, embedded struct.
func embeds(part reflect.Value, i int) bool {
	return part.Field(i).Kind() == reflect.Struct && part.Field(i).CanSet() && part.Type().Field(i).Anonymous
}

// settable returns a copy of part whose fields can be set.
func settable(part any) reflect.Value {
	v := reflect.New(reflect.TypeOf(part)).Elem()
	v.Set(reflect.ValueOf(part))
	return v
}
