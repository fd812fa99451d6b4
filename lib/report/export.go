package report

import (
	"io"
	"slices"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/task"
	"github.com/faultlab-go/faultlab/lib/trained"
)

// Features writes a task's features as CSV: one row per window, in catalog and time order.
func Features(w io.Writer, t *task.Task) error {
	header := []string{"row", "recording", "start", "label", "unit"}
	fixed := len(header)
	for _, name := range t.Columns() {
		if slices.Contains(header[:fixed], name) { // a table's own column
			name = "feature." + name
		}
		header = append(header, name)
	}
	s := newSheet(w, header...)
	x := t.X()
	for i, r := range t.Rows() {
		s.row(r.Number, t.Recording(r).ID, r.Start, t.Classes()[r.Class], t.UnitNames()[r.Unit], x[i])
	}
	return s.close()
}

// Folds writes the folds of splits as CSV, one row per window and fold. Each window has the number that [Features]
// gives it.
func Folds(w io.Writer, plans ...*eval.Plan) error {
	s := newSheet(w, "split", "round", "fold", "row", "side")
	for _, p := range plans {
		for _, f := range p.Folds {
			for _, number := range f.Train.Numbers() {
				s.row(p.Name, f.Round, f.Number, number, "train")
			}
			for _, number := range f.Test.Numbers() {
				s.row(p.Name, f.Round, f.Number, number, "test")
			}
		}
	}
	return s.close()
}

// Answers writes a trained model's predictions as CSV, one row per recording.
func Answers(w io.Writer, answers []trained.Answer) error {
	s := newSheet(w, "recording", "class", "share", "windows", "warning", "reason")
	for _, a := range answers {
		s.row(a.Recording, a.Class, a.Share, len(a.Windows), a.Warning, a.Reason)
	}
	return s.close()
}

// WindowAnswers writes a trained model's predictions as CSV, one row per window, with the score of each of its
// classes.
func WindowAnswers(w io.Writer, answers []trained.Answer, classes []string) error {
	header := []string{"recording", "start", "class", "warning"}
	for _, class := range classes {
		header = append(header, "score_"+class)
	}
	s := newSheet(w, append(header, "reason")...)
	for _, a := range answers {
		for _, window := range a.Windows {
			s.row(a.Recording, window.Start, window.Class, a.Warning, window.Scores, make([]string, len(classes)-len(window.Scores)), window.Reason)
		}
	}
	return s.close()
}

// Importances writes permutation importances as CSV.
func Importances(w io.Writer, found []eval.Importance) error {
	s := newSheet(w, "feature", "importance", "low", "high")
	for _, i := range found {
		s.row(i.Feature, i.Value, i.Low, i.High)
	}
	return s.close()
}
