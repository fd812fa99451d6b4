package experiment

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/model/neural"
	"github.com/faultlab-go/faultlab/lib/paper/widodo"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/sim"
)

// zeroAndDefault returns the zero value of a kind's type, and the part that a manifest gets with no settings.
func zeroAndDefault[T any](t *testing.T, kind param.Kind[T]) (zero, usual T) {
	t.Helper()
	usual, err := kind(nil)
	if err != nil {
		t.Fatal(err)
	}
	zero = reflect.Zero(reflect.TypeOf(usual)).Interface().(T)
	if err := param.Validate(zero); err != nil || !reflect.DeepEqual(param.Filled(zero), usual) {
		t.Fatalf("the zero value stands for %+v, and the manifest's default is %+v: %v", param.Filled(zero), usual, err)
	}
	return zero, usual
}

func loadFirst(t *testing.T, c *dataset.Catalog, channels ...string) []dataset.Signal {
	t.Helper()
	signals, _, err := c.Source.Load(t.Context(), c.Recordings[0], channels)
	if err != nil {
		t.Fatal(err)
	}
	return signals
}

func TestZeroSimulatorsAreTheDefaults(t *testing.T) {
	for name, kind := range simulatorKinds() {
		t.Run(name, func(t *testing.T) {
			zero, usual := zeroAndDefault(t, kind)
			got, want := zero.Catalog(1), usual.Catalog(1)
			channel := want.Source.(sim.Source).Channels[0]
			if !reflect.DeepEqual(got.Recordings, want.Recordings) {
				t.Error("the catalogs differ")
			}
			if !reflect.DeepEqual(loadFirst(t, got, channel), loadFirst(t, want, channel)) {
				t.Error("the signals differ")
			}
		})
	}
}

func TestZeroFeatureSetsAreTheDefaults(t *testing.T) {
	fleet, kinds := sim.Bearings{}.Catalog(1), featureKinds()
	for _, name := range []string{"bands", "board", "columns"} { // each has a setting that Go gives no default
		delete(kinds, name)
	}
	for name, kind := range kinds {
		t.Run(name, func(t *testing.T) {
			w := feature.Window{Channels: loadFirst(t, fleet, "vibration"), Attr: fleet.Recordings[0].Attr}
			if name == "hot-spot" {
				w.Channels = loadFirst(t, widodo.Thermal{}.Catalog(1), "image")
			}
			zero, usual := zeroAndDefault(t, kind)
			got, err := zero.Extract(nil, w)
			want, _ := usual.Extract(nil, w)
			if err != nil || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(zero.Names(w), usual.Names(w)) {
				t.Errorf("the features differ: %v", err)
			}
		})
	}
}

func TestZeroLearnersAreTheDefaults(t *testing.T) {
	for name, kind := range modelKinds() {
		t.Run(name, func(t *testing.T) {
			train, rng := model.Data{Classes: []string{"healthy", "inner"}}, param.Rand(1)
			train.Columns = feature.Raw{}.Names(feature.Window{Channels: []dataset.Signal{{Samples: make([]float64, 64)}}})
			switch name {
			case "envelope":
				train.Columns[0] = "x.inner.score"
			case "diagnoser":
				train.Columns = []string{"fault", "strength", "doubt"}
			}
			for i := range 24 {
				row := make([]float64, len(train.Columns))
				for j := range row {
					row[j] = rng.NormFloat64()
				}
				train.X, train.Y = append(train.X, row), append(train.Y, i%2)
			}
			if name == "detector" {
				train.Y = make([]int, len(train.X))
			}
			predict := func(learner model.Learner) model.Prediction {
				classifier, err := learner.Fit(t.Context(), train, 1)
				if errors.Is(err, neural.ErrUnsupported) {
					t.Skip(err)
				} else if err != nil {
					t.Fatal(err)
				}
				p, err := classifier.Predict(train.X)
				if err != nil {
					t.Fatal(err)
				}
				return p
			}
			zero, usual := zeroAndDefault(t, kind)
			want := predict(usual)
			if !reflect.DeepEqual(predict(zero), want) {
				t.Error("the predictions differ")
			}
			if shared, ok := zero.(model.GridLearner); ok {
				got, err := shared.PredictGrid(t.Context(), []model.Learner{zero}, train, 1, train.X)
				if err != nil || !reflect.DeepEqual(got[0], want) {
					t.Errorf("the predictions of a grid differ: %v", err)
				}
			}
		})
	}
}

func TestManifestsKeepTheMeaningOfZero(t *testing.T) {
	// check gives each "KIND.SETTING" a zero, which must be refused, or else must be kept.
	check := func(refused bool, zero any, settings ...string) {
		for _, setting := range settings {
			name, key, _ := strings.Cut(setting, ".")
			var part, usual any
			var err error
			switch v := (param.Values{key: zero}); {
			case simulatorKinds()[name] != nil:
				usual, _ = simulatorKinds()[name](nil)
				part, err = simulatorKinds()[name](v)
			case featureKinds()[name] != nil:
				usual, _ = featureKinds()[name](nil)
				part, err = featureKinds()[name](v)
			default:
				usual, _ = modelKinds()[name](nil)
				part, err = modelKinds()[name](v)
			}
			if (err != nil) != refused || !refused && reflect.DeepEqual(param.Filled(part), usual) {
				t.Errorf("%s = %v gave %+v, %v", setting, zero, part, err)
			}
		}
	}
	check(true, 0, "knn.k", "forest.trees", "svm.c", "cnn.epochs", "wavelet-packet.level", "board.longest", "sim-rotor.mass")
	check(true, []any{}, "stats.use", "hot-spot.use", "board.bundle", "sim-bearings.faults", "sim-rotor.rpm")
	check(false, 0, "lvq.epochs", "mlp-lbfgs.validation", "indicators.level", "envelope.slip", "envelope-peaks.low_hz",
		"sim-bearings.spread", "sim-bearings.strength", "sim-bearings.clutter", "sim-pneumatic.variation",
		"sim-counter.machine_spread", "sim-counter.session_spread", "sim-thermal.spread")
	check(false, false, "psd.db", "fft.db", "envelope.whiten", "envelope.bands", "envelope.discount", "mlp-lbfgs.standardise")
	check(false, []any{0, 0}, "sim-rotor.unbalance", "sim-rotor.flaking")
}
