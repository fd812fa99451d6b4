package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"math/bits"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dataset/draft"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

//go:embed init.toml.tmpl
var starterManifest string

// A starter is what the first manifest of a folder is written from.
type starter struct {
	*draft.Draft
	Name, Label        string
	Window, MaxWindows int
	Resample           float64  // the lowest rate, where rates are mixed
	Shared             []string // the classes with one unit, where others have more
	OneUnit            bool     // every class has one unit
	Conditions         []string // with OneUnit, the columns to hold out instead
	Caveat             string   // what the study cannot show
}

var (
	labelName = regexp.MustCompile(`(?i)^(label|class|fault|condition|state)$`)
	notInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
)

// mostWindows keeps a first study quick.
const mostWindows = 20_000

func newStarter(dir string, d *draft.Draft) (starter, error) {
	dir, err := filepath.Abs(dir)
	name := notInName.ReplaceAllString(filepath.Base(dir), "-")
	s := starter{Draft: d, Label: d.Label, Name: cmp.Or(strings.Trim(name[:min(len(name), 60)], "-_"), "study")}
	at := slices.IndexFunc(d.Attributes, labelName.MatchString)
	if s.Label == "" && at >= 0 {
		s.Label = d.Attributes[at]
	}
	if s.Label != "" && s.Unit != "" {
		s.planSplits()
	}
	longest, shortest := d.Shortest/4, 256
	if s.OneUnit || s.Shared != nil { // a recording must then give five stretches
		longest, shortest = d.Shortest/5, 32
	}
	if longest >= shortest {
		s.Window = min(2048, 1<<(bits.Len(uint(longest))-1))
	}
	if s.Window > 0 && d.Samples/s.Window > mostWindows {
		s.MaxWindows = max(5, mostWindows/len(d.Catalog.Recordings))
	}
	known := lists.Filter(d.Rates, func(rate float64) bool { return rate > 0 })
	if len(known) > 1 {
		s.Resample = known[0]
	}
	return s, err
}

// planSplits finds the best test that the data allows where classes have only one unit.
func (s *starter) planSplits() {
	values := func(recordings []dataset.Recording, column string) []string {
		return lists.Keys(recordings, func(r dataset.Recording) string { return r.Cell(column) })
	}
	labelled := lists.Filter(s.Catalog.Recordings, func(r dataset.Recording) bool { return r.Cell(s.Label) != "" })
	classes := lists.GroupBy(labelled, func(r dataset.Recording) string { return r.Cell(s.Label) })
	for _, class := range classes {
		if len(values(class, s.Unit)) == 1 {
			s.Shared = append(s.Shared, class[0].Cell(s.Label))
		}
	}
	if len(s.Shared) == 0 {
		return
	}
	if len(s.Shared) < len(classes) {
		s.Caveat = fmt.Sprintf("There is only one unit of %s. Its recordings are divided by time and are in both "+
			"training and test, so the scores are leaky. The other classes are tested on new units.",
			lists.Text(s.Shared))
		return
	}
	s.Shared, s.OneUnit = nil, true
	for _, column := range s.Attributes {
		if s.Table != "" { // its columns are mostly features
			break
		}
		// Whichever value is held out, each class must keep another one to train on.
		varies := !slices.ContainsFunc(classes, func(class []dataset.Recording) bool { return len(values(class, column)) < 2 })
		all := values(s.Catalog.Recordings, column)
		repeats := len(all) <= min(12, len(labelled)/2) && !slices.Contains(all, "")
		if varies && repeats && len(s.Conditions) < 3 {
			s.Conditions = append(s.Conditions, column)
		}
	}
	s.Caveat = fmt.Sprintf("Each class has only one unit, so this study cannot test new units: a model may learn the "+
		"unit instead of the fault. The study holds out %s instead.",
		strings.Join(append(slices.Clone(s.Conditions), "periods of time"), ", and "))
}

func (s starter) writeManifest(out io.Writer) error {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"toml": func(v any) (string, error) { // JSON's strings, numbers and lists are TOML's too
			text, err := json.Marshal(v)
			return strings.NewReplacer(`","`, `", "`, "\x7f", `\u007f`).Replace(string(text)), err
		},
	}).Parse(starterManifest)).Execute(out, s)
}
