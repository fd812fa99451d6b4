//go:build goexperiment.simd && amd64

package vec

import (
	simd "simd/archsimd"
	"slices"
	"unsafe"
)

// loadAt is a load with no check of bounds, which would take as long as the work.
func loadAt(p *float32, bytes int) simd.Float32x8 {
	return simd.LoadFloat32x8Array((*[8]float32)(unsafe.Add(unsafe.Pointer(p), bytes)))
}

// centreWide leaves no rest: its last vectors overlap the ones before.
func centreWide(means []float32, rows [][]float32) (int, float32) {
	n := len(means)
	if !wide || n < 16 {
		return 0, 0
	}
	for _, row := range rows {
		_ = row[n-1]
	}
	var largest simd.Float32x8
	fraction := simd.BroadcastFloat32x8(1 / float32(len(rows)))
	for next := 0; next < n; next += 16 {
		i, first := min(next, n-16), &rows[0][0]
		a, b := loadAt(first, 4*i), loadAt(first, 4*i+32)
		lowA, highA, lowB, highB := a, a, b, b
		for _, row := range rows[1:] {
			u, v := loadAt(unsafe.SliceData(row), 4*i), loadAt(unsafe.SliceData(row), 4*i+32)
			a, lowA, highA = a.Add(u), lowA.Min(u), highA.Max(u)
			b, lowB, highB = b.Add(v), lowB.Min(v), highB.Max(v)
		}
		a, b = a.Mul(fraction), b.Mul(fraction)
		largest = largest.Max(highA.Sub(a).Max(a.Sub(lowA)).Max(highB.Sub(b).Max(b.Sub(lowB))))
		to := means[i : i+16 : i+16]
		a.Store(to)
		b.Store(to[8:])
	}
	var each [8]float32
	largest.StoreArray(&each)
	simd.ClearAVXUpperBits()
	return n, max(0, slices.Max(each[:]))
}

// roundGapsWide leaves no rest either.
func roundGapsWide(dst []int16, x, centre []float32, scale float32) int {
	n := len(dst)
	if !wide || n < 16 {
		return 0
	}
	const rounder = 3 << 22 // rounds a small number to which it is added, into the low bits of the sum
	s, r := simd.BroadcastFloat32x8(scale), simd.BroadcastFloat32x8(rounder)
	u, v, to := &x[:n][0], &centre[:n][0], unsafe.Pointer(&dst[0])
	for next := 0; next < n; next += 16 {
		i := min(next, n-16)
		a := loadAt(u, 4*i).Sub(loadAt(v, 4*i)).MulAdd(s, r).ToBits().Sub(r.ToBits()).BitsToInt32()
		b := loadAt(u, 4*i+32).Sub(loadAt(v, 4*i+32)).MulAdd(s, r).ToBits().Sub(r.ToBits()).BitsToInt32()
		both := a.SaturateToInt16ConcatGrouped(b).ToBits().ReshapeToUint64s()
		low, high := both.GetLo(), both.GetHi()
		low.InterleaveLo(high).StoreArray((*[2]uint64)(unsafe.Add(to, 2*i)))
		low.InterleaveHi(high).StoreArray((*[2]uint64)(unsafe.Add(to, 2*i+16)))
	}
	simd.ClearAVXUpperBits()
	return n
}

func addToWide(dst, x []float32) (i int) {
	if !wide {
		return 0
	}
	for ; i+8 <= len(dst); i += 8 {
		load8(dst, i).Add(load8(x, i)).Store(dst[i : i+8 : i+8])
	}
	simd.ClearAVXUpperBits()
	return i
}

func load16(p *int16, bytes int) simd.Int16x16 {
	return simd.LoadInt16x16Array((*[16]int16)(unsafe.Add(unsafe.Pointer(p), bytes)))
}

// counted holds the factors that add up the two parts of each of one to four counts, and drop the others.
var counted = [4][8]int16{{1, 1}, {1, 1, 1, 1}, {1, 1, 1, 1, 1, 1}, {1, 1, 1, 1, 1, 1, 1, 1}}

