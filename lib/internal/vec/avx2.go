//go:build goexperiment.simd && amd64

package vec

import (
	"math"
	simd "simd/archsimd"
	"unsafe"
)

// wide says whether the kernels may run. Those that return an int return the
// number of items that they have done.
var wide = simd.X86.AVX2() && simd.X86.FMA()

func load4(x []float64, i int) simd.Float64x4     { return simd.LoadFloat64x4(x[i : i+4 : i+4]) }
func load8(x []float32, i int) simd.Float32x8     { return simd.LoadFloat32x8(x[i : i+8 : i+8]) }
func store4(x []float64, i int, v simd.Float64x4) { v.Store(x[i : i+4 : i+4]) }

func totalWide(t *totalLanes, x []float64) (i int) {
	if !wide {
		return 0
	}
	var sum, sizes, roots, squares simd.Float64x4
	low, high := simd.LoadFloat64x4Array(&t.low), simd.LoadFloat64x4Array(&t.high)
	unsigned := simd.BroadcastUint64x4(math.MaxInt64)
	for ; i+4 <= len(x); i += 4 {
		v := load4(x, i)
		size := v.ToBits().And(unsigned).BitsToFloat64()
		sum, sizes, roots, squares = sum.Add(v), sizes.Add(size), roots.Add(size.Sqrt()), squares.Add(v.Mul(v))
		low, high = low.Min(v), high.Max(v)
	}
	sum.StoreArray(&t.sum)
	sizes.StoreArray(&t.sizes)
	roots.StoreArray(&t.roots)
	squares.StoreArray(&t.squares)
	low.StoreArray(&t.low)
	high.StoreArray(&t.high)
	simd.ClearAVXUpperBits()
	return i
}

func powersWide(sums *[3]lanes, x []float64, centre float64) (i int) {
	if !wide {
		return 0
	}
	var second, third, fourth simd.Float64x4
	c := simd.BroadcastFloat64x4(centre)
	for ; i+4 <= len(x); i += 4 {
		d := load4(x, i).Sub(c)
		square := d.Mul(d)
		second, third, fourth = second.Add(square), third.Add(square.Mul(d)), fourth.Add(square.Mul(square))
	}
	second.StoreArray(&sums[0])
	third.StoreArray(&sums[1])
	fourth.StoreArray(&sums[2])
	simd.ClearAVXUpperBits()
	return i
}

func insideWide(x []float64, low, high float64) (i int) {
	if !wide {
		return 0
	}
	l, h := simd.BroadcastFloat64x4(low), simd.BroadcastFloat64x4(high)
	for ; i+8 <= len(x); i += 8 {
		u, v := load4(x, i), load4(x, i+4)
		if u.GreaterEqual(l).And(u.LessEqual(h)).And(v.GreaterEqual(l).And(v.LessEqual(h))).ToBits() != 15 {
			break
		}
	}
	simd.ClearAVXUpperBits()
	return i
}

func stepSizes(x []float64, i int, unsigned simd.Uint64x4) simd.Float64x4 {
	return load4(x, i+1).Sub(load4(x, i)).ToBits().And(unsigned).BitsToFloat64()
}

// largestStepWide returns the place of the first eight steps that hold the largest one, if that exceeds above.
func largestStepWide(x []float64, above float64) (from, to int) {
	steps := len(x) - 1
	if !wide || steps < 8 {
		return 0, steps
	}
	unsigned := simd.BroadcastUint64x4(math.MaxInt64)
	var first, second simd.Float64x4
	for next := 0; next < steps; next += 8 {
		part := (*[9]float64)(x[min(next, steps-8):])[:]
		first, second = first.Max(stepSizes(part, 0, unsigned)), second.Max(stepSizes(part, 4, unsigned))
	}
	first = first.Max(second)
	pair := first.GetLo().Max(first.GetHi())
	largest := pair.Max(swapOne(pair)).GetElem(0)
	if largest > above {
		target := simd.BroadcastFloat64x4(largest)
		for ; from < steps-8; from += 8 {
			part := (*[9]float64)(x[from:])[:]
			if stepSizes(part, 0, unsigned).Max(stepSizes(part, 4, unsigned)).Equal(target).ToBits() != 0 {
				break
			}
		}
		to = min(from+8, steps)
	}
	simd.ClearAVXUpperBits()
	return from, to
}

