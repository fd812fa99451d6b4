package trained_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/model/neural"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
	"github.com/faultlab-go/faultlab/lib/trained"
	"github.com/faultlab-go/faultlab/lib/work"
)

const smallFleet = `
name = "small"
seed = 3
split = [{ name = "shuffled", hold_out = "window", folds = 3 }, { folds = 4 }]
model = [
  { kind = "knn", features = ["time", "spectrum"], grid = { k = [1, 3] } },
  { kind = "forest", features = ["time"], settings = { trees = 5 } },
]
[data]
simulator = { bearings = 4, faults = ["inner", "outer"], sizes = 1, loads = 2, seconds = 0.5 }
channels = ["vibration"]
window = 1024
label = "fault"
unit = "bearing"
`

func small(t *testing.T) *experiment.Manifest {
	t.Helper()
	m, err := experiment.Parse(smallFleet)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func parseModel(text []byte, o experiment.Options) (*trained.Model, error) {
	return trained.Parse(text, o.Kinds())
}

func train(t *testing.T, m *experiment.Manifest, name string, o experiment.Options) (*experiment.Study, *trained.Model) {
	t.Helper()
	o.NoCache = true
	s, err := experiment.Open(t.Context(), m, o)
	if err != nil {
		t.Fatal(err)
	}
	saved, err := s.Train(t.Context(), name)
	if errors.Is(err, neural.ErrUnsupported) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s, saved
}

func fileOf(t *testing.T, saved *trained.Model) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := saved.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// checkRoundTrip compares a model that is read from its file and applied to the
// recordings with one that is never stored and is applied to the study's own features.
func checkRoundTrip(t *testing.T, m *experiment.Manifest) {
	t.Helper()
	m.Splits = []experiment.Split{{HoldOut: "window", Folds: 2}} // leaky, so that nothing is fitted but the model itself
	s, saved := train(t, m, "", experiment.Options{})
	read, err := parseModel(fileOf(t, saved), experiment.Options{})
	if err != nil {
		t.Fatal(err)
	}
	answers, err := read.Predict(t.Context(), s.Job.Task.Catalog())
	if err != nil || !bytes.Equal(fileOf(t, read), fileOf(t, saved)) {
		t.Fatalf("error %v, or the file changed on its way", err)
	}
	rows := s.Job.Features(0)
	fitted, _, err := s.Job.Models[0].Train(work.With(t.Context(), work.Options{NoCache: true}), rows, nil, param.Seed(m.Seed, "train"))
	if err != nil {
		t.Fatal(err)
	}
	want, _ := fitted.Predict(rows.X())
	row := 0
	for _, a := range answers {
		for _, w := range a.Windows {
			if w.Start != rows.Row(row).Start || w.Class != rows.Classes()[want.Class[row]] || !slices.Equal(w.Scores, want.Scores[row]) {
				t.Fatalf("row %d: got %v, want the scores %v", row, w, want.Scores[row])
			}
			row++
		}
	}
	if row != rows.Len() {
		t.Errorf("%d windows, want %d", row, rows.Len())
	}
}

func TestEveryKindRoundTrips(t *testing.T) {
	quick := map[string]param.Values{"forest": {"trees": 3}, "cnn": {"epochs": 1, "batch": 8}, "mlp": {"epochs": 2, "nodes": 4},
		"mlp-lbfgs": {"iterations": 3}, "som": {"epochs": 2}, "rocket": {"biases": 168}}
	kinds := model.Kinds()
	maps.Copy(kinds, neural.Kinds())
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		for _, wrappers := range []param.Values{{}, {"experts": true, "members": 2, "keep": 3}} {
			t.Run(kind+" "+wrappers.String(), func(t *testing.T) {
				m := small(t)
				m.Data.Simulator = param.Values{"bearings": 2, "faults": []string{"healthy", "inner", "outer"}, "sizes": 1, "loads": 1, "seconds": 0.25}
				m.Data.Window, m.Data.Overlap, m.Data.Rate = 256, 0.25, 6000
				m.Models = []experiment.Model{{Kind: kind, Features: []string{"time", "spectrum"}, Settings: param.Overlay(quick[kind], wrappers)}}
				switch kind {
				case "cnn", "rocket":
					m.Models[0].Features = []string{"raw"}
					delete(m.Models[0].Settings, "keep")
				case "detector":
					m.Data.Detect, m.Models[0].Settings = "healthy", nil
				case "diagnoser": // it knows faults by name, so it takes no wrapper
					m.Data.Framing, m.Models[0] = task.Framing{Channels: m.Data.Channels}, experiment.Model{Kind: kind, Features: []string{"grounds"}}
				case "envelope":
					m.Data.Framing, m.Models[0].Features = task.Framing{Channels: m.Data.Channels}, []string{"envelope"}
					delete(m.Models[0].Settings, "keep")
				}
				checkRoundTrip(t, m)
			})
		}
	}
}

