package draft

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dataset/internal/testdir"
	"github.com/faultlab-go/faultlab/lib/dataset/sigfile"
)

type series func(i int) float64

func noise(mean, spread float64) series {
	return func(i int) float64 { return mean + spread*rand.New(rand.NewPCG(1, uint64(i))).NormFloat64() }
}

func clock(step, period int) series {
	return func(i int) float64 { return float64(i / step % period) }
}

// text returns a file of 100 rows.
func text(header string, columns ...series) string {
	lines := []string{header}
	for i := range 100 {
		var cells []string
		for _, column := range columns {
			cells = append(cells, fmt.Sprintf("%.7g", column(i)))
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return strings.TrimSpace(strings.Join(lines, "\n")) + "\n"
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text)) // a buffer takes all
	w.Close()
	return b.String()
}

var (
	shaking = noise(0, 1)
	plain   = text("x", shaking)
	timed   = text("time (s),x", func(i int) float64 { return float64(i) / 8000 }, shaking)
)

func named(text string, names ...string) map[string]string {
	files := map[string]string{}
	for _, name := range names {
		files[name] = text
	}
	return files
}

func TestScan(t *testing.T) {
	snapshot := text("", clock(1000, 24), clock(70, 60), clock(1, 10), shaking, shaking)
	warmth := text("", clock(1000, 24), clock(70, 60), clock(1, 10), noise(70, 0.1))
	for name, c := range map[string]struct {
		files                    map[string]string
		options                  Options
		catalog, channels, notes string
	}{
		"folders": {
			files:   map[string]string{"=a/r10.csv": timed, "=a/r9.csv": timed, "b/c/r.csv": timed, "b/r.tdms": "TDSm", "README": "", ".git/x.csv": timed},
			catalog: "file,folder1,folder2,rate '=a/r9.csv,'=a,,8000 '=a/r10.csv,'=a,,8000 b/c/r.csv,b,c,8000", channels: "x",
			notes: "skipped b/r.tdms",
		},
		"numbered variables, and a misfit": {
			files:   map[string]string{"may/inner_b1.csv": text("X1_DE", shaking), "may/inner_race_b2.csv": text("X2_DE", shaking)},
			options: Options{Pattern: "{fault}_{bearing}"},
			catalog: "file,fault,bearing,folder1,DE,rate may/inner_b1.csv,inner,b1,may,X1_DE, may/inner_race_b2.csv,,,may,X2_DE,", channels: "DE",
			notes: "more than one way",
		},
		"only channels": {
			files:   map[string]string{"ball/b1_x_y.csv": text("p", shaking), "ball/b2_z.csv.gz": gzipped(text("q", shaking))},
			options: Options{Pattern: "{fault}/{bearing}_*.csv.gz"},
			catalog: "file,fault,bearing,signal,rate ball/b1_x_y.csv,ball,b1,p, ball/b2_z.csv.gz,ball,b2,q,", channels: "signal",
		},
		"structs named after their files": {
			files:   map[string]string{"a.csv": text("a.x,a.y", shaking, shaking), "b.csv": text("b.x,b.y", shaking, shaking)},
			catalog: "file,x,y,rate a.csv,a.x,a.y, b.csv,b.x,b.y,", channels: "x y",
		},
		"case counts where it can": {
			files:   named(plain, "ballB1.csv", "innerb2.csv"),
			options: Options{Pattern: "{fault}B{bearing}"},
			catalog: "file,fault,bearing,rate ballB1.csv,ball,1, innerb2.csv,inner,2,", channels: "x",
		},
		"expression, codes and a joined unit": {
			files: named(plain, "IR2_600.csv", "OR2_600.csv", "Normal_600.csv", "old/IR2_600.csv"),
			options: Options{Regex: `^(?<fault>[A-Za-z]+)(?<size>\d*)_(?<rpm>\d+)$`, Exclude: []string{"old"},
				Maps: []string{"fault:ir=inner,OR=outer,B=ball"}, Unit: "fault+size"},
			catalog: "file,fault,size,rpm,rate IR2_600.csv,inner,2,600, Normal_600.csv,Normal,,600, OR2_600.csv,outer,2,600,", channels: "x",
			notes: "no recording has the code B",
		},
		"a label from the unit's code": {
			files:   named(plain, "K001.csv", "KA04.csv", "KB23.csv"),
			options: Options{Pattern: "{bearing}", Maps: []string{"fault=bearing:K0*=healthy,KA*=outer"}},
			catalog: "file,bearing,fault,rate K001.csv,K001,healthy, KA04.csv,KA04,outer,", channels: "x",
			notes: `skipped 1 of 3 recordings, because --map gives them no fault; their bearing is "KB23"`,
		},
		"clocks, logs and life": {
			files:   map[string]string{"b1/a1.csv": snapshot, "b1/a2.csv": snapshot, "b1/a10.csv": snapshot, "b1/t1.csv": warmth},
			options: Options{Unit: "folder1", Maps: []string{"state=life:..10=early,90..=late"}},
			catalog: "file,folder1,state,rate b1/a1.csv,b1,early, b1/a10.csv,b1,late,", channels: "ch4 ch5",
			notes: "skipped b1/t1.csv: this looks like a log",
		},
		"a log with the usual columns, and a quiet recording": {
			files:   map[string]string{"temp_40.csv": plain, "quiet.csv": text("x", noise(9.8, 0.01)), "temp.csv": text("x", noise(70, 0.1))},
			catalog: "file,rate quiet.csv, temp_40.csv,", channels: "x", notes: "skipped temp.csv",
		},
		"guesses overruled": {
			files:   map[string]string{"a.acc": snapshot, "t.acc": warmth, "x.csv": snapshot},
			options: Options{Include: []string{"*.acc"}, Channels: []string{"ch4"}, Pattern: "{name}"},
			catalog: "file,name,rate a.acc,a, t.acc,t,", channels: "ch4",
		},
		"conditions": {
			files:   named(text("counts,high_speed_shaft,RPM,oil temp", noise(32768, 9), shaking, noise(1600, 1), noise(40, 1)), "a.csv", "b.csv"),
			catalog: "file,rate a.csv, b.csv,", channels: "counts high_speed_shaft", notes: "RPM, oil temp (an operating condition)",
		},
		"dates, and a bearing in each column": {
			files:   named(text("", shaking, shaking), "2004.02.12.10.32", "2004.02.13.10.32", "2004.02.14.10.32"),
			options: Options{Pattern: "{time}", EachChannel: "bearing", Maps: []string{"age=time:..2004.02.12=new,2004.02.14..=old", "state=age+bearing:new*=good,old+ch2=bad"}},
			catalog: "file,bearing,time,age,state,signal,rate 2004.02.12.10.32,ch1,2004.02.12.10.32,new,good,ch1, " +
				"2004.02.12.10.32,ch2,2004.02.12.10.32,new,good,ch2, 2004.02.14.10.32,ch2,2004.02.14.10.32,old,bad,ch2,", channels: "signal",
			notes: "skipped 2 of 6",
		},
		"a rate for the files that state none": {
			files:   map[string]string{"a.csv": plain, "b.csv": timed},
			options: Options{Reading: sigfile.Options{Rate: 500}},
			catalog: "file,rate a.csv,500 b.csv,8000", channels: "x", notes: "kept the rate stated in b.csv",
		},
		"a rate that overrules": {
			files:   named(timed, "a.csv", "b.csv"),
			options: Options{Reading: sigfile.Options{Rate: 500}},
			catalog: "file,rate a.csv,500 b.csv,500", channels: "x", notes: "the file says 8000 Hz",
		},
		"times with no header": {
			files:   named(strings.TrimPrefix(timed, "time (s),x\n"), "a.csv", "b.csv"),
			catalog: "file,rate,time_column a.csv,8000,ch1 b.csv,8000,ch1", channels: "ch2", notes: "read as the time",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testdir.Of(t, c.files)
			d, err := Scan(t.Context(), dir, c.options)
			if err != nil {
				t.Fatal(err)
			}
			var saved bytes.Buffer
			if err := d.WriteCSV(&saved); err != nil {
				t.Fatal(err)
			}
			catalog, notes := strings.Join(strings.Fields(saved.String()), " "), strings.Join(d.Notes, "\n")
			if catalog != c.catalog || strings.Join(d.Channels, " ") != c.channels || !strings.Contains(notes, c.notes) || c.notes == "" && notes != "" {
				t.Errorf("got  %s\nwant %s\nwith the channels %q and the notes:\n%s", catalog, c.catalog, d.Channels, notes)
			}
			if err := os.WriteFile(filepath.Join(dir, "catalog.csv"), saved.Bytes(), 0o666); err != nil {
				t.Fatal(err)
			}
			read, err := dataset.ReadCatalog(filepath.Join(dir, "catalog.csv"))
			if err == nil {
				read, err = read.Join(d.Unit)
			}
			if err != nil || fmt.Sprint(read.Recordings) != fmt.Sprint(d.Catalog.Recordings) {
				t.Fatalf("the saved catalog is %v, %v; the draft's is %v", read, err, d.Catalog)
			}
			for _, r := range d.Catalog.Recordings {
				signals, _, err := d.Catalog.Source.Load(t.Context(), r, d.Channels)
				if err != nil || len(signals[0].Samples) != 100 {
					t.Errorf("%s: %v", r.ID, err)
				}
			}
		})
	}
}

