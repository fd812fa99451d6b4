// Package madani provides the rotor and the wavelet indicators of Madani, Sene and Amarger (2009).
//
// # The model of Rotor
//
// The motion follows m·z″ + c·z′ = load + unbalance − Σ K·δ^1.5, over the balls whose compression δ is positive.
// The load is 6 N, c is 200 N·s/m and K is 7.055·10⁹ N/m^1.5. Leapfrog steps at 80 kHz or more integrate
// it, and an anti-alias filter follows.
//
// The bearing has 8 balls of 4.762 mm between races of 18.738 and 28.262 mm, so balls pass at 3.189 times the shaft
// speed. There is a gap of 10 µm at each ball, and the outer race has 8 waves of 3 µm. Flaking lies on the outer
// race, within 10° of the bottom. A ball pivots on its edges, and sinks by 0.05 to 44 µm. Rotors that are not
// labelled as unbalanced have an unbalance of up to 1 g·cm.
//
// Between rotors, the damping, gap and waviness vary by ±10%, and the waves and the flaking move. Between sessions,
// the speed varies by ±0.5%, the damping by ±5%, the gap by ±2% and the gain of each sensor by ±3%.
//
// Under such a light load, the rotor rests on one or two balls and drops from each to the next. The tests check what
// the paper says about its signals: the ranges of both defects, the shocks of flaking in the wavelet details,
// the new frequencies of each defect, and the rise of energy and peak.
package madani