func TestImagesAndTablesRoundTrip(t *testing.T) {
	checkRoundTrip(t, &experiment.Manifest{Name: "images", Models: []experiment.Model{{Kind: "svm", Features: []string{"hot-spot"}}},
		Features: map[string]param.Values{"hot-spot": {"use": []string{"area", "heat"}, "clusters": 2}},
		Data: experiment.Data{Dataset: "sim-thermal", Simulator: param.Values{"rigs": 1, "sessions": 1, "frames": 2},
			Label: "condition", Unit: "rig", Framing: task.Framing{Channels: []string{"image"}}}})

	m := &experiment.Manifest{Name: "table", Dir: t.TempDir(), Data: experiment.Data{Catalog: "old.csv", Label: "fault", Unit: "unit"},
		Models: []experiment.Model{{Kind: "rbf", Features: []string{"columns"}}}, Features: map[string]param.Values{"columns": {"use": []string{"*"}}}}
	write(t, m.Dir, "old.csv", "fault,unit,a,b\nx,1,0.1,5\nx,2,0.2,6\ny,3,0.8,5\ny,4,0.9,7\n")
	checkRoundTrip(t, m)
	_, saved := train(t, m, "", experiment.Options{})
	for table, want := range map[string]string{"b,a\n5,0.8\n": "y", "Fault,a,b\nx,0.8,5\n": "y", "a,c\n0.8,5\n": "only one of the two: c, b"} {
		write(t, m.Dir, "new.csv", table)
		c, _ := dataset.ReadCatalog(filepath.Join(m.Dir, "new.csv"))
		answers, err := saved.Predict(t.Context(), c)
		if err == nil && answers[0].Class != want || err != nil && !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%q: got %v and %v, want %s", table, answers, err, want)
		}
	}
}

func TestTrainedScoreIsHonest(t *testing.T) {
	m := small(t)
	r, err := experiment.Run(t.Context(), m, experiment.Options{NoCache: true})
	if err != nil {
		t.Fatal(err)
	}
	want, _ := r.Score("balanced_accuracy", "by-unit", "knn")
	_, saved := train(t, m, "", experiment.Options{})
	if h := saved.Honest; h == nil || h.Split != "by-unit" || h.Value != want.Value || *h.Interval != [2]float64{want.Low, want.High} {
		t.Errorf("got %+v, want %+v", h, want)
	}
	if _, again := train(t, m, "knn", experiment.Options{Jobs: 3}); !bytes.Equal(fileOf(t, saved), fileOf(t, again)) {
		t.Error("two trainings differ")
	}
	for name, split := range map[string]experiment.Split{"windows": {HoldOut: "window"}, "loads": {HoldOut: "load"}, "a part": {Where: param.Values{"load": 0}}} {
		var leaked bool
		m.Splits, m.Models = []experiment.Split{split}, []experiment.Model{{Kind: "spy", Features: []string{"time"}, Grid: param.Values{"k": []int{1, 3}}}}
		_, saved := train(t, m, "", experiment.Options{Models: map[string]param.Kind[model.Learner]{"spy": param.KindOf[model.Learner](spy{leaked: &leaked})}})
		if saved.Honest != nil || leaked {
			t.Errorf("holding out %s: honest score %+v; tuned on seen units: %v", name, saved.Honest, leaked)
		}
	}
}

