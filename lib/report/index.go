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

// paper returns the first word of the study's name that does not name its data.
func (s entry) paper() string {
	words, data := strings.Split(s.folder, "-"), strings.Split(s.Manifest.Data.Dataset, "-")
	return words[max(0, slices.IndexFunc(words, func(word string) bool { return !slices.Contains(data, word) }))]
}

// heading returns the shortest text that a study's title has before a colon, or else the paper's word.
func heading(studies []entry) string {
	var heads []string
	for _, s := range studies {
		if head, _, ok := strings.Cut(s.Manifest.Title, ": "); ok {
			heads = append(heads, head)
		}
	}
	if len(heads) == 0 {
		return studies[0].paper()
	}
	return slices.MinFunc(heads, func(a, b string) int { return len(a) - len(b) })
}

// Index returns index.html and README.md, which sum up the scores and the claims
// of the studies stored in the folders of dir.
func Index(dir string) ([]File, error) {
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
	slices.SortStableFunc(studies, func(a, b entry) int { return cmp.Compare(a.paper(), b.paper()) })
	papers := lists.GroupBy(studies, entry.paper)
	return []File{{"index.html", indexPage(papers)}, {"README.md", indexMarkdown(papers)}}, nil
}

// WriteIndex writes the files of [Index] into dir. It replaces only files that it wrote.
func WriteIndex(dir string) error {
	files, err := Index(dir)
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
func verdicts(papers [][]entry) *figure.Table {
	kinds := []string{"holds", "fails", "holds in simulation", "fails in simulation", "cannot be tested", "undefined"}
	counts := each(papers, func(studies []entry) map[string]int {
		count := map[string]int{}
		for _, s := range studies {
			for _, claim := range s.tables["claims.csv"] {
				count[claim.Text("verdict")]++
			}
		}
		return count
	})
	kinds = slices.DeleteFunc(kinds, func(kind string) bool {
		return !slices.ContainsFunc(counts, func(count map[string]int) bool { return count[kind] > 0 })
	})
	t := figure.NewTable(append([]string{"paper", "studies"}, kinds...)...)
	for i, studies := range papers {
		t.Row(append([]any{heading(studies), len(studies)}, each(kinds, func(kind string) any { return counts[i][kind] })...)...)
	}
	t.Note = "Claims by verdict. A score from a rig that is not public cannot be tested."
	return t
}

// gist sums a study up in a line.
func (s entry) gist() string {
	data := s.data()
	if s.Simulated {
		data += " (simulated)"
	}
	scores := "no honest score"
	if honest := s.spread(s.only(false).cells); honest != "" {
		scores = honest + " on new units"
	}
	if leaky := s.spread(s.only(true).cells); leaky != "" {
		scores += "; " + leaky + " on leaky splits"
	}
	return fmt.Sprintf("Data: %s. %s", data, sentence(prose(s.metric(""))+" over its models and splits: "+scores))
}

func (s entry) link(file string) string { return "./" + url.PathEscape(s.folder) + "/" + file }

func indexPage(papers [][]entry) []byte {
	return render("index.html", map[string]any{
		"Mark": indexMark, "Verdicts": onPage(verdicts(papers), len(papers), ""),
		"Papers": each(papers, func(studies []entry) any {
			return map[string]any{"Heading": heading(studies), "Studies": each(studies, func(s entry) any {
				return map[string]any{"Title": s.title(), "Name": s.folder, "Link": s.link("report.html"), "Gist": s.gist(),
					"Claims": s.claimsOnPage()}
			})}
		}),
	})
}

func indexMarkdown(papers [][]entry) []byte {
	var md bytes.Buffer
	plain := figure.PlainMarkdown
	fmt.Fprintf(&md, "# Results\n\n%s For a browser there is [index.html](index.html), and a `report.html` in each folder.\n\n%s", indexMark, verdicts(papers).Markdown())
	for _, studies := range papers {
		fmt.Fprintf(&md, "\n## %s\n", plain(heading(studies)))
		for _, s := range studies {
			fmt.Fprintf(&md, "\n### %s\n\n[%s](%s). %s\n", plain(s.title()), plain(s.folder), s.link("summary.md"), plain(s.gist()))
			if claims := s.ClaimsTable(); len(claims.Rows) > 0 {
				md.WriteString("\n" + claims.Markdown())
			}
		}
	}
	return md.Bytes()
}
