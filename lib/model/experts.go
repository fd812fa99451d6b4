package model

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Experts fits a learner to each pair of classes, on the rows of those two alone. A row gets the class that most
// experts predict. Ties go to the largest summed margin, where an expert's margin for a class is its score minus
// the other's.
type Experts struct{ Learner Learner }

// Validate checks the learner.
func (e Experts) Validate() error { return validateInner(e.Learner) }

// Fit fits an expert to each pair of the classes that have training rows.
func (e Experts) Fit(ctx context.Context, train Data, seed uint64) (Classifier, error) {
	if err := errors.Join(e.Validate(), train.Check()); err != nil {
		return nil, err
	}
	present := lists.Distinct(train.Y)
	if len(present) < 2 {
		return nil, errors.New("pairwise experts need training rows of two classes")
	}
	p := panel{Classes: len(train.Classes)}
	for _, pair := range combin.Combinations(len(present), 2) {
		pair = lists.Pick(present, pair)
		own := train.Subset(rowsOf(train.Y, pair...))
		own.Classes = lists.Pick(train.Classes, pair)
		for i, y := range own.Y {
			own.Y[i] = slices.Index(pair, y)
		}
		expert, err := e.Learner.Fit(ctx, own, param.Seed(seed, "expert", pair))
		if err != nil {
			return nil, fmt.Errorf("the expert on %s and %s: %w", own.Classes[0], own.Classes[1], err)
		}
		p.Pairs, p.Experts = append(p.Pairs, pair), append(p.Experts, expert)
	}
	return p, nil
}

// Load restores stored experts.
func (e Experts) Load(stored []byte, features, classes int) (Classifier, error) {
	var raw struct {
		panel
		Experts []jsontext.Value `json:"experts"`
	}
	if err := json.Unmarshal(stored, &raw); err != nil {
		return nil, err
	}
	p := raw.panel
	if p.Classes != classes || len(p.Pairs) == 0 || len(p.Pairs) != len(raw.Experts) {
		return nil, fmt.Errorf("the stored experts are damaged, or are not for %d classes", classes)
	}
	for i, pair := range p.Pairs {
		if len(pair) != 2 || checkLabels(pair, classes) != nil {
			return nil, fmt.Errorf("stored expert %d is not for two of the %d classes", i+1, classes)
		}
		expert, err := loadInner(e.Learner, raw.Experts[i], features, 2)
		if err != nil {
			return nil, fmt.Errorf("expert %d: %w", i+1, err)
		}
		p.Experts = append(p.Experts, expert)
	}
	return p, nil
}

type panel struct {
	Classes int          `json:"classes"`
	Pairs   [][]int      `json:"pairs"`
	Experts []Classifier `json:"experts"`
}

// Predict scores a class by its votes, plus its summed margin squeezed to less
// than a third of a vote. It measures tied_votes, the share of rows that the
// margins had to decide.
func (p panel) Predict(x [][]float64) (Prediction, error) {
	votes, margins := lists.Matrix(len(x), p.Classes), lists.Matrix(len(x), p.Classes)
	var members []Member
	for e, expert := range p.Experts {
		answer, err := expert.Predict(x)
		if err != nil {
			return Prediction{}, err
		}
		pair := p.Pairs[e]
		members = append(members, Member{Class: lists.Pick(pair, answer.Class), Knows: pair})
		for i, class := range answer.Class {
			votes[i][pair[class]]++
		}
		for i, scores := range answer.Scores {
			margins[i][pair[0]] += scores[0] - scores[1]
			margins[i][pair[1]] += scores[1] - scores[0]
		}
	}
	var tied float64
	for i, row := range votes {
		if best := lists.Argmax(row); slices.Contains(row[best+1:], row[best]) {
			tied++
		}
		for class, margin := range margins[i] {
			row[class] += margin / (3 * (1 + math.Abs(margin)))
		}
	}
	answer := FromScores(votes)
	answer.Members = members
	answer.Measures = map[string]float64{"tied_votes": tied / float64(max(len(x), 1))}
	return answer, nil
}
