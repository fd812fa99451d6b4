package verify

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/model/neural"
	"github.com/faultlab-go/faultlab/lib/param"
)

const (
	x86    = "amd64/v1+fma"
	arm    = "arm64/v8.0+unfused"
	fusing = "arm64/v8.0"
)

func TestOnlyABuildThatFusesMayRound(t *testing.T) {
	m, files := computed(t, verifiedStudy)
	nudged := moved(t, files, "summary.csv", "value", -1e-9)
	for _, c := range []struct {
		stored, here string
		tolerant     bool
		outcome      Outcome
		text         string
	}{
		{x86, x86, true, Differs, "no input changed"},
		{x86, arm, true, Differs, "no input changed"},
		{arm, x86, true, Differs, "no input changed"},
		{x86, fusing, false, Close, "the largest difference is 1e-09"},
		{fusing, x86, false, Differs, "--tolerant"}, // anyone can edit the name and mend the checksum
		{fusing, x86, true, Close, "the largest difference is 1e-09"},
		{fusing, fusing, false, Differs, "no input changed"},
	} {
		v := Verifier{Tolerant: c.tolerant, arithmetic: c.here}
		expectCheck(t, v.Study(t.Context(), m, store(t, nudged, c.stored)), c.outcome, c.text)
	}

	check := func(dir string) Check { return Verifier{arithmetic: fusing}.Study(t.Context(), m, dir) }
	expectCheck(t, check(store(t, files, x86)), Identical, "")
	expectCheck(t, check(store(t, moved(t, files, "summary.csv", "value", -1e-5), x86)), Differs, "fmahash=qn")
	expectCheck(t, check(store(t, moved(t, files, "confusion.csv", "count", 1), x86)), Differs, "column count")
	expectCheck(t, check(store(t, moved(t, files, "scores.csv", "fold", 1e-9), x86)), Differs, "column fold")
	expectCheck(t, check(store(t, moved(t, files, "folds.csv", "round", 1e-9), x86)), Differs, "folds.csv")

	dir := store(t, nudged, x86)
	stamp, err := os.ReadFile(filepath.Join(dir, "run.json"))
	succeed(t, err)
	succeed(t, os.WriteFile(filepath.Join(dir, "run.json"), []byte(strings.Replace(string(stamp), x86, fusing, 1)), 0o666))
	expectCheck(t, Verifier{Tolerant: true}.Study(t.Context(), m, dir), Differs, "was edited")
}

const networkStudy = `name = "network"
[data]
simulator = { bearings = 6, faults = ["healthy", "inner", "outer"], sizes = 1, loads = 1, seconds = 2 }
channels = ["vibration"]
window = 1024
label = "fault"
unit = "bearing"
[[split]]
hold_out = "window"
folds = 3
[[model]]
kind = "mlp"
features = ["time", "spectrum"]
settings = { epochs = 20, nodes = 16 }
`

// faulty trains a network with a fault that verify must notice.
type faulty struct {
	neural.MLP
	dropEpoch, shuffleLabels bool
}

func (f faulty) Fit(ctx context.Context, train model.Data, seed uint64) (model.Classifier, error) {
	if f.dropEpoch {
		f.Epochs--
	}
	if f.shuffleLabels {
		y := slices.Clone(train.Y)
		param.Rand(seed, "fault").Shuffle(len(y), func(i, j int) { y[i], y[j] = y[j], y[i] })
		train.Y = y
	}
	return f.MLP.Fit(ctx, train, seed)
}

func TestTolerancesCatchFaultsOfTraining(t *testing.T) {
	m, files := computed(t, networkStudy)
	check := func(network faulty, arithmetic, dir string) Check {
		kinds := map[string]param.Kind[model.Learner]{"mlp": param.KindOf[model.Learner](network)}
		return Verifier{Options: experiment.Options{Models: kinds}, arithmetic: arithmetic}.Study(t.Context(), m, dir)
	}
	dir := store(t, files, x86)
	expectCheck(t, check(faulty{}, fusing, dir), Identical, "")
	expectCheck(t, check(faulty{dropEpoch: true}, fusing, dir), Differs, "model mlp")
	expectCheck(t, check(faulty{shuffleLabels: true}, fusing, dir), Differs, "model mlp")

	retrained := moved(t, moved(t, files, "scores.csv", "value", -0.15), "summary.csv", "value", -0.05)
	first := storeEarlier(t, retrained)
	expectCheck(t, check(faulty{}, "", first), Agrees, "the largest difference is 0.05")
	expectCheck(t, check(faulty{shuffleLabels: true}, "", first), Differs, "summary.csv")
}
