package sigfile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
)

// describe writes signals as "name@rate[samples]", leaving out an unknown rate.
func describe(signals []Signal) string {
	var parts []string
	for _, s := range signals {
		parts = append(parts, strings.Replace(fmt.Sprintf("%s@%v%v", s.Name, s.Rate, s.Samples), "@0[", "[", 1))
	}
	return strings.Join(parts, " ")
}

func decode(file []byte, names ...string) ([]Signal, error) {
	return Decode(bytes.NewReader(file), int64(len(file)), names...)
}

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestFilesOfSciPy(t *testing.T) {
	const (
		mat = "i1[-100 7 100] u1[0 7 100] i2[-100 7 100] u2[0 7 100] i4[-100 7 100] u4[0 7 100] i8[-100 7 100] u8[0 7 100] " +
			"f4[-100 7 100] f8[-100 7 100] tall.ch1[1 2 3] tall.ch2[-4 -5 -6] wide.ch1[1 2 3] wide.ch2[-4 -5 -6] " +
			"rig.x@500[1.5 2.5] rig.deep.y@500[8 9] cells{1}[1 2]"
		npy = "ch1[1 2 3] ch2[-4 -5 -6]"
		wav = "ch1@8000[0.125 0.25 0.375] ch2@8000[-0.5 -0.625 -0.75]"
	)
	for name, want := range map[string]string{
		"plain.mat": mat, "compressed.mat": mat, "tall.npy": npy, "wide-fortran-big.npy": npy,
		"int16.wav": wav, "int32.wav": wav, "uint8.wav": wav, "float32.wav": wav,
	} {
		file := fixture(t, name)
		all, err := decode(file)
		if got := describe(all); err != nil || got != want {
			t.Fatalf("%s: got %s, %v; want %s", name, got, err, want)
		}
		for _, s := range all {
			one, err := decode(file, " "+strings.ToUpper(s.Name))
			if got := describe(one); err != nil || got != describe([]Signal{s}) {
				t.Errorf("%s, channel %s alone: got %s, %v", name, s.Name, got, err)
			}
		}
		// A MAT file cut between two variables is a valid file, with fewer.
		for n := 20; n < len(file); n += 7 {
			if cut, err := decode(file[:n]); err == nil && (want != mat || !strings.HasPrefix(want, describe(cut))) {
				t.Errorf("%s cut to %d bytes gave %s", name, n, describe(cut))
			}
		}
	}
}

func TestDecodeRows(t *testing.T) {
	for _, c := range []struct {
		file []byte
		name string
	}{
		{fixture(t, "compressed.mat"), "tall"},
		{fixture(t, "tall.npy"), "any"},
		{[]byte("1\t-4\n2\t-5\n\n3\t-6\n"), ""},
		{[]byte(",0,1\n0,1,-4\n1,2,-5\n2,3,-6\n"), ""},
	} {
		rows, err := DecodeRows(bytes.NewReader(c.file), int64(len(c.file)), c.name)
		if got := strings.ReplaceAll(describe(rows), "tall", ""); err != nil || got != "[1 -4] [2 -5] [3 -6]" {
			t.Errorf("%.10q: got %s, %v", c.file, got, err)
		}
	}
}

func TestUnknownChannelListsTheOthers(t *testing.T) {
	for _, name := range []string{"ch3", ""} {
		if _, err := decode(fixture(t, "tall.npy"), name); err == nil || !strings.Contains(err.Error(), "ch1, ch2") {
			t.Errorf("channel %q: got %v", name, err)
		}
	}
}

// element writes a big-endian MAT data element.
func element(kind uint32, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat(words32(kind, uint32(len(body))), body, make([]byte, -len(body)&7))
}

func words32(values ...uint32) (b []byte) {
	for _, v := range values {
		b = binary.BigEndian.AppendUint32(b, v)
	}
	return b
}

func arrayStart(class, rows uint32, name string) []byte {
	return slices.Concat(element(6, words32(class, 0)), element(5, words32(rows, 1)), element(1, []byte(name)))
}

