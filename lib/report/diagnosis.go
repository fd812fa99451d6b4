package report

import (
	"errors"
	"fmt"
	"math"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/figure"
)

// Diagnosis draws, for each fault, the envelope spectrum of the band that shows
// it best, with the harmonics of its order marked. Where the bearing is unknown it draws the series.
func Diagnosis(a bearing.Analysis) *figure.Figure {
	verdict, _ := a.Verdict()
	shaft := a.RPM / 60
	combs := a.Evidence
	if len(combs) == 0 {
		for _, s := range a.Series {
			combs = append(combs, bearing.Evidence{
				Fault: "series", Score: s.Score, Found: s.Hz, Spectrum: s.Spectrum, Lines: make([]float64, 5),
			})
		}
	}
	if len(combs) == 0 {
		return figure.New("", "", "").Fail(errors.New("there is no series of lines to draw"))
	}
	var panels []*figure.Figure
	var curves [][]float64
	top := 5.0
	for _, e := range combs {
		last := int(float64(len(e.Lines)+1) * e.Found / e.Spectrum.Step)
		amplitude := make([]float64, min(last, len(e.Spectrum.Ratio)))
		for k := range amplitude {
			amplitude[k] = math.Sqrt(e.Spectrum.Ratio[k])
			top = max(top, amplitude[k])
		}
		curves = append(curves, amplitude)
	}
	for i, e := range combs {
		title := fmt.Sprintf("%s: %.1f dB at order %.3f, in %.0f–%.0f Hz", e.Fault, e.Score, e.Found/shaft, e.Spectrum.Low, e.Spectrum.High)
		panels = append(panels, figure.New(title, "multiples of the shaft speed", "amplitude / noise").
			Line("envelope spectrum", figure.Steps(len(curves[i]), 0, e.Spectrum.Step/shaft), curves[i]).
			Mark("harmonics of the fault order", figure.Steps(len(e.Lines), e.Found/shaft, e.Found/shaft)...).
			YRange(0, 1.05*top))
	}
	return figure.Grid(fmt.Sprintf("Verdict at %.0f rpm: %s", a.RPM, verdict), min(len(panels), 2), panels...).Size(10, 6)
}
