package audit

import (
	"regexp"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/naming"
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

// roleWords holds the words of the roles other than operating. The first role that matches wins.
var roleWords = []struct {
	role  role
	words *regexp.Regexp
}{
	{circumstance, regexp.MustCompile(`^(day|date|time|timestamp|hour|shift|week|month|year|session|campaign|batch|operator|` +
		`sensor|gain|mount|mounting|rig|machine|site|plant|lab|recorder)$|日期`)},
	{faultDetail, regexp.MustCompile(`^(fault\pL*|defe[ck]t\pL*|damage\pL*|failure|health\pL*|state|status|condition|class|label|` +
		`target|code|category|diagnosis|description|sever\pL+|grade|size|diameter|depth|width|position|location|end)$|故障|标签`)},
}

// roleOf tries an operating condition first, so "load_class" is a load.
func roleOf(name string) role {
	if naming.IsCondition(name) {
		return operating
	}
	words := naming.Words(name)
	for _, r := range roleWords {
		if slices.ContainsFunc(words, r.words.MatchString) {
			return r.role
		}
	}
	return unknownRole
}
