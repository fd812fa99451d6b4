package report

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/tasktest"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/model/neural"
	"github.com/faultlab-go/faultlab/lib/param"
)

const (
	shuffledSplit = "[[split]]\nname = 'shuffled'\nhold_out = 'window'\nfolds = 2\n"
	honestSplit   = "[[split]]\nname = 'new'\nfolds = 3\n"
	knnModel      = "[[model]]\nkind = 'knn'\nfeatures = ['columns']\ngrid = { k = [1, 3] }\n"
)

// unsupported stands for a network on a machine that cannot run it.
type unsupported struct{}

func (unsupported) Fit(context.Context, model.Data, uint64) (model.Classifier, error) {
	return nil, neural.ErrUnsupported
}

// tableStudy runs a study of a feature table with two classes of six units each,
// whose names begin with prefix. Its model of the kind "absent" cannot run.
func tableStudy(t testing.TB, prefix, head, rest string) *eval.Result {
	t.Helper()
	rows, rng := [][]string{{"id", "fault", "bearing", "load", "x"}}, param.Rand(1, "table")
	for i := range 72 {
		unit := i / 6
		rows = append(rows, []string{fmt.Sprint(i), fmt.Sprint(prefix, "c", unit%2), fmt.Sprint(prefix, "u", unit), fmt.Sprint(i % 2), fmt.Sprint(float64(unit) + 0.3*rng.NormFloat64())})
	}
	var text strings.Builder
	dir := t.TempDir()
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "table.csv"), []byte(text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	m, err := experiment.Parse("name = 'study'\n" + head + "\n[data]\ncatalog = 'table.csv'\nlabel = 'fault'\nunit = 'bearing'\n[feature.columns]\nuse = ['x']\n" + rest)
	if err != nil {
		t.Fatal(err)
	}
	m.Dir = dir
	r, err := experiment.Run(context.Background(), m, experiment.Options{NoCache: true, SkipUnsupported: true,
		Models: map[string]param.Kind[model.Learner]{"absent": param.KindOf[model.Learner](unsupported{})}})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestViewGivesTheResultsOwnNumbers(t *testing.T) {
	r := tableStudy(t, "=", "", shuffledSplit+honestSplit+knnModel+"[[model]]\nname = '-1+1'\nkind = 'svm'\nfeatures = ['columns']\n")
	dir := filepath.Join(t.TempDir(), "study")
	succeed(t, Write(r, dir))
	opened, err := Open(dir)
	succeed(t, err)
	for _, v := range []*View{Of(r), opened} {
		for _, c := range r.Cells {
			split, name := c.Split.Name, c.Model.Name
			for _, want := range c.Scores.Summary {
				if got := v.Score(want.Metric, split, name); fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) {
					t.Errorf("%s on %s: got %v, want %v", name, split, got, want)
				}
			}
			classes, counts := v.Confusion(split, name)
			byFold, _ := c.Scores.ByFold("accuracy")
			got, want := fmt.Sprint(v.ByFold("accuracy", split, name), classes, counts, v.Leaky(split)), fmt.Sprint(byFold, r.Task.Classes(), c.Scores.Confusion, c.Split.Leaky)
			if got != want {
				t.Errorf("%s on %s: got %s, want %s", name, split, got, want)
			}
		}
	}
	if !reflect.DeepEqual(opened.drawn(), Of(r).drawn()) {
		t.Error("the stored result is drawn otherwise than the live one")
	}
}

func TestAStudyFromGoIsStoredAndOpened(t *testing.T) {
	r, err := eval.Compare(t.Context(), tasktest.Fleet([]int{3, 3}, 4, 0), []eval.Splitter{eval.Shuffle{}, eval.HoldOut{}}, model.KNN{K: 1}, model.KNN{K: 3})
	succeed(t, err)
	dir := filepath.Join(t.TempDir(), "study")
	succeed(t, Write(r, dir))
	opened, err := Open(dir)
	succeed(t, err)
	if got := opened.Result.Cells[1].Model; got.Name != "knn[k=3]" || got.Base != "knn" || !reflect.DeepEqual(opened.drawn(), Of(r).drawn()) {
		t.Errorf("the second model is %+v, or the stored result is drawn otherwise", got)
	}
}

