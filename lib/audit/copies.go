package audit

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/trace"
	"github.com/faultlab-go/faultlab/lib/task"
)

const dropCopies = "keep only one recording of each group in the catalog, or remove a channel that they share by design"

// copies returns the groups of recordings that are copies of each other. In a
// feature table they are rows that agree in features too detailed to agree by chance.
func (a *auditor) copies() [][]int {
	recordings := lists.Map(a.task.FirstRows(), recordingOf)
	var groups [][]int
	if len(a.task.Spec().Channels) == 0 && len(a.features) > 0 {
		x := a.features[0].X()
		groups = lists.Filter(lists.Gather(len(x), func(r int) [sha256.Size]byte { return rowKey(x[r]) }), func(same []int) bool {
			return len(same) > 1 && detailed(x[same[0]])
		})
	} else {
		groups = trace.Copies(lists.Map(recordings, func(r int) []trace.Trace { return a.task.Surveys()[r].Traces }))
		groups = append(groups, a.alteredCopies(recordings, groups)...)
	}
	return lists.Map(groups, func(group []int) []int { return lists.Pick(recordings, group) })
}

// alteredCopies returns the groups of resampled, filtered or noisy copies that the exact groups do not cover. It ignores
// those within one unit: they do no harm, and a machine that repeats its stroke exactly would look the same.
func (a *auditor) alteredCopies(recordings []int, exact [][]int) [][]int {
	if isConfirmed(a.task, a.task.Spec().Unit) {
		return nil
	}
	known := map[string]bool{}
	for _, group := range exact {
		known[lists.Ranges(group)] = true
	}
	groups := trace.AlteredCopies(lists.Map(recordings, func(r int) []trace.Grain { return a.task.Surveys()[r].Grains }))
	return lists.Filter(groups, func(group []int) bool {
		return !known[lists.Ranges(group)] && !a.oneUnit(lists.Pick(recordings, group))
	})
}

// detailed reports a row of eight different values, or of three with five or more digits.
func detailed(row []float64) bool {
	values, precise := lists.Distinct(row), 0
	for _, v := range values {
		if short, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 4, 64), 64); short != v {
			precise++
		}
	}
	return len(values) >= 8 || precise >= 3
}

func rowKey(row []float64) [sha256.Size]byte {
	bits, _ := binary.Append(nil, binary.LittleEndian, row) // which fails only for a type of no fixed size
	return sha256.Sum256(bits)
}

// straddling returns the groups of copies that some fold has on both sides, as different recordings.
func straddling(folds []task.Fold, copies [][]int) [][]int {
	if len(copies) == 0 {
		return nil
	}
	across := make([]bool, len(copies))
	for _, f := range folds {
		trained, tested := hasRecording(f.Train), hasRecording(f.Test)
		for g, group := range copies {
			a, b := lists.Filter(group, trained), lists.Filter(group, tested)
			across[g] = across[g] || len(a) > 0 && len(b) > 0 && len(lists.Distinct(slices.Concat(a, b))) > 1
		}
	}
	return lists.Pick(copies, lists.Filter(lists.Count(len(copies)), func(g int) bool { return across[g] }))
}

// across returns the groups of copies that a split has, or could as well have, on both sides.
func (a *auditor) across(s Split, copies [][]int) [][]int {
	if s.AnyUnit {
		within := straddling([]task.Fold{{Train: s.Task, Test: s.Task}}, copies)
		if ofTwoUnits := slices.DeleteFunc(within, a.oneUnit); len(ofTwoUnits) > 0 {
			return ofTwoUnits
		}
	}
	return straddling(s.Folds, copies)
}

// hasRecording returns a function that reports whether t has rows of a recording.
func hasRecording(t *task.Task) func(recording int) bool {
	held := lists.Map(t.FirstRows(), recordingOf)
	return func(recording int) bool {
		_, found := slices.BinarySearch(held, recording)
		return found
	}
}

func (a *auditor) oneUnit(recordings []int) bool {
	unit := func(r int) string { return a.task.Catalog().Recordings[r].Attr[a.task.Spec().Unit] }
	return len(lists.Keys(recordings, unit)) == 1
}

func (a *auditor) listCopies(groups [][]int) string {
	return lists.Text(lists.Map(groups, func(group []int) string { return "(" + listRecordings(a.task, group) + ")" }))
}
