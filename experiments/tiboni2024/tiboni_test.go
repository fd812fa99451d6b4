package tiboni2024

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/faultlab-go/faultlab/lib/experiment"
)

func TestSweepEqualsThePapersTables(t *testing.T) {
	m, err := experiment.Read("tiboni-sweep.toml")
	if err != nil {
		t.Fatal(err)
	}
	s, err := experiment.Open(t.Context(), m, experiment.Options{NoCache: true})
	if err != nil {
		t.Fatal(err)
	}

	t.Run("inputs of Tables 3 and 5", func(t *testing.T) {
		piezo, arduino, stats := []int{52, 103, 205, 308, 410, 513}, []int{25, 49, 73, 97, 122}, []int{3, 5, 9, 13, 15}
		for model, want := range map[string][]int{
			"Mr-psd": piezo, "Mb-psd": piezo, "Az-psd": arduino, "Axyz-psd": arduino,
			"Mr-stats": stats, "Mb-stats": stats, "Az-stats": stats, "Axyz-stats": stats,
		} {
			inputs := map[string][]int{} // by nodes
			for i, c := range s.Job.Models {
				if c.Name == model {
					nodes := fmt.Sprint(c.Sweep["nodes"])
					inputs[nodes] = append(inputs[nodes], len(s.Job.Features(i).Columns()))
				}
			}
			for nodes := 5; nodes <= 30; nodes += 5 {
				if got := inputs[fmt.Sprint(nodes)]; !slices.Equal(got, want) {
					t.Errorf("%s with %d nodes has %v inputs, want %v", model, nodes, got, want)
				}
			}
		}
	})

	t.Run("splits of Table 4 with 20%, 50% and 80% tested", func(t *testing.T) {
		got := map[string]string{}
		for _, p := range s.Job.Plans {
			for _, f := range p.Folds {
				got[p.Base] += fmt.Sprintf(" %d/%d", f.Train.Len(), f.Test.Len())
			}
		}
		want := map[string]string{
			"M": " 280/70 175/175 70/280",
			"A": " 269/67 168/168 67/269",
		}
		if !maps.Equal(got, want) {
			t.Errorf("training and test rows are\n%v, want\n%v", got, want)
		}
	})
}
