package report

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestASplitOfOneClassIsNamedByItsRecall(t *testing.T) {
	const oneClass, svm = "[[split]]\nname = 'some'\ntest = ['u0', 'u2']\n", "[[model]]\nkind = 'svm'\nfeatures = ['columns']\n"
	r := tableStudy(t, "", "", shuffledSplit+oneClass+knnModel+svm)
	recall := prose(r.Splits[1].Headline)
	files := filesOf(t, r)
	inOrder(t, files["report.html"], "some: recall of ", "this split tests one class only", "shuffled (leaky): balanced accuracy")
	inOrder(t, files["scores.svg"], "some: "+recall)
	inOrder(t, files["summary.md"], "| metric | score |", recall)
	if strings.Contains(files["report.html"], "The gap") {
		t.Error("a recall is set against a balanced accuracy")
	}
	if interval := regexp.MustCompile(`<b>[^<]* to `).FindString(files["report.html"]); interval != "" {
		t.Errorf("the scores of two models look like an interval: %s", interval)
	}
}

func TestTestsOfAnEarlierReleaseOpen(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "study")
	succeed(t, Write(tableStudy(t, "", "", honestSplit+knnModel), dir))
	const old = "split,a,b,metric,difference,folds,units,t,p,p_holm,leaky,note\n" +
		"new,knn,chance,balanced_accuracy,0.2,6,12,3.1,0.027,0.027,false,\n"
	succeed(t, os.WriteFile(filepath.Join(dir, "tests.csv"), []byte(old), 0o666))
	v, err := Open(dir)
	succeed(t, err)
	test := v.Result.Splits[0].Tests[0]
	if test.P != 0.027 || test.T != 3.1 || !math.IsNaN(test.PT) || !strings.Contains(v.TestsTable().Note, "an earlier release") {
		t.Errorf("got %+v, with the note %q", test, v.TestsTable().Note)
	}
}