// A spy notes an inner fold that trains on all eight units of smallFleet.
type spy struct {
	model.KNN
	leaked *bool
}

func (s spy) Validate() error { return nil }

func (s spy) PredictGrid(ctx context.Context, _ []model.Learner, train model.Data, seed uint64, test [][]float64) ([]model.Prediction, error) {
	*s.leaked = *s.leaked || len(slices.Compact(slices.Sorted(slices.Values(train.Units)))) == 8
	return s.KNN.PredictGrid(ctx, []model.Learner{model.KNN{K: 1}, model.KNN{K: 3}}, train, seed, test)
}

// hum is a recording whose class is its loudness.
func hum(samples int, rate, gain float64) []dataset.Signal {
	s := dataset.Signal{Name: "x", Rate: rate, Samples: make([]float64, samples)}
	for i := range s.Samples {
		s.Samples[i] = gain * (math.Sin(float64(i)) + math.Sin(float64(i*i)))
	}
	return []dataset.Signal{s}
}

// held is a source of recordings whose IDs index it.
type held struct {
	dataset.Source
	signals map[string][]dataset.Signal
}

func (h held) Load(_ context.Context, r dataset.Recording, _ []string) ([]dataset.Signal, []dataset.Input, error) {
	return h.signals[r.ID], nil, nil
}

func catalogOf(recordings ...[]dataset.Signal) *dataset.Catalog {
	source := held{signals: map[string][]dataset.Signal{}}
	c := &dataset.Catalog{Source: source}
	for i, signals := range recordings {
		id := fmt.Sprint("r", i)
		c.Recordings, source.signals[id] = append(c.Recordings, dataset.Recording{ID: id}), signals
	}
	return c
}

func classify(ctx context.Context, t *trained.Model, signals []dataset.Signal) (trained.Answer, error) {
	answers, err := t.Predict(ctx, catalogOf(signals))
	if err != nil {
		return trained.Answer{}, err
	}
	return answers[0], nil
}

func TestRecordingsThatShareACallGetTheirOwnAnswers(t *testing.T) {
	saved := readSample(t, "mlp")
	var recordings [][]dataset.Signal
	for i := range 200 {
		recordings = append(recordings, hum(64*(1+i%3), 1000, 1+float64(i)/50))
	}
	recordings[5], recordings[9] = hum(64, 1000, 1e60), hum(10, 1000, 1) // the network refuses one, and the framing the other
	answers, err := saved.Predict(t.Context(), catalogOf(recordings...))
	if got := fmt.Sprint(err); len(answers) != 198 || !strings.HasPrefix(got, "r5: row 1 is so far") || !strings.Contains(got, "\nr9: channel x") {
		t.Fatalf("got %d answers and %v", len(answers), err)
	}
	for i, signals := range slices.Concat(recordings[:5], recordings[6:9], recordings[10:]) {
		want, err := classify(t.Context(), saved, signals)
		if want.Recording = answers[i].Recording; err != nil || !reflect.DeepEqual(answers[i], want) {
			t.Fatalf("got %v, and alone %v, %v", answers[i], want, err)
		}
	}
}

