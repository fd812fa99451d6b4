package gascon

import "github.com/faultlab-go/faultlab/lib/feature"

// Board returns the gates of the paper's banknote counter, which give 70 indicators of each note.
func Board() feature.Board {
	seven := func(more ...string) []string {
		return append([]string{"mean", "median", "max", "min", "std", "skewness", "kurtosis"}, more...)
	}
	whole, feeder := feature.Span{From: "IR1a+", To: "IR3b-"}, feature.Span{From: "IR1a+", To: "IR1a-"}
	bands := feature.Bands{Hz: [][]float64{{400, 650}, {1200, 1600}}, Frame: 256, Floor: 16}
	return feature.Board{Item: whole, Longest: 2, Bundle: seven(), Gates: []feature.Gate{
		{Span: whole, Channels: []string{"I_trans"}, Use: seven("rms")},
		{Span: feeder, Channels: []string{"I_feed"}, Use: seven("rms")},
		{From: "IR1a+", To: "IR1b+", Time: "T_IR11"},
		{From: "IR1b+", To: "IR3a+", Time: "T_IR31"},
		{From: "IR3a+", To: "IR3b+", Time: "T_IR33"},
		{Span: whole, Channels: []string{"N_pul_trans"}, Use: seven()},
		{Span: feeder, Channels: []string{"N_pul_feed"}, Use: seven()},
		{From: "IR2+", To: "IR2-", Channels: []string{"Doubles1", "Doubles2"}, Use: seven()},
		{Span: whole, Channels: []string{"Temp", "Vint", "Vaux"}, Use: seven()},
		{Span: whole, Channels: []string{"Mic"}, Bands: &bands},
	}}
}
