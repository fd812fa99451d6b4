package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// ClaimsTable lists the claims with their verdicts and our values. A paper's own claims come first.
func (v *View) ClaimsTable() *figure.Table { return v.claims().Table }

func (v *View) claims() *table {
	t, leaky := newTable("verdict", "origin", "claim", "paper", "ours", "holds if"), false
	own := lists.Filter(v.Result.Claims, func(c eval.Verdict) bool { return c.Origin == eval.FromPaper })
	others := lists.Filter(v.Result.Claims, func(c eval.Verdict) bool { return c.Origin != eval.FromPaper })
	for _, c := range append(own, others...) {
		t.row(verdictCell(c), source(c),
			joined(c.Text, ". Conditions: ", c.Conditions), c.Paper, leakyCell(ourFigure(c), c.Leaky), bounds(c))
		leaky = leaky || c.Leaky
	}
	t.Note = v.note(leaky)
	return t
}

func verdictCell(c eval.Verdict) styled {
	class := cmp.Or(map[eval.Outcome]string{eval.Holds: "holds", eval.Fails: "fails"}[c.Outcome], "cannot")
	return styled{joined(c.String(), ": ", c.Reason), class}
}

// source says where a claim comes from, as in "paper, section 4.2" or "paper, abstract".
func source(c eval.Verdict) string {
	if strings.IndexFunc(c.Section, unicode.IsDigit) == 0 {
		return joined(c.Origin, ", section ", c.Section)
	}
	return joined(c.Origin, ", ", c.Section)
}

// joined returns a text with an addition, if there is one.
func joined(text, between, addition string) string {
	if addition == "" {
		return text
	}
	return strings.TrimSuffix(text, ".") + between + addition
}

func ourFigure(c eval.Verdict) string {
	text := strings.TrimSpace(c.Measure + " " + figure.Number(c.Value))
	if math.IsNaN(c.Low + c.High) {
		return text
	}
	return fmt.Sprintf("%s (%s to %s)", text, figure.Number(c.Low), figure.Number(c.High))
}

func bounds(claim eval.Verdict) string {
	switch low, high := number(claim.AtLeast), number(claim.AtMost); {
	case low != "" && high != "":
		return low + " to " + high
	case low != "":
		return "≥ " + low
	case high != "":
		return "≤ " + high
	}
	return ""
}
