// Package verify recomputes studies, and compares them with their stored results.
package verify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/report"
)

// An Outcome says how stored results compare with recomputed ones.
type Outcome string

// The outcomes of a check.
const (
	Identical Outcome = "identical"        // byte for byte
	Close     Outcome = "within tolerance" // made or recomputed by a build that fuses
	Agrees    Outcome = "scores agree"     // made by another release
	PartlyRun Outcome = "partly run"       // some models or splits cannot be recomputed here, and the rest agree
	NotRun    Outcome = "not run"          // the data is unavailable
	Differs   Outcome = "differs"
)

// A Check is an outcome with its reasons.
type Check struct {
	Outcome Outcome
	Notes   []string
}

// A Verifier compares stored results with recomputed ones.
type Verifier struct {
	Options experiment.Options

	// Tolerant trusts a run.json that says that a build that fuses made the results, and allows
	// for its rounding. Without it, no edit of run.json loosens the check in an exact build.
	Tolerant bool

	// Data is where [Verifier.Folder] looks for recordings: in the working folder by default.
	// For a study of built-in data sets alone it is a mirror.
	Data string

	arithmetic string // stands in for lib.Arithmetic in tests
}

// Folder checks a folder of results by itself, with the manifest, the catalog and the outside predictions that it holds.
func (v Verifier) Folder(ctx context.Context, dir string) Check {
	old, err := readStored(dir)
	if err != nil {
		return differs(err.Error())
	}
	if !old.Lists(manifestFile) {
		return old.notRun("this study was written in Go and has no manifest, so only its own program can recompute it")
	}
	m, err := experiment.ReadStored(dir, cmp.Or(v.Data, "."))
	if err != nil {
		return differs(err.Error())
	}
	if len(m.Catalogs()) == 0 {
		v.Options.Store.Mirror = cmp.Or(v.Data, v.Options.Store.Mirror)
	}
	return v.recompute(ctx, m, old, "; --data names the folder that contains the data")
}

// Study runs the study of m with no cache, and compares its files with those
// in dir, to which it writes nothing.
func (v Verifier) Study(ctx context.Context, m *experiment.Manifest, dir string) Check {
	old, err := readStored(dir)
	if err != nil {
		return differs(err.Error())
	}
	return v.recompute(ctx, m, old, "")
}

// recompute runs a study and compares it. The advice follows the name of a missing file.
func (v Verifier) recompute(ctx context.Context, m *experiment.Manifest, old stored, advice string) Check {
	v.Options.NoCache, v.Options.SkipUnsupported = true, true
	m = old.asMeant(m)
	r, err := experiment.Run(ctx, m, v.Options)
	switch {
	case errors.Is(err, dataset.ErrUnavailable), errors.Is(err, fs.ErrPermission):
		return old.withoutData(m, err.Error())
	case errors.Is(err, fs.ErrNotExist):
		return old.withoutData(m, missing(err).Error()+advice)
	}
	var files []report.File
	if err == nil {
		files, err = report.Files(r)
	}
	if err != nil {
		return differs("the study cannot be recomputed: " + err.Error())
	}
	return v.compare(old, m, r, files)
}

// Index compares the index in dir with the one that the results beside it give.
func Index(dir string, papers ...report.Paper) Check {
	files, err := report.Index(dir, papers...)
	if err != nil {
		return differs(err.Error())
	}
	for _, f := range files {
		fix := "run `faultlab index " + dir + "` to write it"
		content, err := os.ReadFile(filepath.Join(dir, f.Name))
		if err != nil {
			return differs(missing(err).Error(), fix)
		}
		if !bytes.Equal(content, f.Content) && byAnotherRelease(dir) {
			return Check{Agrees, []string{"not compared, because another release made the results; " + fix + " again"}}
		}
		if !bytes.Equal(content, f.Content) {
			return differs(lineDifference(f.Name, content, f.Content), fix)
		}
	}
	return Check{Outcome: Identical}
}

// byAnotherRelease reports whether this release wrote none of the studies in dir.
func byAnotherRelease(dir string) bool {
	names, _ := report.Visible(dir) // the index has read it
	return !slices.ContainsFunc(names, func(name string) bool {
		stamp, _ := report.ReadStamp(filepath.Join(dir, name))
		return stamp.Version == lib.Version
	})
}

func differs(notes ...string) Check { return Check{Differs, notes} }

// withoutData checks what needs no recording.
func (s stored) withoutData(m *experiment.Manifest, why string) Check {
	text, err := m.TOML()
	if err != nil {
		return differs(err.Error())
	}
	d := s.manifestDifference(text)
	if d != "" {
		return differs("input changed: "+d, why)
	}
	return s.notRun(why)
}

func (s stored) notRun(why string) Check {
	if s.edited {
		return differs(editedNote, why)
	}
	return Check{NotRun, []string{why}}
}

// isInput reports a file that says what a study was given.
func isInput(name string) bool {
	return name == manifestFile || name == "recordings.csv" || strings.HasPrefix(name, "input")
}

func (v Verifier) compare(old stored, m *experiment.Manifest, r *eval.Result, files []report.File) Check {
	changed := slices.ContainsFunc(files, func(f report.File) bool { return !bytes.Equal(f.Content, old.files[f.Name]) })
	skipped := slices.ContainsFunc(r.Cells, func(c *eval.Cell) bool { return c.NotRun != "" })
	if len(files) == len(old.files) && !changed && !skipped {
		return Check{Outcome: Identical}
	}
	b := builds{stored: old.Arithmetic, here: cmp.Or(v.arithmetic, lib.Arithmetic()), trusted: v.Tolerant}
	l := newAllowance(r, b.mayRound())
	if old.Version != lib.Version && !old.edited {
		if old.Version == "" {
			l.allowRetraining(m, r)
		}
		return old.acrossReleases(l, b, files)
	}
	var inputs, results, unchecked []string
	for _, f := range files {
		content, ok := old.files[f.Name]
		switch {
		case !ok:
			results = append(results, f.Name+" is missing")
		case bytes.Equal(content, f.Content):
		case isInput(f.Name):
			inputs = append(inputs, "input changed: "+old.difference(f))
		case old.edited || !l.covers(f.Name):
			results = append(results, old.difference(f))
		case slices.Contains(comparableFiles, f.Name):
			d := l.difference(f.Name, content, f.Content)
			if d != "" {
				results = append(results, d)
			}
		default:
			unchecked = append(unchecked, f.Name)
		}
	}
	for _, name := range old.Files {
		switch {
		case slices.ContainsFunc(files, func(f report.File) bool { return f.Name == name }):
		case len(l.skipped) > 0 && !old.edited: // such as a figure of models that were not run
			unchecked = append(unchecked, name)
		default:
			results = append(results, name+" is extra")
		}
	}
	if len(inputs)+len(results) == 0 {
		return l.check(b.String(), unchecked)
	}
	notes := inputs
	if len(results) > 0 {
		notes = append(notes, "first difference: "+results[0])
	}
	switch {
	case old.edited:
		notes = append(notes, editedNote)
	case len(inputs) > 0:
	case b.advice() != "":
		notes = append(notes, "no input changed", b.advice())
	case old.Code != lib.Identity():
		notes = append(notes, fmt.Sprintf("no input changed, but the build did: its code was %s (%s), and is now %s",
			old.Code, old.Go, lib.Identity()))
	default:
		notes = append(notes, "no input changed, and the code that computes is the same")
	}
	return differs(notes...)
}
