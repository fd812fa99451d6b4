package experiment

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/param"
)

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func noise(seed uint64, samples int, gain float64) string {
	rng, text := param.Rand(seed), []byte("x\n")
	for range samples {
		text = fmt.Appendf(text, "%.5f\n", gain*rng.NormFloat64())
	}
	return string(text)
}

// folder writes the files 0.csv to 5.csv, a unit each, and returns their manifest.
func folder(t *testing.T, rates ...int) *Manifest {
	t.Helper()
	m := parse(t, "name = 'own'\n[data]\ncatalog = 'catalog.csv'\nchannels = ['x']\nwindow = 100\nlabel = 'Class'\nunit = 'unit'\n[[model]]\nkind = 'knn'\nfeatures = ['time']")
	m.Dir = t.TempDir()
	catalog := "file,class,unit,rate\n"
	for i := range 6 {
		write(t, m.Dir, fmt.Sprint(i, ".csv"), noise(uint64(i), 1000, float64(1+i%2)))
		catalog += fmt.Sprintf("%d.csv,%s,u%d,%d\n", i, []string{"good", "bad", "Good ", "BAD"}[i%4], i, append(rates, 1000)[i%(len(rates)+1)])
	}
	write(t, m.Dir, "catalog.csv", catalog)
	return m
}

func checks(found []audit.Finding) string {
	var names []string
	for _, f := range found {
		names = append(names, f.Check)
	}
	return strings.Join(names, " ")
}

func TestChangedFileIsReadAgain(t *testing.T) {
	m, cached := folder(t), withCache(t)
	first := run(t, m, cached)
	if len(first.Task.Classes()) != 2 || len(first.Inputs) != 6 || checks(first.Audit) != "level" {
		t.Errorf("classes %q, inputs %v, audit %v", first.Task.Classes(), first.Inputs, first.Audit)
	}
	write(t, m.Dir, "0.csv", noise(9, 1000, 2))
	if got := figures(run(t, m, cached)); reflect.DeepEqual(got, figures(first)) || !reflect.DeepEqual(got, figures(run(t, m, Options{}))) {
		t.Error("the scores are stale")
	}
}

func TestFaultyRecordingStopsTheRun(t *testing.T) {
	for want, text := range map[string]string{
		"NaN":                              noise(9, 500, 1) + "NaN\n" + noise(9, 500, 1)[2:],
		"shorter than a window":            noise(9, 99, 1),
		"copies in both training and test": noise(0, 1000, -3),
	} {
		m := folder(t)
		write(t, m.Dir, "3.csv", text)
		if _, err := Run(t.Context(), m, Options{NoCache: true}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "3.csv") {
			t.Errorf("got %v, want %q and the file", err, want)
		}
	}
}

func TestDeadChannelIsReported(t *testing.T) {
	m := folder(t)
	write(t, m.Dir, "3.csv", noise(0, 1000, 0))
	if found := run(t, m, Options{}).Audit; checks(found) != "level dead" || !strings.Contains(found[1].Detail, "3.csv") {
		t.Errorf("got %v", found)
	}
}

func TestMixedRates(t *testing.T) {
	m := folder(t, 4000)
	if _, err := Run(t.Context(), m, Options{NoCache: true}); err == nil || !strings.Contains(err.Error(), "4000 Hz in 0.csv and at 1000 Hz in 1.csv") {
		t.Errorf("got %v", err)
	}
	if found, err := Audit(t.Context(), m, Options{NoCache: true}); checks(found) != "attribute level rates" {
		t.Errorf("got %v, %v", found, err)
	}
	m.Data.Rate = 1000
	r := run(t, m, Options{})
	if r.Task.Len() != 3*2+3*10 || slices.ContainsFunc(r.Audit, func(f audit.Finding) bool { return f.Level != audit.Warning }) {
		t.Errorf("%d windows after resampling; audit %v", r.Task.Len(), r.Audit)
	}
}

