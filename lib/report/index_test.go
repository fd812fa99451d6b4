package report

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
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
	inOrder(t, read("index.html"), ">Doe<", "./sim-doe-b/report.html", "(simulated)", "./doe-a/report.html", "holds in simulation (2)",
		"Shuffling flatters", "(leaky)", "Other studies", "./roe-a/report.html")
	inOrder(t, read("README.md"), "## Doe", "(./doe-a/summary.md)", "Shuffling flatters")

	succeed(t, os.WriteFile(filepath.Join(dir, "README.md"), []byte("mine"), 0o666))
	if err := WriteIndex(dir); err == nil || !strings.Contains(err.Error(), "README.md") || read("README.md") != "mine" {
		t.Errorf("got %v, and a README of %.20q", err, read("README.md"))
	}
}

func TestOnlyAPapersOwnClaimsCount(t *testing.T) {
	claim := func(text, origin, bound string) string {
		return "[[claim]]\nours = '1'\ntext = '" + text + "'\norigin = '" + origin + "'\n" + bound + "\n"
	}
	r := tableStudy(t, "", "", honestSplit+knnModel+claim("Ours", "extension", "at_most = 0")+claim("Theirs", "paper", "at_least = 0"))
	dir := t.TempDir()
	succeed(t, Write(r, filepath.Join(dir, "study")))
	files, err := Index(dir, Paper{Title: "Doe", Studies: []string{"study"}, Figure: "study",
		Claims: "It <works>", Data: "Our rig", Reproduced: "The gist", NotReproduced: "The tables"})
	succeed(t, err)
	first, rest, _ := strings.Cut(string(files[0].Content), "<main>")
	inOrder(t, first, "Doe", "holds (1)", "It &lt;works&gt;", "Our rig", "The gist", "The tables", "<svg")
	if strings.Contains(first, "fails (") {
		t.Error("an extension counts against the paper")
	}
	inOrder(t, rest, "<details open>", "Theirs", "<details>", "Ours")
}

func TestPapersComeInTheirOrder(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) { succeed(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666)) }
	write("a.toml", "title = 'none'")
	write("b.toml", "title = 'ten'\norder = 10")
	write("c.toml", "title = 'two'\norder = 2")
	papers, err := ReadPapers(filepath.Join(dir, "*.toml"))
	succeed(t, err)
	if titles := lists.Map(papers, func(p Paper) string { return p.Title }); strings.Join(titles, " ") != "two ten none" {
		t.Errorf("got %v", titles)
	}
	write("d.toml", "studies = ['right']\nfigure = 'wrong'")
	_, err = ReadPapers(filepath.Join(dir, "*.toml"))
	if err == nil || !strings.Contains(err.Error(), "right") {
		t.Errorf("a mistyped figure gives %v", err)
	}
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	dir := t.TempDir()
	succeed(t, Write(tableStudy(t, "", "", honestSplit+knnModel), filepath.Join(dir, "study")))
	succeed(t, WriteIndex(dir))
	for _, name := range []string{"index.html", "study/report.html"} {
		page, err := os.ReadFile(filepath.Join(dir, name))
		succeed(t, err)
		for _, link := range regexp.MustCompile(`href="([^"#]*)#?([^"]*)"`).FindAllStringSubmatch(string(page), -1) {
			target, err := os.ReadFile(filepath.Join(dir, filepath.Dir(name), cmp.Or(link[1], filepath.Base(name))))
			if err != nil || link[2] != "" && !strings.Contains(string(target), `id="`+link[2]+`"`) {
				t.Errorf("%s: %s is dead", name, link[0])
			}
		}
	}
}
