package bearing

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dsp"
)

// Faults are the faults that an analysis looks for, in the order of its Evidence.
var Faults = []string{"ball", "cage", "inner", "outer"}

// Of returns the order at which one of Faults knocks, and the order of its
// sidebands: that at which the defect, or the load, goes round.
func (o Orders) Of(fault string) (knock, sideband float64) {
	switch fault {
	case "ball":
		return 2 * o.BSF, o.FTF
	case "inner":
		return o.BPFI, 1
	case "outer":
		return o.BPFO, 1
	}
	return o.FTF, 0
}

// A Method is the steps of an analysis. They can be turned off to see what each is worth.
type Method struct {
	Whiten    bool    `json:"whiten"`    // flatten the spectrum before demodulating it
	Bands     bool    `json:"bands"`     // try many bands, not only the widest
	Discount  bool    `json:"discount"`  // ignore the lines of the shaft and the mains
	Harmonics int     `json:"harmonics"` // of each fault order
	Slip      float64 `json:"slip"`      // how far from its order a fault may lie, as a share
}

// DefaultMethod returns the method with every step on.
func DefaultMethod() Method {
	return Method{Whiten: true, Bands: true, Discount: true, Harmonics: 5, Slip: 0.02}
}

// Validate bounds the settings.
func (m Method) Validate() error {
	if m.Harmonics < 1 || m.Harmonics > 10 || !(m.Slip >= 0 && m.Slip <= 0.1) {
		return fmt.Errorf("harmonics is %d and slip %g; want 1 to 10, and 0 to 0.1", m.Harmonics, m.Slip)
	}
	return nil
}

// Evidence is the comb of lines that best fits one fault. Heights are in dB
// above the noise floor of the envelope spectrum.
type Evidence struct {
	Fault     string    `json:"fault"`
	Score     float64   `json:"score_db"`     // the mean of Lines, weighted by 1/√harmonic
	Lines     []float64 `json:"lines_db"`     // at each harmonic
	Sidebands float64   `json:"sidebands_db"` // the like mean beside the lines
	Depth     float64   `json:"depth"`        // by which the lines together modulate the envelope, as a share of its mean
	Expected  float64   `json:"expected_hz"`  // from the geometry and the speed
	Found     float64   `json:"found_hz"`
	Spectrum  Spectrum  `json:"band"` // of the band that shows the comb best
	// Undiscounted is the score with the lines of the shaft and the mains left in.
	Undiscounted float64 `json:"undiscounted_db"`

	heights heights
	hidden  float64 // the frequency of a notable comb, undiscounted, that is more than a part of the shaft's; or 0
}

// An Analysis is what the envelope of one recording says about its bearing.
type Analysis struct {
	RPM      float64    `json:"rpm"`
	Measured bool       `json:"rpm_measured"` // the signal gave RPM; if not, it is the stated one
	Turns    float64    `json:"turns"`        // of the shaft in the recording
	Evidence []Evidence `json:"evidence"`     // for each of Faults
	// Other is the best comb at an order that is none of the bearing's, the shaft's
	// or the mains', such as a neighbouring bearing gives. It has no Expected.
	Other Evidence `json:"other"`
	// Shaft is the score of the comb at the shaft speed, in the widest band.
	Shaft float64 `json:"shaft_db"`
	// Impulsiveness is the variance of the power over its squared mean, in dB
	// above that of noise, in the band where that is highest.
	Impulsiveness float64 `json:"impulsiveness_db"`

	hum []float64 // Hz: the lines in the waveform that may be the mains
}

// Of returns the evidence for a fault, which must be one of Faults.
func (a Analysis) Of(fault string) Evidence { return a.Evidence[slices.Index(Faults, fault)] }

const (
	minTurns = 3 // the shortest recording that has a spectrum worth the name
)

