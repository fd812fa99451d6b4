package wavelet

import (
	"fmt"
	"math/bits"
	"slices"
	"sync"

	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// A Wavelet is an orthogonal pair of filters, returned by [Named]. It is safe for concurrent use.
type Wavelet struct {
	low, high []float64 // the reconstruction filters; decomposition correlates with them
}

// Named returns the wavelet called db1 to db10, or sym2 to sym10.
func Named(name string) (Wavelet, error) {
	filter, ok := lowPass[name]
	if !ok {
		return Wavelet{}, fmt.Errorf("unknown wavelet %q; choose from db1 to db10 and sym2 to sym10", name)
	}
	w := Wavelet{low: slices.Clone(filter), high: slices.Clone(filter)}
	slices.Reverse(w.low)
	for i := 1; i < len(filter); i += 2 {
		w.high[i] = -w.high[i]
	}
	return w, nil
}

// maxLevel returns the deepest level at which some coefficient of a signal of n
// samples is untouched by its ends.
func (w Wavelet) maxLevel(n int) int {
	return max(0, bits.Len(uint(n/(len(w.low)-1)))-1)
}

// Decompose returns the transform of x to the given level, coarsest first: the
// approximation, then the details of that level down to those of level 1. It
// panics if x is empty or level is negative.
func (w Wavelet) Decompose(x []float64, level int) [][]float64 {
	coeffs := make([][]float64, level+1)
	coeffs[0] = slices.Clone(x)
	var work workspace
	for ; level > 0; level-- {
		n := w.halved(len(coeffs[0]))
		approx, detail := make([]float64, n), make([]float64, n)
		w.split(approx, detail, coeffs[0], &work)
		coeffs[0], coeffs[level] = approx, detail
	}
	return coeffs
}

// reconstruct returns the n samples whose transform is coeffs. It panics unless
// coeffs have the lengths that Decompose gives for n samples.
func (w Wavelet) reconstruct(coeffs [][]float64, n int) []float64 {
	last := len(coeffs) - 1
	if last == 0 {
		return slices.Clone(coeffs[0][:n])
	}
	detail := coeffs[last]
	approx := w.reconstruct(coeffs[:last], len(detail))
	x := make([]float64, n)
	for i := range x {
		// Sample i meets every other tap, from the last of its parity downward.
		for tap, k := len(w.low)-2+i%2, i/2; tap >= 0; tap, k = tap-2, k+1 {
			x[i] += w.low[tap]*approx[k] + w.high[tap]*detail[k]
		}
	}
	return x
}

// Components splits x into signals of its own length that add up to it, one for each item of Decompose and in its
// order. The details of level j contain roughly the band from rate/2^(j+1) to rate/2^j.
func (w Wavelet) Components(x []float64, level int) [][]float64 {
	coeffs := w.Decompose(x, level)
	parts, alone := make([][]float64, len(coeffs)), make([][]float64, len(coeffs))
	for i, c := range coeffs {
		alone[i] = make([]float64, len(c))
	}
	for i := range coeffs {
		copy(alone[i], coeffs[i])
		parts[i] = w.reconstruct(alone, len(x))
		clear(alone[i])
	}
	return parts
}

// Packets splits details as well as approximations, and calls visit with each of
// the 2^level leaves in natural order (aa, ad, da, dd), which is not the order of
// frequency. A leaf is valid during the call only. Packets panics if x is empty.
func (w Wavelet) Packets(x []float64, level int, visit func(leaf []float64)) {
	work := workspaces.Get().(*workspace)
	defer workspaces.Put(work)
	for len(work.levels) < level {
		work.levels = append(work.levels, nil)
	}
	w.descend(x, level, visit, work)
}

func (w Wavelet) descend(x []float64, level int, visit func([]float64), work *workspace) {
	if level <= 0 {
		visit(x)
		return
	}
	n := w.halved(len(x))
	both := vec.Resize(&work.levels[level-1], 2*n)
	w.split(both[:n], both[n:], x, work)
	w.descend(both[:n], level-1, visit, work)
	w.descend(both[n:], level-1, visit, work)
}

type workspace struct {
	extended []float64
	levels   [][]float64
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// halved returns the number of coefficients that one level makes of n samples.
func (w Wavelet) halved(n int) int { return (n + len(w.low) - 1) / 2 }

// split does one level of the transform.
func (w Wavelet) split(approx, detail, x []float64, work *workspace) {
	margin := len(w.low) - 2
	extended := vec.Resize(&work.extended, 2*len(approx)+margin)
	for i := range margin {
		extended[margin-1-i] = x[mirror(i, len(x))]
	}
	for i := margin + copy(extended[margin:], x); i < len(extended); i++ {
		extended[i] = x[mirror(i-margin, len(x))]
	}
	vec.FilterPair(approx, detail, extended, w.low, w.high)
}

// mirror maps an index past the end of n samples back into them.
func mirror(i, n int) int {
	if i >= 2*n {
		i %= 2 * n
	}
	return min(i, 2*n-1-i)
}

// Details returns the detail coefficients of x from level 1 to the given one. It omits those that extend beyond an
// end of x: mirroring a slow wave makes a sharp corner there, which would look like a shock.
func (w Wavelet) Details(x []float64, levels int) ([][]float64, error) {
	samples, details := len(x), make([][]float64, levels)
	for level := range details {
		if w.maxLevel(len(x)) < 1 {
			return nil, fmt.Errorf("%d samples are too few for level %d of this wavelet", samples, levels)
		}
		halves := w.Decompose(x, 1)
		first, end := len(halves[0])-(len(x)+1)/2, len(x)/2
		x, details[level] = halves[0][first:end], halves[1][first:end]
	}
	return details, nil
}
