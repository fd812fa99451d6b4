package param

import (
	"maps"
	"reflect"
	"regexp"
	"strings"
)

var wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// Name returns the default name of a part: the result of its method Name, if it has one, or else the name of its
// type, as in "wavelet-packet".
func Name(part any) string {
	if named, ok := part.(interface{ Name() string }); ok {
		return named.Name()
	}
	t := reflect.TypeOf(part)
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return strings.ToLower(wordBreak.ReplaceAllString(t.Name(), "$1-$2"))
}

// Differences returns, for each part, its values of the settings in which the parts differ.
func Differences[T any](parts []T) []Values {
	all := make([]Values, len(parts))
	for i, part := range parts {
		all[i] = Values{}
		all[i].collect("", reflect.ValueOf(part))
	}
	varies := map[string]bool{}
	for _, v := range all {
		for key := range v {
			varies[key] = varies[key] || Text(v[key]) != Text(all[0][key])
		}
		for key := range all[0] {
			varies[key] = varies[key] || v[key] == nil
		}
	}
	for _, v := range all {
		for key := range v {
			if !varies[key] {
				delete(v, key)
			}
		}
	}
	return all
}

// collect adds the exported fields of a part, and of the parts inside it.
func (v Values) collect(key string, part reflect.Value) {
	switch part.Kind() {
	case reflect.Invalid, reflect.Func:
	case reflect.Pointer, reflect.Interface:
		v.collect(key, part.Elem())
	case reflect.Struct:
		for field, value := range reflect.ValueOf(Filled(part.Interface())).Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "" {
				name = strings.ToLower(field.Name)
			}
			if field.IsExported() {
				v.collect(name, value)
			}
		}
	default:
		v[key] = part.Interface()
	}
}

// Items returns the items of a slice, or a single value as a list of one.
func Items(value any) []any {
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Slice {
		return []any{value}
	}
	list := make([]any, v.Len())
	for i := range list {
		list[i] = v.Index(i).Interface()
	}
	return list
}

// Texts returns the [Text] of each of a value's [Items].
func Texts(value any) (list []string) {
	for _, item := range Items(value) {
		list = append(list, Text(item))
	}
	return list
}

// Overlay merges the settings of all the tables. Later tables override earlier ones.
func Overlay(tables ...Values) Values {
	all := Values{}
	for _, t := range tables {
		maps.Copy(all, t)
	}
	return all
}