func signedStep(x []float64, i int, signs, top simd.Uint64x4) simd.Float64x4 {
	return load4(x, i+1).Sub(load4(x, i)).ToBits().Xor(signs.And(top)).BitsToFloat64()
}

func signedStepsWide(sums *[16]float64, state *uint64, x []float64) (i int) {
	if !wide {
		return 0
	}
	var s0, s1, s2, s3 simd.Float64x4
	places, top := simd.LoadUint64x4Array(&[4]uint64{0, 1, 2, 3}), simd.BroadcastUint64x4(1<<63)
	for ; i+16 < len(x); i += 16 {
		*state = nextSigns(*state)
		signs, part := simd.BroadcastUint64x4(*state).ShiftLeft(places), x[i:i+17:i+17]
		s0, s1 = s0.Add(signedStep(part, 0, signs, top)), s1.Add(signedStep(part, 4, signs.ShiftAllLeft(4), top))
		s2, s3 = s2.Add(signedStep(part, 8, signs.ShiftAllLeft(8), top)), s3.Add(signedStep(part, 12, signs.ShiftAllLeft(12), top))
	}
	store4(sums[:], 0, s0)
	store4(sums[:], 4, s1)
	store4(sums[:], 8, s2)
	store4(sums[:], 12, s3)
	simd.ClearAVXUpperBits()
	return i
}

func filterPairWide(a, b, x, f, g []float64) (i int) {
	var taps [10][2]lanes // each pair of taps of f and g, twice over
	if !wide || len(f) > 2*len(taps) || len(a) < 8 {
		return 0
	}
	pairs := taps[:len(f)/2]
	for j := range pairs {
		u, v := simd.LoadFloat64x2(f[2*j:]), simd.LoadFloat64x2(g[2*j:])
		u.Store(pairs[j][0][:])
		u.Store(pairs[j][0][2:])
		v.Store(pairs[j][1][:])
		v.Store(pairs[j][1][2:])
	}
	x, b = x[:2*len(a)+len(f)-2], b[:len(a)]
	for next := 0; next < len(a); next += 8 {
		i = min(next, len(a)-8) // the last outputs overlap the ones before
		var p0, p1, p2, p3, q0, q1, q2, q3 simd.Float64x4
		at, tap := unsafe.Pointer(&x[2*i]), unsafe.Pointer(&pairs[0]) // as in addDistancesWide
		for left := len(pairs); ; at, tap = unsafe.Add(at, 2*8), unsafe.Add(tap, unsafe.Sizeof(pairs[0])) {
			rest, both := (*[16]float64)(at)[:], (*[8]float64)(tap)[:]
			u, v := load4(both, 0), load4(both, 4)
			x0, x1 := load4(rest, 0), load4(rest, 4)
			p0, p1, q0, q1 = p0.Add(x0.Mul(u)), p1.Add(x1.Mul(u)), q0.Add(x0.Mul(v)), q1.Add(x1.Mul(v))
			x3, x2 := load4(rest, 12), load4(rest, 8)
			p2, p3, q2, q3 = p2.Add(x2.Mul(u)), p3.Add(x3.Mul(u)), q2.Add(x2.Mul(v)), q3.Add(x3.Mul(v))
			left--
			if left == 0 {
				break
			}
		}
		toA, toB := (*[8]float64)(a[i:])[:], (*[8]float64)(b[i:])[:]
		storeInOrder(toA, pairSums(p0, p1))
		storeInOrder(toA[4:], pairSums(p2, p3))
		storeInOrder(toB, pairSums(q0, q1))
		storeInOrder(toB[4:], pairSums(q2, q3))
	}
	simd.ClearAVXUpperBits()
	return len(a)
}

// pairSums returns u0+u1, v0+v1, u2+u3, v2+v3. It avoids the instructions
// that add within a vector or cross its halves, which are slow on some processors.
func pairSums(u, v simd.Float64x4) simd.Float64x4 {
	x, y := u.ToBits(), v.ToBits()
	return x.InterleaveLoGrouped(y).BitsToFloat64().Add(x.InterleaveHiGrouped(y).BitsToFloat64())
}

