//go:build goexperiment.simd && amd64

package vec

import (
	simd "simd/archsimd"
	"unsafe"
)

func scaledSumWide(dst []float32, scale float32, rows [][]float32) (i int) {
	if !wide {
		return 0
	}
	s := simd.BroadcastFloat32x8(scale)
	for ; i+32 <= len(dst); i += 32 {
		x := rows[0][i : i+32 : i+32]
		a, b, c, d := load8(x, 0), load8(x, 8), load8(x, 16), load8(x, 24)
		for _, row := range rows[1:] {
			x = row[i : i+32 : i+32]
			a, b, c, d = a.Add(load8(x, 0)), b.Add(load8(x, 8)), c.Add(load8(x, 16)), d.Add(load8(x, 24))
		}
		to := dst[i : i+32 : i+32]
		a.Mul(s).Store(to)
		b.Mul(s).Store(to[8:])
		c.Mul(s).Store(to[16:])
		d.Mul(s).Store(to[24:])
	}
	simd.ClearAVXUpperBits()
	return i
}

func countAboveWide(counts []int32, limits []float32, terms *[4][]float32, start, end int) int {
	n := (end - start) &^ 7
	if !wide || n <= 0 {
		return 0
	}
	first := func(j int) unsafe.Pointer { return unsafe.Pointer(&terms[j][start:end][0]) }
	a, b, c, d := first(0), first(1), first(2), first(3)
	for k, last := 0, len(limits)-1; k <= last; k += 4 {
		var found [4]int32
		four := [4]float32{limits[k], limits[min(k+1, last)], limits[min(k+2, last)], limits[min(k+3, last)]}
		countFour(&found, &four, a, b, c, d, 4*n)
		for j := k; j <= min(k+3, last); j++ {
			counts[j] += found[j-k]
		}
	}
	return n
}

func loadAt(p unsafe.Pointer, offset int) simd.Float32x8 {
	return simd.LoadFloat32x8Array((*[8]float32)(unsafe.Add(p, offset)))
}

// countFour counts for four limits over so many bytes. A true comparison is −1 in its lane.
func countFour(counts *[4]int32, limits *[4]float32, a, b, c, d unsafe.Pointer, bytes int) {
	l0, l1 := simd.BroadcastFloat32x8(limits[0]), simd.BroadcastFloat32x8(limits[1])
	l2, l3 := simd.BroadcastFloat32x8(limits[2]), simd.BroadcastFloat32x8(limits[3])
	var n0, n1, n2, n3 simd.Int32x8
	for i := 0; i < bytes; i += 32 {
		v := loadAt(a, i).Add(loadAt(b, i)).Add(loadAt(c, i)).Add(loadAt(d, i))
		n0, n1 = n0.Sub(v.Greater(l0).ToInt32x8()), n1.Sub(v.Greater(l1).ToInt32x8())
		n2, n3 = n2.Sub(v.Greater(l2).ToInt32x8()), n3.Sub(v.Greater(l3).ToInt32x8())
	}
	halves := n0.ConcatAddPairsGrouped(n1).ConcatAddPairsGrouped(n2.ConcatAddPairsGrouped(n3))
	halves.GetLo().Add(halves.GetHi()).StoreArray(counts)
	simd.ClearAVXUpperBits()
}
