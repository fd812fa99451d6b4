package audit

import (
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/task"
)

// leaks reports the units, recordings and samples that lie on both sides of a fold.
func leaks(t *task.Task, folds []task.Fold) []Finding {
	units := task.OnBothSides(folds, func(r task.Row) int { return r.Unit })
	if len(units) == 0 {
		return nil
	}
	fix := unitsFix(t, len(units))
	names := t.UnitNames()
	found := []Finding{{Check: UnitsCheck, Level: Leak, Fix: fix,
		Detail: fmt.Sprintf("%d of %d units are in both training and test: %s",
			len(units), len(names), lists.Text(lists.Pick(names, units)))}}
	recordings := task.OnBothSides(folds, recordingOf)
	if len(recordings) == 0 {
		return found
	}
	found = append(found, Finding{Check: "recordings", Level: Leak, Fix: fix,
		Detail: fmt.Sprintf("%d recordings are in both training and test: %s",
			len(recordings), listRecordings(t, recordings))})
	overlapping, tested := 0, 0
	for _, f := range folds {
		overlapping += f.Test.Filter(f.Train.Overlaps).Len()
		tested += f.Test.Len()
	}
	if overlapping > 0 {
		found = append(found, Finding{Check: "overlap", Level: Leak, Fix: "set overlap = 0, and " + fix,
			Detail: fmt.Sprintf("%d of %d test windows share samples with a training window", overlapping, tested)})
	}
	return found
}

// nearness measures how much nearer a fold's test rows lie to training than they would
// with their own unit held out: the median, over test rows, of the distance to the nearest
// row of another unit divided by that to the nearest row of any. It reads standardised
// features, and an even sample of a large table.
func nearness(trainRows, testRows *task.Task) []Finding {
	const mostTest, mostTrain, mostColumns = 200, 20_000, 64
	columns := spaced(len(trainRows.Columns()), mostColumns)
	sample := func(t *task.Task, most int) model.Data {
		d := t.Pick(spaced(t.Len(), most)...).Data()
		d.X = lists.Map(d.X, func(row []float64) []float64 { return lists.Pick(row, columns) })
		return d
	}
	train, test := sample(trainRows, mostTrain), sample(testRows, mostTest)
	scaler := model.FitScaler(train.X)
	panels, squares := vec.Panels(scaler.Apply(train.X)), make([]vec.Block, 1)
	var ratios []float64
	for n, row := range scaler.Apply(test.X) {
		nearest, other := math.Inf(1), math.Inf(1)
		for k, unit := range train.Units {
			if k%vec.Width == 0 {
				panels[k/vec.Width].Distances(squares, row)
			}
			if d := squares[0][k%vec.Width]; d < other {
				nearest = min(nearest, d)
				if unit != test.Units[n] {
					other = d
				}
			}
		}
		if ratio := math.Sqrt(other / nearest); !math.IsNaN(ratio) && !math.IsInf(ratio, 0) {
			ratios = append(ratios, ratio)
		}
	}
	if len(ratios) == 0 {
		return nil
	}
	slices.Sort(ratios)
	median := ratios[len(ratios)/2]
	f := Finding{Check: "nearness", Level: Leak, Fix: "report the score on held-out units instead of this score",
		Detail: fmt.Sprintf("test windows are %.1f times closer to the training windows than they would be if their "+
			"own unit were held out", median)}
	if median < 1.05 {
		f.Level = Warning
		f.Detail = "most test windows are not closer to their own unit than to other units, but a model may still " +
			"recognise the unit"
	}
	return []Finding{f}
}

// spaced returns at most so many of the numbers below n, evenly spaced.
func spaced(n, most int) []int {
	kept := make([]int, min(most, n))
	for i := range kept {
		kept[i] = i * n / len(kept)
	}
	return kept
}
