package audit_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
	"github.com/faultlab-go/faultlab/lib/work"
)

var fleets = flag.Int("fleets", 2, "seeded fleets for each case of TestSeededFleets")

// A fleet is simulated recordings in memory. It is clean until a case spoils it.
type fleet struct {
	dataset.Source // nil: there is no file to digest

	rng        *rand.Rand
	spec       task.Spec
	recordings []dataset.Recording
	signals    map[string][]dataset.Signal
}

const rate, samples = 12000, 4096

// newFleet has 2 to 4 classes of 3 to 6 units, each recorded at two loads. Its columns
// severity and kind restate the label. A second channel holds each unit's own speed.
func newFleet(seed uint64) *fleet {
	f := &fleet{rng: param.Rand(seed, "fleet"), signals: map[string][]dataset.Signal{}}
	f.spec = task.Spec{Label: "fault", Unit: "bearing", Channels: []string{"acc", "rpm"}, Window: 2048, Rate: rate}
	classes, units := 2+f.rng.IntN(3), 3+f.rng.IntN(4)
	for unit := range classes * units {
		class, resonance, gain := unit%classes, 0.1+0.3*f.rng.Float64(), 0.5+f.rng.Float64()
		speed := 1500 + 10*f.rng.NormFloat64()
		for load := range 2 {
			attr := map[string]string{"fault": "c" + strconv.Itoa(class), "bearing": "b" + strconv.Itoa(unit), "load": strconv.Itoa(load),
				"severity": strconv.Itoa(min(class, 1) * (1 + unit%3)), "kind": strconv.Itoa(min(class, 1)), "setting": strconv.Itoa(load)}
			f.add(attr, dataset.Signal{Name: "acc", Rate: rate, Samples: f.vibration(class, resonance, gain)}, f.steady(speed))
		}
	}
	return f
}

// vibration is a shaft's tone, which is the same in every recording, with noise and a class's impacts that ring a resonance.
func (f *fleet) vibration(class int, resonance, gain float64) []float64 {
	x, last, before := make([]float64, samples), 0.0, 0.0
	for i := range x {
		force := 0.1 * f.rng.NormFloat64()
		if class > 0 && i%(60+30*class) == 0 {
			force++
		}
		last, before = force+1.8*math.Cos(2*math.Pi*resonance)*last-0.81*before, last
		x[i] = gain * (last + 0.3*math.Sin(2*math.Pi*25*float64(i)/rate))
	}
	return x
}

func (f *fleet) steady(value float64) dataset.Signal {
	x := lists.Map(make([]float64, samples), func(float64) float64 { return value + f.rng.NormFloat64() })
	return dataset.Signal{Name: "rpm", Rate: rate, Samples: x}
}

func (f *fleet) add(attr map[string]string, signals ...dataset.Signal) {
	id := strconv.Itoa(len(f.recordings))
	f.recordings = append(f.recordings, dataset.Recording{ID: id, Attr: attr})
	f.signals[id] = signals
}

func (f *fleet) Load(_ context.Context, r dataset.Recording, channels []string) ([]dataset.Signal, []dataset.Input, error) {
	signals := slices.Clone(f.signals[r.ID])
	for c := range signals {
		signals[c].Name = channels[c]
	}
	return signals, nil, nil
}

func (f *fleet) study(t *testing.T) *eval.Job {
	t.Helper()
	columns := slices.Sorted(maps.Keys(f.recordings[0].Attr))
	rows, err := task.New(&dataset.Catalog{Name: "fleet", Columns: columns, Recordings: f.recordings, Source: f}, f.spec)
	if err != nil {
		t.Fatal(err)
	}
	vibration := feature.Set{Extractor: feature.Time{}, Channels: f.spec.Channels[:1]}
	knn := eval.Named("knn", model.KNN{K: 1}).On(vibration, feature.Stats{Use: []string{"mean"}})
	study := eval.Study{Splits: []eval.Splitter{eval.HoldOut{}, eval.Shuffle{Folds: 2}}, Models: []model.Learner{knn}}
	job, err := study.Prepare(work.With(t.Context(), work.Options{NoCache: true}), rows)
	if err != nil {
		t.Fatal(err)
	}
	return job
}