// storeInOrder stores the sums of u before those of v.
func storeInOrder(dst []float64, sums simd.Float64x4) {
	low, high := sums.ToBits().GetLo(), sums.ToBits().GetHi()
	low.InterleaveLo(high).BitsToFloat64().Store(dst[:2])
	low.InterleaveHi(high).BitsToFloat64().Store(dst[2:4])
}

// parts returns the real and imaginary parts of z in turn, in the same memory.
func parts(z []complex128) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(z))), 2*len(z))
}

func swapParts(z simd.Float64x4) simd.Float64x4 { return z.ConcatPermuteScalarsGrouped(1, 0, z) }

// timesWide multiplies two complex numbers by re + i im.
func timesWide(z, re, im simd.Float64x4) simd.Float64x4 {
	return z.Mul(re).AddOddSubEven(swapParts(z).Mul(im))
}

func radix4Wide(dst, x []complex128, twiddles [][3]complex128, stride int) int {
	if !wide {
		return 0
	}
	if stride == 1 {
		return firstRadix4(dst, x, twiddles)
	}
	from, to, n := parts(x), parts(dst), 2*len(twiddles)
	signs := simd.LoadFloat64x4Array(&lanes{-1, 1, -1, 1})
	for k, step := 0, 2*stride; k < n; k += step {
		w := &twiddles[k/2]
		re1, re2, re3 := simd.BroadcastFloat64x4(real(w[0])), simd.BroadcastFloat64x4(real(w[1])), simd.BroadcastFloat64x4(real(w[2]))
		im1, im2, im3 := simd.BroadcastFloat64x4(imag(w[0])), simd.BroadcastFloat64x4(imag(w[1])), simd.BroadcastFloat64x4(imag(w[2]))
		for i := k; i < k+step; i += 4 {
			x0, x1, x2, x3 := load4(from, i), load4(from, n+i), load4(from, 2*n+i), load4(from, 3*n+i)
			sum02, sum13, diff02, turned := x0.Add(x2), x1.Add(x3), x0.Sub(x2), swapParts(x1.Sub(x3)).Mul(signs)
			at := 3*k + i
			store4(to, at, sum02.Add(sum13))
			store4(to, at+step, timesWide(diff02.Sub(turned), re1, im1))
			store4(to, at+2*step, timesWide(sum02.Sub(sum13), re2, im2))
			store4(to, at+3*step, timesWide(diff02.Add(turned), re3, im3))
		}
	}
	simd.ClearAVXUpperBits()
	return len(twiddles)
}

func loadOne(z *complex128) simd.Float64x2 {
	return simd.LoadFloat64x2Array((*[2]float64)(unsafe.Pointer(z)))
}

func storeOne(z *complex128, v simd.Float64x2) { v.StoreArray((*[2]float64)(unsafe.Pointer(z))) }

func swapOne(z simd.Float64x2) simd.Float64x2 { return z.ConcatPermuteScalars(1, 0, z) }

// timesOne multiplies two complex numbers.
func timesOne(z, w simd.Float64x2) simd.Float64x2 {
	return z.Mul(w.ConcatPermuteScalars(0, 0, w)).AddOddSubEven(swapOne(z).Mul(w.ConcatPermuteScalars(1, 1, w)))
}

// firstRadix4 takes one complex number at a time, since each has its own twiddles.
func firstRadix4(dst, x []complex128, twiddles [][3]complex128) int {
	n, signs := len(twiddles), simd.LoadFloat64x2Array(&[2]float64{-1, 1})
	a, b, c, d := x[:n], x[n:][:n], x[2*n:][:n], x[3*n:][:n]
	for i := range twiddles {
		w, to := &twiddles[i], (*[4]complex128)(dst[4*i:])
		x0, x1, x2, x3 := loadOne(&a[i]), loadOne(&b[i]), loadOne(&c[i]), loadOne(&d[i])
		sum02, sum13, diff02, turned := x0.Add(x2), x1.Add(x3), x0.Sub(x2), swapOne(x1.Sub(x3)).Mul(signs)
		storeOne(&to[0], sum02.Add(sum13))
		storeOne(&to[1], timesOne(diff02.Sub(turned), loadOne(&w[0])))
		storeOne(&to[2], timesOne(sum02.Sub(sum13), loadOne(&w[1])))
		storeOne(&to[3], timesOne(diff02.Add(turned), loadOne(&w[2])))
	}
	return n
}

