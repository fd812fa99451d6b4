package verify

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib"
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/report"
)

// A lasting table holds inputs or plain scores, which another release should reproduce.
// Intervals, tests, verdicts, the audit and all that is drawn may improve between releases.
type lasting struct {
	file    string
	key     []string
	columns []string // nil for all that both releases write
}

var (
	lastingInputs = []lasting{
		{"inputs.csv", []string{"file"}, nil},
		{"recordings.csv", []string{"recording"}, nil},
	}
	lastingFolds  = lasting{"folds.csv", []string{"split", "round", "fold"}, []string{"train", "test"}}
	lastingScores = []lasting{
		{"hyperparameters.csv", []string{"split", "model", "round", "fold"}, []string{"chosen", "inner_score"}},
		{"scores.csv", []string{"split", "model", "round", "fold", "metric"}, []string{"value"}},
		{"summary.csv", []string{"split", "model", "metric"}, []string{"value"}},
		{"confusion.csv", []string{"split", "model", "truth", "predicted"}, []string{"count"}},
		{"units.csv", []string{"split", "model", "unit", "class"}, []string{"tested", "right"}},
	}
)

// release names the release that wrote the results. The first did not record its number.
func (s stored) release() string { return cmp.Or(s.Version, "0.1.0") }

// asMeant returns a manifest with the meaning that it had for the release that wrote the results.
// In the first release, a split on the unit that named no rule had one fold per unit.
func (s stored) asMeant(m *experiment.Manifest) *experiment.Manifest {
	if s.Version != "" {
		return m
	}
	meant := *m
	meant.Splits = slices.Clone(m.Splits)
	if len(meant.Splits) == 0 {
		meant.Splits = []experiment.Split{{}}
	}
	for i, split := range meant.Splits {
		onUnit := split.HoldOut == "" || strings.EqualFold(split.HoldOut, m.Data.Unit)
		hasRule := split.Folds != 0 || split.TestShare != 0 || len(split.Test)+len(split.OnePer)+len(split.Sweep) > 0
		if onUnit && !hasRule {
			meant.Splits[i].LeaveOneOut = true
		}
	}
	return &meant
}

// acrossReleases compares results that another release wrote. It requires the same inputs and
// scores, and says what else has changed.
func (s stored) acrossReleases(l *allowance, b builds, files []report.File) Check {
	now := map[string][]byte{}
	for _, f := range files {
		now[f.Name] = f.Content
	}
	made := fmt.Sprintf("made by faultlab %s, and recomputed by %s", s.release(), lib.Version)
	inputs := s.manifestDifference(now[manifestFile])
	for _, t := range lastingInputs {
		inputs = cmp.Or(inputs, l.firstChange(t, s.files[t.file], now[t.file], nil))
	}
	if inputs != "" {
		return differs("input changed: "+inputs, made)
	}
	recut := recutSplits(s.files[lastingFolds.file], now[lastingFolds.file])
	for _, t := range append([]lasting{lastingFolds}, lastingScores...) {
		d := l.firstChange(t, s.files[t.file], now[t.file], recut)
		if d != "" {
			advice := "CHANGELOG.md lists the changes, and the release that made the results can check them exactly"
			return differs("first difference: "+d, "no input changed; "+made, cmp.Or(b.advice(), advice))
		}
	}

	c := Check{Agrees, []string{made + "; the inputs are the same, and so are the scores that were compared"}}
	if l.rounding || len(l.skipped) > 0 {
		allowed := l.check(b.String(), nil)
		c = Check{allowed.Outcome, append([]string{made}, allowed.Notes...)}
	}
	if len(l.retrained) > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("that release trained networks with different rounding, so only their summaries "+
			"were compared, within a tolerance; the largest difference is %.2g", l.largest))
	}
	if len(recut) > 0 {
		c.Outcome = PartlyRun
		c.Notes = append(c.Notes, "not compared: the scores of "+lists.Text(recut)+", because this release makes different folds; see CHANGELOG.md")
	}
	c.Notes = append(c.Notes, s.changes(l, now)...)
	return c
}

func keyOf(r report.Record, columns []string) string {
	return strings.Join(lists.Map(columns, r.Text), "\x00")
}

