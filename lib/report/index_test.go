package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIndex(t *testing.T) {
	dir := t.TempDir()
	if err := WriteIndex(dir); err == nil {
		t.Error("a folder without results gets an index")
	}
	for _, name := range []string{"roe-a", "doe-a", "sim-doe-b", ".doe-staged"} {
		succeed(t, os.CopyFS(filepath.Join(dir, name), os.DirFS("testdata/format1")))
	}
	succeed(t, os.Mkdir(filepath.Join(dir, "drafts"), 0o777))
	succeed(t, WriteIndex(dir))
	succeed(t, WriteIndex(dir, Paper{Title: "Absent"}, Paper{Title: "Doe", Studies: []string{"sim-doe-b", "doe-a"}}))
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(dir, name))
		succeed(t, err)
		return string(text)
	}
	inOrder(t, read("index.html"), "<td>Doe<td>2<td>2", "<td>Other studies<td>1<td>1", "./doe-a/report.html", "(simulated)", "holds in simulation",
		"Shuffling flatters", "(leaky)", "./sim-doe-b/report.html", "./roe-a/report.html")
	inOrder(t, read("README.md"), "| Doe | 2 | 2 |", "[doe-a](./doe-a/summary.md)", "Shuffling flatters")

	succeed(t, os.WriteFile(filepath.Join(dir, "README.md"), []byte("mine"), 0o666))
	if err := WriteIndex(dir); err == nil || !strings.Contains(err.Error(), "README.md") || read("README.md") != "mine" {
		t.Errorf("got %v, and a README of %.20q", err, read("README.md"))
	}
}
