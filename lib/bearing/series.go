package bearing

import (
	"cmp"
	"math"
	"slices"
)

// A Series is a comb of lines in an envelope spectrum, whatever makes it.
type Series struct {
	Order float64 `json:"order"` // in multiples of the shaft speed
	Hz    float64 `json:"hz"`
	Score float64 `json:"score_db"`
	Depth float64 `json:"depth"`
	// Sidebands is the mean height of the lines one shaft speed to either side.
	// High ones point to a defect that turns with the shaft.
	Sidebands float64  `json:"sidebands_db"`
	Spectrum  Spectrum `json:"band"` // of the band that shows it best
}

const (
	lowestOrder = 0.3 // below the slowest cage
	maxSeries   = 6
)

// listSeries returns the series in the spectra, without those that are only the
// harmonics or the sidebands of a higher one.
func listSeries(shaft float64, views ...combs) []Series {
	var found []Series
	for _, c := range views {
		found = append(found, c.candidates(shaft)...)
	}
	higherFirst := func(p, q Series) int { return cmp.Compare(q.Score, p.Score) }
	slices.SortStableFunc(found, higherFirst)
	near := views[0].resolution() / 2
	series := []Series{}
	for _, s := range found {
		explained := func(higher Series) bool { return higher.explains(s.Hz, shaft, near) }
		if slices.ContainsFunc(series, explained) {
			continue
		}
		for _, root := range found { // every second line of a comb can be the higher one
			k := math.Round(s.Hz / root.Hz)
			if k >= 2 && k <= 3 && math.Abs(s.Hz-k*root.Hz) < near && root.Score > s.Score-3 {
				s = root
				break
			}
		}
		if !slices.ContainsFunc(series, explained) {
			series = append(series, s)
		}
		if len(series) == maxSeries {
			break
		}
	}
	slices.SortStableFunc(series, higherFirst)
	return series
}

// explains reports whether hz lies near a harmonic of s, or a sideband of one.
func (s Series) explains(hz, shaft, near float64) bool {
	if math.Abs(math.Remainder(hz, s.Hz)) < near+0.007*hz || math.Abs(math.Remainder(s.Hz, hz)) < near && hz > s.Hz/3.5 {
		return true
	}
	for k := -2.0; k <= 3 && s.Sidebands >= clearSidebands; k++ {
		if k != 0 && math.Abs(math.Remainder(hz-k*s.Hz, shaft)) < near {
			return true
		}
	}
	return false
}

// candidates returns a series for each line that has two or more clear harmonics in its band.
func (c combs) candidates(shaft float64) (found []Series) {
	for i, s := range c.spectra {
		band := c.band(i)
		for _, hz := range s.lines(s.Ratio, max(lowestOrder*shaft, 3*s.resolution), s.reach()/3, sureLine) {
			if c.levels[i].at(hz) < clearLine {
				continue
			}
			e := band.best(hz, s.resolution/4, shaft, 0, nil)
			if e.clearLines() >= 3 && e.Score >= clearScore {
				found = append(found, Series{e.Found / shaft, e.Found, e.Score, e.Depth, e.Sidebands, s})
			}
		}
	}
	return found
}

// clearLines counts the harmonics that stand clear of the floor.
func (e Evidence) clearLines() (count int) {
	for _, height := range e.Lines {
		if height >= clearLine {
			count++
		}
	}
	return count
}

// measureAmplitude sets e.Amplitude from spectra of the signal that was not whitened.
func (e *Evidence) measureAmplitude(plain []Spectrum, unit float64) {
	var sum float64
	for _, s := range plain {
		for i, height := range e.Lines {
			if height > 0 {
				sum += s.powerAt(float64(i+1)*e.Found) * s.mean * s.mean
			}
		}
	}
	e.Amplitude = unit * math.Sqrt(sum)
}
