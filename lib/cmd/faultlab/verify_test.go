package main

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/verify"
)

const ownStudy = `name = "own"
seed = 1
[data]
catalog = "catalog.csv"
channels = ["x"]
window = 64
label = "fault"
unit = "rig"
[[split]]
name = "shuffled"
hold_out = "window"
[[split]]
hold_out = "rig"
folds = 3
[[model]]
kind = "forest"
features = ["time"]
settings = { trees = 5 }
`

// inProject moves the test into a project with one study of its own data, and no data set.
func inProject(t *testing.T) {
	t.Helper()
	files, random := map[string]string{"experiments/a/own.toml": ownStudy}, rand.New(rand.NewPCG(1, 2))
	catalog := "file,rate,fault,rig,load\n"
	for i := range 6 {
		name, samples := "r"+strconv.Itoa(i), "x\n"
		catalog += name + ".csv,1000," + []string{"good", "worn"}[i%2] + "," + name + ",low\n"
		for range 640 {
			samples += strconv.FormatFloat(random.NormFloat64()*(1+0.2*float64(i%2)), 'f', 4, 64) + "\n"
		}
		files["experiments/a/"+name+".csv"] = samples
	}
	files["experiments/a/catalog.csv"] = catalog
	inFolderOf(t, files)
	t.Setenv("FAULTLAB_CACHE", t.TempDir())
	t.Setenv("FAULTLAB_MIRROR", "no-mirror")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// edit replaces the first from in a file.
func edit(t *testing.T, name, from, to string) {
	t.Helper()
	must(t, os.WriteFile(name, []byte(strings.Replace(fileWith(t, name, from), from, to, 1)), 0o666))
}

// tree returns the content of each file below dir.
func tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = fileWith(t, filepath.Join(dir, name))
		}
		return err
	}))
	return files
}

func sameTrees(t *testing.T, got, want map[string]string) {
	t.Helper()
	for name := range want {
		if got[name] != want[name] {
			t.Errorf("%s differs", name)
		}
	}
	if len(got) != len(want) || len(want) == 0 {
		t.Errorf("%d files, want %d", len(got), len(want))
	}
}

func TestVerify(t *testing.T) {
	inProject(t)
	expect(t, "verify", 1, "results/own is missing")
	expect(t, "run --out results experiments/a/own.toml", 0)
	expect(t, "verify", 1, "index.html is missing", "faultlab index results")
	expect(t, "index results", 0)
	must(t, os.RemoveAll(os.Getenv("FAULTLAB_CACHE")))
	must(t, os.WriteFile("results/own/.DS_Store", nil, 0o666))
	before := tree(t, "results")
	expect(t, "verify --strict", 0, "identical: ")
	expect(t, "verify experiments/a/own.toml --jobs 1", 0, "identical: 1")
	sameTrees(t, tree(t, "results"), before)
	if _, err := os.Stat(os.Getenv("FAULTLAB_CACHE")); err == nil {
		t.Error("verify used the cache")
	}
	t.Chdir("experiments")
	expect(t, "verify", 1, "give a manifest")
}

func TestVerifyNamesWhatChanged(t *testing.T) {
	inProject(t)
	expect(t, "run --out results experiments/a/own.toml", 0)
	expect(t, "index results", 0)
	project, err := os.Getwd()
	must(t, err)
	editing := func(name, from, to string) func(*testing.T) { return func(t *testing.T) { edit(t, name, from, to) } }
	removing := func(name string) func(*testing.T) { return func(t *testing.T) { must(t, os.Remove(name)) } }
	score := editing("results/own/scores.csv", "shuffled,forest,1,1,accuracy,", "shuffled,forest,1,1,accuracy,1")
	for name, c := range map[string]struct {
		change func(*testing.T)
		want   []string
	}{
		"score":        {score, []string{`scores.csv, row 2 (split shuffled, model forest, round 1, fold 1, metric accuracy), column value: stored "1`, "was edited"}},
		"line ends":    {editing("results/own/summary.csv", "\n", "\r\n"), []string{"summary.csv, line 1", `\r`}},
		"seed":         {editing("experiments/a/own.toml", "seed = 1", "seed = 2"), []string{`input changed: manifest.toml, line 2: stored "seed = 1", now "seed = 2"`, "first difference: folds.csv, row 2"}},
		"catalog":      {editing("experiments/a/catalog.csv", "r1,low", "r1,high"), []string{"input changed: recordings.csv, row 3 (recording r1.csv, unit r1)", "high"}},
		"data":         {editing("experiments/a/r2.csv", "x\n", "x\n9\n"), []string{"input changed: inputs.csv", "(file r2.csv), column sha256"}},
		"missing file": {removing("results/own/folds.csv"), []string{"folds.csv is missing"}},
		"no stamp":     {removing("results/own/run.json"), []string{"run.json is missing"}},
		"later format": {editing("results/own/run.json", `"format": 1`, `"format": 99`), []string{"use a newer release"}},
		"extra file":   {func(t *testing.T) { must(t, os.WriteFile("results/own/best.csv", nil, 0o666)) }, []string{"best.csv is extra"}},
		"index":        {editing("results/index.html", "own", "mine"), []string{"index.html, line ", "mine"}},
		"extra folder": {func(t *testing.T) { must(t, os.Mkdir("results/old", 0o777)) }, []string{"old is extra"}},
		"unlisted file": {func(t *testing.T) {
			removing("results/own/folds.csv")(t)
			edit(t, "results/own/run.json", `"folds.csv",`, "")
		}, []string{"folds.csv is missing"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			must(t, os.CopyFS(".", os.DirFS(project)))
			c.change(t)
			expect(t, "verify", 1, append(c.want, "differs")...)
		})
	}
}

func TestVerifySaysWhatItDidNotCheck(t *testing.T) {
	rows := []checked{{"a", verify.Check{Outcome: verify.Identical}}, {"b", verify.Check{Outcome: verify.NotRun, Notes: []string{"no mirror"}}}}
	var out strings.Builder
	if err := conclude(&out, rows, false); err != nil || !strings.Contains(out.String(), "NOT CHECKED, because they could not be run: b") {
		t.Errorf("%v:\n%s", err, &out)
	}
	for _, outcome := range []verify.Outcome{verify.NotRun, verify.PartlyRun} {
		if rows[1].Outcome = outcome; conclude(&out, rows, true) == nil {
			t.Errorf("--strict lets %q pass", outcome)
		}
	}
}
