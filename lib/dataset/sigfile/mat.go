package sigfile

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// Data types and array classes of MathWorks' "MAT-File Format", level 5.
const (
	miUint16     = 4
	miMatrix     = 14
	miCompressed = 15
	miUTF16      = 17

	mxCell   = 1
	mxStruct = 2
	mxObject = 3
	mxChar   = 4
	mxSparse = 5
	mxDouble = 6  // the first numeric class
	mxUint64 = 15 // the last
	mxOpaque = 17 // an object of a newer class, such as a table

	mxComplex = 0x800
)

var matTypes = map[uint32]numeric{
	1: {kind: 'i', size: 1}, 2: {kind: 'u', size: 1}, 3: {kind: 'i', size: 2}, 4: {kind: 'u', size: 2},
	5: {kind: 'i', size: 4}, 6: {kind: 'u', size: 4}, 7: {kind: 'f', size: 4}, 9: {kind: 'f', size: 8},
	12: {kind: 'i', size: 8}, 13: {kind: 'u', size: 8},
}

// A matReader reads the elements of a MAT file from one stream.
type matReader struct {
	*decoder
	order    binary.ByteOrder
	source   *io.LimitedReader
	in       *bufio.Reader     // buffers source
	rates    map[string]timing // by the path of the struct that holds them
	label    string            // the text of the last Name field
	inflated int64
}

func (d *decoder) mat(r *bufio.Reader, size int64) error {
	var header [128]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return err
	}
	in := bufio.NewReaderSize(nil, 2*r.Size()) // large reads bypass r's own buffer, which saves a copy
	m := matReader{decoder: d, order: binary.LittleEndian, in: in, rates: map[string]timing{}}
	if header[126] == 'M' {
		m.order = binary.BigEndian
	}
	for at := int64(len(header)); at < size; {
		var tag [8]byte
		if _, err := io.ReadFull(r, tag[:]); err != nil {
			return err
		}
		kind, length := m.order.Uint32(tag[:]), int64(m.order.Uint32(tag[4:]))
		if at += 8 + length; at > size {
			return errCutOff
		}
		element := &io.LimitedReader{R: r, N: length}
		var err error
		switch kind {
		case miMatrix:
			m.start(element, length)
			err = m.variable("", 0, 0)
		case miCompressed:
			err = m.inflate(element)
		default:
			err = damaged("expected a MAT variable, but found an element of type %d", kind)
		}
		if err == nil {
			_, err = r.Discard(int(element.N))
		}
		if err != nil {
			return err
		}
	}
	m.setRates()
	m.restorePaths()
	m.doubtShort()
	return nil
}

func (m *matReader) start(r io.Reader, length int64) {
	m.source = &io.LimitedReader{R: r, N: length}
	m.in.Reset(m.source)
}

// left returns the number of unread bytes in the top-level variable.
func (m *matReader) left() int64 { return m.source.N + int64(m.in.Buffered()) }

func (m *matReader) inflate(element *io.LimitedReader) (err error) {
	defer func() {
		if err != nil && !errors.Is(err, ErrLimit) && !errors.Is(err, ErrDamaged) {
			err = damaged("a compressed MAT variable: %v", err)
		}
	}()
	const bestRatio = 1032 // of deflate
	most := element.N * bestRatio
	z, err := zlib.NewReader(element)
	if err != nil {
		return err
	}
	var tag [8]byte
	if _, err := io.ReadFull(z, tag[:]); err != nil {
		return err
	}
	length := int64(m.order.Uint32(tag[4:]))
	if m.order.Uint32(tag[:]) != miMatrix || length > most {
		return damaged("a compressed MAT element does not contain a variable of its stated size")
	}
	if m.inflated += length; m.inflated > MaxBytes {
		return tooMany("bytes decompressed from a file", MaxBytes)
	}
	before := m.arrays
	m.start(z, length)
	if err := m.variable("", 0, 0); err != nil || m.arrays == before {
		return err
	}
	// Samples were read, so read on to the checksum at the stream's end.
	_, err = io.Copy(io.Discard, io.LimitReader(z, m.source.N+8))
	return err
}

// tag reads the tag of a subelement, and returns its type and length, and the
// padding that follows its data.
func (m *matReader) tag() (kind uint32, length, padding int64, err error) {
	b, err := m.in.Peek(8)
	if err != nil {
		return 0, 0, 0, damaged("a MAT variable ends early: %v", err)
	}
	kind, length = m.order.Uint32(b), int64(m.order.Uint32(b[4:]))
	size := 8
	if small := int64(kind >> 16); small != 0 {
		kind, length, size = kind&0xffff, small, 4
	}
	if _, err = m.in.Discard(size); err == nil && length > m.left() {
		err = damaged("a part of a MAT variable is longer than the whole variable")
	}
	return kind, length, -(length + int64(size)) & 7, err
}

// part reads a short subelement, such as a name, whole.
func (m *matReader) part() ([]byte, error) {
	_, length, padding, err := m.tag()
	if err != nil {
		return nil, err
	}
	if length > 64*MaxChannels {
		return nil, tooMany("channels per file", MaxChannels)
	}
	b := make([]byte, length+min(padding, m.left()-length))
	_, err = io.ReadFull(m.in, b)
	return b[:length], err
}

