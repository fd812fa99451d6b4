package bearing

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Geometry describes a bearing whose inner race turns.
type Geometry struct {
	Balls       int     // rolling elements in one row
	Ball, Pitch float64 // diameters, in any one unit
	Angle       float64 // of contact, in degrees
}

// Orders are a bearing's fault frequencies, in multiples of the shaft speed.
type Orders struct {
	BPFI float64 `json:"bpfi"` // balls passing a point of the inner race
	BPFO float64 `json:"bpfo"` // balls passing a point of the outer race
	BSF  float64 `json:"bsf"`  // a ball's spin; its defect strikes twice a spin
	FTF  float64 `json:"ftf"`  // the cage's turn
}

// Orders returns the fault orders of g when nothing slips.
func (g Geometry) Orders() Orders {
	r := g.Ball / g.Pitch * math.Cos(g.Angle*math.Pi/180)
	n := float64(g.Balls)
	return Orders{BPFI: n * (1 + r) / 2, BPFO: n * (1 - r) / 2, BSF: g.Pitch / g.Ball * (1 - r*r) / 2, FTF: (1 - r) / 2}
}

// Slipped returns the orders when the cage lags by the given share of its
// speed. BPFI then rises as BPFO falls, for their sum is the number of balls.
func (o Orders) Slipped(slip float64) Orders {
	return Orders{BPFI: o.BPFI + slip*o.BPFO, BPFO: o.BPFO * (1 - slip), BSF: o.BSF * (1 - slip), FTF: o.FTF * (1 - slip)}
}

// Validate refuses orders that no bearing has.
func (o Orders) Validate() error {
	if !(o.BPFO >= 1 && o.BPFI >= o.BPFO && o.BPFI <= 100 && o.BSF >= 0.5 && o.BSF <= 50 && o.FTF >= 0.1 && o.FTF < 1) {
		return fmt.Errorf("no bearing has the orders BPFI %.4g, BPFO %.4g, BSF %.4g and FTF %.4g: "+
			"they are multiples of the shaft speed, not Hz, with 1 ≤ BPFO ≤ BPFI ≤ 100, 0.5 ≤ BSF ≤ 50 and 0.1 ≤ FTF < 1", o.BPFI, o.BPFO, o.BSF, o.FTF)
	}
	return nil
}

// table holds nominal geometries in millimetres. Makers differ a little.
var table = map[string]Geometry{
	"6203":   {8, 6.7462, 28.4988, 0},
	"6204":   {8, 7.938, 34.5, 0},
	"6205":   {9, 7.94, 39.0398, 0},
	"6206":   {9, 9.525, 46, 0},
	"6207":   {9, 11.112, 53.5, 0},
	"ER12K":  {8, 7.9375, 33.4772, 0},
	"ER16K":  {9, 7.9375, 38.5064, 0},
	"MFPT":   {8, 5.969, 31.623, 0},
	"UER204": {8, 7.92, 34.55, 0},
	"ZA2115": {16, 8.4074, 71.501, 15.17},
}

// Designations lists the bearings that Lookup knows.
func Designations() []string { return slices.Sorted(maps.Keys(table)) }

// suffix matches what may follow a designation with no separator, such as DDU, LLUC3 or 2RS1.
// Further digits would name another bearing.
var suffix = regexp.MustCompile(`^(2[RZ].*|[A-Z].*|)$`)

// Lookup returns the orders of a common bearing. Letter case, a maker's name in
// front and a suffix for seals or clearance do not matter: "SKF 6205-2RS" and "6205DDU" are 6205.
func Lookup(designation string) (Orders, error) {
	words := strings.FieldsFunc(strings.ToUpper(designation), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		for _, name := range Designations() {
			for _, written := range []string{word, strings.Join(words[i:min(i+2, len(words))], "")} {
				rest, ok := strings.CutPrefix(written, name)
				if ok && suffix.MatchString(rest) {
					return table[name].Orders(), nil
				}
			}
		}
	}
	return Orders{}, fmt.Errorf("unknown bearing %q: choose from %s, or give its geometry or its orders", designation, strings.Join(Designations(), ", "))
}

// Resolve returns the orders of a bearing from the most exact of its three
// descriptions that is not empty: "BPFI,BPFO,BSF,FTF", "N,BALL,PITCH,ANGLE" or
// a designation.
func Resolve(orders, geometry, designation string) (Orders, error) {
	switch {
	case orders != "":
		return parseOrders(orders)
	case geometry != "":
		return parseGeometry(geometry)
	}
	return Lookup(designation)
}

func parseGeometry(text string) (Orders, error) {
	v, err := fourNumbers(text, "N,BALL,PITCH,ANGLE")
	if err != nil {
		return Orders{}, err
	}
	if !(v[0] == math.Trunc(v[0]) && v[0] >= 3 && v[0] <= 100 && v[1] > 0 && v[1] < v[2] && v[3] >= 0 && v[3] <= 90) {
		return Orders{}, fmt.Errorf("no bearing has the geometry %q: expected 3 to 100 balls, a ball diameter below the pitch diameter and an angle from 0 to 90 degrees", text)
	}
	o := Geometry{int(v[0]), v[1], v[2], v[3]}.Orders()
	return o, o.Validate()
}

func parseOrders(text string) (Orders, error) {
	v, err := fourNumbers(text, "BPFI,BPFO,BSF,FTF")
	if err != nil {
		return Orders{}, err
	}
	o := Orders{v[0], v[1], v[2], v[3]}
	return o, o.Validate()
}

func fourNumbers(text, form string) (v [4]float64, err error) {
	fields := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
	for i := 0; i < len(v) && len(fields) == len(v) && err == nil; i++ {
		v[i], err = strconv.ParseFloat(fields[i], 64)
	}
	if err != nil || len(fields) != len(v) {
		return v, fmt.Errorf("%q is not %s: expected four numbers, with decimal points", text, form)
	}
	return v, nil
}
