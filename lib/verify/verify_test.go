package verify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/model/neural"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/report"
)

const verifiedStudy = `name = "small"
[data]
simulator = { bearings = 3, faults = ["healthy", "outer"], sizes = 1, loads = 1, seconds = 0.5 }
channels = ["vibration"]
window = 1024
label = "fault"
unit = "bearing"
[[split]]
folds = 3
[[model]]
kind = "knn"
features = ["time"]
`

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func computed(t *testing.T, text string) (*experiment.Manifest, []report.File) {
	t.Helper()
	m, err := experiment.Parse(text)
	succeed(t, err)
	r, err := experiment.Run(t.Context(), m, experiment.Options{NoCache: true})
	if errors.Is(err, neural.ErrUnsupported) {
		t.Skip(err)
	}
	succeed(t, err)
	files, err := report.Files(r)
	succeed(t, err)
	return m, files
}

// store writes files as a run with that arithmetic would.
func store(t *testing.T, files []report.File, arithmetic string) string {
	t.Helper()
	dir := t.TempDir()
	stamp := report.Stamp{Format: report.Format, Version: lib.Version, Code: lib.Identity(), Arithmetic: arithmetic, SHA256: report.Checksum(files, arithmetic)}
	for _, f := range files {
		stamp.Files = append(stamp.Files, f.Name)
		succeed(t, os.WriteFile(filepath.Join(dir, f.Name), f.Content, 0o666))
	}
	text, err := json.Marshal(stamp)
	succeed(t, errors.Join(err, os.WriteFile(filepath.Join(dir, "run.json"), text, 0o666)))
	return dir
}

// moved returns the files with a number in the first row of one of them changed.
func moved(t *testing.T, files []report.File, name, column string, by float64) []report.File {
	t.Helper()
	files = slices.Clone(files)
	f := &files[slices.IndexFunc(files, func(f report.File) bool { return f.Name == name })]
	lines := strings.Split(string(f.Content), "\n")
	cells, at := strings.Split(lines[1], ","), slices.Index(strings.Split(lines[0], ","), column)
	value, err := strconv.ParseFloat(cells[at], 64)
	succeed(t, err)
	cells[at] = fmt.Sprint(value + by)
	lines[1] = strings.Join(cells, ",")
	f.Content = []byte(strings.Join(lines, "\n"))
	return files
}

func expectCheck(t *testing.T, c Check, outcome Outcome, text string) {
	t.Helper()
	if c.Outcome != outcome || !strings.Contains(fmt.Sprint(c.Notes), text) {
		t.Errorf("got %v, want %s and %q", c, outcome, text)
	}
}

func TestVerifyWithoutData(t *testing.T) {
	m, err := experiment.Parse("name = 'real'\n[data]\ndataset = 'cwru'\nchannels = ['DE']\nlabel = 'fault'\nunit = 'bearing'\n")
	succeed(t, err)
	text, err := m.TOML()
	succeed(t, err)
	dir := store(t, []report.File{{Name: "manifest.toml", Content: text}, {Name: "scores.csv", Content: []byte("0.5")}}, x86)
	v := Verifier{Options: experiment.Options{Store: dataset.Store{Cache: t.TempDir(), Mirror: t.TempDir()}}}
	expectCheck(t, v.Study(t.Context(), m, dir), NotRun, "has no cwru/")
	succeed(t, os.WriteFile(filepath.Join(dir, "scores.csv"), []byte("0.9"), 0o666))
	expectCheck(t, v.Study(t.Context(), m, dir), Differs, "was edited")
	m.Seed++
	expectCheck(t, v.Study(t.Context(), m, dir), Differs, "seed = 1")
}

// unsupported stands for a network on a machine that cannot run it.
type unsupported struct{}

func (unsupported) Fit(context.Context, model.Data, uint64) (model.Classifier, error) {
	return nil, neural.ErrUnsupported
}

func TestVerifyWithoutNetworks(t *testing.T) {
	m, files := computed(t, verifiedStudy+`[[model]]
kind = "forest"
features = ["time"]
[[claim]]
text = "The forest scores"
ours = 'score("accuracy", "by-unit", "forest")'
at_least = 0
`)
	v := Verifier{Options: experiment.Options{Models: map[string]param.Kind[model.Learner]{"forest": param.KindOf[model.Learner](unsupported{})}}}
	expectCheck(t, v.Study(t.Context(), m, store(t, files, lib.Arithmetic())), PartlyRun, "not run: forest")
	expectCheck(t, v.Study(t.Context(), m, store(t, moved(t, files, "scores.csv", "value", 1e-9), lib.Arithmetic())), Differs, "model knn")
}

func TestStampOfFormat1(t *testing.T) {
	dir := t.TempDir()
	succeed(t, os.WriteFile(filepath.Join(dir, "scores.csv"), []byte("value\n1\n"), 0o666))
	succeed(t, os.WriteFile(filepath.Join(dir, "run.json"), []byte(`{"format": 1, "code": "0", "go": "go1.27.3", "os": "linux", "arithmetic": "amd64/v1+fma",
		"files": ["scores.csv"], "sha256": "77cf7f9a99255ab72a127d39876cfa20621dabb29d17ec8b4115060265c3d74d"}`), 0o666))
	if s, err := readStored(dir); err != nil || s.edited {
		t.Errorf("edited %v, error %v", s.edited, err)
	}
}
