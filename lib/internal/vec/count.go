package vec

// ScaledSum sets dst[i] to scale times the sum of rows[0][i], rows[1][i] and so on, in that order.
func ScaledSum(dst []float32, scale float32, rows [][]float32) {
	for i := scaledSumWide(dst, scale, rows); i < len(dst); i++ {
		sum := rows[0][i]
		for _, row := range rows[1:] {
			sum += row[i]
		}
		dst[i] = sum * scale
	}
}

// CountAbove adds to counts[k] the number of places i, from start to before end,
// at which the sum of the four terms[j][i] exceeds limits[k].
func CountAbove(counts []int32, limits []float32, terms *[4][]float32, start, end int) {
	for i := start + countAboveWide(counts, limits, terms, start, end); i < end; i++ {
		sum := terms[0][i] + terms[1][i] + terms[2][i] + terms[3][i]
		for k, limit := range limits {
			var above int32 // written so that it compiles without a branch
			if sum > limit {
				above = 1
			}
			counts[k] += above
		}
	}
}