func TestCleanFleetPassesTheAudit(t *testing.T) {
	m := parse(t, smallFleet)
	m.Splits, m.Data.Simulator = nil, param.Values{"seconds": 0.2}
	if found, err := Audit(t.Context(), m, Options{NoCache: true}); err != nil || len(found) > 0 {
		t.Errorf("got %v, %v", found, err)
	}
}

func TestLabelIsNoFeature(t *testing.T) {
	m := parse(t, "name = 'table'\n[data]\ncatalog = 'table.csv'\nlabel = 'class'\nunit = 'unit'\n[feature.columns]\nuse = ['*']")
	m.Dir = t.TempDir()
	write(t, m.Dir, "table.csv", "class,unit,b,a\n0,1,5,6\n0,2,7,8\n1,3,9,1\n1,4,2,3\n")
	s, err := Open(t.Context(), m, Options{NoCache: true})
	if err != nil {
		t.Fatal(err)
	}
	if d, err := s.Features(t.Context(), "columns"); err != nil || !slices.Equal(d.Columns(), []string{"a", "b"}) || !slices.Equal(d.X()[1], []float64{8, 7}) {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestTablesThatLeakAreStopped(t *testing.T) {
	for _, c := range []struct {
		use, want string
		copied    bool
	}{
		{`'x*'`, "", false},
		{`'x*', 'i*'`, "column id a feature, but this column always increases", false},
		{`'x*', 'c*'`, "column code a feature, but this column reveals the label", false},
		{`'*', 'code', 'id'`, "", false},
		{`'x*'`, "copies in both training and test: (row 1, row 6)", true},
	} {
		m := parse(t, "name = 'table'\n[data]\ncatalog = 'table.csv'\nlabel = 'class'\nunit = 'unit'\n[[model]]\nkind = 'knn'\nfeatures = ['columns']\n[feature.columns]\nuse = ["+c.use+"]")
		m.Dir = t.TempDir()
		table := "id,code,class,unit,x1,x2,x3\n"
		for i := range 30 {
			rng := param.Rand(uint64(i))
			if c.copied && i == 5 {
				rng = param.Rand(0)
			}
			table += fmt.Sprintf("%d,%d,%[2]d,%d,%v,%v,%v\n", i, i/15, i/5, rng.Float64(), rng.Float64(), rng.Float64())
		}
		write(t, m.Dir, "table.csv", table)
		if _, err := Run(t.Context(), m, Options{NoCache: true}); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("use = [%s]: got %v, want %q", c.use, err, c.want)
		}
	}
}

func TestUnitCalledWindowIsNotShuffled(t *testing.T) {
	m := parse(t, "name = 'table'\n[data]\ncatalog = 'table.csv'\nlabel = 'class'\nunit = 'window'")
	m.Dir = t.TempDir()
	write(t, m.Dir, "table.csv", "class,window\n"+strings.Repeat("a,1\na,2\nb,3\nb,4\n", 3))
	if _, err := Open(t.Context(), m, Options{NoCache: true}); err == nil || !strings.Contains(err.Error(), "rename the column") {
		t.Errorf("got %v", err)
	}
}

func TestTooManyClassesOrInnerFolds(t *testing.T) {
	table := "class,unit,x\n"
	for i := range 1100 {
		table += fmt.Sprintf("%d,%d,%[2]d\n", i%2, i)
	}
	for label, want := range map[string]string{"class": "set folds or inner_folds", "x": "limit is 1000 classes"} {
		m := parse(t, "name = 'table'\n[data]\ncatalog = 'table.csv'\nlabel = '"+label+"'\nunit = 'unit'\n[feature.columns]\nuse = ['x']")
		m.Splits = []Split{{LeaveOneOut: true}}
		m.Dir, m.Models = t.TempDir(), []Model{{Kind: "knn", Features: []string{"columns"}, Grid: param.Values{"k": []int{1, 3}}}}
		write(t, m.Dir, "table.csv", table)
		if _, err := Run(t.Context(), m, Options{NoCache: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
