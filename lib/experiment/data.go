package experiment

import (
	"context"
	"fmt"
	"slices"

	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
)

// Task returns the task of the manifest's [data]. Its recordings have not been read yet.
func (m *Manifest) Task(ctx context.Context, o Options) (*task.Task, error) {
	c, err := m.catalog(ctx, o)
	if err != nil {
		return nil, err
	}
	d := m.Data
	spec := d.spec()
	splits, err := m.splitPoints()
	if err != nil {
		return nil, err
	}
	for _, s := range splits {
		if s.Overlap != nil && *s.Overlap != d.Overlap && !slices.Contains(spec.Overlaps, *s.Overlap) {
			spec.Overlaps = append(spec.Overlaps, *s.Overlap)
		}
	}
	t, err := task.New(c, spec)
	if err != nil {
		return nil, err
	}
	if unit := t.Spec().Unit; unit == byWindow || unit == byStretch {
		return nil, fmt.Errorf("unit: %q has a special meaning in hold_out, where it puts each unit in both training "+
			"and test; rename the column", unit)
	}
	t = t.Matching(d.Where)
	return t, t.Err()
}

func (d Data) spec() task.Spec {
	return task.Spec{Label: d.Label, Unit: d.Unit, Framing: d.Framing, Seconds: d.WindowSeconds,
		Shared: param.Texts(d.Shared), Targets: d.Targets, Detect: d.Detect, Confirmed: d.Confirmed}
}
