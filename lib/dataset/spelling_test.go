package dataset

import (
	"fmt"
	"strings"
	"testing"
)

// withUnits returns a catalog of files and a feature table, each with the given units.
func withUnits(t *testing.T, units string) []*Catalog {
	t.Helper()
	var catalogs []*Catalog
	for _, first := range []string{"file", "rms"} {
		text := first + ",unit,load\n"
		for i, unit := range strings.Split(units, ",") {
			text += fmt.Sprintf("%d.5,%s,1.%s\n", i, unit, strings.Repeat("0", i+1))
		}
		catalogs = append(catalogs, catalogOf(t, map[string]string{"c.csv": text}))
	}
	return catalogs
}

func TestNamesMergeOnlyWhereTheySurelyMeanOneThing(t *testing.T) {
	for units, want := range map[string]string{
		"Inner,inner ,INNER":                  "inner,inner,inner",
		"B 1,b1,B 1":                          "B 1,B 1,B 1",
		"None,none,3":                         "none,none,3",
		"1 11,11 1,111,1  11":                 "1 11,11 1,111,1 11",
		"B1 11,b11 1,b1 11":                   "b1 11,b11 1,b1 11",
		"1_0,10,1e1":                          "1_0,10,1e1",
		"007,1.10,-0.50,12":                   "007,1.10,-0.50,12",
		"90071992547409921,90071992547409922": "90071992547409921,90071992547409922",
	} {
		for _, c := range withUnits(t, units) {
			got := strings.Join(values(c, "unit"), ",")
			if _, err := c.NameColumn("Unit"); err != nil || got != want {
				t.Errorf("%s: got %s, %v; want %s", units, got, err, want)
			}
		}
	}
}

func TestSpellingsOfOneNumberStopOnlyTheirOwnColumn(t *testing.T) {
	for units, want := range map[string]string{
		"1.1,1.2,1.10": "1.1 and 1.10",
		"7,007,x":      "007 and 7",
		"7,7.0":        "7 and 7.0",
		"ball,ball.":   "ball and ball.",
	} {
		for _, c := range withUnits(t, units) {
			if got := strings.Join(values(c, "unit"), ","); got != units {
				t.Errorf("%s became %s", units, got)
			}
			_, err := c.NameColumn("unit")
			wantError(t, err, want)
			_, err = c.Where(map[string][]string{"unit": {strings.Split(units, ",")[0]}})
			wantError(t, err, want)
			if _, err := c.NameColumn(c.Columns[0]); err != nil {
				t.Error(err)
			}
		}
	}
}
