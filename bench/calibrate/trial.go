package main

import (
	"context"
	"math"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// The models of each study. The twin is as good as the centroid model, and the blind one sees only noise.
var models = []model.Learner{
	eval.Named("centroid", onView{view: 0, learner: centroids{}}),
	eval.Named("knn", onView{view: 0, learner: model.KNN{K: 3}}),
	eval.Named("twin", onView{view: 1, learner: centroids{}}),
	eval.Named("blind", onView{view: 2, learner: centroids{}}),
}

var metrics = []eval.Metric{
	eval.BalancedAccuracy{}, eval.Accuracy{}, eval.MacroF1{}, eval.MacroAUROC{},
	eval.Recall{Class: className(1)}, eval.FalseAlarmRate{},
	eval.Cost{Label: "cost", PerRow: true, Prices: []eval.Price{
		{Truth: []string{"*"}, Predicted: []string{"healthy"}, Cost: 5},
		{Truth: []string{"*"}, Predicted: []string{"*"}, Cost: 1},
	}},
}

// Means are running means, by name.
type means map[string][2]float64

func (m means) add(name string, value float64) {
	m[name] = [2]float64{m[name][0] + value, m[name][1] + 1}
}

func (m means) count(name string, happened bool) {
	if happened {
		m.add(name, 1)
	} else {
		m.add(name, 0)
	}
}

func (m means) of(name string) float64 { return m[name][0] / m[name][1] }

func (m means) merge(other means) {
	for name, sums := range other {
		m[name] = [2]float64{m[name][0] + sums[0], m[name][1] + sums[1]}
	}
}

// interval counts one interval against the truth. Sign is -1 where less is better.
func (m means) interval(name string, low, high, truth, sign float64) {
	m.count(name+" covers", low <= truth && truth <= high)
	m.count(name+" flatters", min(sign*low, sign*high) > sign*truth)
	m.add(name+" width", high-low)
}

// trials runs so many studies of a fleet, with the default split.
func (f fleet) trials(ctx context.Context, studies int, seed uint64) (means, error) {
	m, rng := means{}, param.Rand(seed, "fleet")
	var fresh *task.Task
	for n := range studies {
		if n%5 == 0 { // so that the luck of one draw does not shift every truth
			var err error
			fresh, err = f.fresh(ctx, rng)
			if err != nil {
				return nil, err
			}
		}
		t, err := f.draw(ctx, f.units, f.rowsOf, rng)
		if err != nil {
			return nil, err
		}
		split := eval.Split{Rounds: f.rounds}
		study := eval.Study{Seed: rng.Uint64(), Splits: []eval.Splitter{split}, Models: models, Metrics: metrics}
		r, err := study.Run(ctx, t)
		if err != nil {
			return nil, err
		}
		if err := m.intervals(ctx, r, fresh); err != nil {
			return nil, err
		}
		m.tests(r.Splits[0].Tests, f.distance == 0)
	}
	return m, nil
}

// intervals sets a study's intervals against the truth: what the model scores on fresh units
// once it is trained on all the rows.
func (m means) intervals(ctx context.Context, r *eval.Result, fresh *task.Task) error {
	centroid, knn, blind := r.Cells[0], r.Cells[1], r.Cells[3]
	for i, cell := range []*eval.Cell{centroid, knn} {
		fitted, err := models[i].Fit(ctx, r.Task.Data(), 0)
		if err != nil {
			return err
		}
		prediction, err := fitted.Predict(fresh.X())
		if err != nil {
			return err
		}
		for j, metric := range metrics {
			truth, err := eval.Measure(metric, fresh, prediction)
			if err != nil {
				return err
			}
			score, sign := cell.Scores.Summary[j], 1.0
			if _, ok := metric.(eval.Loss); ok {
				sign = -1
			}
			m.interval(metric.Name(), score.Low, score.High, truth, sign)
			m.add(metric.Name()+" truth", truth)
			m.add(metric.Name()+" bias", score.Value-truth)
			if cell == centroid && j == 0 { // the blind model's truth is chance
				difference, err := eval.Difference(metric.Name(), centroid, blind)
				if err != nil {
					return err
				}
				m.interval("difference", difference.Low, difference.High, truth-score.Chance, 1)
			}
		}
	}
	return nil
}

// tests counts the p-values below 0.05: as false positives where there is nothing to find, and else as power.
func (m means) tests(tests []eval.Test, noise bool) {
	for _, t := range tests {
		name := ""
		switch pair := t.A + " " + t.B; {
		case t.B == eval.Chance && (noise || t.A == "blind"):
			name = "false chance"
		case t.B == eval.Chance:
			name = "power chance"
		case noise || pair == "centroid twin":
			name = "false pair"
		case t.A == "blind":
			name = "power pair"
		default:
			continue
		}
		m.count(name, t.P < 0.05)
		if !math.IsNaN(t.PT) {
			m.count(name+" t", t.PT < 0.05)
		}
	}
}
