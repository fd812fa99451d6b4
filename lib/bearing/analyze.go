package bearing

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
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
	// StrongSlip is how far the cage may lag where the comb is strong and the speed is measured.
	StrongSlip float64 `json:"strong_slip"`
	// SpeedRange is how far from the stated speed the true one is sought, as a share.
	// The speed is always refined within 2%.
	SpeedRange float64 `json:"speed_range"`
	// Series lists the series of lines at any order. A verdict needs them; features do not.
	Series bool `json:"series"`
}

// DefaultMethod returns the method with every step on.
func DefaultMethod() Method {
	return Method{
		Whiten: true, Bands: true, Discount: true, Series: true,
		Harmonics: 5, Slip: 0.02, StrongSlip: 0.06, SpeedRange: 0.1,
	}
}

// Validate bounds the settings.
func (m Method) Validate() error {
	if m.Harmonics < 1 || m.Harmonics > maxHarmonics || !(m.Slip >= 0 && m.Slip <= 0.1) {
		return fmt.Errorf("harmonics is %d and slip is %g; expected 1 to 10, and 0 to 0.1", m.Harmonics, m.Slip)
	}
	return errors.Join(
		param.Within("strong_slip", m.StrongSlip, 0, 0.1),
		param.Within("speed_range", m.SpeedRange, 0, 0.15),
	)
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
	// Amplitude is that of the lines together, in the envelope of the signal as it
	// was recorded and in the signal's unit. It is measured with Method.Series.
	Amplitude float64 `json:"amplitude"`
	// Undiscounted is the score with the lines of the shaft and the mains left in.
	Undiscounted float64 `json:"undiscounted_db"`

	heights heights
	hidden  *Evidence // a notable comb, undiscounted, that is more than a part of the shaft's; or nil
}

// An Analysis is what the envelope of one recording says about its bearing.
type Analysis struct {
	RPM      float64 `json:"rpm"`
	Measured bool    `json:"rpm_measured"` // the shaft's lines gave RPM
	// Inferred says that the shaft gave no line, and that RPM is the speed at which
	// a strong comb fits a fault. If neither is true, RPM is the stated speed.
	Inferred bool       `json:"rpm_inferred"`
	Turns    float64    `json:"turns"`    // of the shaft in the recording
	Evidence []Evidence `json:"evidence"` // for each of Faults; none where the bearing is unknown
	// Other is the best comb at an order that is none of the bearing's, the shaft's
	// or the mains', such as a neighbouring bearing gives. It has no Expected.
	Other Evidence `json:"other"`
	// Series are the combs at any order but the shaft's and the mains', the highest first.
	Series []Series `json:"series"`
	// Shaft is the score of the comb at the shaft speed, in the widest band.
	Shaft float64 `json:"shaft_db"`
	// Impulsiveness is the variance of the power over its squared mean, in dB
	// above that of noise, in the band where that is highest.
	Impulsiveness float64 `json:"impulsiveness_db"`
	Sound

	hum     []float64 // Hz: the lines in the waveform that may be the mains
	views   []combs   // with Method.Series: all spectra, whitened and not, with nothing discounted
	inParts float64   // with Method.Series: the strength that judgeParts gave
	byParts bool
}

// Of returns the evidence for a fault, which must be one of Faults.
func (a Analysis) Of(fault string) Evidence { return a.Evidence[slices.Index(Faults, fault)] }

// Brief returns a without its spectra, which take most of its memory. It can
// be printed and stored, but not drawn or judged.
func (a Analysis) Brief() Analysis {
	brief := func(e Evidence) Evidence {
		e.Spectrum = Spectrum{Low: e.Spectrum.Low, High: e.Spectrum.High}
		e.heights, e.hidden = heights{}, nil
		return e
	}
	a.Evidence, a.Other, a.views = lists.Map(a.Evidence, brief), brief(a.Other), nil
	a.Series = lists.Map(a.Series, func(s Series) Series {
		s.Spectrum = Spectrum{Low: s.Spectrum.Low, High: s.Spectrum.High}
		return s
	})
	return a
}

// MaxSamples is the length of the longest signal: over five minutes at 100 kHz.
const MaxSamples = 1 << 25

const (
	maxHarmonics = 10
	minTurns     = 3  // the shortest recording that has a spectrum worth the name
	unknownOrder = 12 // takes the place of the fastest fault's order where the bearing is unknown
)

