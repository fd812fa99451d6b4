package sim_test

import (
	"context"
	"fmt"
	"log"

	"github.com/faultlab-go/faultlab/lib/sim"
)

// What does a small fleet hold, and how is one of its recordings loaded?
func ExampleBearings() {
	catalog := sim.Bearings{Bearings: 2, Sizes: 1}.Catalog(1)
	first := catalog.Recordings[0]
	signals, _, err := catalog.Source.Load(context.Background(), first, []string{"vibration"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(catalog.Recordings), "recordings")
	fmt.Printf("%s has a %s fault: %d samples at %v Hz\n", first.Attr["bearing"], first.Attr["fault"], len(signals[0].Samples), signals[0].Rate)
	// Output:
	// 32 recordings
	// b01 has a ball fault: 12000 samples at 12000 Hz
}
