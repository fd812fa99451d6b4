package bearing

import "slices"

// A long recording may show a fault less clearly than its parts do: the speed and the slip
// drift, so the lines smear, or cross those of the shaft.

const (
	partTurns = segmentTurns / 2 // the fewest in a part
	maxParts  = 5
)

// strengthInParts returns the strength that a fault reaches in most parts of x, each analysed
// on its own. It is 0 unless x has a strong comb of that fault which may be an imitation.
func (m Method) strengthInParts(a Analysis, x []float64, rate float64, o Orders) float64 {
	best, count := a.likeliest(), min(int(a.Turns/partTurns), maxParts)
	if count < 3 || best.FullStrength() < strongScore || a.trusted(best) {
		return 0
	}
	strengths := make([]float64, count)
	size := min(len(x)/count, int(float64(len(x))*segmentTurns/a.Turns))
	for i := range strengths {
		part := x[i*(len(x)-size)/(count-1):][:size]
		if checkSignal(part, rate, a.RPM, o.fastest()) != nil {
			continue
		}
		grounds := m.analyze(part, rate, a.RPM/60, o).Grounds()
		if grounds.Fault == best.Fault {
			strengths[i] = grounds.Strength
		}
	}
	slices.Sort(strengths)
	return strengths[(count-1)/2]
}
