package feature

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset"
)

func TestColumnsOfATable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.csv")
	const text = "D,fault,b,load,c,a\n4.5,x,2.5,9,3.5,1.5\n8.5,y,06,9,7.5,5.5\n1,y,2,9,n/a,4\n"
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	c, err := dataset.ReadCatalog(path)
	if err != nil {
		t.Fatal(err)
	}
	const gap = `column c contains "n/a", which is not a finite number`
	for want, use := range map[string][]string{
		"[4.5 1.5 2.5][8.5 5.5 6][1 4 2]": {"b", "a", "d"},
		"[1.5 3.5][5.5 7.5]" + gap:        {"a", "c"},
		"[2.5 3.5][6 7.5]" + gap:          {"b", "c"},
		"[2.5 9][6 9][2 9]":               {"L*", "b"},
	} {
		got := ""
		for _, r := range c.Recordings {
			row, err := Columns{Use: use}.Extract(nil, Window{Attr: r.Attr, Numbers: r.Numbers})
			if err != nil {
				got += err.Error()
				continue
			}
			got += fmt.Sprint(row)
			_ = append(row, -1) // it must not reach the table
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", use, got, want)
		}
	}
}
