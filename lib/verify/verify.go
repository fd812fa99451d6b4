// Package verify recomputes studies, and compares them with their stored results.
package verify

import (
	"bytes"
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
	Close     Outcome = "within tolerance" // made with other arithmetic
	PartlyRun Outcome = "partly run"       // some models cannot run here, and the rest agree
	NotRun    Outcome = "not run"          // the data is unavailable
	Differs   Outcome = "differs"
)

// A Check is an outcome with its reasons.
type Check struct {
	Outcome Outcome
	Notes   []string
}

// ReferenceArithmetic is the [lib.Arithmetic] of an x86-64 processor with AVX2.
const ReferenceArithmetic = "amd64/v1+fma"

// A Verifier compares stored results with recomputed ones.
type Verifier struct {
	Options experiment.Options

	// Tolerant takes run.json's word that results were made with any other
	// arithmetic. Without it only those of the ReferenceArithmetic may differ
	// within tolerances, and only on another: so no edit loosens the check there.
	Tolerant bool
}

// Study runs the study of m with no cache, and compares its files with those
// in dir, to which it writes nothing.
func (v Verifier) Study(ctx context.Context, m *experiment.Manifest, dir string) Check {
	old, err := readStored(dir)
	if err != nil {
		return differs(err.Error())
	}
	v.Options.NoCache, v.Options.SkipUnsupported = true, true
	r, err := experiment.Run(ctx, m, v.Options)
	if errors.Is(err, dataset.ErrUnavailable) {
		return old.withoutData(m, err)
	}
	var files []report.File
	if err == nil {
		files, err = report.Files(r)
	}
	if err != nil {
		return differs("it cannot be recomputed: " + err.Error())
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
		fix := "`faultlab index " + dir + "` writes it"
		content, err := os.ReadFile(filepath.Join(dir, f.Name))
		if err != nil {
			return differs(missing(err).Error(), fix)
		}
		if !bytes.Equal(content, f.Content) {
			return differs(lineDifference(f.Name, content, f.Content), fix)
		}
	}
	return Check{Outcome: Identical}
}

// missing words an error plainly if it is about a file that is not there.
func missing(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is missing", e.Path)
	}
	return err
}

func differs(notes ...string) Check { return Check{Differs, notes} }

// stored is a folder of results.
type stored struct {
	report.Stamp
	files  map[string][]byte
	edited bool // since the run that wrote them, as far as a checksum can tell
}

const editedNote = "the stored files do not have the checksum in their run.json, so one of them was edited"

func readStored(dir string) (s stored, err error) {
	names, err := report.Visible(dir)
	if err == nil {
		s.Stamp, err = report.ReadStamp(dir)
	}
	if err != nil {
		return s, missing(err)
	}
	if extra := slices.DeleteFunc(slices.Clone(names), s.Lists); len(extra) > 0 {
		return s, fmt.Errorf("%s is extra", filepath.Join(dir, extra[0]))
	}
	s.files = map[string][]byte{}
	var files []report.File
	for _, name := range s.Files {
		if !slices.Contains(names, name) {
			return s, fmt.Errorf("%s is missing", filepath.Join(dir, name))
		}
		s.files[name], err = os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return s, err
		}
		files = append(files, report.File{Name: name, Content: s.files[name]})
	}
	s.edited = report.Checksum(files, s.Arithmetic) != s.SHA256
	return s, nil
}

// withoutData checks what needs no recording.
func (s stored) withoutData(m *experiment.Manifest, why error) Check {
	text, err := m.TOML()
	switch {
	case err != nil:
		return differs(err.Error())
	case !bytes.Equal(text, s.files["manifest.toml"]):
		return differs("input changed: "+s.difference(report.File{Name: "manifest.toml", Content: text}), why.Error())
	case s.edited:
		return differs(editedNote, why.Error())
	}
	return Check{NotRun, []string{why.Error()}}
}

// inputFiles say what a study was given.
var inputFiles = []string{"manifest.toml", "inputs.csv", "recordings.csv"}

func (v Verifier) compare(old stored, m *experiment.Manifest, r *eval.Result, files []report.File) Check {
	if len(files) == len(old.files) && !slices.ContainsFunc(files, func(f report.File) bool { return !bytes.Equal(f.Content, old.files[f.Name]) }) &&
		!slices.ContainsFunc(r.Cells, func(c *eval.Cell) bool { return c.NotRun != "" }) {
		return Check{Outcome: Identical}
	}
	foreign := old.Arithmetic != lib.Arithmetic()
	l := newAllowance(m, r, foreign && (v.Tolerant || old.Arithmetic == ReferenceArithmetic))
	var inputs, results, passed []string
	for _, f := range files {
		content, ok := old.files[f.Name]
		switch {
		case !ok:
			results = append(results, f.Name+" is missing")
		case bytes.Equal(content, f.Content):
		case slices.Contains(inputFiles, f.Name):
			inputs = append(inputs, "input changed: "+old.difference(f))
		case old.edited || !l.covers(f.Name):
			results = append(results, old.difference(f))
		case l.compares(f.Name):
			if d := l.difference(f.Name, content, f.Content); d != "" {
				results = append(results, d)
			}
		default:
			passed = append(passed, f.Name)
		}
	}
	for _, name := range old.Files {
		switch {
		case slices.ContainsFunc(files, func(f report.File) bool { return f.Name == name }):
		case len(l.skipped) > 0 && !old.edited: // such as a figure of models that were not run
			passed = append(passed, name)
		default:
			results = append(results, name+" is extra")
		}
	}
	if len(inputs)+len(results) == 0 {
		return l.check(old.Arithmetic, passed)
	}
	notes := inputs
	if len(results) > 0 {
		notes = append(notes, "first difference: "+results[0])
	}
	switch {
	case old.edited:
		notes = append(notes, editedNote)
	case len(inputs) > 0:
	case foreign && !l.tolerant:
		notes = append(notes, fmt.Sprintf("no input changed; run.json names the arithmetic %s, and this is %s: if you trust that, --tolerant compares within tolerances", old.Arithmetic, lib.Arithmetic()))
	case foreign:
		notes = append(notes, fmt.Sprintf("no input changed; the results were made with %s, and this is %s", old.Arithmetic, lib.Arithmetic()))
	case old.Code != lib.Identity():
		notes = append(notes, fmt.Sprintf("no input changed, but the code did: it was %s (%s), and is %s", old.Code, old.Go, lib.Identity()))
	default:
		notes = append(notes, "no input changed, nor the code that computes")
	}
	return differs(notes...)
}

// difference describes the first cell or line in which f departs from its stored namesake.
func (s stored) difference(f report.File) string {
	if strings.HasSuffix(f.Name, ".csv") {
		if d := (&allowance{}).difference(f.Name, s.files[f.Name], f.Content); d != "" {
			return d
		}
	}
	return lineDifference(f.Name, s.files[f.Name], f.Content)
}
