package bearing

import (
	"fmt"
	"math"
)

// A doubt is a reason not to call a bearing healthy.
type doubt struct {
	level        float64 // dB, on the scale of a fault's score
	hz           float64 // of the comb that raises it, or 0
	what, advice string
}

const (
	certain    = 99    // the level of a doubt that no limit overrules
	faintDepth = 0.08  // below this, a comb is what sound bearings show
	motorSlip  = 0.012 // as a share of the speed
	irregular  = 8     // dB of impulsiveness

	// A shorter recording could hide a fault. So could a narrower one, since housings ring at several kHz.
	healthyTurns     = 10
	healthyBandwidth = 3500 // Hz

	compareAdvice = "compare with an earlier recording of this point"
)

// doubts returns the reasons not to call the bearing healthy, the most telling first.
func (a Analysis) doubts() []doubt {
	doubts := a.combDoubts()
	if a.Impulsiveness >= irregular && a.Shaft < notableScore {
		doubts = append(doubts, doubt{
			level:  certain,
			what:   "something knocks at no steady rate, as a damaged ball, dirt or a loose cable can",
			advice: "check the sensor's cable and mounting, and record again",
		})
	}
	return append(a.blindSpots(), doubts...)
}

// blindSpots returns the reasons for which the recording could not have shown a fault.
func (a Analysis) blindSpots() (doubts []doubt) {
	if a.Bandwidth < healthyBandwidth {
		doubts = append(doubts, doubt{
			level:  certain,
			what:   fmt.Sprintf("the recording holds nothing above %.0f Hz, and a fault may ring only above that", a.Bandwidth),
			advice: "record acceleration at 10 kHz or more, with a sensor and filter that pass 4 kHz",
		})
	}
	if math.Round(a.Turns) < healthyTurns {
		doubts = append(doubts, doubt{
			level:  certain,
			what:   fmt.Sprintf("%.1f turns of the shaft are too few to rule out a fault", a.Turns),
			advice: fmt.Sprintf("record for %.0f s or more", math.Ceil(segmentTurns*60/a.RPM)),
		})
	}
	return doubts
}

// combDoubts returns a doubt for every comb, however faint.
func (a Analysis) combDoubts() (doubts []doubt) {
	ranked := a.ranked()
	// The best comb of any order is higher than that of one order, by chance alone.
	other := doubt{a.Other.Score - (notableScore - Weak), a.Other.Found, a.describeStray(a.Other.Found), strayAdvice}
	if a.Other.Score > ranked[0].Score {
		doubts = append(doubts, other)
	}
	for _, e := range ranked {
		const fits = "lines at the harmonics of %.1f Hz would fit a fault (%s), but "
		const locked, again = fits + "they fit the shaft or the mains too", "record for longer, or at another speed"
		switch {
		case e.hidden != nil && e.Undiscounted > ranked[0].Score+3:
			doubts = append(doubts, doubt{certain, e.hidden.Found, fmt.Sprintf(locked, e.hidden.Found, e.Fault), again})
		case !e.convincing():
		case a.locked(e):
			doubts = append(doubts, doubt{certain, e.Found, fmt.Sprintf(locked, e.Found, e.Fault), again})
		case e.Fault == "cage":
			what := fmt.Sprintf("the vibration swells at the cage's rate, %.1f Hz, as it does with a damaged ball or cage", e.Found)
			doubts = append(doubts, doubt{a.level(e), e.Found, what, compareAdvice})
		case a.outdone(e):
			what := fmt.Sprintf(fits+"lines as high stand where it has none", e.Found, e.Fault)
			doubts = append(doubts, doubt{certain, e.Found, what, strayAdvice})
		}
	}
	for _, e := range ranked {
		what := fmt.Sprintf("the evidence of a fault (%s, %.1f dB, %.0f%% deep) is more than noise gives, but too weak to call",
			e.Fault, e.Score, 100*e.Depth)
		doubts = append(doubts, doubt{a.level(e), e.Found, what, compareAdvice})
	}
	for _, s := range a.Series {
		// Tones beat in a signal that was not whitened, and those of a motor lie close to whole orders.
		if math.Abs(s.Order-math.Round(s.Order)) > motorSlip*s.Order {
			level := strength(s.Score, s.Depth) - (notableScore - Weak)
			doubts = append(doubts, doubt{level, s.Hz, a.describeStray(s.Hz), strayAdvice})
		}
	}
	return doubts
}

// level returns the score of a fault's comb, minus what a sound bearing can account for.
func (a Analysis) level(e Evidence) float64 {
	switch {
	case e.Fault == "cage" && a.Impulsiveness < irregular: // balls of unequal size make the noise swell, but do not knock
		return e.Score - 5
	case e.Depth < faintDepth && a.Measured: // a sensor that does not hear the shaft may hear its faults only faintly
		return e.Score - 3
	}
	return e.Score
}

const strayAdvice = "check the speed, the bearing and its neighbours, or " + compareAdvice

// describeStray describes a comb that was not found as a fault's, and names a fault that lies near it.
func (a Analysis) describeStray(hz float64) string {
	text := fmt.Sprintf("something knocks at %.1f Hz, %.2f times the shaft speed", hz, 60*hz/a.RPM)
	for _, e := range a.Evidence {
		off := hz/e.Expected - 1
		if math.Abs(off) < 0.05 {
			return fmt.Sprintf("%s, which is %.1f%% from the order of a fault (%s)", text, 100*math.Abs(off), e.Fault)
		}
	}
	return text + ", which fits no fault of this bearing"
}
