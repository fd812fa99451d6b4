package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dataset/sigfile"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// A Setup says what to read of a catalog, and what machine it is of.
type Setup struct {
	feature.Machine          // what it leaves out comes from the catalog's columns
	Channels        []string // default: the column signal, if there is one, or else each file's only channel
	// Point is the column that names the place of the sensor. By default that is the channel's name in its file.
	Point string
}

// Keep is the [sigfile.Options.Keep] that reads nothing of a signal that is too long to analyse.
func Keep(length int, _ float64) int {
	if length > bearing.MaxSamples {
		return 0
	}
	return length
}

// Catalog returns the recordings of a catalog, in its order.
func Catalog(c *dataset.Catalog, s Setup) (recordings []Recording, err error) {
	if s.Point != "" {
		s.Point, err = c.Column(s.Point)
		if err != nil {
			return nil, err
		}
	}
	if s.Channels == nil {
		signal, _ := c.Column("signal") // with no such column, the empty name asks for the only channel
		s.Channels = []string{signal}
	}
	for _, r := range c.Recordings {
		file := r.Attr["file"]
		if file == "" || r.Attr["row"] != "" {
			file = r.ID
		}
		recordings = append(recordings, Recording{file, func(ctx context.Context) ([]Channel, error) { return s.load(ctx, c, r) }})
	}
	return recordings, nil
}

func (s Setup) load(ctx context.Context, c *dataset.Catalog, r dataset.Recording) ([]Channel, error) {
	machine, err := s.Describe(r.Attr)
	if err != nil {
		return nil, err
	}
	signals, _, err := c.LoadStart(ctx, r, s.Channels, Keep, nil)
	if err != nil {
		return nil, err
	}
	return lists.Map(signals, func(signal sigfile.Signal) Channel {
		channel := machine
		channel.Signal = signal
		column, _ := c.Column(signal.Name)
		channel.Name = cmp.Or(r.Attr[column], signal.Name)
		switch {
		case s.Point == "" && len(signals) == 1 && column == "signal":
			channel.Point = channel.Name
		case s.Point == "":
			channel.Point = signal.Name
		case len(signals) == 1:
			channel.Point = r.Attr[s.Point]
		default:
			channel.Point = r.Attr[s.Point] + " " + signal.Name
		}
		return channel
	}), nil
}

// Describe returns a channel that has only the speed and the bearing, for a row of a catalog or for none.
func (s Setup) Describe(row map[string]string) (c Channel, err error) {
	stated, err := strconv.ParseFloat(row["rpm"], 64)
	if s.RPM == 0 && err == nil && stated == 0 { // a stopped machine
		return c, nil
	}
	c.RPM, c.Orders, err = s.Resolve(row)
	if errors.Is(err, feature.ErrNoBearing) {
		return c, nil
	}
	return c, err
}

// File returns a recording of one machine, whose speed and bearing are those of the given channel.
// The points name the signals that read returns. With none, the signals that can be
// vibration are taken: not single numbers, and not times or counters.
func File(path string, machine Channel, points []string, read func(path string) ([]sigfile.Signal, error)) Recording {
	load := func(context.Context) (channels []Channel, err error) {
		signals, err := read(path)
		if err != nil {
			return nil, err
		}
		if points == nil {
			signals = lists.Filter(signals, mayVibrate)
		}
		if len(signals) == 0 {
			return nil, fmt.Errorf("%s contains no vibration, only single numbers, times or counters", path)
		}
		for i, signal := range signals {
			c := machine
			c.Signal = signal
			if points != nil {
				c.Point = points[i]
			} else if len(signals) > 1 { // an only channel is one point, whatever each file calls it
				c.Point = signal.Name
			}
			channels = append(channels, c)
		}
		return channels, nil
	}
	return Recording{path, load}
}

func mayVibrate(s sigfile.Signal) bool {
	x := s.Samples
	if len(x) == 0 { // an image, or too long: the analysis says so
		return true
	}
	return len(x) > 1 && (x[0] == x[len(x)-1] || !slices.IsSorted(x))
}
