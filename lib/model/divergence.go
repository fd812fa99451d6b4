package model

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/faultlab-go/faultlab/lib/dsp"
	"github.com/faultlab-go/faultlab/lib/internal/exact"
)

const (
	divergenceBins = 100
	// divergenceFloor is added to each bin's probability. It keeps the divergence
	// of disjoint samples finite: at most ln(1e12), or 27.6.
	divergenceFloor = 1e-12
)

// A Divergence compares a sample P with a sample Q.
type Divergence struct {
	PQ, QP float64 // the Kullback-Leibler divergences KL(P‖Q) and KL(Q‖P), in nats
	Shift  float64 // the median of Q minus that of P
}

// Diverge compares the distributions of two finite samples, neither empty.
//
// Each is counted into the same 100 bins, which span both, and smoothed by a Gaussian of Scott's width: its
// standard deviation times n^(-1/5). 1e-12 is added to the probability of each bin, so the divergence saturates
// between 23 and 27.6 when the samples are far apart.
func Diverge(p, q []float64) Divergence {
	pq, qp := kullbackLeibler(p, q)
	return Divergence{PQ: pq, QP: qp, Shift: dsp.Median(q) - dsp.Median(p)}
}

// Max returns the larger of the two divergences.
func (d Divergence) Max() float64 { return max(d.PQ, d.QP) }

// Grade names the larger divergence as Table 3 of Gascón et al. (2022) does:
// LS, S, SS and SSS above 4, 5, 10 and 15 where Q lies higher, LI, I, II and III
// where it lies lower, and "=" up to 4. Equal medians count as higher.
func (d Divergence) Grade() string {
	side := "S"
	if d.Shift < 0 {
		side = "I"
	}
	switch kl := d.Max(); {
	case kl > 15:
		return side + side + side
	case kl > 10:
		return side + side
	case kl > 5:
		return side
	case kl > 4:
		return "L" + side
	}
	return "="
}

func kullbackLeibler(p, q []float64) (pq, qp float64) {
	low := min(floats.Min(p), floats.Min(q))
	width := (max(floats.Max(p), floats.Max(q)) - low) / divergenceBins
	if width == 0 || math.IsInf(width, 0) {
		return 0, 0
	}
	a, b := density(p, low, width), density(q, low, width)
	for i := range a {
		ratio := math.Log(a[i] / b[i])
		pq += a[i] * ratio
		qp -= b[i] * ratio
	}
	return pq, qp
}

// density returns the smoothed probability of each bin.
func density(x []float64, low, width float64) (p [divergenceBins]float64) {
	var counts [divergenceBins]float64
	var sum, squares float64 // of positions in bins, which cannot overflow
	for _, v := range x {
		counts[min(int((v-low)/width), divergenceBins-1)]++
		at := (v - x[0]) / width
		sum, squares = sum+at, squares+at*at
	}
	kernel := [divergenceBins]float64{1}
	reach := 0
	if n := float64(len(x)); n > 1 {
		sigma := math.Sqrt(max(squares-sum*sum/n, 0)/(n-1)) * exact.Pow(n, -0.2)
		reach = min(int(9*sigma), divergenceBins-1) // further out it is far below the floor
		for i := 1; i <= reach; i++ {
			z := float64(i) / sigma
			kernel[i] = exact.Exp(-z * z / 2)
		}
	}
	var total float64
	for at, count := range counts {
		if count == 0 {
			continue
		}
		for i := max(at-reach, 0); i <= min(at+reach, divergenceBins-1); i++ {
			mass := count * kernel[max(i-at, at-i)]
			p[i] += mass
			total += mass
		}
	}
	for i := range p {
		p[i] = p[i]/total + divergenceFloor
	}
	return p
}
