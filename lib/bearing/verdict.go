package bearing

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dsp"
)

// The verdicts that name none of Faults.
const (
	Healthy      = "healthy" // the recording could have shown a fault, and shows none
	Inconclusive = "inconclusive"
	Stopped      = "stopped" // the machine does not run
)

// Weak is the score, in dB, that noise all but never reaches.
const Weak = 7.0

// The balls of a sound bearing modulate its noise too, by a few percent, and a
// long recording shows that. So a comb must be deep as well as high, or very high.
const (
	clearScore, clearDepth, sureScore = 9, 0.20, 18 // of a convincing comb
	notableScore                      = 12          // of a comb that is not the bearing's, or need not be
	clearLine                         = 8           // dB
)

// Limits turn the [Grounds] of an analysis into a verdict. They are in dB.
type Limits struct {
	Alarm float64 `json:"alarm"` // from this strength on, a fault is named
	Doubt float64 `json:"doubt"` // below this level of doubt, the bearing is healthy
}

// DefaultLimits returns the limits that Verdict uses.
func DefaultLimits() Limits { return Limits{Alarm: 15, Doubt: Weak} }

// Grounds are all that a verdict without a baseline rests on.
type Grounds struct {
	Fault    string  // the likeliest of Faults
	Strength float64 // of its comb; 0 where that is not convincing, or may be an imitation
	Doubt    float64 // the level of the strongest reason not to call the bearing healthy
}

// Judge returns the fault of g, Inconclusive or Healthy.
func (l Limits) Judge(g Grounds) string {
	switch {
	case g.Strength >= l.Alarm:
		return g.Fault
	case g.Doubt >= l.Doubt:
		return Inconclusive
	}
	return Healthy
}

// Grounds sums up an analysis that has Evidence.
func (a Analysis) Grounds() Grounds {
	best := a.likeliest()
	g := Grounds{Fault: best.Fault, Strength: a.inParts, Doubt: max(a.doubts()[0].level, 0)}
	if !a.byParts && a.trusted(best) {
		g.Strength = best.Strength()
	}
	return g
}

// trusted reports whether e is convincing, and no imitation.
func (a Analysis) trusted(e Evidence) bool { return e.convincing() && !a.locked(e) && !a.outdone(e) }

// Verdict returns Healthy, Inconclusive, Stopped or one of Faults, and the reason. Of
// several faults it names the clearest. The analysis must be made with Method.Series.
//
// The baseline, if any, holds analyses of earlier recordings of the same point, made
// while the bearing was sound. What they show too is then no reason for doubt.
func (a Analysis) Verdict(baseline ...Analysis) (verdict, reason string) {
	switch {
	case a.stopped(baseline):
		return Stopped, "the shaft gives no line, and the signal is only hum or the sensor's own noise: " +
			"the machine is stopped, or the sensor is not on it"
	case len(a.Evidence) == 0:
		return Inconclusive, a.describeSeries()
	case len(baseline) > 0:
		return a.compare(baseline)
	}
	verdict = DefaultLimits().Judge(a.Grounds())
	switch {
	case verdict == Healthy && a.Turns < fullTurns:
		return Healthy, fmt.Sprintf("no fault shows in %.0f turns: to find a faint one, %s", a.Turns, a.lengthAdvice())
	case verdict == Healthy:
		return Healthy, fmt.Sprintf("no fault shows in %.0f turns", a.Turns)
	case verdict == Inconclusive:
		d := a.doubts()[0]
		return Inconclusive, d.what + ": " + d.advice
	}
	return verdict, a.describe(a.Of(verdict))
}

// likeliest returns the evidence of the fault that best explains the recording.
func (a Analysis) likeliest() Evidence {
	ranked := a.ranked()
	best := ranked[slices.IndexFunc(ranked, func(e Evidence) bool { return e.Fault != "cage" })]
	// The other faults swell and fade at the cage's rate, which gives only its first
	// few harmonics. A cage that knocks gives them all, the outer race's order among them.
	cage := a.Of("cage")
	var higher []float64
	for k := 4.0; k <= 8; k++ {
		higher = append(higher, cage.heights.at(k*cage.Found))
	}
	if cage.convincing() && dsp.Median(higher) >= max(Weak, best.Score-2, 0.6*cage.Score) {
		return cage
	}
	return best
}

func (a Analysis) ranked() []Evidence {
	ranked := slices.Clone(a.Evidence)
	slices.SortStableFunc(ranked, func(p, q Evidence) int { return cmp.Compare(q.Score, p.Score) })
	return ranked
}

// Strength is the score, plus 6 dB for each doubling of the depth from 20%. The score
// grows with the length of a recording, and the depth with the defect.
func (e Evidence) Strength() float64 { return strength(e.Score, e.Depth) }

// FullStrength is the Strength of the comb, or that of a comb that was discounted but stands
// above the shaft's lines beside it. That one may be a fault whose order is almost a whole number.
func (e Evidence) FullStrength() float64 {
	if e.hidden == nil {
		return e.Strength()
	}
	return max(e.Strength(), e.hidden.Strength())
}

func strength(score, depth float64) float64 { return max(0, score+20*math.Log10(depth/clearDepth)) }

// convincing reports whether the comb is high, deep, and more than the stray
// line or two that beating tones give.
func (e Evidence) convincing() bool {
	opens := len(e.Lines) > 1 && min(e.Lines[0], e.Lines[1]) >= clearLine
	return (opens || e.clearLines() >= 3) && (e.Score >= sureScore || e.Score >= clearScore && e.Depth >= clearDepth)
}

func (a Analysis) describe(e Evidence) string {
	text := fmt.Sprintf("lines at the harmonics of %.1f Hz are %.1f dB above the noise", e.Found, e.Score)
	if a.Inferred {
		text += fmt.Sprintf("; they fit if the speed is %.0f rpm, but no line of the shaft confirms that", a.RPM)
	}
	return text
}

func (a Analysis) describeSeries() string {
	const advice = "give the bearing type to get a verdict"
	if len(a.Series) == 0 {
		return "no series of lines was found: " + advice
	}
	return fmt.Sprintf("the highest series of lines is at order %.3f: %s", a.Series[0].Order, advice)
}

// stopped reports whether the recording holds nothing of a running machine.
func (a Analysis) stopped(baseline []Analysis) bool {
	if len(a.views) == 0 || a.Shaft >= clearScore {
		return false
	}
	if len(a.Evidence) > 0 && a.Grounds().Strength >= DefaultLimits().Alarm {
		return false
	}
	// A running machine fills more than a few steps of the converter, and is louder than the hum.
	if a.steps <= fewSteps/2 && a.Impulsiveness < irregular || a.mains > 0.5 && a.steps <= fewSteps {
		return true
	}
	quiet := len(baseline) > 0 && !a.Measured
	for _, b := range baseline {
		quiet = quiet && a.RMS < b.RMS/10
	}
	return quiet
}
