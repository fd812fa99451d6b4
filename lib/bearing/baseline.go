package bearing

import (
	"fmt"
	"math"
)

// MaxBaseline is the most recordings of one point in a baseline.
const MaxBaseline = 32

// Changes from a baseline, in dB.
const (
	// grownBy is the growth of a comb that counts. The score of one comb varies by
	// about 1.3 dB from one second to the next.
	grownBy  = 4
	faultBy  = 6  // names a fault that is too weak to be named alone
	louderBy = 6  // of any octave: twice the amplitude
	softerBy = 10 // of all octaves
)

// compare returns the verdict on what has changed since the baseline.
func (a Analysis) compare(baseline []Analysis) (verdict, reason string) {
	limits, grounds := DefaultLimits(), a.Grounds()
	best := a.Of(grounds.Fault)
	growth := a.growth(best.Found, baseline)
	grown := func(e Evidence, growth float64) string {
		return fmt.Sprintf("%s, and have grown by %.0f dB since the baseline", a.describe(e), growth)
	}
	switch {
	case grounds.Strength >= limits.Alarm && growth >= grownBy, grounds.Strength > 0 && growth >= faultBy:
		return best.Fault, grown(best, growth)
	case grounds.Strength >= limits.Alarm+3: // a baseline does not make a plain fault healthy
		return best.Fault, a.describe(best) + "; the baseline shows them too, so the bearing may have been faulty then"
	case grounds.Strength >= limits.Alarm:
		return Inconclusive, fmt.Sprintf("lines at the harmonics of %.1f Hz fit a fault (%s), but the baseline shows them too: "+
			"compare with an older recording", best.Found, best.Fault)
	}
	// Blades and teeth knock at whole orders, but they did so in the baseline too.
	outer := a.Of("outer")
	if outer.hidden != nil && outer.hidden.Score > outer.Score {
		outer = *outer.hidden
	}
	if outer.convincing() && outer.Strength() >= limits.Alarm+faultBy && !a.onMains(outer) && !a.outdone(outer) {
		growth = a.growth(outer.Found, baseline)
		if growth >= faultBy {
			return outer.Fault, grown(outer, growth)
		}
	}
	d, found := a.newDoubt(baseline)
	if found {
		return Inconclusive, d.what + ": " + d.advice
	}
	return Healthy, "nothing has grown since the baseline"
}

// newDoubt returns the most telling doubt that the baseline does not remove.
func (a Analysis) newDoubt(baseline []Analysis) (d doubt, found bool) {
	const again = "record again, to see whether it continues"
	blind := a.blindSpots()
	if len(blind) > 0 {
		return blind[0], true
	}
	for _, d := range a.combDoubts() {
		if d.level < DefaultLimits().Doubt {
			continue
		}
		growth := a.growth(d.hz, baseline)
		if growth >= grownBy {
			return doubt{what: fmt.Sprintf("%s; it has grown by %.0f dB since the baseline", d.what, growth), advice: again}, true
		}
	}
	louder, softer, rougher := math.Inf(1), math.Inf(1), math.Inf(1)
	for _, b := range baseline {
		rise, fall := a.levelChange(b)
		louder, softer, rougher = min(louder, rise), min(softer, fall), min(rougher, a.Impulsiveness-b.Impulsiveness)
	}
	switch {
	case louder >= louderBy:
		d.what = fmt.Sprintf("no fault's lines have grown, but the vibration is %.0f dB louder than in the baseline", louder)
		d.advice = "check the lubrication, the load and the sensor's gain"
	case softer >= softerBy:
		d.what = fmt.Sprintf("the vibration is %.0f dB quieter than in the baseline", softer)
		d.advice = "check the sensor's mounting and gain, and that the baseline is of this point"
	case a.Impulsiveness >= irregular && rougher >= grownBy:
		d.what, d.advice = "there are irregular impacts that the baseline does not have", again
	}
	return d, d.what != ""
}

// growth returns the dB by which the comb at hz exceeds the baseline's, on average.
// Its score and its depth must both have grown, since a longer recording alone raises the score.
func (a Analysis) growth(hz float64, baseline []Analysis) (most float64) {
	for i, view := range a.views {
		now := view.best(hz, view.resolution()/2, 0, 0, nil)
		if now.Score < Weak {
			continue
		}
		var growth float64
		for _, b := range baseline {
			// What makes the comb may follow the shaft, or keep its frequency.
			growth += min(b.exceededBy(now, i, hz*b.RPM/a.RPM), b.exceededBy(now, i, hz)) / float64(len(baseline))
		}
		most = max(most, growth)
	}
	return most
}

// exceededBy returns the dB by which e exceeds the comb near hz, in one view of a.
func (a Analysis) exceededBy(e Evidence, view int, hz float64) float64 {
	const moved = 0.015 // by the slip and the errors of the speeds
	c := a.views[view]
	higher := e.Score - c.best(hz, moved*hz, 0, 0, nil).Score
	band := c.nearest(e.Spectrum)
	deeper := 20 * math.Log10(e.Depth/max(band.best(hz, moved*hz, 0, 0, nil).Depth, 1e-3))
	return min(higher, deeper+1)
}

// nearest returns the one band of c that is most like s.
func (c combs) nearest(s Spectrum) combs {
	distance := func(t Spectrum) float64 { return math.Abs(math.Log(t.Low/s.Low)) + math.Abs(math.Log(t.High/s.High)) }
	best := 0
	for i, t := range c.spectra {
		if distance(t) < distance(c.spectra[best]) {
			best = i
		}
	}
	return c.band(best)
}

// levelChange returns the dB by which the octave that rose most is louder than in b, and
// by which all are softer. It allows the level to follow up to the square of the speed.
func (a Analysis) levelChange(b Analysis) (rise, fall float64) {
	shared := min(len(a.octaves), len(b.octaves))
	if shared == 0 {
		return 0, 0
	}
	rise = math.Inf(-1)
	for i := range shared {
		rise = max(rise, 20*math.Log10(a.octaves[i]/b.octaves[i]))
	}
	allowed := 40 * math.Log10(a.RPM/b.RPM)
	return rise - max(allowed, 0), min(allowed, 0) - rise
}
