package report

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A Paper is a group of studies in the index. docs/results.md describes each field under its key.
type Paper struct {
	Title         string   `toml:"title"`
	Order         int      `toml:"order"`
	Studies       []string `toml:"studies"`
	Claims        string   `toml:"claims"`
	Data          string   `toml:"data"`
	Reproduced    string   `toml:"reproduced"`
	NotReproduced string   `toml:"not_reproduced"`
	Figure        string   `toml:"figure"` // one of Studies
}

// ReadPapers reads the TOML files that match a pattern, one file per paper. It sorts the papers by their Order;
// those without one come last.
func ReadPapers(pattern string) (papers []Paper, err error) {
	paths, err := filepath.Glob(pattern)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		p, err := readPaper(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		papers = append(papers, p)
	}
	place := func(p Paper) int { return cmp.Or(p.Order, 1<<30) }
	slices.SortStableFunc(papers, func(a, b Paper) int { return cmp.Compare(place(a), place(b)) })
	return papers, nil
}

func readPaper(path string) (p Paper, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return p, err
	}
	if err := toml.Unmarshal(text, &p); err != nil {
		return p, err
	}
	if p.Figure != "" && !slices.Contains(p.Studies, p.Figure) {
		return p, fmt.Errorf("figure: %w", lists.Unknown("study", p.Figure, p.Studies))
	}
	return p, nil
}

// A field is a text under its heading.
type field struct{ Heading, Text string }

// fields returns those of the paper's four texts that it has.
func (p Paper) fields() []field {
	all := []field{{"What the paper claims",
		p.Claims}, {"Our data", p.Data}, {"Reproduced", p.Reproduced}, {"Not reproduced", p.NotReproduced}}
	return lists.Filter(all, func(f field) bool { return f.Text != "" })
}

// A group is a paper with those of its studies that are stored.
type group struct {
	Paper
	entries []entry
}

// groups puts each study under the first paper that lists it, and the rest under a last heading.
func groups(studies []entry, papers []Paper) (all []group) {
	for _, p := range papers {
		place := func(e entry) int { return slices.Index(p.Studies, e.folder) }
		listed := func(e entry) bool { return place(e) >= 0 }
		own := lists.Filter(studies, listed)
		slices.SortFunc(own, func(a, b entry) int { return place(a) - place(b) })
		if len(own) > 0 {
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

// A claimList is some of a group's claims.
type claimList struct {
	*table
	verdicts []eval.Verdict
}

// claims lists the paper's own claims, or all the others.
func (g group) claims(papersOwn bool) claimList {
	l := claimList{table: newTable("verdict", "claim", "ours", "origin", "study")}
	for _, s := range g.entries {
		for _, c := range s.Result.Claims {
			if (c.Origin == eval.FromPaper) != papersOwn {
				continue
			}
			ours := marked(ourFigure(c), c.Leaky)
			if bounds(c) != "" {
				ours += "; holds if " + bounds(c)
			}
			text := joined(joined(c.Text, ". The paper: ", c.Paper), ". Conditions: ", c.Conditions)
			l.row(verdictCell(c), styled{text, "long"}, styled{ours, "wrap"}, styled{source(c), "wrap"},
				linked{s.folder, s.link("report.html#claims")})
			l.verdicts = append(l.verdicts, c)
		}
	}
	return l
}

// tally counts the claims by verdict, as in "holds (3), undecided (1)".
func (l claimList) tally() string {
	order := []eval.Outcome{eval.Holds, eval.Fails, eval.Undecided, eval.PremiseNotMet, eval.Untestable, eval.Undefined}
	byVerdict := lists.GroupBy(l.verdicts, eval.Verdict.String)
	slices.SortFunc(byVerdict, func(a, b []eval.Verdict) int {
		return cmp.Or(slices.Index(order, a[0].Outcome)-slices.Index(order, b[0].Outcome), cmp.Compare(a[0].String(), b[0].String()))
	})
	count := func(same []eval.Verdict) string { return fmt.Sprintf("%s (%d)", same[0], len(same)) }
	return strings.Join(lists.Map(byVerdict, count), ", ")
}
