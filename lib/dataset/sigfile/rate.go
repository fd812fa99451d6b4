package sigfile

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
)

// RateTolerance is the relative error that a rate from printed times may have.
const RateTolerance = 0.002

// leastPlausible is the lowest rate that is believed if it rests on a convention.
// Shaft speeds, rates in kHz, and milliseconds taken for seconds mostly fall below it.
const leastPlausible = 100

// The settings that messages advise, as flags and as columns of a catalog.
const (
	rateSetting     = "--rate (in a catalog, the column rate)"
	timeSetting     = "--time-column (in a catalog, the column time_column)"
	encodingSetting = "--encoding (in a catalog, the column encoding)"
)

// A timing is what a file says of a channel's rate.
type timing struct {
	rate   float64
	slack  float64 // the relative error that rate may have
	source string  // the part of the file that gives it
	doubt  string  // why it may be wrong
	unfit  bool    // it is too doubtful to be used
	uneven error
}

// settleRate gives c the stated rate or else its file's, and notes any doubt.
func (c *Channel) settleRate(stated float64) {
	t := c.timing
	c.Rate, c.FileRate, c.Doubtful, c.Uneven = t.rate, t.rate, t.doubt != "", t.uneven
	switch {
	case c.Image != nil:
	case stated != 0:
		c.Rate = stated
		if t.rate != 0 && math.Abs(t.rate-stated) > max(RateTolerance, t.slack)*stated {
			c.Notes = append(c.Notes, fmt.Sprintf("the stated rate of %.8g Hz is used, but %s gives %.8g Hz", stated, t.source, t.rate))
		}
	case c.Doubtful:
		c.Notes = append(c.Notes, t.doubt+"; state the rate with "+rateSetting)
		if t.unfit {
			c.Rate = 0
		}
	}
}

// stepTiming returns the rate for a time step, allowing for the digits it was printed with.
func stepTiming(text, source string) timing {
	step, plain, ok := new(cell.Marks).Number(text)
	mantissa, _, _ := strings.Cut(strings.ToLower(plain), "e")
	digits, err := strconv.ParseFloat(strings.Replace(mantissa, ".", "", 1), 64)
	if !ok || err != nil || !(step > 0) {
		return timing{}
	}
	return roundTiming(1/step, 0.5/(digits-0.5), source)
}

// roundTiming returns the likeliest rate within a relative error of a measured one.
func roundTiming(rate, slack float64, source string) timing {
	if !(rate > 0 && rate < 1e300) {
		return timing{}
	}
	t := timing{rate: roundTo(rate, 3), slack: slack, source: source}
	if math.Abs(t.rate-rate) <= 1e-12*rate { // it is round as it stands
		return t
	}
	// Instruments sample at a round number, or at a power of two times one, such as 5,120 Hz.
	candidates := []float64{roundTo(rate, 1), roundTo(rate, 2)}
	for _, ten := range []float64{1, 10, 100, 1000} {
		candidates = append(candidates, math.Ldexp(ten, int(math.Round(math.Log2(rate/ten)))))
	}
	for digits := 3; digits <= 17; digits++ {
		candidates = append(candidates, roundTo(rate, digits))
	}
	for _, t.rate = range candidates {
		if math.Abs(t.rate-rate) <= (slack+1e-12)*rate {
			break
		}
	}
	if slack > RateTolerance {
		t.doubt = fmt.Sprintf("%s gives %.8g Hz, but with an uncertainty of %.2g%%", source, t.rate, 100*slack)
	}
	return t
}

// roundTo returns x with a number of significant digits.
func roundTo(x float64, digits int) float64 {
	round, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64) // it was just printed
	return round
}
