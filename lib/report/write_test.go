package report

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/faultlab-go/faultlab/lib"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// version returns the files of a run, of which one is its own.
func version(t *testing.T, name string) []File {
	t.Helper()
	files, err := stamped([]File{{"scores.csv", []byte(name)}, {name + ".svg", []byte(name)}}, lib.Arithmetic())
	succeed(t, err)
	return files
}

// holds reports whether dir has just these files.
func holds(dir string, files ...File) bool {
	got, want := map[string]string{}, map[string]string{}
	for _, f := range files {
		want[f.Name] = string(f.Content)
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		got[entry.Name()] = string(content)
	}
	return maps.Equal(got, want)
}

var notes = File{"notes.txt", []byte("mine")}

// earlier returns a folder of results to which its user has added notes.
func earlier(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "study")
	succeed(t, replace(dir, version(t, "old")))
	succeed(t, os.WriteFile(filepath.Join(dir, notes.Name), notes.Content, 0o666))
	return dir
}

// failing makes the steps of a write for which fail is true return err, while do runs.
func failing(fail func() bool, err error, do func()) {
	defer func() { writeFile, rename, remove = os.WriteFile, os.Rename, os.Remove }()
	step := func(do func() error) error {
		if fail() {
			return err
		}
		return do()
	}
	writeFile = func(name string, b []byte, mode os.FileMode) error {
		return step(func() error { return os.WriteFile(name, b, mode) })
	}
	rename = func(from, to string) error { return step(func() error { return os.Rename(from, to) }) }
	remove = func(name string) error { return step(func() error { return os.Remove(name) }) }
	do()
}

// A process that dies takes no later step; one that meets a full disk goes on.
func TestWriteSurvivesAFaultAtEachStep(t *testing.T) {
	before, after := append(version(t, "old"), notes), append(version(t, "new"), notes)
	for _, dies := range []bool{true, false} {
		for at, steps := 1, 1; at <= steps+1; at++ {
			dir := earlier(t)
			var err error
			steps = 0
			failing(func() bool { steps++; return steps == at || dies && steps > at }, syscall.ENOSPC, func() { err = replace(dir, version(t, "new")) })
			if !dies && err != nil && (!errors.Is(err, syscall.ENOSPC) || !holds(dir, before...)) {
				t.Errorf("step %d: %v, and the earlier results must be whole", at, err)
			}
			succeed(t, CheckTarget(dir))
			if !holds(dir, map[bool][]File{true: after, false: before}[err == nil]...) {
				t.Errorf("step %d, dies %v: not recovered after %v", at, dies, err)
			}
			succeed(t, replace(dir, version(t, "new")))
			if !holds(dir, after...) || !holds(filepath.Dir(dir), File{Name: "study"}) {
				t.Errorf("step %d, dies %v: a rerun leaves other files", at, dies)
			}
		}
	}
}

func TestWriteAtOnce(t *testing.T) {
	dir := earlier(t)
	versions := [][]File{version(t, "a"), version(t, "b"), version(t, "c")}
	for round := range 30 {
		var wg sync.WaitGroup
		for _, files := range versions {
			wg.Go(func() {
				if err := replace(dir, files); err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		whole := false
		for _, files := range versions {
			whole = whole || holds(dir, append(files, notes)...)
		}
		if !whole || !holds(filepath.Dir(dir), File{Name: "study"}) {
			left, _ := filepath.Glob(filepath.Join(filepath.Dir(dir), "*", "*"))
			t.Fatalf("round %d left %v", round, left)
		}
	}
}

func TestWriteSparesItsUsersFiles(t *testing.T) {
	for name, want := range map[string]string{"scores.csv": "not results", "run.json": "is damaged"} {
		dir, mine := t.TempDir(), File{name, []byte(`{"format": 1}`)}
		succeed(t, os.WriteFile(filepath.Join(dir, name), mine.Content, 0o666))
		if err := replace(dir, version(t, "new")); !strings.Contains(fmt.Sprint(err), want) || !holds(dir, mine) {
			t.Errorf("a folder with another's %s: %v", name, err)
		}
	}

	dir, mine := earlier(t), File{"new.svg", []byte("mine")}
	succeed(t, os.WriteFile(filepath.Join(dir, mine.Name), mine.Content, 0o666))
	succeed(t, replace(dir, version(t, "new")))
	kept, _ := filepath.Glob(filepath.Join(dir, "yours-*-new.svg"))
	if mine.Name = filepath.Base(strings.Join(kept, "")); !holds(dir, append(version(t, "new"), notes, mine)...) {
		t.Error("a result took the place of its user's file")
	}

	link := filepath.Join(t.TempDir(), "link")
	if os.Symlink(dir, link) == nil {
		succeed(t, replace(link, version(t, "other")))
		if !holds(dir, append(version(t, "other"), notes, mine)...) {
			t.Error("a link was not followed")
		}
	}
}

func TestWriteClearsOnlyDeadStaging(t *testing.T) {
	dir := earlier(t)
	dead, live := target(dir).prefix(incoming)+"A", target(dir).prefix(incoming)+"B"
	succeed(t, errors.Join(os.Mkdir(dead, 0o777), os.Mkdir(live, 0o777), os.Chtimes(dead, time.Time{}, time.Now().Add(-2*time.Hour))))
	succeed(t, CheckTarget(dir))
	if !holds(filepath.Dir(dir), File{Name: "study"}, File{Name: filepath.Base(live)}) {
		t.Error("want the dead folder gone, and the live one kept")
	}
}
