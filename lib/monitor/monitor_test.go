package monitor_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/monitor"
	"github.com/faultlab-go/faultlab/lib/param"
)

// recording returns one second of a motor, whose sensors hear an outer-race fault at the given sizes.
func recording(file string, sizes ...float64) monitor.Recording {
	const rate, shaft = 12000, 29.2
	orders, _ := bearing.Lookup("6205")
	var channels []monitor.Channel
	for point, size := range sizes {
		x, rng := make([]float64, rate), param.Rand(1, file, point)
		for i := range x {
			at := float64(i) / rate
			since := math.Mod(at, 1/(orders.BPFO*shaft))
			x[i] = rng.NormFloat64() + math.Sin(2*math.Pi*shaft*at) + size*exact.Exp(-900*since)*math.Sin(2*math.Pi*3500*since)
		}
		signal := dataset.Signal{Rate: rate, Samples: x}
		channels = append(channels, monitor.Channel{Signal: signal, Point: fmt.Sprint(point), RPM: 60 * shaft, Orders: orders})
	}
	return monitor.Recording{File: file, Load: func(context.Context) ([]monitor.Channel, error) { return channels, nil }}
}

func TestNearestSensorIsNamed(t *testing.T) {
	recordings := []monitor.Recording{recording("new", 0, 0, 0, 0), recording("worn", 6, 20, 2.5, 0)}
	findings, err := monitor.Diagnose(t.Context(), recordings, monitor.Baseline{First: 1})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"inconclusive 1 false", "outer 1 true", "inconclusive 1 false", "healthy  false"} {
		f := findings[4+i]
		got := fmt.Sprintf("%s %s %v", f.Verdict, f.Nearest, f.FirstAlarm)
		if got != want {
			t.Errorf("point %d is %q, want %q: %s", i, got, want, f.Reason)
		}
	}
}
