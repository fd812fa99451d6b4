// Package naming finds what the name of a column or a channel says about its content.
package naming

import (
	"regexp"
	"slices"
	"strings"
)

var word = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\pL+|\d+(?:\.\d+)?`)

// Words splits a name into its words, in lower case, and its numbers.
func Words(name string) []string {
	found := word.FindAllString(name, -1)
	for i, w := range found {
		found[i] = strings.ToLower(w)
	}
	return found
}

// conditionWord matches short or ambiguous words as a whole, and the others also inside a word, as in "motorspeed".
var conditionWord = regexp.MustCompile(`^(rps|hp|tacho?|tachometer|ambient|operating|vitesse|velocidade?|carga)$|` +
	`^(work)?load|temp$|rpm|speed|torque|temperat|humid|drehzahl|转速|负载|载荷|温度|工况`)

// IsCondition reports whether a name describes an operating condition, such as a speed, a load or a temperature.
func IsCondition(name string) bool {
	return strings.Contains(name, "°") || slices.ContainsFunc(Words(name), conditionWord.MatchString)
}
