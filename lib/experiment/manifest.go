package experiment

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// Limits on a manifest. They are much higher than studies need.
const (
	MaxManifestBytes = 1 << 20
	MaxPoints        = 10_000 // of one grid or sweep
)

// A Manifest defines a study. docs/manifest.md describes each field under its key.
type Manifest struct {
	Name     string                  `toml:"name"`
	Title    string                  `toml:"title,omitempty"`
	Seed     uint64                  `toml:"seed"`
	Metrics  []string                `toml:"metrics,omitempty"`
	Notes    []string                `toml:"notes,omitempty,multiline"`
	Terms    map[string]string       `toml:"terms,omitempty"`
	Data     Data                    `toml:"data"`
	Features map[string]param.Values `toml:"feature,omitempty"`
	Splits   []Split                 `toml:"split,omitempty"`
	Models   []Model                 `toml:"model,omitempty"`
	Costs    []eval.Cost             `toml:"metric,omitempty"`
	Claims   []Claim                 `toml:"claim,omitempty"`
	Dir      string                  `toml:"-"` // the folder that Data.Catalog is relative to

	results string // see ReadStored
}

// Data says which recordings a study reads, and how it cuts them into windows.
type Data struct {
	Origin
	Label   string   `toml:"label"`
	Unit    string   `toml:"unit"`
	Shared  []any    `toml:"shared,omitempty"`
	Healthy []any    `toml:"healthy,omitempty"`
	Targets []string `toml:"targets,omitempty"`
	Detect  string   `toml:"detect,omitempty"`

	Confirmed []string `toml:"confirmed,omitempty"`

	task.Framing
	WindowSeconds float64  `toml:"window_seconds,omitempty"`
	Sources       []Source `toml:"source,omitempty"`
}

// A Split is a [[split]] as a manifest writes it. It is decoded into an [eval.Splitter].
type Split struct {
	Name         string          `toml:"name,omitempty"`
	HoldOut      string          `toml:"hold_out,omitempty"`
	Folds        int             `toml:"folds,omitempty"`
	LeaveOneOut  bool            `toml:"leave_one_out,omitempty"`
	InnerFolds   int             `toml:"inner_folds,omitempty"`
	Rounds       int             `toml:"rounds,omitempty"`
	Test         []any           `toml:"test,omitempty"`
	Train        []any           `toml:"train,omitempty"`
	Transfer     []any           `toml:"transfer,omitempty"`
	TrainUnits   int             `toml:"train_units,omitempty"`
	TrainWindows int             `toml:"train_windows,omitempty"`
	TestShare    float64         `toml:"test_share,omitempty"`
	TrainCount   any             `toml:"train_count,omitempty,inline"` // a number, or a table by class
	TestCount    any             `toml:"test_count,omitempty,inline"`
	OnePer       []string        `toml:"one_per,omitempty"`
	Draws        int             `toml:"draws,omitempty"`
	Listed       [][][]any       `toml:"listed,omitempty"` // by round, then by fold
	AlsoHoldOut  *Apart          `toml:"also_hold_out,omitempty,inline"`
	Baseline     *Baseline       `toml:"baseline,omitempty,inline"`
	CountsLike   string          `toml:"counts_like,omitempty"`
	Where        param.Values    `toml:"where,omitempty,inline"`
	Overlap      *float64        `toml:"overlap,omitempty"`
	Estimates    []eval.Estimate `toml:"estimates,omitempty"`
	Sweep        param.Values    `toml:"sweep,omitempty,inline"`
}

// Baseline makes the first matching recording of each measuring point its training set.
type Baseline struct {
	Where   param.Values `toml:"where,omitempty,inline"`
	Windows int          `toml:"windows,omitempty"`
}

// Apart names a second column, whose values are kept apart among the recordings that match Where.
type Apart struct {
	Column string       `toml:"column"`
	Where  param.Values `toml:"where,omitempty,inline"`
}

// A Model is a kind of learner with its features and hyperparameters, or else
// a file of predictions that were made elsewhere.
type Model struct {
	Name        string       `toml:"name,omitempty"`
	Kind        string       `toml:"kind,omitempty"`
	Predictions string       `toml:"predictions,omitempty"`
	Features    []string     `toml:"features,omitempty"`
	Steps       param.Values `toml:"steps,omitempty,inline"`
	Settings    param.Values `toml:"settings,omitempty,inline"`
	Grid        param.Values `toml:"grid,omitempty,inline"`
	Sweep       param.Values `toml:"sweep,omitempty,inline"`
	Select      string       `toml:"select,omitempty"`
	Splits      []string     `toml:"splits,omitempty"`
	Rounds      int          `toml:"rounds,omitempty"`
}

// Read reads the manifest at path.
func Read(path string) (*Manifest, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(f, 4*MaxManifestBytes), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	m, err := Parse(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	m.Dir = filepath.Dir(path)
	return m, nil
}

// Parse reads a manifest from its text. An unknown key is an error.
func Parse(text string) (*Manifest, error) {
	if len(text) > MaxManifestBytes {
		return nil, fmt.Errorf("a manifest may have at most %d bytes", MaxManifestBytes)
	}
	var m Manifest
	if err := decode([]byte(text), &m); err != nil {
		return nil, err
	}
	return &m, m.check()
}

// path returns where a file that the manifest names lies.
func (m *Manifest) path(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(m.Dir, filepath.FromSlash(strings.ReplaceAll(file, `\`, "/")))
}

// TOML returns the manifest in a standard form, without comments.
func (m *Manifest) TOML() ([]byte, error) { return toml.Marshal(m) }

// goField matches the part of the TOML library's messages that names Go's types.
var goField = regexp.MustCompile(`struct field \S+ of type `)

// leadByte matches a message that names the first byte of a UTF-8 character as if it were one.
var leadByte = regexp.MustCompile(`U\+00[C-F][0-9A-F]`)

func decode(text []byte, into any) error {
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: unknown key %s", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := bad.Position()
		if leadByte.MatchString(bad.Error()) {
			return fmt.Errorf("line %d, column %d: TOML does not allow this character here (it may be a curly quote "+
				"or a non-breaking space); type it again", line, column)
		}
		return fmt.Errorf("line %d, column %d: %s", line, column, goField.ReplaceAllString(strings.TrimPrefix(bad.Error(), "toml: "), ""))
	}
	return err
}

var folderName = regexp.MustCompile(`^[\pL\pN]([\pL\pN._-]{0,58}[\pL\pN])?$`)

// check refuses what is wrong whatever the data holds.
func (m *Manifest) check() error {
	d := m.Data
	switch {
	case !folderName.MatchString(m.Name):
		return fmt.Errorf("name %q must have at most 60 characters (letters, digits, '.', '_' and '-'), and must "+
			"begin and end with a letter or digit", m.Name)
	case d.Label == "":
		return errors.New("[data] needs label: the column of the catalog that contains the class")
	case d.Unit == "":
		return errors.New("[data] needs unit: the column of the catalog that identifies the physical unit, such " +
			"as the bearing")
	case d.Dataset != "" && d.Catalog != "":
		return errors.New("[data] takes dataset or catalog, not both")
	}
	if err := d.spec().Validate(); err != nil {
		return fmt.Errorf("[data]: %w", err)
	}
	for i, c := range m.Claims {
		if err := c.check(); err != nil {
			return fmt.Errorf("claim %d: %w", i+1, err)
		}
	}
	return nil
}
