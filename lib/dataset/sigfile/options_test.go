package sigfile

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func gzipped(file []byte) []byte {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	_, _ = z.Write(file)
	_ = z.Close()
	return b.Bytes()
}

func lvmSegment(start, step string) string {
	return "Channels\t1\t\nX0\t" + start + "\t\nDelta_X\t" + step + "\t\n***End_of_Header***\t\nX_Value\ta\tComment\n\t1\n\t2\n\t\n"
}

func TestOptionsAndNotes(t *testing.T) {
	const (
		inMS    = "Time,a\n0,1\n0.05,2\n0.1,4\n"
		ramp    = "0,1,5\n0.001,2,6\n0.002,4,5\n"
		counter = "1,1.5,5\n2,2,6\n3,4,5\n"
		latin   = "Zeit [\xb5s];Dr\xfcck\n0;1\n50;2\n100;4\n"
	)
	for _, c := range []struct {
		file        string
		options     Options
		names, want string
	}{
		{inMS, Options{}, "a", "a@20[1 2 4] [column Time has no unit"},
		{inMS, Options{Rate: 20000}, "a", "a@20000[1 2 4] [the stated rate of 20000 Hz is used, but column Time gives 20 Hz]"},
		{inMS, Options{Rate: 20}, "a", "a@20[1 2 4] []"},
		{inMS, Options{Time: "time (ms)"}, "a", "a@20000[1 2 4] []"},
		{inMS, Options{Time: NoTime}, "Time", "Time[0 0.05 0.1] []"},
		{inMS, Options{Time: "clock"}, "a", `no time column "clock"; its columns are: Time, a`},

		{ramp, Options{Time: "ch1"}, "ch2", "ch2@1000[1 2 4] []"},
		{ramp, Options{Time: NoTime}, "ch1", "ch1[0 0.001 0.002] []"},
		{ramp, Options{}, "ch2,ch3", "ch2[1 2 4] ch3[5 6 5] []"},
		{ramp, Options{Rate: 50}, "ch1", "ch1@50[0 0.001 0.002] []"},
		// Requests that were written when the second column was ch1 mean what they meant, or are refused.
		{ramp, Options{Rate: 1000}, "ch1,ch2", "ch1@1000[1 2 4] ch2@1000[5 6 5] [the first column is read as time"},
		{counter, Options{}, "ch1,ch2", "ch1[1.5 2 4] ch2[5 6 5] [the first column is read as time"},
		{ramp, Options{Rate: 1000}, "ch2", "the channel numbers are ambiguous"},
		{ramp, Options{}, "ch1", "the channel numbers are ambiguous"},
		{"0,1\n0.001,2\n0.002,4\n", Options{}, "", "ch2@1000[1 2 4] [the first column increases evenly"},

		{latin, Options{Encoding: "windows-1252"}, "Drück", "Drück@20000[1 2 4] []"},
		{latin, Options{}, "Drück", "no channel \"Drück\"; its channels are: Zeit [\uFFFDs], Dr\uFFFDck; some of its text cannot be decoded"},
		{"a\x00\n\x001\x00\n\x002\x00\n\x00", Options{Encoding: "utf-16le"}, "a", "a[1 2] []"},
		{latin, Options{Encoding: "ansi?"}, "", "unknown encoding"},

		{lvmTop + lvmSegment("0", "0.000313"), Options{}, "a", "a@3200[1 2] []"},
		{lvmTop + lvmSegment("0", "0.000195"), Options{}, "a", "a@5120[1 2] [Delta_X gives 5120 Hz, but with an uncertainty of 0.26%"},
		{lvmTop + lvmSegment("0", "0.000020"), Options{Rate: 51200}, "a", "a@51200[1 2] []"},
		{lvmTop + lvmSegment("0", "1.000000"), Options{}, "a", "a@1[1 2] [Delta_X is 1"},
		{lvmTop + lvmSegment("0", "0.001000") + lvmSegment("0.002", "0.001000"), Options{}, "a", "a@1000[1 2 1 2] []"},
		{lvmTop + lvmSegment("0", "0.001000") + lvmSegment("5", "0.001000"), Options{}, "a", "a@1000[1 2 1 2] [its segments are joined, but"},

		{"t (ms),a\n0,1\n1,1\n2,1\n3,1\n5,1\n5.1,1\n6,1\n7,1\n8,1\n", Options{}, "a", "a@1000["},
		{"t (ms),a\n0,1\n1,1\n2,1\n3,1\n6,1\n7,1\n8,1\n9,1\n10,1\n11,1\n12,1\n13,1\n", Options{}, "a", "the time jumps from 3 to 6"},

		{string(gzipped([]byte(inMS[:11]))) + string(gzipped([]byte(inMS[11:]))), Options{}, "a", "a@20[1 2 4]"},
		{string(gzipped(fixture(t, "compressed.mat"))), Options{}, "rig.x", "rig.x@500[1.5 2.5] []"},
		{string(gzipped([]byte(inMS))[:25]), Options{}, "a", "damaged"},
		{string(gzipped(gzipped([]byte(inMS)))), Options{}, "a", "unsupported"},
	} {
		if got := outcome(c.options, []byte(c.file), strings.Split(c.names, ",")...); !strings.HasPrefix(got, c.want) {
			t.Errorf("%q with %+v: got %s; want %s", c.file, c.options, got, c.want)
		}
	}
}

