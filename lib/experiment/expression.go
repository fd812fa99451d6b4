package experiment

import (
	"cmp"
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

// A reader evaluates a claim's expressions on a result, and notes what kind of scores they read.
type reader struct {
	*eval.Result
	leaky, undefined bool
}

func (r *reader) compile(text string, kind expr.Option) (*vm.Program, error) {
	options := []expr.Option{expr.Env(r.functions()), kind}
	for _, name := range builtin.Names { // the others read the clock, or loop past any budget
		if !slices.Contains([]string{"abs", "len", "map", "max", "mean", "median", "min", "string"}, name) {
			options = append(options, expr.DisableBuiltin(name))
		}
	}
	return expr.Compile(text, options...)
}

// number returns the value of an expression, with 1 and 0 for true and false. It is NaN where
// the expression is empty, divides by zero, or reads a score that is undefined.
func (r *reader) number(text string, kind expr.Option) (float64, error) {
	if text == "" {
		return math.NaN(), nil
	}
	r.undefined = false
	var value any
	program, err := r.compile(text, kind)
	if err == nil {
		value, err = (&vm.VM{MemoryBudget: 100_000}).Run(program, r.functions())
	}
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return math.NaN(), errors.New(reason)
	}
	number, _ := value.(float64)
	if value == true {
		number = 1
	}
	if r.undefined || math.IsInf(number, 0) {
		return math.NaN(), nil
	}
	return number, nil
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
				return 0, fmt.Errorf("%s matches %d scores, but must match one; use %ss to get a list",
					name, len(values), name)
			}
			return values[0], nil
		}
	}
	for name, at := range map[string]int{"difference": 0, "difference_low": 1, "difference_high": 2} {
		functions[name] = func(metric, splitA, modelA, splitB, modelB string) (float64, error) {
			d, err := r.difference(metric, splitA, modelA, splitB, modelB)
			r.undefined = r.undefined || math.IsNaN(d[at])
			return d[at], err
		}
	}
	return functions
}

// difference returns score A minus score B, and the ends of its interval.
func (r *reader) difference(metric, splitA, modelA, splitB, modelB string) ([3]float64, error) {
	nan := math.NaN()
	cellA, errA := r.Cell(splitA, modelA)
	cellB, errB := r.Cell(splitB, modelB)
	if errA != nil || errB != nil || cellA.Scores.Summary == nil || cellB.Scores.Summary == nil { // not yet run
		return [3]float64{nan, nan, nan}, cmp.Or(errA, errB)
	}
	r.leaky = r.leaky || cellA.Split.Leaky || cellB.Split.Leaky
	d, err := eval.Difference(metric, cellA, cellB)
	return [3]float64{d.Value, d.Low, d.High}, err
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
