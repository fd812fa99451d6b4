package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// indexMark tells the index's files from others of the same names.
const indexMark = "Written by faultlab index."

// An entry is one stored study.
type entry struct {
	*View
	folder string
}

// A Paper is a group of studies in the index.
type Paper struct {
	Title   string   `toml:"title"`
	Studies []string `toml:"studies"`
}

// ReadPapers reads the TOML files that fit a pattern, of one paper each.
func ReadPapers(pattern string) (papers []Paper, err error) {
	paths, err := filepath.Glob(pattern)
	for _, path := range paths {
		var p Paper
		text, err := os.ReadFile(path)
		if err := cmp.Or(err, toml.Unmarshal(text, &p)); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		papers = append(papers, p)
	}
	return papers, err
}

// A group is a paper with those of its studies that are stored.
type group struct {
	Paper
	entries []entry
}

// groups puts each study under the first paper that lists it, and the rest under a last heading.
func groups(studies []entry, papers []Paper) (all []group) {
	for _, p := range papers {
		listed := func(e entry) bool { return slices.Contains(p.Studies, e.folder) }
		if own := lists.Filter(studies, listed); len(own) > 0 {
			all = append(all, group{p, own})
		}
		studies = slices.DeleteFunc(studies, listed)
	}
	if len(studies) > 0 && len(all) == 0 {
		return []group{{Paper{Title: "Studies"}, studies}}
	}
	if len(studies) > 0 {
		all = append(all, group{Paper{Title: "Other studies"}, studies})
	}
	return all
}

// Index returns index.html and README.md, which sum up the scores and the claims
// of the studies stored in the folders of dir.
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
		return nil, fmt.Errorf("no folder of %s holds results", dir)
	}
	grouped := groups(studies, papers)
	return []File{{"index.html", indexPage(grouped)}, {"README.md", indexMarkdown(grouped)}}, nil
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
			return fmt.Errorf("%s was not written by faultlab index; move it away first", path)
		}
	}
	for _, f := range files {
		if err := os.WriteFile(filepath.Join(dir, f.Name), f.Content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// verdicts counts each paper's claims by their verdicts.
func verdicts(papers []group) *table {
	kinds := []string{"holds", "fails", "holds in simulation", "fails in simulation", "cannot be tested", "undefined"}
	counts := lists.Map(papers, func(g group) map[string]int {
		count := map[string]int{}
		for _, s := range g.entries {
			for _, claim := range s.Result.Claims {
				count[claim.String()]++
			}
		}
		return count
	})
	kinds = slices.DeleteFunc(kinds, func(kind string) bool {
		return !slices.ContainsFunc(counts, func(count map[string]int) bool { return count[kind] > 0 })
	})
	t := newTable(append([]string{"paper", "studies"}, kinds...)...)
	for i, g := range papers {
		t.row(append([]any{g.Title, len(g.entries)}, lists.Map(kinds, func(kind string) any { return counts[i][kind] })...)...)
	}
	t.Note = "Claims by verdict. A score from a rig that is not public cannot be tested."
	return t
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

func indexPage(papers []group) []byte {
	return render("index.html", map[string]any{
		"Mark": indexMark, "Verdicts": verdicts(papers).onPage(len(papers), ""),
		"Papers": lists.Map(papers, func(g group) any {
			return map[string]any{"Heading": g.Title, "Studies": lists.Map(g.entries, func(s entry) any {
				return map[string]any{"Title": s.title(), "Name": s.folder, "Link": s.link("report.html"), "Gist": s.gist(),
					"Claims": s.claims().onPage(200, "claims.csv")}
			})}
		}),
	})
}

func indexMarkdown(papers []group) []byte {
	var md bytes.Buffer
	plain := figure.PlainMarkdown
	fmt.Fprintf(&md, "# Results\n\n%s For a browser there is [index.html](index.html), and a `report.html` in each folder.\n\n%s", indexMark, verdicts(papers).Markdown())
	for _, g := range papers {
		fmt.Fprintf(&md, "\n## %s\n", plain(g.Title))
		for _, s := range g.entries {
			fmt.Fprintf(&md, "\n### %s\n\n[%s](%s). %s\n", plain(s.title()), plain(s.folder), s.link("summary.md"), plain(s.gist()))
			if claims := s.ClaimsTable(); len(claims.Rows) > 0 {
				md.WriteString("\n" + claims.Markdown())
			}
		}
	}
	return md.Bytes()
}