func describeFile(t *testing.T, file []byte) *Description {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, file, 0o666); err != nil {
		t.Fatal(err)
	}
	d, err := Options{}.Describe(path)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// TestDescribe compares the running sums with sums of the samples, over several blocks.
func TestDescribe(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	var text []byte
	for i := range 3000 {
		text = fmt.Appendf(text, "%v,%d,%d,%d,%v\n", float64(i)/500, (58+i/1000)%60, i%10, i/50%2, rng.NormFloat64())
	}
	for _, file := range [][]byte{text, fixture(t, "compressed.mat"), fixture(t, "uint8.wav"), fixture(t, "tall.npy")} {
		signals, _ := decode(file)
		for i, c := range describeFile(t, file).Channels {
			x, sum, squares := signals[i].Samples, 0.0, 0.0
			for _, v := range x {
				sum, squares = sum+v, squares+v*v
			}
			n := float64(len(x))
			if c.Length != len(x) || c.Samples != nil || c.Min != slices.Min(x) || c.Max != slices.Max(x) ||
				math.Abs(c.Mean-sum/n) > 1e-9 || math.Abs(c.RMS-math.Sqrt(squares/n)) > 1e-9 {
				t.Errorf("got %+v for %d samples with the mean %v", c, len(x), sum/n)
			}
		}
	}
	d := describeFile(t, text)
	got := fmt.Sprint(d.Guess, " ", d.GuessRate)
	for _, c := range d.Channels {
		got += fmt.Sprint(" ", c.Clock)
	}
	if got != "ch1 500 true true true false false" {
		t.Error(got)
	}
}

func TestKeep(t *testing.T) {
	two := Options{Keep: func(int, float64) int { return 2 }}
	for name, want := range map[string]string{
		"int16.wav": "ch2@8000[-0.5 -0.625]", "tall.npy": "ch2[-4 -5]", "compressed.mat": "tall.ch1[1 2] tall.ch2[-4 -5] wide.ch1[1 2]",
	} {
		names := []string{"ch2"}
		if name == "compressed.mat" {
			names = []string{"tall.ch1", "tall.ch2", "wide.ch1"}
		}
		if got := outcome(two, fixture(t, name), names...); got != want+" []" {
			t.Errorf("%s: got %s", name, got)
		}
	}
	const size = 1 << 30
	header := fixture(t, "int16.wav")[:44]
	binary.LittleEndian.PutUint32(header[40:], size)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	signals, err := two.Decode(io.MultiReader(bytes.NewReader(header), zeros{}), 44+size)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err != nil || signals[0].Length != size/4 || used > 1<<20 {
		t.Errorf("got %v, %v after allocating %d bytes", signals, err, used)
	}
}