func untangleWide(dst, z, roots []complex128) int {
	if !wide {
		return 0
	}
	conjugate, halves := simd.LoadFloat64x2Array(&[2]float64{1, -1}), simd.BroadcastFloat64x2(0.5)
	last := len(z) - 1
	dst = dst[:len(z)]
	for k := range roots {
		a, b := loadOne(&z[k]), loadOne(&z[last-k]).Mul(conjugate)
		even, odd := a.Add(b).Mul(halves), timesOne(a.Sub(b), loadOne(&roots[k]))
		storeOne(&dst[k], even.Add(odd))
		storeOne(&dst[last-k], even.Sub(odd).Mul(conjugate))
	}
	return len(roots)
}

func magnitudesWide(dst []float64, z []complex128) (i int) {
	if !wide {
		return 0
	}
	for x := parts(z); i+4 <= len(z); i += 4 {
		u, v := load4(x, 2*i), load4(x, 2*i+4)
		storeInOrder(dst[i:i+4:i+4], pairSums(u.Mul(u), v.Mul(v)).Sqrt())
	}
	simd.ClearAVXUpperBits()
	return i
}

func addSquare(sum, d simd.Float64x4) simd.Float64x4 { return d.MulAdd(d, sum) }

func addDistancesWide(sum *Block, p Panel, row []float64, first bool) {
	row = row[:len(p)]
	for half := 0; half <= Width/2; half += Width / 2 { // a whole block would not fit the registers
		var s0, s1, s2, s3 simd.Float64x4
		s := (*[Width / 2]float64)(sum[half:])[:]
		if !first {
			s0, s1, s2, s3 = load4(s, 0), load4(s, 4), load4(s, 8), load4(s, 12)
		}
		// Stepping a pointer saves the two instructions that an index costs each load.
		at := unsafe.Pointer(&p[0][half])
		for j := 0; ; at = unsafe.Add(at, unsafe.Sizeof(Block{})) {
			v, b := simd.BroadcastFloat64x4(row[j]), (*[Width / 2]float64)(at)[:]
			s0, s1 = addSquare(s0, v.Sub(load4(b, 0))), addSquare(s1, v.Sub(load4(b, 4)))
			s2, s3 = addSquare(s2, v.Sub(load4(b, 8))), addSquare(s3, v.Sub(load4(b, 12)))
			if j++; j == len(row) {
				break
			}
		}
		store4(s, 0, s0)
		store4(s, 4, s1)
		store4(s, 8, s2)
		store4(s, 12, s3)
	}
	simd.ClearAVXUpperBits()
}

// addDotsWide takes two coordinates in each turn, since the compiler copies each sum once per turn.
func addDotsWide(sum *Block, p Panel, row []float64) int {
	n := len(p) &^ 1
	if !wide || n == 0 {
		return 0
	}
	s := sum[:]
	s0, s1, s2, s3 := load4(s, 0), load4(s, 4), load4(s, 8), load4(s, 12)
	s4, s5, s6, s7 := load4(s, 16), load4(s, 20), load4(s, 24), load4(s, 28)
	at, next := unsafe.Pointer(&p[0]), unsafe.Pointer(&row[:n][0]) // as in addDistancesWide
	for left := n; ; at, next = unsafe.Add(at, 2*unsafe.Sizeof(Block{})), unsafe.Add(next, 2*8) {
		b, factors := (*[2 * Width]float64)(at)[:], (*[2]float64)(next)
		v := simd.BroadcastFloat64x4(factors[0])
		s0, s1 = load4(b, 0).MulAdd(v, s0), load4(b, 4).MulAdd(v, s1)
		s2, s3 = load4(b, 8).MulAdd(v, s2), load4(b, 12).MulAdd(v, s3)
		s4, s5 = load4(b, 16).MulAdd(v, s4), load4(b, 20).MulAdd(v, s5)
		s6, s7 = load4(b, 24).MulAdd(v, s6), load4(b, 28).MulAdd(v, s7)
		v = simd.BroadcastFloat64x4(factors[1])
		s0, s1 = load4(b, 32).MulAdd(v, s0), load4(b, 36).MulAdd(v, s1)
		s2, s3 = load4(b, 40).MulAdd(v, s2), load4(b, 44).MulAdd(v, s3)
		s4, s5 = load4(b, 48).MulAdd(v, s4), load4(b, 52).MulAdd(v, s5)
		s6, s7 = load4(b, 56).MulAdd(v, s6), load4(b, 60).MulAdd(v, s7)
		left -= 2
		if left == 0 {
			break
		}
	}
	s0.Store(s)
	s1.Store(s[4:])
	s2.Store(s[8:])
	s3.Store(s[12:])
	s4.Store(s[16:])
	s5.Store(s[20:])
	s6.Store(s[24:])
	s7.Store(s[28:])
	simd.ClearAVXUpperBits()
	return n
}

