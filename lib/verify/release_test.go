package verify

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib"
	"github.com/faultlab-go/faultlab/lib/report"
)

// storeEarlier writes files as the first release would, whose run.json had no version.
func storeEarlier(t *testing.T, files []report.File) string {
	t.Helper()
	dir := store(t, files, lib.Arithmetic())
	path := filepath.Join(dir, "run.json")
	stamp, err := os.ReadFile(path)
	succeed(t, err)
	succeed(t, os.WriteFile(path, []byte(strings.Replace(string(stamp), `"version":"`+lib.Version+`",`, "", 1)), 0o666))
	return dir
}

func replaced(t *testing.T, files []report.File, name, from, to string) []report.File {
	t.Helper()
	files = slices.Clone(files)
	f := &files[slices.IndexFunc(files, func(f report.File) bool { return f.Name == name })]
	if !strings.Contains(string(f.Content), from) {
		t.Fatalf("%s has no %q", name, from)
	}
	f.Content = []byte(strings.Replace(string(f.Content), from, to, 1))
	return files
}

func TestResultsOfAnotherRelease(t *testing.T) {
	_, files := computed(t, verifiedStudy+`[[claim]]
text = "It scores"
ours = 'score("accuracy", "by-unit", "knn")'
at_least = 0
`)
	redrawn := replaced(t, files, "scores.svg", "<svg", "<svg ")
	expectCheck(t, Verifier{}.Folder(t.Context(), store(t, redrawn, lib.Arithmetic())), Differs, "scores.svg")
	for _, c := range []struct {
		files   []report.File
		outcome Outcome
		text    string
	}{
		{files, Identical, ""},
		{redrawn, Agrees, "drawn differently, and checked only against the checksum in run.json: scores.svg"},
		{replaced(t, files, "manifest.toml", "name =", "name  ="), Agrees, "made by faultlab 0.1.0"},
		{moved(t, files, "summary.csv", "low", -0.1), Agrees, "summary.csv (low)"},
		{replaced(t, files, "claims.csv", "holds", "fails"), Agrees, `the verdict was "fails in simulation", and is now "holds`},
		{moved(t, files, "summary.csv", "value", -1e-9), Differs, "column value"},
		{moved(t, files, "scores.csv", "fold", 10), Differs, "stored, but not recomputed"},
		{replaced(t, files, "recordings.csv", "outer", "inner"), Differs, "input changed: recordings.csv"},
		{moved(t, moved(t, files, "folds.csv", "round", 1), "scores.csv", "value", 1), PartlyRun, "the scores of by-unit"},
	} {
		expectCheck(t, Verifier{}.Folder(t.Context(), storeEarlier(t, c.files)), c.outcome, c.text)
	}

	dir := storeEarlier(t, files)
	succeed(t, os.WriteFile(filepath.Join(dir, "report.html"), []byte("A perfect score"), 0o666))
	expectCheck(t, Verifier{}.Folder(t.Context(), dir), Differs, "was edited")
}

func TestFirstReleaseHadOneFoldPerUnit(t *testing.T) {
	upgraded, files := computed(t, strings.Replace(verifiedStudy, "folds = 3", "leave_one_out = true", 1))
	dir := storeEarlier(t, replaced(t, files, "manifest.toml", "leave_one_out = true\n", ""))
	expectCheck(t, Verifier{}.Folder(t.Context(), dir), Agrees, "")
	expectCheck(t, Verifier{}.Study(t.Context(), upgraded, dir), Agrees, "")
}

func TestStudyWrittenInGoIsNotRun(t *testing.T) {
	dir := store(t, []report.File{{Name: "study.json", Content: []byte("{}")}}, lib.Arithmetic())
	expectCheck(t, Verifier{}.Folder(t.Context(), dir), NotRun, "written in Go")
}