// Analyze looks for each fault in the signal x, sampled at rate Hz, of a bearing
// with the given orders whose shaft turns at a steady rpm, give or take 2%.
// The gain and offset of x do not matter.
func (m Method) Analyze(x []float64, rate, rpm float64, o Orders) (Analysis, error) {
	if err := errors.Join(m.Validate(), o.Validate(), checkSignal(x, rate, rpm, o)); err != nil {
		return Analysis{}, err
	}
	shaft := rpm / 60
	n := dsp.FastLen(len(x))
	coeff, step := transform(x, n), rate/float64(n)
	if coeff == nil {
		return Analysis{}, errors.New("the signal is constant: is the sensor connected?")
	}
	reach := shaft * (float64(max(m.Harmonics, 3))*max(o.BPFI, 2*o.BSF) + 1) * (1 + m.Slip + speedError)
	points := dsp.FastLen(int(2.5*reach/step) + 1)
	slow := step * float64(points) // the rate of the envelopes
	filled := float64(points) * float64(len(x)) / float64(n)
	from, to := int(math.Ceil(fade*filled)), int((1-fade)*filled)
	spectrum := func(series []float64) Spectrum {
		return newSpectrum(series[from:to], slow, reach, int(segmentTurns*slow/shaft))
	}

	low := make([]complex128, points/2+1)
	copy(low, coeff)
	waveform := spectrum(dsp.IFFT(nil, low, points))
	if m.Whiten {
		whiten(coeff, step, max(reach, 500))
	}
	bands := unite(split(coeff, step, reach, points))
	if !m.Bands {
		bands = bands[len(bands)-1:]
	}
	a := Analysis{Turns: float64(len(x)) / rate * shaft}
	spectra := make([]Spectrum, len(bands))
	for i, b := range bands {
		noise := min(1, slow/(b.high-b.low+reach/2))
		a.Impulsiveness = max(a.Impulsiveness, decibels(fluctuation(b.power[from:to])/noise))
		for t, p := range b.power { // the root keeps one stray knock from raising the floor
			b.power[t] = math.Sqrt(p)
		}
		spectra[i] = spectrum(b.power)
		spectra[i].Low, spectra[i].High = b.low, b.high
	}
	widest := spectra[len(spectra)-1]
	v := measureSpeed(shaft, waveform, widest)
	a.RPM, a.Measured, a.hum = 60*v.hz, v.measured, waveform.hum()
	a.Shaft = newHeights(widest.Ratio, widest.Step).comb(v.hz, 0, m.weights())
	a.Evidence, a.Other = m.search(spectra, v, o)
	return a, nil
}

// MaxSamples is the length of the longest signal that is analysed: over five minutes at 100 kHz.
const MaxSamples = 1 << 25

func checkSignal(x []float64, rate, rpm float64, o Orders) error {
	if !(rate > 0 && rate <= 1e8 && rpm >= 1 && rpm <= 1e6) {
		return fmt.Errorf("the rate is %g Hz and the speed %g rpm; want a rate above 0 and up to 100 MHz, and 1 to 1,000,000 rpm", rate, rpm)
	}
	if len(x) > MaxSamples {
		return fmt.Errorf("the signal has %d samples, and the limit is %d: take a part of it at a steady speed", len(x), MaxSamples)
	}
	if knock := max(o.BPFI, 2*o.BSF) * rpm / 60; rate < 6*knock {
		return fmt.Errorf("a rate of %g Hz is too low to show knocks at %.4g Hz: it takes %.0f Hz or more", rate, knock, math.Ceil(6*knock))
	}
	if turns := float64(len(x)) / rate * rpm / 60; turns < minTurns {
		return fmt.Errorf("%d samples at %g Hz hold %.2g turns of the shaft at %g rpm; it takes %d or more", len(x), rate, turns, rpm, minTurns)
	}
	if i := slices.IndexFunc(x, func(v float64) bool { return !(math.Abs(v) < 1e300) }); i >= 0 {
		return fmt.Errorf("sample %d is %g", i+1, x[i])
	}
	return nil
}
