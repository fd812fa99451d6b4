package bearing

import (
	"math"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// Sound describes a recording as a whole. It is measured with Method.Series.
type Sound struct {
	RMS float64 `json:"rms"` // in the signal's unit
	// Bandwidth is the frequency up to which the recording holds anything. It is below
	// half the rate where a filter or the sensor has removed the rest.
	Bandwidth float64 `json:"bandwidth_hz"`

	octaves []float64 // the RMS in each octave from lowestOctave up
	mains   float64   // the share of the power that lies on the harmonics of one grid
	steps   int       // distinct values, counted up to fewSteps+1
}

const (
	lowestOctave = 500  // Hz
	deafBy       = 1000 // 30 dB
	fewSteps     = 16
)

// measureSound takes the coefficients and the unit that transform gives for x.
func measureSound(x []float64, coeff []complex128, step, unit float64) Sound {
	power := lists.Map(coeff, power)
	total := vec.Sum(power)
	rms := func(sum float64) float64 { return unit * math.Sqrt(sum*float64(len(x))/float64(4*(len(coeff)-1))) }
	bin := func(hz float64) int { return min(int(hz/step+0.5), len(power)) }
	s := Sound{RMS: rms(total), steps: countSteps(x)}

	// An empty band holds only the dither, whose power is a third of its bound's square.
	empty := total / float64(len(power)) * dither * dither / 3
	// Above a sensor's range there is only its own noise, far below the floor at the frequencies that any sensor passes.
	if bin(500) > bin(100) {
		empty = max(empty, dsp.Median(power[bin(100):bin(500)])/deafBy/3)
	}
	block := max(len(power)/64, 1)
	end := len(power)
	for end > block && dsp.Median(power[end-block:end]) < 3*empty {
		end -= block
	}
	s.Bandwidth = step * float64(end-1)

	for low := float64(lowestOctave); 1.4*low < s.Bandwidth; low *= 2 {
		s.octaves = append(s.octaves, rms(vec.Sum(power[bin(low):bin(2*low)])))
	}
	for _, grid := range grids {
		var sum float64
		for hz := grid; hz <= 20*grid; hz += grid {
			width := min(gridError*hz+1.5*step, grid/10)
			sum += vec.Sum(power[bin(hz-width):bin(hz+width+step)])
		}
		s.mains = max(s.mains, sum/total)
	}
	return s
}

func countSteps(x []float64) int {
	var seen []float64
	for _, v := range x {
		if !slices.Contains(seen, v) {
			seen = append(seen, v)
		}
		if len(seen) > fewSteps {
			break
		}
	}
	return len(seen)
}
