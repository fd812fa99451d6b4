package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// hums returns noisy raw windows in which the class sets the frequency of the last channel.
func hums(seed uint64, rows, channels, samples int) Data {
	rng := param.Rand(seed)
	d := Data{X: lists.Matrix(rows, channels*samples), Classes: []string{"a", "b", "c"}}
	for j := range channels * samples {
		d.Columns = append(d.Columns, fmt.Sprintf("c%d.%d", j/samples, j%samples))
	}
	for i, row := range d.X {
		d.Y = append(d.Y, i%3)
		phase := 7 * rng.Float64()
		for j := range row {
			row[j] = 0.5 * rng.NormFloat64()
			if j/samples == channels-1 {
				row[j] += math.Sin(phase + 0.4*float64((1+d.Y[i])*j))
			}
		}
	}
	return d
}

// convolved is the paper's definition of a kernel's padded output, divided by 3.
func convolved(row []float64, samples int, g rocketGroup, k rocketKernel) []float64 {
	out := make([]float64, samples)
	for i := range out {
		for tap := range 9 {
			weight, at := -1.0, i+(tap-4)*g.Dilation
			if slices.Contains(k.Taps[:], tap) {
				weight = 2
			}
			for _, c := range g.Channels {
				if at >= 0 && at < samples {
					out[i] += weight * row[c*samples+at]
				}
			}
		}
		out[i] /= 3
	}
	return out
}

// TestRocketFeatures fits to one row, so that the quantile of each bias is known.
func TestRocketFeatures(t *testing.T) {
	same := func(v float64) float64 { return v }
	for name, c := range map[string]struct {
		channels, samples, biases int
		change                    func(float64) float64
		rounding                  float64 // of an output
	}{
		"shortest":       {1, 9, 7, same, 1e-3},
		"three channels": {3, 101, 40, same, 2e-3},
		"many channels":  {12, 50, 3, same, 3e-3},
		"long":           {1, 2100, 2, same, 1e-3},
		"tiny":           {1, 100, 2, func(v float64) float64 { return v * 1e-20 }, 1e-23},
		"offset":         {1, 300, 1, func(v float64) float64 { return v + 1000 }, 1e-3},
	} {
		x := lists.Map(hums(1, 2, c.channels, c.samples).X, func(row []float64) []float64 { return lists.Map(row, c.change) })
		transform := rocketTransform{Channels: c.channels, Samples: c.samples}
		transform.fit(t.Context(), x[:1], c.biases, param.Rand(1))
		features, drawn := make([]int16, 84*c.biases), 0
		if transform.features() != len(features) || !transform.suits(len(x[0])) {
			t.Fatalf("%s: %d features, or a transform that cannot be loaded", name, transform.features())
		}
		transform.apply(features, transform.window(), x[1])
		// near reports whether the fraction of outputs above the bias is as wanted, but for rounding.
		near := func(outputs []float64, bias float32, want, slack float64) bool {
			above := func(limit float64) float64 {
				return float64(floats.Count(func(v float64) bool { return v > limit }, outputs)) / float64(len(outputs))
			}
			rounding := c.rounding + 1e-3*math.Abs(float64(bias))
			return above(float64(bias)+rounding) <= want+slack && above(float64(bias)-rounding) >= want-slack
		}
		for _, g := range transform.Groups {
			each := len(g.Biases) / len(g.Kernels)
			for i, k := range g.Kernels {
				own, other := convolved(x[0], c.samples, g, k), convolved(x[1], c.samples, g, k)
				if !k.Padded {
					other = other[4*g.Dilation : c.samples-4*g.Dilation]
				}
				for _, bias := range g.Biases[i*each:][:each] {
					slack := 1.0 / math.MaxInt16
					if name == "offset" && k.Padded {
						slack += 8.0 / float64(c.samples) // the outputs that reach the padding are rounded coarsely
					}
					if !near(other, bias, float64(features[drawn])/math.MaxInt16, slack) {
						t.Fatalf("%s: feature %d is wrong", name, drawn)
					}
					drawn++
					_, above := math.Modf(float64(drawn) * math.Phi)
					if c.channels == 1 && !near(own, bias, above, slack+1/float64(c.samples)) {
						t.Fatalf("%s: bias %d is not exceeded by %v of the outputs", name, drawn, above)
					}
				}
			}
		}
	}
}

