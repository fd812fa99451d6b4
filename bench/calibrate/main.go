package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/work"
)

// A level is how far apart the classes lie.
type level struct {
	name     string
	distance float64
}

var levels = []level{{"noise", 0}, {"middling", 1.7}, {"good", 3.4}}

// fleets returns six kinds of fleet for each size and level.
func fleets() (all []fleet) {
	for _, l := range levels {
		for _, units := range []int{6, 12, 20, 60, 200} {
			many := min(10, units/2)
			for _, f := range []fleet{
				{classes: 2, shape: equal, features: 3, unitShare: 0.9, rounds: 1},
				{classes: 2, shape: equal, features: 8, unitShare: 0.5, rounds: 10},
				{classes: 2, shape: unequal, features: 2, unitShare: 0.9, rounds: 1},
				{classes: 3, shape: unequal, features: 3, unitShare: 0.1, rounds: 1},
				{classes: many, shape: equal, features: 2, unitShare: 0.9, rounds: 1},
				{classes: 3, shape: mixed, features: 3, unitShare: 0.5, rounds: 1},
			} {
				f.units, f.distance = units, l.distance
				all = append(all, f)
			}
		}
	}
	return all
}

func main() {
	log.SetFlags(0)
	studies := flag.Int("studies", 160, "of each kind of fleet; fleets of 60 units get half as many, and those of 200 a quarter")
	seed := flag.Uint64("seed", 1, "of the fleets")
	each := flag.Bool("each", false, "print a row for each kind of fleet")
	flag.Parse()
	all := fleets()
	results, err := run(all, *studies, *seed)
	if err != nil {
		log.Fatal("calibrate: ", err)
	}
	fmt.Println(bySize(all, results, *each).Markdown())
	fmt.Println(byMetric(all, results).Markdown())
	fmt.Print(byRounds(all, results).Markdown())
}

func run(all []fleet, studies int, seed uint64) ([]means, error) {
	results := make([]means, len(all))
	alone := work.With(context.Background(), work.Options{Jobs: 1, NoCache: true})
	return results, work.Each(context.Background(), "calibrating", len(all), func(i int) (err error) {
		count := studies
		for _, large := range []int{60, 200} {
			if all[i].units >= large {
				count = max(1, count/2)
			}
		}
		results[i], err = all[i].trials(alone, count, seed<<16+uint64(i))
		return err
	})
}

// grouped merges the results of the fleets that have the same name, in the order in which the names appear.
func grouped(all []fleet, results []means, name func(fleet) string) (names []string, merged map[string]means) {
	merged = map[string]means{}
	for i, f := range all {
		if merged[name(f)] == nil {
			names = append(names, name(f))
			merged[name(f)] = means{}
		}
		merged[name(f)].merge(results[i])
	}
	return names, merged
}

func levelOf(f fleet) string {
	return levels[slices.IndexFunc(levels, func(l level) bool { return l.distance == f.distance })].name
}

func percent(share float64) string {
	if math.IsNaN(share) {
		return ""
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

func bySize(all []fleet, results []means, each bool) *figure.Table {
	const metric = "balanced_accuracy "
	names, merged := grouped(all, results, func(f fleet) string {
		if each {
			return fmt.Sprintf("%s|%+v", levelOf(f), f)
		}
		return fmt.Sprint(levelOf(f), "|", f.units)
	})
	t := figure.NewTable("signal", "units", "truth", "score − truth", "holds truth", "above truth", "width",
		"false: chance", "false: pair", "power: chance", "power: pair")
	for _, name := range names {
		m := merged[name]
		signal, units, _ := strings.Cut(name, "|")
		t.Row(signal, units, m.of(metric+"truth"), fmt.Sprintf("%+.3f", m.of(metric+"bias")),
			percent(m.of(metric+"covers")), percent(m.of(metric+"flatters")), m.of(metric+"width"),
			percent(m.of("false chance")), percent(m.of("false pair")),
			percent(m.of("power chance")), percent(m.of("power pair")))
	}
	return t
}

func byMetric(all []fleet, results []means) *figure.Table {
	names, merged := grouped(all, results, func(f fleet) string { return fmt.Sprint(f.distance, f.units) })
	t := figure.NewTable("interval of", "holds truth", "in the worst row", "better than truth", "in the worst row")
	for _, metric := range append(metricNames(), "difference") {
		whole, least, most := means{}, 1.0, 0.0
		for _, name := range names {
			whole.merge(merged[name])
			least = min(least, merged[name].of(metric+" covers"))
			most = max(most, merged[name].of(metric+" flatters"))
		}
		t.Row(strings.ReplaceAll(metric, "_", " "), percent(whole.of(metric+" covers")), percent(least),
			percent(whole.of(metric+" flatters")), percent(most))
	}
	return t
}

func metricNames() (names []string) {
	for _, m := range metrics {
		names = append(names, m.Name())
	}
	return names
}

func byRounds(all []fleet, results []means) *figure.Table {
	names, merged := grouped(all, results, func(f fleet) string { return fmt.Sprint(f.rounds) })
	t := figure.NewTable("rounds", "false: chance", "false: pair", "false: chance, by t", "false: pair, by t")
	for _, name := range names {
		m := merged[name]
		t.Row(name, percent(m.of("false chance")), percent(m.of("false pair")),
			percent(m.of("false chance t")), percent(m.of("false pair t")))
	}
	return t
}