func TestBadOptions(t *testing.T) {
	dir := testdir.Of(t, named(plain, "a_007.csv", "b_7.csv"))
	const fits = "{fault}_{bearing}"
	for want, o := range map[string]Options{
		"does not match the pattern":    {Pattern: "{a}-{b}"},
		"does not match the expression": {Regex: "(?<a>A)"},
		"brace":                         {Pattern: "{a"},
		"no attribute; write one":       {Pattern: "a"},
		"names no attribute":            {Regex: "(a)"},
		"missing closing":               {Regex: "(?<a>"},
		"must be unique":                {Pattern: "{a}{A}"},
		"cannot be called":              {Pattern: "{File}"},
		"not both":                      {Pattern: fits, Regex: "(?<a>.)"},
		"write it like":                 {Maps: []string{"a=inner"}},
		`no column "falt"`:              {Pattern: fits, Maps: []string{"falt:a=x"}},
		"values of fault are: a, b":     {Pattern: fits, Maps: []string{"fault:c=x"}},
		"a new name":                    {Pattern: fits, Maps: []string{"fault=bearing:7=x"}},
		"needs --unit":                  {Maps: []string{"state=life:..5=x"}},
		"007 and 7":                     {Pattern: fits, Unit: "bearing"},
		`no file has a channel "y"`:     {Channels: []string{"y"}},
		"found no recordings":           {Exclude: []string{"*.csv"}},
	} {
		_, err := Scan(t.Context(), dir, o)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want an error with %q", err, want)
		}
	}
}

