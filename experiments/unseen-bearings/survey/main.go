// Survey gives every CWRU and MFPT record to the diagnoser, whole, and counts its
// verdicts. Each record's verdict goes to stderr and the table to stdout.
package main

import (
	"context"
	"flag"
	"log"
	"maps"
	"slices"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/figure"
)

var speed = flag.Float64("speed", 1, "multiplies the stated speed: 1.02 makes it 2% too high")

// counts holds the number of each outcome for each group of records.
var counts = map[string]map[string]int{}

func main() {
	flag.Parse()
	log.SetFlags(0)
	cwru := open("cwru")
	for _, r := range cwru.Recordings {
		for _, sensor := range []struct{ end, bearing string }{{"DE", "6205"}, {"FE", "6203"}} {
			switch fault := r.Attr["fault"]; {
			case r.Attr[sensor.end] == "":
			case fault == "normal":
				judge(cwru, r, sensor.end, sensor.bearing, "CWRU, healthy motor", "healthy")
			case r.Attr["end"] == sensor.end:
				judge(cwru, r, sensor.end, sensor.bearing, "CWRU, "+sensor.end+" "+fault, fault)
			default:
				judge(cwru, r, sensor.end, sensor.bearing, "CWRU, sound end of a faulty motor", "healthy")
			}
		}
	}
	mfpt := open("mfpt")
	for _, r := range mfpt.Recordings {
		judge(mfpt, r, "bearing.gs", r.Attr["type"], "MFPT, "+r.Attr["fault"], r.Attr["fault"])
	}
	table := figure.NewTable("signals", "count", "right", "inconclusive", "called healthy", "wrong fault")
	for _, group := range slices.Sorted(maps.Keys(counts)) {
		n := counts[group]
		table.Row(group, n["count"], n["right"], n["inconclusive"], n["healthy"], n["wrong"])
	}
	table.Show()
}

func open(set string) *dataset.Catalog {
	c, err := dataset.Open(context.Background(), set)
	check(err)
	return c
}

func judge(c *dataset.Catalog, r dataset.Recording, channel, designation, group, truth string) {
	signals, _, err := c.Source.Load(context.Background(), r, []string{channel})
	check(err)
	rpm, err := strconv.ParseFloat(r.Attr["rpm"], 64)
	check(err)
	orders, err := bearing.Lookup(designation)
	check(err)
	a, err := bearing.DefaultMethod().Analyze(signals[0].Samples, signals[0].Rate, *speed*rpm, orders)
	check(err)
	outcome, reason := a.Verdict()
	log.Printf("%s %s (%s) is %s: %s", r.ID, channel, truth, outcome, reason)
	if outcome == truth {
		outcome = "right"
	} else if slices.Contains(bearing.Faults, outcome) {
		outcome = "wrong"
	}
	if counts[group] == nil {
		counts[group] = map[string]int{}
	}
	counts[group]["count"]++
	counts[group][outcome]++
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
