package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/sim"
)

func TestDiagnose(t *testing.T) {
	c := sim.Bearings{Faults: []string{"outer"}}.Catalog(1)
	signals, _, err := c.Source.Load(t.Context(), c.Recordings[8], []string{"vibration"})
	if err != nil {
		t.Fatal(err)
	}
	text := []byte("accel,idle\n")
	for _, v := range signals[0].Samples {
		text = fmt.Appendf(text, "%.5f,0\n", v)
	}
	t.Chdir(t.TempDir())
	if err := os.WriteFile("x.csv", text, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		flags  string
		status int
		want   string
	}{
		{"--rate 12000 --channel accel --rpm 1836 --bearing 6205 --plot p.svg", 0, "outer: lines"},
		{"--rate 12000 --channel accel --rpm 1764 --geometry 9,7.94,39.04,0 --json", 0, `{"verdict":"outer"`},
		{"--rate 12000 --channel accel --rpm 1800 --orders 5.415,3.585,2.357,0.398 --json", 0, `{"verdict":"outer"`},
		{"--rate 12000 --channel idle --rpm 1800 --bearing 6205", 1, "constant"},
		{"--rate 12000 --rpm 1800 --bearing 6205", 1, "accel"},
		{"--channel accel --rpm 1800 --bearing 6205", 1, "give --rate"},
		{"--rpm 1800 --bearing 1234", 2, "unknown bearing"},
		{"--rpm 1800 --bearing 6205 --plot x.csv", 2, ".png or .svg"},
		{"--rpm -1 --bearing 6205", 2, "positive"},
		{"--rpm 1800", 2, "bearing"},
		{"--bearing 6205", 2, "rpm"},
	} {
		var out bytes.Buffer
		status := execute(t.Context(), strings.Fields("diagnose x.csv "+c.flags), &out, &out)
		if status != c.status || !strings.Contains(out.String(), c.want) {
			t.Errorf("%s: status %d, %s; want %d, %q", c.flags, status, &out, c.status, c.want)
		}
	}
	if svg, err := os.ReadFile("p.svg"); err != nil || !bytes.Contains(svg, []byte("<svg")) {
		t.Errorf("no plot: %v", err)
	}
}

func TestDiagnoseTextbookRecords(t *testing.T) {
	mirror := os.Getenv("FAULTLAB_MIRROR")
	for _, c := range []struct{ file, flags, want string }{
		{"cwru/130.mat", "--rate 12000 --channel X130_DE_time --rpm 1760 --bearing 6205", "outer"},
		{"cwru/209.mat", "--rate 12000 --channel X209_DE_time --rpm 1832 --bearing 6205", "inner"},
		{"cwru/97.mat", "--rate 48000 --channel X097_DE_time --rpm 1796 --bearing 6205", "healthy"},
		{"mfpt/InnerRaceFault_vload_2.mat", "--rpm 1500 --bearing MFPT", "inner"},
	} {
		path := filepath.Join(mirror, c.file)
		if _, err := os.Stat(path); err != nil {
			t.Skip("FAULTLAB_MIRROR is no folder with", c.file)
		}
		var out bytes.Buffer
		execute(t.Context(), append([]string{"diagnose", path}, strings.Fields(c.flags)...), &out, &out)
		if !strings.HasPrefix(out.String(), c.want+":") {
			t.Errorf("%s: got %s, want %s", c.file, &out, c.want)
		}
	}
}
