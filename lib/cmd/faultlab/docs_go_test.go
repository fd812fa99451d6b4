package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// runPage runs the Go blocks of a page as one program in a folder, and returns what it prints.
// Blocks that begin with a declaration stand outside main.
func runPage(t *testing.T, page, dir string) string {
	t.Helper()
	declarations, statements := "package main\n", ""
	for _, block := range fenced.FindAllStringSubmatch(strings.ReplaceAll(fileWith(t, page), "\r", ""), -1) {
		switch first, _, _ := strings.Cut(block[3], " "); {
		case block[1] != "go":
		case first == "import" || first == "type" || first == "func":
			declarations += block[3]
		default:
			statements += block[3]
		}
	}
	source, program := filepath.Join(dir, "main.go"), filepath.Join(dir, "page.exe")
	must(t, os.WriteFile(source, []byte(declarations+"func main() {\n"+statements+"}\n"), 0o666))
	output(t, exec.CommandContext(t.Context(), "go", "build", "-o", program, source))
	run := exec.CommandContext(t.Context(), program)
	run.Dir = dir
	run.Env = []string{"FAULTLAB_CACHE=cache", "FAULTLAB_MIRROR=no-mirror"}
	return output(t, run)
}

func TestThePageOnTheGoAPIRuns(t *testing.T) {
	dir := t.TempDir()
	printed := runPage(t, "../../../docs/go.md", dir)
	for _, want := range []string{"12000 Hz", "leaky: false", "| by-load (leaky) | forest |", `knn\[k=9\]`, "worst recall", "late-windows (leaky)"} {
		if !strings.Contains(printed, want) {
			t.Errorf("it does not print %s:\n%s", want, printed)
		}
	}
	fileWith(t, filepath.Join(dir, "out", "first-study", "report.html"))
}
