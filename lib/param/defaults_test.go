package param

import (
	"fmt"
	"reflect"
	"testing"
)

type Schedule struct {
	Epochs int     `json:"epochs"`
	Rate   float64 `json:"rate"`
}

func (Schedule) Defaults() any { return Schedule{Epochs: 10, Rate: 0.1} }

type network struct {
	Schedule
	Nodes   int   `json:"nodes"`
	Shuffle *bool `json:"shuffle"`
}

func (network) Defaults() any { return network{Epochs: 40, Nodes: 8, Shuffle: new(true)} }

func TestFilled(t *testing.T) {
	type plain struct {
		Schedule
		hidden int
	}
	for _, c := range [][2]any{
		{network{}, network{Schedule{40, 0.1}, 8, new(true)}},
		{network{Rate: 2, Shuffle: new(false)}, network{Schedule{40, 2}, 8, new(false)}},
		{plain{hidden: 1}, plain{Schedule{10, 0.1}, 1}},
		{filter{}, filter{}},
		{nil, nil},
	} {
		if got := Filled(c[0]); !reflect.DeepEqual(got, c[1]) {
			t.Errorf("%+v became %+v, want %+v", c[0], got, c[1])
		}
	}
}

func ExampleFilled() {
	fmt.Println(Filled(Schedule{Rate: 0.5}))
	_, err := KindOf(Schedule{})(Values{"epochs": 0})
	fmt.Println(err)
	// Output:
	// {10 0.5}
	// epochs cannot be 0; omit it to get the default, 10
}
