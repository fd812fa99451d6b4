package experiment

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// Audit looks for leaks and confounds in the study of m, and fits nothing. What
// would stop a run, such as mixed rates, is a finding here.
func Audit(ctx context.Context, m *Manifest, o Options) ([]eval.Finding, error) {
	s, err := open(ctx, m, o)
	if err != nil {
		return nil, err
	}
	found, _ := s.audit()
	return found, nil
}

// audit returns the findings and, as an error too, one that would make an honest score
// wrong: a giveaway among the features, or a copy across a split that claims new units.
func (s *Study) audit() (found []eval.Finding, stop error) {
	giveaways := s.giveaways()
	stop = refusal(giveaways)
	found = slices.Concat(giveaways, s.Set.LoneClasses(), s.confounds(s.Set), s.faultyChannels(), s.mixedRates())
	copies := s.copies()
	const dropCopies = "keep one of each in the catalog, or leave out a channel that they share by design"
	if len(copies) > 0 {
		found = append(found, eval.Finding{Check: "copies", Level: eval.Leak, Detail: "identical or rescaled copies, whole or in part, under different names: " + s.listCopies(copies), Fix: dropCopies})
	}
	whole := slices.Clone(found)
	var x [][]float64
	for _, p := range s.Plans {
		own := p.Set.Leaks(p.Folds)
		if p.Leaky && len(s.Models) > 0 {
			if x == nil {
				x, _ = s.join(s.nearnessFeatures())
			}
			own = append(own, p.Set.Nearness(p.Folds[0], x)...)
		}
		if across := p.Set.Straddling(p.Folds, copies); len(across) > 0 {
			own = append(own, eval.Finding{Check: "copies", Level: eval.Leak, Detail: "copies are on both sides: " + s.listCopies(across), Fix: dropCopies})
			across = slices.DeleteFunc(across, s.oneUnit)
			if stop == nil && len(across) > 0 && (!p.Leaky || p.Rule.HoldOut == s.Set.Unit) {
				stop = fmt.Errorf("split %s claims new units, but has identical or rescaled copies on both sides: %s; %s", p.Name, s.listCopies(across), dropCopies)
			}
		}
		if p.refused != nil {
			own = append(own, p.refused.Finding)
		}
		if len(p.Set.Rows) < len(s.Set.Rows) { // its own where may bring faults that the whole has not
			own = append(own, slices.DeleteFunc(slices.Concat(p.Set.LoneClasses(), s.confounds(p.Set)), func(f eval.Finding) bool {
				return slices.ContainsFunc(whole, func(g eval.Finding) bool { return f.Check == g.Check && f.Fix == g.Fix })
			})...)
		}
		for _, f := range own {
			f.Split = p.Name
			found = append(found, f)
		}
	}
	return found, stop
}

// refusal returns the first of the findings as an error, or nil.
func refusal(found []eval.Finding) error {
	if len(found) == 0 {
		return nil
	}
	return fmt.Errorf("%s; %s", found[0].Detail, found[0].Fix)
}

// nearnessFeatures returns the features of the first model by name that has any
// but raw samples, whose distances mean little.
func (s *Study) nearnessFeatures() []FeatureSet {
	rank := func(c *Candidate) string { return fmt.Sprint(c.Features[0].Kind == "raw", c.Name) }
	return slices.MinFunc(s.Models, func(a, b *Candidate) int { return strings.Compare(rank(a), rank(b)) }).Features
}

// confounds tests the rate, the length and each attribute of the catalog. A column
// that mostly differs from row to row is a name, a checksum or a measurement.
func (s *Study) confounds(set *eval.Set) (found []eval.Finding) {
	test := func(name string, cell func(r int) string) {
		found = append(found, set.Confound(name, s.cells(cell))...)
	}
	signals := len(s.Manifest.Data.Channels) > 0
	if signals {
		test("rate", func(r int) string { return strconv.FormatFloat(s.survey[r].Traces[0].Rate, 'g', 3, 64) })
		if len(found) > 0 && s.Manifest.Data.Rate > 0 {
			found[0].Level = eval.Warning
			found[0].Fix = "the manifest resamples them, which leaves only what the recorder's own filters did; record every class at one rate to be sure"
		}
		test("length", func(r int) string { return strconv.Itoa(s.survey[r].Traces[0].Samples) })
	}
	for _, column := range s.Catalog.Columns {
		if column == set.Label || column == set.Unit || column == "rate" && signals || column == "file" || strings.HasPrefix(column, "file.") {
			continue
		}
		if column == "rpm" || s.repeats(column) {
			test(column, s.cell(column))
		}
	}
	return found
}

func (s *Study) cell(column string) func(r int) string {
	return func(r int) string { return s.Catalog.Recordings[r].Attr[column] }
}

func (s *Study) cells(cell func(r int) string) []string {
	cells := make([]string, len(s.survey))
	for r := range cells {
		cells[r] = cell(r)
	}
	return cells
}

