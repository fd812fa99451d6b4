package work

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
)

// A Key names a piece of work by all that it depends on.
type Key string

// Uncached is the key of work that depends on code outside this library. The library's own code is part of the
// cache's address. Other code can change, or read a variable that has changed, without a change in any value, so
// its work is always done again.
const Uncached Key = ""

// NewKey hashes the types and values of its parts. It returns Uncached if a part contains Uncached, a function, or
// a value of a type that is declared outside this library.
func NewKey(parts ...any) Key {
	hash := sha256.New()
	if !describe(hash, reflect.ValueOf(parts)) {
		return Uncached
	}
	return Key(fmt.Sprintf("%.20x", hash.Sum(nil)))
}

// TypeKey is NewKey for the type of a value alone.
func TypeKey(value any) Key {
	t := reflect.TypeOf(value)
	if t == nil || !known(t) {
		return Uncached
	}
	return NewKey(t.String())
}

var libraryPath = strings.TrimSuffix(reflect.TypeFor[Key]().PkgPath(), "work")

func known(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	path := t.PkgPath()
	return path == "" || strings.HasPrefix(path, libraryPath) && !strings.HasSuffix(path, "_test")
}

// describe writes v, and reports whether that says all that there is to know of it.
func describe(w io.Writer, v reflect.Value) bool {
	if !v.IsValid() {
		fmt.Fprint(w, "nil;")
		return true
	}
	if !known(v.Type()) || v.Type() == reflect.TypeFor[Key]() && v.IsZero() {
		return false
	}
	var inside []reflect.Value
	switch v.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return v.IsNil()
	case reflect.Pointer, reflect.Interface:
		return describe(w, v.Elem())
	case reflect.Struct:
		for _, field := range v.Fields() {
			inside = append(inside, field)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			inside = append(inside, v.Index(i))
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		for _, key := range keys {
			inside = append(inside, key, v.MapIndex(key))
		}
	default:
		fmt.Fprintf(w, "%s %#v;", v.Type(), v)
		return true
	}
	fmt.Fprintf(w, "%s %t %d;", v.Type(), v.IsZero(), len(inside))
	return !slices.ContainsFunc(inside, func(part reflect.Value) bool { return !describe(w, part) })
}
