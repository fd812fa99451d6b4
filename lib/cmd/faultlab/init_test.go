package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// rigFiles returns a folder of recordings in which each class has its own level, and two bearings.
func rigFiles() map[string]string {
	rng := rand.New(rand.NewPCG(1, 2))
	files := map[string]string{"rig$/loads.csv": "bearing,load\nb0,1\nb1,2\n"}
	for bearing, fault := range []string{"healthy", "Healthy", "inner", "inner"} {
		text := []byte("sample,accel\n")
		for i := range 2048 {
			text = fmt.Appendf(text, "%d,%.4f\n", i, rng.NormFloat64()*float64(1+bearing/2*9))
		}
		files[fmt.Sprintf("rig$/%s_b%d.csv", fault, bearing)] = string(text)
	}
	return files
}

// fileWith returns a file's text, which must hold each of texts.
func fileWith(t *testing.T, name string, texts ...string) string {
	t.Helper()
	file, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range texts {
		if !strings.Contains(string(file), text) {
			t.Errorf("%s has no %q:\n%s", name, text, file)
		}
	}
	return string(file)
}

// fillInAndRun does what init leaves to the user.
func fillInAndRun(t *testing.T, manifest string) {
	t.Helper()
	t.Setenv("FAULTLAB_CACHE", t.TempDir())
	text := strings.NewReplacer(`unit = ""`, `unit = "bearing"`, "use = []", `use = ["rms"]`).Replace(fileWith(t, manifest))
	if err := os.WriteFile(manifest, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	expect(t, "run "+manifest, 0, "by-unit", "shuffled")
}

func TestInit(t *testing.T) {
	inFolderOf(t, rigFiles())
	expect(t, "init rig$ --pattern {a}-{b}", 1, "does not match")
	expect(t, "init rig$ --rate -1", 2)
	expect(t, "init rig$ --pattern {fault}_{bearing} --dry-run", 0, "wrote nothing", "- unit", "- rate")
	expect(t, "init rig$ --pattern {fault}_{bearing} --rate 8000", 0, "(4 recordings)", "skipped loads.csv", "sample (constant, or a clock", "- unit", "run 'rig$")
	fileWith(t, "rig$/catalog.csv", "file,fault,bearing,rate\n", "inner_b3.csv,inner,b3,8000\n")
	fileWith(t, "rig$/study.toml", `label = "fault"`, `channels = ["accel"]`, "window = 512")
	expect(t, "run rig$/study.toml", 1, "needs unit")
	fillInAndRun(t, "rig$/study.toml")
	fileWith(t, "out/rig/summary.csv", "by-unit,forest,accuracy,1,")
}

func TestInitPlansForClassesWithOneUnit(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	files := map[string]string{}
	for _, name := range strings.Fields("N_1_600 N_1_900 I_1_600 I_1_900 I_2_600 I_2_900") {
		text := []byte("accel\n")
		for range 400 {
			text = fmt.Appendf(text, "%.4f\n", rng.NormFloat64())
		}
		files["rig/"+name+".csv"] = string(text)
	}
	for flags, c := range map[string]struct{ manifest, split string }{
		"--unit fault+size":                  {`shared = ["N"]`, "by-unit"},
		"--unit fault":                       {`hold_out = "rpm"`, "by-rpm"},
		"--unit fault --include *_1_600.csv": {"cannot test new units", "by-stretch"},
	} {
		inFolderOf(t, files)
		t.Setenv("FAULTLAB_CACHE", t.TempDir())
		line := "init rig --pattern {fault}_{size}_{rpm} --rate 8000 " + flags
		expect(t, line+" --dry-run", 0, "wrote nothing", "only one unit")
		expect(t, line, 0)
		fileWith(t, "rig/study.toml", c.manifest)
		expect(t, "run rig/study.toml", 0, c.split, "LEAKY")
		fileWith(t, "out/rig/report.html", "only one unit")
	}
}

func tableRows() (rows string) {
	for i := range 40 {
		rows += fmt.Sprintf("class%d,%d,%d.%02d\n", i%2, i%4, i%2, i)
	}
	return rows
}

func TestInitOfAFeatureTable(t *testing.T) {
	inFolderOf(t, map[string]string{"f.csv": "fault,bearing,rms\n" + tableRows()})
	expect(t, "init .", 0, "f.csv as a feature table", "- use")
	fileWith(t, "study.toml", `catalog = "f.csv"`, `label = "fault"`)
	fillInAndRun(t, "study.toml")
}

func TestInitNeverOverwrites(t *testing.T) {
	for _, name := range []string{"catalog.csv", "study.toml"} {
		inFolderOf(t, map[string]string{name: "mine", "a.csv": "x\n1.5\n2\n"})
		expect(t, "init .", 1, name+" already exists")
		if entries, _ := os.ReadDir("."); fileWith(t, name) != "mine" || len(entries) != 2 {
			t.Errorf("with %s there, init left %v", name, entries)
		}
	}
}

func TestAdviceOnClassesWithOneUnitWorks(t *testing.T) {
	for units, c := range map[string]struct{ advice, key string }{
		"a b c c": {`shared = ["x", "y", "z"]`, ""},
		"a b c d": {`shared = ["x", "y"]`, ""},
		"a a a a": {`hold_out = "stretch"`, "[[split]]\n"},
	} {
		table := "FAULT,Bearing,RMS\n"
		for i := range 40 {
			table += fmt.Sprintf("%c,%s,%d.%02d\n", "xyzz"[i%4], strings.Fields(units)[i%4], i%4, i)
		}
		const manifest = `name = "s"
feature.columns.use = ["rms"]
model = [{ kind = "knn", features = ["columns"] }]
[data]
catalog = "f.csv"
label = "fault"
unit = "bearing"
`
		inFolderOf(t, map[string]string{"f.csv": table, "first.toml": manifest, "advised.toml": manifest + c.key + c.advice})
		t.Setenv("FAULTLAB_CACHE", t.TempDir())
		expect(t, "run first.toml", 1, c.advice)
		expect(t, "run advised.toml", 0, "LEAKY")
	}
}

func TestStudiesStopAtDoubtfulNamesOnlyWhereTheyUseThem(t *testing.T) {
	table := "fault,bearing,day,rms\n"
	for i := range 40 {
		table += fmt.Sprintf("%d,%d,%s,%d.%02d\n", i%2, i, []string{"1.1", "1.10", "2"}[i%3], i%2, i)
	}
	for keys, status := range map[string]int{
		"label = 'fault'\nunit = 'bearing'":                              0,
		"label = 'day'\nunit = 'bearing'":                                1,
		"label = 'fault'\nunit = 'day'":                                  1,
		"label = 'fault'\nunit = 'bearing'\n[[split]]\nhold_out = 'day'": 1,
	} {
		inFolderOf(t, map[string]string{"f.csv": table, "s.toml": "name = 's'\n" +
			"[data]\ncatalog = 'f.csv'\n" + keys})
		t.Setenv("FAULTLAB_CACHE", t.TempDir())
		expect(t, "folds s.toml", status, []string{"train", "1.1 and 1.10"}[status])
	}
}
