package dataset

import (
	"errors"
	"os"
	"slices"
	"testing"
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

func skipUnavailable(t *testing.T, err error) {
	t.Helper()
	if errors.Is(err, ErrUnavailable) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}
