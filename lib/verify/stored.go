package verify

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/report"
)

const (
	manifestFile = "manifest.toml"
	editedNote   = "the stored files do not match the checksum in run.json, so one of them was edited"
)

// stored is a folder of results.
type stored struct {
	report.Stamp
	files  map[string][]byte
	edited bool // since the run that wrote them, as far as a checksum can tell
}

func readStored(dir string) (s stored, err error) {
	names, err := report.Visible(dir)
	if err == nil {
		s.Stamp, err = report.ReadStamp(dir)
	}
	if err != nil {
		return s, missing(err)
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if !s.Lists(name) && !isFolder(path) { // a folder may hold the recordings
			return s, fmt.Errorf("%s is extra", path)
		}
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

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// missing shortens an error about a file that does not exist.
func missing(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is missing", e.Path)
	}
	return err
}

// difference describes the first cell or line in which f differs from the stored file of that name.
func (s stored) difference(f report.File) string {
	if strings.HasSuffix(f.Name, ".csv") {
		if d := (&allowance{}).difference(f.Name, s.files[f.Name], f.Content); d != "" {
			return d
		}
	}
	return lineDifference(f.Name, s.files[f.Name], f.Content)
}

// manifestDifference describes how a manifest differs from the stored one, which another release may format differently.
func (s stored) manifestDifference(text []byte) string {
	was := s.files[manifestFile]
	m, err := experiment.Parse(string(was))
	if err == nil {
		was, _ = s.asMeant(m).TOML() // what was decoded can be encoded
	}
	if bytes.Equal(was, text) {
		return ""
	}
	return lineDifference(manifestFile, was, text)
}
