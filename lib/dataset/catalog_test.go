package dataset

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/testdir"
)

func catalogOf(t *testing.T, files map[string]string) *Catalog {
	t.Helper()
	c, err := ReadCatalog(filepath.Join(testdir.Of(t, files), "c.csv"))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func values(c *Catalog, column string) (cells []string) {
	for _, r := range c.Recordings {
		cells = append(cells, r.Cell(column))
	}
	return cells
}

func digestOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v; want an error with %q", err, text)
	}
}

var catalogs = []string{
	"file,fault,load,rate\na/1.mat,inner race,0.5,12000\n2.mat,inner race,1,\n",
	"\ufeffsep=;\r\nMy rig;;;\r\n\r\n File ;fault;load;Rate (Hz);\r\na\\1.mat;inner race;0,5;12 kHz;\r\n;;;;\r\n./2.mat;Inner  Race ;1;n/a;\r\n",
	"# notes\n\tfile\tfault\tload\trate\n0\ta/1.mat\tinner race\t0.5\t1.2e4\n1\t2.mat\tINNERRACE\t1\nTotal\t\t\t1.5\n",
	"Saved, today\r\"file\", \"fault\",load,rate\ra/1.mat,inner race,\"0,5\",12000.0\r2.mat,\"inner race\",1,\r",
}

