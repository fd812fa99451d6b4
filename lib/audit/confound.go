package audit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// revealingAccuracy is the balanced accuracy from which an attribute counts as revealing the label.
const revealingAccuracy = 0.9

// A sample is one recording, as the test of an attribute sees it.
type sample struct{ value, unit, class int }

// A separation says which classes something separates from the rest, and with what balanced accuracy.
type separation struct {
	classes []string
	score   float64
}

func (t *separation) String() string {
	return fmt.Sprintf("alone separates %s from the other classes, with a balanced accuracy of %.2f on held-out units",
		lists.Text(t.classes), t.score)
}

// separationByCell tests a value that each recording has.
func separationByCell(t *task.Task, cell func(task.Row) string) *separation {
	recordings := t.FirstRows()
	return separationByValues(t, recordings, lists.Map(recordings, cell))
}

// separationByValues returns the classes that the values alone separate from the rest on held-out units, or nil.
// Each row is given the most common class among the other units' rows with its value or, for
// numbers, with the nearest value. Empty values are ignored.
func separationByValues(t *task.Task, rows []task.Row, values []string) *separation {
	names, numbers := attributeValues(values)
	place := make(map[string]int, len(names))
	for i, name := range names {
		place[name] = i
	}
	var samples []sample
	for i, r := range rows {
		if values[i] != "" {
			samples = append(samples, sample{place[values[i]], r.Unit, r.Class})
		}
	}
	classes := len(t.Classes())
	if len(names) < 2 {
		return nil
	}
	best, mean, separated := bestSeparation(samples, len(names), classes, numbers)
	if best < revealingAccuracy {
		return nil
	}
	if 2*len(names) > len(samples) && numbers != nil && byChance(best+mean, separated, samples, classes, numbers) {
		return nil
	}
	return &separation{lists.Pick(t.Classes(), separated), best}
}

// byChance reports whether shuffled numbers often score as well, by the best plus the mean of [bestSeparation].
// Among a few measured speeds or lengths, two of a class are often neighbours, so two prove nothing.
// It is no chance where wide gaps separate the numbers: one gap of over half their range or,
// if every class is separated, gaps between the classes that together cover nine tenths of it.
func byChance(score float64, separated []int, samples []sample, classes int, numbers []float64) bool {
	const shuffles, allowed = 200, 1
	span := numbers[len(numbers)-1] - numbers[0]
	gaps := lists.Map(lists.Count(len(numbers)-1), func(i int) float64 { return (numbers[i+1] - numbers[i]) / span })
	slices.Sort(gaps)
	allSeparated := score >= 1+revealingAccuracy
	if gaps[len(gaps)-1] > 0.5 || allSeparated && lists.Sum(gaps[max(0, len(gaps)-classes+1):]) > 0.9 {
		return false
	}
	if len(lists.Filter(samples, func(x sample) bool { return slices.Contains(separated, x.class) })) <= 2 {
		return true
	}
	rng, shuffled, reached := param.Rand(0, "confound"), slices.Clone(samples), 0
	for n := 0; n < shuffles && reached <= allowed && len(samples) <= 1000; n++ {
		rng.Shuffle(len(shuffled), func(i, j int) { shuffled[i].value, shuffled[j].value = shuffled[j].value, shuffled[i].value })
		if best, mean, _ := bestSeparation(shuffled, len(numbers), classes, numbers); best+mean >= score {
			reached++
		}
	}
	return reached > allowed
}

// bestSeparation returns the classes that the samples' values best separate from the rest, and how well. The
// mean is that of separating each class from the rest.
func bestSeparation(samples []sample, values, classes int, numbers []float64) (best, mean float64, separated []int) {
	counts := lists.Matrix(values, classes)
	for _, x := range samples {
		counts[x.value][x.class]++
	}
	confusion := heldOutGuesses(samples, counts, numbers)

	// The classes to separate from the rest: those that share their commonest value, and each alone.
	groups := lists.Gather(classes, func(class int) int { return lists.Argmax(lists.Column(counts, class)) })
	groups = append(groups, lists.Gather(classes, func(class int) int { return class })...)
	slices.SortStableFunc(groups, func(a, b []int) int { return len(a) - len(b) })
	for _, group := range groups {
		if score := binaryAccuracy(confusion, group); score > best {
			best, separated = score, group
		}
	}
	for class := range classes {
		if score := binaryAccuracy(confusion, []int{class}); !math.IsNaN(score) {
			mean += score / float64(classes)
		}
	}
	return best, mean, separated
}

