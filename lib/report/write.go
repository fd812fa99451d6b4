package report

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/faultlab-go/faultlab/lib"
	"github.com/faultlab-go/faultlab/lib/eval"
)

// Write stores the files of r in dir. It replaces any earlier results, and keeps all other files. Several runs may
// write to one folder at the same time.
//
// The files are written to a hidden folder next to dir, which then replaces dir. So dir never contains part of a
// run or a mixture of two runs. If the process dies between the two renames, the next [CheckTarget] or Write
// restores dir.
func Write(r *eval.Result, dir string) error {
	files, err := Files(r)
	if err == nil {
		files, err = stamped(files, lib.Arithmetic())
	}
	if err != nil {
		return err
	}
	return replace(dir, files)
}

// CheckTarget recovers from a Write that was killed. It returns an error if the folder is used for something other
// than results.
func CheckTarget(dir string) error {
	_, err := openTarget(dir)
	return err
}

// A target is the path of a folder of results, with its links resolved.
type target string

// The hidden folders beside a target. No study's name holds a tilde.
const (
	incoming = "~new~"
	outgoing = "~old~"
)

// Tests replace these, to fail or stop at each step.
var (
	writeFile = os.WriteFile
	rename    = os.Rename
	remove    = os.Remove
)

func openTarget(dir string) (target, error) {
	path, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	t := target(path)
	t.settle()
	for range 10 { // another run may swap the folder between the two looks
		var names []string
		if names, err = Visible(path); errors.Is(err, fs.ErrNotExist) || err == nil && len(names) == 0 {
			return t, nil
		} else if err != nil {
			return "", err
		}
		if _, err = ReadStamp(path); err == nil {
			return t, nil
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s contains files that are not results; choose another folder or another study name", dir)
	}
	return "", fmt.Errorf("%w; remove %s or choose another folder", err, dir)
}

// Visible lists a folder without its hidden files, which file browsers and Jupyter often create.
func Visible(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

func replace(dir string, files []File) error {
	t, err := openTarget(dir)
	if err != nil {
		return err
	}
	staged := t.prefix(incoming) + rand.Text()
	if err := os.MkdirAll(staged, 0o777); err != nil {
		return err
	}
	defer os.RemoveAll(staged)
	for _, f := range files {
		if err := writeFile(filepath.Join(staged, f.Name), f.Content, 0o666); err != nil {
			return fmt.Errorf("%s was not changed: %w", dir, err)
		}
	}
	defer t.settle()
	for {
		if err = rename(string(t), t.prefix(outgoing)+rand.Text()); err == nil || errors.Is(err, fs.ErrNotExist) {
			err = rename(staged, string(t))
		}
		if !errors.Is(err, fs.ErrExist) { // else another run got in between
			return err
		}
	}
}

func (t target) prefix(kind string) string {
	return filepath.Join(filepath.Dir(string(t)), "."+filepath.Base(string(t))+kind)
}

// settle clears up the hidden folders. What it cannot do now is left for the next time.
func (t target) settle() {
	parent := filepath.Dir(string(t))
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		path := filepath.Join(parent, entry.Name())
		if strings.HasPrefix(path, t.prefix(outgoing)) && rename(path, string(t)) != nil {
			_ = t.empty(path)
		}
		if strings.HasPrefix(path, t.prefix(incoming)) {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour { // a live one is younger
				_ = os.RemoveAll(path)
			}
		}
	}
}

// empty removes the results from a folder that t has replaced, and moves all
// else into t. The stamp tells the two apart, so it goes last.
func (t target) empty(old string) error {
	s, _ := ReadStamp(old) // with none, nothing is a result
	entries, err := os.ReadDir(old)
	if _, gone := os.Stat(string(t)); cmp.Or(err, gone) != nil {
		return cmp.Or(err, gone)
	}
	for _, entry := range entries {
		from, to := filepath.Join(old, entry.Name()), filepath.Join(string(t), entry.Name())
		switch _, free := os.Lstat(to); {
		case entry.Name() == stampFile:
		case s.Lists(entry.Name()):
			err = remove(from)
		case free != nil:
			err = rename(from, to)
		default: // a result has taken its name
			err = rename(from, filepath.Join(string(t), "yours-"+rand.Text()[:8]+"-"+entry.Name()))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	_ = remove(filepath.Join(old, stampFile))
	return remove(old)
}
