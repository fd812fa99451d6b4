package report

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/faultlab-go/faultlab/lib"
)

// Format is the version of the results' layout.
const Format = 1

const stampFile = "run.json"

// A Stamp is the content of run.json: the one result file that may differ between two runs.
type Stamp struct {
	Format     int      `json:"format"`
	Version    string   `json:"version"` // lib.Version; empty in results of the first release
	Code       string   `json:"code"`    // lib.Identity
	Go         string   `json:"go"`
	OS         string   `json:"os"`
	Arithmetic string   `json:"arithmetic"`
	Files      []string `json:"files"`  // the files that the run wrote; all other files in the folder belong to the user
	SHA256     string   `json:"sha256"` // of Arithmetic and the files together
}

// stamped returns the files and their run.json.
func stamped(files []File, arithmetic string) ([]File, error) {
	s := Stamp{Format: Format, Version: lib.Version, Code: lib.Identity(), Go: runtime.Version(), OS: runtime.GOOS,
		Arithmetic: arithmetic, SHA256: Checksum(files, arithmetic)}
	for _, f := range files {
		s.Files = append(s.Files, f.Name)
	}
	text, err := json.MarshalIndent(s, "", "  ")
	return append(files, File{stampFile, append(text, '\n')}), err
}

// Checksum returns the SHA256 of a stamp.
func Checksum(files []File, arithmetic string) string {
	hash := sha256.New()
	fmt.Fprintln(hash, arithmetic)
	for _, f := range files {
		fmt.Fprintf(hash, "%x  %s\n", sha256.Sum256(f.Content), f.Name)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Lists reports whether the run wrote a file.
func (s Stamp) Lists(name string) bool { return name == stampFile || slices.Contains(s.Files, name) }

// ReadStamp reads the run.json of a folder of results.
func ReadStamp(dir string) (s Stamp, err error) {
	path := filepath.Join(dir, stampFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return s, err
	}
	switch err = json.Unmarshal(text, &s); {
	case s.Format > Format:
		return s, fmt.Errorf("%s has format %d, but this release of faultlab reads formats up to %d; use a newer release",
			path, s.Format, Format)
	case err == nil && (s.Format < 1 || s.Arithmetic == "" || len(s.Files) == 0):
		err = errors.New("one of the fields format, arithmetic and files is missing")
	}
	if err != nil {
		return s, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return s, nil
}
