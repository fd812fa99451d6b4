package task_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/task"
	"github.com/faultlab-go/faultlab/lib/work"
)

// A long recording is read in part, and gives the same windows as a short one with the same start.
func TestLongRecording(t *testing.T) {
	const short, long = 1000, 1<<24 + 1
	t.Setenv("FAULTLAB_CACHE", t.TempDir())
	dir := t.TempDir()
	npy := func(length int) string {
		header := fmt.Sprintf("{'descr': '|u1', 'fortran_order': False, 'shape': (%d,)}", length)
		return fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n", header) + strings.Repeat("faultlabs", length/9+1)[:length]
	}
	for name, text := range map[string]string{
		"c.csv":     "file,class,unit,rate\nshort.npy,a,1,500\nlong.npy,b,2,500\ntimed.csv,b,3,500\n",
		"short.npy": npy(short), "long.npy": npy(long), "timed.csv": timed(short),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	c, err := dataset.ReadCatalog(filepath.Join(dir, "c.csv"))
	if err != nil {
		t.Fatal(err)
	}
	all, err := task.New(c, task.Spec{Label: "class", Unit: "unit", Channels: []string{"ch1"}, Window: 100, MaxWindows: 4})
	if err == nil {
		all, err = all.With(t.Context(), feature.Stats{Use: []string{"mean", "rms"}})
	}
	if err != nil {
		t.Fatal(err)
	}
	if x := all.Data().X; len(x) != 12 || !reflect.DeepEqual(x[:4], x[4:8]) {
		t.Errorf("the features are %v", x)
	}
	if s := all.Surveys()[1]; s.Length != 1<<22 || s.Traces[0].Samples != long {
		t.Errorf("%d samples were read, and the audit counts %d", s.Length, s.Traces[0].Samples)
	}
	found, _ := audit.Check(all, nil, nil)
	if want := "timed.csv: the stated rate of 500 Hz is used, but column time gives 1000 Hz"; !strings.Contains(fmt.Sprint(found), want) {
		t.Errorf("the audit found %v", found)
	}
}

// An extractor of the user's may keep its windows, so their memory must not serve a later recording.
func TestKeptWindows(t *testing.T) {
	dir, catalog := t.TempDir(), "file,class,unit\n"
	for i := range 8 {
		header := fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n", "{'descr': '|u1', 'fortran_order': False, 'shape': (50,)}")
		name := fmt.Sprint(i, ".npy")
		catalog += fmt.Sprintf("%s,%d,%d\n", name, i%2, i)
		err := errors.Join(os.WriteFile(filepath.Join(dir, name), []byte(header+strings.Repeat(name[:1], 50)), 0o666),
			os.WriteFile(filepath.Join(dir, "c.csv"), []byte(catalog), 0o666))
		if err != nil {
			t.Fatal(err)
		}
	}
	c, err := dataset.ReadCatalog(filepath.Join(dir, "c.csv"))
	if err != nil {
		t.Fatal(err)
	}
	all, err := task.New(c, task.Spec{Label: "class", Unit: "unit", Channels: []string{"ch1"}})
	if err != nil {
		t.Fatal(err)
	}
	var kept keeper
	_, err = all.With(work.With(t.Context(), work.Options{Jobs: 1, NoCache: true}), &kept)
	if err != nil || len(kept) != 8 {
		t.Fatalf("kept %d windows: %v", len(kept), err)
	}
	for i, samples := range kept {
		if samples[0] != float64('0'+i) {
			t.Errorf("window %d now starts with %v", i, samples[0])
		}
	}
}

type keeper [][]float64

func (*keeper) Names(feature.Window) []string { return []string{"zero"} }

func (k *keeper) Extract(dst []float64, w feature.Window) ([]float64, error) {
	*k = append(*k, w.Channels[0].Samples)
	return append(dst, 0), nil
}

// timed returns text with a time column at 1000 Hz.
func timed(rows int) string {
	text := []byte("time,ch1\n")
	for i := range rows {
		text = fmt.Appendf(text, "%v,%d\n", float64(i)/1000, i*i%11)
	}
	return string(text)
}
