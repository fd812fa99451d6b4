package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/model/neural"
	"github.com/faultlab-go/faultlab/lib/sim"
)

// TestMain lets a test start this program again, as the command or to print bits.
func TestMain(m *testing.M) {
	switch os.Getenv("FAULTLAB_TEST_AS") {
	case "command":
		main()
	case "bits":
		if err := printBits(os.Args[1:]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
	default:
		m.Run()
	}
}

// printBits hashes the features and the predictions' scores, which show a changed
// last bit long before a result file does.
func printBits(paths []string) error {
	manifests, err := readManifests(paths)
	for _, m := range manifests {
		s, err := experiment.Open(context.Background(), m, experiment.Options{})
		if err != nil {
			return err
		}
		r, err := s.Run(context.Background())
		if err != nil {
			return err
		}
		features, err := s.Features(context.Background())
		if err != nil {
			return err
		}
		fmt.Printf("%s features %.8x\n", m.Name, sha256.Sum256(fmt.Append(nil, features.X())))
		for _, c := range r.Cells {
			fmt.Printf("%s %s %s %.8x\n", m.Name, c.Split.Name, c.Model.Name, sha256.Sum256(fmt.Append(nil, c.Predictions, c.Chosen)))
		}
	}
	return err
}

// process returns this program in a role, with nothing in its environment but the cache and env.
func process(t *testing.T, role, cache string, env []string, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append([]string{"FAULTLAB_TEST_AS=" + role, "FAULTLAB_CACHE=" + cache, "FAULTLAB_MIRROR=no-mirror"}, env...)
	return cmd
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args[1:], err, out)
	}
	return string(out)
}

func samples(t *testing.T) []string {
	t.Helper()
	dir, err := filepath.Abs("testdata/sample")
	must(t, err)
	paths, err := filepath.Glob(filepath.Join(dir, "*.toml"))
	must(t, err)
	return paths
}

func TestSamplesUseEveryKind(t *testing.T) {
	manifests, err := readManifests(samples(t))
	must(t, err)
	used := map[string]bool{}
	for _, m := range manifests {
		used[m.Data.Dataset] = true
		for _, model := range m.Models {
			used[model.Kind] = true
			for _, set := range model.Features {
				used["the feature set "+set] = true
			}
		}
	}
	kinds := []string{"sim-counter", "sim-pneumatic", "sim-rotor", "sim-thermal"}
	kinds = slices.AppendSeq(kinds, maps.Keys(sim.Kinds()))
	kinds = slices.AppendSeq(kinds, maps.Keys(model.Kinds()))
	kinds = slices.AppendSeq(kinds, maps.Keys(neural.Kinds()))
	for _, set := range slices.AppendSeq([]string{"board", "hot-spot", "indicators"}, maps.Keys(feature.Kinds())) {
		kinds = append(kinds, "the feature set "+set)
	}
	for _, kind := range kinds {
		if !used[kind] {
			t.Errorf("no manifest in testdata/sample uses %s, so nothing shows that it is exact", kind)
		}
	}
}

func TestExact(t *testing.T) {
	paths := samples(t)
	if out, _ := process(t, "bits", t.TempDir(), nil, paths[0]).Output(); strings.Contains(string(out), neural.ErrUnsupported.Error()) {
		t.Skip(string(out))
	}
	other := []string{"GOMAXPROCS=5", "GODEBUG=cpu.avx512f=off", "GOGC=30", "TZ=Asia/Kathmandu", "LC_ALL=de_DE.UTF-8"}
	one, cache := []string{"GOMAXPROCS=1"}, t.TempDir()
	if a, b := output(t, process(t, "bits", cache, one, paths...)), output(t, process(t, "bits", t.TempDir(), other, paths...)); a != b {
		t.Errorf("the bits differ:\n%s\n%s", a, b)
	}

	warm, cold := t.TempDir(), t.TempDir()
	output(t, process(t, "command", cache, one, append([]string{"run", "--jobs", "1", "--out", warm}, paths...)...))
	t.Chdir(cold)
	must(t, os.CopyFS("a folder", os.DirFS(filepath.Dir(paths[0]))))
	moved, err := filepath.Glob("a folder/*.toml")
	must(t, err)
	slices.Reverse(moved)
	output(t, process(t, "command", t.TempDir(), other, append([]string{"run", "--jobs", "7"}, moved...)...))
	sameTrees(t, tree(t, "out"), tree(t, warm))
}

func TestOtherModelsChangeNothing(t *testing.T) {
	inProject(t)
	forest := func() []string {
		t.Setenv("FAULTLAB_CACHE", t.TempDir())
		expect(t, "run experiments/a/own.toml", 0)
		lines := strings.Split(fileWith(t, "out/own/scores.csv")+fileWith(t, "out/own/summary.csv"), "\n")
		return slices.DeleteFunc(lines, func(line string) bool { return !strings.Contains(line, ",forest,") })
	}
	alone := forest()
	edit(t, "experiments/a/own.toml", "[[model]]", "[[model]]\nkind = 'lvq'\nfeatures = ['spectrum']\n[[model]]")
	if second := forest(); len(alone) == 0 || !slices.Equal(alone, second) {
		t.Errorf("alone:\n%v\nafter another model:\n%v", alone, second)
	}
}
