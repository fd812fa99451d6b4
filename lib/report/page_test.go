package report

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

func filesOf(t *testing.T, r *eval.Result) map[string]string {
	t.Helper()
	files, err := Files(r)
	succeed(t, err)
	byName := map[string]string{}
	for _, f := range files {
		byName[f.Name] = string(f.Content)
	}
	return byName
}

// inOrder fails unless text holds the parts, one after another.
func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		var found bool
		if _, text, found = strings.Cut(text, part); !found {
			t.Fatalf("%q is missing, or out of order", part)
		}
	}
}

func TestPageGivesTheHonestScoreFirst(t *testing.T) {
	r := tableStudy(t, "", "", shuffledSplit+honestSplit+knnModel)
	score := func(split string) string {
		return fmt.Sprintf("<b>%.3f</b>", Of(r).Score("balanced_accuracy", split, "knn").Value)
	}
	files := filesOf(t, r)
	inOrder(t, files["report.html"], `href="../index.html" hidden`, "The honest score", score("new"), "shuffled (leaky)", score("shuffled"), "<svg", "The gap",
		"knn on new", "knn on shuffled (leaky)", "<td>u11", "tests over units", "k=", "units are in both training and test", "hold_out", r.Inputs[0].SHA256)
	for _, fetches := range []string{"<script", "src=", `href="http`, os.TempDir()} {
		if strings.Contains(files["report.html"], fetches) {
			t.Errorf("the page holds %s", fetches)
		}
	}
	if !reflect.DeepEqual(files, filesOf(t, tableStudy(t, "", "", shuffledSplit+honestSplit+knnModel))) {
		t.Error("a second run in another folder gives other files")
	}
	inOrder(t, filesOf(t, tableStudy(t, "", "", shuffledSplit+knnModel))["report.html"], "There is no honest score")
}

func TestLeakyAndSimulatedScoresSaySo(t *testing.T) {
	v, err := Open("testdata/format1")
	succeed(t, err)
	shown := v.drawn()
	for name, text := range map[string]string{
		"gap": v.GapTable().Markdown(), "tests": v.TestsTable().Markdown(), "audit": v.AuditTable().Markdown(), "chosen": v.ChosenTable().Markdown(),
		"units": v.UnitsTable("shuffled").Markdown(), "confusion": string(v.ConfusionFigure("shuffled", "knn").SVG()),
	} {
		shown = append(shown, File{name, []byte(text)})
	}
	for _, f := range shown {
		if !bytes.Contains(f.Content, []byte("(leaky)")) || !bytes.Contains(f.Content, []byte("Simulated data")) {
			t.Errorf("%s lacks a mark", f.Name)
		}
	}
	if honest := v.OnSplits("by-bearing").SummaryTable().Markdown(); strings.Contains(strings.ToLower(honest), "leaky") {
		t.Errorf("an honest score is marked:\n%s", honest)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const text = `=1+<i>&\x{$%|*[a](../b)`
	quoted := strconv.Quote(text)
	r := tableStudy(t, text, "title = "+quoted+"\nnotes = ["+quoted+"]", shuffledSplit+"[[split]]\nfolds = 3\nname = "+quoted+"\n"+knnModel+"name = "+quoted+
		"\n[[claim]]\nprivate = true\nours = '1'\ntext = "+quoted+"\npaper = "+quoted)
	dir := t.TempDir()
	succeed(t, Write(r, filepath.Join(dir, "study")))
	index, err := Index(dir)
	succeed(t, err)
	files := filesOf(t, r)
	for _, f := range index {
		files[f.Name] = string(f.Content)
	}
	for name, content := range files {
		if !slices.Contains([]string{"manifest", "inputs", "recordings", "folds", "audit", "hyperparameters", "scores", "summary", "confusion", "units", "tests", "claims", "table", "report", "index", "README"},
			strings.TrimSuffix(name, filepath.Ext(name))) {
			t.Errorf("a file is called %s", name)
		}
		intact := true
		switch filepath.Ext(name) {
		case ".html", ".svg":
			intact = !strings.Contains(content, "<i>") && strings.Contains(html.UnescapeString(content), text)
		case ".md":
			intact = !strings.Contains(content, "<i>") && strings.Contains(content, `=1+&lt;i>&amp;\\x{\$%\|\*\[a\](../b)`)
		case ".tex":
			intact = !strings.Contains(content, `\x{`) && strings.Contains(content, `=1+\textless{}i\textgreater{}\&\textbackslash{}x\{\$\%\textbar{}{*}{[}a{]}(../b)`)
		case ".csv":
			rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
			intact = err == nil && !slices.ContainsFunc(slices.Concat(rows...), func(cell string) bool { return strings.HasPrefix(cell, "=") })
		}
		if !intact {
			t.Errorf("%s does not keep the text as text:\n%.2000s", name, content)
		}
	}
}

func TestAModelThatWasNotRunSaysSo(t *testing.T) {
	const absent = "[[model]]\nkind = 'absent'\nfeatures = ['columns']\n"
	for _, models := range []string{absent, absent + knnModel} {
		files := filesOf(t, tableStudy(t, "", "", shuffledSplit+honestSplit+models))
		inOrder(t, files["summary.csv"], "new,absent,balanced_accuracy,,", "not run: ")
		inOrder(t, files["report.html"], "<td>absent<td>–", "Not run: ")
		if strings.Contains(files["scores.csv"]+files["confusion.csv"]+files["units.csv"], "absent") {
			t.Error("it has scores")
		}
	}
}

func TestALargeSweepGivesASmallPage(t *testing.T) {
	var ks []string
	for k := range mostCells/2 + 1 {
		ks = append(ks, fmt.Sprint(k+1))
	}
	r := tableStudy(t, "", "metrics = ['accuracy']", shuffledSplit+honestSplit+"[[model]]\nkind = 'knn'\nfeatures = ['columns']\nsweep = { k = ["+strings.Join(ks, ",")+"] }\n")
	if page := filesOf(t, r)["report.html"]; len(page) > 50_000 {
		t.Errorf("the page has %d bytes", len(page))
	}
	v := Of(r)
	values := lists.Map(v.OnSplits("new").cells, func(c *eval.Cell) float64 { return c.Scores.Summary[0].Value })
	slices.Sort(values)
	want := []string{"new", "knn[*]", fmt.Sprintf("%.3f", values[len(values)/2]), fmt.Sprintf("lowest %.3f, highest %.3f", values[0], values[len(values)-1]), "0.500"}
	if rows := v.SummaryTable().Rows; len(rows) != 2 || !slices.Equal(rows[1], want) {
		t.Errorf("got %v, want %v last", rows, want)
	}
	if _, counts := v.Confusion("new", "knn[*]"); counts[0][0]+counts[0][1] != float64(36*len(ks)) || len(v.Models()) != len(ks) {
		t.Errorf("the sweep's matrix is %v, and %d points have scores", counts, len(v.Models()))
	}
}
