package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// The values of hold_out that are no column.
const (
	byWindow  = "window"
	byStretch = "stretch"
)

// A splitPoint is a split with one point of its sweep filled in.
type splitPoint struct {
	Split
	point eval.Point
}

func (m *Manifest) splitPoints() ([]splitPoint, error) {
	splits := m.Splits
	if len(splits) == 0 {
		splits = []Split{{}}
	}
	var all []splitPoint
	for _, s := range splits {
		base := cmp.Or(s.Name, "by-"+cmp.Or(s.HoldOut, "unit"))
		sweep, err := s.sweep()
		if err != nil {
			return nil, fmt.Errorf("split %s: %w", base, err)
		}
		if len(all)+len(sweep) > MaxPoints {
			return nil, fmt.Errorf("split %s: the limit is %d splits", base, MaxPoints)
		}
		s.Sweep, s.Transfer = nil, nil
		for _, values := range sweep {
			p := splitPoint{point: eval.NewPoint(base, values)}
			p.Split, err = s.with(values)
			if err != nil {
				return nil, fmt.Errorf("split %s: sweep: %w", p.point.Name, err)
			}
			all = append(all, p)
		}
	}
	return all, lists.Unique("split", lists.Map(all, splitPoint.name))
}

// sweep returns the points of the split's sweep, each with every pair of a transfer.
func (s Split) sweep() (all []param.Values, err error) {
	sweep, err := points(s.Sweep)
	switch n := len(s.Transfer); {
	case err != nil || n == 0:
		return sweep, err
	case n < 2 || len(s.Train)+len(s.Test) > 0:
		return nil, errors.New("transfer needs two or more values, and cannot be combined with train or test")
	case len(sweep)*n*(n-1) > MaxPoints:
		return nil, fmt.Errorf("the limit is %d splits", MaxPoints)
	}
	for _, point := range sweep {
		all = append(all, lists.Map(eval.TransferPairs(s.Transfer), func(pair param.Values) param.Values { return param.Overlay(point, pair) })...)
	}
	return all, nil
}

func (p splitPoint) name() string { return p.point.Name }

// with returns a copy of s in which the given keys are set. The key where.COLUMN sets one column of where.
func (s Split) with(point param.Values) (changed Split, err error) {
	if len(point) == 0 {
		return s, nil
	}
	keys := param.Values{}
	for key, value := range point {
		column, isColumn := strings.CutPrefix(key, "where.")
		switch {
		case isColumn:
			s.Where = param.Overlay(s.Where, param.Values{column: value})
		case key == eval.SourceKey || key == eval.TargetKey: // a point may name one value for a list
			keys[key] = param.Items(value)
		default:
			keys[key] = value
		}
	}
	var table param.Values
	text, err := toml.Marshal(s)
	if err := cmp.Or(err, toml.Unmarshal(text, &table)); err != nil {
		return s, err
	}
	text, err = toml.Marshal(param.Overlay(table, keys))
	if err != nil {
		return s, err
	}
	if err := decode(text, &changed); err != nil {
		_, reason, _ := strings.Cut(err.Error(), ": ") // the line is of no file
		return s, errors.New(reason)
	}
	return changed, nil
}

// splits returns an [eval.Split] for each point of each [[split]].
func (m *Manifest) splits() ([]eval.Splitter, error) {
	points, err := m.splitPoints()
	if err != nil {
		return nil, err
	}
	splits := make([]eval.Split, len(points))
	for i, p := range points {
		splits[i] = eval.Split{Name: p.point.Base, Sweep: p.point.Sweep, Rounds: p.Rounds, Where: p.Where, Overlap: p.Overlap, Estimates: p.Estimates,
			TrainUnits: p.TrainUnits, TrainWindows: p.TrainWindows}
		splits[i].Splitter, err = p.splitter()
		if err == nil && p.CountsLike != "" {
			names := lists.Map(points, splitPoint.name)
			if at := slices.Index(names, p.CountsLike); at >= 0 {
				splits[i].Like = &splits[at]
			} else {
				err = fmt.Errorf("counts_like: %w", lists.Unknown("split", p.CountsLike, names))
			}
		}
		if err != nil {
			return nil, fmt.Errorf("split %s: %w", p.name(), err)
		}
	}
	return eval.Splitters(splits), nil
}

