package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/expr-lang/expr"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A Claim is a statement about the results, with its tolerance. docs/manifest.md describes each field under its
// key.
type Claim struct {
	Text       string   `toml:"text"`
	Origin     string   `toml:"origin,omitempty"`
	Section    string   `toml:"section,omitempty"`
	Conditions string   `toml:"conditions,omitempty"`
	Paper      string   `toml:"paper,omitempty"`
	Measure    string   `toml:"measure,omitempty"`
	Ours       string   `toml:"ours"`
	Low        string   `toml:"low,omitempty"`
	High       string   `toml:"high,omitempty"`
	Premise    string   `toml:"premise,omitempty"`
	Ceiling    string   `toml:"ceiling,omitempty"`
	AtLeast    *float64 `toml:"at_least,omitempty"`
	AtMost     *float64 `toml:"at_most,omitempty"`
	Private    bool     `toml:"private,omitempty"`
	Untestable string   `toml:"untestable,omitempty"`
}

// The expressions of a claim, by their place in [Claim.expressions].
const (
	ours = iota
	low
	high
	premise
	ceiling
)

type expression struct {
	text string
	kind expr.Option
}

// loneCall matches an expression whose interval is known.
var loneCall = regexp.MustCompile(`^\s*(score|difference)(\([^()]*\))\s*$`)

func (c Claim) expressions() []expression {
	if call := loneCall.FindStringSubmatch(c.Ours); call != nil {
		prefix := map[string]string{"difference": "difference_"}[call[1]]
		c.Low, c.High = cmp.Or(c.Low, prefix+"low"+call[2]), cmp.Or(c.High, prefix+"high"+call[2])
	}
	number, truth := expr.AsFloat64(), expr.AsBool()
	return []expression{ours: {c.Ours, number}, low: {c.Low, number}, high: {c.High, number}, premise: {c.Premise, truth}, ceiling: {c.Ceiling, truth}}
}

func (c Claim) check() error {
	origins := []string{eval.FromPaper, eval.Extension, eval.Control}
	switch bounded := c.AtLeast != nil || c.AtMost != nil; {
	case c.Text == "" || c.Ours == "":
		return errors.New("the keys text and ours are required")
	case bounded == c.Private && c.Untestable == "":
		return errors.New("give either a bound (at_least or at_most) or private = true, or give a reason in untestable")
	case c.Origin != "" && !slices.Contains(origins, c.Origin):
		return lists.Unknown("origin", c.Origin, origins)
	}
	for _, e := range c.expressions() {
		if _, err := (&reader{}).compile(e.text, e.kind); e.text != "" && err != nil {
			return err
		}
	}
	return nil
}

// judge returns the verdict on each claim. Before the cells are scored it checks the names that the claims use.
func (m *Manifest) judge(r *eval.Result) (verdicts []eval.Verdict, err error) {
	for _, c := range m.Claims {
		v, err := c.Judge(r)
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, v)
	}
	return verdicts, nil
}

func bound(b *float64) float64 {
	if b == nil {
		return math.NaN()
	}
	return *b
}

// Judge computes the claim's value and verdict.
func (c Claim) Judge(r *eval.Result) (eval.Verdict, error) {
	read := &reader{Result: r}
	var values []float64
	for _, e := range c.expressions() {
		value, err := read.number(e.text, e.kind)
		if err != nil {
			return eval.Verdict{}, fmt.Errorf("claim %q: %w", c.Text, err)
		}
		values = append(values, value)
	}
	v := eval.Verdict{Text: c.Text, Origin: c.Origin, Section: c.Section, Conditions: c.Conditions, Paper: c.Paper, Measure: c.Measure,
		Value: values[ours], Low: values[low], High: values[high], AtLeast: bound(c.AtLeast), AtMost: bound(c.AtMost), Leaky: read.leaky}
	const rounding = 1e-12
	below, above := v.Value < v.AtLeast-rounding, v.Value > v.AtMost+rounding
	switch {
	case c.Private || c.Untestable != "":
		v.Outcome, v.Reason = eval.Untestable, cmp.Or(c.Untestable, "the paper's rig is not public")
	case math.IsNaN(v.Value) || c.Premise != "" && math.IsNaN(values[premise]):
		v.Outcome = eval.Undefined
	case values[premise] == 0:
		v.Outcome = eval.PremiseNotMet
	case !below && !above:
		v.Outcome = eval.Holds
	case values[ceiling] == 1:
		v.Outcome, v.Reason = eval.Undecided, "the scores are all near the maximum"
	case below && v.High >= v.AtLeast-rounding, above && v.Low <= v.AtMost+rounding:
		v.Outcome, v.Reason = eval.Undecided, "the bound is inside the confidence interval"
	default:
		v.Outcome = eval.Fails
	}
	v.Simulated = r.Simulated
	return v, nil
}
