package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/testdir"
)

func TestNumbersKeepValuesAndSpellings(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	cells := []string{"007", "1e3", "-0", "-0.0", "1.10", "12345678901234567890", "", "n/a", "Inf"}
	for range 500 {
		cells = append(cells, strconv.FormatFloat(rng.NormFloat64()*math.Pow10(rng.IntN(6)), 'f', rng.IntN(8), 64))
	}
	spelt := len(cells)
	for range 500 {
		cells = append(cells, fmt.Sprintf([]string{"%.18e", "%.20f", "%+.3f"}[rng.IntN(3)], rng.NormFloat64()))
	}
	c := catalogOf(t, map[string]string{"c.csv": "fault,x\na," + strings.Join(cells, "\na,")})
	for i, r := range c.Recordings {
		want, err := strconv.ParseFloat(cells[i], 64)
		if err != nil {
			want = math.NaN()
		}
		if got := r.Numbers.Value(0); math.Float64bits(got) != math.Float64bits(want) {
			t.Errorf("%s has the value %v", cells[i], got)
		}
		if i < spelt && r.Cell("x") != cells[i] {
			t.Errorf("%s is spelt %s", cells[i], r.Cell("x"))
		}
	}
}

func TestWithAttr(t *testing.T) {
	c := catalogOf(t, map[string]string{"c.csv": "fault,unit,load,rms\na,1,0,0.1\na,2,1,0.2\nb,3,0,0.3\nb,4,1,0.4\n"})
	moved := c.WithAttr("fault", "unit")
	for want, r := range map[string]Recording{
		"map[fault:b load:1] [rms unit]":   c.Recordings[3],
		"map[fault:b load:1 unit:4] [rms]": moved.Recordings[3],
	} {
		if got := fmt.Sprint(r.Attr, r.Numbers.Names()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if !slices.Equal(values(c, "rms"), values(moved, "rms")) {
		t.Error(values(moved, "rms"))
	}
}

func TestFeatureTablesAreCompact(t *testing.T) {
	const rows, columns = 2000, 100
	heap := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc)
	}
	rng := rand.New(rand.NewPCG(3, 4))
	for name, number := range map[string]func() any{
		"fractions": func() any { return rng.NormFloat64() },
		"counts":    func() any { return rng.IntN(200) },
	} {
		text := []byte("fault")
		for j := range columns {
			text = fmt.Appendf(text, ",f%d", j)
		}
		for i := range rows {
			text = fmt.Appendf(text, "\nclass%d", i%3)
			for range columns {
				text = fmt.Appendf(text, ",%v", number())
			}
		}
		dir := testdir.Of(t, map[string]string{"c.csv": string(text)})
		before := heap()
		c, err := ReadCatalog(dir + "/c.csv")
		if perCell := (heap() - before) / (rows * columns); err != nil || perCell > 11 {
			t.Errorf("%s take %.1f bytes per cell, %v", name, perCell, err)
		}
		runtime.KeepAlive(c)
	}
}
