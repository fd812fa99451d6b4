package work

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/faultlab-go/faultlab/lib"
)

func TestCacheTakesNoDamagedEntry(t *testing.T) {
	ctx, k, other := With(t.Context(), Options{Cache: t.TempDir()}), NewKey(1), NewKey(2)
	want := []float64{1, 2, 3}
	if err := errors.Join(Put(ctx, k, want), Put(ctx, other, []float64{4})); err != nil {
		t.Fatal(err)
	}
	var got []float64
	if !Get(ctx, k, &got) || !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
	whole, _ := os.ReadFile(entry(folder(ctx), k))
	misplaced, _ := os.ReadFile(entry(folder(ctx), other))
	damaged := [][]byte{misplaced, make([]byte, len(whole))}
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		damaged = append(damaged, whole[:i], flipped)
	}
	for _, content := range damaged {
		if err := os.WriteFile(entry(folder(ctx), k), content, 0o666); err != nil || Get(ctx, k, &got) {
			t.Fatalf("took %x for %x (%v)", content, whole, err)
		}
	}
}

func TestCacheForgetsWhatIsUnused(t *testing.T) {
	cache := t.TempDir()
	own := filepath.Join(cache, "work", lib.Identity())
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
	folder(With(t.Context(), Options{Cache: cache}))
	for _, f := range folders {
		if _, err := os.Stat(filepath.Join(own, f.path)); (err == nil) != f.kept {
			t.Errorf("%s: want kept = %v, got %v", f.path, f.kept, err)
		}
	}
}

func TestKeys(t *testing.T) {
	distinct := [][]any{{1}, {1.0}, {"1"}, {[]int{1}}, {new(2)}, {new(3)}, {(*int)(nil)}, {[]string(nil)}, {[]string{}},
		{map[string]any{"a": 1}}, {map[string]any{"a": 2}}, {"a", "b"}, {"ab"}, {Options{Jobs: 1}}, {Options{}}}
	seen := map[Key]bool{Uncached: true}
	for _, parts := range distinct {
		if key := NewKey(parts...); seen[key] || key != NewKey(parts...) {
			t.Errorf("%#v has no key of its own", parts)
		} else {
			seen[key] = true
		}
	}
	if one, other := 2, 2; NewKey(&one) != NewKey(&other) {
		t.Error("a key depends on an address")
	}
	for _, unknown := range []any{Uncached, []Key{Uncached}, time.Second, Options{Warn: func(error) {}}, map[string]any{"a": &testing.T{}}} {
		if NewKey(1, unknown) != Uncached {
			t.Errorf("a %T has a key", unknown)
		}
	}
}
