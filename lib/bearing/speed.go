package bearing

import "math"

// speedError is how far off a speed may be for measureSpeed to refine it, as a share of it.
const speedError = 0.022

// A speed is a shaft frequency and its standard error, in Hz.
type speed struct {
	hz, sigma float64
	measured  bool // from the signal; if not, it is the stated one
}

// measureSpeed refines the stated speed from the shaft's lines in the spectra.
// It must find the first or second harmonic, which no race fault imitates. Each
// line then narrows the search for the next, as in a Kalman filter.
func measureSpeed(stated float64, spectra ...Spectrum) speed {
	var kept [][]float64
	for _, s := range spectra { // a two-pole motor turns just below the mains frequency
		kept = append(kept, s.withoutMains())
	}
	v := speed{hz: stated, sigma: speedError * stated}
	for k := 1.0; k <= 2 || v.measured && k <= 12; k++ {
		for i, s := range spectra {
			gate := k*min(2.5*v.sigma, 0.035*stated) + 0.1*s.resolution
			at, ratio := s.peak(kept[i], k*v.hz, gate)
			// Beside a far higher line, it may be that line's leakage.
			if _, beside := s.peak(kept[i], at, 8*s.resolution); ratio < max(sureLine, beside/3) {
				continue
			}
			sigma := (s.resolution*math.Sqrt(0.16/ratio+0.0004) + 0.0002*at) / k
			trust := v.sigma * v.sigma / (v.sigma*v.sigma + sigma*sigma)
			v = speed{v.hz + trust*(at/k-v.hz), v.sigma * math.Sqrt(1-trust), true}
		}
	}
	if !v.measured {
		v.sigma = 0.0005 * stated
	}
	return v
}

// searchSpeed looks within m.SpeedRange of the stated speed for one that explains the
// recording clearly better than near, which was measured beside the stated speed.
//
// The shaft's lines propose speeds, and the bearing's combs help to choose among
// them, since a fault's sidebands or a neighbouring machine can imitate one line.
func (m Method) searchSpeed(stated float64, near speed, waveform Spectrum, c combs, o Orders) (hz float64, ok bool) {
	spectra := []Spectrum{waveform, c.spectra[len(c.spectra)-1]}
	kept := [][]float64{spectra[0].withoutMains(), spectra[1].withoutMains()}
	// fit sums the dB by which the lines exceed noise, and counts the witnesses among them.
	fit := func(hz float64) (sum float64, witnesses int) {
		for i, s := range spectra {
			for k := 1.0; k <= 12; k++ {
				_, ratio := s.peak(kept[i], k*hz, (0.15+0.05*k)*s.resolution)
				sum += max(decibels(ratio)-Weak, 0) / k
				if ratio >= sureLine && k <= 3 || ratio >= 10*sureLine { // as blades and teeth give
					witnesses++
				}
			}
		}
		fault := m.faultScore(hz, c, o)
		if fault >= notableScore {
			witnesses++
		}
		return sum + max(fault-Weak, 0), witnesses
	}
	// The stated speed may be off by the range, so the true one lies between these.
	low, high := stated*(1-m.SpeedRange-0.005), stated/(1-m.SpeedRange-0.005)
	best, _ := fit(near.hz)
	best = 1.25*best + 6 // the margin that overrules the user
	for i, s := range spectra {
		for _, line := range s.lines(kept[i], low, high, sureLine) {
			if math.Abs(line/near.hz-1) < speedError/2 {
				continue
			}
			v := measureSpeed(line, spectra...)
			score, witnesses := fit(v.hz)
			score -= 60 * math.Abs(v.hz/stated-1) // a larger error is less likely
			if score > best && witnesses >= 2 {
				best, hz, ok = score, v.hz, true
			}
		}
	}
	if ok || near.measured || o.fastest() == 0 {
		return hz, ok
	}
	return m.inferSpeed(stated, c.discounted(near), o)
}

// faultScore returns the score of the best comb of a race fault, at a shaft speed of hz.
func (m Method) faultScore(hz float64, c combs, o Orders) float64 {
	if o.fastest() == 0 {
		return 0
	}
	inner := c.best(o.BPFI*hz, m.Slip*o.BPFI*hz, 0, 0, nil)
	outer := c.best(o.BPFO*hz, m.Slip*o.BPFO*hz, 0, 0, nil)
	return max(inner.Score, outer.Score)
}

// inferSpeed serves a shaft that gives no line. It returns the speed at which a
// strong comb is a race fault's, if the comb fits nothing at the stated speed.
func (m Method) inferSpeed(stated float64, c combs, o Orders) (hz float64, ok bool) {
	var best Evidence
	for _, fault := range []string{"inner", "outer"} {
		order, _ := o.Of(fault)
		e := c.best(order*stated, (m.SpeedRange+m.Slip/2)*order*stated, 0, 0, nil)
		e = c.best(e.Found, 0, e.Found/order, 0, nil) // with the sidebands of that speed
		e.Fault = fault
		if e.Score > best.Score && !e.bare() {
			best, hz = e, e.Found/order
		}
	}
	order := best.Found / stated
	for _, known := range []float64{o.BPFI, o.BPFO, 2 * o.BSF, 2 * o.BPFO, math.Round(order)} {
		if math.Abs(order-known) < speedError*known {
			return 0, false
		}
	}
	return hz, best.Score >= strongScore && best.Depth >= clearDepth
}
