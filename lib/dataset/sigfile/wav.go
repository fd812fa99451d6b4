package sigfile

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
)

const (
	wavPCM        = 1
	wavFloat      = 3
	wavExtensible = 0xfffe
)

// wav reads PCM and floating-point WAV. Integers become fractions of full scale,
// so that files of different depths compare.
func (d *decoder) wav(r *bufio.Reader, size int64) error {
	var header [12]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return err
	}
	var order binary.ByteOrder = binary.LittleEndian
	if string(header[:4]) == "RIFX" {
		order = binary.BigEndian
	}
	var a array
	stated := 8 + int64(order.Uint32(header[4:])) // the file's size
	large := int64(0)                             // the data's length, as RF64 states it
	for left := size - 12; ; {
		if _, err := io.ReadFull(r, header[:8]); err != nil {
			return err
		}
		id, length := string(header[:4]), int64(order.Uint32(header[4:]))
		left -= 8
		if id == "data" && length == math.MaxUint32 && large > 0 {
			length = large
		} else if id == "data" && isPlaceholder(length) && (stated != size || length > left) {
			length = left
		}
		if length > left {
			return errCutOff
		}
		if id == "data" && length == 0 && left > 0 {
			return damaged("the WAV header says that there are no samples, which happens when a recording is " +
				"interrupted; repair it with sox --ignore-length FILE out.wav")
		}
		if id == "data" {
			return d.wavData(r, a, length)
		}
		b, err := r.Peek(int(min(length, 40)))
		switch {
		case err == nil && id == "fmt ":
			a, err = wavFormat(b, order)
		case id == "ds64" && len(b) >= 16:
			large = int64(order.Uint64(b[8:]))
		}
		if err != nil {
			return err
		}
		length += length & 1
		if _, err := r.Discard(int(length)); err != nil {
			return err
		}
		left -= length
	}
}

func wavFormat(b []byte, order binary.ByteOrder) (array, error) {
	if len(b) < 16 {
		return array{}, damaged("the WAV format chunk is too short")
	}
	tag, channels, frame := uint32(order.Uint16(b)), int(order.Uint16(b[2:])), int(order.Uint16(b[12:]))
	if tag == wavExtensible && len(b) == 40 {
		tag = order.Uint32(b[24:])
	}
	if tag != wavPCM && tag != wavFloat {
		return array{}, unsupported("a compressed WAV file (format %#x); %s", tag, toWAV)
	}
	if channels == 0 || frame == 0 || frame%channels != 0 {
		return array{}, damaged("the WAV file has %d channels in frames of %d bytes", channels, frame)
	}
	n := numeric{kind: 'i', size: frame / channels, order: order}
	switch {
	case n.size > 8 || tag == wavFloat && n.size != 4 && n.size != 8:
		return array{}, unsupported("WAV samples of %d bytes; %s", n.size, toWAV)
	case tag == wavFloat:
		n.kind = 'f'
	case n.size == 1:
		n.kind = 'u'
	}
	return array{numeric: n, rate: float64(order.Uint32(b[4:])), count: channels, interleaved: true}, nil
}

func (d *decoder) wavData(r *bufio.Reader, a array, length int64) error {
	if a.count == 0 {
		return damaged("the WAV file has no format chunk before its data")
	}
	if d.byRow {
		return errNoMatrix
	}
	a.length = int(length / int64(a.count*a.size))
	if a.kind != 'f' {
		a.scale = math.Ldexp(1, 1-8*a.size)
	}
	if a.kind == 'u' {
		a.zero = 128
	}
	return d.array(r, a)
}

// isPlaceholder reports a length that a program writes before it knows the real
// one, and cannot correct in a pipe: about 2 GiB (sox, arecord, GStreamer) or 4 GiB (ffmpeg).
func isPlaceholder(length int64) bool {
	const near = 1 << 16
	return length >= 1<<31-near && length <= 1<<31 || length >= 1<<32-near
}