// A signal of a few levels has many outputs that equal a bias. None of them counts, whatever the window's scale.
func TestRocketTies(t *testing.T) {
	const samples = 200
	x := lists.Map(hums(1, 6, 1, samples).X, func(row []float64) []float64 { return lists.Map(row, math.Round) })
	transform := rocketTransform{Channels: 1, Samples: samples}
	transform.fit(t.Context(), x, 3, param.Rand(1))
	for _, row := range x {
		features := make([]int16, transform.features())
		transform.apply(features, transform.window(), row)
		for _, g := range transform.Groups {
			for i, k := range g.Kernels {
				level := math.Round(3*float64(g.Biases[i])) / 3
				want := floats.Count(func(v float64) bool { return v > level }, convolved(row, samples, g, k))
				got := math.Round(float64(features[i]) / math.MaxInt16 * samples)
				if k.Padded && int(got) != want {
					t.Fatalf("%v outputs exceed %v; want %d", got, level, want)
				}
			}
			features = features[len(g.Biases):]
		}
	}
}

func TestRocketDilations(t *testing.T) {
	for samples := 9; samples < 20_000; samples += 1 + samples/7 {
		dilations, counts := dilationsOf(samples, 119)
		total := 0
		for _, count := range counts {
			total += count
		}
		if total != 119 || dilations[0] != 1 || slices.Max(dilations) != (samples-1)/8 || slices.Min(counts) < 3 {
			t.Errorf("%d samples have the dilations %v with %v biases", samples, dilations, counts)
		}
	}
}

func TestRocket(t *testing.T) {
	l, train, test := Rocket{Biases: 840}, hums(1, 40, 2, 150), hums(2, 30, 2, 150)
	fit := func(d Data, seed uint64) Classifier {
		c, err := l.Fit(t.Context(), d, seed)
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	c := fit(train, 1)
	want, err := c.Predict(test.X)
	if err != nil || !slices.Equal(want.Class, test.Y) {
		t.Errorf("predicted %v, %v", want.Class, err)
	}
	if !reflect.DeepEqual(train, hums(1, 40, 2, 150)) {
		t.Error("Fit changed its data")
	}
	if !reflect.DeepEqual(c, fit(train, 1)) || reflect.DeepEqual(c, fit(train, 2)) {
		t.Error("the classifier does not follow the seed")
	}

	stored, _ := json.Marshal(c)
	loaded, err := Rocket{}.Load(stored, 300, 3)
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := loaded.Predict(test.X[7:]); !reflect.DeepEqual(got.Scores, want.Scores[7:]) {
		t.Error("the stored classifier answers otherwise, or a row's scores depend on other rows")
	}
	for _, key := range []string{`"dilation":`, `"taps":[`, `"channels":[`, `"samples":`, `"biases":[1,`} {
		damaged := strings.Replace(string(stored), strings.TrimSuffix(key, "1,"), key+"99", 1)
		if _, err := l.Load([]byte(damaged), 300, 3); err == nil {
			t.Errorf("loaded a model with a damaged %s", key)
		}
	}

	flat := train
	flat.X = lists.Matrix(40, 300)
	for _, d := range []Data{flat, train.Subset([]int{0}), train.Subset([]int{0, 0, 1})} {
		p, err := fit(d, 1).Predict(test.X)
		if err != nil || p.Check(30, 3) != nil {
			t.Errorf("after training on %d degenerate rows: %v, %v", len(d.X), p, err)
		}
	}

	named, huge := hums(1, 4, 1, 20), hums(1, 4, 1, 20)
	named.Columns[3], huge.X[1][5] = "c0.rms", 1e39
	for want, d := range map[string]Data{
		`"raw"`: named, "row 2": huge, "at least 9": hums(1, 4, 2, 8), "max_windows": hums(1, maxRocketRows+1, 1, 9),
	} {
		if _, err := l.Fit(t.Context(), d, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v; want one with %q", err, want)
		}
	}
	_, err = Rocket{Biases: 20_000}.Fit(t.Context(), hums(1, maxRocketSide+1, 1, 9), 1)
	if err == nil || !strings.Contains(err.Error(), "lower biases") {
		t.Errorf("too many rows and biases gave the error %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := l.Fit(ctx, train, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled fit returned %v", err)
	}
}
