package bearing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/dsp/window"
	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// A band is the squared envelope of the signal between two frequencies.
type band struct {
	low, high float64 // Hz
	power     []float64
}

// A demodulator turns the Fourier coefficients of one recording into envelope spectra.
type demodulator struct {
	step     float64 // Hz between the coefficients
	reach    float64 // Hz: the fastest modulation of interest
	rate     float64 // Hz, of the envelopes
	points   int     // of an envelope
	from, to int     // the points that are neither faded nor padding
	segment  int     // the points in one segment of a spectrum

	padded, floor []float64 // with coeff, the workspace of a spectrum
	coeff         []complex128
}

// newDemodulator serves a recording of so many samples, padded to n.
func newDemodulator(samples, n int, rate, shaft, reach float64) *demodulator {
	d := &demodulator{step: rate / float64(n), reach: reach}
	d.points = dsp.FastLen(int(2.5*reach/d.step) + 1)
	d.rate = d.step * float64(d.points)
	filled := float64(d.points) * float64(samples) / float64(n)
	d.from, d.to = int(math.Ceil(fade*filled)), int((1-fade)*filled)
	d.segment = min(int(segmentTurns*d.rate/shaft), d.to-d.from)
	d.padded = make([]float64, powerOfTwo(5*d.segment/2))
	return d
}

// waveform returns the spectrum of the signal itself, on the scale of the envelope spectra.
func (d *demodulator) waveform(coeff []complex128) Spectrum {
	low := make([]complex128, d.points/2+1)
	copy(low, coeff)
	return d.spectrum(dsp.IFFT(nil, low, d.points))
}

// spectra returns the envelope spectrum of each band, and the highest impulsiveness. It overwrites the bands.
func (d *demodulator) spectra(bands []band) (spectra []Spectrum, impulsiveness float64) {
	for _, b := range bands {
		noise := min(1, d.rate/(b.high-b.low+d.reach/2))
		impulsiveness = max(impulsiveness, decibels(fluctuation(b.power[d.from:d.to])/noise))
		for t, p := range b.power { // the root keeps one stray knock from raising the floor
			b.power[t] = math.Sqrt(p)
		}
		s := d.spectrum(b.power)
		s.Low, s.High = b.low, b.high
		spectra = append(spectra, s)
	}
	return spectra, impulsiveness
}

// The widths of bands, as shares of their lower edges.
const thirdOctave, octave = 0.25, 1

// split demodulates coeff in bands of the given width. The bands overlap by the
// reach, and the lowest frequencies, where shafts hum, are left out.
func (d *demodulator) split(coeff []complex128, width float64) []band {
	step, reach, points := d.step, d.reach, d.points
	top := step * float64(len(coeff)-1)
	var bands []band
	for low := min(max(500, reach/2), top/4); low < top; {
		high := low + max(reach/2, low*width)
		if high+(high-low)/2 > top {
			high = top
		}
		from, to := int(max(low-reach/2, low/2)/step), min(int((high+reach/2)/step)+1, len(coeff))
		part := slices.Clone(coeff[from:to])
		window.Tukey{Alpha: min(1, reach/step/float64(len(part)))}.TransformComplex(part)
		factor := dsp.FastLen((len(part) + int(reach/step) + points - 1) / points)
		bands = append(bands, band{low, high, thin(dsp.Demodulate(part, factor*points), factor)})
		low = high
	}
	return bands
}

// thin returns the means of a periodic series over runs of factor points, each centred on a multiple of factor.
func thin(series []float64, factor int) []float64 {
	if factor == 1 {
		return series
	}
	means := make([]float64, len(series)/factor)
	wrapped := len(series) - factor/2
	means[0] = vec.Sum(series[wrapped:]) + vec.Sum(series[:factor-factor/2])
	for i := 1; i < len(means); i++ {
		for _, v := range series[i*factor-factor/2:][:factor] {
			means[i] += v
		}
	}
	floats.Scale(1/float64(factor), means)
	return means
}

// unite adds to bands the unions of 2, 4, 8, ... neighbours, which overlap by
// half, and last the union of all.
func unite(bands []band) []band {
	all := slices.Clone(bands)
	n := len(bands)
	for size := 2; size/2 < n; size *= 2 {
		for start := 0; start == 0 || start+size/2 < n; start += size / 2 {
			parts := bands[start:min(start+size, n)]
			sum := band{parts[0].low, parts[len(parts)-1].high, make([]float64, len(parts[0].power))}
			for _, part := range parts {
				floats.Add(sum.power, part.power)
			}
			all = append(all, sum)
		}
	}
	return all
}
