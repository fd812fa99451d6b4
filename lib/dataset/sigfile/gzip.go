package sigfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
)

// gzip reads a compressed file of any other format. The readers need its size,
// which a first pass finds, so that only the compressed bytes are held in memory.
func (d *decoder) gzip(r *bufio.Reader, size int64) error {
	if d.inflating {
		return unsupported("a file that was compressed twice; unpack it")
	}
	d.inflating = true
	packed := make([]byte, size)
	_, err := io.ReadFull(r, packed)
	if err != nil {
		return err
	}
	most := min(MaxBytes, 8*d.most)
	z, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		size, err = io.Copy(io.Discard, io.LimitReader(z, most+1))
	}
	if err == nil {
		err = z.Reset(bytes.NewReader(packed))
	}
	if err != nil {
		return damaged("a gzip file that cannot be unpacked (%v); copy or download it again", err)
	}
	if size > most {
		return tooMany("bytes unpacked from a file of this size", most)
	}
	return d.read(z, size)
}
