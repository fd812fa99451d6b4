package lists

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestNaturalSortsNumbersByValue(t *testing.T) {
	for _, want := range [][]string{
		{"", "0", "07", "7", "14", "21", "ball", "inner"},
		{"-10", "-2", "0", "0.007", "0.25", "0.5", "10"},
		{"k", "k=1", "k=5", "k=10"},
		{"C=1e-05", "C=0.001", "C=1", "C=1e+06"},
		{"snr=-10", "snr=-5", "snr=5"},
		{"bearing-2", "bearing-10"},
		{"1_2", "1_10", "2_1"},
		{"2024-01-09", "2024-01-10", "2024-11-01"},
	} {
		got := slices.Clone(want)
		slices.Reverse(got)
		slices.SortFunc(got, Natural)
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNaturalIsATotalOrder(t *testing.T) {
	label := rapid.StringMatching(`[-01.e=a]{0,6}`)
	rapid.Check(t, func(t *rapid.T) {
		labels := rapid.SliceOfN(label, 2, 12).Draw(t, "labels")
		slices.SortFunc(labels, Natural)
		for i, a := range labels {
			for _, b := range labels[i:] {
				order := Natural(a, b)
				if order > 0 || order != -Natural(b, a) || (order == 0) != (a == b) {
					t.Fatalf("%q and %q are out of order in %q", a, b, labels)
				}
			}
		}
	})
}
