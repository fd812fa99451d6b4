package feature

// Time is ten statistics of each channel's waveform. With [Spectrum] and [WaveletPacket] it makes
// the 29 features of F. A. Boldt's public code (github.com/fboldt/vibrolearn), whose definitions they follow.
type Time struct{}

// Names returns "CHANNEL.rms" and so on.
func (Time) Names(w Window) []string {
	return ChannelNames(w, "rms", "root_amplitude", "excess_kurtosis", "skewness", "peak_to_peak",
		"crest", "impulse", "margin", "shape", "kurtosis_factor")
}

// Extract appends the statistics of each channel to dst.
func (Time) Extract(dst []float64, w Window) ([]float64, error) {
	return eachChannel(dst, w, func(dst, x []float64) []float64 {
		s := Summarize(x)
		excess, power := s.Kurtosis-3, s.RMS*s.RMS
		return append(dst, s.RMS, s.RootAmplitude, excess, s.Skewness, s.Max-s.Min,
			s.Crest(), ratio(s.Peak, s.Level), ratio(s.Peak, s.RootAmplitude), s.Shape(), ratio(excess, power*power))
	})
}
