package dataset_test

import (
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/sim"
)

func TestNamesThatTwoPartsShareDoNotRepeat(t *testing.T) {
	part := sim.Bearings{Bearings: 3, Sizes: 1, Loads: 1}.Catalog(0)
	all, err := dataset.Join(dataset.Part{Name: "a", Catalog: part}, dataset.Part{Name: "b", Catalog: part})
	if err != nil {
		t.Fatal(err)
	}
	for column, want := range map[string]bool{"recording": false, "fault": true, dataset.SourceColumn: true} {
		if all.Repeats(column) != want {
			t.Errorf("%s: Repeats is %v", column, !want)
		}
	}
}