func TestNotesFitOnAScreen(t *testing.T) {
	files := map[string]string{"fits_1.csv": plain}
	for i := range 200 {
		word := strings.Map(func(r rune) rune { return r - '0' + 'a' }, fmt.Sprint(i))
		files[word+"_bad.csv"] = "x\n1.5\n2.5\n" + word + "\n3.5\n"
		files[word+".csv"] = text(word+"p,"+word+"q", shaking, shaking)
	}
	d, err := Scan(t.Context(), testdir.Of(t, files), Options{Pattern: "{a}_{b}"})
	if err != nil {
		t.Fatal(err)
	}
	if notes := strings.Join(d.Notes, "\n"); len(d.Notes) > 10 || len(notes) > 1500 || !strings.Contains(notes, "more") {
		t.Error(notes)
	}
}

func FuzzOptions(f *testing.F) {
	f.Add("{a}/{b}_*.csv", "x=a+b:..5=c,d*=e", "x/y_z.csv")
	f.Fuzz(func(t *testing.T, text, codes, file string) {
		for _, o := range []Options{{Pattern: text}, {Regex: text}} {
			p, err := o.pattern()
			if err != nil || p == nil {
				continue
			}
			if values, err := p.match(file); err == nil && len(values) != len(p.names) {
				t.Fatalf("%q for the names %q", values, p.names)
			}
		}
		if codings, err := parseCodings([]string{codes}); err == nil && codings[0].find(file) >= len(codings[0].rules) {
			t.Fatal(codings)
		}
	})
}
