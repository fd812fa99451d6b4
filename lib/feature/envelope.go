package feature

import (
	"cmp"
	"errors"
	"fmt"
	"math/cmplx"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Machine gives the speed and the bearing of all recordings. What it leaves out
// is read from the catalog's columns of the same names.
type Machine struct {
	RPM      float64 `json:"rpm"`
	Type     string  `json:"type"`     // a designation, such as "6205"
	Geometry string  `json:"geometry"` // "N,BALL,PITCH,ANGLE"
	Orders   string  `json:"orders"`   // "BPFI,BPFO,BSF,FTF"
}

// of returns the speed and the fault orders of w, whose channels must have rates.
func (m Machine) of(w Window) (rpm float64, o bearing.Orders, err error) {
	if len(w.Channels) == 0 {
		return 0, o, errors.New("envelope features need channels, and the data has none")
	}
	for _, c := range w.Channels {
		if c.Rate <= 0 || len(c.Samples) == 0 {
			return 0, o, fmt.Errorf("channel %s has no samples, or no rate: give the catalog a column rate", c.Name)
		}
	}
	return m.Resolve(w.Attr)
}

// ErrNoBearing says that neither a [Machine] nor the catalog describes the bearing.
var ErrNoBearing = errors.New("envelope features need the bearing, from a column or a setting type, geometry or orders")

// Resolve returns the speed and the fault orders for a row of a catalog. With [ErrNoBearing] the speed is valid.
func (m Machine) Resolve(row map[string]string) (rpm float64, o bearing.Orders, err error) {
	rpm = m.RPM
	if rpm == 0 {
		rpm, err = strconv.ParseFloat(row["rpm"], 64)
	}
	if err != nil || !(rpm > 0 && rpm <= 1e6) {
		return 0, o, fmt.Errorf("envelope features need the shaft speed, from a column or a setting rpm; it is %q",
			cmp.Or(row["rpm"], fmt.Sprint(m.RPM)))
	}
	if m.Orders+m.Geometry+m.Type == "" {
		m.Orders, m.Geometry, m.Type = row["orders"], row["geometry"], row["type"]
	}
	if m.Orders+m.Geometry+m.Type == "" {
		return rpm, o, ErrNoBearing
	}
	o, err = bearing.Resolve(m.Orders, m.Geometry, m.Type)
	return rpm, o, err
}

// Envelope is the evidence for each bearing fault that [bearing.Method.Analyze]
// finds. It is in dB over the noise, so that it means the same on any machine.
type Envelope struct {
	Machine
	// These are the settings of a [bearing.Method].
	Whiten     *bool    `json:"whiten"`
	Bands      *bool    `json:"bands"`
	Discount   *bool    `json:"discount"`
	Harmonics  int      `json:"harmonics"`
	Slip       *float64 `json:"slip"`
	StrongSlip *float64 `json:"strong_slip"`
	SpeedRange *float64 `json:"speed_range"`
	// Strength adds a column for each race: see [bearing.Evidence.FullStrength].
	Strength *bool `json:"strength"`
}

// Defaults returns the settings of the fields that are left zero.
func (Envelope) Defaults() any {
	m := bearing.DefaultMethod()
	return Envelope{
		Whiten: &m.Whiten, Bands: &m.Bands, Discount: &m.Discount, Harmonics: m.Harmonics,
		Slip: &m.Slip, StrongSlip: &m.StrongSlip, SpeedRange: &m.SpeedRange, Strength: new(true),
	}
}

// Validate bounds the settings.
func (e Envelope) Validate() error { return e.method().Validate() }

func (e Envelope) method() bearing.Method {
	e = param.Filled(e)
	return bearing.Method{
		Whiten: *e.Whiten, Bands: *e.Bands, Discount: *e.Discount, Harmonics: e.Harmonics,
		Slip: *e.Slip, StrongSlip: *e.StrongSlip, SpeedRange: *e.SpeedRange,
	}
}

// hasStrength is false for balls and cages, whose combs are seldom deep. The settings must be filled.
func (e Envelope) hasStrength(fault string) bool {
	return *e.Strength && (fault == "inner" || fault == "outer")
}

// Names returns names such as "DE.inner.score" and "DE.impulsiveness".
func (e Envelope) Names(w Window) []string {
	e = param.Filled(e)
	var names []string
	for _, fault := range bearing.Faults {
		names = append(names, fault+".score", fault+".undiscounted")
		if fault != "cage" {
			names = append(names, fault+".sidebands")
		}
		if e.hasStrength(fault) {
			names = append(names, fault+".strength")
		}
	}
	return ChannelNames(w, append(names, "other", "shaft", "impulsiveness")...)
}

// Extract appends the evidence in each channel to dst.
func (e Envelope) Extract(dst []float64, w Window) ([]float64, error) {
	e = param.Filled(e)
	rpm, orders, err := e.of(w)
	if err != nil {
		return dst, err
	}
	for _, c := range w.Channels {
		a, err := e.method().Analyze(c.Samples, c.Rate, rpm, orders)
		if err != nil {
			return dst, fmt.Errorf("channel %s: %w", c.Name, err)
		}
		for _, found := range a.Evidence {
			dst = append(dst, found.Score, found.Undiscounted)
			if found.Fault != "cage" {
				dst = append(dst, found.Sidebands)
			}
			if e.hasStrength(found.Fault) {
				dst = append(dst, found.FullStrength())
			}
		}
		dst = append(dst, a.Other.Score, a.Shaft, a.Impulsiveness)
	}
	return dst, nil
}

// EnvelopePeaks is the textbook envelope analysis, as in Vieira et al. (2025): the
// amplitude of one band's envelope spectrum at the harmonics of each fault order.
type EnvelopePeaks struct {
	Machine
	Low       *float64 `json:"low_hz"`
	High      float64  `json:"high_hz"`
	Harmonics int      `json:"harmonics"`
}

// Defaults returns the settings of the fields that are left zero.
func (EnvelopePeaks) Defaults() any { return EnvelopePeaks{Low: new(500.0), High: 6000, Harmonics: 5} }

// Validate bounds the settings.
func (p EnvelopePeaks) Validate() error {
	p = param.Filled(p)
	if *p.Low < 0 || p.High <= *p.Low || p.Harmonics < 1 || p.Harmonics > 50 {
		return errors.New("expected 0 ≤ low_hz < high_hz, and 1 to 50 harmonics")
	}
	return nil
}

// Names returns names such as "DE.inner.1".
func (p EnvelopePeaks) Names(w Window) []string {
	p = param.Filled(p)
	var names []string
	for _, fault := range bearing.Faults {
		for h := range p.Harmonics {
			names = append(names, fault+"."+strconv.Itoa(h+1))
		}
	}
	return ChannelNames(w, names...)
}

// Extract appends the peaks of each channel to dst. It takes the highest bin near
// a fault order for the fundamental, and then the highest near each multiple of that.
func (p EnvelopePeaks) Extract(dst []float64, w Window) ([]float64, error) {
	p = param.Filled(p)
	rpm, orders, err := p.of(w)
	if err := errors.Join(p.Validate(), err); err != nil {
		return dst, err
	}
	for _, c := range w.Channels {
		if *p.Low >= c.Rate/2 {
			return dst, fmt.Errorf("channel %s contains nothing above low_hz = %g, at a rate of %g Hz", c.Name, *p.Low, c.Rate)
		}
		n := float64(len(c.Samples))
		coeff := dsp.FFT(nil, dsp.Envelope(c.Samples, c.Rate, *p.Low, p.High))
		// highest looks within 5% of a bin, and so many bins more below and above.
		highest := func(bin, below, above float64) (at, amplitude float64) {
			for k := max(1, int(0.95*bin-below)+1); k < min(len(coeff), int(1.05*bin+above)); k++ {
				if a := 2 * cmplx.Abs(coeff[k]) / n; a > amplitude {
					at, amplitude = float64(k), a
				}
			}
			return at, amplitude
		}
		for _, fault := range bearing.Faults {
			order, _ := orders.Of(fault)
			fundamental, _ := highest(order*rpm/60*n/c.Rate, 5, 10)
			for h := range p.Harmonics {
				_, amplitude := highest(float64(h+1)*fundamental, 1, 2)
				dst = append(dst, amplitude)
			}
		}
	}
	return dst, nil
}