func withinWide(b *Block, limit float64) (mask uint32) {
	l := simd.BroadcastFloat64x4(limit)
	for i := 0; i < Width; i += 4 {
		mask = mask>>4 | uint32(load4(b[:], i).LessEqual(l).ToBits())<<(Width-4)
	}
	simd.ClearAVXUpperBits()
	return mask
}

func narrowWide(dst []float32, blocks []Block) int {
	if !wide {
		return 0
	}
	for i := range blocks {
		to, from := (*[Width]float32)(dst[i*Width:]), blocks[i][:]
		for j := 0; j <= Width-8; j += 8 {
			load4(from, j).ConvertToFloat32().Store(to[j : j+4])
			load4(from, j+4).ConvertToFloat32().Store(to[j+4 : j+8])
		}
	}
	simd.ClearAVXUpperBits()
	return len(blocks)
}

func widen(x []float32, i int) simd.Float64x4 {
	return simd.LoadFloat32x4(x[i : i+4 : i+4]).ConvertToFloat64()
}

func combineWide(sum *Block, blocks []float32, at []int, weights []float64) int {
	if !wide {
		return 0
	}
	var s0, s1, s2, s3, s4, s5, s6, s7 simd.Float64x4
	for i, block := range at {
		w, b := simd.BroadcastFloat64x4(weights[i]), (*[Width]float32)(blocks[block*Width:])[:]
		s0, s1, s2, s3 = widen(b, 0).MulAdd(w, s0), widen(b, 4).MulAdd(w, s1), widen(b, 8).MulAdd(w, s2), widen(b, 12).MulAdd(w, s3)
		s4, s5, s6, s7 = widen(b, 16).MulAdd(w, s4), widen(b, 20).MulAdd(w, s5), widen(b, 24).MulAdd(w, s6), widen(b, 28).MulAdd(w, s7)
	}
	s0.Store(sum[0:])
	s1.Store(sum[4:])
	s2.Store(sum[8:])
	s3.Store(sum[12:])
	s4.Store(sum[16:])
	s5.Store(sum[20:])
	s6.Store(sum[24:])
	s7.Store(sum[28:])
	simd.ClearAVXUpperBits()
	return len(at)
}

func gaussianWide(dst, squares []float32, scale float32) (i int) {
	if !wide {
		return 0
	}
	s, least, one := simd.BroadcastFloat32x8(scale), simd.BroadcastFloat32x8(leastExponent), simd.BroadcastFloat32x8(1)
	c1, c2, c3 := simd.BroadcastFloat32x8(exp1), simd.BroadcastFloat32x8(exp2), simd.BroadcastFloat32x8(exp3)
	c4, c5, c6, c7 := simd.BroadcastFloat32x8(exp4), simd.BroadcastFloat32x8(exp5), simd.BroadcastFloat32x8(exp6), simd.BroadcastFloat32x8(exp7)
	for ; i+8 <= len(dst); i += 8 {
		t := load8(squares, i).Mul(s).Max(least)
		whole := t.Round()
		r := t.Sub(whole)
		r2 := r.Mul(r)
		low := c1.Add(c2.Mul(r)).Add(c3.Mul(r2))
		high := c4.Add(c5.Mul(r)).Add(c6.Add(c7.Mul(r)).Mul(r2))
		p := one.Add(low.Mul(r).Add(high.Mul(r2.Mul(r2))))
		p.ToBits().Add(whole.ConvertToInt32().ShiftAllLeft(23).ToBits()).BitsToFloat32().Store(dst[i : i+8 : i+8])
	}
	simd.ClearAVXUpperBits()
	return i
}

