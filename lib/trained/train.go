package trained

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/faultlab-go/faultlab/lib"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/trace"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// Fit tunes the job's model at index i with units held out, and fits it to every recording. Its honest score is
// exactly the score that the job gives it on a split of new units.
func Fit(ctx context.Context, job *eval.Job, i int, recipe Recipe, kinds Kinds) (*Model, error) {
	m := job.Models[i]
	if _, ok := m.Grid[0].(model.Loader); !ok {
		return nil, errNoLoader
	}
	t := describe(job.Task)
	t.Study, t.Model = job.Study.Name, m.Point().Name
	t.Kind, t.Features, t.Own = recipe.Kind, recipe.Features, kinds.own(recipe.Kind, recipe.Features)

	rows, seed := job.Task.AtOverlap(job.Task.Spec().Overlap), param.Seed(job.Study.Seed, "train")
	var splitter eval.Splitter = eval.HoldOut{}
	honest, err := t.score(ctx, job, i)
	if err != nil {
		return nil, err
	}
	if honest != nil {
		rows = honest.Task
		// Its column may keep only the tested units apart.
		if inner, _ := eval.InnerFolds(rows, honest.Splitter(), seed); !slices.ContainsFunc(inner, task.Fold.Leaky) {
			splitter = honest.Splitter()
		}
	}
	t.Steps = m.Steps.Quiet()
	rows = rows.WithFeaturesOf(job.Features(i))
	m.Features, m.Steps = nil, feature.Steps{}
	fitted, tuning, err := m.Train(ctx, rows, splitter, seed)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	t.Settings = param.Overlay(recipe.Settings, m.Points[tuning.Best])
	t.Windows, t.Columns = rows.Len(), rows.Columns()
	if t.Detect == "" { // to a detector, what is far from training is a fault
		t.Known = fitKnown(rows)
	}
	return t.store(fitted, rows, kinds)
}

// honestPlan returns the first split on which m is tested on new units and which
// leaves out no recording, or nil. One that holds out the unit itself comes first.
func honestPlan(job *eval.Job, m eval.Model) (found *eval.Plan) {
	for _, p := range job.Plans {
		whole := len(p.Task.FirstRows()) == len(job.Task.FirstRows())
		if !p.Leaky && whole && !p.FewShot() && m.RunsOn(p) && (found == nil || !found.HoldsOutUnit() && p.HoldsOutUnit()) {
			found = p
		}
	}
	return found
}

// score sets the audit and the honest score of the job's model at index i. It returns the split of that score, or nil.
func (t *Model) score(ctx context.Context, job *eval.Job, i int) (_ *eval.Plan, err error) {
	for p := honestPlan(job, job.Models[i]); p != nil; p = honestPlan(job, job.Models[i]) {
		narrow := job.Narrow(i, p)
		r, err := narrow.Start()
		if err != nil {
			return nil, err
		}
		if p.Leaky { // the audit has just marked it, so try the next
			continue
		}
		if err := narrow.Finish(ctx, r); err != nil {
			return nil, err
		}
		return p, t.adopt(r)
	}
	marked := lists.Filter(job.Plans, func(p *eval.Plan) bool { return p.Leaky && p.KeepsUnitsApart() })
	t.Audit, err = job.Narrow(i, marked...).Audit() // which says why they do not count
	return nil, err
}

// adopt takes the honest score and the audit from a result of one model on one split.
func (t *Model) adopt(r *eval.Result) error {
	split := r.Splits[0].Name
	s, err := r.Score(r.Splits[0].Headline, split, t.Model)
	if err != nil {
		return err
	}
	if math.IsNaN(s.Value) {
		return fmt.Errorf("its %s on split %s is undefined; list another metric first", s.Metric, split)
	}
	t.Audit, t.Honest = r.Audit, &HonestScore{Split: split, Metric: s.Metric, Value: s.Value}
	if !math.IsNaN(s.Low + s.High) {
		t.Honest.Interval = &[2]float64{s.Low, s.High}
	}
	return nil
}

// describe returns all of a model that depends on its task alone.
func describe(rows *task.Task) *Model {
	spec, surveys := rows.Spec(), rows.Surveys()
	t := &Model{Format: Format, Code: lib.Identity(), Simulated: rows.Catalog().Simulated, Label: spec.Label, Unit: spec.Unit,
		Classes: rows.Classes(), Units: len(rows.Units()), UnitNames: rows.Units(), Detect: spec.Detect,
		Framing: spec.Framing}
	for c := range spec.Channels {
		rates := lists.Map(surveys, func(s task.Survey) float64 { return s.Traces[c].Rate })
		if spec.Rate > 0 {
			rates[0] = min(spec.Rate, slices.Min(rates))
		}
		t.Rates = append(t.Rates, rates[0])
		if spec.Window == 0 {
			sizes := lists.Map(surveys, func(s task.Survey) int { return s.Sizes[c] })
			t.Sizes = append(t.Sizes, [2]int{slices.Min(sizes), slices.Max(sizes)})
		}
	}
	return t
}

// store returns t with its classifier, as it is read back from its file. So a model
// that could not be read, or would then give other answers, is never saved.
func (t *Model) store(fitted model.Classifier, rows *task.Task, kinds Kinds) (_ *Model, err error) {
	t.Classifier, err = json.Marshal(fitted)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	if err := t.Write(&file); err != nil {
		return nil, err
	}
	t, err = Parse(file.Bytes(), kinds)
	if err != nil {
		return nil, err
	}
	x := rows.X()[:min(rows.Len(), 16)]
	before, err := fitted.Predict(x)
	if err != nil {
		return nil, err
	}
	after, err := t.classifier.Predict(x)
	if err != nil || !reflect.DeepEqual(before, after) {
		return nil, cmp.Or(err, errors.New("the saved model predicts differently from the fitted one; encoding/json "+
			"must write all of its classifier, and Load must restore it"))
	}
	isImage := func(channel trace.Trace) bool { return channel.Samples == 0 }
	if len(t.Own) > 0 && !slices.ContainsFunc(rows.Surveys()[0].Traces, isImage) {
		attr, _ := task.Blind(rows.Recording(rows.Row(0)).Attr, t.Label, t.Unit)
		if probe, err := t.probe(rows.Recording(rows.Row(0)).Numbers.AddTo(attr)); err == nil { // a feature set may well refuse noise
			t.Probe = probe
		}
	}
	return t, nil
}
