package bearing

import (
	"math"
	"slices"
)

// weights returns the weight of each harmonic in a score. They sum to 1.
func (m Method) weights() []float64 {
	var sum float64
	w := make([]float64, m.Harmonics)
	for i := range w {
		w[i] = 1 / math.Sqrt(float64(i+1))
		sum += w[i]
	}
	for i := range w {
		w[i] /= sum
	}
	return w
}

// strongScore is that of a comb that may lie further from its order, in dB. Noise
// does not reach it, however wide the search.
const strongScore = 14

// search finds each fault's comb, and the highest comb that is no fault's. Only
// plain has the lines of the shaft and the mains.
func (m Method) search(plain, clean combs, v speed, o Orders) (faults []Evidence, other Evidence) {
	tolerance := m.Slip + min(2*v.sigma/v.hz, speedError)
	if !v.measured { // the two errors seldom add up in full
		tolerance = 0.75*m.Slip + speedError
	}
	for _, fault := range Faults {
		knock, sideband := o.Of(fault)
		hz, share := knock*v.hz, 0.5
		if fault == "outer" { // which has sidebands only where the load turns
			share = 0
		}
		e := clean.best(hz, tolerance*hz, sideband*v.hz, share, nil)
		if v.measured && m.StrongSlip > tolerance {
			// A cage can only lag, so the range is twice as long on that side.
			slipped, _ := o.Slipped(m.StrongSlip / 4).Of(fault)
			far := clean.best(slipped*v.hz, 0.75*m.StrongSlip*hz, sideband*v.hz, share, nil)
			if far.Score >= max(strongScore, e.Score+3) {
				e = far
			}
		}
		e.Fault, e.Expected = fault, hz
		full := plain.best(hz, tolerance*hz, v.hz, 0, nil)
		full.Fault, full.Expected = fault, hz
		e.Undiscounted = full.Score
		if full.Score >= notableScore && full.Score > full.Sidebands+3 {
			e.hidden = &full
		}
		faults = append(faults, e)
	}
	// A comb at half or twice a fault's frequency shares its lines, and is no other.
	low, high := 0.6*o.BPFO*v.hz, 1.6*max(o.BPFI, 2*o.BSF)*v.hz
	other = clean.best((low+high)/2, (high-low)/2, 0, 0, func(hz float64) bool {
		return slices.ContainsFunc(faults, func(e Evidence) bool {
			return e.Fault != "cage" && min(math.Abs(hz-e.Found), math.Abs(2*hz-e.Found), math.Abs(hz/2-e.Found)) < clean.resolution()
		})
	})
	other.Fault = "other"
	return faults, other
}

// combs are the spectra of all bands, ready to be searched.
type combs struct {
	spectra []Spectrum
	levels  []heights
	weights []float64
}

func newCombs(spectra []Spectrum, weights []float64) combs {
	c := combs{spectra: spectra, weights: weights}
	for _, s := range spectra {
		c.levels = append(c.levels, newHeights(s.Ratio, s.Step))
	}
	return c
}

// discounted returns c without the lines of the shaft and the mains.
func (c combs) discounted(v speed) combs {
	c.levels = slices.Clone(c.levels)
	ratio := make([]float64, len(c.spectra[0].Ratio))
	for i, s := range c.spectra {
		c.levels[i] = discount(s, c.levels[i], v, ratio)
	}
	return c
}

// band returns c with only one of its bands.
func (c combs) band(i int) combs { return combs{c.spectra[i : i+1], c.levels[i : i+1], c.weights} }

func (c combs) resolution() float64 { return c.spectra[0].resolution }

// searchRun is the number of frequencies that are tried together.
const searchRun = 64

// best returns the highest comb of any band within width Hz of centre, but for
// those that skip refuses. The lines sideband Hz to either side count for share
// as much as the comb's own.
func (c combs) best(centre, width, sideband, share float64, skip func(hz float64) bool) Evidence {
	pace := c.resolution() / float64(3*len(c.weights)) // moves the last harmonic by a third of a bin
	var frequencies []float64
	for k := -math.Floor(width / pace); k <= width/pace; k++ {
		hz := centre + k*pace
		if skip == nil || !skip(hz) {
			frequencies = append(frequencies, hz)
		}
	}
	top, found, band := -1.0, centre, 0
	fits := make([]float64, min(len(frequencies), searchRun)*len(c.levels))
	for run := range slices.Chunk(frequencies, searchRun) {
		clear(fits)
		c.addCombs(fits, run, 0, 1)
		if share > 0 && sideband > 0 {
			c.addCombs(fits, run, -sideband, share/2)
			c.addCombs(fits, run, sideband, share/2)
		}
		for j, hz := range run {
			for i := range c.levels {
				fit := fits[i*len(run)+j]
				if fit > top {
					top, found, band = fit, hz, i
				}
			}
		}
	}
	h := c.levels[band]
	e := Evidence{Score: h.comb(found, 0, c.weights), Found: found, Spectrum: c.spectra[band], heights: h}
	if sideband > 0 {
		e.Sidebands = (h.comb(found, -sideband, c.weights) + h.comb(found, sideband, c.weights)) / 2
	}
	for i := range c.weights {
		hz := float64(i+1) * found
		e.Lines = append(e.Lines, h.at(hz))
		if h.at(hz) > 0 {
			e.Depth += e.Spectrum.powerAt(hz)
		}
	}
	e.Depth = math.Sqrt(e.Depth)
	return e
}

// discount returns the heights h of s without the lines at multiples of the shaft
// speed and of the mains. Where a loose part adds half orders, they go too. It overwrites ratio.
func discount(s Spectrum, h heights, v speed, ratio []float64) heights {
	copy(ratio, s.Ratio)
	s.notchMains(ratio)
	spacing := 0.5
	for _, order := range []float64{0.5, 1.5, 2.5} {
		if _, height := s.peak(s.Ratio, order*v.hz, 2*order*v.sigma+0.3*s.resolution); height < 5 {
			spacing = 1
		}
	}
	for k := spacing; k*v.hz < s.reach(); k += spacing {
		s.notch(ratio, k*v.hz, min(2*k*v.sigma, s.resolution))
	}
	h.db = slices.Clone(h.db)
	for k, r := range ratio {
		if r < s.Ratio[k] {
			h.db[k] = decibels(r)
		}
	}
	return h
}