// countAboveWide counts for four limits in each pass, or for the last three. A true comparison is −1 in its lane.
func countAboveWide(counts []int32, limits, a, b, c []int16) bool {
	if !wide || len(a) == 0 {
		return false
	}
	x, y, z, bytes := &a[0], &b[:len(a)][0], &c[:len(a)][0], 2*len(a)
	for k, last := 0, len(limits)-1; k <= last; k += 4 {
		var n0, n1, n2, n3 simd.Int16x16
		l0 := simd.BroadcastInt16x16(limits[k])
		l1 := simd.BroadcastInt16x16(limits[min(k+1, last)])
		l2 := simd.BroadcastInt16x16(limits[min(k+2, last)])
		if k+3 <= last {
			l3 := simd.BroadcastInt16x16(limits[k+3])
			for i := 0; i < bytes; i += 32 {
				v := load16(x, i).Add(load16(y, i)).Add(load16(z, i))
				n0, n1 = n0.Sub(v.Greater(l0).ToInt16x16()), n1.Sub(v.Greater(l1).ToInt16x16())
				n2, n3 = n2.Sub(v.Greater(l2).ToInt16x16()), n3.Sub(v.Greater(l3).ToInt16x16())
			}
		} else {
			for i := 0; i < bytes; i += 32 {
				v := load16(x, i).Add(load16(y, i)).Add(load16(z, i))
				n0, n1 = n0.Sub(v.Greater(l0).ToInt16x16()), n1.Sub(v.Greater(l1).ToInt16x16())
				n2 = n2.Sub(v.Greater(l2).ToInt16x16())
			}
		}
		pairs := halved(n0).ConcatAddPairs(halved(n1)).ConcatAddPairs(halved(n2).ConcatAddPairs(halved(n3)))
		found := pairs.DotProductPairs(simd.LoadInt16x8Array(&counted[min(last-k, 3)]))
		total := counts[k : k+4 : k+4]
		simd.LoadInt32x4(total).Add(found).Store(total)
	}
	simd.ClearAVXUpperBits()
	return true
}

func halved(x simd.Int16x16) simd.Int16x8 { return x.GetLo().Add(x.GetHi()) }

// addProductsWide works in tiles of two rows of a and four of b, and returns how many of each it has done.
func addProductsWide(sums [][]float64, a, b [][]int16) (rows, columns int) {
	if !wide {
		return 0, 0
	}
	rows, columns = len(a)&^1, len(b)&^3
	for i := 0; i < rows; i += 2 {
		for j := 0; j < columns; j += 4 {
			addTile(sums[i][j:j+4], sums[i+1][j:j+4], a[i], a[i+1], b[j:j+4])
		}
	}
	simd.ClearAVXUpperBits()
	return rows, columns
}

func addTile(upper, lower []float64, first, second []int16, b [][]int16) {
	n := len(first)
	a0, a1 := &first[0], &second[:n][0]
	b0, b1, b2, b3 := &b[0][:n][0], &b[1][:n][0], &b[2][:n][0], &b[3][:n][0]
	var u0, u1, u2, u3, l0, l1, l2, l3 simd.Int32x8
	for i := 0; i < 2*n; i += 32 {
		x, y, v := load16(a0, i), load16(a1, i), load16(b0, i)
		u0, l0 = u0.Add(x.DotProductPairs(v)), l0.Add(y.DotProductPairs(v))
		v = load16(b1, i)
		u1, l1 = u1.Add(x.DotProductPairs(v)), l1.Add(y.DotProductPairs(v))
		v = load16(b2, i)
		u2, l2 = u2.Add(x.DotProductPairs(v)), l2.Add(y.DotProductPairs(v))
		v = load16(b3, i)
		u3, l3 = u3.Add(x.DotProductPairs(v)), l3.Add(y.DotProductPairs(v))
	}
	load4(upper, 0).Add(totals(u0, u1, u2, u3)).Store(upper)
	load4(lower, 0).Add(totals(l0, l1, l2, l3)).Store(lower)
}

// totals returns the sum of the lanes of each vector.
func totals(a, b, c, d simd.Int32x8) simd.Float64x4 {
	halves := a.ConcatAddPairsGrouped(b).ConcatAddPairsGrouped(c.ConcatAddPairsGrouped(d))
	return halves.GetLo().Add(halves.GetHi()).ConvertToFloat64()
}
