package bearing

import (
	"math"

	"github.com/faultlab-go/faultlab/lib/dsp"
)

// This file tells a fault's comb from those that imitate it.

const (
	clearSidebands = 3     // dB; noise gives about 1
	farOff         = 0.03  // from its order: a fault lies there only if it slips and the speed is misstated too
	wander         = 0.003 // of a steady speed
)

// wholeOrder returns the multiple of the shaft speed nearest to e, and the share by which e is off it.
func (a Analysis) wholeOrder(e Evidence) (order, off float64) {
	order = max(1, math.Round(60*e.Found/a.RPM))
	return order, math.Abs(60*e.Found/a.RPM/order - 1)
}

// locked reports whether e may be a harmonic of the shaft or the mains that
// escaped its notch, because its frequency wanders or is not the nominal one.
func (a Analysis) locked(e Evidence) bool {
	if a.onMains(e) {
		return true
	}
	_, off := a.wholeOrder(e)
	switch {
	case a.Measured:
		return off < wander || e.bare() && off < 2*wander
	case e.bare() || math.Abs(e.Found/e.Expected-1) > farOff:
		return off < speedError
	}
	return false
}

// onMains reports whether e lies on a harmonic of the hum that the recording holds.
func (a Analysis) onMains(e Evidence) bool {
	for _, hz := range a.hum {
		if math.Abs(math.Remainder(e.Found, hz)) < e.Found*(gridError+0.1*e.Spectrum.resolution/hz) {
			return true
		}
	}
	return false
}

// bare reports whether e lacks the sidebands of a defect that goes round.
func (e Evidence) bare() bool {
	return (e.Fault == "inner" || e.Fault == "ball") && e.Sidebands < max(clearSidebands, e.Score/4)
}

// outdone reports whether e may be a side effect of a higher comb at another
// order, or every third line, say, of the comb of the cage, or of a shaft whose
// speed was misjudged.
func (a Analysis) outdone(e Evidence) bool {
	if e.Fault == "inner" && e.bare() && a.Of("cage").Score > e.Score-3 {
		return true
	}
	if order, off := a.wholeOrder(e); order >= 2 && off < 2*speedError {
		var own, between []float64
		for k := 1; k <= 3*int(order); k++ {
			power := e.Spectrum.powerAt(float64(k) * e.Found / order)
			if k%int(order) == 0 {
				own = append(own, power)
			} else {
				between = append(between, power)
			}
		}
		if dsp.Median(between) > dsp.Median(own)/3 {
			return true
		}
	}
	if a.rival(e) {
		return true
	}
	margin := 3.0
	if e.Fault == "inner" && math.Abs(math.Abs(a.Other.Found-e.Found)-a.RPM/60) < e.Spectrum.resolution {
		margin = 6 // that comb is its own sidebands
	}
	return a.Other.Score > e.Score+margin
}

// rival reports whether e is only some of the lines of a slower series, or whether
// a series that has no part in e is clearly higher than e, whitened or not.
func (a Analysis) rival(e Evidence) bool {
	own, other := e.Score, 0.0
	family := Series{Hz: e.Found, Sidebands: clearSidebands}
	for _, s := range a.Series {
		// The outer race's order is always a multiple of the cage's.
		slower := s.Hz < 0.6*e.Found && math.Abs(math.Remainder(e.Found, s.Hz)) < e.Spectrum.resolution/2
		if slower && s.Score > e.Score-3 && (e.Fault != "outer" || s.Order > 1.1) {
			return true
		}
		if family.explains(s.Hz, a.RPM/60, e.Spectrum.resolution) {
			own = max(own, s.Score)
		} else if s.Order > 1 {
			other = max(other, s.Score)
		}
	}
	return other > own+3
}
