package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/model/neural"
	"github.com/faultlab-go/faultlab/lib/paper/tiboni"
	"github.com/faultlab-go/faultlab/lib/param"
)

// train prints the rows a second of a whole fit on one thread, on the work of nets_jax.py.
func train(ctx context.Context, name string) error {
	runtime.GOMAXPROCS(1)
	kind, batch, features, classes, epochs := "cnn", 64, 2048, 4, 10
	if name == "mlp" {
		kind, batch, features, classes, epochs = "mlp", 32, 39, 14, 313
	}
	learner, err := neural.Kinds()[kind](param.Values{"batch": batch, "epochs": epochs})
	if err != nil {
		return err
	}
	data, rng := model.Data{X: slices.Collect(slices.Chunk(make([]float64, 32*batch*features), features)), Classes: make([]string, classes)}, param.Rand(0)
	data.Columns = feature.Raw{}.Names(feature.Window{Channels: []dataset.Signal{{Name: "x", Samples: data.X[0]}}})
	for _, row := range data.X {
		for j := range row {
			row[j] = 2*rng.Float64() - 1
		}
		data.Y = append(data.Y, rng.IntN(classes))
	}
	start := time.Now()
	if _, err := learner.Fit(ctx, data, 0); err != nil {
		return err
	}
	fmt.Printf("%.0f\n", float64(epochs*len(data.X))/time.Since(start).Seconds())
	return nil
}

// A sweepFit is one point of the pneumatic sweep, as sweep.py reads it.
type sweepFit struct {
	Columns    []int `json:"columns"`
	Train      []int `json:"train"`
	Test       []int `json:"test"`
	Nodes      int   `json:"nodes"`
	Iterations int   `json:"iterations"`
	accuracy   float64
	net        model.Classifier
}

// sweep prints the seconds that a slice of the pneumatic sweep takes to fit and
// predict on every core, and writes the same work for sweep.py to path.
func sweep(ctx context.Context, path string) error {
	data, err := pneumaticTable(ctx)
	if err != nil {
		return err
	}
	fits := sweepFits(len(data.X), len(data.X[0]))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	start := time.Now()
	for i := range fits {
		group.Go(func() error { return fits[i].run(ctx, data) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	fmt.Printf("%.3f\n", time.Since(start).Seconds())
	iterations, accuracy := 0, 0.0
	for i, fit := range fits {
		if fits[i].Iterations, err = steps(fit.net); err != nil {
			return err
		}
		iterations, accuracy = iterations+fits[i].Iterations, accuracy+fit.accuracy
	}
	log.Printf("%d fits, %d iterations, accuracy %.3f", len(fits), iterations, accuracy/float64(len(fits)))
	text, err := json.Marshal(map[string]any{"x": data.X, "y": data.Y, "fits": fits})
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

const pneumaticStatistics = 15

// pneumaticTable returns the paper's bench, simulated: five statistics of the rod's
// acceleration and of each pressure, and then the acceleration's PSD.
func pneumaticTable(ctx context.Context) (data model.Data, err error) {
	catalog := tiboni.Pneumatic{Cylinders: 1, Sessions: 1, Tests: 50}.Catalog(0)
	stats := feature.Stats{Use: []string{"rms", "peak", "skewness", "kurtosis", "crest"}}
	for _, r := range catalog.Recordings {
		signals, _, err := catalog.Source.Load(ctx, r, []string{"Mr", "anterior", "posterior"})
		if err != nil {
			return data, err
		}
		row, err := stats.Extract(nil, feature.Window{Channels: signals})
		if err != nil {
			return data, err
		}
		if row, err = (feature.PSD{}).Extract(row, feature.Window{Channels: signals[:1]}); err != nil {
			return data, err
		}
		if !slices.Contains(data.Classes, r.Attr["condition"]) {
			data.Classes = append(data.Classes, r.Attr["condition"])
		}
		data.X, data.Y = append(data.X, row), append(data.Y, slices.Index(data.Classes, r.Attr["condition"]))
	}
	return data, nil
}

// sweepFits crosses the paper's sizes of feature groups and spectra, its test shares and its nodes.
func sweepFits(rows, columns int) (fits []sweepFit) {
	all := make([]int, columns)
	for j := range all {
		all[j] = j
	}
	groups, bins := [][]int{all[:3], all[:5], all[:9], all[:13], all[:15]}, all[pneumaticStatistics:]
	for _, hertz := range []int{100, 200, 400, 600, 800, 1000} {
		groups = append(groups, bins[:len(bins)*hertz/1000])
	}
	for _, group := range groups {
		for tenths := 2; tenths <= 8; tenths++ {
			order, tested := param.Rand(0, tenths).Perm(rows), rows*tenths/10
			for nodes := 5; nodes <= 30; nodes += 5 {
				fits = append(fits, sweepFit{Columns: group, Train: order[tested:], Test: order[:tested], Nodes: nodes})
			}
		}
	}
	return fits
}

// run fits for 50 iterations, or until the loss vanishes.
func (f *sweepFit) run(ctx context.Context, data model.Data) error {
	data.X = slices.Clone(data.X)
	for i, row := range data.X {
		data.X[i] = row[f.Columns[0]:][:len(f.Columns)]
	}
	net, err := neural.LBFGS{Nodes: f.Nodes, Iterations: 50, Patience: 50, Validation: new(0.0)}.Fit(ctx, data.Subset(f.Train), 0)
	if err != nil {
		return err
	}
	test := data.Subset(f.Test)
	answer, err := net.Predict(test.X)
	if err != nil {
		return err
	}
	for i, class := range answer.Class {
		if class == test.Y[i] {
			f.accuracy += 1 / float64(len(test.Y))
		}
	}
	f.net = net
	return nil
}

// steps returns the iterations that a network took.
func steps(net model.Classifier) (int, error) {
	var stored struct{ Steps int }
	text, err := json.Marshal(net)
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	return stored.Steps, err
}
