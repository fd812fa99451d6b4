package eval

import (
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// The keys of the sweep that [Transfer] makes.
const (
	SourceKey = "train"
	TargetKey = "test"
)

// Transfer returns a split for each ordered pair of a column's values, which trains on the
// first alone and tests on the second. They are the points of one sweep, called "by-" and the column.
func Transfer(column string, values ...any) (splits []Split) {
	for _, pair := range TransferPairs(values) {
		rule := HoldOut{Column: column, Train: param.Texts(pair[SourceKey]), Test: param.Texts(pair[TargetKey])}
		splits = append(splits, Split{Splitter: rule, Sweep: pair})
	}
	return splits
}

// Splitters returns splits as a study takes them.
func Splitters(splits []Split) []Splitter {
	return lists.Map(splits, func(s Split) Splitter { return s })
}

// TransferPairs returns the points of the sweep that [Transfer] makes.
func TransferPairs(values []any) (pairs []param.Values) {
	for i, source := range values {
		for j, target := range values {
			if i != j {
				pairs = append(pairs, param.Values{SourceKey: source, TargetKey: target})
			}
		}
	}
	return pairs
}