// recutSplits lists the splits whose folds are not the stored ones.
func recutSplits(stored, computed []byte) (names []string) {
	bySplit := func(content []byte) map[string][]string {
		rows, _ := report.ReadRecords(content, "") // the checksum has passed, so a run wrote it
		folds := map[string][]string{}
		for _, r := range rows {
			folds[r.Text("split")] = append(folds[r.Text("split")], keyOf(r, slices.Concat(lastingFolds.key, lastingFolds.columns)))
		}
		return folds
	}
	now := bySplit(computed)
	for name, folds := range bySplit(stored) {
		if !slices.Equal(folds, now[name]) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// firstChange describes the first stored row that is not reproduced, leaving out the given splits.
// A release may add rows of scores, as for a new metric, but not inputs.
func (l *allowance) firstChange(t lasting, stored, computed []byte, splits []string) string {
	was, err := l.records(stored)
	if err != nil {
		return fmt.Sprintf("%s is damaged: %v", t.file, err)
	}
	rows, _ := l.records(computed) // a sheet wrote it
	now := map[string]numbered{}
	for _, r := range rows {
		now[keyOf(r.Record, t.key)] = r
	}
	for _, old := range was {
		r, ok := now[keyOf(old.Record, t.key)]
		if slices.Contains(splits, old.Text("split")) || l.network(old.Record) != nil && t.file != "summary.csv" {
			continue
		}
		if !ok {
			return fmt.Sprintf("%s, %s: stored, but not recomputed", t.file, old)
		}
		for _, column := range sharedColumns(old.Record, r.Record) {
			a, b := old.Text(column), r.Text(column)
			matters := t.columns == nil || slices.Contains(t.columns, column)
			if matters && a != b && !l.allows(t.file, column, old.Record, r.Record) {
				return fmt.Sprintf("%s, %s, column %s: %s", t.file, old, column, contrast(a, b))
			}
		}
	}
	if t.columns == nil && len(rows) > len(was) {
		return fmt.Sprintf("%s: stored %d rows, now %d", t.file, len(was), len(rows))
	}
	return ""
}

func sharedColumns(a, b report.Record) []string {
	return lists.Filter(a.Columns(), func(column string) bool { return slices.Contains(b.Columns(), column) })
}

// changes returns notes on the files that this release writes differently, and on claims whose verdicts have changed.
func (s stored) changes(l *allowance, now map[string][]byte) (notes []string) {
	var tables, drawn []string
	for _, name := range s.Files {
		switch {
		case bytes.Equal(s.files[name], now[name]):
		case strings.HasSuffix(name, ".csv"):
			what := changedColumns(name, s.files[name], now[name])
			if what != "" {
				tables = append(tables, name+" ("+what+")")
			}
		case name != manifestFile:
			drawn = append(drawn, name)
		}
	}
	if len(tables) > 0 {
		notes = append(notes, "changed, and checked only against the checksum in run.json: "+strings.Join(tables, ", "))
	}
	if len(drawn) > 0 {
		notes = append(notes, "drawn differently, and checked only against the checksum in run.json: "+strings.Join(drawn, ", "))
	}
	was, _ := l.records(s.files["claims.csv"])
	claims, _ := l.records(now["claims.csv"])
	for i := range min(len(was), len(claims)) {
		a, b := was[i].Text("verdict"), claims[i].Text("verdict")
		if a != b {
			notes = append(notes, fmt.Sprintf("the verdict was %q, and is now %q: %s", a, b, was[i].Text("claim")))
		}
	}
	return notes
}

// changedColumns names the stored columns that have other values now, or says that the number of rows changed.
func changedColumns(file string, stored, computed []byte) string {
	was, _ := report.ReadRecords(stored, "")
	now, _ := report.ReadRecords(computed, "")
	at := slices.IndexFunc(lastingScores, func(t lasting) bool { return t.file == file })
	if at >= 0 { // rows that were added are no change to the stored ones
		key, known := lastingScores[at].key, map[string]bool{}
		for _, r := range was {
			known[keyOf(r, key)] = true
		}
		now = lists.Filter(now, func(r report.Record) bool { return known[keyOf(r, key)] })
	}
	if len(was) != len(now) {
		return fmt.Sprintf("%d rows, now %d", len(was), len(now))
	}
	var changed []string
	for i := range was {
		for _, column := range was[i].Columns() {
			if was[i].Text(column) != now[i].Text(column) && !slices.Contains(changed, column) {
				changed = append(changed, column)
			}
		}
	}
	return strings.Join(changed, ", ")
}
