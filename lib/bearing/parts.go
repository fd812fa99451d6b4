package bearing

import "slices"

// In a long recording the speed and the slip drift, so lines smear. A fault's lines may then
// cross those of the shaft, and the lines of blades may leave them. Short parts tell the two apart.

const (
	partTurns = segmentTurns / 2
	parts     = 5
	drift     = 4 * wander // of the speed, over a long recording
)

// judgeParts returns the strength that the likeliest fault of a reaches in parts of x, each analysed on
// its own. It judges only a long recording with a strong comb that may be an imitation.
func (m Method) judgeParts(a Analysis, x []float64, rate float64, o Orders) (strength float64, judged bool) {
	best := a.likeliest()
	_, off := a.wholeOrder(best)
	likeBlades := off < drift && (best.Fault == "outer" || best.bare())
	if a.Turns < 3*partTurns || best.FullStrength() < strongScore || a.trusted(best) && !likeBlades {
		return 0, false
	}
	var strengths [parts]float64
	speeds := slices.Repeat([]float64{a.RPM}, parts)
	size := int(float64(len(x)) * partTurns / a.Turns)
	for i := range strengths {
		samples := x[i*(len(x)-size)/(parts-1):][:size]
		if checkSignal(samples, rate, a.RPM, o.fastest()) != nil {
			continue
		}
		part := m.analyze(samples, rate, a.RPM/60, o)
		speeds[i] = part.RPM
		grounds := part.Grounds()
		if grounds.Fault == best.Fault {
			strengths[i] = grounds.Strength
		}
	}
	slices.Sort(strengths[:])
	slices.Sort(speeds)
	if speeds[parts-2]/speeds[1] > 1+wander { // one part may misjudge the speed
		return strengths[parts/2], true // most parts must agree
	}
	// At a steady speed, blades stay on their order in every part.
	return strengths[parts-2], !a.trusted(best)
}
