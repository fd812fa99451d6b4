package experiment

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestMistakesAreNamed(t *testing.T) {
	many := "[" + strings.Repeat("1, ", 200) + "]"
	for _, c := range [][3]string{
		{"seed", "sead", "line 3: unknown key sead"},
		{`"small"`, "“small”", "curly quote"},
		{"folds = 3", "fold = 3", "unknown key split.fold"},
		{"window = 1024", `window = "1024"`, "line 7"},
		{`"small"`, `"../small"`, "name"},
		{`"small"`, `".."`, "name"},
		{`unit = "bearing"`, "", "needs unit"},
		{`unit = "bearing"`, `unit = "baring"`, "baring"},
		{"window = 1024", "window = 1024\noverlap = 50", "overlap"},
		{"window = 1024", "window = 1024\nshared = ['inner']", "has 4 units"},
		{"window = 1024", "window = 1024\nwhere = { fault = 'inner' }", "needs at least two"},
		{"simulator", "dataset = 'cwur'\nsimulator", "choose from actuator, cwru"},
		{`name = "shuffled"`, `name = "by-unit"`, "more than one split"},
		{"folds = 3", "counts_like = 'shuffled'", "not use counts_like itself"},
		{"folds = 3", "sweep = { fold = [2] }", "unknown key fold"},
		{"folds = 4", "hold_out = 'fault'", "no rows of class"},
		{`"forest"`, `"svm"`, "unknown setting"},
		{`"forest"`, `"tree"`, "choose from"},
		{`["time"]`, `["tim"]`, "unknown feature set"},
		{"k = [1, 3]", "k = []", "no value"},
		{"grid =", "settings = { k = 1 }\ngrid =", "in the grid"},
		{"grid =", "splits = ['by-load']\ngrid =", `no split "by-load"`},
		{"grid =", "select = 'f1'\ngrid =", `no metric "f1"`},
		{"[[split]]", "[feature.times]\n[[split]]", "times"},
		{"[[split]]", "[[claim]]\ntext = 'a'\nours = '1'\n[[split]]", "at_least"},
		{"[[split]]", "[[claim]]\ntext = 'a'\nours = 'scor(1)'\nprivate = true\n[[split]]", "scor"},

		{"k = [1, 3]", "k = " + many + ", j = " + many, "limit is 10000 combinations"},
		{"folds = 4", "rounds = 99999999", "limit"},
		{"seed", strings.Repeat("#", MaxManifestBytes) + "\nseed", "at most"},
		{"seed = 3", "notes = " + strings.Repeat("[", 400_000), "line 3"},
	} {
		m, err := Parse(strings.Replace(smallFleet, c[0], c[1], 1))
		if err == nil {
			_, err = Run(t.Context(), m, Options{NoCache: true})
		}
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.60s: got %.200v, want %q", c[1], err, c[2])
		}
	}
}

func TestTooManyWindows(t *testing.T) {
	for want, window := range map[string]int{"windows, but the limit": 1, "values": 50_000} {
		m := parse(t, smallFleet)
		m.Data.Simulator["seconds"], m.Data.Window, m.Data.Overlap = 27, window, 1-1/float64(window)
		m.Models = []Model{{Kind: "knn", Features: []string{"raw"}}}
		if _, err := Open(t.Context(), m, Options{NoCache: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestManifestAsWindowsSavesIt(t *testing.T) {
	crlf := strings.ReplaceAll(smallFleet, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	want, dir := parse(t, smallFleet), t.TempDir()
	want.Dir = dir
	for _, text := range []string{"\uFEFF" + crlf, wide} {
		write(t, dir, "m.toml", text)
		if got, err := Read(filepath.Join(dir, "m.toml")); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

// FuzzManifest checks that a manifest is refused, or else expands without a
// panic and survives being written and read again.
func FuzzManifest(f *testing.F) {
	f.Add(smallFleet)
	paths, _ := filepath.Glob("../../experiments/*/*.toml")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if _, bad := Parse(string(text)); err != nil || bad != nil {
			f.Fatal(path, err, bad)
		}
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Parse(text)
		if err != nil {
			return
		}
		_, _ = m.splits()
		_, _, _ = m.models(Options{}.Kinds())
		written, err := m.TOML()
		if err != nil {
			t.Fatal(err)
		}
		if again, err := parse(t, string(written)).TOML(); err != nil || !bytes.Equal(again, written) {
			t.Errorf("%v: wrote\n%s\nand then\n%s", err, written, again)
		}
	})
}
