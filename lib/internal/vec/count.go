package vec

import "math"

// Lanes16 is the number of 16-bit integers that are worked on side by side.
const Lanes16 = 16

// Centre sets means[i] to the mean of rows[0][i], rows[1][i] and so on. It returns the
// largest distance of any of those numbers from their mean. The numbers must be finite.
func Centre(means []float32, rows [][]float32) float32 {
	done, largest := centreWide(means, rows)
	for i := done; i < len(means); i++ {
		sum, low, high := rows[0][i], rows[0][i], rows[0][i]
		for _, row := range rows[1:] {
			sum, low, high = sum+row[i], min(low, row[i]), max(high, row[i])
		}
		means[i] = sum * (1 / float32(len(rows)))
		largest = max(largest, high-means[i], means[i]-low)
	}
	return largest
}

// RoundGaps sets dst[i] to the integer nearest to scale·(x[i] − centre[i]), which must fit in it.
func RoundGaps(dst []int16, x, centre []float32, scale float32) {
	for i := roundGapsWide(dst, x, centre, scale); i < len(dst); i++ {
		dst[i] = int16(math.RoundToEven(float64(x[i]-centre[i]) * float64(scale)))
	}
}

// AddTo adds each x[i] to dst[i].
func AddTo(dst, x []float32) {
	x = x[:len(dst)]
	for i := addToWide(dst, x); i < len(dst); i++ {
		dst[i] += x[i]
	}
}

// CountAbove adds to counts[k] the number of places i at which a[i] + b[i] + c[i] exceeds limits[k].
// The sums and the length of a must fit in an int16, and that length must be a multiple of [Lanes16].
// Counts must be at least three entries longer than limits.
func CountAbove(counts []int32, limits, a, b, c []int16) {
	if countAboveWide(counts, limits, a, b, c) {
		return
	}
	b, c = b[:len(a)], c[:len(a)]
	for k, limit := range limits {
		var above int32
		for i, v := range a {
			above -= (int32(limit) - int32(v+b[i]+c[i])) >> 31 // with no branch on the sign, which is noise
		}
		counts[k] += above
	}
}

// AddProducts adds to sums[i][j] the dot product of a[i] and b[j], which must fit in an int32.
// All have one length, which is a multiple of [Lanes16].
func AddProducts(sums [][]float64, a, b [][]int16) {
	rows, columns := addProductsWide(sums, a, b)
	for i, x := range a {
		first := 0
		if i < rows {
			first = columns
		}
		for j := first; j < len(b); j++ {
			var sum int32
			for k, v := range b[j][:len(x)] {
				sum += int32(v) * int32(x[k])
			}
			sums[i][j] += float64(sum)
		}
	}
}