func matFile(elements ...[]byte) []byte {
	return slices.Concat(fmt.Appendf(nil, "%-124s\x01\x00MI", "MATLAB 5.0 MAT-file"), slices.Concat(elements...))
}

func TestBigEndianDoublesStoredAsIntegers(t *testing.T) {
	signals, err := decode(matFile(element(miMatrix, arrayStart(mxDouble, 2, "x"), element(3, []byte{0xff, 0xfe, 1, 0}))))
	if got := describe(signals); err != nil || got != "x[-2 256]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestCompressedMATIsChecked(t *testing.T) {
	file := fixture(t, "compressed.mat")
	file[136+binary.LittleEndian.Uint32(file[132:])-1] ^= 1 // the first variable's checksum
	if _, err := decode(file, "i1"); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestUnfinishedWAV(t *testing.T) {
	file := fixture(t, "int16.wav")
	clear(file[40:44])
	if _, err := decode(file); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestPipedWAV(t *testing.T) {
	for _, length := range []uint32{0xffffffff, 0x7ffff000, 0x7fffeffc, 0x80000000} {
		file := fixture(t, "int16.wav")
		binary.LittleEndian.PutUint32(file[4:], length+36)
		binary.LittleEndian.PutUint32(file[40:], length)
		signals, err := decode(file, "ch1")
		if got := describe(signals); err != nil || got != "ch1@8000[0.125 0.25 0.375]" {
			t.Errorf("length %#x: got %s, %v", length, got, err)
		}
	}
}

func TestHalfPrecision(t *testing.T) {
	file := fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-117s\n", "{'descr': '<f2', 'fortran_order': False, 'shape': (6,)}")
	signals, err := decode(append(file, "\x00\x3c\x80\xc0\xff\x7b\x01\x00\x00\xfc\x00\x7e"...))
	if got := describe(signals); err != nil || got != "ch1[1 -2.25 65504 5.960464477539063e-08 -Inf NaN]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestImages(t *testing.T) {
	picture := image.NewGray(image.Rect(0, 0, 5, 3))
	for i, encode := range []func(io.Writer, image.Image) error{
		png.Encode, bmp.Encode, func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) },
	} {
		var file bytes.Buffer
		if err := encode(&file, picture); err != nil {
			t.Fatal(err)
		}
		if got, err := decode(file.Bytes(), "image"); err != nil || got[0].Image.Bounds() != picture.Bounds() {
			t.Errorf("format %d: got %v, %v", i, got, err)
		}
	}
}

