package lists

import (
	"fmt"
	"strconv"
	"strings"
)

// Text joins names for a message, cutting a long list short.
func Text(names []string) string { return First(8, names) }

// First joins at most so many names, and counts the rest.
func First(most int, names []string) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Ranges writes rising numbers compactly, as in "0-57 60 63-64".
func Ranges(numbers []int) string {
	var text []byte
	for i, n := range numbers {
		follows := i > 0 && numbers[i-1] == n-1
		switch {
		case !follows && i > 0:
			text = strconv.AppendInt(append(text, ' '), int64(n), 10)
		case !follows:
			text = strconv.AppendInt(text, int64(n), 10)
		case i+1 == len(numbers) || numbers[i+1] != n+1:
			text = strconv.AppendInt(append(text, '-'), int64(n), 10)
		}
	}
	return string(text)
}

// Find returns the item called name, or an error that lists the names. What says
// which sort of item was wanted, as in "split".
func Find[T any](what, name string, items []T, nameOf func(T) string) (T, error) {
	for _, item := range items {
		if nameOf(item) == name {
			return item, nil
		}
	}
	var none T
	return none, Unknown(what, name, Keys(items, nameOf))
}

// Unknown returns the error for a name that is none of the choices.
func Unknown(what, name string, choices []string) error {
	const most = 40
	return fmt.Errorf("there is no %s %q; choose from %s", what, name, First(most, choices))
}

// Unique refuses a name that is given twice.
func Unique(what string, names []string) error {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			return fmt.Errorf("there is more than one %s named %q", what, name)
		}
		seen[name] = true
	}
	return nil
}
