package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/model/neural"
)

func TestSweepPanels(t *testing.T) {
	const splits = "[[split]]\nname = 'drawn'\nhold_out = 'window'\nsweep = { test_share = [0.5, 0.25] }\n" + honestSplit
	const swept = "[[model]]\nkind = 'knn'\nfeatures = ['columns']\nsweep = { k = [10, 9, 1] }\n"
	r := tableStudy(t, "", "", splits+swept)
	panels := lists.Map(Of(r).sweepPanels(), func(p sweepPanel) string {
		return fmt.Sprint(p.title, ": ", p.points[0].setting, lists.Keys(p.points, p.series), lists.Keys(p.points, sweepPoint.number))
	})
	want := []string{"Model knn: k[new drawn (leaky)] [10 9 1]", "Model knn: test_share[drawn (leaky)] [0.5 0.25]"}
	if !slices.Equal(panels, want) {
		t.Errorf("got %q, want %q", panels, want)
	}
	succeed(t, Of(r).SweepFigure().Err())
	inOrder(t, filesOf(t, r)["report.html"], `id="sweep"`, "<svg", "medians over", "test_share")

	plain := tableStudy(t, "", "", honestSplit+knnModel)
	if Of(plain).SweepFigure().Err() == nil || strings.Contains(filesOf(t, plain)["report.html"], `id="sweep"`) {
		t.Error("a study without a sweep draws one")
	}
}

func TestAPageExplainsItsOwnTerms(t *testing.T) {
	r := tableStudy(t, "", "terms = { Az = 'along the <rod>', AUROC = 'my words' }", honestSplit+knnModel+"name = 'near'\n")
	page := filesOf(t, r)["report.html"]
	inOrder(t, page, `id="terms"`, "my words", "Az<dd>along the &lt;rod&gt;", "k-nearest neighbours", "macro F1")
	for _, unused := range []string{"support vector", "under the ROC"} {
		if strings.Contains(page, unused) {
			t.Errorf("the page explains %q", unused)
		}
	}
}

func TestEveryModelKindIsInTheGlossary(t *testing.T) {
	known := map[string]bool{}
	for _, g := range glossary {
		known[g.word] = true
	}
	var kinds []string
	for kind := range model.Kinds() {
		kinds = append(kinds, kind)
	}
	for kind := range neural.Kinds() {
		kinds = append(kinds, kind)
	}
	for word := range wordsOf(kinds...) {
		if !known[word] {
			t.Errorf("the glossary lacks %s", word)
		}
	}
}
