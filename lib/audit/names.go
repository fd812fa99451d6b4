package audit

import (
	"regexp"
	"slices"
	"strings"
)

// A role is what the name of a column or a channel says of it. The cells cannot: a column that
// restates the label looks just like a day on which all the faulty units were recorded.
type role int

const (
	unknownRole  role = iota
	operating         // a condition that the machine ran under
	circumstance      // when, where or how it was recorded
	faultDetail       // a description of the fault itself
)

// roleWords holds the words of each role. The first role that fits wins, so "load_class" is a load.
var roleWords = []struct {
	role  role
	words *regexp.Regexp
}{
	{operating, regexp.MustCompile(`^(rpm|rps|hp|speeds?|(work)?loads?|loading|torque|temp|temperat\pL+|tacho?|tachometer|ambient|` +
		`humidity|operating|drehzahl|vitesse|velocidade?|carga)$|转速|负载|载荷|温度|工况`)},
	{circumstance, regexp.MustCompile(`^(day|date|time|timestamp|hour|shift|week|month|year|session|campaign|batch|operator|` +
		`sensor|gain|mount|mounting|rig|machine|site|plant|lab|recorder)$|日期`)},
	{faultDetail, regexp.MustCompile(`^(fault\pL*|defe[ck]t\pL*|damage\pL*|failure|health\pL*|state|status|condition|class|label|` +
		`target|code|category|diagnosis|description|sever\pL+|grade|size|diameter|depth|width|position|location|end)$|故障|标签`)},
}

var words = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\pL+|\d+(?:\.\d+)?`)

// wordsOf splits a name into its words, in lower case, and its numbers.
func wordsOf(name string) []string {
	found := words.FindAllString(name, -1)
	for i, word := range found {
		found[i] = strings.ToLower(word)
	}
	return found
}

func roleOf(name string) role {
	words := wordsOf(name)
	for _, r := range roleWords {
		if slices.ContainsFunc(words, r.words.MatchString) {
			return r.role
		}
	}
	return unknownRole
}