func (s Split) splitter() (splitter eval.Splitter, err error) {
	if err := s.checkKeys(); err != nil {
		return nil, err
	}
	switch {
	case s.TrainCount != nil:
		train, trainErr := classCounts(s.TrainCount)
		test, testErr := classCounts(s.TestCount)
		splitter, err = eval.Draw{Train: train, Test: test, InnerFolds: s.InnerFolds}, cmp.Or(trainErr, testErr)
	case len(s.Listed) > 0:
		texts := func(fold []any) []string { return param.Texts(fold) }
		rounds := lists.Map(s.Listed, func(round [][]any) [][]string { return lists.Map(round, texts) })
		splitter = eval.Listed{Column: s.HoldOut, Rounds: rounds}
	case s.Baseline != nil:
		splitter = eval.Baseline{Column: s.HoldOut, From: s.Baseline.Where, Windows: s.Baseline.Windows}
	case s.HoldOut == byWindow:
		splitter = eval.Shuffle{Folds: s.Folds, TestShare: s.TestShare, InnerFolds: s.InnerFolds}
	case s.HoldOut == byStretch:
		splitter = eval.Stretch{Folds: s.Folds, InnerFolds: s.InnerFolds}
	default:
		splitter = eval.HoldOut{Column: s.HoldOut, Folds: s.Folds, LeaveOneOut: s.LeaveOneOut,
			Test: param.Texts(s.Test), Train: param.Texts(s.Train), TestShare: s.TestShare,
			OnePer: s.OnePer, Draws: s.Draws, InnerFolds: s.InnerFolds}
	}
	if also := s.AlsoHoldOut; also != nil {
		splitter = eval.Apart{Splitter: splitter, Column: also.Column, Where: also.Where}
	}
	return splitter, err
}

// checkKeys refuses keys that do not go together.
func (s Split) checkKeys() error {
	column := s.HoldOut != byWindow && s.HoldOut != byStretch
	var rules []string
	for _, rule := range []struct {
		key, needs string
		set, fits  bool
	}{
		{"folds", "", s.Folds != 0, true},
		{"leave_one_out", "a column", s.LeaveOneOut, column},
		{"test", "a column", len(s.Test) > 0, column},
		{"train", "a column", len(s.Train) > 0 && len(s.Test) == 0, column},
		{"test_share", `a column or "window"`, s.TestShare != 0, s.HoldOut != byStretch},
		{"train_count", `"window"`, s.TrainCount != nil, s.HoldOut == byWindow},
		{"one_per", "a column", len(s.OnePer) > 0, column},
		{"listed", "a column", len(s.Listed) > 0, column},
		{"baseline", "a column", s.Baseline != nil, column},
		{"counts_like", `"window"`, s.CountsLike != "", s.HoldOut == byWindow},
	} {
		if rule.set && !rule.fits {
			return fmt.Errorf("%s needs hold_out to be %s", rule.key, rule.needs)
		}
		if rule.set {
			rules = append(rules, rule.key)
		}
	}
	switch {
	case len(rules) > 1:
		return fmt.Errorf("%s cannot be used together", strings.Join(rules, " and "))
	case s.TestCount != nil && s.TrainCount == nil:
		return errors.New("test_count needs train_count")
	case s.InnerFolds != 0 && len(s.Listed) > 0:
		return errors.New("listed and inner_folds cannot be used together: the inner folds are the other listed folds")
	case s.Draws != 0 && len(s.OnePer) == 0:
		return errors.New("draws needs one_per")
	}
	return nil
}

// classCounts reads a number of windows for every class, or a table of them by class.
func classCounts(value any) (eval.Counts, error) {
	if value == nil {
		return nil, nil
	}
	table, ok := value.(map[string]any)
	if !ok {
		table = map[string]any{"*": value}
	}
	counts := eval.Counts{}
	for _, class := range slices.Sorted(maps.Keys(table)) {
		n, err := strconv.Atoi(param.Text(table[class]))
		if err != nil {
			return nil, fmt.Errorf("a count of windows must be a whole number, or a table with one whole number per "+
				"class, but it is %v", table[class])
		}
		counts[class] = n
	}
	return counts, nil
}
