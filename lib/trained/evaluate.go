package trained

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/task"
)

// Evaluate scores the model on a catalog that has the model's label and unit columns. A recording that Predict
// rejects is an error, and a prediction that is not one of the model's classes counts as wrong.
//
// The score is leaky if a unit has the same name as a training unit, or if the model's file does not name the
// training units. Set newUnits to confirm that the units are new anyway.
func (t *Model) Evaluate(ctx context.Context, c *dataset.Catalog, newUnits bool) (*eval.Result, error) {
	answers, err := t.Predict(ctx, c)
	if err != nil {
		return nil, err
	}
	windows := slices.Concat(lists.Map(answers, func(a Answer) []WindowAnswer { return a.Windows })...)
	for i, w := range windows {
		if w.Reason != "" && slices.Contains(t.Classes, Unknown) { // it must not count as that class
			windows[i].Class = Unknown + " (far from training)"
		}
	}
	given := lists.Keys(windows, func(w WindowAnswer) string { return w.Class })
	rows, err := task.New(c, task.Spec{Label: t.Label, Unit: t.Unit, Framing: t.Framing, Detect: t.Detect, Classes: append(given, t.Classes...)})
	if err != nil {
		return nil, err
	}
	rows, err = rows.With(ctx)
	if err != nil {
		return nil, err
	}
	classes := rows.Classes()
	var p model.Prediction
	for _, w := range windows {
		p.Class = append(p.Class, slices.Index(classes, w.Class))
		if w.Scores != nil && slices.Equal(classes, t.Classes) {
			p.Scores = append(p.Scores, w.Scores)
		}
	}
	seen := lists.Filter(rows.Units(), func(unit string) bool {
		return slices.ContainsFunc(t.UnitNames, func(name string) bool { return strings.EqualFold(name, unit) })
	})
	leaky := !newUnits && (len(seen) > 0 || t.UnitNames == nil)
	study := eval.Study{Name: t.Study, Title: fmt.Sprintf("The saved model %s of %s, on %s", t.Model, t.Study, c.Name)}
	r, err := study.Assess(rows, t.Model, p, leaky)
	if err != nil {
		return nil, err
	}
	warn := func(check, detail, fix string) {
		r.Audit = append(r.Audit, audit.Finding{Split: r.Splits[0].Name, Check: check, Level: audit.Warning, Detail: detail, Fix: fix})
	}
	const vouch = "if these are different units, confirm this with --new-units"
	switch {
	case len(seen) > 0:
		warn("units", "the model was trained on units with the same names: "+lists.Text(seen), vouch)
	case t.UnitNames == nil:
		warn("units", "the model's file does not name the units that it was trained on", vouch)
	}
	labels, _ := rows.Column(rows.Spec().Label)
	if unseen := lists.Filter(labels, func(class string) bool { return !slices.Contains(t.Classes, class) }); len(unseen) > 0 {
		warn("classes", "the model was not trained on the classes "+lists.Text(unseen), "use the same labels as "+
			"in training: "+lists.Text(t.Classes))
	}
	return r, nil
}
