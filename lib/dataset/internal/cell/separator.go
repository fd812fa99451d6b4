package cell

import (
	"regexp"
	"strings"
)

var (
	padding   = regexp.MustCompile(`"[^"]*"|,\t`) // quoted text, and a tab that only follows a comma
	sureComma = regexp.MustCompile(`(^|\D),|,(\D|$)`)
)

// Separator returns the tab, semicolon or bar that at least half of the lines with any
// separator hold, unless more of them hold a comma that cannot be a decimal mark.
// Otherwise it returns a comma.
func Separator(lines []string) byte {
	counts, cut := map[rune]int{}, 0
	for _, line := range lines {
		line = padding.ReplaceAllStringFunc(line[:min(len(line), 4096)], func(s string) string { return s[:1] })
		if IsComment(line) || !strings.ContainsAny(line, "\t;|,") {
			continue
		}
		cut++
		for _, sep := range "\t;|" {
			counts[sep] += min(1, strings.Count(line, string(sep)))
		}
		if sureComma.MatchString(line) {
			counts[',']++
		}
	}
	best := ','
	for _, sep := range "|;\t" {
		if 2*counts[sep] >= max(cut, 1) && counts[sep] >= counts[best] {
			best = sep
		}
	}
	return byte(best)
}
