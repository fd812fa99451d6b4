package sigfile

import (
	"bufio"
	"encoding/binary"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// The keys of an NPY header, which is a Python dictionary.
var (
	npyType    = regexp.MustCompile(`['"]descr['"]: *['"]([<>|=])(f[248]|[iu][1248]|b1)['"]`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]: *(True|False)`)
	npyShape   = regexp.MustCompile(`['"]shape['"]: *\(([\dL, ]*)\)`)
)

func (d *decoder) npy(r *bufio.Reader, size int64) error {
	start := make([]byte, 12)
	if _, err := io.ReadFull(r, start[:10]); err != nil {
		return err
	}
	size -= 10
	if start[6] > 1 { // later versions give the header's length in four bytes
		if _, err := io.ReadFull(r, start[10:]); err != nil {
			return err
		}
		size -= 2
	}
	length := binary.LittleEndian.Uint32(start[8:])
	if length > chunk {
		return tooMany("bytes per NPY header", chunk)
	}
	header := make([]byte, length)
	if _, err := io.ReadFull(r, header); err != nil {
		return err
	}
	size -= int64(length)
	descr, fortran, shape := npyType.FindSubmatch(header), npyFortran.FindSubmatch(header), npyShape.FindSubmatch(header)
	if fortran == nil || shape == nil {
		return damaged("the NPY header does not give the order or the shape")
	}
	if descr == nil {
		return unsupported("an NPY array that does not contain real numbers; convert it with astype(float) and " +
			"save it again")
	}
	n := numeric{kind: descr[2][0], size: int(descr[2][1] - '0'), order: binary.LittleEndian}
	if n.kind == 'b' {
		n.kind = 'u'
	}
	if descr[1][0] == '>' {
		n.order = binary.BigEndian
	}
	var dims []int
	count := int64(1)
	for field := range strings.FieldsFuncSeq(string(shape[1]), func(r rune) bool { return r < '0' || r > '9' }) {
		dim, err := strconv.ParseInt(field, 10, 32)
		if count *= dim; err != nil || count > size/int64(n.size) {
			return errCutOff
		}
		dims = append(dims, int(dim))
	}
	if count <= 1 {
		return nil
	}
	a, ok := d.matrix(n, "", dims, string(fortran[1]) == "False")
	if !ok {
		return unsupported("an NPY array of shape (%s); reshape it to two dimensions", shape[1])
	}
	return d.array(r, a)
}
