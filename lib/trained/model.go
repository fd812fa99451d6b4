// Package trained fits a model to all the rows of a task, stores it with everything that is needed to apply it, and
// applies it to new recordings.
package trained

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/json/jsontext"
	strictjson "encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// Format is the version of the file of a [Model]. Files of all earlier versions open too.
const Format = 2

// Limits on the file of a trained model.
const (
	MaxBytes = 512 << 20
	MaxDepth = 32      // levels of nested lists and objects
	MaxParts = 1 << 23 // lists, objects and nulls
	MaxHead  = 1 << 18 // names and values outside the columns and the classifier
)

// A Model is a classifier with everything that is needed to apply it to new recordings. Its file is this struct in
// JSON. Get one from [Fit] or [Read], and do not change its fields.
type Model struct {
	Format    int             `json:"faultlab_model"`
	Code      string          `json:"code"` // lib.Identity, for information only
	Study     string          `json:"study"`
	Model     string          `json:"model"`
	Honest    *HonestScore    `json:"honest_score"` // nil if no split of all the recordings tests it on new units
	Simulated bool            `json:"simulated"`
	Audit     []audit.Finding `json:"audit,omitempty"` // of the data and the honest split
	Windows   int             `json:"windows"`         // the number of training windows
	Units     int             `json:"units"`

	Label   string   `json:"label"` // the catalog's columns, which no feature may read
	Unit    string   `json:"unit"`
	Classes []string `json:"classes"`
	Detect  string   `json:"detect,omitempty"` // the healthy class, if the model was trained on that class only

	Framing task.Framing `json:"framing"`
	// Rates contains each channel's rate in Hz, or 0 if it was unknown. If Framing resamples, it is the lowest rate
	// that a recording may have.
	Rates []float64 `json:"rates"`
	// Sizes contains each channel's minimum and maximum number of samples or pixels, if whole recordings are used.
	Sizes    [][2]int          `json:"sizes,omitempty"`
	Steps    feature.Steps     `json:"steps,omitzero"` // without any noise that was added in training
	Features []FeatureSet      `json:"features"`
	Kind     string            `json:"kind"`
	Settings param.Values      `json:"settings"`            // fixed and tuned
	Own      map[string]string `json:"own_kinds,omitempty"` // its keys are the kinds that were defined outside the library
	Probe    *Probe            `json:"probe,omitempty"`     // set only if there are such kinds

	UnitNames  []string        `json:"unit_names,omitempty"` // the training units
	Known      *Known          `json:"known,omitempty"`      // nil in format 1 and for a detector; then no prediction is [Unknown]
	Columns    []string        `json:"columns,omitempty"`
	Classifier json.RawMessage `json:"classifier,omitempty"`

	classifier model.Classifier
	sets       []feature.Set
}

// An HonestScore is the score of a model's recipe, including its tuning, on the windows of new units.
type HonestScore struct {
	Split    string      `json:"split"`
	Metric   string      `json:"metric"`
	Value    float64     `json:"value"`
	Interval *[2]float64 `json:"interval"` // 95%, over units; nil if there are too few units
}

// String writes the score with its interval and its split.
func (h *HonestScore) String() string {
	if h == nil {
		return "no honest score"
	}
	s := eval.Summary{Metric: h.Metric, Value: h.Value, Low: math.NaN()}
	if h.Interval != nil {
		s.Low, s.High = h.Interval[0], h.Interval[1]
	}
	return fmt.Sprintf("%v on the new units of split %s", s, h.Split)
}

// Write writes the model's file. The same study gives the same bytes.
func (t *Model) Write(w io.Writer) error {
	head := *t
	head.UnitNames, head.Known, head.Columns, head.Classifier = nil, nil, nil, nil
	text, err := json.MarshalIndent(head, "", "  ")
	if err != nil {
		return err
	}
	units, unitsErr := json.Marshal(t.UnitNames)
	columns, columnsErr := json.Marshal(t.Columns)
	known, knownErr := json.Marshal(t.Known)
	if err := cmp.Or(unitsErr, columnsErr, knownErr); err != nil {
		return err
	}
	// The long fields get a line each, so that the rest is easy to read.
	_, err = fmt.Fprintf(w, "%s,\n  \"unit_names\": %s,\n  \"known\": %s,\n  \"columns\": %s,\n  \"classifier\": %s\n}\n",
		bytes.TrimSuffix(text, []byte("\n}")), units, known, columns, []byte(t.Classifier))
	return err
}

