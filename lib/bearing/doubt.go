package bearing

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A doubt is a reason not to call a bearing healthy.
type doubt struct {
	level        float64 // dB, on the scale of a fault's score
	hz           float64 // of the comb that raises it, or 0
	what, advice string
}

const (
	certain    = 99    // the level of a doubt that no limit overrules
	faintDepth = 0.08  // below this, a comb is what healthy bearings show
	motorSlip  = 0.012 // as a fraction of the speed
	irregular  = 6     // dB of impulsiveness; noise stays below 3

	// The best comb at any order is higher than the comb at one order, by chance alone.
	anyOrder = notableScore - Weak // dB
	// A comb within onOrder of a fault's order is at that order. One within nearOrder may be the fault, with much slip.
	onOrder, nearOrder = 0.02, 0.06

	// A shorter recording could hide a plain fault. So could a narrower one, since housings ring at several kHz.
	healthyTurns     = 10
	healthyBandwidth = 3500 // Hz
	// fullTurns is the length at which the analysis is as sensitive as it can be.
	fullTurns = segmentTurns * maxAverages

	compareAdvice = "compare with an earlier recording of this point"
	strayAdvice   = "check the speed, the bearing type and the parts near it, or " + compareAdvice
)

// doubts returns the reasons not to call the bearing healthy, the strongest first.
func (a Analysis) doubts() []doubt {
	doubts := slices.Concat(a.blindSpots(), a.combDoubts())
	if a.Impulsiveness >= irregular && a.Shaft < notableScore {
		doubts = append(doubts, doubt{
			level:  certain,
			what:   "there are irregular impacts, as from a damaged ball, dirt or a loose cable",
			advice: "check the sensor's cable and mounting, and record again",
		})
	}
	slices.SortStableFunc(doubts, func(p, q doubt) int { return cmp.Compare(q.level, p.level) })
	return doubts
}

// blindSpots returns the reasons for which the recording could not have shown a fault.
func (a Analysis) blindSpots() (doubts []doubt) {
	if a.Bandwidth < healthyBandwidth {
		doubts = append(doubts, doubt{
			level:  certain,
			what:   fmt.Sprintf("the recording contains nothing above %.0f Hz, and a fault may show only above that", a.Bandwidth),
			advice: "record acceleration at 10 kHz or more, with a sensor and a filter that pass 4 kHz",
		})
	}
	if math.Round(a.Turns) < healthyTurns {
		doubts = append(doubts, doubt{
			level:  certain,
			what:   fmt.Sprintf("%.1f turns of the shaft are too few to exclude a fault", a.Turns),
			advice: a.lengthAdvice(),
		})
	}
	return doubts
}

func (a Analysis) lengthAdvice() string {
	return fmt.Sprintf("record for %.0f s or more", math.Ceil(fullTurns*60/a.RPM))
}

// combDoubts returns a doubt for every comb, however faint.
func (a Analysis) combDoubts() (doubts []doubt) {
	ranked := a.ranked()
	if a.Other.Score > ranked[0].Score {
		level := a.Other.Score - anyOrder
		_, off := a.nearestFault(a.Other.Found)
		if math.Abs(off) > nearOrder {
			level -= a.lengthGain()
		}
		doubts = append(doubts, doubt{level, a.Other.Found, a.describeStray(a.Other.Found, a.Other.Score), strayAdvice})
	}
	for _, e := range ranked {
		const fits = "lines at the harmonics of %.1f Hz fit a fault (%s), but "
		const locked, again = fits + "they also fit the shaft or the mains", "record for longer, or at another speed"
		switch {
		case e.hidden != nil && e.Undiscounted > ranked[0].Score+3:
			doubts = append(doubts, doubt{certain, e.hidden.Found, fmt.Sprintf(locked, e.hidden.Found, e.Fault), again})
		case !e.convincing():
		case a.locked(e), a.byParts && a.inParts == 0 && e.Fault == a.likeliest().Fault && !a.outdone(e):
			doubts = append(doubts, doubt{certain, e.Found, fmt.Sprintf(locked, e.Found, e.Fault), again})
		case e.Fault == "cage":
			const swells = "the vibration rises and falls at the cage's frequency, %.1f Hz, as with a damaged ball or cage"
			doubts = append(doubts, doubt{a.level(e), e.Found, fmt.Sprintf(swells, e.Found), compareAdvice})
		case a.outdone(e):
			what := fmt.Sprintf(fits+"lines at other frequencies are as high", e.Found, e.Fault)
			doubts = append(doubts, doubt{certain, e.Found, what, strayAdvice})
		}
	}
	for _, e := range ranked {
		what := fmt.Sprintf("the lines of a fault (%s, %.1f dB, depth %.0f%%) are above the noise, but too weak for an alarm",
			e.Fault, e.Score, 100*e.Depth)
		doubts = append(doubts, doubt{a.level(e), e.Found, what, compareAdvice})
	}
	for _, s := range a.Series {
		// Tones beat in a signal that was not whitened, and those of a motor lie close to whole orders.
		if math.Abs(s.Order-math.Round(s.Order)) > motorSlip*s.Order {
			doubts = append(doubts, doubt{a.seriesLevel(s), s.Hz, a.describeStray(s.Hz, s.Score), strayAdvice})
		}
	}
	return doubts
}

// level returns the score of a fault's comb, minus what a healthy bearing can account for.
func (a Analysis) level(e Evidence) float64 {
	switch {
	case e.Fault == "cage" && a.Impulsiveness < irregular: // balls of unequal size modulate the noise, with no impacts
		return e.Score - 5
	case e.Depth < faintDepth && a.Measured: // noise that hides the shaft's lines makes a deep comb shallow too
		return e.Score - 3
	}
	return e.Score
}

// seriesLevel returns the strength that a series has in a short recording, minus what chance gives.
// A series at a fault's order is no matter of chance, even if whitening has removed it from the fault's evidence.
func (a Analysis) seriesLevel(s Series) float64 {
	level := strength(s.Score, s.Depth) - a.lengthGain()
	fault, off := a.nearestFault(s.Hz)
	if fault == "cage" || math.Abs(off) > onOrder {
		level -= anyOrder
	}
	return level
}

// lengthGain returns the dB by which a steady line is higher than in a recording of half a segment.
func (a Analysis) lengthGain() float64 {
	segments := a.Turns / segmentTurns
	return decibels(2*min(segments, 1)) + decibels(min(segments, maxAverages))/2
}

// nearestFault returns the fault whose frequency is nearest to hz, and the fraction by which hz is above it.
func (a Analysis) nearestFault(hz float64) (fault string, off float64) {
	e := slices.MinFunc(a.Evidence, func(p, q Evidence) int {
		return cmp.Compare(math.Abs(hz/p.Expected-1), math.Abs(hz/q.Expected-1))
	})
	return e.Fault, hz/e.Expected - 1
}

// describeStray describes a comb that was not found as a fault's, and names a fault that lies near it.
func (a Analysis) describeStray(hz, score float64) string {
	text := fmt.Sprintf("there is a series of lines at %.1f Hz (order %.2f, %.1f dB)", hz, 60*hz/a.RPM, score)
	fault, off := a.nearestFault(hz)
	if math.Abs(off) > nearOrder {
		return text + ", which fits no fault of this bearing"
	}
	return fmt.Sprintf("%s, %.1f%% from the order of a fault (%s), but it does not prove that fault",
		text, 100*math.Abs(off), fault)
}
