package bearing

import (
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// A Spectrum is an envelope spectrum over its noise floor.
type Spectrum struct {
	Low   float64   `json:"low_hz"` // the edges of the band that was demodulated
	High  float64   `json:"high_hz"`
	Step  float64   `json:"-"` // Hz between the items of Ratio, which starts at 0 Hz
	Ratio []float64 `json:"-"` // of the power to the floor's; noise averages about 1

	resolution float64   // Hz; several steps
	excess     []float64 // the squared amplitude minus the floor's, over the series' squared mean
	mean       float64   // of the series
}

const (
	segmentTurns = 64 // over more turns than this, slip and drift smear the lines
	// maxAverages bounds what a long recording gains, so that the faint lines
	// of a sound bearing do not become a fault by being recorded for long.
	maxAverages = 4
)

// spectrum returns the spectrum of an envelope: the mean over its segments. They have
// no window, because a fault order may lie within two bins of a shaft harmonic.
func (d *demodulator) spectrum(series []float64) Spectrum {
	series = series[d.from:d.to]
	points := d.segment
	s := Spectrum{Step: d.rate / float64(len(d.padded)), resolution: d.rate / float64(points)}
	s.Ratio = make([]float64, int(d.reach/s.Step)+1)
	spare := len(series) - points
	averages := float64(len(series)) / float64(points)
	segments := int(math.Ceil(averages))
	if averages < maxAverages { // overlap by half
		segments = int(math.Ceil(2*averages - 1))
	}
	var level float64 // what the bins of a fully modulated series would sum to
	for i := range segments {
		segment := series[i*spare/max(segments-1, 1):][:points]
		mean := vec.Sum(segment) / float64(points)
		for t, v := range segment {
			d.padded[t] = v - mean
		}
		s.mean += mean / float64(segments)
		level += mean * mean * float64(points*points) / 4
		d.coeff = dsp.FFT(d.coeff, d.padded)
		for k, c := range d.coeff[:len(s.Ratio)] {
			s.Ratio[k] += power(c)
		}
	}
	root := 1 - 1/(9*averages)
	median := root * root * root // of the mean of so many exponential variables, by Wilson and Hilferty
	gain := math.Sqrt(min(averages, maxAverages))
	block := int(8 * s.resolution / s.Step)
	floor := vec.Resize(&d.floor, len(s.Ratio))
	fitFloor(floor, s.Ratio, block, 8*block)
	least := 1e-3*floor[len(floor)/8] + 1e-300 // beyond the band's width there is only leakage
	s.excess = make([]float64, len(s.Ratio))
	toMean, toDepth := 1/median, 1/level
	for k, p := range s.Ratio {
		noise := floor[k]
		s.excess[k] = (p - noise*toMean) * toDepth
		if noise < least {
			noise = least
		}
		s.Ratio[k] = p * median / noise
	}
	for k := 0; k < len(s.Ratio) && gain > 1; k++ {
		s.Ratio[k] = max(s.Ratio[k], 1+gain*(s.Ratio[k]-1)) // above 1, in the standard deviations of one segment
	}
	return s
}

// peak returns the local maximum within width Hz of hz that is highest in kept,
// which is s.Ratio or a notched copy. A parabola refines its place. Its ratio is
// 0 where there is none.
func (s Spectrum) peak(kept []float64, hz, width float64) (at, ratio float64) {
	for k := max(1, int((hz-width)/s.Step)); k <= min(len(s.Ratio)-2, int((hz+width)/s.Step)+1); k++ {
		if kept[k] <= ratio || s.Ratio[k] <= s.Ratio[k-1] || s.Ratio[k] < s.Ratio[k+1] {
			continue
		}
		before, here, after := math.Sqrt(s.Ratio[k-1]), math.Sqrt(s.Ratio[k]), math.Sqrt(s.Ratio[k+1])
		if top := s.Step * (float64(k) + (after-before)/(2*(2*here-before-after))); math.Abs(top-hz) <= width {
			at, ratio = top, kept[k]
		}
	}
	return at, ratio
}

// lines returns the places of the local maxima from low to high Hz that reach a ratio in kept.
func (s Spectrum) lines(kept []float64, low, high, least float64) (places []float64) {
	for k := max(1, int(low/s.Step)); k <= min(len(s.Ratio)-2, int(high/s.Step)+1); k++ {
		if kept[k] < least || s.Ratio[k] <= s.Ratio[k-1] || s.Ratio[k] < s.Ratio[k+1] {
			continue
		}
		at, _ := s.peak(kept, float64(k)*s.Step, 0.6*s.Step)
		if at >= low && at <= high {
			places = append(places, at)
		}
	}
	return places
}

// notch flattens in ratio the line of s at hz, give or take doubt Hz, if there
// is one, and its leakage too.
func (s Spectrum) notch(ratio []float64, hz, doubt float64) {
	at, height := s.peak(s.Ratio, hz, doubt+0.3*s.resolution)
	if height < 4 {
		return
	}
	smear := 0.0005 * hz // by the drift of the speed
	skirt := smear + s.resolution*min(math.Sqrt(height)/2, 8)
	for k := max(0, int((at-skirt)/s.Step)); k <= min(len(ratio)-1, int((at+skirt)/s.Step)+1); k++ {
		angle := math.Pi * max(math.Abs(float64(k)*s.Step-at)-smear, 0) / s.resolution
		ratio[k] = min(ratio[k], s.Ratio[k]/max(1, height/max(1, angle*angle/2)))
	}
}

// grids are the frequencies of the mains, in Hz.
var grids = []float64{50, 60}

const (
	gridError = 0.001 // the share by which a large grid strays
	sureLine  = 15    // the ratio of a line that noise all but never gives
)

// hum returns the lines of s within 1% of a grid's frequency, which is as far as a small grid strays.
func (s Spectrum) hum() (lines []float64) {
	for _, grid := range grids {
		if at, ratio := s.peak(s.Ratio, grid, 0.01*grid); ratio >= sureLine {
			lines = append(lines, at)
		}
	}
	return lines
}

// withoutMains returns the ratios of s without the lines at multiples of the grids' frequencies.
func (s Spectrum) withoutMains() []float64 {
	ratio := slices.Clone(s.Ratio)
	s.notchMains(ratio)
	return ratio
}

func (s Spectrum) notchMains(ratio []float64) {
	for _, grid := range grids {
		for hz := grid; hz < s.reach(); hz += grid {
			s.notch(ratio, hz, gridError*hz)
		}
	}
}

func (s Spectrum) reach() float64 { return s.Step * float64(len(s.Ratio)) }

// powerAt returns the squared depth of the modulation at hz.
func (s Spectrum) powerAt(hz float64) float64 {
	k := int(hz/s.Step + 0.5)
	if k >= len(s.excess) {
		return 0
	}
	return max(s.excess[k], 0)
}
