package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/monitor"
)

// Findings writes diagnoses as CSV, one row per channel of each recording.
func Findings(w io.Writer, findings []monitor.Finding) error {
	header := []string{"file", "channel", "point", "verdict", "first_alarm", "nearest", "rpm", "rms"}
	for _, fault := range bearing.Faults {
		header = append(header, fault+"_db")
	}
	s := newSheet(w, append(header, "series_orders", "reason")...)
	for _, f := range findings {
		numbers := make([]string, 2+len(bearing.Faults))
		if f.RPM > 0 {
			numbers[0], numbers[1] = fmt.Sprintf("%.1f", f.RPM), fmt.Sprintf("%.4g", f.RMS)
		}
		for i, e := range f.Evidence {
			numbers[2+i] = fmt.Sprintf("%.1f", e.Score)
		}
		orders := lists.Map(f.Series, func(s bearing.Series) string { return fmt.Sprintf("%.3f", s.Order) })
		s.row(f.File, f.Channel, f.Point, f.Verdict, f.FirstAlarm, f.Nearest, numbers, strings.Join(orders, " "), f.Reason)
	}
	return s.close()
}

// Verdicts counts the verdicts at each measuring point, and names the file of its first alarm.
func Verdicts(findings []monitor.Finding) *figure.Table {
	verdicts := lists.Keys(findings, func(f monitor.Finding) string { return f.Verdict })
	table := figure.NewTable(slices.Concat([]string{"point"}, verdicts, []string{"first alarm"})...)
	for _, point := range lists.GroupBy(findings, func(f monitor.Finding) string { return f.Point }) {
		counts, first := map[string]int{}, "none"
		for _, f := range point {
			counts[f.Verdict]++
			if f.FirstAlarm {
				first = f.File
			}
		}
		row := []any{cmp.Or(point[0].Point, point[0].Channel)}
		for _, verdict := range verdicts {
			row = append(row, counts[verdict])
		}
		table.Row(append(row, first)...)
	}
	return table
}

// MaxTrendPoints is the most measuring points that [Trend] draws.
const MaxTrendPoints = 16

// Trend draws each fault's score over the recordings, with one panel per measuring point and
// its first alarm marked. Where the bearing is unknown it draws the highest series.
func Trend(findings []monitor.Finding) *figure.Figure {
	const title = "The evidence for each fault over time"
	place := map[string]float64{}
	for i, file := range lists.Keys(findings, func(f monitor.Finding) string { return f.File }) {
		place[file] = float64(i + 1)
	}
	running := lists.Filter(findings, func(f monitor.Finding) bool {
		return f.Verdict != monitor.Failed && f.Verdict != bearing.Stopped
	})
	points := lists.GroupBy(running, func(f monitor.Finding) string { return f.Point })
	if len(points) == 0 || len(points) > MaxTrendPoints {
		err := fmt.Errorf("a trend shows 1 to %d measuring points of running machines, and there are %d", MaxTrendPoints, len(points))
		return figure.New(title, "", "").Fail(err)
	}
	top := 2 * bearing.Weak
	for _, f := range running {
		for _, e := range f.Evidence {
			top = max(top, e.Score)
		}
		top = max(top, highestSeries(f))
	}
	columns := min(len(points), 2)
	rows := math.Ceil(float64(len(points)) / float64(columns))
	return figure.Panels(title, columns, points, func(point []monitor.Finding) *figure.Figure {
		return trendPanel(point, place).YRange(0, 1.05*top).XRange(0, float64(len(place)+1))
	}).Size(10, 1.2+2.6*rows)
}

// trendPanel draws one point. Place gives each file's number.
func trendPanel(point []monitor.Finding, place map[string]float64) *figure.Figure {
	title := cmp.Or(point[0].Point, point[0].Channel)
	first := slices.IndexFunc(point, func(f monitor.Finding) bool { return f.FirstAlarm })
	if first >= 0 {
		title += fmt.Sprintf(": %s from recording %g", point[first].Verdict, place[point[first].File])
	}
	plot := figure.New(title, "recording", "score (dB)")
	places := func(findings []monitor.Finding) []float64 {
		return lists.Map(findings, func(f monitor.Finding) float64 { return place[f.File] })
	}
	known := lists.Filter(point, func(f monitor.Finding) bool { return len(f.Evidence) > 0 })
	if len(known) == 0 {
		return plot.Line("highest series", places(point), lists.Map(point, highestSeries))
	}
	for _, fault := range bearing.Faults {
		plot.Line(fault, places(known), lists.Map(known, func(f monitor.Finding) float64 { return f.Of(fault).Score }))
	}
	if first >= 0 {
		plot.Mark("first alarm", place[point[first].File])
	}
	return plot
}

func highestSeries(f monitor.Finding) float64 {
	if len(f.Series) == 0 {
		return 0
	}
	return f.Series[0].Score
}
