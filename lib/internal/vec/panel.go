package vec

import "math"

// Width is the number of points that are worked on side by side.
const Width = 32

// A Block holds one number for each point of a panel.
type Block = [Width]float64

// A Panel holds up to Width points, a block for each coordinate.
type Panel []Block

// Panels packs rows of one length in order. The last panel is filled up with zeros.
func Panels(rows [][]float64) []Panel {
	panels := make([]Panel, (len(rows)+Width-1)/Width)
	for i := range panels {
		panels[i] = make(Panel, len(rows[0]))
		panels[i].Fill(rows[i*Width:])
	}
	return panels
}

// Fill puts the first Width of rows, or all that there are, into p.
func (p Panel) Fill(rows [][]float64) {
	for i, row := range rows[:min(len(rows), Width)] {
		for j, v := range row[:len(p)] {
			p[j][i] = v
		}
	}
}

// Distances sets dst[i] to the squared distances from rows[i] to the points of p.
func (p Panel) Distances(dst []Block, rows ...[]float64) {
	const cached = 64 // coordinates that stay in the first-level cache while all rows pass
	for from := 0; from < len(p); from += cached {
		part := p[from:min(from+cached, len(p))]
		for i, row := range rows {
			part.addDistances(&dst[i], row[from:], from == 0)
		}
	}
}

func (p Panel) addDistances(sum *Block, row []float64, first bool) {
	if wide {
		addDistancesWide(sum, p, row, first)
		return
	}
	if first {
		*sum = Block{}
	}
	for j := range p {
		for i, v := range &p[j] {
			sum[i] = math.FMA(v-row[j], v-row[j], sum[i])
		}
	}
}

// Dots sets dst[i] to the dot products of rows[i] with the points of p.
func (p Panel) Dots(dst []Block, rows ...[]float64) {
	const cached = 64 // coordinates that stay in the first-level cache while all rows pass
	clear(dst[:len(rows)])
	for from := 0; from < len(p); from += cached {
		part := p[from:min(from+cached, len(p))]
		for i, row := range rows {
			sum, row := &dst[i], row[from:]
			for j := addDotsWide(sum, part, row); j < len(part); j++ {
				for k, v := range &part[j] {
					sum[k] = math.FMA(v, row[j], sum[k])
				}
			}
		}
	}
}

// Within returns a bit for each number of b that is at most limit.
func Within(b *Block, limit float64) (mask uint32) {
	if wide {
		return withinWide(b, limit)
	}
	for i, v := range b {
		if v <= limit {
			mask |= 1 << i
		}
	}
	return mask
}

// Narrow rounds blocks to single precision, one after another into dst.
func Narrow(dst []float32, blocks []Block) {
	for i := narrowWide(dst, blocks); i < len(blocks); i++ {
		for j, v := range &blocks[i] {
			dst[i*Width+j] = float32(v)
		}
	}
}

// Combine returns the sum of weights[i] times block number at[i] of blocks.
func Combine(blocks []float32, at []int, weights []float64) (sum Block) {
	for i := combineWide(&sum, blocks, at, weights); i < len(at); i++ {
		for j, v := range blocks[at[i]*Width:][:Width] {
			sum[j] = math.FMA(weights[i], float64(v), sum[j])
		}
	}
	return sum
}