var (
	errNoLoader  = errors.New("this kind of model cannot be saved, because it does not implement model.Loader")
	errNoModel   = errors.New("this file is not a model; `faultlab train` writes a model file")
	errModelSize = fmt.Errorf("a model may have at most %d bytes; knn and svm store training rows, so use fewer windows or features", MaxBytes)
)

// Read reads the model at path.
func Read(path string, kinds Kinds) (*Model, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: %w", path, errNoModel)
	case info.Size() > MaxBytes:
		return nil, fmt.Errorf("%s: %w", path, errModelSize)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t, err := Parse(text, kinds)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// Parse reads a model from the content of its file.
func Parse(text []byte, kinds Kinds) (*Model, error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if err := checkModelFile(text); err != nil {
		return nil, err
	}
	t := &Model{}
	if err := strictjson.Unmarshal(text, t); err != nil { // which stops at the first fault
		return nil, fmt.Errorf("the model is damaged: %w", err)
	}
	if err := t.check(); err != nil {
		return nil, fmt.Errorf("the model is damaged: %w", err)
	}
	was, now := slices.Sorted(maps.Keys(t.Own)), slices.Sorted(maps.Keys(kinds.own(t.Kind, t.Features)))
	if !slices.Equal(was, now) {
		return nil, fmt.Errorf("the model was trained with the kinds %q defined in Go, but the kinds defined now are "+
			"%q; read it with the Options that were used for training", was, now)
	}
	t.upgrade()
	for _, f := range t.Features {
		set, err := f.Make(kinds)
		if err != nil {
			return nil, err
		}
		set.Steps = t.Steps.Quiet()
		t.sets = append(t.sets, set)
	}
	learner, err := kinds.Learner(t.Kind, t.Settings)
	if err != nil {
		return nil, err
	}
	loader, ok := learner.(model.Loader)
	if !ok {
		return nil, errNoLoader
	}
	t.classifier, err = loader.Load(t.Classifier, len(t.Columns), len(t.Classes))
	if err != nil {
		return nil, fmt.Errorf("its classifier cannot be restored: %w", err)
	}
	if err := t.checkProbe(); err != nil {
		return nil, err
	}
	return t, nil
}

// checkModelFile checks the format's version and the limits, and keeps nothing in memory.
func checkModelFile(text []byte) error {
	const mark = "faultlab_model"
	if len(text) > MaxBytes {
		return errModelSize
	}
	if !bytes.Contains(text, []byte(mark)) {
		return errNoModel
	}
	d := jsontext.NewDecoder(bytes.NewBuffer(text))
	for parts, head, field := 0, 0, ""; ; {
		token, err := d.ReadToken()
		if err != nil {
			return fmt.Errorf("the model is damaged or truncated at byte %d; copy it again or "+
				"train it again", d.InputOffset())
		}
		if kind := token.Kind(); kind == '[' || kind == '{' || kind == 'n' {
			parts++
		}
		if !slices.Contains([]string{"unit_names", "known", "columns", "classifier"}, field) {
			head++
		}
		switch depth := d.StackDepth(); {
		case field == mark && !knownFormat(token.String()):
			return fmt.Errorf("the model has format %.20q, but this release reads formats 1 to %d; use a newer faultlab",
				token.String(), Format)
		case depth > MaxDepth || parts > MaxParts:
			return fmt.Errorf("a model may have at most %d lists and objects, nested at most %d levels deep",
				MaxParts, MaxDepth)
		case head > MaxHead:
			return fmt.Errorf("a model may have at most %d names and values, not counting its columns "+
				"and classifier", MaxHead)
		case depth == 0:
			return nil
		case depth == 1:
			field = ""
			if _, items := d.StackIndex(1); items%2 == 1 {
				field = token.String()
			}
		}
	}
}

func (t *Model) check() error {
	channels := len(t.Framing.Channels)
	switch {
	case t.Format == 0:
		return errors.New("it has no version")
	case len(t.Classes) < 2 || len(t.Classes) > task.MaxClasses:
		return fmt.Errorf("it has %d classes, but must have 2 to %d", len(t.Classes), task.MaxClasses)
	case len(t.Features) == 0 || len(t.Columns) < len(t.Features):
		return errors.New("it has no features")
	case len(t.Rates) != channels || slices.ContainsFunc(t.Rates, func(rate float64) bool { return rate < 0 }):
		return errors.New("it does not have one rate per channel")
	case t.Framing.Window == 0 && len(t.Sizes) != channels:
		return errors.New("it does not have one size per channel")
	}
	return errors.Join(t.Framing.Validate(), t.Steps.Validate(), t.Known.check(len(t.Columns), channels), lists.Unique("class", t.Classes))
}
