package draft

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
	"github.com/faultlab-go/faultlab/lib/dataset/sigfile"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// addRates adds the column of rates. A stated rate is for the files that give none that can be
// believed. Where there are no such files, it can only be meant to overrule them all.
func (d *Draft) addRates(chosen []track, stated float64) {
	if cell.Find(d.header, "rate") >= 0 {
		return
	}
	rates := lists.Map(d.rows, func(r row) float64 { return r.rate(chosen) })
	overrules := !slices.Contains(rates, 0)
	var replaced, kept []remark
	for i, r := range d.rows {
		if stated == 0 {
			break
		}
		own := cmp.Or(chosen[0].in[r.survey], &outline{}).FileRate
		differs := own != 0 && math.Abs(own-stated) > sigfile.RateTolerance*stated
		why := fmt.Sprintf("the file says %.6g Hz, but --rate says %.6g Hz", own, stated)
		if rates[i] == 0 || overrules {
			rates[i] = stated
		}
		if differs && rates[i] == stated {
			replaced = append(replaced, remark{r.file, why})
		} else if differs {
			kept = append(kept, remark{r.file, why})
		}
	}
	d.noteFiles("used --rate for", replaced, "")
	d.noteFiles("kept the rate stated in", kept, "to override it, use the rate column of the catalog")
	d.Rates = lists.Distinct(rates)
	d.add("rate", func(i int) string {
		text := strconv.FormatFloat(rates[i], 'f', -1, 64)
		switch {
		case rates[i] == 0:
			return ""
		case cell.Doubtful(text):
			return text + "0"
		}
		return text
	})
}

// rate returns the rate that the row's channels agree on, if it can be believed, or else 0.
func (r row) rate(chosen []track) float64 {
	rates := lists.Keys(chosen, func(t track) float64 {
		c := t.in[r.survey]
		if c == nil || c.Doubtful {
			return 0
		}
		return c.FileRate
	})
	if len(rates) != 1 {
		return 0
	}
	return rates[0]
}

// addReading adds the columns that make a study read the files as they were read here, and passes on the reader's notes.
func (d *Draft) addReading(encoding string) {
	if slices.ContainsFunc(d.rows, func(r row) bool { return r.time != "" }) {
		d.add("time_column", func(i int) string { return d.rows[i].time })
	}
	if encoding != "" {
		d.add("encoding", func(int) string { return encoding })
	}
	var remarks []remark
	for _, r := range d.rows {
		for _, note := range r.notes {
			remarks = append(remarks, remark{r.file, note})
		}
	}
	d.noteFiles("in", remarks, "")
}
