package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/task"
)

// prose spells a metric for a reader.
func prose(metric string) string {
	if class, ok := strings.CutPrefix(metric, "recall_"); ok {
		return "recall of " + class
	}
	return strings.NewReplacer("false_alarm", "false-alarm", "_f1", " F1", "_auroc", " AUROC", "_", " ").Replace(metric)
}

func marked(name string, leaky bool) string {
	if leaky {
		return name + " (leaky)"
	}
	return name
}

// markedAs marks a name that stands for a split.
func markedAs(name string, p *eval.Plan) string {
	if p.Confounded {
		return name + " (confounded)"
	}
	return marked(name, p.Leaky)
}

func splitLabel(p *eval.Plan) string { return markedAs(p.Name, p) }

func (v *View) title() string { return cmp.Or(v.Result.Title, v.Result.Name) }

// cellTitle names a cell, and what kind of score it has.
func (v *View) cellTitle(c *eval.Cell) string {
	title := c.Model.Name + " on " + splitLabel(c.Split)
	if v.Result.Simulated {
		title += ", simulated"
	}
	return title
}

// note returns the small print of a table or a figure: what the data is, what
// "leaky" means where that is shown, and any more.
func (v *View) note(leaky bool, more ...string) string {
	if leaky && slices.ContainsFunc(v.plans(), isConfounded) {
		more = append([]string{"Confounded: something other than the fault reveals the class; see the audit."}, more...)
		leaky = slices.ContainsFunc(v.plans(), func(p *eval.Plan) bool { return p.Leaky && !p.Confounded })
	}
	return smallPrint(v.Result.Simulated, leaky, v.Result.Unit, more...)
}

func isConfounded(p *eval.Plan) bool { return p.Confounded }

func smallPrint(simulated, leaky bool, unit string, more ...string) string {
	var parts []string
	if simulated {
		parts = append(parts, "Simulated data.")
	}
	if leaky {
		parts = append(parts, "Leaky: the same "+unit+" is in both training and test.")
	}
	return strings.Join(strings.Fields(strings.Join(append(parts, more...), " ")), " ")
}

func (v *View) anyLeaky() bool { return len(v.only(true).cells) > 0 }

func interval(s eval.Summary) string {
	if math.IsNaN(s.Low) {
		return figure.Number(s.Low)
	}
	return figure.Number(s.Low) + " to " + figure.Number(s.High)
}

func sentence(text string) string {
	first := []rune(text)[0]
	return strings.ToUpper(string(first)) + strings.TrimPrefix(text, string(first)) + "."
}

// Note returns the footnote for your own figure or table: "Simulated data." if the task's data is simulated, and ""
// otherwise.
func Note(t *task.Task) string { return smallPrint(t.Catalog().Simulated, false, "") }
