package model

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// A Committee divides the training rows into stratified folds, and fits one member per fold, on all the other
// folds.
type Committee struct {
	Learner Learner
	Members int `json:"members"`
	// Vote is "mean", for the class with the highest mean score, or "majority", for the class that most members
	// predict. Ties go to the first class.
	Vote string `json:"vote"`
}

// Defaults returns the values that are used for fields that are left zero.
func (Committee) Defaults() any { return Committee{Members: 5, Vote: "mean"} }

// Validate checks the settings.
func (c Committee) Validate() error {
	c = param.Filled(c)
	if c.Vote != "mean" && c.Vote != "majority" {
		return fmt.Errorf("vote is %q; choose mean or majority", c.Vote)
	}
	return errors.Join(param.Within("members", c.Members, 2, 100), validateInner(c.Learner))
}

// Fit fits the members. It returns [Voters].
func (c Committee) Fit(ctx context.Context, train Data, seed uint64) (Classifier, error) {
	c = param.Filled(c)
	if err := errors.Join(c.Validate(), train.Check()); err != nil {
		return nil, err
	}
	counts := make([]int, len(train.Classes))
	for _, y := range train.Y {
		counts[y]++
	}
	fold := lists.Deal(train.Y, nil, c.Members, param.Rand(seed, "committee"))
	voters := Voters{Vote: c.Vote, Classes: len(train.Classes)}
	for m := range c.Members {
		rows := lists.Filter(lists.Count(len(fold)), func(i int) bool {
			return fold[i] != m || counts[train.Y[i]] == 1 // every member must know every class
		})
		member, err := c.Learner.Fit(ctx, train.Subset(rows), param.Seed(seed, "member", m))
		if err != nil {
			return nil, fmt.Errorf("member %d: %w", m+1, err)
		}
		voters.Members = append(voters.Members, member)
	}
	return voters, nil
}

// Load restores [Voters].
func (c Committee) Load(stored []byte, features, classes int) (Classifier, error) {
	c = param.Filled(c)
	var s struct {
		Voters
		Members []jsontext.Value `json:"members"`
	}
	if err := json.Unmarshal(stored, &s); err != nil {
		return nil, err
	}
	if s.Vote != c.Vote || s.Classes != classes || len(s.Members) != c.Members {
		return nil, fmt.Errorf("the stored committee is not a %s vote of %d members on %d classes",
			c.Vote, c.Members, classes)
	}
	for m, text := range s.Members {
		member, err := loadInner(c.Learner, text, features, classes)
		if err != nil {
			return nil, fmt.Errorf("member %d: %w", m+1, err)
		}
		s.Voters.Members = append(s.Voters.Members, member)
	}
	return s.Voters, nil
}

// Voters are the fitted members of a [Committee].
type Voters struct {
	Vote    string       `json:"vote"`
	Classes int          `json:"classes"`
	Members []Classifier `json:"members"`
}

// Predict takes the vote. A class's score is its mean score. With "majority", or if the members give no scores, it
// is its fraction of the votes. The measure "dissent" is the fraction of the members' predictions that differ from
// the vote.
func (v Voters) Predict(x [][]float64) (Prediction, error) {
	votes, sums := lists.Matrix(len(x), v.Classes), lists.Matrix(len(x), v.Classes)
	var answers []Member
	for _, member := range v.Members {
		p, err := member.Predict(x)
		if err != nil {
			return Prediction{}, err
		}
		answers = append(answers, Member{Class: p.Class})
		for i, class := range p.Class {
			votes[i][class]++
			if v.Vote == "majority" || p.Scores == nil {
				sums[i][class]++
				continue
			}
			for j, score := range p.Scores[i] {
				sums[i][j] += score
			}
		}
	}
	members := float64(len(v.Members))
	for _, row := range sums {
		for j := range row {
			row[j] /= members
		}
	}
	p := FromScores(sums)
	p.Members = answers
	if len(x) > 0 {
		var against float64
		for i, class := range p.Class {
			against += members - votes[i][class]
		}
		p.Measures = map[string]float64{"dissent": against / (members * float64(len(x)))}
	}
	return p, nil
}
