package sigfile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	timed = "a@1000[1.5 -2.25 3] b@1000[10 20 30.5]"
	named = "a[1.5 -2.25 3] b[10 20 30.5]"
	bare  = "ch1[1.5 -2.25 3] ch2[10 20 30.5]"

	lvmTop = "LabVIEW Measurement\t\nSeparator\tTab\n***End_of_Header***\t\n\t\n"
	lvmAB  = "Channels\t2\t\t\nDelta_X\t0,001000\t0,001000\t\n***End_of_Header***\t\t\t\nX_Value\ta\tb\tComment\n"
)

var textFiles = []struct{ file, want string }{
	{"time,a,b\n0,1.5,10\n0.001,-2.25,20\n0.002,3,30.5\n", timed},
	{"\ufeffRun 7, pump\r\nRate,1000\r\n\r\nTime (ms);a;b;\r\n0;1,5;10;\r\n;;;\r\n1;-2,25;20;\r\n2;3;30,5;\r\n\r\n", timed},
	{"Time\ta\tb\nms\tg\tm/s^2\n5\t1.5\t10\n6\t-2.25\t20\n7\t3\t30.5", timed},
	{"# made by savetxt\n# t a b\n0.000 1.5e0 10\n0.001   -2.25 20\n  0.002 3 30.5\n", timed},
	{"time (s) a b\r0 1,5 10\r0,001 -2,25 20\r0,002 3 30,5\r", timed},
	{"at,a,b\n2024-01-01 23:59:59.999,1.5,10\n2024-01-02 00:00:00.000,-2.25,20\n2024-01-02 00:00:00.001,3,30.5\n", timed},
	{",time_s,a,b\n0,0,1.5,10\n1,0.001,-2.25,20\n2,0.002,3,30.5\n", timed},
	{lvmTop + lvmAB + "\t1,5\t10\tstart\n\t-2,25\t20\n\n" + lvmAB + "\t3\t30,5\n", timed},
	{"Time,a,b\n1,1.5,10\n2,-2.25,20\n3,3,30.5\n", named}, // a counter gives no rate
	{"\"a\",\"b\",\"note\"\n\"1,5\",\"10\",\"x, y\"\n\"-2,25\",\"20\",\"z\"\n\"3\",\"30,5\",\"z\"\n", named},
	{"sep=;\na;b\n1.5;10\n\n-2.25;20\na;b\n3;30.5\n", named},
	{"a, b\n1.5,\t10\n-2.25,\t20\n3,\t30.5\n", named},
	{"a,b\n-,-\n1.5,10\n−2.25,20\n3,30.5\n", named},
	{"0,1\n1.5,10\n-2.25,20\n3,30.5\n", bare},
	{",0,1\n0,1.5,10\n1,-2.25,20\n2,3,30.5\n", bare},
	{"0,1\n0.5,0.5\n1,0\n", "ch1[0 0.5 1] ch2[1 0.5 0]"},
	{"A title\n1.5|10\n-2.25|20\n3|30.5\n", bare},
	{"0,1.5,10\n0.5,-2.25,20\n1,3,30.5\n", "ch1[0 0.5 1] ch2[1.5 -2.25 3] ch3[10 20 30.5]"},
	{"9,59,1.5\n9,59,2\n10,0,3\n", "ch1[9 9 10] ch2[59 59 0] ch3[1.5 2 3]"},
	{",1.5,,10,\n,-2.25,,20,\n", "ch1[1.5 -2.25] ch2[NaN NaN] ch3[10 20]"},
	{"NaN,1.5\nNaN,2.5\n", "ch1[NaN NaN] ch2[1.5 2.5]"},
	{"Time,a,b\nms,counts,LSB\n0,1.5,10\n1,-2.25,20\n2,3,30.5\n", timed},
	{"a,b\ncounts,counts\n1.5,10\n-2.25,20\n3,30.5\n", named},
	{"Time,a,b\n-0.001 sec,1.5,10\n0 sec,-2.25,20\n1e-03 sec,3,30.5\n", timed},
	{"Time since start in ms,a,b\n7,1.5,10\n8,-2.25,20\n9,3,30.5\n", timed},
	{"timestamp,a,b\n1700000000000,1.5,10\n1700000000001,-2.25,20\n1700000000002,3,30.5\n", timed},
	{"time,seconds_elapsed,a,b\n1700000000001000000,0.001,1.5,10\n1700000000002000000,0.002,-2.25,20\n1700000000003000000,0.003,3,30.5\n", timed},
	{"time,a,b\n10:00:00:999,1.5,10\n10:00:01:000,-2.25,20\n10:00:01:001,3,30.5\n", timed},
	{"Model,MSO\nRecord Length,3,3,3,3\nTIME,a,b,,\n-1e-3,1.5,10,,\n0,-2.25,20,,\n1e-3,3,30.5,,\n", timed},
	{"Pump 2\nx;a;b;START;INCREMENT\nSequence;Volt;Volt;0;0,001\n0;1,5;10\n1;-2,25;20\n2;3;30,5\n", timed},
	// Oscilloscopes: Rigol, Keysight, PicoScope, Tektronix and Siglent.
	{"X,a,b,Start,Increment,\nSequence,Volt,Volt,-1e-02,1.000000e-03\n0,1.5,10,\n1,-2.25,20,\n2,3,30.5,\n", timed},
	{"a,b,t0 = -0.01s, tInc = 1e-03s,\n1.5,10,,\n-2.25,20,,\n3,30.5,,\n", timed},
	{"X,a,b,\nSecond,Volt,Volt,\n-1e-3,1.5,10,\n0,-2.25,20,\n1e-3,3,30.5,\n", timed},
	{"x-axis,1,2\nsecond,Volt,Volt\n-1.0E-03,+1.5,10\n+0.0E+00,-2.25,20\n+1.0E-03,3,30.5\n", "1@1000[1.5 -2.25 3] 2@1000[10 20 30.5]"},
	{"Time;a;b\n(ms);(V);(mV)\n\n-1,00;1,5;10\n0,00;-2,25;20\n1,00;3;30,5\n", timed},
	{"Model,MSO\nRecord Length,3,3\nSample Interval,0.001,0.001\nLabel,,\nTIME,a,b\n-1e-3,1.5,10\n0,-2.25,20\n1e-3,3,30.5\n", timed},
	{"Record Length,3,,0,1.5,,Record Length,3,,0,10,\nSource,a,,0.001,-2.25,,Source,b,,0.001,20,\n,,,0.002,3,,,,,0.002,30.5,\n", timed},
	{"\"Record Length\",3,\"Points\",0,1.5\n\"Sample Interval\",1e-3,s,0.001,2\n\"\",,,0.002,3\n", "ch1@1000[1.5 2 3]"},
	{"Record Length,3,,Source,a,b\nSample Interval,1e-3,,Second,Volt,Volt\n,,,0,1.5,10\n,,,0.001,-2.25,20\n,,,0.002,3,30.5\n", timed},
	{"Record Length,Analog:3\nSource,a,b\nSecond,Volt,Volt\n0,1.5,10\n0.001,-2.25,20\n0.002,3,30.5\n", timed},
	{lvmTop + lvmAB + "\t1,5\t10\n\t-2,25\t20\n\t\n" + lvmAB + "\t3\t30,5\n", timed},
	{"a\n1,5\n-2,25\n3\n", "a[1.5 -2.25 3]"},
	{"1,05\n-2,25\n", "ch1[1.05 -2.25]"},
	{"a,b\n1,5\n2,25\n", "a[1 2] b[5 25]"},
	{"1.5,-2.25,3\n", "ch1[1.5 -2.25 3]"},
	{"a\tb\n1,234.5\t1\n2,000,000\t2\n", "a[1234.5 2e+06] b[1 2]"},
	{"T,a\n20.5,1\n20.1,2\n20.3,3\n", "T[20.5 20.1 20.3] a[1 2 3]"},
	{"a,b\n,1.5\n2,NaN\n,\n#N/A,4\n5\n", "a[NaN 2 NaN NaN 5] b[1.5 NaN NaN 4 NaN]"},
	{"Relative Time [s],a,b\n0,1.5,10\n0.001,-2.25,20\n0.002,3,30.5\n", timed},
	{"time,a,b\n-,-,-\n0,1.5,10\n0.001,-2.25,20\n0.002,3,30.5\n", timed},
	{"at,a,b\n5 Mar 2024 10:00:00.000,1.5,10\n5 Mar 2024 10:00:00.001,-2.25,20\n5 Mar 2024 10:00:00.002,3,30.5\n", timed},
	{"timestamp,a,b\n45356.25,1.5,10\n45356.5,-2.25,20\n45356.75,3,30.5\n", named}, // days or seconds
	{"A title\n\"\"\nx\n1.5\n2\n", "x[1.5 2]"},
	{"a;b\n1.234;1\n2.345;2\n", "a[1.234 2.345] b[1 2]"},
	{"a\n\"\"\n1.5\n\n2\n\n\n", "a[NaN 1.5 NaN 2]"},
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	for _, c := range textFiles {
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.TrimPrefix(c.file, "\ufeff"))
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range []string{c.file, wide} {
			signals, err := decode([]byte(file))
			if got := describe(signals); err != nil || got != c.want {
				t.Errorf("%q: got %s, %v; want %s", file, got, err, c.want)
			}
		}
	}
}