// variable reads an array that ends where end bytes are left. A nested one
// takes the name it is given.
func (m *matReader) variable(name string, end int64, depth int) error {
	if m.left() == end {
		return nil // an empty field or cell
	}
	if depth > MaxDepth {
		return tooMany("levels of nesting", MaxDepth)
	}
	flags, err := m.part()
	if err != nil {
		return err
	}
	if len(flags) != 8 {
		return damaged("a MAT variable has no array flags")
	}
	class := m.order.Uint32(flags) & 0xff
	if class == mxOpaque {
		return m.object(name, depth)
	}
	isName := class == mxChar && strings.HasSuffix(strings.ToLower(name), nameField)
	if class == mxChar && !isName || class > mxUint64 {
		return nil // text and functions
	}
	dims, count, err := m.dimensions()
	if err != nil {
		return err
	}
	own, err := m.part()
	if depth == 0 {
		name = matName(own)
	}
	switch {
	case err != nil || name == "" || count == 0: // the nameless variable is MATLAB's own workspace
		return err
	case class == mxCell || class == mxStruct:
		return m.members(name, class == mxStruct, count, end, depth)
	case isName && count <= 256:
		m.label, err = m.text()
	case class == mxObject:
		m.skip(name, "a MATLAB object; save its samples as a plain array")
	case class == mxSparse:
		m.skip(name, "a sparse array; convert it with full() before saving")
	case class < mxDouble:
	case m.order.Uint32(flags)&mxComplex == 0:
		return m.numbers(name, dims, count)
	case count > 1:
		m.skip(name, "complex numbers; convert them with real() or abs() before saving")
	}
	return err
}

func matName(b []byte) string {
	b, _, _ = bytes.Cut(b[:min(len(b), 256)], []byte{0})
	return strings.ToValidUTF8(string(b), "\uFFFD")
}

func (m *matReader) dimensions() (dims []int, count int64, err error) {
	b, err := m.part()
	if err != nil {
		return nil, 0, err
	}
	count = 1
	for ; len(b) >= 4; b = b[4:] {
		n := int64(m.order.Uint32(b))
		if n > math.MaxInt32 || n > 0 && count > math.MaxInt64/8/n {
			return nil, 0, damaged("a MAT variable has impossible dimensions")
		}
		dims, count = append(dims, int(n)), count*n
	}
	return dims, count, nil
}

func (m *matReader) numbers(name string, dims []int, count int64) error {
	kind, length, _, err := m.tag()
	if err != nil {
		return err
	}
	n, ok := matTypes[kind]
	n.order = m.order
	if !ok || length != count*int64(n.size) {
		return damaged("MAT variable %s does not contain its stated %d numbers", name, count)
	}
	if count == 1 {
		return m.scalar(name, n)
	}
	shape := strings.Join(lists.Map(dims, strconv.Itoa), " x ")
	if a, ok := m.matrix(n, name, dims, false); ok {
		return m.array(m.in, a)
	}
	m.skip(name, "an array of %s; save each signal as a vector or a column of a matrix", shape)
	return nil
}

// members reads the fields of a struct array or the cells of a cell array.
func (m *matReader) members(name string, isStruct bool, count, end int64, depth int) error {
	fields, open, shut := []string{""}, "{", "}"
	if isStruct {
		var err error
		if fields, err = m.fields(); err != nil || len(fields) == 0 {
			return err
		}
		open, shut = "(", ")"
	}
	data := namedField(fields)
	for i := range count {
		item, first, label := name, len(m.Channels), ""
		if count > 1 || !isStruct {
			item += open + strconv.FormatInt(i+1, 10) + shut
		}
		for _, field := range fields {
			m.label, m.unnamed = "", data != "" && field == data
			if err := m.member(item+field, end, depth); err != nil {
				return err
			}
			if strings.EqualFold(field, nameField) {
				label = m.label
			}
		}
		m.unnamed = false
		if data != "" {
			m.rename(first, item+data, label)
		}
	}
	return nil
}

// member reads one field or cell of an array that ends where end bytes are left.
func (m *matReader) member(name string, end int64, depth int) error {
	kind, length, _, err := m.tag()
	if err != nil {
		return err
	}
	stop := m.left() - length
	if kind != miMatrix || stop < end {
		return damaged("MAT variable %s is missing", name)
	}
	if err := m.variable(name, stop, depth+1); err != nil {
		return err
	}
	if m.left() < stop {
		return damaged("MAT variable %s is longer than its stated length", name)
	}
	_, err = m.in.Discard(int(m.left() - stop))
	return err
}

// fields reads the field names of a struct, and puts a dot before each.
func (m *matReader) fields() ([]string, error) {
	b, err := m.part()
	if err != nil {
		return nil, err
	}
	if len(b) != 4 {
		return nil, damaged("a MAT struct does not state the length of its field names")
	}
	width := int(m.order.Uint32(b) & math.MaxInt32)
	if b, err = m.part(); err != nil || width == 0 {
		return nil, err
	}
	var fields []string
	for name := range slices.Chunk(b, width) {
		fields = append(fields, "."+matName(name))
	}
	return fields, nil
}
