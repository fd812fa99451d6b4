package model

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/work"
)

// Rocket is MiniRocket (Dempster, Schmidt and Webb 2021) with a ridge classifier,
// for the feature set "raw". Each of its features is the fraction of a window in which
// the output of a fixed, dilated kernel exceeds a bias.
type Rocket struct {
	Biases int `json:"biases"` // one per feature; rounded down to a multiple of the 84 kernels
	// Ridge is the penalty on squared weights. With 0, it is chosen on the training
	// rows by leaving out one at a time.
	Ridge float64 `json:"ridge"`
}

const (
	maxRocketRows = 50_000
	// maxRocketSide bounds the smaller of the numbers of rows and biases. The regression's
	// memory grows with the square of that number, and its time with the cube.
	maxRocketSide = 10_000
)

// Defaults returns the settings that zero fields stand for.
func (Rocket) Defaults() any { return Rocket{Biases: 10_000} }

// Validate checks the settings.
func (r Rocket) Validate() error {
	r = param.Filled(r)
	err := param.Within("biases", r.Biases, rocketKernels, 50_000)
	if r.Ridge != 0 {
		err = errors.Join(err, param.Within("ridge", r.Ridge, 1e-6, 1e12))
	}
	return err
}

// penalties returns the given penalty, or the paper's ten from 0.001 to 1000.
func (r Rocket) penalties() []float64 {
	if r.Ridge != 0 {
		return []float64{r.Ridge}
	}
	const a, b = 4.641588833612779, 2.154434690031884 // 10^(2/3) and 10^(1/3)
	return []float64{0.001, 0.001 * a, 0.01 * b, 0.1, 0.1 * a, b, 10, 10 * a, 100 * b, 1000}
}

type rocketClassifier struct {
	Transform rocketTransform `json:"transform"`
	Ridge     ridgeClassifier `json:"ridge"`
}

// Fit draws the biases from the training rows, and fits the ridge classifier to their features.
func (r Rocket) Fit(ctx context.Context, train Data, seed uint64) (Classifier, error) {
	r = param.Filled(r)
	if err := errors.Join(r.Validate(), train.Check()); err != nil {
		return nil, err
	}
	channels := train.Channels()
	if channels == 0 {
		return nil, errors.New(`rocket needs features = ["raw"] alone, and all channels must have the same length`)
	}
	samples := len(train.X[0]) / channels
	if samples < rocketTaps {
		return nil, fmt.Errorf("rocket needs windows of at least %d samples, but these have %d", rocketTaps, samples)
	}
	if len(train.X) > maxRocketRows {
		return nil, fmt.Errorf("rocket trains on at most %d windows, but there are %d; set max_windows or use longer windows",
			maxRocketRows, len(train.X))
	}
	if min(len(train.X), r.Biases) > maxRocketSide {
		return nil, fmt.Errorf("with more than %d biases, rocket trains on at most %[1]d windows, but there are %d; "+
			"lower biases or set max_windows", maxRocketSide, len(train.X))
	}
	if err := checkSingle(train.X); err != nil {
		return nil, err
	}

	c := &rocketClassifier{Transform: rocketTransform{Channels: channels, Samples: samples}}
	c.Transform.fit(ctx, train.X, r.Biases/rocketKernels, param.Rand(seed, "biases"))
	width := c.Transform.features()
	x := ridgeRows(len(train.X), width)
	// Cores that have no fold of their own take some of the rows.
	batches := slices.Collect(slices.Chunk(lists.Count(len(x)), 16))
	err := work.Each(ctx, "", len(batches), func(b int) error {
		window := c.Transform.window()
		for _, i := range batches[b] {
			c.Transform.apply(x[i][:width], window, train.X[i])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	c.Ridge, err = fitRidge(ctx, x, width, train, r.penalties(), param.Rand(seed, "left out"))
	if err != nil {
		return nil, err
	}
	return c, nil
}

// checkSingle refuses samples whose sums could overflow in single precision.
func checkSingle(x [][]float64) error {
	const limit = 1e30
	for i, row := range x {
		at := vec.Inside(row, -limit, limit)
		if at < len(row) {
			return fmt.Errorf("row %d has a sample of %v, but rocket accepts only values within ±%v", i+1, row[at], limit)
		}
	}
	return nil
}

func (c *rocketClassifier) Predict(x [][]float64) (Prediction, error) {
	if err := errors.Join(CheckRows(x, c.Transform.Channels*c.Transform.Samples), checkSingle(x)); err != nil {
		return Prediction{}, err
	}
	scores := lists.Matrix(len(x), len(c.Ridge.Weights))
	features, window := make([]int16, c.Transform.features()), c.Transform.window()
	for i, row := range x {
		c.Transform.apply(features, window, row)
		c.Ridge.score(scores[i], features)
	}
	return FromScores(scores), nil
}

// Load restores a stored classifier.
func (Rocket) Load(stored []byte, features, classes int) (Classifier, error) {
	c := new(rocketClassifier)
	if err := json.Unmarshal(stored, c); err != nil {
		return nil, err
	}
	if !c.Transform.suits(features) || len(c.Ridge.Weights) != classes || len(c.Ridge.Intercepts) != classes {
		return nil, fmt.Errorf("the stored model is damaged, or was not trained for %d samples and %d classes", features, classes)
	}
	return c, CheckRows(c.Ridge.Weights, c.Transform.features())
}
