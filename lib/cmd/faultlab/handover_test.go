package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestVerifyFindsWhatRunWrote(t *testing.T) {
	inProject(t)
	expect(t, "run experiments/a/own.toml", 0)
	expect(t, "verify --strict experiments/a/own.toml", 0, "out/own: identical")
	expect(t, "verify --strict", 0, "identical: 1")
	expect(t, "verify --results results experiments/a/own.toml", 1, "results/own is missing")
	expect(t, "run --out results experiments/a/own.toml", 0)
	expect(t, "verify experiments/a/own.toml", 0, "results/own: identical")
	expect(t, "verify experiments/a/own.toml --data experiments", 2)
	expect(t, "verify experiments", 1, "contains no results")

	for _, lost := range []string{"r2.csv", "catalog.csv"} {
		must(t, os.Remove("experiments/a/"+lost))
		expect(t, "verify experiments/a/own.toml", 0, "not run", lost+" is missing")
		expect(t, "verify experiments/a/own.toml --strict", 1)
	}
}

func TestHandOver(t *testing.T) {
	inProject(t)
	must(t, os.WriteFile("mine.toml", []byte(strings.Replace(ownStudy, "catalog.csv", "experiments/a/catalog.csv", 1)), 0o666))
	var folds strings.Builder
	execute(t.Context(), []string{"folds", "mine.toml"}, &folds, &folds)
	predictions := "split,round,fold,row,predicted\n"
	for line := range strings.Lines(folds.String()) {
		cells := strings.Split(strings.TrimSpace(line), ",")
		if strings.Contains(line, ",test") {
			predictions += fmt.Sprintf("%s,good\n", strings.Join(cells[:4], ","))
		}
	}
	must(t, os.WriteFile("torch.csv", []byte(predictions), 0o666))
	expect(t, "score mine.toml torch.csv", 0, "torch")
	author, err := os.Getwd()
	must(t, err)

	t.Chdir(t.TempDir())
	must(t, os.CopyFS("sent/renamed", os.DirFS(filepath.Join(author, "out/own"))))
	must(t, os.CopyFS("recordings", os.DirFS(filepath.Join(author, "experiments/a"))))
	must(t, os.Remove("recordings/catalog.csv"))
	must(t, os.RemoveAll(author))
	before := tree(t, "sent")
	expect(t, "verify sent/renamed", 0, "not run", "is missing; --data names")
	for _, path := range []string{"sent/renamed", "sent", "sent/renamed/manifest.toml"} {
		expect(t, "verify --strict --data recordings "+path, 0, "identical: 1")
	}
	sameTrees(t, tree(t, "sent"), before)

	must(t, os.Rename("recordings", "sent/renamed/data"))
	expect(t, "verify sent/renamed --data sent/renamed/data", 0, "identical: 1")
	edit(t, "sent/renamed/data/r2.csv", "x\n", "x\n9\n")
	expect(t, "verify sent/renamed --data sent/renamed/data", 1, "input changed: inputs.csv")
	edit(t, "sent/renamed/input-predictions.txt", ",good", ",worn")
	expect(t, "verify sent/renamed", 1, "was edited")
}