func TestRefusalsNameTheFormat(t *testing.T) {
	for want, file := range map[string]string{
		"MAT v4":       string(fixture(t, "v4.mat")),
		"MAT v7.3":     fmt.Sprintf("%-124s\x00\x02IM", "MATLAB 7.3 MAT-file"),
		"real numbers": string(fixture(t, "complex.npy")),
		"TDMS":         "TDSm\x0e\x00\x00\x00",
		"UFF":          "    -1\n    58\nname\n",
		"Excel":        "PK\x03\x04\x14\x00",
		"web page":     "<!DOCTYPE html>\n<p>404</p>",
		"Git LFS":      "version https://git-lfs.github.com/spec/v1\nsize 12\n",
		"not MAT v5":   "\x07\x00\x01\x02",
	} {
		if _, err := decode([]byte(file)); !errors.Is(err, ErrUnsupported) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestLimitsAreMetBeforeMemoryIsTaken(t *testing.T) {
	const many = MaxSamples + 8
	nested := element(miMatrix)
	for range MaxDepth + 2 {
		nested = element(miMatrix, arrayStart(mxCell, 1, "c"), nested)
	}
	bomb := func(samples uint32) []byte {
		var b bytes.Buffer
		z := zlib.NewWriter(&b)
		_, _ = z.Write(slices.Concat(words32(miMatrix, samples+100), arrayStart(mxDouble, samples, "x"), words32(1, samples)))
		_ = z.Close()
		return matFile(words32(miCompressed, 1<<20), b.Bytes())
	}
	wav := fixture(t, "uint8.wav")[:44]
	binary.LittleEndian.PutUint32(wav[40:], many)
	npy := func(shape string) []byte {
		return fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-117s\n", "{'descr': '|i1', 'fortran_order': False, 'shape': "+shape+"}")
	}
	var picture bytes.Buffer
	if err := bmp.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	copy(picture.Bytes()[18:], "\x00\x80\x00\x00\x00\x80\x00\x00")
	for name, c := range map[string]struct {
		start []byte
		size  int64
	}{
		"file":       {nil, MaxBytes + 1},
		"nesting":    {matFile(nested), 1 << 20},
		"compressed": {bomb(many), 1 << 30},
		"expansion":  {bomb(MaxSamples / 2), 2 << 20},
		"WAV":        {wav, 44 + many},
		"NPY":        {npy(fmt.Sprintf("(%d,)", many)), 128 + many},
		"text":       {bytes.Repeat([]byte("1.5\n"), 20000), MaxBytes},
		"image":      {picture.Bytes(), 1 << 20},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Decode(io.MultiReader(bytes.NewReader(c.start), zeros{}), c.size)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrLimit) || used > 8<<20 {
			t.Errorf("%s: got %v after allocating %d bytes", name, err, used)
		}
	}
}

// TestPublicFiles reads what MATLAB, LabVIEW and others wrote.
func TestPublicFiles(t *testing.T) {
	dir := filepath.Join(os.Getenv("FAULTLAB_MIRROR"), "formats")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("FAULTLAB_MIRROR holds no formats folder")
	}
	for name, want := range map[string]string{
		"lvm/short.lvm":                       "2 x 10 at 25600 Hz",
		"lvm/multi_time_column.lvm":           "2 x 3 at 51200 Hz",
		"lvm/long_single_header_multi_ch.lvm": "3 x 16384 at 1024 Hz",
		"lvm/with_comments.lvm":               "3 x 9 at 0 Hz",
		"mat/testdouble_6.1_SOL2.mat":         "1 x 9 at 0 Hz",
		"mat/teststruct_7.4_GLNX86.mat":       "1 x 3 at 0 Hz",
		"mat/testdouble_4.2c_SOL2.mat":        "MAT v4",
		"mat/testhdf5_7.4_GLNX86.mat":         "MAT v7.3",
		"mat/100_truncated.mat":               "truncated",
		"tdms/big_endian.tdms":                "TDMS",
		"uff/binary8byte.uff":                 "UFF",
		"wav/test-8000Hz-le-3ch-5S-24bit.wav": "3 x 5 at 8000 Hz",

		"wav/test-48000Hz-2ch-64bit-float-le-wavex.wav": "2 x 480 at 48000 Hz",
	} {
		signals, err := ReadFile(filepath.Join(dir, name))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%d x %d at %v Hz", len(signals), len(signals[0].Samples), signals[0].Rate)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

// fuzz checks that no input panics, and that a channel asked for by name is the one listed.
func fuzz(f *testing.F, seeds ...[]byte) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		_, _ = DecodeRows(bytes.NewReader(file), int64(len(file)), "")
		all, err := decode(file)
		if err != nil || len(all) == 0 {
			return
		}
		last := all[len(all)-1:]
		if one, err := decode(file, last[0].Name); err == nil && describe(one) != describe(last) {
			t.Errorf("alone %s, among all %s", describe(one), describe(last))
		}
	})
}

func FuzzMAT(f *testing.F) {
	fuzz(f, fixture(f, "plain.mat"), fixture(f, "compressed.mat"), namedMAT("x", "y"), matFile(timetable), gzipped(namedMAT("x", "y")),
		matFile(element(miMatrix, arrayStart(mxCell, 1, "c"), element(miMatrix, arrayStart(mxDouble, 2, ""), element(1, []byte{1, 2})))))
}

func FuzzWAV(f *testing.F) { fuzz(f, fixture(f, "int16.wav"), fixture(f, "float32.wav")) }

func FuzzNPY(f *testing.F) { fuzz(f, fixture(f, "tall.npy"), fixture(f, "wide-fortran-big.npy")) }
