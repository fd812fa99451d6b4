package experiment

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/vm"

	"github.com/faultlab-go/faultlab/lib/eval"
)

// A Claim is a predicate on the results, with its tolerance.
type Claim struct {
	Text    string   `toml:"text"`
	Paper   string   `toml:"paper,omitempty"`
	Ours    string   `toml:"ours"`
	AtLeast *float64 `toml:"at_least,omitempty"`
	AtMost  *float64 `toml:"at_most,omitempty"`
	Private bool     `toml:"private,omitempty"`
}

func (c Claim) check() error {
	switch bounded := c.AtLeast != nil || c.AtMost != nil; {
	case c.Text == "" || c.Ours == "":
		return errors.New("it needs text and ours")
	case bounded == c.Private:
		return errors.New("it needs at_least or at_most, or else private = true")
	}
	_, err := c.compile((&reader{}).functions())
	return err
}

func (c Claim) compile(functions map[string]any) (*vm.Program, error) {
	options := []expr.Option{expr.Env(functions), expr.AsFloat64()}
	for _, name := range builtin.Names { // the others read the clock, or loop past any budget
		if !slices.Contains([]string{"abs", "len", "map", "max", "mean", "median", "min", "string"}, name) {
			options = append(options, expr.DisableBuiltin(name))
		}
	}
	return expr.Compile(c.Ours, options...)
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

// Judge computes the claim's figure and verdict.
func (c Claim) Judge(r *eval.Result) (eval.Verdict, error) {
	read := &reader{Result: r}
	functions := read.functions()
	var value any
	program, err := c.compile(functions)
	if err == nil {
		value, err = (&vm.VM{MemoryBudget: 100_000}).Run(program, functions)
	}
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return eval.Verdict{}, fmt.Errorf("claim %q: %s", c.Text, reason)
	}
	v := eval.Verdict{Text: c.Text, Paper: c.Paper, AtLeast: bound(c.AtLeast), AtMost: bound(c.AtMost),
		Value: math.NaN(), Leaky: read.leaky, Verdict: "holds"}
	if number, ok := value.(float64); ok && !read.undefined && !math.IsInf(number, 0) {
		v.Value = number
	}
	const rounding = 1e-12
	switch {
	case c.Private:
		v.Verdict = "cannot be tested"
		return v, nil
	case math.IsNaN(v.Value):
		v.Verdict = "undefined"
		return v, nil
	case v.Value < v.AtLeast-rounding, v.Value > v.AtMost+rounding:
		v.Verdict = "fails"
	}
	if r.Simulated {
		v.Verdict += " in simulation"
	}
	return v, nil
}

// A reader hands a claim its scores, and notes what kind they were.
type reader struct {
	*eval.Result
	leaky, undefined bool
}

func (r *reader) functions() map[string]any {
	functions := map[string]any{}
	for name, part := range map[string]func(eval.Summary) float64{
		"score": func(s eval.Summary) float64 { return s.Value },
		"low":   func(s eval.Summary) float64 { return s.Low },
		"high":  func(s eval.Summary) float64 { return s.High },
	} {
		functions[name+"s"] = func(metric, split, model string) ([]float64, error) { return r.read(metric, split, model, part) }
		functions[name] = func(metric, split, model string) (float64, error) {
			values, err := r.read(metric, split, model, part)
			if err != nil {
				return 0, err
			}
			if len(values) > 1 {
				return 0, fmt.Errorf("%s matches %d scores; %ss lists them", name, len(values), name)
			}
			return values[0], nil
		}
	}
	return functions
}

func (r *reader) read(metric, split, model string, part func(eval.Summary) float64) (values []float64, err error) {
	cells, err := r.Match(split, model)
	if err != nil {
		return nil, err
	}
	for _, c := range cells {
		summary, err := c.Scores.Of(metric)
		if err != nil && len(c.Scores.Summary) > 0 {
			return nil, fmt.Errorf("model %s on split %s: %w", c.Model.Name, c.Split.Name, err)
		}
		values = append(values, part(summary))
		r.leaky = r.leaky || c.Split.Leaky
		r.undefined = r.undefined || math.IsNaN(part(summary))
	}
	return values, nil
}
