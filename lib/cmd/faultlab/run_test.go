package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// inLongProject gives the study 160 folds, and returns the files of a run that nothing disturbed.
func inLongProject(t *testing.T) map[string]string {
	t.Helper()
	inProject(t)
	edit(t, "experiments/a/own.toml", "folds = 3", "folds = 3\nrounds = 20")
	edit(t, "experiments/a/own.toml", `"window"`, "'window'\nrounds = 20")
	edit(t, "experiments/a/own.toml", "trees = 5", "trees = 50")
	expect(t, "run --out calm experiments/a/own.toml", 0)
	t.Setenv("FAULTLAB_CACHE", "cache")
	return tree(t, "calm")
}

func startRun(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := process(t, "command", "cache", nil, append([]string{"run", "experiments/a/own.toml"}, args...)...)
	cmd.Stderr = &strings.Builder{}
	must(t, cmd.Start())
	return cmd
}

// entries returns when each entry of the cache was written.
func entries(t *testing.T) map[string]time.Time {
	t.Helper()
	paths, err := filepath.Glob("cache/work/*/??/*")
	must(t, err)
	times := map[string]time.Time{}
	for _, path := range paths {
		info, err := os.Stat(path)
		must(t, err)
		times[path] = info.ModTime()
	}
	return times
}

func TestRunResumes(t *testing.T) {
	want := inLongProject(t)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 8 {
		before := entries(t)
		cmd, stop := startRun(t, "--jobs", "1"), os.Kill
		if i%2 == 1 && runtime.GOOS != "windows" {
			stop = os.Interrupt
		}
		goal := min(len(before)+1+random.IntN(20), 160)
		for deadline := time.Now().Add(time.Minute); len(entries(t)) < goal && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		_ = cmd.Process.Signal(stop) // it may have finished
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() > 0 && !strings.Contains(fmt.Sprint(cmd.Stderr), "interrupted; finished work is saved") {
			t.Errorf("after %v: %s", stop, cmd.Stderr)
		}
	}
	finished := entries(t)
	expect(t, "run experiments/a/own.toml", 0)
	sameTrees(t, tree(t, "out"), want)
	after := entries(t)
	for path, written := range finished {
		if !after[path].Equal(written) {
			t.Fatalf("%s was computed again", path)
		}
	}
	if len(finished) < 8 {
		t.Errorf("the stopped runs left only %d entries", len(finished))
	}
}

func TestRunMendsADamagedCache(t *testing.T) {
	want := inLongProject(t)
	expect(t, "run experiments/a/own.toml", 0)
	whole := tree(t, "cache")
	for path := range entries(t) {
		entry := []byte(fileWith(t, path))
		switch path[len(path)-1] % 3 {
		case 0:
			entry = entry[:len(entry)/2]
		case 1:
			entry[len(entry)-9]++
		default:
			entry = nil
		}
		must(t, os.WriteFile(path, entry, 0o666))
	}
	expect(t, "run experiments/a/own.toml", 0)
	sameTrees(t, tree(t, "out"), want)
	sameTrees(t, tree(t, "cache"), whole)
}

func TestRunsShareACacheAndAFolder(t *testing.T) {
	want := inLongProject(t)
	for _, cmd := range []*exec.Cmd{startRun(t), startRun(t), startRun(t)} {
		if err := cmd.Wait(); err != nil {
			t.Errorf("%v: %s", err, cmd.Stderr)
		}
	}
	sameTrees(t, tree(t, "out"), want)
}

// A limit on the size of files makes writes fail part-way, as a full disk does.
func TestRunOnAFullDisk(t *testing.T) {
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip(err)
	}
	want := inLongProject(t)
	full := func(args ...string) string {
		cmd := process(t, "command", "cache", nil, args...)
		cmd.Path, cmd.Args = shell, append([]string{"sh", "-c", `ulimit -f 1; exec "$@"`, "sh"}, cmd.Args...)
		out, err := cmd.CombinedOutput()
		if err == nil {
			t.Errorf("%v succeeded", args)
		}
		return string(out)
	}
	edit(t, "experiments/a/own.toml", "seed = 1", "seed = 2")
	if out := full("run", "--out", "calm", "experiments/a/own.toml"); !strings.Contains(out, "could not be cached") || !strings.Contains(out, "was not changed") {
		t.Error(out)
	}
	if out := full("run", "--shard", "1/2", "experiments/a/own.toml"); !strings.Contains(out, "could not be cached") {
		t.Error(out)
	}
	sameTrees(t, tree(t, "calm"), want)
	edit(t, "experiments/a/own.toml", "seed = 2", "seed = 1")
	expect(t, "run experiments/a/own.toml", 0)
	sameTrees(t, tree(t, "out"), want)
}

func TestShards(t *testing.T) {
	want := inLongProject(t)
	for _, bad := range []string{"0/3", "4/3", "1", "1/3x", "a/b"} {
		expect(t, "run experiments/a/own.toml --shard "+bad, 2, "expected I/N")
	}
	expect(t, "run experiments/a/own.toml --shard 1/4", 0, "shard 1/4")
	expect(t, "run experiments/a/own.toml --shard 2/4", 0)
	expect(t, "run experiments/a/own.toml --shard 4/4", 0)
	if _, err := os.Stat("out"); err == nil {
		t.Error("a shard wrote results")
	}
	before := len(entries(t))
	expect(t, "run experiments/a/own.toml", 0)
	if fitted := len(entries(t)) - before; fitted != 40 {
		t.Errorf("the gathering run fitted %d folds, want the lost shard's 40", fitted)
	}
	sameTrees(t, tree(t, "out"), want)
}

func TestRunPrintsHonestScoresFirst(t *testing.T) {
	inProject(t)
	edit(t, "experiments/a/catalog.csv", "r1,low", "r1,high")
	edit(t, "experiments/a/catalog.csv", "r3,low", "r3,high")
	edit(t, "experiments/a/catalog.csv", "r5,low", "r5,high")
	var out, progress strings.Builder
	execute(t.Context(), []string{"run", "experiments/a/own.toml"}, &out, &progress)
	rest := out.String()
	for _, text := range []string{"by-rig", "new", "shuffled", "LEAKY", "confound in", "load", filepath.Join("out", "own", "report.html")} {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Fatalf("no %q in its place in:\n%s", text, &out)
		}
	}
}

func TestBarLog(t *testing.T) {
	for step, want := range map[time.Duration]string{time.Second: "", 3 * time.Second: "3/4\n4/4\n", time.Minute: "2/4\n3/4\n4/4\n"} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			log := &barLog{out: &out, every: 5 * time.Second}
			for i := range 4 {
				time.Sleep(step)
				fmt.Fprintf(log, "\r%d/4 ", i+1)
				fmt.Fprint(log, "\r    \r")
			}
			if fmt.Fprintln(log); out.String() != want {
				t.Errorf("a step in %v: got %q, want %q", step, &out, want)
			}
		})
	}
}
