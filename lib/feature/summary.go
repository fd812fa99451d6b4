package feature

import (
	"math"

	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// A Summary contains the basic statistics of a sequence of samples. The moments are the population's, with no
// sample correction.
type Summary struct {
	Mean, Variance float64
	Skewness       float64 // 0 for constant samples
	Kurtosis       float64 // Pearson's: 3 for a normal distribution, and for constant samples
	Min, Max       float64
	Peak           float64 // the largest magnitude
	Level          float64 // the mean magnitude
	RootAmplitude  float64 // the square of the mean square root of the magnitudes
	Energy         float64 // the sum of squares
	RMS            float64
}

// Summarize returns the statistics of x, or zeros where x is empty.
func Summarize(x []float64) Summary {
	if len(x) == 0 {
		return Summary{}
	}
	n, t := float64(len(x)), vec.Total(x)
	s := Summary{
		Mean: t.Sum / n, Kurtosis: 3, Min: t.Min, Max: t.Max, Peak: max(-t.Min, t.Max), Level: t.Sizes / n,
		RootAmplitude: (t.Roots / n) * (t.Roots / n), Energy: t.Squares, RMS: math.Sqrt(t.Squares / n),
	}
	if s.Min == s.Max {
		s.Mean = s.Min
		return s
	}
	m2, m3, m4 := vec.Powers(x, s.Mean)
	s.Variance = m2 / n
	s.Skewness = ratio(m3/n, s.Variance*math.Sqrt(s.Variance))
	s.Kurtosis = ratio(m4/n, s.Variance*s.Variance)
	return s
}

// Crest returns the crest factor, Peak/RMS, or 0 for silence.
func (s Summary) Crest() float64 { return ratio(s.Peak, s.RMS) }

// Shape returns the shape factor, RMS/Level, or 0 for silence.
func (s Summary) Shape() float64 { return ratio(s.RMS, s.Level) }

// ratio is a/b, or 0 where b is 0.
func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}
