package feature

import (
	"errors"
	"fmt"

	"github.com/faultlab-go/faultlab/lib/wavelet"
)

// A ShockDetector grades the shocks in a window of vibration against those of a
// healthy machine, by the four steps of Madani et al. (2009).
type ShockDetector struct {
	// Thresholds are the multiples of the healthy peak at which the severity
	// rises by one. They start as 2, 5 and 12.5.
	Thresholds []float64

	wavelet wavelet.Wavelet
	healthy []float64 // the largest healthy detail at each level
}

// A Shock is what a [ShockDetector] finds in one window.
type Shock struct {
	Level      int       // step 1: the level whose details exceed the healthy ones the most
	Details    []float64 // step 2: its coefficients
	Indicators Summary   // step 3: their statistics
	Ratio      float64   // their peak, divided by the healthy peak at that level
	Severity   int       // step 4: how many thresholds Ratio passes; 0 is healthy
}

// NewShockDetector learns the peak of the details, at levels 1 to levels of the
// named wavelet, from windows of a healthy machine at the speed to be watched.
func NewShockDetector(name string, levels int, healthy [][]float64) (*ShockDetector, error) {
	if levels < 1 || levels > 20 || len(healthy) == 0 {
		return nil, errors.New("a shock detector needs 1 to 20 levels, and a healthy window")
	}
	filters, err := wavelet.Named(name)
	if err != nil {
		return nil, err
	}
	d := &ShockDetector{[]float64{2, 5, 12.5}, filters, make([]float64, levels)}
	for _, x := range healthy {
		details, err := filters.Details(x, levels)
		if err != nil {
			return nil, err
		}
		for i, detail := range details {
			d.healthy[i] = max(d.healthy[i], Summarize(detail).Peak)
		}
	}
	for i, peak := range d.healthy {
		if !(peak > 0) {
			return nil, fmt.Errorf("the healthy windows are silent, or not finite, at level %d", i+1)
		}
	}
	return d, nil
}

// Detect grades one window.
func (d *ShockDetector) Detect(x []float64) (Shock, error) {
	details, err := d.wavelet.Details(x, len(d.healthy))
	if err != nil {
		return Shock{}, err
	}
	var s Shock
	for i, detail := range details {
		summary := Summarize(detail)
		if !(summary.Peak >= 0) {
			return Shock{}, errors.New("the window contains a sample that is not a number")
		}
		if times := summary.Peak / d.healthy[i]; i == 0 || times > s.Ratio {
			s = Shock{Level: i + 1, Details: detail, Indicators: summary, Ratio: times}
		}
	}
	for _, threshold := range d.Thresholds {
		if s.Ratio > threshold {
			s.Severity++
		}
	}
	return s, nil
}