func TestCatalogsAsPeopleSaveThem(t *testing.T) {
	const want = "a/1.mat map[fault:inner race file:a/1.mat load:0.5 rate:12000]\n2.mat map[fault:inner race file:2.mat load:1 rate:]\n"
	for _, text := range catalogs {
		got := ""
		for _, r := range catalogOf(t, map[string]string{"c.csv": text}).Recordings {
			got += fmt.Sprintln(r.ID, r.Attr)
		}
		if got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestBadCatalogs(t *testing.T) {
	for text, want := range map[string]string{
		"":                            "empty",
		"file,fault\n":                "no rows",
		"file,a,A\nx,1,2\n":           "two columns",
		"file,fault\nx,W\xe4lz\n":     "line 2 is not UTF-8",
		"file,fault\nx,a\ny,b,c\n":    "line 3 has 3 cells",
		"file,fault\nx,\"a\ny,b\n":    "quote",
		"file,fault\nx,a\n,b\n":       "line 3 has no file name",
		"file,fault\nx,a\n./x,a\n":    "line 3 repeats line 2",
		"file;rate\nx;12.000\n":       "decimals or thousands",
		"fault;x;y\na;0,5;1.234\n":    "the point in 1.234",
		"file,rate\nx,fast\n":         "not a positive number",
		"file,row\nx,0\n":             "whole number",
		"fault\tx\na\t1,234\nb\t12\n": "decimals or thousands",
	} {
		_, err := ReadCatalog(filepath.Join(testdir.Of(t, map[string]string{"c.csv": text}), "c.csv"))
		wantError(t, err, want)
	}
}

func TestWhere(t *testing.T) {
	c := catalogOf(t, map[string]string{"c.csv": "file,Fault Kind,size\na,inner,7\nb,outer,7\nc,inner,14\n"})
	kept, err := c.Where(map[string][]string{"faultkind": {" INNER"}, "size": {"7.0", "14"}})
	if err != nil || !slices.Equal(values(kept, "file"), []string{"a", "c"}) || !slices.Equal(values(c, "file"), []string{"a", "b", "c"}) {
		t.Errorf("got %v, %v", kept, err)
	}
	for want, where := range map[string]map[string][]string{
		"file, Fault Kind, size": {"load": {"1"}},
		"the values are: 14, 7":  {"size": {"7", "21"}},
		"conditions together":    {"size": {"14"}, "fault kind": {"outer"}},
	} {
		_, err := c.Where(where)
		wantError(t, err, want)
	}
}

func TestLoad(t *testing.T) {
	files := map[string]string{
		"c.csv":    "file,row,rate,own,file.extra\ntwo.csv,,,X,one.csv\ntwo.csv,,10,x,\ntwo.csv,,20,x,\nrows.txt,2,5,,more.txt\nrows.txt,3,5,,\n",
		"two.csv":  "time (s),x,X\n0,1,3\n0.1,2,4\n",
		"one.csv":  "5\n6\n",
		"rows.txt": "1 2 3\n4 5 6\n",
		"more.txt": "7 8 9\n10 11 12\n",
	}
	c := catalogOf(t, files)
	for _, test := range []struct {
		row      int
		channels []string
		want     string
	}{
		{0, []string{"own", "extra", "x"}, "own 10 [3 4] [] extra 0 [5 6] [] x 10 [1 2] []"},
		{1, []string{"own"}, "own 10 [1 2] []"},
		{1, []string{"extra"}, `no file for channel "extra"`},
		{1, []string{"y"}, "two.csv: no channel \"y\"; its channels are: x, X"},
		{2, []string{"x"}, "x 20 [1 2] [the stated rate of 20 Hz is used, but column time (s) gives 10 Hz]"},
		{3, []string{"any", "extra"}, "any 5 [4 5 6] [] extra 5 [10 11 12] []"},
		{3, []string{"a", "b"}, "only one channel"},
		{4, []string{"any"}, "rows.txt has 2 rows"},
	} {
		signals, inputs, err := c.Source.Load(t.Context(), c.Recordings[test.row], test.channels)
		got := fmt.Sprint(err)
		for _, s := range signals {
			got += fmt.Sprintf(" %s %v %v %v", s.Name, s.Rate, s.Samples, s.Notes)
		}
		if !strings.Contains(got, test.want) || err == nil && len(inputs) == 0 {
			t.Errorf("row %d, %v: got %s; want %s", test.row, test.channels, got, test.want)
		}
		for _, input := range inputs {
			if now, err := c.Source.Digest(t.Context(), input.Name); err != nil || now != input.SHA256 || now != digestOf(files[input.Name]) {
				t.Errorf("%v: the digest is now %s, %v", input, now, err)
			}
		}
	}
	var ids []string
	for _, r := range c.Recordings {
		ids = append(ids, r.ID)
	}
	if got := strings.Join(ids, ","); got != "two.csv,two.csv#2,two.csv#3,rows.txt row 2,rows.txt row 3" {
		t.Error(got)
	}
}

func TestFeatureTable(t *testing.T) {
	const text = "fault;rms\ninner;1.234,5\nouter;0,25\nouter;0,25\n"
	c := catalogOf(t, map[string]string{"c.csv": text})
	_, inputs, err := c.Source.Load(t.Context(), c.Recordings[0], nil)
	if got := values(c, "rms"); err != nil || !slices.Equal(got, []string{"1234.5", "0.25", "0.25"}) || !slices.Equal(inputs, []Input{{"c.csv", digestOf(text)}}) {
		t.Errorf("got %v, %v, %v", got, inputs, err)
	}
}

func FuzzCatalog(f *testing.F) {
	for _, text := range catalogs {
		f.Add([]byte(text))
	}
	f.Add([]byte("fault,unit,rms\na,007,1.10\nA,7,n/a\nb,1e3,-2e-3\n"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		file, err := openTable(io.NewSectionReader(bytes.NewReader(raw), 0, int64(len(raw))), []string{"file"})
		if err != nil {
			return
		}
		c, err := catalogFrom("c", file, &source{})
		if err != nil {
			return
		}
		ids := map[string]bool{}
		for _, r := range c.Recordings {
			if ids[r.ID] || len(r.Attr)+len(r.Numbers.Names()) != len(c.Columns) {
				t.Fatalf("%v, with columns %q", r, c.Columns)
			}
			ids[r.ID] = true
		}
	})
}

func TestJoin(t *testing.T) {
	c := catalogOf(t, map[string]string{"c.csv": "fault,size,odd,rms\na,1,b+c,0.1\na,11,c,0.2\na+b,,c,0.3\n"})
	joined, err := c.Join("Fault+size")
	if err != nil {
		t.Fatal(err)
	}
	if got := values(joined.WithAttr("rms"), "Fault+size"); !slices.Equal(got, []string{"a+1", "a+11", "a+b"}) || len(c.Columns) != 4 {
		t.Error(got, c.Columns)
	}
	_, err = c.Join("fault+odd")
	wantError(t, err, "both joined to a+b+c")
	_, err = c.Join("fault+load")
	wantError(t, err, `no column "load"`)
}