func readSample(t *testing.T, name string) *trained.Model {
	t.Helper()
	saved, err := experiment.ReadTrained(filepath.Join("testdata", "format1", name+".json"), experiment.Options{})
	if errors.Is(err, neural.ErrUnsupported) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

// The samples were trained on hums of gain near 1 and 4. They must never be written anew.
func TestFormat1StillOpens(t *testing.T) {
	for name, score := range map[string]float64{"knn": 1.000000, "svm": 1.126121, "forest": 1.000000, "rbf": 0.801723, "lvq": 0.652819, "som": 0.754496, "mlp": 0.942332, "mlp-lbfgs": 0.913165, "wrapped": 1.081060, "cnn": 0.837661} {
		t.Run(name, func(t *testing.T) {
			saved := readSample(t, name)
			quiet, err := classify(t.Context(), saved, hum(64, 1000, 1))
			loud, err2 := classify(t.Context(), saved, hum(64, 1000, 3))
			if err := errors.Join(err, err2); err != nil {
				t.Fatal(err)
			}
			if quiet.Class != "quiet" || loud.Class != "loud" || math.Abs(loud.Windows[0].Scores[0]-score) > 1e-5 {
				t.Errorf("got %v and %v, want quiet, and loud with the score %v", quiet, loud, score)
			}
		})
	}
}

// knocks is a second of a 6205 bearing at 1,800 rpm whose outer race rings at 3 kHz, in noise.
func knocks(strength float64) *dataset.Catalog {
	const rate, period = 12000, 1 / (30 * 3.5848)
	rng := param.Rand(1)
	x := make([]float64, rate)
	for i := range x {
		since := math.Mod(float64(i)/rate, period)
		x[i] = rng.NormFloat64() + strength*math.Exp(-800*since)*math.Sin(2*math.Pi*3000*since)
	}
	c := catalogOf([]dataset.Signal{{Name: "vibration", Rate: rate, Samples: x}})
	c.Recordings[0].Attr = map[string]string{"rpm": "1800", "type": "6205"}
	return c
}

// The sample was trained on simulated bearings. It must never be written anew.
func TestFormat1EnvelopeStillOpens(t *testing.T) {
	saved := readSample(t, "envelope")
	for strength, want := range map[float64]trained.WindowAnswer{
		0: {Class: "healthy", Scores: []float64{0.1454585, 0.7197355, 0.0809598, 0.0538462}},
		2: {Class: "outer", Scores: []float64{0.0002307, 0.0035642, 0.0003496, 0.9958555}},
	} {
		answers, err := saved.Predict(t.Context(), knocks(strength))
		if err != nil {
			t.Fatal(err)
		}
		if got := answers[0].Windows[0]; got.Class != want.Class || !floats.EqualApprox(got.Scores, want.Scores, 1e-6) {
			t.Errorf("strength %v: got %v, want %v", strength, got, want)
		}
	}
}

func TestUnlikeRecordingsAreRefused(t *testing.T) {
	fixed, resampling, whole, unknown := readSample(t, "knn"), readSample(t, "knn"), readSample(t, "knn"), readSample(t, "knn")
	resampling.Framing.Rate, whole.Framing.Window, whole.Sizes, unknown.Rates = 1000, 0, [][2]int{{100, 120}}, []float64{0}
	for _, c := range []struct {
		model   *trained.Model
		signals []dataset.Signal
		want    string
	}{
		{fixed, hum(64, 1001, 1), "quiet"},
		{fixed, hum(64, 1000, 0), "channel x is dead"},
		{fixed, hum(64, 2000, 1), "is 2000 Hz, but the model was trained at 1000 Hz"},
		{fixed, hum(64, 0, 1), "rate is unknown"},
		{fixed, hum(63, 1000, 1), "shorter than a window"},
		{fixed, hum(64, 1000, math.NaN()), "sample 1 is NaN"},
		{resampling, hum(256, 2000, 1), "{64 quiet"},
		{resampling, hum(256, 500, 1), "needs at least 1000 Hz"},
		{whole, hum(125, 1000, 4), "loud"},
		{whole, hum(200, 1000, 4), "sizes from 100 to 120"},
		{unknown, hum(64, 0, 4), "loud"},
		{unknown, hum(64, 1000, 4), "trained without a rate"},
	} {
		if got := fmt.Sprint(classify(t.Context(), c.model, c.signals)); !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

// gain is read by the code of loudness, as a notebook's feature may read a variable.
var gain = 1.0

type loudness struct{}

func (loudness) Names(feature.Window) []string { return []string{"loudness"} }

func (loudness) Extract(dst []float64, w feature.Window) ([]float64, error) {
	return append(dst, gain*feature.Summarize(w.Channels[0].Samples).RMS), nil
}

func TestOwnKindsMustMatch(t *testing.T) {
	own := experiment.Options{Features: map[string]param.Kind[feature.Extractor]{"time": param.KindOf[feature.Extractor](loudness{})}}
	_, saved := train(t, small(t), "forest", own)
	file := fileOf(t, saved)
	if _, err := parseModel(file, own); err != nil {
		t.Error(err)
	}
	if _, err := parseModel(file, experiment.Options{}); !strings.Contains(fmt.Sprint(err), "defined in Go") {
		t.Errorf("without its own kind: %v", err)
	}
	gain = 2
	defer func() { gain = 1 }()
	if _, err := parseModel(file, own); !strings.Contains(fmt.Sprint(err), "the code of time has changed") {
		t.Errorf("after an edit: %v", err)
	}
	saved.Own["time"], saved.Probe = "1", nil // as a file of the first release has it
	if _, err := parseModel(fileOf(t, saved), own); err != nil {
		t.Error(err)
	}
}

func TestDamagedModelIsRefused(t *testing.T) {
	good := string(fileOf(t, readSample(t, "knn")))
	for text, want := range map[string]string{
		"name = 'study'":   "not a model",
		good[:len(good)/2]: "truncated",
		good + good:        "damaged",
		strings.Replace(good, `"faultlab_model": 1`, `"faultlab_model": 3, "classes": {}`, 1): `format "3"`,
		strings.Replace(good, `"window": 64`, `"window": -64`, 1):                             "damaged",
		strings.Replace(good, `"loud",`, `"loud", "louder",`, 1):                              "cannot be restored",
		strings.Replace(good, `"kind": "knn"`, `"kind": "svm"`, 1):                            "unknown setting",
		`{"faultlab_model": 1, "classifier": ` + strings.Repeat("[", 1000):                    "32 levels deep",
		`{"faultlab_model": 1, "features": [` + strings.Repeat("0,", trained.MaxHead):         "not counting its columns",
	} {
		if _, err := parseModel([]byte(text), experiment.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func samples(t testing.TB) (texts [][]byte) {
	t.Helper()
	names, _ := filepath.Glob("testdata/format1/*.json")
	for _, name := range names {
		if filepath.Base(name) == "cnn.json" { // too many values to damage one by one
			continue
		}
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, text)
	}
	return texts
}

// refuseOrAnswer reads and applies a model that may be damaged.
func refuseOrAnswer(t *testing.T, text []byte) {
	saved, err := parseModel(text, experiment.Options{})
	if err != nil {
		return
	}
	signals := slices.Repeat(hum(128, 1000, 1), len(saved.Framing.Channels))
	if a, err := classify(t.Context(), saved, signals); err == nil && !slices.Contains(saved.Classes, a.Class) {
		t.Errorf("the answer %q is no class", a.Class)
	}
}

func TestNoValueInAModelCausesAPanic(t *testing.T) {
	for _, text := range samples(t) {
		for _, at := range regexp.MustCompile(`\[[^\[\]]*\]`).FindAllIndex(text, -1) {
			refuseOrAnswer(t, slices.Concat(text[:at[0]], []byte("[]"), text[at[1]:]))
		}
		for _, at := range regexp.MustCompile(`-?\b\d[\d.]*|true`).FindAllIndex(text, -1) {
			for _, value := range []string{"null", "-1", "2", "2147483647", "9223372036854775807", "1e308", "5e-324"} {
				refuseOrAnswer(t, slices.Concat(text[:at[0]], []byte(value), text[at[1]:]))
			}
		}
	}
}

func FuzzTrained(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	f.Fuzz(refuseOrAnswer)
}

// Train on one simulated fleet, and classify the recordings of another.
func ExampleModel_Predict() {
	ctx, o := context.Background(), experiment.Options{NoCache: true}
	m, _ := experiment.Parse(smallFleet)
	study, err := experiment.Open(ctx, m, o)
	if err != nil {
		log.Fatal(err)
	}
	saved, err := study.Train(ctx, "knn")
	if err != nil {
		log.Fatal(err)
	}
	m.Seed++
	others, _ := m.Task(ctx, o)
	answers, err := saved.Predict(ctx, others.Catalog())
	fmt.Println(saved.Honest.Split, len(answers), len(answers[0].Windows), err)
	// Output: by-unit 16 5 <nil>
}