// attributeValues returns the distinct values in order, and their numbers if all are numbers.
func attributeValues(values []string) (names []string, numbers []float64) {
	number, numeric := map[string]float64{}, true
	for _, v := range values {
		if _, seen := number[v]; !seen && v != "" {
			x, err := strconv.ParseFloat(v, 64)
			number[v], numeric = x, numeric && err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
		}
	}
	names = slices.Sorted(maps.Keys(number))
	if !numeric {
		return names, nil
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(number[a], number[b]) })
	for _, name := range names {
		numbers = append(numbers, number[name])
	}
	return names, numbers
}

// heldOutGuesses counts the guesses by true class, with a last column for no guess.
// A class with one unit cannot be held out. It counts as guessed where its values are
// its own although other units share theirs, as when it alone has another rate.
func heldOutGuesses(samples []sample, counts [][]float64, numbers []float64) [][]float64 {
	classes := len(counts[0])
	confusion := lists.Matrix(classes, classes+1)
	units := lists.GroupBy(samples, func(x sample) int { return x.unit })
	total, shared := make([]float64, classes), 0
	var lone []sample
	for _, x := range samples {
		total[x.class]++
	}
	for _, own := range units {
		held := make([]float64, classes)
		for _, x := range own {
			counts[x.value][x.class]--
			held[x.class]++
		}
		for _, x := range own {
			seen := lists.Sum(counts[x.value]) > 0
			if seen {
				shared++
			}
			if !seen && held[x.class] == total[x.class] {
				lone = append(lone, x)
			} else if at := nearestSeen(counts, numbers, x.value); at >= 0 {
				confusion[x.class][lists.Argmax(counts[at])]++
			} else {
				confusion[x.class][classes]++
			}
		}
		for _, x := range own {
			counts[x.value][x.class]++
		}
	}
	for _, x := range lone {
		if shared > 0 && float64(shared) >= revealingAccuracy*float64(len(samples)-len(lone)) {
			confusion[x.class][x.class]++
		} else {
			confusion[x.class][classes]++
		}
	}
	return confusion
}

// nearestSeen returns the value nearest to at that has a count, or -1.
func nearestSeen(counts [][]float64, numbers []float64, at int) int {
	if lists.Sum(counts[at]) > 0 {
		return at
	}
	if numbers == nil {
		return -1
	}
	below, above := at, at
	for below >= 0 && lists.Sum(counts[below]) == 0 {
		below--
	}
	for above < len(counts) && lists.Sum(counts[above]) == 0 {
		above++
	}
	if above == len(counts) || below >= 0 && numbers[at]-numbers[below] < numbers[above]-numbers[at] {
		return below
	}
	return above
}

// binaryAccuracy is the balanced accuracy of separating a group of classes from the rest.
func binaryAccuracy(c [][]float64, group []int) float64 {
	inside := make([]int, len(c))
	for _, class := range group {
		inside[class] = 1
	}
	var right, all [2]float64
	for truth, row := range c {
		all[inside[truth]] += lists.Sum(row)
		for guess := range c {
			if inside[guess] == inside[truth] {
				right[inside[truth]] += row[guess]
			}
		}
	}
	return (right[0]/all[0] + right[1]/all[1]) / 2
}

// loneClasses reports the classes that have one unit.
func loneClasses(t *task.Task) []Finding {
	var lone []string
	for _, name := range t.LoneClasses() {
		units := t.Filter(func(r task.Row) bool { return t.Classes()[r.Class] == name }).Units()
		lone = append(lone, fmt.Sprintf("%s (%s)", name, units[0]))
	}
	if len(lone) == 0 {
		return nil
	}
	return []Finding{{Check: "one-unit", Level: Confound,
		Detail: "these classes have only one unit, so a model may learn the unit instead " +
			"of the fault: " + lists.Text(lone),
		Fix: secondUnitFix(t)}}
}

// MissingClass reports the first fold that has no training rows of some class.
func MissingClass(t *task.Task, folds []task.Fold) []Finding {
	for _, f := range folds {
		class := f.Train.MissingClass()
		if class < 0 || f.Baseline || t.Spec().Detect != "" { // a detector needs only healthy rows, and no training set is empty
			continue
		}
		name, units := t.Classes()[class], t.Filter(func(r task.Row) bool { return r.Class == class }).Units()
		fix := "hold out fewer of its units at a time, or exclude the class with `where`"
		if len(units) == 1 {
			fix = loneFix(t)
		}
		return []Finding{{Check: "missing-class", Level: Confound, Fix: fix,
			Detail: fmt.Sprintf("the training set of fold %d has no rows of class %q, whose units are: %s",
				f.Number, name, lists.Text(units))}}
	}
	return nil
}
