package main

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/param"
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
		{"--rate 12000 --channel accel --rpm 1800 --plot s.svg", 0, "series of lines is at order 3.5"},
		{"--rate 12000 --channel accel --rpm 1950 --bearing 6205", 0, "outer: lines"},
		{"--rate 12000 --rpm 1800 --bearing 6205 --json", 1, `{"verdict":"outer"`},
		{"--rpm 1800 --point x", 2, "needs --catalog"},
		{"--rpm 1800 --baseline-rpm 900", 2, "need --baseline"},
		{"--rate 12000 --channel accel --rpm 1800 --baseline gone.csv", 1, "the baseline"},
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

// Ten recordings of two sensors. From the ninth on, the first sensor's bearing is faulty.
func TestDiagnoseMany(t *testing.T) {
	t.Chdir(t.TempDir())
	err := os.Mkdir("pump", 0o700)
	catalog := "file,signal,rate,rpm,type\n"
	for n := 1; n <= 10 && err == nil; n++ {
		text, rng := []byte("time,near,far\n"), param.Rand(1, n)
		for i := range 10000 {
			since := math.Mod(float64(i)/10000, 1/107.3)
			knock := 20 * float64(n/9) * math.Exp(-900*since) * math.Sin(2*math.Pi*3000*since)
			text = fmt.Appendf(text, "%.4f,%.3f,%.3f\n", float64(i)/10000, knock+rng.NormFloat64(), knock/4+rng.NormFloat64())
		}
		err = os.WriteFile(fmt.Sprintf("pump/%d.csv", n), text, 0o600)
		catalog += fmt.Sprintf("pump/%d.csv,near,10000,%d,6205\n", n, 1800*min(n-1, 1))
	}
	err = errors.Join(err, os.WriteFile("catalog.csv", []byte(catalog), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	const machine = " --rpm 1800 --bearing 6205"
	for _, c := range []struct {
		line   string
		status int
		want   []string
	}{
		{"pump --baseline-first 2 --plot trend.svg" + machine, 0, []string{"first alarm at near: outer, in pump/9.csv", "louder at near"}},
		{"pump/2.csv gone.csv pump/10.csv --csv --baseline pump/1.csv" + machine, 1, []string{
			"pump/2.csv,near,near,healthy,false", "gone.csv,,,error", "10.csv,near,near,outer,true,near", "10.csv,far,far,inconclusive,false,near",
		}},
		{"pump/2.csv pump/3.csv --channel far --json" + machine, 0, []string{`[{"verdict":"healthy"`}},
		{"pump/2.csv --baseline pump/1.csv --channel near --baseline-channel far" + machine, 0, []string{"healthy: nothing has grown"}},
		{"pump/10.csv --baseline pump/9.csv --channel near" + machine, 0, []string{"outer: ", "the baseline shows them too"}},
		{"--catalog catalog.csv --csv", 0, []string{"pump/1.csv,near,near,stopped", "pump/9.csv,near,near,outer,true"}},
		{"--catalog catalog.csv --baseline-first 1", 1, []string{"cannot be a baseline"}},
	} {
		var out bytes.Buffer
		status := execute(t.Context(), strings.Fields("diagnose "+c.line), &out, &out)
		for _, want := range c.want {
			if status != c.status || !strings.Contains(out.String(), want) {
				t.Errorf("%s: status %d, %s; want %d, %q", c.line, status, &out, c.status, want)
			}
		}
	}
	svg, err := os.ReadFile("trend.svg")
	if err != nil || !bytes.Contains(svg, []byte("<svg")) {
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
		{"mfpt-field/IntermediateSpeedBearing.mat", "--rpm 379.73 --orders 10.72,8.2,1.92,0.436", "inconclusive"},
		{"uestc/O_1400_1.mat", "--rate 20000 --channel Data --rpm 1400 --orders 4.948,3.052,1.992,0.382", "outer"},
		{"ims/2004.02.19.06.22.39", "--rate 20480 --channel ch4 --rpm 2000 --bearing ZA2115", "stopped"},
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
