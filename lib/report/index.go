package report

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"html/template"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// indexMark tells the index's files from others of the same names.
const indexMark = "Written by faultlab index."

// indexStyle is index.css. A report has the same bytes wherever it lies, and no script. So its link to the
// index is hidden, and this style sheet, which exists only beside an index, shows it.
const indexStyle = "/* " + indexMark + " */\na.index { display: inline }\n"

// An entry is one stored study.
type entry struct {
	*View
	folder string
}

// Index returns index.html and README.md, which summarise the scores and claims of the studies in the subfolders of
// dir. It also returns index.css, which makes each report show a link to the index.
func Index(dir string, papers ...Paper) ([]File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var studies []entry
	for _, e := range entries {
		if _, err := os.Stat(filepath.Join(dir, e.Name(), stampFile)); err != nil || strings.HasPrefix(e.Name(), ".") {
			continue
		}
		v, err := Open(filepath.Join(dir, e.Name()))
		if err != nil {
			return nil, err
		}
		studies = append(studies, entry{v, e.Name()})
	}
	if len(studies) == 0 {
		return nil, fmt.Errorf("no folder in %s contains results", dir)
	}
	grouped := groups(studies, papers)
	return []File{{"index.html", indexPage(grouped)}, {"README.md", indexMarkdown(grouped)}, {"index.css", []byte(indexStyle)}}, nil
}

// WriteIndex writes the files of [Index] into dir. It replaces only files that it wrote.
func WriteIndex(dir string, papers ...Paper) error {
	files, err := Index(dir, papers...)
	if err != nil {
		return err
	}
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		old, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if len(old) > 0 && !bytes.Contains(old, []byte(indexMark)) {
			return fmt.Errorf("%s was not written by faultlab index, so it is not overwritten; move or "+
				"rename it first", path)
		}
	}
	for _, f := range files {
		if err := os.WriteFile(filepath.Join(dir, f.Name), f.Content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// gist sums a study up in a line.
func (s entry) gist() string {
	scores := "No honest score."
	if honest := s.only(false).headlines(); honest != "" {
		scores = "On new units: " + honest + "."
	}
	if leaky := s.only(true).headlines(); leaky != "" {
		scores += " On leaky splits: " + leaky + "."
	}
	return fmt.Sprintf("Data: %s. %s", dataName(s.Result), scores)
}

func (s entry) link(file string) string { return "./" + url.PathEscape(s.folder) + "/" + file }

// thumbnail draws a study's scores small, for the first screen.
func (s entry) thumbnail() template.HTML {
	fig, height := s.scoresFigure("")
	fig.Title("").Sideways().Size(4.6, max(1.75, 0.62*height))
	panels := s.sweepPanels()
	if len(panels) == 1 && len(panels[0].points) == len(s.cells) { // the study is one sweep
		fig = panels[0].draw(s.View).Size(4.6, 2.1)
	}
	return inline(fig.Note(s.note(false, "Study "+s.folder+".")))
}

// othersTitle names the claims that are not a paper's own.
func (g group) othersTitle() string {
	others := g.claims(false)
	if len(g.claims(true).verdicts) == 0 {
		return "Claims: " + others.tally()
	}
	return fmt.Sprintf("Our own extensions and controls (%d), which do not count for or against the paper",
		len(others.verdicts))
}

func indexPage(papers []group) []byte {
	return render("index.html", map[string]any{
		"Mark":   indexMark,
		"Summed": slices.ContainsFunc(papers, func(g group) bool { return len(g.fields()) > 0 }),
		"Papers": lists.Map(papers, group.onPage),
	})
}

func (g group) onPage() map[string]any {
	own, others := g.claims(true), g.claims(false)
	page := map[string]any{
		"Title":       g.Title,
		"Fields":      g.fields(),
		"Own":         own.onPage(len(own.Rows), ""),
		"OwnTally":    own.tally(),
		"Others":      others.onPage(len(others.Rows), ""),
		"OthersTitle": g.othersTitle(),
		"Studies": lists.Map(g.entries, func(s entry) any {
			return map[string]any{"Title": s.title(), "Name": s.folder, "Link": s.link("report.html"), "Gist": s.gist()}
		}),
	}
	for _, s := range g.entries {
		if s.folder == g.Figure {
			page["Figure"] = map[string]any{"Name": s.folder, "Link": s.link("report.html"), "SVG": s.thumbnail()}
		}
	}
	return page
}

func indexMarkdown(papers []group) []byte {
	var md bytes.Buffer
	plain := figure.PlainMarkdown
	fmt.Fprintf(&md, "# Results\n\n%s In a browser, open [index.html](index.html), or the `report.html` in "+
		"each folder.\n", indexMark)
	for _, g := range papers {
		fmt.Fprintf(&md, "\n## %s\n\n", plain(g.Title))
		for _, f := range g.fields() {
			fmt.Fprintf(&md, "**%s:** %s\n\n", f.Heading, plain(f.Text))
		}
		for _, s := range g.entries {
			if s.folder == g.Figure {
				fmt.Fprintf(&md, "![The scores of %s](%s)\n\n", plain(s.folder), s.link("scores.svg"))
			}
		}
		for _, s := range g.entries {
			fmt.Fprintf(&md, "- [%s](%s) (%s). %s\n", plain(s.title()), s.link("summary.md"), plain(s.folder), plain(s.gist()))
		}
		fold := func(title string, l claimList) {
			if len(l.Rows) > 0 {
				fmt.Fprintf(&md, "\n<details><summary>%s</summary>\n\n%s\n</details>\n", html.EscapeString(title), l.Markdown())
			}
		}
		own := g.claims(true)
		fold("The paper's own claims: "+own.tally(), own)
		fold(g.othersTitle(), g.claims(false))
	}
	return md.Bytes()
}
