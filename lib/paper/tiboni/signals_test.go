package tiboni

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dsp"
)

// A survey holds the tests of the nominal bench, by condition and channel.
type survey map[[2]string][]dataset.Signal

func surveyBench(t *testing.T) survey {
	t.Helper()
	s := survey{}
	c := Pneumatic{Cylinders: 1, Sessions: 1, Tests: 8, Variation: new(0.0)}.Catalog(1)
	for _, r := range c.Recordings {
		for _, signal := range benchTest(t, c, r.ID, sensors...) {
			key := [2]string{r.Attr["condition"], signal.Name}
			s[key] = append(s[key], signal)
		}
	}
	return s
}

// mean returns a statistic's mean over the tests.
func (s survey) mean(condition, channel string, statistic func([]float64) float64) float64 {
	var values []float64
	for _, signal := range s[[2]string{condition, channel}] {
		values = append(values, statistic(signal.Samples))
	}
	return stat.Mean(values, nil)
}

// band returns the PSD in dB from low to high Hz: its mean, and its standard deviation over the tests.
func (s survey) band(condition, channel string, low, high float64) (level, spread float64) {
	bins := map[int][]float64{}
	for _, signal := range s[[2]string{condition, channel}] {
		n := map[float64]int{labRate: 1024, arduinoRate: 256}[signal.Rate]
		for k, power := range dsp.Welch(signal.Samples, dsp.InteriorHann(n), n/2, signal.Rate) {
			hz := float64(k) * signal.Rate / float64(n)
			if hz >= low && hz <= high {
				bins[k] = append(bins[k], 10*math.Log10(power))
			}
		}
	}
	for _, values := range bins {
		mean, sd := stat.MeanStdDev(values, nil)
		level += mean / float64(len(bins))
		spread += sd / float64(len(bins))
	}
	return level, spread
}

func (s survey) level(condition, channel string, low, high float64) float64 {
	level, _ := s.band(condition, channel, low, high)
	return level
}

// peak returns how many dB the PSD near hz stands above the higher of its two sides.
func (s survey) peak(condition, channel string, hz float64) float64 {
	side := hz / 4
	near := func(at float64) float64 { return s.level(condition, channel, at-1.1, at+1.1) }
	return near(hz) - max(near(hz-side-2), near(hz+side+2))
}

func rms(x []float64) float64      { return floats.Norm(x, 2) / math.Sqrt(float64(len(x))) }
func skewness(x []float64) float64 { return stat.Skew(x, nil) }
func kurtosis(x []float64) float64 { return stat.ExKurtosis(x, nil) + 3 }

var (
	looseScrews = []string{"screws-ant", "screws-post", "screws-both"}
	airLeaks    = []string{"air-ant", "air-post", "air-both"}
	tightScrews = append([]string{"normal"}, airLeaks...)
)

// exceeds fails the test unless a exceeds b.
func exceeds(t *testing.T, a, b float64, what ...any) {
	t.Helper()
	if !(a > b) {
		t.Errorf("%v: %.3g does not exceed %.3g", what, a, b)
	}
}

// Each subtest is a statement of the paper's section 2.4.
func TestSpectraAreAsThePaperDescribes(t *testing.T) {
	s := surveyBench(t)
	t.Run("high frequencies matter on the body and not on the rod", func(t *testing.T) {
		tilt := func(channel string) float64 {
			return s.level("normal", channel, 400, 1000) - s.level("normal", channel, 0, 100)
		}
		exceeds(t, -25, tilt("Mr"))
		exceeds(t, tilt("Mb"), -10)
	})
	t.Run("loose screws raise the body's high frequencies, and of the low ones those near 20 Hz", func(t *testing.T) {
		for _, c := range looseScrews {
			rise := func(low, high float64) float64 {
				return s.level(c, "Mb", low, high) - s.level("normal", "Mb", low, high)
			}
			exceeds(t, rise(200, 1000), 15, c)
			exceeds(t, 5, math.Abs(rise(30, 80)), c)
			exceeds(t, rise(15, 25), rise(30, 80), c)
		}
	})
	t.Run("leaks lower the spectrum, and two leaks lower it most", func(t *testing.T) {
		for _, channel := range []string{"Mr", "Mb"} {
			for _, band := range [][2]float64{{0, 50}, {50, 100}, {100, 200}, {200, 500}, {500, 1000}} {
				if channel == "Mr" && band[0] == 500 { // the rod has next to nothing there
					continue
				}
				level := func(c string) float64 { return s.level(c, channel, band[0], band[1]) }
				for _, c := range airLeaks[:2] {
					exceeds(t, level("normal"), level(c), channel, band, c)
					exceeds(t, level(c), level("air-both"), channel, band, c)
				}
			}
		}
	})
	t.Run("the Arduino's spectra are highest with all screws loose, and lowest with two leaks", func(t *testing.T) {
		for _, channel := range []string{"Az", "Axyz"} {
			var levels []float64
			for _, c := range conditions {
				levels = append(levels, s.level(c, channel, 5, 250))
			}
			highest, lowest := conditions[floats.MaxIdx(levels)], conditions[floats.MinIdx(levels)]
			if highest != "screws-both" || lowest != "air-both" {
				t.Errorf("%s is highest in %s and lowest in %s", channel, highest, lowest)
			}
		}
	})
	t.Run("all screws loose stands apart in Axyz, and less in Az", func(t *testing.T) {
		lead := func(channel string) float64 {
			next := max(s.level("screws-ant", channel, 5, 250), s.level("screws-post", channel, 5, 250))
			return s.level("screws-both", channel, 5, 250) - next
		}
		exceeds(t, lead("Axyz"), 4)
		exceeds(t, lead("Axyz"), lead("Az"))
	})
	t.Run("Axyz has a peak at 13 Hz, except with all screws loose", func(t *testing.T) {
		for _, c := range conditions {
			peak := s.peak(c, "Axyz", 13)
			if (peak > 0) != (c != "screws-both") {
				t.Errorf("%s: the peak is %.1f dB", c, peak)
			}
		}
	})
	t.Run("the peak near 39 Hz is in Mb and Az, and weaker in Axyz", func(t *testing.T) {
		for _, c := range conditions {
			exceeds(t, s.peak(c, "Mb", 39), 6, c)
			exceeds(t, s.peak(c, "Az", 39), 6, c)
			exceeds(t, s.peak(c, "Az", 39), s.peak(c, "Axyz", 39)+3, c)
		}
		for _, c := range tightScrews { // unlike in the paper, a rattle hides it in Axyz
			exceeds(t, s.peak(c, "Axyz", 39), 0, c)
		}
	})
	t.Run("Az varies more between tests than Mb", func(t *testing.T) {
		for _, c := range conditions {
			_, az := s.band(c, "Az", 5, 250)
			_, mb := s.band(c, "Mb", 5, 250)
			exceeds(t, az, mb, c)
		}
	})
}

