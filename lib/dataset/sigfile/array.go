package sigfile

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// chunk is the number of bytes decoded at a time. It fits a core's cache.
const chunk = 64 << 10

// rowCost is the memory that a row of a matrix takes beside its samples, in samples.
const rowCost = 12

// A numeric is the way in which a binary file stores one number.
type numeric struct {
	kind  byte // 'f', 'i' or 'u'
	size  int  // bytes
	order binary.ByteOrder
}

// convert fills dst with the numbers that lie stride bytes apart in src.
func (n numeric) convert(dst []float64, src []byte, stride int) {
	switch little := n.order == binary.LittleEndian; {
	case little && n.kind == 'f' && stride == 8 && n.size == 8 && !cpu.IsBigEndian:
		copy(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(dst))), 8*len(dst)), src[:8*len(dst)])
	case little && n.kind == 'f' && n.size == 8:
		for i := range dst {
			dst[i] = math.Float64frombits(binary.LittleEndian.Uint64(src[i*stride:]))
		}
	case little && n.kind == 'f' && n.size == 4:
		for i := range dst {
			dst[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(src[i*stride:])))
		}
	case little && n.kind == 'i' && n.size == 2:
		for i := range dst {
			dst[i] = float64(int16(binary.LittleEndian.Uint16(src[i*stride:])))
		}
	default:
		for i := range dst {
			dst[i] = n.value(src[i*stride:][:n.size], little)
		}
	}
}

func (n numeric) value(b []byte, little bool) float64 {
	var bits uint64
	for i, c := range b {
		if little {
			bits |= uint64(c) << (8 * i)
		} else {
			bits = bits<<8 | uint64(c)
		}
	}
	switch spare := 64 - 8*n.size; {
	case n.kind == 'u':
		return float64(bits)
	case n.kind == 'i':
		return float64(int64(bits<<spare) >> spare)
	case n.size == 2:
		return half(bits)
	case n.size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// half returns the value of an IEEE 754 number of 16 bits.
func half(bits uint64) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// An array is a block of numbers in a binary file: count series of one length.
type array struct {
	numeric
	name          string // empty where the file holds nothing else
	rate          float64
	count, length int
	interleaved   bool    // a sample of each series in turn, and not series after series
	zero, scale   float64 // if scale is not 0, a sample is (number - zero) * scale
}

// matrix lays out numbers as series: the rows if they were asked for, else along
// the longer side. It reports whether there are at most two sides.
func (d *decoder) matrix(n numeric, name string, dims []int, rowMajor bool) (array, bool) {
	if len(dims) > 2 {
		dims = slices.DeleteFunc(dims, func(n int) bool { return n == 1 })
	}
	if len(dims) == 1 {
		dims = []int{1, dims[0]}
	}
	if len(dims) != 2 {
		return array{}, false
	}
	if d.byRow || dims[0] < dims[1] {
		return array{numeric: n, name: name, count: dims[0], length: dims[1], interleaved: !rowMajor}, true
	}
	return array{numeric: n, name: name, count: dims[1], length: dims[0], interleaved: rowMajor}, true
}

func (a array) channel(i int) string {
	switch {
	case a.name == "":
		return numbered(i)
	case a.count == 1:
		return a.name
	}
	return a.name + "." + numbered(i)
}

// A series is where one series of an array goes: into samples, or into the sums of a channel.
type series struct {
	samples []float64
	channel *Channel
}

// array lists the channels of a, and reads as much of r as those that are wanted
// need. The caller has checked that r can hold them all.
func (d *decoder) array(r *bufio.Reader, a array) error {
	keep := a.length
	if d.Keep != nil && !d.byRow && !d.describing {
		keep = min(keep, d.Keep(a.length, cmp.Or(d.Rate, a.rate)))
	}
	all, err := d.allocate(a, keep)
	if err != nil || all == nil {
		return err
	}
	d.arrays++
	if a.interleaved {
		return a.readFrames(r, all, keep)
	}
	unread := 0 // samples before the next series
	for i, s := range all {
		if s.samples == nil && s.channel == nil {
			unread += a.length
			continue
		}
		if _, err := r.Discard(unread * a.size); err != nil {
			return err
		}
		if err := a.readFrames(r, all[i:i+1], keep); err != nil {
			return err
		}
		unread = a.length - keep
	}
	return nil
}

// allocate returns room for keep samples of each wanted series of a, or nil if none is wanted.
func (d *decoder) allocate(a array, keep int) (all []series, err error) {
	first, t := len(d.Channels), timing{rate: a.rate, source: "the file's header"}
	if d.byRow {
		if wanted, err := d.add(a.name, t); !wanted {
			return nil, err
		}
		if err := d.reserve(int64(a.count) * int64(a.length+rowCost)); err != nil {
			return nil, err
		}
		d.rows[first] = lists.Matrix(a.count, a.length)
		return lists.Map(d.rows[first], func(row []float64) series { return series{samples: row} }), nil
	}
	var kept []int
	for i := range a.count {
		wanted, err := d.add(a.channel(i), t)
		if err != nil {
			return nil, err
		}
		d.Channels[first+i].Length = a.length
		if wanted {
			kept = append(kept, i)
		}
	}
	if d.describing {
		keep = 0
	}
	if err := d.reserve(int64(len(kept)) * int64(keep)); err != nil || kept == nil {
		return nil, err
	}
	all = make([]series, a.count)
	for _, i := range kept {
		c := &d.Channels[first+i]
		switch {
		case d.describing:
			all[i].channel = c
			continue
		case d.Allocate != nil && keep > 0:
			c.Samples = d.Allocate(keep)
		default:
			c.Samples = make([]float64, keep)
		}
		all[i].samples = c.Samples
	}
	return all, nil
}

// readFrames reads frames that hold a sample of each series, straight from r's buffer.
func (a array) readFrames(r *bufio.Reader, all []series, frames int) error {
	frame := len(all) * a.size
	r = bufio.NewReaderSize(r, frame)
	var scratch []float64
	for at := 0; at < frames; {
		count := min(frames-at, r.Size()/frame)
		b, err := r.Peek(count * frame)
		if err != nil {
			return err
		}
		for i, s := range all {
			if s.samples != nil {
				a.fill(s.samples[at:at+count], b[i*a.size:], frame)
			} else if s.channel != nil {
				scratch = slices.Grow(scratch[:0], count)[:count]
				a.fill(scratch, b[i*a.size:], frame)
				s.channel.take(scratch)
			}
		}
		if _, err := r.Discard(len(b)); err != nil {
			return err
		}
		at += count
	}
	return nil
}

// fill converts and scales the numbers that lie stride bytes apart in src.
func (a array) fill(dst []float64, src []byte, stride int) {
	a.convert(dst, src, stride)
	if a.scale == 0 {
		return
	}
	for i, x := range dst {
		dst[i] = (x - a.zero) * a.scale
	}
}
