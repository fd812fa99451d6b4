package experiment

import (
	"fmt"
	"maps"
	"slices"

	"github.com/faultlab-go/faultlab/lib/param"
)

// points returns every combination of the lists. Keys are sorted, and the last varies fastest.
func points(lists param.Values) ([]param.Values, error) {
	flat := param.Values{}
	for name, list := range lists {
		if table, ok := list.(map[string]any); ok { // as TOML reads psd.max_hz without quotes
			for setting, list := range table {
				flat[name+"."+setting] = list
			}
		} else {
			flat[name] = list
		}
	}
	all := []param.Values{{}}
	for _, name := range slices.Sorted(maps.Keys(flat)) {
		values := param.Items(flat[name])
		if len(values) == 0 {
			return nil, fmt.Errorf("%s has no values; list at least one", name)
		}
		if len(all)*len(values) > MaxPoints {
			return nil, fmt.Errorf("the limit is %d combinations of settings in one grid or sweep", MaxPoints)
		}
		var longer []param.Values
		for _, point := range all {
			for _, value := range values {
				longer = append(longer, param.Overlay(point, param.Values{name: value}))
			}
		}
		all = longer
	}
	return all, nil
}
