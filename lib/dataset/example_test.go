package dataset_test

import (
	"context"
	"fmt"
	"log"

	"github.com/faultlab-go/faultlab/lib/dataset"
)

// How many physical bearings stand behind the usual CWRU study? The catalog
// answers with no download.
func ExampleCatalog_Where() {
	all, err := dataset.Open(context.Background(), "cwru")
	if err != nil {
		log.Fatal(err)
	}
	usual, err := all.Where(map[string][]string{"end": {"DE"}, "size": {"7", "14", "21"}})
	if err != nil {
		log.Fatal(err)
	}
	bearings := map[string]bool{}
	for _, r := range usual.Recordings {
		bearings[r.Attr["bearing"]] = true
	}
	fmt.Println(len(usual.Recordings), "recordings of", len(bearings), "bearings")
	// Output: 52 recordings of 9 bearings
}