// outcome says what becomes of the score by unit.
func (f *fleet) outcome(t *testing.T) string {
	t.Helper()
	job := f.study(t)
	r, err := job.Start()
	switch {
	case err != nil:
		return "stopped"
	case job.Plans[0].Confounded:
		return "confounded"
	case job.Plans[0].Leaky:
		return "leaky"
	case slices.ContainsFunc(r.Audit, audit.Finding.Fails):
		return "failed"
	}
	return "passed"
}

// copied files an altered copy of one recording under a new unit.
func copied(alter func(f *fleet, s dataset.Signal) dataset.Signal) func(*fleet) {
	return func(f *fleet) {
		original := f.recordings[f.rng.IntN(len(f.recordings))]
		attr := maps.Clone(original.Attr)
		attr["bearing"] = "copy"
		f.add(attr, alter(f, f.signals[original.ID][0]), f.steady(1500))
	}
}

func resampled(to float64) func(*fleet) {
	return copied(func(_ *fleet, s dataset.Signal) dataset.Signal {
		s.Samples, _ = dsp.Resample(s.Samples, s.Rate, to)
		s.Rate = to
		return s
	})
}

// lowPassed uses four one-pole filters, which also delay the signal, and rounds it as a 16-bit file does.
func lowPassed(cutoff float64) func(*fleet) {
	return copied(func(_ *fleet, s dataset.Signal) dataset.Signal {
		var state [4]float64
		s.Samples = lists.Map(s.Samples, func(v float64) float64 {
			for i := range state {
				state[i] += (1 - math.Exp(-2*math.Pi*cutoff/rate)) * (v - state[i])
				v = state[i]
			}
			return math.Round(4000 * v)
		})
		return s
	})
}

func noisy(share float64) func(*fleet) {
	return copied(func(f *fleet, s dataset.Signal) dataset.Signal {
		rms := math.Sqrt(lists.Sum(lists.Map(s.Samples, func(v float64) float64 { return v * v })) / samples)
		s.Samples = lists.Map(s.Samples, func(v float64) float64 { return v + share*rms*f.rng.NormFloat64() })
		return s
	})
}

func number(r dataset.Recording, column string) float64 {
	text := r.Attr[column]
	return float64(text[len(text)-1] - '0')
}

func speedByClass(channel string) func(*fleet) {
	return func(f *fleet) {
		f.spec.Channels[1] = channel
		for _, r := range f.recordings {
			f.signals[r.ID][1] = f.steady(1500 + 100*number(r, "fault") + 5*f.rng.NormFloat64())
		}
	}
}

// renamed gives each class one unit for each of two values. The name is a format of the class and the value.
func renamed(format, column string, values ...int) func(*fleet) {
	return func(f *fleet) {
		for _, r := range f.recordings {
			value := values[int(number(r, "load"))]
			r.Attr["bearing"] = fmt.Sprintf(format, r.Attr["fault"], value)
			delete(r.Attr, "load")
			delete(r.Attr, "setting")
			if column != "" {
				r.Attr[column] = strconv.Itoa(value)
			}
			f.signals[r.ID][1] = f.steady(1500)
		}
	}
}

// nestedIn gives each class one unit at each value of a setting, which scales the signal by the effect.
func nestedIn(column string, effect float64) func(*fleet) {
	return func(f *fleet) {
		seen := map[string]int{}
		for _, r := range f.recordings {
			step := seen[r.Attr["fault"]] / 2
			seen[r.Attr["fault"]]++
			// The classes take turns, so that a fold does not hold a whole value.
			value := (step + int(number(r, "fault"))) % (len(f.recordings) / 2 / len(lists.Keys(f.recordings, faultOf)))
			r.Attr[column] = strconv.Itoa(value)
			s := &f.signals[r.ID][0]
			s.Samples = lists.Map(s.Samples, func(v float64) float64 { return v + effect*float64(value) })
			f.signals[r.ID][1] = f.steady(1500 + effect*float64(value))
		}
	}
}

