package neural

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/faultlab-go/faultlab/lib/model/neural/internal/kernel"
)

const wideKernel = 64 // samples

// convolveWide is WDCNN's first convolution, from windows of shape [rows, channels, samples] to
// [time, rows, filters]. It is one matrix product, which reads each stretch of samples where it lies.
func (p *Pass) convolveWide(x *Node, filters int) *Node {
	const stride, margin = 16, 24
	x = graph.Pad(x, graph.ScalarZero(x.Graph(), x.DType()), []compute.PadAxis{2: {Start: margin, End: margin}}...)
	rows, channels, samples := x.Shape().Dim(0), x.Shape().Dim(1), x.Shape().Dim(2)
	length := (samples-wideKernel)/stride + 1

	// Stored weights have this order: by stride, by channel, and by sample within the stride.
	weights := p.Weights(wideKernel/stride, channels*stride, filters)
	var starts, taps []int
	for i := range length * rows {
		starts = append(starts, i/rows*stride+i%rows*channels*samples)
	}
	for i := range wideKernel * channels {
		taps = append(taps, i/(channels*stride)*stride+i/stride%channels*samples+i%stride)
	}
	multiply := func(rows, terms []int) func([]float32, [][]float32) {
		product := kernel.NewProduct(rows, terms, filters, filters, 1)
		return func(out []float32, in [][]float32) { product.Run(out, in[0], in[1]) }
	}
	return p.program.Call(multiply(starts, taps), []int{length, rows, filters}, func(v *Node) []*Node {
		return []*Node{nil, p.program.Call(multiply(taps, starts), weights.Shape().Dimensions, nil, x, v)}
	}, graph.StopGradient(x), weights)
}

// Winograd's F(4, 3) gives four outputs of a convolution of width 3 with six products in place
// of twelve (Lavin and Gray 2016). These matrices make the factors of those products from six
// inputs and from the three weights, and the outputs from the products.
const tileOutputs, tileProducts = 4, 6

var (
	fromInputs = [tileProducts][tileOutputs + 2]float32{
		{4, 0, -5, 0, 1, 0}, {0, -4, -4, 1, 1, 0}, {0, 4, -4, -1, 1, 0},
		{0, -2, -1, 2, 1, 0}, {0, 2, -1, -2, 1, 0}, {0, 4, 0, -5, 0, 1},
	}
	fromWeights = [tileProducts][3]float32{
		{1.0 / 4, 0, 0}, {-1.0 / 6, -1.0 / 6, -1.0 / 6}, {-1.0 / 6, 1.0 / 6, -1.0 / 6},
		{1.0 / 24, 1.0 / 12, 1.0 / 6}, {1.0 / 24, -1.0 / 12, 1.0 / 6}, {0, 0, 1},
	}
	fromProducts = [tileOutputs][tileProducts]float32{
		{1, 1, 1, 1, 1, 0}, {0, 1, -1, 2, -2, 0}, {0, 1, 1, 4, 4, 0}, {0, 1, -1, 8, -8, 1},
	}
)

// convolve is a convolution of width 3 along the first axis of x, of shape [time, rows, channels].
// The padding is the number of steps of zeros at each end.
func (p *Pass) convolve(x *Node, padding, filters int) *Node {
	rows, channels := x.Shape().Dim(1), x.Shape().Dim(2)
	length := x.Shape().Dim(0) + 2*padding - 2
	tiles := (length + tileOutputs - 1) / tileOutputs
	var weights, inputs, outputs []entry
	for i := range tileProducts {
		for j, factor := range fromWeights[i] {
			weights = append(weights, entry{i, j, factor})
		}
	}
	for tile := range tiles {
		for i := range tileProducts {
			product, time := i*tiles+tile, tile*tileOutputs
			for j, factor := range fromInputs[i] {
				inputs = append(inputs, entry{product, time + j - padding, factor})
			}
			for j := range tileOutputs {
				outputs = append(outputs, entry{time + j, product, fromProducts[j][i]})
			}
		}
	}
	left := graph.Reshape(p.mix(x, tileProducts*tiles, inputs), tileProducts, tiles*rows, channels)
	right := p.mix(p.Weights(3, channels, filters), tileProducts, weights)
	products := graph.DotGeneral(left, []int{2}, []int{0}, right, []int{1}, []int{0})
	return p.mix(graph.Reshape(products, tileProducts*tiles, rows, filters), length, outputs)
}

// An entry belongs to a sparse matrix.
type entry struct {
	row, column int
	factor      float32
}

// mix multiplies x, along its first axis, by the sparse matrix with n rows and these entries. It
// ignores the entries that lie outside that matrix, and each row must have one inside. The rows are
// computed in the order of their first entries, so that neighbours can share the cache.
func (p *Pass) mix(x *Node, n int, entries []entry) *Node {
	columns := x.Shape().Dim(0)
	terms, order, transposed := make([][]kernel.Term, n), []int(nil), []entry(nil)
	for _, e := range entries {
		if e.row >= n || e.column < 0 || e.column >= columns {
			continue
		}
		if terms[e.row] == nil {
			terms[e.row], order = []kernel.Term{}, append(order, e.row)
		}
		if e.factor != 0 {
			terms[e.row] = append(terms[e.row], kernel.Term{Row: e.column, Factor: e.factor})
		}
		transposed = append(transposed, entry{e.column, e.row, e.factor})
	}
	size := x.Shape().Size() / columns
	return p.program.Call(func(out []float32, in [][]float32) {
		for _, row := range order {
			kernel.Combine(out[row*size:][:size], in[0], terms[row])
		}
	}, append([]int{n}, x.Shape().Dimensions[1:]...), func(v *Node) []*Node {
		return []*Node{p.mix(v, columns, transposed)}
	}, x)
}
