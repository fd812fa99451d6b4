package audit

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/tasktest"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// divide returns the one fold that tests the rows which tested accepts.
func divide(t *task.Task, tested func(task.Row) bool) []task.Fold {
	return []task.Fold{t.Divide(func(i int) bool { return tested(t.Row(i)) })}
}

func TestLeaks(t *testing.T) {
	s := tasktest.Fleet([]int{3, 3}, 10, 0.5)
	apart := divide(s, func(r task.Row) bool { return r.Start < 40 })
	apart[0].Train = apart[0].Train.Filter(func(r task.Row) bool { return r.Start >= 50 })
	for want, folds := range map[string][]task.Fold{
		"":                         divide(s, func(r task.Row) bool { return r.Unit == 0 }),
		"units":                    divide(s, func(r task.Row) bool { return r.Recording%2 == 0 }),
		"units recordings":         apart,
		"units recordings overlap": divide(s, func(r task.Row) bool { return r.Number%3 == 0 }),
	} {
		if got := strings.Join(lists.Map(leaks(s, folds), func(f Finding) string { return f.Check }), " "); got != want {
			t.Errorf("found %q, want %q", got, want)
		}
	}
}

func TestCopiesAcrossAFold(t *testing.T) {
	folds := divide(tasktest.Fleet([]int{2, 2}, 1, 0), func(r task.Row) bool { return r.Unit == 1 })
	if across := straddling(folds, [][]int{{0, 1}, {3, 4}}); !reflect.DeepEqual(across, [][]int{{3, 4}}) {
		t.Errorf("got %v, want the copies in two units", across)
	}
}

func TestConfound(t *testing.T) {
	for name, c := range map[string]struct {
		units []int
		value func(unit string, load int) any
		want  string
	}{
		"a lone class at its own rate": {[]int{1, 3, 3}, func(u string, _ int) any { return map[bool]int{true: 48000, false: 12000}[u < "b"] }, "a"},
		"faults on another day":        {[]int{4, 1, 1}, func(u string, _ int) any { return u < "b" }, "a"},
		"two classes a day":            {[]int{3, 3, 3, 3}, func(u string, _ int) any { return u < "c" }, "a, b"},
		"a range of its own":           {[]int{5, 5}, func(u string, _ int) any { return 20*int(u[0]) + int(u[2]) }, "a"},
		"every load for every class":   {[]int{1, 3, 3}, func(_ string, load int) any { return load }, ""},
		"a name for each unit":         {[]int{1, 3, 3}, func(u string, _ int) any { return "serial " + u }, ""},
		"every size for every class":   {[]int{3, 3, 3}, func(u string, _ int) any { return u[1:] }, ""},
	} {
		s := tasktest.Fleet(c.units, 2, 0)
		separated := separationByCell(s, func(r task.Row) string { return fmt.Sprint(c.value(s.UnitNames()[r.Unit], r.Recording%2)) })
		if (c.want == "") != (separated == nil) || separated != nil && lists.Text(separated.classes) != c.want {
			t.Errorf("%s: got %v, want %q", name, separated, c.want)
		}
	}
}

func TestMeasuredNumbersSeldomConfoundByChance(t *testing.T) {
	s := tasktest.Fleet([]int{2, 2, 2, 2}, 1, 0).Where("load", 0)
	for apart, want := range map[float64][2]int{0: {0, 5}, 10: {100, 100}} {
		rng, found := param.Rand(1), 0
		for range 100 {
			separated := separationByCell(s, func(r task.Row) string {
				return fmt.Sprint(float64(rng.IntN(1000))/1000 + apart*float64(min(r.Class, 1)))
			})
			if separated != nil {
				found++
			}
		}
		if found < want[0] || found > want[1] {
			t.Errorf("with one class %v apart, %d of 100 are confounded", apart, found)
		}
	}
}

func TestManySmallClassesSeldomConfoundByChance(t *testing.T) {
	s, rng, found := tasktest.Fleet(slices.Repeat([]int{2}, 16), 1, 0), param.Rand(1), 0
	for range 100 {
		values := lists.Map(s.UnitNames(), func(string) float64 { return rng.NormFloat64() })
		if separationByUnit(s, func(r task.Row) float64 { return values[r.Unit] }) != nil {
			found++
		}
	}
	if found > 2 {
		t.Errorf("%d of 100 are confounded", found)
	}
}

// place puts a unit's two recordings 1 apart, and 4 from the next unit's.
type place struct{}

func (place) Names(feature.Window) []string { return []string{"place"} }

func (place) Extract(dst []float64, w feature.Window) ([]float64, error) {
	size, _ := strconv.Atoi(w.Attr["size"])
	load, _ := strconv.Atoi(w.Attr["load"])
	return append(dst, float64(5*size+load)), nil
}

func TestNearness(t *testing.T) {
	s, err := tasktest.Fleet([]int{4}, 1, 0).With(t.Context(), place{})
	if err != nil {
		t.Fatal(err)
	}
	found := nearness(s.Pick(0, 2, 4, 6), s.Pick(1, 3, 5))
	if !slices.ContainsFunc(found, func(f Finding) bool { return strings.Contains(f.Detail, "4.0 times") }) {
		t.Errorf("got %v", found)
	}
}
