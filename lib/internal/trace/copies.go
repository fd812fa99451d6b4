package trace

import (
	"cmp"
	"math"
	"slices"
)

// Copies returns the groups of recordings that hold the same signals, perhaps
// rescaled or cut short, given the traces of each one's channels. All channels
// must agree, since a clock or a switch may well be the same in two recordings.
// It adds the pairs that share a stretch of noise anywhere, in any one channel.
func Copies(traces [][]Trace) [][]int {
	// Copies have nearly the same key, so only neighbours in its order are compared.
	keys := make([]float64, len(traces))
	var order []int
	for r, channels := range traces {
		if c := slices.IndexFunc(channels, func(t Trace) bool { return t.Whole != Sketch{} }); c >= 0 {
			keys[r], order = math.Abs(channels[c].Head[0]), append(order, r)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	var groups [][]int
	placed := make([]int, len(traces)) // the group, from 1
	for n, a := range order {
		group := []int{a}
		for _, b := range order[n+1:] {
			if placed[a] > 0 || keys[b]-keys[a] > copyTolerance {
				break
			}
			if placed[b] == 0 && slices.EqualFunc(traces[a], traces[b], sameSignal) {
				group, placed[b] = append(group, b), len(groups)+1
			}
		}
		if len(group) > 1 {
			slices.Sort(group)
			groups, placed[a] = append(groups, group), len(groups)+1
		}
	}
	for _, pair := range excerpts(traces) {
		if group := placed[pair[0]]; group == 0 || group != placed[pair[1]] {
			groups = append(groups, pair[:])
		}
	}
	slices.SortFunc(groups, slices.Compare)
	return groups
}

func sameSignal(a, b Trace) bool {
	// Two recordings of a clean tone differ by little more than their noise, and a copy by far less.
	tolerance := min(copyTolerance, max(a.Noise/10, b.Noise/10, 1e-6))
	switch {
	case a.Whole == Sketch{}:
		return b.Whole == Sketch{}
	case a.Samples == b.Samples:
		return a.Whole.matches(&b.Whole, tolerance)
	}
	return min(a.Samples, b.Samples) >= headLength && a.Head.matches(&b.Head, tolerance)
}

// Unpredicted returns the RMS of what Burg's linear prediction leaves of the first
// steps of x, as a share of theirs. It is 1 where they are too few to tell.
func Unpredicted(x []float64) float64 {
	const steps, order = 256, 12
	if len(x) <= steps {
		return 1
	}
	var forward [steps]float64
	for i := range forward {
		forward[i] = x[i+1] - x[i]
	}
	backward, left := forward, 1.0
	for m := 1; m <= order; m++ {
		cross, power := 0.0, 0.0
		for i, f := range forward[m:] {
			cross, power = cross+float64(f*backward[i]), power+float64(f*f)+float64(backward[i]*backward[i])
		}
		k := 2 * cross / power
		if math.IsNaN(k) {
			break
		}
		for i, f := range forward[m:] {
			forward[m+i], backward[i] = f-float64(k*backward[i]), backward[i]-float64(k*f)
		}
		left *= max(0, 1-float64(k*k))
	}
	return math.Sqrt(left)
}
