package monitor_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/monitor"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// second returns one second of a recording, as a file of its own. A recording that has no such second gives no channel.
func second(r monitor.Recording, n int) monitor.Recording {
	load := func(ctx context.Context) ([]monitor.Channel, error) {
		channels, err := r.Load(ctx)
		if err != nil || len(channels[0].Samples) < (n+1)*int(channels[0].Rate) {
			return nil, err
		}
		channels[0].Samples = channels[0].Samples[n*int(channels[0].Rate):][:int(channels[0].Rate)]
		return channels, nil
	}
	return monitor.Recording{File: r.File + string(rune('a'+n)), Load: load}
}

// The baseline is one second: the first of the sound bearing at the same speed or, on ims, each bearing's first snapshot.
func TestBaselineOnRealRigs(t *testing.T) {
	for set, point := range map[string]string{"hit": "rpm", "uestc": "rpm", "ims": "bearing"} {
		t.Run(set, func(t *testing.T) {
			_, err := os.Stat(filepath.Join(os.Getenv("FAULTLAB_MIRROR"), set))
			if err != nil {
				t.Skip("FAULTLAB_MIRROR is no folder with", set)
			}
			c := must(dataset.Open(t.Context(), set))
			var baseline monitor.Baseline
			var later []monitor.Recording
			truth := map[[2]string]string{} // by file and point
			for i, r := range must(monitor.Catalog(c, monitor.Setup{Point: point})) {
				row := c.Recordings[i].Attr
				seconds := []int{0}
				switch {
				case row["snapshot"] == "10":
					baseline.Recordings, seconds = append(baseline.Recordings, r), nil
				case row["fault"] == "healthy" && set != "ims":
					baseline.Recordings, seconds = append(baseline.Recordings, second(r, 0)), []int{1, 2, 3, 4, 5, 6, 7, 8, 9}
				case row["fault"] == "" || row["fault"] == "ball":
					seconds = nil
				}
				for _, n := range seconds {
					later = append(later, second(r, n))
					truth[[2]string{second(r, n).File, row[point]}] = row["fault"]
				}
			}
			all, right := map[bool]int{}, map[bool]int{} // by whether the bearing is sound
			for _, f := range must(monitor.Diagnose(t.Context(), later, baseline)) {
				want := truth[[2]string{f.File, f.Point}]
				all[want == "healthy"]++
				if f.Verdict == want {
					right[want == "healthy"]++
				} else if f.Verdict != "inconclusive" {
					t.Errorf("%s is %s, want %s: %s", f.File, f.Verdict, want, f.Reason)
				}
			}
			t.Logf("%d of %d sound seconds cleared, %d of %d faults named", right[true], all[true], right[false], all[false])
			if 10*right[true] < 9*all[true] || 4*right[false] < 3*all[false] {
				t.Error("want 90% cleared and 75% named")
			}
		})
	}
}
