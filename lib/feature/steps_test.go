package feature

import (
	"math"
	"slices"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

func humming(gain float64) []dataset.Signal {
	x := make([]float64, 20_000)
	for i := range x {
		x[i] = gain * (5 + math.Sin(float64(i)))
	}
	return []dataset.Signal{{Name: "x", Rate: 1000, Samples: x}}
}

func TestNoiseHasItsStatedLevelAndItsOwnSeed(t *testing.T) {
	clean := humming(7)
	noise := func(s Steps, id string) []float64 {
		noisy, err := s.Recording(clean, id)
		if err != nil {
			t.Fatal(err)
		}
		return lists.Map(lists.Count(len(noisy[0].Samples)), func(i int) float64 { return noisy[0].Samples[i] - clean[0].Samples[i] })
	}
	steps := Steps{SNR: new(-4.0)}
	if snr := 10 * math.Log10(49.0/2/Summarize(noise(steps, "a")).Variance); math.Abs(snr+4) > 0.1 {
		t.Errorf("the ratio is %v dB", snr)
	}
	if a := noise(steps, "a"); !slices.Equal(a, noise(steps, "a")) || a[0] == noise(steps, "b")[0] || a[0] == noise(Steps{SNR: steps.SNR, Seed: 1}, "a")[0] {
		t.Error("the noise does not follow the seed and the recording")
	}
}

func TestScalingRemovesTheGain(t *testing.T) {
	for _, scale := range []string{"window", "recording"} {
		set := Set{Extractor: Stats{Use: []string{"mean", "std"}}, Steps: Steps{Scale: scale}}
		for gain, std := range map[float64]float64{170: 1, 1: 1, 0: 0} {
			if got, err := set.Extract(nil, Window{Channels: humming(gain)}); err != nil || math.Abs(got[0])+math.Abs(got[1]-std) > 1e-9 {
				t.Errorf("by %s, with gain %v: %v, %v", scale, gain, got, err)
			}
		}
	}
}

func TestBadSteps(t *testing.T) {
	for _, s := range []Steps{{Scale: "z"}, {Band: []float64{5}}, {Band: []float64{9, 2}}, {NoiseOn: "test"}, {SNR: new(math.NaN())}} {
		if s.Validate() == nil {
			t.Errorf("%+v was accepted", s)
		}
	}
	if _, err := (Steps{Band: []float64{100, 600}}).Recording(humming(1), ""); err == nil {
		t.Error("a band above half the rate was accepted")
	}
}
