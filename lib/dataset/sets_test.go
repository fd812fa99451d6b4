package dataset

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/dataset/internal/testdir"
)

func distinct(c *Catalog, column string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(values(c, column)))))
}

func TestSets(t *testing.T) {
	store := Store{Cache: t.TempDir(), Mirror: os.Getenv("FAULTLAB_MIRROR")}
	if store.mirrorFolder() == "" {
		store.Mirror = t.TempDir()
	}
	for name, want := range map[string]struct {
		recordings int
		units      map[string]int
		channel    string
		samples    int // of the last recording
	}{
		"cwru":              {107, map[string]int{"bearing": 21, "fault": 4}, "DE", 485063},
		"cwru-sensors":      {144, map[string]int{"bearing": 18, "file": 72, "state": 4}, "signal", 121351},
		"cwru-healthy":      {4, map[string]int{"bearing": 1, "load": 4}, "signal", 121411},
		"cwru-drive-end":    {64, map[string]int{"bearing": 12, "fault": 4, "group": 8, "rate": 1}, "signal", 120984},
		"hit":               {21, map[string]int{"bearing": 7, "fault": 3, "rpm": 3}, "signal", 262144},
		"uestc":             {16, map[string]int{"bearing": 4, "rpm": 4}, "signal", 262144},
		"mfpt-healthy":      {3, map[string]int{"bearing": 1}, "signal", 292968},
		"mfpt-field":        {2, map[string]int{"bearing": 2, "orders": 2}, "signal", 488280},
		"ims":               {200, map[string]int{"bearing": 4, "snapshot": 50, "state": 4}, "signal", 20480},
		"femto":             {136, map[string]int{"bearing": 17, "fault": 2}, "vertical", 2560},
		"mfpt":              {8, map[string]int{"fault": 2}, "bearing.gs", 146484},
		"actuator":          {420, map[string]int{"actuator": 6, "condition": 3, "day": 2}, "PG_1", 3000},
		"thermal-motor":     {369, map[string]int{"state": 11}, "image", 0},
		"hydraulic":         {2205, map[string]int{"cooler_run": 3, "accumulator_run": 12, "pump_run": 37, "valve_run": 145}, "PS1", 60},
		"mafaulda-features": {880, map[string]int{"setup": 18, "condicao": 4}, "", 0},
	} {
		t.Run(name, func(t *testing.T) {
			c, err := store.Open(t.Context(), name)
			skipUnavailable(t, err)
			if len(c.Recordings) != want.recordings {
				t.Errorf("%d recordings", len(c.Recordings))
			}
			for column, n := range want.units {
				if got := distinct(c, column); got != n {
					t.Errorf("%d values of %s, want %d", got, column, n)
				}
			}
			for _, r := range c.Recordings {
				for _, file := range c.files(r) {
					if pin := c.Source.(*source).files.(*pinned).pins[file]; len(pin.sha256) != 64 || len(pin.urls) == 0 {
						t.Fatalf("%s is not pinned", file)
					}
				}
			}
			if want.channel != "" {
				signals, _, err := c.Source.Load(t.Context(), c.Recordings[want.recordings-1], []string{want.channel})
				skipUnavailable(t, err)
				if got := len(signals[0].Samples); got != want.samples {
					t.Errorf("%d samples", got)
				}
			}
		})
	}
}

// A recording of a set with a signal column must load, and have a bearing that can be diagnosed.
func TestEverySignalLoads(t *testing.T) {
	store := Store{Cache: t.TempDir(), Mirror: os.Getenv("FAULTLAB_MIRROR")}
	if store.mirrorFolder() == "" {
		t.Skip("FAULTLAB_MIRROR names no folder")
	}
	for _, name := range Names() {
		c, err := store.Open(t.Context(), name)
		skipUnavailable(t, err)
		if !slices.Contains(c.Columns, "signal") || strings.HasPrefix(name, "cwru") { // its files take long to read
			continue
		}
		for _, r := range c.Recordings {
			signals, _, err := c.Source.Load(t.Context(), r, []string{"signal"})
			skipUnavailable(t, err)
			samples := signals[0].Samples
			if signals[0].Rate == 0 || slices.Min(samples) == slices.Max(samples) || slices.Max(samples) > 100 {
				t.Errorf("%s, %s: this is no acceleration", name, r.ID)
			}
			_, err = bearing.Resolve(r.Attr["orders"], "", r.Attr["type"])
			if err != nil && r.Attr["orders"]+r.Attr["type"] != "" {
				t.Errorf("%s, %s: %v", name, r.ID, err)
			}
		}
	}
}

func TestJoinedSetHasOnlyItsOwnFiles(t *testing.T) {
	mirror := testdir.Of(t, map[string]string{"cwru/105.mat": "", "cwru/97.mat": "", "cwru-healthy/97_Normal_0.mat": ""})
	files, err := Store{Cache: t.TempDir(), Mirror: mirror}.Files("cwru-drive-end")
	if err != nil || len(files) != 64 {
		t.Fatalf("got %d files, and %v", len(files), err)
	}
	here := slices.DeleteFunc(files, func(f File) bool { return f.Path == "" })
	if len(here) != 2 || here[0].Name != "cwru/105.mat" || here[1].Name != "cwru-healthy/97_Normal_0.mat" {
		t.Errorf("found %v", here)
	}
}

func skipUnavailable(t *testing.T, err error) {
	t.Helper()
	if errors.Is(err, ErrUnavailable) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}
