package experiment

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	strictjson "encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// ModelFormat is the version of the file of a [Trained] model.
const ModelFormat = 1

// Limits on the file of a trained model.
const (
	MaxModelBytes = 512 << 20
	MaxModelDepth = 32      // lists and objects within each other
	MaxModelParts = 1 << 23 // lists, objects and nulls
	MaxModelHead  = 1 << 18 // names and values outside the columns and the classifier
)

// A Trained model is a classifier with all that it takes to apply it to new
// recordings. Its file is this struct in JSON. Get one from [Study.Train] or
// [ReadTrained], and leave its fields as they are.
type Trained struct {
	Format    int            `json:"faultlab_model"`
	Code      string         `json:"code"` // lib.Identity, for the record
	Study     string         `json:"study"`
	Model     string         `json:"model"`
	Honest    *HonestScore   `json:"honest_score"` // nil where no split of all the recordings tests it on new units
	Simulated bool           `json:"simulated"`
	Audit     []eval.Finding `json:"audit,omitempty"` // of the data and the honest split
	Windows   int            `json:"windows"`         // that it was fitted to
	Units     int            `json:"units"`

	Label   string   `json:"label"` // the catalog's columns, which no feature may read
	Unit    string   `json:"unit"`
	Classes []string `json:"classes"`

	Framing Framing `json:"framing"`
	// Rates holds each channel's rate in Hz, or 0 where it was unknown. Where
	// Framing resamples, it is the lowest that a recording may have.
	Rates []float64 `json:"rates"`
	// Sizes holds each channel's fewest and most samples or pixels, where recordings are taken whole.
	Sizes    [][2]int          `json:"sizes,omitempty"`
	Features []FeatureSet      `json:"features"`
	Kind     string            `json:"kind"`
	Settings param.Values      `json:"settings"`            // fixed and tuned
	Own      map[string]string `json:"own_kinds,omitempty"` // the versions of those that came from Options

	Columns    []string        `json:"columns,omitempty"`
	Classifier json.RawMessage `json:"classifier,omitempty"`

	classifier model.Classifier
	options    Options
}

// An HonestScore is how the recipe of a model, tuning included, did on the windows of new units.
type HonestScore struct {
	Split    string      `json:"split"`
	Metric   string      `json:"metric"`
	Value    float64     `json:"value"`
	Interval *[2]float64 `json:"interval"` // 95%, over units; nil where they are too few
}

// Write writes the model's file. The same study gives the same bytes.
func (t *Trained) Write(w io.Writer) error {
	head := *t
	head.Columns, head.Classifier = nil, nil
	text, err := json.MarshalIndent(head, "", "  ")
	if err != nil {
		return err
	}
	columns, err := json.Marshal(t.Columns)
	if err != nil {
		return err
	}
	// The two long fields get a line each, so that the rest is easy to read.
	_, err = fmt.Fprintf(w, "%s,\n  \"columns\": %s,\n  \"classifier\": %s\n}\n", bytes.TrimSuffix(text, []byte("\n}")), columns, []byte(t.Classifier))
	return err
}

var (
	errNoLoader  = errors.New("its kind cannot be stored, since it is no model.Loader")
	errNoModel   = errors.New("this is no model; `faultlab train` writes one")
	errModelSize = fmt.Errorf("a model may have at most %d bytes; knn and svm store training rows, so use fewer windows or features", MaxModelBytes)
)

// ReadTrained reads the model at path. Kinds of your own must be in o, with the versions that it was trained with.
func ReadTrained(path string, o Options) (*Trained, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: %w", path, errNoModel)
	case info.Size() > MaxModelBytes:
		return nil, fmt.Errorf("%s: %w", path, errModelSize)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t, err := ParseTrained(text, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// ParseTrained reads a model from the content of its file.
func ParseTrained(text []byte, o Options) (*Trained, error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if err := checkModelFile(text); err != nil {
		return nil, err
	}
	t := &Trained{options: o}
	if err := strictjson.Unmarshal(text, t); err != nil { // which stops at the first fault
		return nil, fmt.Errorf("the model is damaged: %w", err)
	}
	if err := t.check(); err != nil {
		return nil, fmt.Errorf("the model is damaged: %w", err)
	}
	own := o.own(t.Kind, t.Features)
	if !maps.Equal(own, t.Own) {
		return nil, fmt.Errorf("the model was trained with the kinds and versions %q defined in Go, and here they are %q; read it with the Options that trained it", t.Own, own)
	}
	for i := range t.Features {
		if err := t.Features[i].make(t.Framing.Channels, o); err != nil {
			return nil, err
		}
	}
	learner, err := makeLearner(o.models(), t.Kind, t.Settings)
	if err != nil {
		return nil, err
	}
	loader, ok := learner.(model.Loader)
	if !ok {
		return nil, errNoLoader
	}
	if t.classifier, err = loader.Load(t.Classifier, len(t.Columns), len(t.Classes)); err != nil {
		return nil, fmt.Errorf("its classifier cannot be restored: %w", err)
	}
	return t, nil
}

// checkModelFile checks the format's version and the limits, and keeps nothing in memory.
func checkModelFile(text []byte) error {
	const mark = "faultlab_model"
	if len(text) > MaxModelBytes {
		return errModelSize
	}
	if !bytes.Contains(text, []byte(mark)) {
		return errNoModel
	}
	d := jsontext.NewDecoder(bytes.NewBuffer(text))
	for parts, head, field := 0, 0, ""; ; {
		token, err := d.ReadToken()
		if err != nil {
			return fmt.Errorf("the model is damaged or cut short at byte %d; copy or train it again", d.InputOffset())
		}
		if kind := token.Kind(); kind == '[' || kind == '{' || kind == 'n' {
			parts++
		}
		if field != "columns" && field != "classifier" {
			head++
		}
		switch depth := d.StackDepth(); {
		case field == mark && token.String() != fmt.Sprint(ModelFormat):
			return fmt.Errorf("the model has format %.20q, and this release reads format %d; use a newer faultlab", token.String(), ModelFormat)
		case depth > MaxModelDepth || parts > MaxModelParts:
			return fmt.Errorf("a model may have at most %d lists and objects, %d deep", MaxModelParts, MaxModelDepth)
		case head > MaxModelHead:
			return fmt.Errorf("a model may have at most %d names and values beside its columns and classifier", MaxModelHead)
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

func (t *Trained) check() error {
	channels := len(t.Framing.Channels)
	switch {
	case t.Format != ModelFormat:
		return errors.New("it has no version")
	case len(t.Classes) < 2 || len(t.Classes) > MaxClasses:
		return fmt.Errorf("it has %d classes, and may have 2 to %d", len(t.Classes), MaxClasses)
	case len(t.Features) == 0 || len(t.Columns) < len(t.Features):
		return errors.New("it lacks features")
	case len(t.Rates) != channels || slices.ContainsFunc(t.Rates, func(rate float64) bool { return rate < 0 }):
		return errors.New("it lacks a rate for each channel")
	case t.Framing.Window == 0 && len(t.Sizes) != channels:
		return errors.New("it lacks a size for each channel")
	}
	return errors.Join(t.Framing.check(), unique("class", t.Classes))
}
