package cell

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNumberAgreesWithParseFloat(t *testing.T) {
	decimals := rapid.SliceOfN(rapid.StringMatching(`-?[0-9]{0,12}\.?[0-9]{0,12}`), 50, 50)
	for seed := range 100 {
		for _, s := range decimals.Example(seed) {
			want, err := strconv.ParseFloat(s, 64)
			got, _, ok := new(Marks).Number(s)
			if ok != (err == nil) || math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%q: got %v, %v; want %v, %v", s, got, ok, want, err)
			}
		}
	}
}

func TestNumberSpellings(t *testing.T) {
	for s, want := range map[string]string{
		"1,5": "1.5", "1,5E-3": "1.5E-3", "−2": "-2", "1,234.5": "1234.5", "1.234,5": "1234.5", "1 234,5": "1234.5", "1'234": "1234",
		"1,23.5": "", "1_000": "", "1.2.3": "", "1 2": "", "": "",
	} {
		if _, got, _ := new(Marks).Number(s); got != want {
			t.Errorf("%q: got %q, want %q", s, got, want)
		}
	}
}

func TestSeparator(t *testing.T) {
	for text, want := range map[string]byte{
		"a,b\n1,2":                       ',',
		"a;b\n1,5;2,5":                   ';',
		"Saved, today\na;b\n1,5;x\n2;y":  ';',
		"file,tags\nx,a;b\ny,c;d":        ',',
		"a, b\n1,\t2\n3,\t4":             ',',
		"a\tb\n1,5\tx, y\n2,5\tz;w\t\n3": '\t',
		"\"a;b\",c\n\"1;2\",3":           ',',
		"# x, y, z\n# p, q\na|b":         '|',
	} {
		if got := Separator(strings.Split(text, "\n")); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
