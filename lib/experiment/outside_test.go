package experiment

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/eval"
)

// predictionLines writes a built-in model's predictions as an outside method would, last row first.
func predictionLines(r *eval.Result, name string) []string {
	var lines []string
	cells, _ := r.Match("*", name)
	for _, c := range cells {
		for f, fold := range c.Folds {
			p := c.Predictions[f]
			for n, row := range fold.Test.Rows() {
				lines = append(lines, fmt.Sprintf("%s,%d,%d,%d,%s,%v,%v", c.Split.Name, fold.Round, fold.Number, row.Number,
					fold.Test.Classes()[p.Class[n]], p.Scores[n][1], p.Scores[n][0]))
			}
		}
	}
	lines = append(lines, "split,round,fold,row,predicted,score_outer,score_inner")
	slices.Reverse(lines)
	return lines
}

func TestOutsidePredictionsScoreAsBuiltInOnes(t *testing.T) {
	m := parse(t, smallFleet)
	m.Dir, m.Splits[0].Rounds, m.Splits[1].Where = t.TempDir(), 2, map[string]any{"load": 1}
	plain := strings.Join(predictionLines(run(t, m, Options{}), "forest"), "\n")
	m.Models = append(m.Models, Model{Predictions: "mine.csv"})
	if _, err := Open(t.Context(), m, Options{NoCache: true}); err != nil {
		t.Fatal("the folds must be available before the predictions are:", err)
	}
	for _, text := range []string{plain, "\uFEFFMy run\r\n" + strings.NewReplacer(",", ";", ".", ",", "\n", "\r\n", "inner", "Inner").Replace(plain)} {
		write(t, m.Dir, "mine.csv", text)
		r := run(t, m, Options{})
		for all, split := figures(r), 0; split < 2; split++ {
			if name := r.Splits[split].Name; all[name+" mine"] != all[name+" forest"] {
				t.Errorf("on %s, got %s, want %s", name, all[name+" mine"], all[name+" forest"])
			}
		}
		if len(r.Inputs) != 1 || r.Inputs[0].Name != "mine.csv" || !strings.Contains(checks(r.Audit), "outside") || !strings.Contains(fmt.Sprint(r.Splits[0].Tests), "mine") {
			t.Errorf("it is not among the inputs %v, the audit %v or the tests %v", r.Inputs, r.Audit, r.Splits[0].Tests)
		}
	}
}

func TestFaultyPredictionsAreNamed(t *testing.T) {
	m := parse(t, smallFleet)
	m.Dir, m.Splits = t.TempDir(), m.Splits[1:]
	r := run(t, m, Options{})
	lines, first := predictionLines(r, "knn"), r.Splits[0].Folds[0]
	head, whole := lines[0]+"\n", strings.Join(lines, "\n")+"\n"
	line := func(fold, row any, rest string) string { return fmt.Sprintf("by-unit,1,%v,%v,%s\n", fold, row, rest) }
	m.Models = []Model{{Predictions: "p.csv"}}
	for text, want := range map[string]string{
		strings.Join(lines[:len(lines)-1], "\n"):                                  "fold 1 has no prediction for 1 of its 20 test rows",
		whole + lines[1]:                                                          "is predicted twice",
		whole + line(1, first.Train.Row(0).Number, "inner,0,1"):                   "is a training row of split by-unit, round 1, fold 1",
		head + line(1, 999, "inner,0,1"):                                          "line 2: row 999 is not in",
		head + line(0, 1, "inner,0,1"):                                            "folds from 1 to 4",
		head + line(1, 0.5, "inner,0,1"):                                          "not a whole number",
		head + line(1, first.Test.Row(0).Number, "0,0,1"):                         `"0" is not a class; use one of these names: inner, outer`,
		head + line(1, first.Test.Row(0).Number, "inner,nan,1"):                   "not a number",
		head + "other,1,1,0,inner,0,1":                                            `no split "other"`,
		strings.Replace(whole, "score_inner", "other", 1):                         "no column score_inner",
		strings.Replace(whole, "score_inner", "score_0", 1):                       "column score_0",
		strings.Replace(whole, "predicted", "guess", 1):                           `no column "predicted"`,
		fmt.Sprintf("fold,row,predicted\n1,%d,inner\n", first.Test.Row(0).Number): "19 of its 20",
	} {
		write(t, m.Dir, "p.csv", text)
		if _, err := Run(t.Context(), m, Options{NoCache: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
