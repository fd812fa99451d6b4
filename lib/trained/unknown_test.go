package trained_test

import (
	"bytes"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/report"
	"github.com/faultlab-go/faultlab/lib/trained"
)

func TestFarInputIsUnknown(t *testing.T) {
	for features, ignoresGain := range map[string]bool{"time": false, "raw": false, "stats": true} {
		m := small(t)
		m.Features = map[string]param.Values{"stats": {"use": []string{"kurtosis", "crest"}}}
		m.Models = []experiment.Model{{Kind: "knn", Features: []string{features}}}
		s, saved := train(t, m, "", experiment.Options{})
		signals, err := s.Job.Task.Signals(t.Context(), 0)
		if err != nil {
			t.Fatal(err)
		}
		x := signals[0].Samples
		ask := func(sample func(i int) float64) trained.Answer {
			altered := dataset.Signal{Name: "vibration", Rate: signals[0].Rate, Samples: lists.Map(lists.Count(len(x)), sample)}
			answer, err := classify(t.Context(), saved, []dataset.Signal{altered})
			if err != nil {
				t.Fatal(err)
			}
			return answer
		}
		plain := ask(func(i int) float64 { return x[i] })
		counts := ask(func(i int) float64 { return 32768 * x[i] })
		tone := ask(func(i int) float64 { return 0.2 * math.Sin(0.3*float64(i)) })
		if plain.Reason != "" || tone.Class != trained.Unknown || !strings.Contains(tone.Reason, "pure tones") {
			t.Errorf("%s: got %+v for a training file, and %+v for a tone", features, plain, tone)
		}
		if ignoresGain {
			if counts.Class != plain.Class {
				t.Errorf("%s: got %s in counts, and else %s", features, counts.Class, plain.Class)
			}
			continue
		}
		if counts.Class != trained.Unknown || counts.Share != 1 || !strings.Contains(counts.Reason, "far outside") {
			t.Errorf("%s: got %+v in counts", features, counts)
		}
		jolt := ask(func(i int) float64 { return x[i] * map[bool]float64{true: 1e60, false: 1}[i/1024 == 1] })
		far := lists.Map(jolt.Windows, func(w trained.WindowAnswer) bool { return w.Class == trained.Unknown && w.Scores == nil })
		if jolt.Class != plain.Class || jolt.Reason != "" || !slices.Equal(far, []bool{false, true, false, false, false}) {
			t.Errorf("%s: got %+v with one far window", features, jolt)
		}
	}
}

func TestAClassCalledUnknown(t *testing.T) {
	m := &experiment.Manifest{Name: "table", Dir: t.TempDir(), Data: experiment.Data{Catalog: "old.csv", Label: "fault", Unit: "unit"},
		Models:   []experiment.Model{{Kind: "knn", Features: []string{"columns"}, Settings: param.Values{"k": 1}}},
		Features: map[string]param.Values{"columns": {"use": []string{"a"}}}}
	write(t, m.Dir, "old.csv", "fault,unit,a\nok,1,1\nok,2,1.2\nunknown,3,3\nunknown,4,3.3\n")
	write(t, m.Dir, "new.csv", "fault,unit,a\nunknown,5,3.1\nunknown,6,9000\nok,7,1.1\n")
	_, saved := train(t, m, "", experiment.Options{})
	c, _ := dataset.ReadCatalog(filepath.Join(m.Dir, "new.csv"))
	answers, err := saved.Predict(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	want := "recording,start,class,warning,score_ok,score_unknown,reason\nrow 1,0,unknown,,0,1,\n" +
		"row 2,0,unknown,,,,\"a is 9000, far outside the range of 1 to 3.3 in training\"\nrow 3,0,ok,,1,0,\n"
	if err := report.WindowAnswers(&out, answers, saved.Classes); err != nil || out.String() != want {
		t.Errorf("got %q and %v, want %q", &out, err, want)
	}
	r, err := saved.Evaluate(t.Context(), c, true)
	if err != nil {
		t.Fatal(err)
	}
	if s, _ := r.Score("accuracy", "given", "knn"); math.Abs(s.Value-2.0/3) > 1e-9 {
		t.Errorf("the far row must count as wrong, but the accuracy is %v", s.Value)
	}

	// Damaged ranges are refused.
	for _, damage := range [][2]string{{`"ranges":[[1,`, `"ranges":[[9,`}, {`"ranges":[`, `"ranges":[[1,2,3],`}, {`"limit":`, `"noise":[1],"limit":`}} {
		text := strings.Replace(string(fileOf(t, saved)), damage[0], damage[1], 1)
		if _, err := parseModel([]byte(text), experiment.Options{}); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("with %s: got %v", damage[1], err)
		}
	}
}
