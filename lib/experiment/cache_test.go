package experiment

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

func TestCacheTakesNoDamagedEntry(t *testing.T) {
	c, k, other := newCache(Options{Store: dataset.Store{Cache: t.TempDir()}}), newKey(1), newKey(2)
	want := []float64{1, 2, 3}
	c.put(k, want)
	c.put(other, []float64{4})
	var got []float64
	if !c.get(k, &got) || !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
	whole, _ := os.ReadFile(c.path(k))
	misplaced, _ := os.ReadFile(c.path(other))
	damaged := [][]byte{misplaced, make([]byte, len(whole))}
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		damaged = append(damaged, whole[:i], flipped)
	}
	for _, entry := range damaged {
		if err := os.WriteFile(c.path(k), entry, 0o666); err != nil || c.get(k, &got) {
			t.Fatalf("took %x for %x (%v)", entry, whole, err)
		}
	}
}

func TestCacheForgetsWhatIsUnused(t *testing.T) {
	o := Options{Store: dataset.Store{Cache: t.TempDir()}}
	own := newCache(o).dir
	const month = 30 * 24 * time.Hour
	folders := []struct {
		path string
		age  time.Duration
		kept bool
	}{
		{"../" + strings.Repeat("a", 24), month, false},
		{"../" + strings.Repeat("b", 24), 24 * time.Hour, true},
		{"../notes", month, true},
		{"partial-killed", 2 * time.Hour, false},
		{"partial-live", time.Second, true},
		{"ab", month, true},
		{".", month, true},
	}
	for _, f := range folders {
		path := filepath.Join(own, f.path)
		if err := os.MkdirAll(path, 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-f.age)); err != nil {
			t.Fatal(err)
		}
	}
	newCache(o)
	for _, f := range folders {
		if _, err := os.Stat(filepath.Join(own, f.path)); (err == nil) != f.kept {
			t.Errorf("%s: want kept = %v, got %v", f.path, f.kept, err)
		}
	}
}

func TestTableOfManyChunksRoundTrips(t *testing.T) {
	c, want := &cache{dir: t.TempDir()}, table{Columns: make([]string, 5000), Rows: lists.Matrix(11, 5000)}
	for i, row := range want.Rows {
		row[i] = float64(i) / 3
	}
	c.put(newKey("table"), want)
	var got table
	if !c.get(newKey("table"), &got) || !reflect.DeepEqual(got, want) {
		t.Errorf("got %d rows back, which are not the %d that were put", len(got.Rows), len(want.Rows))
	}
}
