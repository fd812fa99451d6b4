package lists

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// numeral finds a number in a label. A minus sign belongs to the number only after a space, "=", ":", "(" or "[",
// so that the hyphen in "bearing-2" is not read as one.
var numeral = regexp.MustCompile(`[ =:(\[](-\d+(?:\.\d+)?(?:[eE][-+]\d+)?)|(\d+(?:\.\d+)?(?:[eE][-+]\d+)?)`)

// Natural orders labels as a reader does: the numbers in them by value and the rest as text, so "7" comes before "14"
// and "k=5" before "k=10". It returns 0 only for equal strings.
func Natural(a, b string) int {
	restA, restB := " "+a, " "+b // the space lets a label start with a minus sign
	for restA != "" || restB != "" {
		x, y := cutNumber(restA), cutNumber(restB)
		order := cmp.Or(strings.Compare(x.before, y.before), cmp.Compare(x.number, y.number))
		if order != 0 {
			return order
		}
		restA, restB = x.after, y.after
	}
	return strings.Compare(a, b)
}

// cut is a label split around its first number.
type cut struct {
	before string
	number float64 // NaN, which sorts first, where the label has none
	after  string
}

func cutNumber(s string) cut {
	at := numeral.FindStringSubmatchIndex(s)
	if at == nil {
		return cut{before: s, number: math.NaN()}
	}
	start := max(at[2], at[4])                          // the group that did not match is at -1
	number, _ := strconv.ParseFloat(s[start:at[1]], 64) // too large a number is infinite, which sorts rightly
	return cut{s[:start], number, s[at[1]:]}
}
