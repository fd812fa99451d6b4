package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/bearing"
)

// setupColumns is the number of columns of the feature set "setup", which precede the samples.
const setupColumns = 6

// checkBaseline refuses training rows that are not recordings of a healthy bearing, or too many of them.
func checkBaseline(train Data, healthy int) error {
	columns := train.Columns
	if len(columns) <= setupColumns || !strings.HasSuffix(columns[0], "rate") ||
		!strings.HasSuffix(columns[len(columns)-1], fmt.Sprint(".", len(columns)-setupColumns-1)) {
		return errors.New(`with baseline, the model diagnoser needs features = ["setup", "raw"], and one channel`)
	}
	if len(train.Y) > bearing.MaxBaseline || slices.ContainsFunc(train.Y, func(c int) bool { return c != healthy }) {
		return fmt.Errorf("with baseline, the model diagnoser trains on up to %d healthy windows: use a split with baseline",
			bearing.MaxBaseline)
	}
	return nil
}

func analyzeRow(row []float64) (bearing.Analysis, error) {
	orders := bearing.Orders{BPFI: row[2], BPFO: row[3], BSF: row[4], FTF: row[5]}
	return bearing.DefaultMethod().Analyze(row[setupColumns:], row[0], row[1], orders)
}

// compare returns a function that gives the verdict on a row against the baseline, and its likeliest fault.
func (r rules) compare() (judge, error) {
	baseline := make([]bearing.Analysis, len(r.Baseline))
	for i, row := range r.Baseline {
		a, err := analyzeRow(row)
		if err != nil {
			return nil, fmt.Errorf("the baseline: %w", err)
		}
		baseline[i] = a
	}
	return func(row []float64) (verdict, fault string, err error) {
		a, err := analyzeRow(row)
		if err != nil {
			return "", "", err
		}
		verdict, _ = a.Verdict(baseline...)
		if slices.Contains(bearing.Faults, verdict) {
			return verdict, verdict, nil
		}
		return verdict, a.Grounds().Fault, nil
	}, nil
}
