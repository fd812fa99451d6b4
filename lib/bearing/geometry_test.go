package bearing_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/bearing"
)

func TestOrdersMatchThePublishedOnes(t *testing.T) {
	for _, c := range []struct {
		orders, geometry, designation string
		want                          []float64 // inner, outer, ball and cage, from CWRU's tables and MFPT's files
	}{
		{"", "", "6205", []float64{5.4152, 3.5848, 4.7135, 0.3983}},
		{"", "", "SKF 6205-2RS JEM", []float64{5.4152, 3.5848, 4.7135, 0.3983}},
		{"", "", "6203zz", []float64{4.9469, 3.0530, 3.9874, 0.3817}},
		{"", "", "mfpt", []float64{118.875 / 25, 81.125 / 25, 2 * 63.91 / 25, 81.125 / 200}},
		{"", "9, 0.3126, 1.537, 0", "6203", []float64{5.4152, 3.5848, 4.7135, 0.3983}},
		{"5.4;3.6;2.3;0.4", "", "", []float64{5.4, 3.6, 4.6, 0.4}},
	} {
		o, err := bearing.Resolve(c.orders, c.geometry, c.designation)
		if got := []float64{o.BPFI, o.BPFO, 2 * o.BSF, o.FTF}; err != nil || !floats.EqualApprox(got, c.want, 1e-3) {
			t.Errorf("%v: got %v, %v", c, got, err)
		}
	}
}

func TestSuffixesDoNotMatter(t *testing.T) {
	want, _ := bearing.Lookup("6205")
	for _, name := range []string{"6205DDU", "6205LLU", "NSK 6205ddu cm", "6205LLUC3/5K", "62052RS1", "62052Z", "6205VV"} {
		got, err := bearing.Lookup(name)
		if err != nil || got != want {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestResolveRefusesWhatIsNoBearing(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", ""}, {"", "", "62050"}, {"", "", "62052"}, {"", "", "16205DDU"},
		{"", "9,39,8,0", ""}, {"", "9.5,8,39,0", ""}, {"", "9,7,94,39,0", ""}, {"", "9,8,39,NaN", ""},
		{"162,107,70,12", "", ""}, {"3.6,5.4,2.3,0.4", "", ""}, {"5.4,3.6,2.3", "", ""}, {"a,b,c,d", "", ""},
	} {
		if o, err := bearing.Resolve(c[0], c[1], c[2]); err == nil {
			t.Errorf("%q gave %v", c, o)
		}
	}
}

func FuzzResolve(f *testing.F) {
	f.Add("", "16,8.4,71.5,15", "")
	f.Add("5.4,3.6,2.3,0.4", "", "")
	f.Add("", "", "er-16k")
	f.Fuzz(func(t *testing.T, orders, geometry, designation string) {
		o, err := bearing.Resolve(orders, geometry, designation)
		if err != nil {
			return
		}
		if slipped := o.Slipped(0.01); o.Validate() != nil || math.Abs(slipped.BPFI+slipped.BPFO-o.BPFI-o.BPFO) > 1e-9 {
			t.Errorf("accepted %v", o)
		}
	})
}