func faultOf(r dataset.Recording) string { return r.Attr["fault"] }

func confirmed(name string, spoil func(*fleet)) func(*fleet) {
	return func(f *fleet) {
		spoil(f)
		f.spec.Confirmed = []string{name}
	}
}

// TestSeededFleets measures the audit. The method page has its figures for -fleets 100.
func TestSeededFleets(t *testing.T) {
	for _, c := range []struct {
		name, want string
		spoil      func(*fleet)
	}{
		{"clean", "passed", func(*fleet) {}},
		{"units named by fault size", "passed", renamed("DE-%s-%d", "size", 7, 14)},
		{"units named by size in micrometres", "passed", renamed("%s-%d", "diameter", 356, 533)},
		{"units named by serial number", "passed", renamed("%s_%d", "", 401, 402)},
		{"confirmed units", "passed", confirmed("bearing", renamed("%s_%d", "", 800, 1000))},
		{"confirmed channel", "passed", confirmed("temp", speedByClass("temp"))},
		{"nested in a setting with no effect", "passed", nestedIn("cooler", 0)},
		{"copy resampled to 48 kHz", "stopped", resampled(48000)},
		{"copy resampled to 5 kHz", "stopped", resampled(5000)},
		{"copy low-passed at 1 kHz", "stopped", lowPassed(1000)},
		{"copy with 3% noise", "stopped", noisy(0.03)},
		{"copy with 10% noise", "stopped", noisy(0.1)},
		{"rpm channel", "confounded", speedByClass("rpm")},
		{"rpm channel with no name", "confounded", speedByClass("ch2")},
		{"unit is label and load", "leaky", renamed("%s_%d", "load", 0, 1)},
		{"unit is label and speed, with no column", "leaky", renamed("%s_%d", "", 800, 1000)},
		{"unit is label and power, with no column", "leaky", renamed("%s_%dHP", "", 0, 3)},
		{"nested in a setting", "confounded", nestedIn("cooler", 3)},
	} {
		outcomes := map[string]int{}
		for seed := range uint64(*fleets) {
			f := newFleet(seed)
			c.spoil(f)
			outcomes[f.outcome(t)]++
		}
		t.Logf("%s: %v", c.name, outcomes)
		if float64(outcomes[c.want]) < 0.9*float64(*fleets) {
			t.Errorf("%s: got %v, want %s", c.name, outcomes, c.want)
		}
	}
}

func TestRunsOfASettingAreNoSetting(t *testing.T) {
	f := newFleet(0)
	nestedIn("block", 3)(f)
	if got := f.outcome(t); got != "confounded" {
		t.Fatalf("got %s, want confounded", got)
	}
	for _, r := range f.recordings {
		r.Attr["valve"] = strconv.Itoa(int(number(r, "block")) / 2)
	}
	found, _ := f.study(t).Audit()
	if slices.ContainsFunc(found, func(f audit.Finding) bool { return strings.Contains(f.Detail, "nested in block") }) {
		t.Errorf("got %v", found)
	}
}

func TestLevelIsAWarning(t *testing.T) {
	for gain, want := range map[float64]bool{1: false, 20: true} {
		f := newFleet(1)
		for _, r := range f.recordings {
			f.signals[r.ID][0].Samples = f.vibration(0, 0.2, (0.5+f.rng.Float64())*math.Pow(gain, number(r, "fault")))
		}
		found, _ := f.study(t).Audit()
		got := slices.ContainsFunc(found, func(f audit.Finding) bool { return f.Check == "level" })
		if got != want || slices.ContainsFunc(found, audit.Finding.Fails) {
			t.Errorf("with a gain of %v between classes: got %v", gain, found)
		}
	}
}

func TestColumnsThatTellTheClass(t *testing.T) {
	for column, want := range map[string]string{"day": "failed", "Load (kN)": "failed", "fault_code": "passed", "xyz": "passed"} {
		f := newFleet(2)
		for _, r := range f.recordings {
			r.Attr[column] = r.Attr["fault"][1:]
		}
		if got := f.outcome(t); got != want {
			t.Errorf("%s: got %s, want %s", column, got, want)
		}
	}
}
