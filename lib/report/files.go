package report

import (
	"encoding/json"
	"errors"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/figure"
)

// A File is one file of a study's results.
type File struct {
	Name    string
	Content []byte
}

// Files returns every file of a newly computed result except run.json, with inputs before the results that depend
// on them. The same result gives the same bytes.
func Files(r *eval.Result) ([]File, error) {
	if r.Task == nil {
		return nil, errors.New("a stored result cannot be written again; copy its folder instead")
	}
	files := []File{{"manifest.toml", []byte(r.Manifest)}}
	if r.Manifest == "" {
		outline, err := json.MarshalIndent(r.Outline(), "", "  ")
		if err != nil {
			return nil, err
		}
		files = []File{{outlineFile, append(outline, '\n')}}
	}
	for _, t := range tables {
		files = append(files, File{t.file, t.csv(r)})
	}
	for _, c := range r.Copies {
		files = append(files, File(c))
	}
	return append(files, Of(r).drawn()...), nil
}

// drawn returns the files that only show what the tables hold.
func (v *View) drawn() (files []File) {
	add := func(name string, t *figure.Table) {
		if len(t.Rows) > 0 {
			files = append(files, File{name + ".md", []byte(t.Markdown())}, File{name + ".tex", []byte(t.LaTeX())})
		}
	}
	add("summary", v.honestFirst().SummaryTable())
	if len(v.cells) <= mostRows {
		add("table", v.PaperTable())
	}
	add("claims", v.ClaimsTable())
	if f := v.confusionPanels(); f != nil {
		files = append(files, File{"confusion.svg", f.SVG()})
	}
	scores := v.ScoresFigure("").SVG()
	return append(files, File{"scores.svg", scores}, File{"report.html", v.page(scores)})
}
