package model

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Diagnoser gives the verdicts of [bearing.Analysis.Verdict] in a study, so that they can be counted.
// The classes must be the names of faults, and one sound class of any other name.
type Diagnoser struct {
	// Unsure is what an inconclusive verdict counts as, since a study needs a class. With
	// "healthy", an answer is a fault only if the verdict names one. With "faulty", an
	// answer is the sound class only if the verdict is healthy.
	Unsure string `json:"unsure"`
	// FitLimits sets the limits on the training rows, in place of [bearing.DefaultLimits].
	FitLimits bool `json:"fit_limits"`
	// Baseline compares each row with the training rows, which are earlier recordings of the same point.
	Baseline bool `json:"baseline"`
}

// Defaults returns the settings of the fields that are left zero.
func (Diagnoser) Defaults() any { return Diagnoser{Unsure: "faulty"} }

// Validate checks the settings.
func (d Diagnoser) Validate() error {
	d = param.Filled(d)
	if d.Unsure != "healthy" && d.Unsure != "faulty" {
		return fmt.Errorf("unsure is %q; expected healthy or faulty", d.Unsure)
	}
	if d.Baseline && d.FitLimits {
		return errors.New("baseline and fit_limits cannot be used together")
	}
	return nil
}

// rules are a fitted Diagnoser.
type rules struct {
	Unsure   string         `json:"unsure"`
	Limits   bearing.Limits `json:"limits"`
	Classes  []string       `json:"classes"` // in lower case
	Sound    int            `json:"sound"`
	Baseline [][]float64    `json:"baseline,omitempty"` // the training rows
}

// Fit finds the sound class and, if asked to, the limits.
func (d Diagnoser) Fit(_ context.Context, train Data, _ uint64) (Classifier, error) {
	d = param.Filled(d)
	err := errors.Join(d.Validate(), train.Check())
	if err != nil {
		return nil, err
	}
	if !d.Baseline && !slices.Equal(train.Columns, []string{"fault", "strength", "doubt"}) {
		return nil, errors.New(`the model diagnoser needs features = ["grounds"]`)
	}
	r := rules{Unsure: d.Unsure, Limits: bearing.DefaultLimits()}
	others := 0
	for c, class := range train.Classes {
		r.Classes = append(r.Classes, strings.ToLower(class))
		if !slices.Contains(bearing.Faults, r.Classes[c]) {
			r.Sound = c
			others++
		}
	}
	if others != 1 || len(r.Classes) < 2 {
		return nil, fmt.Errorf("the model diagnoser needs one healthy class, and others from %q; the classes are %q",
			bearing.Faults, train.Classes)
	}
	if d.Baseline {
		r.Baseline = train.X
		return r, checkBaseline(train, r.Sound)
	}
	if d.FitLimits {
		r.Limits = fitLimits(train, r.Sound)
	}
	return r, nil
}

const (
	alarmMargin = 3 // dB above the strongest comb of a sound bearing
	missCost    = 5 // of clearing a faulty bearing, where not clearing a sound one costs 1
)

// fitLimits returns limits in whole dB: an alarm limit that no sound row reaches, and the doubt
// limit that costs least. Each unit counts once, and the sound units together as much as the faulty.
func fitLimits(train Data, sound int) bearing.Limits {
	share := unitShares(train)
	limits := bearing.Limits{Alarm: 2 * bearing.Weak}
	var soundUnits, faultyUnits float64
	for i, row := range train.X {
		if train.Y[i] == sound {
			limits.Alarm = max(limits.Alarm, math.Ceil(groundsOf(row).Strength+alarmMargin))
			soundUnits += share[i]
		} else {
			faultyUnits += share[i]
		}
	}
	least := math.Inf(1)
	for doubt := bearing.Weak - 2; doubt <= 2*bearing.Weak; doubt++ {
		var cost float64
		for i, row := range train.X {
			cleared := bearing.Limits{Alarm: limits.Alarm, Doubt: doubt}.Judge(groundsOf(row)) == bearing.Healthy
			if cleared && train.Y[i] != sound {
				cost += missCost * share[i] / faultyUnits
			} else if !cleared && train.Y[i] == sound {
				cost += share[i] / soundUnits
			}
		}
		if cost < least {
			least, limits.Doubt = cost, doubt
		}
	}
	return limits
}

func groundsOf(row []float64) bearing.Grounds {
	fault := min(max(int(row[0]), 0), len(bearing.Faults)-1)
	return bearing.Grounds{Fault: bearing.Faults[fault], Strength: row[1], Doubt: row[2]}
}

// A judge gives the verdict on a row, and its likeliest fault.
type judge func(row []float64) (verdict, fault string, err error)

func (r rules) judge() (judge, error) {
	if len(r.Baseline) > 0 {
		return r.compare()
	}
	return func(row []float64) (verdict, fault string, err error) {
		grounds := groundsOf(row)
		return r.Limits.Judge(grounds), grounds.Fault, nil
	}, nil
}

// width returns the number of features in a row.
func (r rules) width() int {
	if len(r.Baseline) > 0 {
		return max(len(r.Baseline[0]), setupColumns+1)
	}
	return 3
}

// Predict scores its answer 1, and reports the limits as measures.
// A fault that is none of the classes counts as the first faulty class.
func (r rules) Predict(x [][]float64) (Prediction, error) {
	judge, err := r.judge()
	err = errors.Join(err, CheckRows(x, r.width()))
	if err != nil {
		return Prediction{}, err
	}
	scores := lists.Matrix(len(x), len(r.Classes))
	for i, row := range x {
		verdict, fault, err := judge(row)
		if err != nil {
			return Prediction{}, err
		}
		class := slices.Index(r.Classes, fault)
		switch {
		case verdict == bearing.Healthy, verdict != fault && r.Unsure == "healthy":
			class = r.Sound
		case class < 0 && r.Sound == 0:
			class = 1
		case class < 0:
			class = 0
		}
		scores[i][class] = 1
	}
	p := FromScores(scores)
	p.Measures = map[string]float64{"alarm_limit": r.Limits.Alarm, "doubt_limit": r.Limits.Doubt}
	return p, nil
}

// Load restores a stored classifier.
func (Diagnoser) Load(stored []byte, features, classes int) (Classifier, error) {
	var r rules
	err := json.Unmarshal(stored, &r)
	err = errors.Join(err, CheckRows(r.Baseline, features))
	if err == nil && (features != r.width() || classes < 2 || len(r.Classes) != classes || r.Sound < 0 || r.Sound >= classes) {
		err = fmt.Errorf("the stored rules do not match %d features and %d classes", features, classes)
	}
	return r, err
}