// Each subtest is a statement of the paper's section 2.5 or 3.2.
func TestStatisticsAreAsThePaperDescribes(t *testing.T) {
	s := surveyBench(t)
	t.Run("the RMS is higher on the rod, where leaks lower it", func(t *testing.T) {
		for _, c := range conditions {
			exceeds(t, s.mean(c, "Mr", rms), s.mean(c, "Mb", rms), c)
		}
		for _, c := range airLeaks[:2] {
			exceeds(t, 0.97*s.mean("normal", "Mr", rms), s.mean(c, "Mr", rms), c)
			exceeds(t, 0.97*s.mean(c, "Mr", rms), s.mean("air-both", "Mr", rms), c)
		}
	})
	t.Run("on the body the RMS is highest with all screws loose", func(t *testing.T) {
		for _, channel := range []string{"Mb", "Az", "Axyz"} {
			for _, c := range slices.Concat(tightScrews, looseScrews[:2]) {
				exceeds(t, s.mean("screws-both", channel, rms), 1.1*s.mean(c, channel, rms), channel, c)
			}
		}
	})
	t.Run("Az has the intensity of Mb, and its RMS separates conditions better than that of Axyz", func(t *testing.T) {
		for _, c := range tightScrews { // unlike in the paper, Az reads half of a rattle
			exceeds(t, s.mean(c, "Az", rms), 0.8*s.mean(c, "Mb", rms), c)
		}
		for _, c := range conditions[1:] {
			change := func(channel string) float64 {
				return math.Abs(math.Log(s.mean(c, channel, rms) / s.mean("normal", channel, rms)))
			}
			exceeds(t, change("Az"), change("Axyz"), c)
		}
	})
	t.Run("leaks skew the rod's signal, and loose screws the body's", func(t *testing.T) {
		skew := func(c, channel string) float64 { return math.Abs(s.mean(c, channel, skewness)) }
		for _, c := range airLeaks {
			exceeds(t, skew(c, "Mr"), skew("normal", "Mr"), c)
		}
		for _, c := range looseScrews {
			exceeds(t, skew(c, "Mb"), skew("normal", "Mb")+0.5, c)
			exceeds(t, skew(c, "Az"), skew("normal", "Az")+0.5, c)
			exceeds(t, skew(c, "Axyz"), skew(c, "Az"), c)
		}
	})
	t.Run("the kurtosis is far above 3", func(t *testing.T) {
		for _, c := range conditions {
			for _, channel := range sensors[:4] {
				exceeds(t, s.mean(c, channel, kurtosis), 6, c, channel)
			}
		}
	})
	t.Run("a chamber's peak pressure shows its own leak", func(t *testing.T) {
		for chamber, leaks := range map[string][2]string{
			"anterior":  {"air-ant", "air-post"},
			"posterior": {"air-post", "air-ant"},
		} {
			// The anterior chamber starts full, so take the second cycle.
			peak := func(x []float64) float64 { return floats.Max(x[len(x)/2:]) }
			exceeds(t, s.mean("normal", chamber, peak), s.mean(leaks[0], chamber, peak)+0.3, chamber)
			exceeds(t, s.mean(leaks[1], chamber, peak), s.mean(leaks[0], chamber, peak)+0.3, chamber)
		}
	})
}