// repeats reports a column with at most half as many values as rows.
func (s *Study) repeats(column string) bool {
	values, most := map[string]bool{}, len(s.survey)/2
	if s.varied == nil {
		s.varied = surelyVaried(s.Catalog, most)
	}
	if s.varied[column] {
		return false
	}
	for r := 0; r < len(s.survey) && len(values) <= most; r++ {
		values[s.Catalog.Recordings[r].Attr[column]] = true
	}
	return len(values) <= most
}

// surelyVaried returns columns that have more than so many values, though maybe not all such.
// It counts hashes, a row at a time, which is far quicker on a feature table than counting each column's values.
func surelyVaried(c *dataset.Catalog, most int) map[string]bool {
	varied, seed, slots := map[string]bool{}, maphash.MakeSeed(), 4*len(c.Recordings)
	seen, hashes := make([]bool, slots*len(c.Columns)), make([]int, len(c.Columns))
	for _, r := range c.Recordings {
		for j, column := range c.Columns {
			if hashes[j] > most {
				continue
			}
			if at := slots*j + int(maphash.String(seed, r.Attr[column])%uint64(slots)); !seen[at] {
				seen[at], hashes[j] = true, hashes[j]+1
			}
		}
	}
	for j, column := range c.Columns {
		varied[column] = hashes[j] > most
	}
	return varied
}

// rises reports a column of numbers that only rise, in too many rows for chance.
func (s *Study) rises(column string) bool {
	last := math.Inf(-1)
	for _, r := range s.Catalog.Recordings {
		v, err := strconv.ParseFloat(r.Attr[column], 64)
		if err != nil || v <= last {
			return false
		}
		last = v
	}
	return len(s.survey) >= 12
}

// giveaways reports the columns that a pattern has swept into the features, although
// they number the rows or restate the label. One that is named in full is meant.
func (s *Study) giveaways() (found []eval.Finding) {
	var swept []string
	for _, set := range s.modelSets() {
		if c, ok := set.extractor.(feature.Columns); ok {
			swept = append(swept, slices.DeleteFunc(slices.Clone(s.tables[set.id].Columns), func(name string) bool { return slices.Contains(c.Use, name) })...)
		}
	}
	slices.Sort(swept)
	for _, column := range slices.Compact(swept) {
		var fault string
		switch {
		case s.rises(column):
			fault = "only rises, as a row's number or time does"
		case s.repeats(column) && len(s.Set.Confound(column, s.cells(s.cell(column)))) > 0:
			fault = "gives the label away"
		default:
			continue
		}
		found = append(found, eval.Finding{Check: "giveaway", Level: eval.Leak,
			Detail: fmt.Sprintf("a * in use makes column %s a feature, and it %s", column, fault),
			Fix:    "narrow the pattern or, if the column is a true measurement, add its full name to use"})
	}
	return found
}

func (s *Study) faultyChannels() (found []eval.Finding) {
	for c, channel := range s.Manifest.Data.Channels {
		report := func(check, fix string, faulty func(eval.Trace) bool) {
			var recordings []int
			for r := range s.survey {
				if faulty(s.survey[r].Traces[c]) {
					recordings = append(recordings, r)
				}
			}
			if len(recordings) > 0 {
				found = append(found, eval.Finding{Check: check, Level: eval.Warning, Fix: fix,
					Detail: fmt.Sprintf("channel %s is %s in %s", channel, check, s.Set.IDs(recordings))})
			}
		}
		report("dead", "its samples never change: check the sensor, or leave the channel or the recordings out", func(t eval.Trace) bool { return t.Dead })
		report("clipped", "its samples pile up at a limit: record with more range, or leave the recordings out", func(t eval.Trace) bool { return t.Clipped })
	}
	return found
}

// copies returns the groups of recordings that are copies of each other. In a
// feature table they are rows that agree in features too telling to agree by chance.
func (s *Study) copies() [][]int {
	if len(s.Manifest.Data.Channels) == 0 && len(s.Models) > 0 {
		x, _ := s.join(s.nearnessFeatures())
		return slices.DeleteFunc(lists.Gather(len(x), func(r int) key { return rowKey(x[r]) }), func(same []int) bool {
			return len(same) < 2 || !telling(x[same[0]])
		})
	}
	traces := make([][]eval.Trace, len(s.survey))
	for r := range traces {
		traces[r] = s.survey[r].Traces
	}
	return eval.Copies(traces)
}

// telling reports a row of eight different values, or of three with five or more digits.
func telling(row []float64) bool {
	values, precise := slices.Compact(slices.Sorted(slices.Values(row))), 0
	for _, v := range values {
		if short, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 4, 64), 64); short != v {
			precise++
		}
	}
	return len(values) >= 8 || precise >= 3
}

func rowKey(row []float64) key {
	bits, _ := binary.Append(nil, binary.LittleEndian, row) // which fails only for a type of no fixed size
	return key(bits)
}

func (s *Study) oneUnit(recordings []int) bool {
	unit := func(r int) string { return s.Catalog.Recordings[r].Attr[s.Set.Unit] }
	return !slices.ContainsFunc(recordings, func(r int) bool { return unit(r) != unit(recordings[0]) })
}

func (s *Study) listCopies(groups [][]int) string {
	names := make([]string, len(groups))
	for g, group := range groups {
		names[g] = "(" + s.Set.IDs(group) + ")"
	}
	return lists.Text(names)
}