func TestMistypedNamesListTheNames(t *testing.T) {
	v := Of(tableStudy(t, "", "", shuffledSplit+honestSplit+knnModel))
	defer func(usual func(error)) { stop = usual }(stop)
	stop = func(err error) { panic(err) }
	for want, calls := range map[string][]func(){
		`no split "x"; choose from shuffled, new`: {
			func() { v.OnSplits("new", "x") }, func() { v.Score("", "x", "knn") }, func() { v.Leaky("x") },
			func() { v.UnitsTable("x") }, func() { v.ConfusionFigure("x", "knn") }, func() { v.ByFold("", "x", "knn") },
		},
		`no model "x"; choose from knn`: {
			func() { v.ForModels("x") }, func() { v.Score("", "new", "x") }, func() { v.Confusion("new", "x") },
		},
		`no metric "x"; choose from `: {
			func() { v.Score("x", "new", "knn") }, func() { v.ScoresFigure("x") }, func() { v.SummaryTable("x") },
			func() { v.ByFold("x", "new", "knn") },
		},
		`no table "x"; choose from inputs.csv`: {func() { v.CSV("x") }},
	} {
		for i, call := range calls {
			func() {
				defer func() {
					if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
						t.Errorf("call %d: got %s, want %s", i+1, got, want)
					}
				}()
				call()
			}()
		}
	}
}

func TestAnUnnamedSplitOfAPartHasNoTwin(t *testing.T) {
	if rows := Of(tableStudy(t, "", "", shuffledSplit+"[[split]]\nwhere = { load = [1] }\n"+knnModel)).GapTable().Rows; len(rows) > 0 {
		t.Errorf("it is set beside a shuffle of other data: %v", rows)
	}
}

func TestNarrowing(t *testing.T) {
	v := Of(tableStudy(t, "", "", shuffledSplit+honestSplit+knnModel+"[[model]]\nkind = 'svm'\nfeatures = ['columns']\n"))
	if got := v.OnSplits("n*", "*").ForModels("svm", "knn"); fmt.Sprint(got.Splits(), got.Models()) != "[new shuffled] [svm knn]" {
		t.Errorf("the order is %v, %v", got.Splits(), got.Models())
	}
	pair := func(r Record) string { return r.Text("split") + " " + r.Text("model") }
	one := v.OnSplits("new").ForModels("svm")
	if got := lists.Keys(one.CSV("units.csv"), pair); !slices.Equal(got, []string{"new svm"}) || len(one.CSV("folds.csv")) != 3 || len(one.CSV("recordings.csv")) != 72 {
		t.Errorf("narrowed to %v, with %d folds", got, len(one.CSV("folds.csv")))
	}
}

func TestGapComparesTheSameRecordings(t *testing.T) {
	v := Of(tableStudy(t, "", "", "[[split]]\nname = 'part'\nhold_out = 'window'\nwhere = { load = [0] }\n"+shuffledSplit+honestSplit+
		"[[split]]\nname = 'other-part'\nwhere = { load = [1] }\n"+knnModel))
	gap := v.Score("balanced_accuracy", "shuffled", "knn").Value - v.Score("balanced_accuracy", "new", "knn").Value
	if rows := v.GapTable().Rows; len(rows) != 1 || rows[0][0] != "new" || rows[0][4] != fmt.Sprintf("%.3f", gap) || rows[0][5] != "shuffled (leaky)" {
		t.Errorf("got %v, want one gap of %.3f", rows, gap)
	}
}

func TestOpenRefuses(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"run.json", `{"format": 2}`, "format 2"},
		{"run.json", `{`, "damaged"},
		{"summary.csv", "", "summary.csv: the file is empty"},
		{"units.csv", "split,model\n", "the column unit is missing"},
		{"scores.csv", "split,model,round,fold,metric,value\nshort\n", "line 2"},
	} {
		dir := t.TempDir()
		succeed(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
		succeed(t, os.WriteFile(filepath.Join(dir, c.file), []byte(c.content), 0o666))
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s of %q: got %v, want %q", c.file, c.content, err, c.want)
		}
	}
}

// FuzzView damages one table of the stored sample, which must be refused or drawn.
func FuzzView(f *testing.F) {
	for i, table := range tables {
		content, err := os.ReadFile("testdata/format1/" + table.file)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(uint(i), content)
	}
	f.Fuzz(func(t *testing.T, i uint, content []byte) {
		dir := t.TempDir()
		succeed(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
		succeed(t, os.WriteFile(filepath.Join(dir, tables[i%uint(len(tables))].file), content, 0o666))
		if v, err := Open(dir); err == nil {
			v.drawn()
		}
	})
}
