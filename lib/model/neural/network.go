package neural

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A Network is a learner made from a forward function. Its inputs are
// standardised on the training rows, and Adam minimises its cross-entropy.
type Network struct {
	// Forward returns the logits, of shape [rows, p.Classes], for a float32
	// batch x of shape [rows, features]. It is called several times, and must ask
	// p for the same parameters each time. It may mix rows only by p.BatchNorm.
	Forward func(p *Pass, x *Node) *Node `json:"-"`
	// Raw says that the rows are the feature set "raw". They are then standardised
	// by channel, not by column, and x has the shape [rows, channels, samples].
	Raw bool `json:"-"`
	Adam
	Adaptation
}

// Defaults returns no values of its own. Fields left zero get those of [Adam] and [Adaptation].
func (Network) Defaults() any { return Network{} }

// Validate checks the ranges of the settings.
func (n Network) Validate() error { return errors.Join(n.Adam.Validate(), n.Adaptation.Validate()) }

// Fit trains the network.
func (n Network) Fit(ctx context.Context, train model.Data, seed uint64) (model.Classifier, error) {
	n = param.Filled(n)
	if err := errors.Join(n.Validate(), train.Check()); err != nil {
		return nil, err
	}
	if n.Forward == nil {
		return nil, errors.New("the network has no Forward function")
	}
	if err := n.checkTarget(train); err != nil {
		return nil, err
	}
	if !n.Adapts() {
		train.Target = nil
	}
	f := &fitted{forward: n.Forward, classes: len(train.Classes)}
	if n.Raw {
		f.Channels = train.Channels()
		if f.Channels == 0 {
			return nil, errors.New(`this network needs features = ["raw"] with no other feature set, ` +
				`and channels of equal length`)
		}
		f.Scaler = channelScaler(train.X, f.Channels)
	} else {
		f.Scaler = model.FitScaler(train.X)
	}
	return f.train(seed, func(s *session) error { return n.minimise(ctx, s, f, train, seed) })
}

// Load restores a classifier that a Network with the same Forward fitted.
func (n Network) Load(stored []byte, features, classes int) (model.Classifier, error) {
	return load(n.Forward, stored, features, classes)
}

// channelScaler standardises each channel by all of its samples in x.
func channelScaler(x [][]float64, channels int) model.Scaler {
	var scaler model.Scaler
	n := len(x[0]) / channels
	for c := range channels {
		// Sums about the first sample stay exact for a constant channel.
		origin, sum, squares := x[0][c*n], 0.0, 0.0
		for _, row := range x {
			for _, v := range row[c*n:][:n] {
				sum += v - origin
				squares += float64((v - origin) * (v - origin))
			}
		}
		mean := sum / float64(n*len(x))
		scale := math.Sqrt(squares/float64(n*len(x)) - mean*mean)
		if !(scale > 0) {
			scale = 1
		}
		scaler.Mean = append(scaler.Mean, slices.Repeat([]float64{origin + mean}, n)...)
		scaler.Scale = append(scaler.Scale, slices.Repeat([]float64{scale}, n)...)
	}
	return scaler
}
