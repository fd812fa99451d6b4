package sigfile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
)

// A format reads a file of size bytes into a decoder.
type format func(d *decoder, r *bufio.Reader, size int64) error

const (
	resaveMAT = "in MATLAB or Octave, load it and save it again with save(FILE, '-v7')"
	toWAV     = "convert it to PCM WAV, as with ffmpeg -i FILE out.wav"
	toPNG     = "save it as PNG"
)

// refused names the formats that people bring and we do not read, by their first bytes.
var refused = []struct{ magic, message string }{
	{"TDSm", "a TDMS file; convert it to CSV in Python with nptdms.TdmsFile(FILE).as_dataframe().to_csv('out.csv')"},
	{"\x89HDF", "an HDF5 file; convert each dataset to NPY in Python with h5py and numpy.save"},
	{"PK\x03\x04", "a ZIP archive, such as an Excel workbook or NPZ; save the sheet as CSV, or unpack the archive"},
	{"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"},
	{"PAR1\x15", "a Parquet file; convert it to CSV with pandas"},
	{"fLaC", "a FLAC file; " + toWAV},
	{"OggS", "an Ogg file; " + toWAV},
	{"ID3\x03", "an MP3 file; " + toWAV},
	{"ID3\x04", "an MP3 file; " + toWAV},
	{"II*\x00", "a TIFF image; " + toPNG},
	{"MM\x00*", "a TIFF image; " + toPNG},
	{"GIF8", "a GIF image; " + toPNG},
}

var (
	uff     = regexp.MustCompile(`^\s* {4}-1 *\r?\n +(15|55|58b?|82|151|164|24\d\d)(\s|$)`)
	webPage = regexp.MustCompile(`(?i)^\s*<(!doctype|html|\?xml)`)
)

// identify tells the format from a file's first bytes.
func identify(head []byte, charset encoding.Encoding) (format, error) {
	at := func(i int, magic string) bool { return len(head) >= i && bytes.HasPrefix(head[i:], []byte(magic)) }
	switch {
	case len(head) == 0:
		return nil, damaged("the file is empty")
	case at(124, "\x00\x01IM") || at(124, "\x01\x00MI"):
		return (*decoder).mat, nil
	case at(124, "\x00\x02IM") || at(124, "\x02\x00MI"):
		return nil, unsupported("a MAT v7.3 (HDF5) file; %s", resaveMAT)
	case at(0, "MATLAB 5.0 MAT-file"):
		return nil, errCutOff
	case (at(0, "RIFF") || at(0, "RIFX") || at(0, "RF64")) && at(8, "WAVE"):
		return (*decoder).wav, nil
	case at(0, "\x93NUMPY"):
		return (*decoder).npy, nil
	case at(0, "\x89PNG") || at(0, "\xff\xd8\xff") || at(0, "BM") && at(15, "\x00\x00\x00"):
		return (*decoder).image, nil
	case at(0, "\x1f\x8b"):
		return (*decoder).gzip, nil
	case at(257, "ustar\x00") || at(257, "ustar  \x00"):
		return nil, unsupported("a tar archive; unpack it")
	case isMAT4(head):
		return nil, unsupported("a MAT v4 file; %s", resaveMAT)
	}
	for _, f := range refused {
		if at(0, f.magic) {
			return nil, unsupported("%s", f.message)
		}
	}
	text, err := io.ReadAll(cell.Text(bytes.NewReader(head), charset))
	switch {
	case uff.Match(text):
		return nil, unsupported("a Universal File (UFF); convert it to NPY in Python with pyuff.UFF(FILE).read_sets() and numpy.save")
	case webPage.Match(text):
		return nil, unsupported("a web page or XML, which often means that a download failed; download the file again")
	case bytes.HasPrefix(text, []byte("version https://git-lfs")):
		return nil, unsupported("a Git LFS pointer; fetch the real file with git lfs pull")
	case err != nil || bytes.IndexByte(text, 0) >= 0:
		return nil, unsupported("the file is not MAT v5, delimited text, LVM, WAV, NPY, PNG, JPEG or BMP; if it is "+
			"UTF-16 text, give utf-16le with %s",
			encodingSetting)
	case strings.HasPrefix(string(text), "LabVIEW Measurement"):
		return (*decoder).lvm, nil
	}
	return (*decoder).text, nil
}

// isMAT4 recognises the first matrix of a level 4 file, which has no magic: its
// type as four decimal digits, two sizes, a complex flag and a name's length.
func isMAT4(head []byte) bool {
	if len(head) < 20 {
		return false
	}
	for machine, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		kind, name := order.Uint32(head), order.Uint32(head[16:])
		if kind/100 == uint32(machine)*10 && kind%100/10 <= 5 && kind%10 <= 2 && order.Uint32(head[12:]) <= 1 && name > 1 && name < 256 {
			return true
		}
	}
	return false
}
