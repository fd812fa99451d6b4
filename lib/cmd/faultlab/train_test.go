package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const envelopeStudy = `name = "s"
[data]
simulator = { bearings = 3, faults = ["healthy", "outer"], sizes = 1, loads = 1 }
channels = ["vibration"]
label = "fault"
unit = "bearing"
[[model]]
kind = "knn"
features = ["time"]
[[model]]
kind = "envelope"
features = ["envelope"]
`

func TestTrainNeverOverwrites(t *testing.T) {
	inFolderOf(t, map[string]string{"s.toml": envelopeStudy, "s.model.json": "mine"})
	t.Setenv("FAULTLAB_CACHE", t.TempDir())
	expect(t, "train s.toml", 1, "exists", "--force")
	expect(t, "train s.toml --out . --force", 1, "is a folder")
	expect(t, "train s.toml --force --model svm", 1, "choose from knn, envelope")
	fileWith(t, "s.model.json", "mine")
	expect(t, "train s.toml --force", 0, "the first of 2", "honest score: balanced_accuracy", "simulated")
	fileWith(t, "s.model.json", `"faultlab_model": 2`)
	if entries, _ := os.ReadDir("."); len(entries) != 2 {
		t.Errorf("train left %v", entries)
	}
}

func TestPredict(t *testing.T) {
	files := exampleRecordings(t)
	files["s.toml"] = strings.Replace(envelopeStudy, "loads = 1 }", "loads = 2 }", 1) + "[[split]]\nhold_out = 'load'\n"
	files["flat.csv"] = "vibration\n" + strings.Repeat("0.5\n", 12000)
	var ramp []byte
	for i := range 12000 { // a model from an earlier release calls the second column ch1
		ramp = fmt.Appendf(ramp, "%.6f,%d.5\n", float64(i)/12000, i*i%7)
	}
	files["ramp.csv"] = string(ramp)
	files["own.csv"] = "X7_vibration,X7_other\n" + strings.Repeat("0.5,1.5\n", 12000)
	files["c.csv"] = "file,vibration,rpm,type\nnew/monday.wav,ch1,1780,6205\n"
	inFolderOf(t, files)
	t.Setenv("FAULTLAB_CACHE", t.TempDir())
	expect(t, "train s.toml --out models/knn.json", 0, "NO honest score")
	expect(t, "predict models/knn.json flat.csv", 1, "NO honest score", "rate is unknown", "--rate")
	expect(t, "predict models/knn.json flat.csv own.csv --rate 12000", 0, "warning,reason\nflat.csv,unknown,1,1,channel vibration is dead,", "far outside", "\nown.csv,")
	expect(t, "predict models/knn.json flat.csv --rate 8000", 1, "is 8000 Hz, but the model was trained at 12000 Hz")
	expect(t, "predict models/knn.json new/monday.wav flat.csv --rate 12000", 1, `no channel "vibration"`, "--channel", "\nflat.csv,")
	expect(t, "predict models/knn.json new/monday.wav --channel ch1 --rate 8000", 1, "rate is 8000 Hz")
	expect(t, "predict models/knn.json ramp.csv --channel ch1", 0, "the first column is read as time")
	expect(t, "predict models/knn.json new/monday.wav --channel a,b", 2)
	expect(t, "predict s.toml new/monday.wav", 1, "not a model")

	expect(t, "train s.toml --model envelope", 0)
	expect(t, "predict s.model.json new/monday.wav --channel ch1", 1, "shaft speed")
	expect(t, "predict s.model.json new/monday.wav --channel ch1 --attr rpm=1780 --attr type=6205", 0, "new/monday.wav,healthy,1,1,,\n")
	expect(t, "predict s.model.json c.csv --catalog --json", 0, `"honest_score":null`, `"recording":"new/monday.wav","class":"healthy"`)
	expect(t, "predict s.model.json c.csv --catalog --windows", 0, "score_healthy,score_outer,reason\nnew/monday.wav,0,healthy,,")
	expect(t, "predict s.model.json c.csv --catalog --rate 5", 2)
}