func TestDoubtfulTextIsRefused(t *testing.T) {
	for file, want := range map[string]string{
		"1,5\n2,25\n":                         "add a header",
		"a\tb\n1,234\t1\n2,345\t2\n":          "decimals or thousands",
		"a;b\n1.234;0,5\n669;2,5\n":           "the point in 1.234",
		"a;b\n1.234;1\n2,5;2\n":               "different decimal marks",
		"a,b\n1.5,1\n2.x,2\n3.5,3\n4.5,4\n":   `line 3, column 1: "2.x"`,
		"a,b\noops,1\n2.5,2\n3.5,3\n":         `line 2, column 1: "oops"`,
		"a\n1.5\n#DIV/0!\n2.5\n":              "line 3",
		"a,b\n1.5,1\n2,5,2\n3.5,3\n":          "line 3 has 3 cells",
		"a b c\n1.5 1 1\n2.5 2\n3.5 3 3\n":    "line 3 has 2 cells",
		"time,a\n0,1\n.1,1\n.2,1\n.9,1\n":     "jumps from 0.2 to 0.9",
		"time,a\n0,1\n.1,1\n.2,1\n0,1\n":      "goes from 0.2 to 0",
		"a,a\n1.5,2\n3,4\n":                   "two channels",
		"a,b\n":                               "no columns of numbers",
		lvmTop + lvmAB + "\t1\t2\nX_Value\tc": "other channels",
	} {
		if signals, err := decode([]byte(file), "a"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %s, %v; want an error with %q", file, describe(signals), err, want)
		}
	}
}

// TestLongText crosses block borders, and recovers the rate from rounded times.
func TestLongText(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		rate     float64
		decimals int
		newline  string
	}{{12000, 6, "\n"}, {25600, 5, "\r\n"}, {8000, 4, "\r"}, {48828, 9, "\n"}, {2000, 3, "\n"}, {0.5, 1, "\n"}} {
		want := make([]float64, 5000+rng.IntN(1000))
		var file strings.Builder
		file.WriteString("time (s),x" + c.newline)
		for i := range want {
			want[i] = rng.NormFloat64()
			fmt.Fprint(&file, strconv.FormatFloat(float64(i)/c.rate, 'f', c.decimals, 64), ",", want[i], c.newline)
		}
		got, err := decode([]byte(file.String()), "x")
		if err != nil {
			t.Fatal(c, err)
		}
		if got[0].Rate != c.rate || !slices.Equal(got[0].Samples, want) {
			t.Errorf("%v: got %d samples at %v Hz", c, len(got[0].Samples), got[0].Rate)
		}
	}
}

func FuzzText(f *testing.F) {
	var seeds [][]byte
	for _, c := range textFiles {
		seeds = append(seeds, []byte(c.file))
	}
	fuzz(f, seeds...)
}