// Analyze looks for each fault in the signal x, sampled at rate Hz, of a bearing
// with the given orders whose shaft turns at a steady rpm, give or take m.SpeedRange.
// The gain and offset of x matter only to the levels of its [Sound].
func (m Method) Analyze(x []float64, rate, rpm float64, o Orders) (Analysis, error) {
	err := errors.Join(m.Validate(), o.Validate(), checkSignal(x, rate, rpm, o.fastest()))
	if err != nil {
		return Analysis{}, err
	}
	a := m.analyze(x, rate, rpm/60, o)
	if m.Series {
		a.inParts, a.byParts = m.judgeParts(a, x, rate, o)
	}
	return a, nil
}

// Survey is Analyze for an unknown bearing. It gives Series, but no Evidence.
func (m Method) Survey(x []float64, rate, rpm float64) (Analysis, error) {
	err := errors.Join(m.Validate(), checkSignal(x, rate, rpm, unknownOrder/2))
	if err != nil {
		return Analysis{}, err
	}
	m.Series = true
	return m.analyze(x, rate, rpm/60, Orders{}), nil
}

// fastest returns the highest order at which a fault knocks, or 0 for an unknown bearing.
func (o Orders) fastest() float64 { return max(o.BPFI, 2*o.BSF) }

// analyze takes the shaft's speed in Hz, and zero orders for an unknown bearing.
func (m Method) analyze(x []float64, rate, shaft float64, o Orders) Analysis {
	n := dsp.FastLen(len(x))
	coeff, unit := transform(x, n)
	top := cmp.Or(o.fastest(), unknownOrder)
	reach := shaft * (float64(max(m.Harmonics, 3))*top + 1) * (1 + m.Slip + speedError)
	d := newDemodulator(len(x), n, rate, shaft, reach)
	waveform := d.waveform(coeff)

	a := Analysis{Turns: float64(len(x)) / rate * shaft}
	var plain []Spectrum
	if m.Series {
		a.Sound = measureSound(x, coeff, d.step, unit)
		plain, _ = d.spectra(d.split(coeff, octave))
	}
	if m.Whiten {
		whiten(coeff, d.step, max(reach, 500))
	}
	bands := unite(d.split(coeff, thirdOctave))
	if !m.Bands {
		bands = bands[len(bands)-1:]
	}
	var spectra []Spectrum
	spectra, a.Impulsiveness = d.spectra(bands)
	widest := spectra[len(spectra)-1]
	all := newCombs(spectra, m.weights())

	v := measureSpeed(shaft, waveform, widest)
	if m.SpeedRange > speedError {
		better, ok := m.searchSpeed(shaft, v, waveform, all, o)
		if ok { // the bands and their spectra depend on the speed
			m.SpeedRange = 0
			a = m.analyze(x, rate, better, o)
			a.Inferred = !a.Measured
			return a
		}
	}
	a.RPM, a.Measured, a.hum = 60*v.hz, v.measured, waveform.hum()
	a.Shaft = all.levels[len(spectra)-1].comb(v.hz, 0, all.weights)
	clean := all
	if m.Discount {
		clean = all.discounted(v)
	}
	if o.fastest() > 0 {
		a.Evidence, a.Other = m.search(all, clean, v, o)
	}
	if m.Series {
		a.views = []combs{all, newCombs(plain, all.weights)}
		a.Series = listSeries(v.hz, clean, a.views[1].discounted(v))
		for i := range a.Evidence {
			a.Evidence[i].measureAmplitude(plain, unit)
		}
	}
	return a
}

func checkSignal(x []float64, rate, rpm, order float64) error {
	if !(rate > 0 && rate <= 1e8 && rpm >= 1 && rpm <= 1e6) {
		return fmt.Errorf("the rate is %g Hz and the speed is %g rpm; "+
			"expected a rate above 0 and up to 100 MHz, and 1 to 1,000,000 rpm", rate, rpm)
	}
	if len(x) > MaxSamples {
		return fmt.Errorf("the signal has %d samples, and the limit is %d: take a part of it at a steady speed",
			len(x), MaxSamples)
	}
	impacts := order * rpm / 60
	if rate < 6*impacts {
		return fmt.Errorf("a rate of %g Hz is too low to show impacts at %.4g Hz: record at %.0f Hz or more",
			rate, impacts, math.Ceil(6*impacts))
	}
	turns := float64(len(x)) / rate * rpm / 60
	if turns < minTurns {
		return fmt.Errorf("%d samples at %g Hz contain %.2g turns of the shaft at %g rpm, but %d are needed",
			len(x), rate, turns, rpm, minTurns)
	}
	i := slices.IndexFunc(x, func(v float64) bool { return !(math.Abs(v) < 1e300) })
	if i >= 0 {
		return fmt.Errorf("sample %d is %g", i+1, x[i])
	}
	if floats.Max(x) == floats.Min(x) {
		return errors.New("the signal is constant: is the sensor connected?")
	}
	return nil
}
