package exact

import "math"

// NormalCDF returns the probability that a standard normal variable is at most z.
func NormalCDF(z float64) float64 {
	switch {
	case z > 1.5:
		return 1 - NormalCDF(-z)
	case z >= -1.5:
		return math.Erfc(-z/math.Sqrt2) / 2 //nolint:forbidigo // below 1.25 it does not call math.Exp
	}
	// Laplace's continued fraction for the tail (Abramowitz and Stegun 26.2.14).
	ratio := -z
	for k := 200.0; k > 0; k-- {
		ratio = -z + k/ratio
	}
	return Exp(-z*z/2) / (math.Sqrt(2*math.Pi) * ratio)
}

// BetaCDF returns the probability that a beta variable with the positive parameters a and b is at most x.
// This is the regularised incomplete beta function.
func BetaCDF(a, b, x float64) float64 {
	switch {
	case x <= 0:
		return 0
	case x >= 1:
		return 1
	case x > (a+1)/(a+b+2): // the fraction converges quickly only below this point
		return 1 - betaTail(b, a, 1-x)
	}
	return betaTail(a, b, x)
}

// betaTail evaluates the continued fraction 26.5.8 of Abramowitz and Stegun by Lentz's method.
func betaTail(a, b, x float64) float64 {
	fraction, c, d := 1.0, 1.0, 0.0
	extend := func(term float64) (change float64) {
		c, d = 1+term/c, 1/(1+term*d)
		fraction *= c * d
		return math.Abs(c*d - 1)
	}
	for m, change := 0.0, 1.0; change > 1e-15 && m < 1e6; m++ {
		change = extend(-(a + m) * (a + b + m) * x / ((a + 2*m) * (a + 2*m + 1)))
		change += extend((m + 1) * (b - m - 1) * x / ((a + 2*m + 1) * (a + 2*m + 2)))
	}
	logBeta := logGamma(a) + logGamma(b) - logGamma(a+b)
	return Exp(a*math.Log(x)+b*math.Log1p(-x)-logBeta) / (a * fraction)
}

func logGamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}
