package sigfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"
)

// doubles writes a MAT array, by default a column.
func doubles(name string, values []float64, dims ...uint32) []byte {
	var data []byte
	for _, x := range values {
		data = binary.BigEndian.AppendUint64(data, math.Float64bits(x))
	}
	if dims == nil {
		dims = []uint32{uint32(len(values)), 1}
	}
	return element(miMatrix, element(6, words32(mxDouble, 0)), element(5, words32(dims...)), element(1, []byte(name)), element(9, data))
}

// namedMAT writes a struct array whose names, in UTF-16, follow its samples. The second has fewer.
func namedMAT(first, second string) []byte {
	text := func(s string) []byte {
		wide := "\x00" + strings.Join(strings.Split(s, ""), "\x00")
		return element(miMatrix, arrayStart(mxChar, uint32(len(s)), ""), element(miUint16, []byte(wide)))
	}
	return matFile(element(miMatrix, arrayStart(mxStruct, 2, "Y"), element(5, words32(8)), element(1, []byte("Data\x00\x00\x00\x00Name\x00\x00\x00\x00")),
		doubles("", []float64{1, 2, 3, 4, 5}), text(first), doubles("", []float64{6, 7}), text(second)))
}

var timetable = element(miMatrix, element(6, words32(mxOpaque, 0)),
	element(1, []byte("log")), element(1, []byte("MCOS")), element(1, []byte("timetable")))

func TestMATChannels(t *testing.T) {
	x := doubles("x", []float64{1, 2})
	cube := doubles("cube", make([]float64, 8), 2, 2, 2)
	fs := func(name string, rate float64) []byte { return doubles(name, []float64{rate}) }
	for _, c := range []struct {
		file    []byte
		options Options
		names   []string
		want    string
	}{
		{namedMAT("acc", "force"), Options{}, nil, "acc[1 2 3 4 5] force[6 7] []"},
		{namedMAT("acc", "force"), Options{}, []string{"Force"}, "force[6 7] []"},
		{namedMAT("acc", "force"), Options{}, []string{"Y(2).Data"}, "force[6 7] []"},
		{namedMAT("acc", "force"), Options{Rate: 500}, []string{"force"}, "force@500[6 7] [force has far fewer samples"},
		{namedMAT("acc", "acc"), Options{}, nil, "Y(1).Data[1 2 3 4 5] Y(2).Data[6 7] []"},
		{matFile(x, fs("fs", 24.9)), Options{}, nil, "x[1 2] [fs = 24.9 may be a shaft's speed"},
		{matFile(x, fs("fs", 50)), Options{}, nil, "x@50[1 2] [fs = 50 may be a shaft's speed"},
		{matFile(x, fs("fs", 24.9)), Options{Rate: 51200}, nil, "x@51200[1 2] [the stated rate of 51200 Hz is used, but the variable fs gives 24.9 Hz]"},
		{matFile(x, fs("fs", 800), fs("sr", 900)), Options{}, nil, "x[1 2] [several variables"},
		{matFile(x, cube), Options{}, []string{""}, "choose one of its channels: x; skipped cube (an array of 2 x 2 x 2"},
		{matFile(x, cube), Options{}, []string{"x"}, "x[1 2] []"},
		{matFile(timetable), Options{}, []string{"log"}, "it contains no series of real numbers; skipped log (a MATLAB timetable"},
	} {
		if got := outcome(c.options, c.file, c.names...); !strings.HasPrefix(got, c.want) {
			t.Errorf("got %s; want %s", got, c.want)
		}
	}
}

// outcome returns the signals and the notes of the first, or the error.
func outcome(o Options, file []byte, names ...string) string {
	signals, err := o.Decode(strings.NewReader(string(file)), int64(len(file)), names...)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(describe(signals), " ", signals[0].Notes)
}
