package neural

import (
	"context"
	"errors"

	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/param"
)

// MLP is a multilayer perceptron: standardised inputs, a dense ReLU
// layer, batch normalisation and a dense softmax layer.
type MLP struct {
	Nodes int `json:"nodes"` // in the hidden layer
	Adam
	Adaptation
}

// Defaults returns the values that are used for fields that are left zero.
func (MLP) Defaults() any { return MLP{Nodes: 128, Epochs: 40, Batch: 32} }

// Validate checks the ranges of the settings.
func (m MLP) Validate() error {
	m = param.Filled(m)
	return errors.Join(param.Within("nodes", m.Nodes, 1, maxNodes), m.Adam.Validate(), m.Adaptation.Validate())
}

// Fit trains the network.
func (m MLP) Fit(ctx context.Context, train model.Data, seed uint64) (model.Classifier, error) {
	m = param.Filled(m)
	if err := m.Validate(); err != nil {
		return nil, err
	}
	return Network{Forward: m.forward, Adam: m.Adam, Adaptation: m.Adaptation}.Fit(ctx, train, seed)
}

// Load restores a stored classifier.
func (m MLP) Load(stored []byte, features, classes int) (model.Classifier, error) {
	m = param.Filled(m)
	return load(m.forward, stored, features, classes)
}

func (m MLP) forward(p *Pass, x *Node) *Node {
	return p.Dense(p.Features(p.BatchNorm(ReLU(p.Dense(x, m.Nodes)))), p.Classes)
}