var firstPlaces = [8]int32{0, 1, 2, 3, 4, 5, 6, 7}

// spread returns the largest of v in every lane.
func spread(v simd.Float32x8) simd.Float32x8 {
	v = v.Max(v.ConcatPermute128Scalars(1, 0, v))
	v = v.Max(v.ConcatPermuteScalarsGrouped(2, 3, 0, 1, v))
	return v.Max(v.ConcatPermuteScalarsGrouped(1, 0, 3, 2, v))
}

// leaders are the results of a kernel that seeks a maximum. They leave the vector
// registers through memory, since a scalar instruction among wide ones stalls the
// processor for longer than the whole loop takes.
type leaders struct {
	value, widest [8]float32
	places        [8]int32
}

// offer offers the largest of values, at the last of its places.
func (l *leaders) offer(best *Best, offset int, values simd.Float32x8, places simd.Int32x8) {
	top := spread(values)
	top.StoreArray(&l.value)
	places.Masked(values.Equal(top)).StoreArray(&l.places)
	simd.ClearAVXUpperBits()
	p := &l.places
	best.Offer(l.value[0], offset+int(max(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7])))
}

func descendWide(best *Best, offset int, gradient, carry, bar, a, b []float32, step float32) (i int) {
	if !wide || len(gradient) < 8 {
		return 0
	}
	var l leaders
	s, top := simd.BroadcastFloat32x8(step), simd.BroadcastFloat32x8(float32(math.Inf(-1)))
	place, eight := simd.LoadInt32x8Array(&firstPlaces), simd.BroadcastInt32x8(8)
	var at simd.Int32x8
	n := len(gradient)
	gradient, carry, bar, a, b = gradient[:n:n], carry[:n:n], bar[:n:n], a[:n:n], b[:n:n]
	for ; i <= n-8; i += 8 {
		was, change := load8(gradient, i), load8(b, i).Sub(load8(a, i)).Mul(s).Add(load8(carry, i))
		v := was.Add(change)
		v.Store(gradient[i : i+8 : i+8])
		change.Sub(v.Sub(was)).Store(carry[i : i+8 : i+8])
		v = v.Add(load8(bar, i))
		at, top, place = at.Max(place.Masked(v.GreaterEqual(top))), top.Max(v), place.Add(eight)
	}
	l.offer(best, offset, top, at)
	return i
}

func partnerWide(best *Best, offset int, gradient, bar, kernel []float32, top float32) (i int, widest float32) {
	if !wide || len(gradient) < 8 {
		return 0, 0
	}
	var l leaders
	t, one, least := simd.BroadcastFloat32x8(top), simd.BroadcastFloat32x8(1), simd.BroadcastFloat32x8(leastCurve)
	place, eight := simd.LoadInt32x8Array(&firstPlaces), simd.BroadcastInt32x8(8)
	var zero, gaps, gains simd.Float32x8
	var at simd.Int32x8
	n := len(gradient)
	gradient, bar, kernel = gradient[:n:n], bar[:n:n], kernel[:n:n]
	for ; i <= n-8; i += 8 {
		gap := t.Sub(load8(gradient, i)).Add(load8(bar, i)).Max(zero)
		gain := gap.Mul(gap).Div(one.Sub(load8(kernel, i)).Max(least))
		at, gains, gaps, place = at.Max(place.Masked(gain.GreaterEqual(gains))), gains.Max(gain), gaps.Max(gap), place.Add(eight)
	}
	spread(gaps).StoreArray(&l.widest)
	l.offer(best, offset, gains, at)
	return i, l.widest[0]
}
