package task_test

import (
	"context"
	"fmt"
	"log"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/tasktest"
	"github.com/faultlab-go/faultlab/lib/sim"
	"github.com/faultlab-go/faultlab/lib/task"
	"github.com/faultlab-go/faultlab/lib/work"
)

func TestViewsKeepRowsAndFeaturesTogether(t *testing.T) {
	all := tasktest.Fleet([]int{3, 3, 3}, 4, 0)
	part := all.Where("class", "b", "c").Where("Load", 1)
	if got := fmt.Sprint(part.Len(), part.Classes(), len(part.Units())); got != "24 [b c] 6" {
		t.Fatalf("got %s", got)
	}
	fold := part.Divide(func(i int) bool { return part.Row(i).Unit%3 == 0 })
	if fold.Leaky() || !slices.Equal(fold.Test.Units(), []string{"b00", "c00"}) || all.View(fold.Train, fold.Test).Len() != part.Len() {
		t.Errorf("the fold tests %v, or loses rows", fold.Test.Units())
	}
	for _, view := range []*task.Task{part, fold.Train, fold.Test, fold.Test.Compact(), all.Pick(70, 3, 3)} {
		d := view.Data()
		for i, r := range view.Rows() {
			w, err := view.Window(t.Context(), i)
			if err != nil || d.X[i][0] != feature.Summarize(w.Channels[0].Samples).Mean || d.Classes[d.Y[i]] != view.Recording(r).Attr["class"] {
				t.Fatalf("row %d has the features or the class of another: %v", r.Number, err)
			}
			if w.Attr["class"]+w.Attr["unit"] != "" {
				t.Fatalf("a window shows its label or its unit: %v", w.Attr)
			}
		}
	}
}

func TestMistakesReachTheNextCall(t *testing.T) {
	all, other := tasktest.Fleet([]int{2, 2}, 2, 0), tasktest.Fleet([]int{2, 2}, 2, 0)
	for want, view := range map[string]*task.Task{
		`no column "lode"`:      all.Where("lode", 1).Where("load", 1),
		"the values are: 0, 1":  all.Where("load", 7),
		"no rows where class=b": all.Where("class", "a").Where("class", "b"),
		"the rows 0 to 15":      all.Pick(16),
		"not from this task":    all.View(other),
		"from this task":        all.WithFeaturesOf(other),
	} {
		if _, err := view.With(t.Context(), feature.Time{}); !strings.Contains(fmt.Sprint(err), want) || view.Len() > 0 {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	_, channel := all.With(t.Context(), feature.Set{Extractor: feature.Time{}, Channels: []string{"y"}})
	_, name := all.Feature("x.men")
	if got := fmt.Sprint(channel, name); !strings.Contains(got, "choose from x ") || !strings.HasSuffix(got, "choose from x.mean") {
		t.Errorf("got %s", got)
	}
}

func TestOnlyTheChosenRecordingsAreRead(t *testing.T) {
	c := tasktest.Catalog([]int{2, 2}, 40)
	c.Recordings[0].Attr["class"] = ""
	all, err := task.New(c, task.Spec{Label: "class", Unit: "unit", Channels: []string{"x"}, Window: 20})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := all.With(t.Context()); !strings.Contains(fmt.Sprint(err), "a00-0 has no class") {
		t.Errorf("got %v", err)
	}
	if part, err := all.Where("load", 1).With(t.Context()); err != nil || part.Len() != 8 || len(part.Surveys()) != 4 {
		t.Errorf("got %v, %v", part, err)
	}
}

func TestTableOfManyChunksRoundTrips(t *testing.T) {
	ctx := work.With(t.Context(), work.Options{Cache: t.TempDir()})
	want, got := task.Table{Columns: make([]string, 5000), Rows: lists.Matrix(11, 5000)}, task.Table{}
	for i, row := range want.Rows {
		row[i] = float64(i) / 3
	}
	if err := work.Put(ctx, work.NewKey("table"), &want); err != nil || !work.Get(ctx, work.NewKey("table"), &got) || !reflect.DeepEqual(got, want) {
		t.Errorf("got %d rows back, which are not the %d that were put: %v", len(got.Rows), len(want.Rows), err)
	}
}

func Example() {
	fleet, err := sim.Open(sim.Bearings{Bearings: 2, Sizes: 1, Loads: 2}, 1)
	if err != nil {
		log.Fatal(err)
	}
	t, err := task.New(fleet, task.Spec{Label: "fault", Unit: "bearing", Channels: []string{"vibration"}, Window: 2048})
	if err != nil {
		log.Fatal(err)
	}
	t, err = t.Where("load", 0).With(context.Background(), feature.Time{})
	fmt.Println(t, err)
	// Output: 40 rows with 10 features, from 8 recordings of 8 units (simulated); classes: ball, healthy, inner, outer <nil>
}
