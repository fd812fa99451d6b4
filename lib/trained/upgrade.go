package trained

import (
	"maps"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/param"
)

// format1Features holds, by kind, the settings that a feature set has gained since
// format 1, with the values that give the features of that time.
var format1Features = map[string]param.Values{
	"envelope": {"speed_range": 0.0, "strong_slip": 0.0, "strength": false},
}

func knownFormat(text string) bool {
	format, err := strconv.Atoi(text)
	return err == nil && format >= 1 && format <= Format
}

// upgrade fills in the settings that make a model of an earlier format predict as it did.
func (t *Model) upgrade() {
	for i, f := range t.Features {
		_, own := t.Own[f.Kind]
		if t.Format > 1 || own || format1Features[f.Kind] == nil {
			continue
		}
		settings := maps.Clone(format1Features[f.Kind])
		maps.Copy(settings, f.Settings)
		t.Features[i].Settings = settings
	}
}
