package feature

import (
	"math"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset"
)

// cosineWindow holds 1 + 3 cos(2π·hz·t).
func cosineWindow(samples int, rate, hz float64) Window {
	x := make([]float64, samples)
	for i := range x {
		x[i] = 1 + 3*math.Cos(2*math.Pi*hz*float64(i)/rate)
	}
	return Window{Channels: []dataset.Signal{{Name: "a", Rate: rate, Samples: x}}}
}

func spectrumOf(t *testing.T, e Extractor, w Window) []float64 {
	t.Helper()
	row, err := e.Extract(nil, w)
	if err != nil || len(row) != len(e.Names(w)) {
		t.Fatalf("%+v: %d features, %d names, error %v", e, len(row), len(e.Names(w)), err)
	}
	return row
}

func TestPSDHoldsThePowerOfATone(t *testing.T) {
	w := cosineWindow(6000, 2000, 250)
	linear, db := spectrumOf(t, PSD{DB: new(false)}, w), spectrumOf(t, PSD{}, w)
	power := 0.0
	for _, p := range linear {
		power += p * 2000 / 1024
	}
	if math.Abs(power-5.5) > 1e-6 {
		t.Errorf("the power is %g, want 1 + 9/2", power)
	}
	// hanning(n) sums to (n+1)/2, and its squares to 3(n+1)/8.
	if want := 10 * math.Log10(4.5*(2.0/3)*1025/2000); math.Abs(db[128]-want) > 1e-6 {
		t.Errorf("the peak is %g dB, want %g", db[128], want)
	}
}

func TestPSDSegment(t *testing.T) {
	for samples, want := range map[int]int{2: 2, 17: 3, 4096: 257, 4097: 513, 8192: 513} {
		if got := len(spectrumOf(t, PSD{}, cosineWindow(samples, 100, 1))); got != want {
			t.Errorf("%d samples give %d bins, want %d", samples, got, want)
		}
	}
	if got := len(spectrumOf(t, PSD{Segment: 100, MaxHz: 7}, cosineWindow(999, 100, 1))); got != 8 {
		t.Errorf("got %d bins, want those from 0 to 7 Hz", got)
	}
}

func TestFFTGivesAmplitudes(t *testing.T) {
	w := cosineWindow(1584, 528, 40)
	row := spectrumOf(t, FFT{MaxHz: 50, DB: new(false)}, w)
	if len(row) != 151 {
		t.Fatalf("got %d bins, want 151", len(row))
	}
	for k, got := range row {
		if want := map[int]float64{0: 1, 120: 3}[k]; math.Abs(got-want) > 1e-9 {
			t.Errorf("bin %d is %g, want %g", k, got, want)
		}
	}
	if got := spectrumOf(t, FFT{}, w)[120]; math.Abs(got-20*math.Log10(3)) > 1e-9 {
		t.Errorf("the tone is %g dB", got)
	}
}

func TestSpectraOfADeadSensorWithNoRate(t *testing.T) {
	w := Window{Channels: []dataset.Signal{{Name: "a", Samples: make([]float64, 64)}}}
	for _, e := range []Extractor{PSD{}, FFT{}} {
		if got := spectrumOf(t, e, w)[1]; got != -300 {
			t.Errorf("%T gives %g dB", e, got)
		}
	}
}

func TestSpectraRefuse(t *testing.T) {
	w, noRate := cosineWindow(64, 100, 1), Window{Channels: []dataset.Signal{{Samples: make([]float64, 64)}}}
	for _, c := range []struct {
		e    Extractor
		w    Window
		want string
	}{
		{PSD{MaxHz: 51}, w, "no frequencies above 50 Hz"},
		{PSD{MaxHz: -1}, w, "max_hz is -1"},
		{PSD{Segment: 1}, w, "segment is 1"},
		{PSD{Segment: 1 << 30}, w, "has 64 samples"},
		{FFT{MaxHz: 10}, noRate, "needs the rate"},
		{FFT{}, cosineWindow(0, 100, 1), "has 0 samples"},
		{PSD{}, Window{}, "needs channels"},
	} {
		if _, err := c.e.Extract(nil, c.w); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want an error with %q", c.e, err, c.want)
		}
	}
}
